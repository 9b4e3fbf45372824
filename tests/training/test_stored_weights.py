from importlib.util import find_spec

from kgupdate.extract.model import Model
from tests.helpers import lacking


def test_the_shipped_encoder_is_read_back_as_it_runs(extractor):
    if find_spec("torch") is None:
        lacking("training needs the 'train' extra")
    import torch

    from kgupdate.training.attributes.encoders import main_encoder

    model = Model(extractor.folder)
    window = model.vocabulary.encode("Ada Quist , a poet from Oslo , has died".split())
    read_back = main_encoder().eval()(*(torch.from_numpy(array[None]) for array in window))[0][0]
    assert torch.cosine_similarity(read_back, torch.from_numpy(model.encode(window)[0])).min() > 0.95
