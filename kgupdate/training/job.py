"""The steps of training an extractor that are the same wherever its labels come from."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from kgupdate.errors import InputError, extra
from kgupdate.extract.extractor import checked_kind
from kgupdate.extract.manifest import ONTOLOGY, Manifest
from kgupdate.ontology import Relation, built_in_relations, definitions
from kgupdate.sources.files import FilePath
from kgupdate.sources.relations import define_from
from kgupdate.training.calibration import calibrate
from kgupdate.training.labels import Files, LabelledDocument, read_labelled
from kgupdate.training.word_vectors import corpus_lines, train_word_vectors

if TYPE_CHECKING:
    from kgupdate.training.linear_examples import Example

OnProgress = Callable[[str], None]

MAX_PASSAGES = 4_000
"""For added relations. Their vectors are held in memory, and more add little."""
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.15, 700
_FEWEST_FACTS = 5


@dataclass(frozen=True, slots=True)
class Trained:
    manifest: Manifest
    counts: Counter[str]
    """What it learnt from: `passages`, and of dumps also `articles`, `redirects`, `facts` and `broken` pages."""
    calibrated: bool


def quietly(status: str) -> None:
    """The default `OnProgress`."""


class Job:
    """Trains a linear model, or adds the user's relations to the shipped one. `folder` is always a draft of `out`."""

    def __init__(
        self,
        out: FilePath,
        *,
        ontology: FilePath | None,
        extractor: str | None,
        dev: Files,
        workers: int,
        on_progress: OnProgress,
    ) -> None:
        self.out, self.workers, self.on_progress = Path(out), workers, on_progress
        self.own_relations = define_from(ontology)
        self.linear = checked_kind(extractor or ("neural" if self.own_relations else "linear")) == "linear"
        self.dev = read_labelled(dev)

    @property
    def relations(self) -> list[Relation]:
        return [*(built_in_relations().values() if self.linear else ()), *self.own_relations]

    def check(self) -> None:
        """Fail before the slow part, and not after it."""
        if self.linear:
            with extra("linear"):
                import_module("kgupdate.training.linear")
                import_module("kgupdate.extract.linear.syntax").require_pipeline()
        elif self.own_relations:
            with extra("train"):
                import_module("kgupdate.training.extension")
        else:
            raise InputError("the shipped neural model has the built-in relations; give --ontology to add yours to it")

    def learn(self, passages: Sequence[LabelledDocument], folder: Path) -> Trained:
        if self.linear:
            from kgupdate.training.linear_examples import linear_examples

            self.on_progress("Parsing sentences")
            examples = linear_examples(passages, with_unrelated=True)
            Random(0).shuffle(examples)
            values = ((fact.relation, fact.forms[0]) for passage in passages for fact in passage.facts if fact.forms)
            self.fit_linear(examples, values, corpus_lines(passage.document for passage in passages), folder)
        else:
            self.add_relations(passages, folder)
        return self.finish(folder, Counter(passages=sum(bool(passage.facts) for passage in passages)))

    def fit_linear(
        self, examples: Sequence["Example"], values: Iterable[tuple[str, str]], corpus: Iterable[str], folder: Path
    ) -> None:
        from kgupdate.training.linear import fit_linear

        self.on_progress("Training word vectors")
        vectors = train_word_vectors(corpus, self.workers)
        self.on_progress("Training the classifiers")
        fit_linear(examples, values, vectors, folder)

    def add_relations(self, passages: Sequence[LabelledDocument], folder: Path) -> None:
        from kgupdate.training.extension import background, extend

        stated = Counter(fact.relation for passage in passages for fact in passage.facts)
        if scarce := [relation.name for relation in self.own_relations if stated[relation.name] < _FEWEST_FACTS]:
            raise InputError(f"only {stated[scarce[0]]} passages state {scarce[0]}, and it takes {_FEWEST_FACTS}")
        chosen = Random(0).sample(passages, min(len(passages), MAX_PASSAGES)) + background(passages, self.own_relations)
        Random(0).shuffle(chosen)
        self.on_progress("Reading the passages")
        extend(self.hold_out(chosen), self.own_relations, folder, self.on_step)

    def hold_out(self, shuffled: list[LabelledDocument]) -> list[LabelledDocument]:
        """Those to train on. Without `dev` documents the first few become them, as a network is overconfident."""
        count = 0 if self.dev else min(int(len(shuffled) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
        self.dev += shuffled[:count]
        return shuffled[count:]

    def on_step(self, done: int, total: int, loss: float) -> None:
        self.on_progress(f"Step {done:,} of {total:,}, loss {loss:.3f}")

    def finish(self, folder: Path, counts: Counter[str]) -> Trained:
        if self.own_relations:
            (folder / ONTOLOGY).write_text(definitions(self.own_relations), encoding="utf-8")
        if self.dev:
            self.on_progress("Calibrating")
            calibrate(folder, self.dev)
        return Trained(Manifest.read(folder), counts, calibrated=bool(self.dev))
