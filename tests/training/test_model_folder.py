"""Whatever ends a training, its folder holds the old model or the new one, and never a part."""

import resource
from pathlib import Path

import pytest

from kgupdate import train_vectors
from kgupdate.errors import InputError
from kgupdate.training.model_folder import new_model

OUT = Path("out")
OLD = {"model.json": "old", "lessons.json": "old", "notes.txt": "mine"}


def fill(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def content():
    return {path.relative_to(OUT).as_posix(): path.read_text() for path in OUT.rglob("*") if path.is_file()}


@pytest.fixture
def full_disk():
    """No file may grow past a megabyte."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_new_model_takes_no_file_of_the_old_one_which_is_kept():
    fill(OUT, OLD)
    with new_model(OUT) as draft:
        fill(draft, {"model.json": "new", "linear.npz": "new"})
    kept = {"replaced-model/model.json": "old", "replaced-model/lessons.json": "old"}
    assert content() == {"model.json": "new", "linear.npz": "new", "notes.txt": "mine", **kept}


def test_an_interruption_leaves_things_as_they_were():
    fill(OUT, OLD)
    for out in (OUT, Path("new")):
        with pytest.raises(KeyboardInterrupt), new_model(out) as draft:
            fill(draft, {"model.json": "new"})
            raise KeyboardInterrupt
    assert (content(), list(Path().iterdir())) == (OLD, [OUT])


@pytest.mark.usefixtures("full_disk")
def test_a_full_disk_is_named_and_leaves_the_old_model():
    fill(OUT, OLD)
    with pytest.raises(InputError, match="can't write the model to out: File too large"), new_model(OUT) as draft:
        fill(draft, {"model.json": "new", "linear.npz": "0" * 2_000_000})
    assert content() == OLD


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("out/ontology.ttl", "is a file"),
        ("out/ontology.ttl/model", "Not a directory"),
        ("out", r"its ontology\.ttl would be overwritten"),
    ],
)
def test_a_wrong_folder_is_refused_before_the_work(out, message):
    fill(OUT, {"ontology.ttl": "mine"})
    with pytest.raises(InputError, match=message), new_model(Path(out)):
        pytest.fail("the work began")
    assert content() == {"ontology.ttl": "mine"}


def test_vectors_that_fail_leave_the_old_ones():
    fill(OUT, {"vectors.txt": "old"})
    with pytest.raises(InputError, match="give more text"):
        train_vectors([{"text": "Too short."}], OUT / "vectors.txt")
    assert content() == {"vectors.txt": "old"}
