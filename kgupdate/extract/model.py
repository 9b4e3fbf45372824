"""A trained model's folder: three or four ONNX graphs, a tokenizer and a manifest."""

from pathlib import Path

import numpy as np
import onnxruntime

from kgupdate.errors import ModelError
from kgupdate.extract.features import EncoderInput, Floats, GateInput, HeadInput, batch_of_one, load_vocabulary
from kgupdate.extract.manifest import ADDED_HEAD, ENCODER, GATE, HEAD, TOKENIZER, Manifest


class Model:
    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.read(folder)
        try:
            self.vocabulary = load_vocabulary(folder / TOKENIZER)
            self._gate, self._encoder, self._head = (open_session(folder / name) for name in (GATE, ENCODER, HEAD))
            self._added_head = open_session(folder / ADDED_HEAD) if self.manifest.added else None
        except Exception as error:  # neither library has a base class for its errors
            raise ModelError(f"{folder}: the model is damaged: {error}") from error

    def skim(self, words: GateInput) -> Floats:
        """The gate's probabilities, by word and output."""
        [logits] = self._gate.run(None, batch_of_one(words))
        return _sigmoid(logits[0])

    def encode(self, window: EncoderInput) -> tuple[Floats, Floats]:
        """A vector and tag scores for each word.

        One window at a time: int8 scales are taken over the whole input, so batching would make a
        document's facts depend on its neighbours.
        """
        vectors, tags, *lower = (output[0] for output in self._encoder.run(None, batch_of_one(window)))
        for states in lower:  # a model with added relations also shows them a lower layer
            vectors = np.hstack([vectors, (states[window.first_piece] + states[window.last_piece]) / 2])
        return vectors, tags

    def relate(self, vectors: Floats, subjects: HeadInput) -> Floats:
        """Probabilities by subject, word and output: inside for each relation, begin for each, then ended."""
        top_layer = vectors[:, : vectors.shape[1] // 2] if self._added_head else vectors
        [logits] = self._head.run(None, {"words": top_layer, **subjects._asdict()})
        if self._added_head:
            [added] = self._added_head.run(None, {"words": vectors, **subjects._asdict()})
            own, more = len(self.manifest.relations), len(self.manifest.added)
            parts = logits[..., :own], added[..., :more], logits[..., own:-1], added[..., more:-1], logits[..., -1:]
            logits = np.concatenate(parts, axis=-1)
        return _sigmoid(logits)


def _sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return probabilities


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A process for each core does better than threads on matrices this small.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    providers = [name for name in onnxruntime.get_available_providers() if name.startswith(("CUDA", "CPU"))]
    # On a CPU that fused operator is slower than the two that it replaces.
    return onnxruntime.InferenceSession(str(path), options, providers, disabled_optimizers=["SkipLayerNormFusion"])
