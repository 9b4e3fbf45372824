import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_target_accepts_its_seeds(name):
    check, seeds = TARGETS[name]
    for seed in seeds:
        check(seed)
