"""The names of the things in the user's graph, and the things that bear a name."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from pyoxigraph import Literal

from kgupdate.entities.japanese import is_japanese
from kgupdate.graph.stored.lookup import nodes
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.graph.users import mappings
from kgupdate.graph.users.mappings import DBPEDIA
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.triples import Triple, Triples, language_rank, theirs
from kgupdate.graph.users.well_known import well_known_names
from kgupdate.stores.sparql import fill

_DISAMBIGUATION = re.compile(r"(?<=\S) \([^()]*\)$")
_UNTAGGED = ""
_USUAL_TAGS = _UNTAGGED, "en", "mul", "en-gb", "en-us", "ja"


class Names:
    def __init__(self, triples: Triples, usage: Usage) -> None:
        self._triples = triples
        self.predicates = usage.predicates_for(mappings.LABEL) + usage.predicates_for(mappings.ALIAS)
        self._in_use = [iri for iri in self.predicates if iri not in usage.unused_for_names]
        self._uses_dbpedia = "dbpedia" in usage.vocabularies

    def bearers(self, labels: Collection[str]) -> set[tuple[str, str]]:
        """Each label, with the IRI of something of the user's that bears it."""
        triples = self._triples.towards(_tagged(labels, set[str]().union(*self._tags.values())), self._in_use)
        for predicate in self._in_use:
            if _UNTAGGED in self._tags[predicate]:
                triples += self._triples.with_values(predicate, map(Literal, labels))
        found = {(triple.value.value, triple.subject) for triple in theirs(triples)}
        unknown = set(labels) - {label for label, _ in found} if self._uses_dbpedia else ()
        guessed = {DBPEDIA + label.replace(" ", "_"): label for label in unknown}
        return found | {(guessed[iri], iri) for iri in self.named_by_iri(filter(as_iri, guessed))}

    def of(self, iris: Iterable[str]) -> dict[str, list[str]]:
        """The label first. An item of Wikidata that the graph doesn't label may yet be a well-known one."""
        about = self._triples.by_subject(iris := set(iris), self.predicates)
        return {iri: self.given_in(iri, about[iri]) or well_known_names(iri) for iri in iris}

    def given_in(self, iri: str, triples: Iterable[Triple]) -> list[str]:
        """The names that these triples give a thing, the label first."""
        labels = [t for t in triples if t.predicate in self.predicates and isinstance(t.value, Literal)]
        labels.sort(key=lambda t: (self.predicates.index(t.predicate), language_rank(t.value), t.value.value))
        names = [triple.value.value for triple in labels if triple.value.value.strip()]
        if iri.startswith(DBPEDIA):
            names = names or [unquote(iri.removeprefix(DBPEDIA)).replace("_", " ")]
            names = [_DISAMBIGUATION.sub("", names[0]), *names]
        return list(dict.fromkeys(names))

    def named_by_iri(self, iris: Iterable[str]) -> set[str]:
        """Those that an extract of DBpedia has as values. It says nothing of them, but their IRIs are their names."""
        resources = nodes(iri for iri in iris if iri.startswith(DBPEDIA) and self._uses_dbpedia)
        return {t.value.value for t in theirs(self._triples.matching(fill("users-mentioned"), "o", resources))}

    @cached_property
    def _tags(self) -> dict[str, set[str]]:
        """An index finds a label only with its exact language tag, so it pays to know which are in use."""
        return self._triples.language_tags(self._in_use, _USUAL_TAGS)


def _tagged(labels: Iterable[str], tags: Collection[str]) -> Iterator[Literal]:
    """Each label with those of the tags that suit its script."""
    english = sorted(tag for tag in tags if tag in ("en", "mul") or tag.startswith("en-"))
    japanese = sorted(tag for tag in tags if tag in ("ja", "mul"))
    for label in labels:
        yield from (Literal(label, language=tag) for tag in (japanese if is_japanese(label) else english))
