"""Write a file whole or not at all."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from kgupdate.errors import InputError
from kgupdate.sources.files import FilePath


@contextmanager
def written(path: FilePath) -> Iterator[BinaryIO]:
    """Compressed if its name says so. Last night's backup stays until the new one is complete."""
    target = Path(path).expanduser()
    is_special = target.exists() and not target.is_file()  # a pipe or a device can't be replaced
    try:
        with nullcontext(target) if is_special else _draft_of(target) as file, xopen(file, "wb", threads=0) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: can't be written: {error.strerror or error}") from error


def is_filled(path: FilePath) -> bool:
    target = Path(path).expanduser()
    return target.is_file() and target.stat().st_size > 0


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    final = target.resolve()
    start = f".{final.name}.unfinished-"
    draft = final.with_name(f"{start}{secrets.token_hex(4)}{target.suffix.lower()}")
    draft.touch()
    try:
        if final.exists():
            shutil.copymode(final, draft)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file)
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)
    for left_by_a_killed_export in final.parent.glob(f"{glob.escape(start)}*"):
        left_by_a_killed_export.unlink(missing_ok=True)
