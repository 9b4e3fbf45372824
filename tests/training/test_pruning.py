from importlib.util import find_spec
from random import Random

import pytest

from kgupdate.extract.features import load_vocabulary
from kgupdate.ontology import built_in_relations
from kgupdate.training.examples import build_example
from kgupdate.training.labels import labelled_document
from tests.helpers import lacking

WIDTH, HEADS, NEURONS = 32, 4, 192


@pytest.fixture
def torch():
    if find_spec("torch") is None:
        lacking("training needs the 'train' extra")
    import torch

    torch.manual_seed(0)
    return torch


def test_pruning_cuts_the_units_that_do_nothing_and_keeps_the_scores(torch, extractor):
    from kgupdate.training.losses import outputs
    from kgupdate.training.network import Encoder, Network
    from kgupdate.training.pruning import prune

    config = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "intermediate_size": NEURONS}
    relations = list(built_in_relations().values())
    network = Network(Encoder(config | {"vocab_size": 30_522, "max_position_embeddings": 512}, 2), len(relations))
    lower, upper = network.eval().encoder.layers
    with torch.no_grad():
        lower.attention.out.weight[:, 8:16] = upper.feed_forward[2].weight[:, 64:128] = 0

    def example(random):
        text = "Ada Quist " + " ".join(random.choices("is a poet from Oslo who works at sea".split(), k=100))
        record = {"text": text, "entities": [{"id": "a", "type": "person", "names": ["Ada Quist"]}], "facts": []}
        vocabulary = load_vocabulary(extractor.folder / "tokenizer.json")
        return build_example(labelled_document(record), vocabulary, relations, random)

    unseen, *seen = (example(Random(seed)) for seed in range(10))
    before = outputs(network, [unseen]).facts
    prune(network, seen, 0.13)
    assert [layer.attention.out.in_features for layer in (lower, upper)] == [WIDTH - 8, WIDTH]
    assert [layer.feed_forward[2].in_features for layer in (lower, upper)] == [NEURONS, NEURONS - 64]
    assert torch.allclose(outputs(network, [unseen]).facts, before, atol=0.05)


def test_the_shipped_encoder_is_read_back_as_it_runs(torch, extractor):
    from kgupdate.extract.model import Model
    from kgupdate.training.attributes.encoders import main_encoder

    model = Model(extractor.folder)
    window = model.vocabulary.encode("Ada Quist , a poet from Oslo , has died".split())
    read_back = main_encoder().eval()(*(torch.from_numpy(array[None]) for array in window))[0][0]
    assert torch.cosine_similarity(read_back, torch.from_numpy(model.encode(window)[0])).min() > 0.95
