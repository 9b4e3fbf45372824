"""Write a model's folder whole or not at all."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from kgupdate.errors import InputError
from kgupdate.extract.lessons import LESSONS
from kgupdate.extract.linear.classifiers import WEIGHTS
from kgupdate.extract.manifest import ADDED_HEAD, ENCODER, GATE, HEAD, MANIFEST, ONTOLOGY, TOKENIZER

ALIASES, REVIEWS = "aliases.jsonl.gz", "reviews.jsonl"
MODEL_FILES = (MANIFEST, ONTOLOGY, TOKENIZER, GATE, ENCODER, HEAD, ADDED_HEAD, WEIGHTS, ALIASES, LESSONS, REVIEWS)
REPLACED = "replaced-model"


@contextmanager
def new_model(out: Path, names: Sequence[str] = MODEL_FILES) -> Iterator[Path]:
    """A draft folder. If the block ends well, its model moves to `out`, and the one that was there to `REPLACED`.

    `names` are the files that such a model may have. The first marks a folder as a model's. Other files stay.
    """
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; --out takes a folder")
    taken = [name for name in names if (out / name).exists()]
    if taken and names[0] not in taken:
        raise InputError(f"{out} is no model folder, and its {taken[0]} would be overwritten; give --out another")
    is_new = not out.exists()
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=out) as draft:
            yield Path(draft)
            _flush(Path(draft), names)
            if (out / names[0]).exists():
                _move_model(out, out / REPLACED, names)
            _move_model(Path(draft), out, names)
    except OSError as error:
        raise InputError(f"can't write the model to {out}: {error.strerror or error}") from error
    finally:
        if is_new:
            with suppress(OSError):  # it holds the model, or what it takes to resume
                out.rmdir()


def files_of(folder: Path, names: Sequence[str] = MODEL_FILES) -> list[Path]:
    return [folder / name for name in names if (folder / name).exists()]


def _flush(folder: Path, names: Sequence[str]) -> None:
    """Some file systems report a full disk only now."""
    for path in files_of(folder, names):
        with path.open("ab") as file:
            os.fsync(file)


def _move_model(source: Path, target: Path, names: Sequence[str]) -> None:
    """The marking file comes last, so that `target` never passes for a model while it is incomplete."""
    target.mkdir(exist_ok=True)
    for path in files_of(target, names):
        path.unlink()
    for path in reversed(files_of(source, names)):
        path.replace(target / path.name)
