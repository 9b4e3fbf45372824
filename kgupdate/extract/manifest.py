"""What a model folder says about itself. Reading it loads nothing heavy."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from kgupdate.errors import ModelError
from kgupdate.odds import logit, sigmoid

FORMAT_VERSION = 2
MANIFEST, ONTOLOGY, TOKENIZER = "model.json", "ontology.ttl", "tokenizer.json"
GATE, ENCODER, HEAD, ADDED_HEAD = "gate.onnx", "encoder.onnx", "head.onnx", "added-head.onnx"
EXTRACTORS = ("neural", "linear")


@dataclass(frozen=True, slots=True)
class Manifest:
    version: str
    """Names the weights. Every mention records it."""
    base: str
    relations: list[str]
    """In the order of the model's outputs."""
    threshold: float = 0.5
    slope: float = 1.0
    intercept: float = 0.0
    extractor: str = "neural"
    added: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The relations of a second head, in its order, each with a slope and an intercept of its own."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if (version := fields.pop("format")) > FORMAT_VERSION:
                raise ModelError(f"{folder}: the model has format {version}, and needs a later kgupdate")
            return cls(**fields)
        except OSError as error:
            raise ModelError(f"{folder} is not a model folder: {MANIFEST}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder / MANIFEST} is damaged: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=2) + "\n")

    def confidence(self, score: float, relation: str | None = None) -> float:
        """The share of facts with this raw score that are right (Platt scaling)."""
        slope, intercept = self.added.get(relation or "", (self.slope, self.intercept))
        return round(sigmoid(slope * logit(score) + intercept), 3)
