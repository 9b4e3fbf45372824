"""What training is like whatever the labels come from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from random import Random

from kgupdate.entities.text import lower_words
from kgupdate.errors import InputError, extra
from kgupdate.extract.extractor import checked_kind
from kgupdate.extract.manifest import MANIFEST, ONTOLOGY, Manifest
from kgupdate.ontology import Relation, built_in_relations, definitions
from kgupdate.records import Document
from kgupdate.sources.files import FilePath
from kgupdate.sources.relations import define_from
from kgupdate.training.calibration import calibrate
from kgupdate.training.labels import LabelledDocument, read_labelled

Files = FilePath | Iterable[FilePath]
OnProgress = Callable[[str], None]

MAX_PASSAGES = 4_000
"""For further relations. Their vectors are held in memory, and more add little."""
_HELD_OUT_SHARE = 0.15
_FEWEST_FACTS = 5


@dataclass(frozen=True, slots=True)
class Trained:
    manifest: Manifest
    counts: Counter[str]
    """What it learnt from: `passages`, and of dumps also `articles`, `redirects`, `facts` and `broken` pages."""
    calibrated: bool


def quietly(status: str) -> None:
    pass


def as_paths(files: Files) -> list[FilePath]:
    return [files] if isinstance(files, str | PathLike) else list(files)


class Job:
    """What all sources of labels have in common: the user's relations, the kind of model, and its folder."""

    def __init__(
        self, out: FilePath, ontology: FilePath | None, extractor: str | None, dev: Files, on_progress: OnProgress
    ) -> None:
        self.out, self.own, self.on_progress = Path(out), define_from(ontology), on_progress
        self.linear = checked_kind(extractor or ("neural" if self.own else "linear")) == "linear"
        self.dev = read_labelled(as_paths(dev))
        if self.out.exists() and not self.out.is_dir():
            raise InputError(f"{out} is a file; --out takes a folder")
        if ontology and Path(ontology).resolve() == (self.out / ONTOLOGY).resolve():
            raise InputError(f"{ontology} would be overwritten by the model's copy; give --out another folder")
        if (self.out / ONTOLOGY).exists() and not (self.out / MANIFEST).exists():
            raise InputError(f"{out} has an {ONTOLOGY} and is no model folder; give --out another")

    def require_extra(self) -> None:
        """Before the slow part, and not after it."""
        with extra("linear" if self.linear else "train"):
            import_module(f"kgupdate.training.{'linear' if self.linear else 'extension'}")
        if not (self.linear or self.own):
            raise InputError("the shipped neural model has the built-in relations; give --ontology to add yours to it")

    @property
    def relations(self) -> list[Relation]:
        return [*(built_in_relations().values() if self.linear else ()), *self.own]

    def on_step(self, done: int, total: int, loss: float) -> None:
        self.on_progress(f"Step {done:,} of {total:,}, loss {loss:.3f}")

    def learn(self, passages: Sequence[LabelledDocument], corpus: Iterable[Document], workers: int) -> Trained:
        counts = Counter(passages=sum(bool(passage.facts) for passage in passages))
        if not self.linear:
            return self.extend(passages, counts)
        from kgupdate.training.linear import MAX_EXAMPLES, fit_linear
        from kgupdate.training.linear_examples import linear_examples
        from kgupdate.training.word_vectors import train_word_vectors

        self.on_progress("Parsing sentences")
        examples = linear_examples(passages, with_unrelated=True)
        Random(0).shuffle(examples)
        self.on_progress("Training word vectors and classifiers")
        values = ((fact.relation, fact.forms[0]) for passage in passages for fact in passage.facts if fact.forms)
        fit_linear(examples[:MAX_EXAMPLES], values, train_word_vectors(corpus_lines(corpus), workers), self.out)
        return self.finish(counts)

    def extend(self, passages: Sequence[LabelledDocument], counts: Counter[str]) -> Trained:
        from kgupdate.training.extension import background, extend

        stated = Counter(fact.relation for passage in passages for fact in passage.facts)
        if scarce := [relation.name for relation in self.own if stated[relation.name] < _FEWEST_FACTS]:
            raise InputError(f"only {stated[scarce[0]]} passages state {scarce[0]}, and it takes {_FEWEST_FACTS}")
        shuffled = Random(0).sample(passages, min(len(passages), MAX_PASSAGES)) + background(passages, self.own)
        Random(0).shuffle(shuffled)
        held_out = 0 if self.dev else int(len(shuffled) * _HELD_OUT_SHARE)
        self.on_progress("Reading the passages")
        extend(shuffled[held_out:], self.own, self.out, self.on_step)
        self.dev = self.dev or shuffled[:held_out]
        return self.finish(counts)

    def finish(self, counts: Counter[str]) -> Trained:
        (self.out / ONTOLOGY).unlink(missing_ok=True)
        if self.own:
            (self.out / ONTOLOGY).write_text(definitions(self.own), encoding="utf-8")
        if self.dev:
            self.on_progress("Calibrating")
        return Trained(calibrate(self.out, self.dev) if self.dev else Manifest.read(self.out), counts, bool(self.dev))


def corpus_lines(documents: Iterable[Document]) -> Iterator[str]:
    return (" ".join(lower_words(line)) for document in documents for line in document.content.splitlines())
