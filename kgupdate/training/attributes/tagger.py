"""Train a tagger from start to end, and write its model folder."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgupdate.attributes.extractor import AttributeExtractor
from kgupdate.attributes.tagger import TAGGER
from kgupdate.extract.manifest import Manifest
from kgupdate.records import digest
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.training.attributes.encoders import MULTILINGUAL
from kgupdate.training.attributes.evaluation import accuracy, matched
from kgupdate.training.attributes.fit import STUDENT, TEACHER, label, train_student, train_teacher
from kgupdate.training.attributes.labels import LabelledText
from kgupdate.training.attributes.material import promising
from kgupdate.training.attributes.network import Network
from kgupdate.training.attributes.preparing import prepare
from kgupdate.training.calibration import platt_scaling
from kgupdate.training.export import write_graph


class _Effort(NamedTuple):
    teacher_epochs: int
    passages_to_label: int
    tagger_epochs: int


_EFFORT = {"en": _Effort(8, 14_000, 9), "ja": _Effort(5, 6_000, 8)}
_PRECISION = 0.7
_LEAST_SCORE = 0.1
_THRESHOLDS = [step / 50 for step in range(10, 46)]


def train_tagger(language: str, labelled: Sequence[LabelledText], texts: Iterable[str], folder: Path) -> None:
    """A teacher learns from `labelled`, and labels some of `texts` for the tagger."""
    material, encoder = prepare(language, labelled, texts)
    teacher_epochs, passages, epochs = _EFFORT[language]
    teacher = train_teacher(material.lexicon, encoder, material.labelled, TEACHER._replace(epochs=teacher_epochs))
    taught = label(teacher, promising(material, passages))
    embeddings = encoder.pieces.weight.data if language == "en" else None
    student = train_student(material.lexicon, material.labelled, taught, embeddings, STUDENT._replace(epochs=epochs))
    export(student.network, language, folder)


def export(network: Network, language: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    inputs: dict[str, np.ndarray] = {
        "features": np.zeros((1, 9, network.shape.features), dtype=np.int64),
        "vectors": np.zeros((1, 9, network.shape.vector_width), dtype=np.float32),
    }
    axes = {name: {1: "words"} for name in inputs}
    write_graph(network, inputs, axes, ["scores", "kinds"], folder / TAGGER, ["MatMul", "Gather", "LSTM"])
    version = f"tagger-{language}-{digest((folder / TAGGER).read_bytes())[:10]}"
    base = Manifest.read(DEFAULT_MODEL).version if language == "en" else MULTILINGUAL
    Manifest(version, base, relations=[], extractor="attributes").write(folder)


def calibrate(language: str, folder: Path, held_out: Sequence[LabelledText]) -> None:
    """Scale confidence to the share that is right. The threshold has the best F1 among those that are precise."""
    raw = replace(Manifest.read(folder), slope=1.0, intercept=0.0)
    raw.write(folder)
    extractor = AttributeExtractor(language, model=folder, threshold=_LEAST_SCORE)
    found = [extractor.extract(text.document) for text in held_out]
    slope, intercept = platt_scaling(
        [
            (triple.confidence, matched(triple, text.statements) is not None)
            for text, triples in zip(held_out, found, strict=True)
            for triple in triples
        ]
    )
    scaled = replace(raw, slope=slope, intercept=intercept)

    def merit(threshold: float) -> tuple[float, float]:
        reached = accuracy(held_out, ([t for t in triples if t.confidence >= threshold] for triples in found))
        return min(reached.precision, _PRECISION), reached.f1

    replace(scaled, threshold=scaled.confidence(max(_THRESHOLDS, key=merit))).write(folder)
