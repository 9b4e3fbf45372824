"""Real training, from a tiny encoder with random weights."""

import json
import re
import shutil
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import pytest

from kgupdate import Extractor, evaluate, train_labels
from kgupdate.errors import InputError
from tests.helpers import kgupdate, lacking, write_lines

WIDTH = 48


@pytest.fixture
def encoder(extractor):
    if find_spec("torch") is None:
        lacking("training needs the 'train' extra")
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    shapes = {"word": 30_522, "position": 512, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, WIDTH) for name, rows in shapes.items()}
    linear = [f"attention.self.{role}" for role in ("query", "key", "value")]
    linear += ["attention.output.dense", "intermediate.dense", "output.dense"]
    parts = {f"encoder.layer.0.{name}": torch.nn.Linear(WIDTH, WIDTH) for name in linear}
    norms = ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]
    parts |= {f"{name}.LayerNorm": torch.nn.LayerNorm(WIDTH) for name in norms}
    weights |= {f"{name}.{kind}": tensor for name, part in parts.items() for kind, tensor in part.state_dict().items()}
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": shapes["word"]}
    config |= {"hidden_size": WIDTH, "intermediate_size": WIDTH, "max_position_embeddings": shapes["position"]}
    folder = Path("encoder")
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    shutil.copy(extractor.folder / "tokenizer.json", folder)
    return str(folder)


def records(*given_names):
    surnames, jobs = ["Marsh", "Stone", "Hill", "Wood"], ["pilot", "nurse", "judge", "poet", "chef"]
    return [
        {
            "text": f"{given} {surname} works as a {job} here.",
            "entities": [{"id": "a", "type": "person", "names": [f"{given} {surname}"]}],
            "facts": [{"subject": "a", "relation": "title", "forms": [job]}],
        }
        for given, surname, job in product(given_names, surnames, jobs)
    ]


def test_a_trained_model_is_exported_calibrated_and_used(encoder):
    # A random encoder can't know a word that it hasn't seen, so only the combinations are held out.
    stated = records("Ada", "Tom", "Ivan", "Mary", "Paul")
    held_out = stated[::6]
    training = write_lines("train.jsonl", [record for record in stated if record not in held_out])
    # Each text is labelled four times, and states its fact in three of them.
    dev = write_lines("dev.jsonl", 3 * held_out + [record | {"facts": []} for record in held_out])
    options = ["--encoder", encoder, "--layers", 1, "--epochs", 80]
    kgupdate("train", "labels", training, "--dev", dev, "--out", "model", *options)
    assert {path.suffix for path in Path("model").iterdir()} == {".json", ".onnx"}

    evaluation = evaluate(write_lines("test.jsonl", held_out), Extractor(model="model"), find_entities=True)
    assert evaluation.score().f1 > 0.9
    assert max(judgement.mention.confidence for judgement in evaluation.judgements) == pytest.approx(3 / 4, abs=0.05)


def test_an_interrupted_training_goes_on_from_its_checkpoint(encoder, monkeypatch):
    monkeypatch.setattr("kgupdate.training.fit._CHECKPOINT_SECONDS", 0)
    training, steps = write_lines("train.jsonl", records("Ada")), []

    def on_progress(status):
        if step := re.match(r"Step (\d+)|(C)alibrating", status):
            steps.append("".join(step.groups("")))
            if steps[-1] in ("3", "C") and steps.count(steps[-1]) == 1:
                raise KeyboardInterrupt

    train = partial(train_labels, training, "model", encoder=encoder, layers=1, epochs=5, on_progress=on_progress)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train()
        assert {path.suffix for path in Path("model").iterdir()} == {".pt"}
    assert train().calibrated
    assert steps == "1 2 3 3 4 5 C C".split()


def test_training_on_the_dev_documents_is_refused():
    training = write_lines("train.jsonl", records("Ada"))
    with pytest.raises(InputError, match="20 of the --dev documents are training documents"):
        train_labels(training, "model", dev=training)
