"""Learn the published method's attributes, patterns and counts from a corpus and seeds (steps 1 to 3)."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from kgupdate.attributes.patterns.model import PATTERNS, PatternModel, Side
from kgupdate.attributes.patterns.parsing import parsed
from kgupdate.attributes.patterns.trees import Tree
from kgupdate.attributes.triples import checked_language
from kgupdate.errors import InputError
from kgupdate.extract.parallel import read_all
from kgupdate.sources.documents import DocumentSources, read_documents
from kgupdate.sources.files import FilePath
from kgupdate.sources.origin import ReadOptions
from kgupdate.training.attributes.labels import Statement, locate, read_seeds
from kgupdate.training.job import OnProgress, quietly
from kgupdate.training.model_folder import new_model

_POSSESSIVE = frozenset(("X ↑nmod の A", "X ↑poss 's A", "X ↑poss \u2019s A", "X ↑poss ' A", "X ↑pobj of ↑prep A"))
_LEAST_OWNERS = 3
"""A noun that fewer names have is pruned."""
_MOST_PATTERNS = 34
"""As many as the paper had."""


def train_attributes(
    sources: DocumentSources,
    seeds: FilePath,
    out: FilePath,
    *,
    language: str,
    options: ReadOptions | None = None,
    workers: int = 1,
    on_progress: OnProgress = quietly,
) -> PatternModel:
    """Learn the published method from unlabelled documents and a file of seed triples, and write it to a folder."""
    language, statements = checked_language(language), read_seeds(seeds, options)
    parses = read_all(partial(parsed, language=language), read_documents(sources, options=options), workers)
    # The parses are read three times, and wait on disk so that the corpus may be of any size.
    with new_model(Path(out), [PATTERNS]) as folder, tempfile.TemporaryFile(dir=folder) as spool:
        count = 0
        for count, trees in enumerate(parses, 1):
            pickle.dump(trees, spool)
            on_progress(f"Parsed {count:,} documents")

        def corpus() -> Iterator[Tree]:
            spool.seek(0)
            return (tree for _ in range(count) for tree in pickle.load(spool))

        model = _learn(corpus, statements, language)
        if not model.patterns:
            raise InputError(f"{seeds}: no sentence of the corpus holds the three terms of a seed close together")
        model.write(folder)
    return model


def _learn(corpus: Callable[[], Iterable[Tree]], seeds: Sequence[Statement], language: str) -> PatternModel:
    """`corpus` gives the parsed sentences, anew at each call."""
    attributes = mine_attributes(corpus()) | {seed.attribute.casefold() for seed in seeds}
    patterns, of_objects, of_values = induce_patterns(corpus(), seeds)
    model = PatternModel(language, attributes, patterns, Side(of_objects, Counter()), Side(of_values, Counter()))
    for side, pairs in zip((model.objects, model.values), model.pairs(corpus()), strict=True):
        side.pairs.update(pairs)
    return model


def mine_attributes(trees: Iterable[Tree]) -> frozenset[str]:
    """The nouns x of "NE の x", "NE's x" and "x of NE"."""
    owners = defaultdict(set)
    for tree in trees:
        for name in tree.names:
            for noun in tree.compounds:
                if tree.path(name, noun) in _POSSESSIVE:
                    owners[noun.key].add(name.key)
    return frozenset(noun for noun, names in owners.items() if len(names) >= _LEAST_OWNERS)


def induce_patterns(trees: Iterable[Tree], seeds: Sequence[Statement]) -> tuple[frozenset[str], ...]:
    """The triple patterns that hold across the most attributes, and all patterns of objects and of values."""
    seeds_of_value = defaultdict(list)
    for seed in seeds:
        seeds_of_value[seed.value].append(seed)
    finder = AhoCorasick(list(seeds_of_value))
    support: defaultdict[str, Counter[str]] = defaultdict(Counter)
    of_objects, of_values = set(), set()
    for tree in trees:
        present = set(finder.find_matches_as_strings(tree.sentence.text, overlapping=True))
        for seed in (seed for value in present for seed in seeds_of_value[value]):
            if terms := locate(seed, tree.sentence):
                owner, attribute, value = map(tree.phrase, terms)
                of_objects.add(tree.path(owner, attribute))
                of_values.add(tree.path(value, attribute))
                if pattern := tree.pattern(owner, attribute, value):
                    support[pattern][seed.attribute.casefold()] += 1
    ranked = sorted(support, key=lambda pattern: (-len(support[pattern]), -support[pattern].total(), pattern))
    return tuple(frozenset(filter(None, found)) for found in (ranked[:_MOST_PATTERNS], of_objects, of_values))
