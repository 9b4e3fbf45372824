"""Teach a model from reviews, and keep the result only if it does better on decisions that it has not seen."""

import json
import math
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from kgupdate.errors import InputError
from kgupdate.extract.lessons import LESSONS, Weights, read_lessons
from kgupdate.extract.manifest import MANIFEST, Manifest
from kgupdate.graph.stored.lookup import read_head
from kgupdate.records import digest
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.sources.files import FilePath
from kgupdate.stores.base import Store
from kgupdate.training.model_folder import REVIEWS, files_of, new_model
from kgupdate.training.reviews.examples import Example, examples_of, read_examples, rulings_in_force
from kgupdate.training.reviews.fitting import fit, folds, loss

_FEWEST_DECISIONS = 30
_FOLDS = 5
_STANDARD_ERRORS = 2
_LEAST_MINORITY = 0.05
_TAUGHT = "~"
"""Stands between a model's version and the hash of its lessons."""


@dataclass(frozen=True, slots=True)
class Taught:
    """What came of teaching."""

    version: str
    """Of the model to use from now on: the new one, or else the old."""
    decisions: int
    """Those in force, about facts that this model found."""
    unseen: int
    """Those of them that the old model had not learnt from."""
    refusal: str | None = None
    """Why no new model was written."""
    old_loss: float | None = None
    new_loss: float | None = None
    """Both are the mean log loss on the unseen decisions."""


class _Trial(NamedTuple):
    """The loss on a held-out example, under the old lessons and the new."""

    example: Example
    before: float
    after: float


def teach(store: Store, out: FilePath, model: FilePath | None = None) -> Taught:
    read_head(store)
    folder = _model_to_beat(Path(out), model)
    manifest, base = Manifest.read(folder), _base_version(folder)
    lessons = {
        version: weights for version, weights in read_lessons(folder).items() if version.startswith(base + _TAUGHT)
    }
    earlier = read_examples(folder) if manifest.version in lessons else []
    examples = examples_of(store, rulings_in_force(store), {base: {}, **lessons}, earlier)
    seen = {(example.fact, example.right, example.decided) for example in earlier}
    unseen = {e.fact for e in examples if (e.fact, e.right, e.decided) not in seen}
    decided = [example for example in examples if example.decided]
    result = Taught(manifest.version, len(decided), sum(example.fact in unseen for example in decided))
    if refusal := _shortcoming(decided, result):
        return replace(result, refusal=refusal)

    trials = [trial for trial in _trials(examples, lessons.get(manifest.version, {})) if trial.example.fact in unseen]
    old_loss = fmean(trial.before for trial in trials if trial.example.decided)
    new_loss = fmean(trial.after for trial in trials if trial.example.decided)
    result = replace(result, old_loss=old_loss, new_loss=new_loss)
    if new_loss >= old_loss or not _is_beyond_chance(trials):
        return replace(result, refusal="it is not clearly better on decisions that it has not seen")

    weights = fit(examples)
    version = f"{base}{_TAUGHT}{digest(*weights.items())[:10]}"
    _write(folder, Path(out), replace(manifest, version=version), lessons | {version: weights}, examples)
    return replace(result, version=version)


def _base_version(folder: Path) -> str:
    return Manifest.read(folder).version.partition(_TAUGHT)[0]


def _model_to_beat(out: Path, model: FilePath | None) -> Path:
    if (out / MANIFEST).exists():
        if model and _base_version(Path(model)) != _base_version(out):
            raise InputError(f"{out} holds another model than {model}; give --out a new folder")
        return out
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists and is no model; give --out a new or empty folder")
    return Path(model) if model else DEFAULT_MODEL


def _shortcoming(decided: Sequence[Example], counted: Taught) -> str | None:
    if counted.unseen < _FEWEST_DECISIONS:
        found = f"facts that {counted.version} found"
        return f"it takes {_FEWEST_DECISIONS} new decisions about {found}, and there are {counted.unseen}"
    proposals = [example.right for example in decided if example.was_proposed]
    # Whoever passes over the wrong ones would teach it that all proposals are right.
    if min(proposals.count(True), proposals.count(False)) < int(_LEAST_MINORITY * len(proposals)):
        return "nearly all decisions about proposals go one way; it must see both right and wrong ones"
    return None


def _trials(examples: Sequence[Example], old: Weights) -> Iterator[_Trial]:
    for rest, held_out in folds(examples, _FOLDS):
        new = fit(rest)
        yield from (_Trial(example, loss(example, old), loss(example, new)) for example in held_out)


def _is_beyond_chance(trials: Sequence[_Trial]) -> bool:
    """Documents are taken as independent, and the examples within one are not."""
    gains: dict[str, float] = defaultdict(float)
    for example, before, after in trials:
        gains[example.document] += before - after
    return sum(gains.values()) > _STANDARD_ERRORS * math.hypot(*gains.values())


def _write(source: Path, out: Path, manifest: Manifest, lessons: dict[str, Weights], examples: list[Example]) -> None:
    with new_model(out) as folder:
        for path in files_of(source):
            shutil.copyfile(path, folder / path.name)
        (folder / LESSONS).write_text(json.dumps(lessons))
        (folder / REVIEWS).write_text("".join(json.dumps(example._asdict()) + "\n" for example in examples))
        manifest.write(folder)
