"""Say in a line who an entity is, and whom a doubtful name may mean."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from kgupdate.graph.browsing.reader import Reader, card_of
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.stored.vocabulary import DCT, KG, RDF

_FACTS_SHOWN = 3
_FACTS_READ = 6
_CANDIDATES_SHOWN = 5
_MENTIONS_READ = 5
_ROLES = KG.subjectLink, KG.valueLink


@dataclass(frozen=True, slots=True)
class Sketch:
    iri: str
    name: str
    type: str | None
    facts: list[str]


@dataclass(frozen=True, slots=True)
class DoubtfulName:
    name: str
    entity: str
    """Whom it is taken to mean for now."""
    documents: list[str]
    candidates: list[Sketch]


def doubtful_names(reader: Reader, facts: Iterable[str]) -> dict[str, list[DoubtfulName]]:
    """By fact. A name with no rivals has its own entity as the one candidate, to be confirmed."""
    supporting = reader.some_pointing_at_each(KG.supports, facts, _MENTIONS_READ)
    mentions = reader.records(chain.from_iterable(supporting.values())).values()
    uses = dict.fromkeys((one[KG.supports], link) for one in mentions for role in _ROLES for link in one.all(role))
    links = {link.iri: link for link in reader.memory.recall_links(iri for _, iri in uses) if link.certainty != "sure"}
    candidates = {iri: link.candidates[:_CANDIDATES_SHOWN] or (link.entity.iri,) for iri, link in links.items()}
    sketched = sketches(reader, chain.from_iterable(candidates.values()))
    documents = reader.records(link.document for link in links.values())

    found: dict[str, dict[str, DoubtfulName]] = defaultdict(dict)
    for fact, link in ((fact, links[iri]) for fact, iri in uses if iri in links):
        offered = {sketched[iri].iri: sketched[iri] for iri in candidates[link.iri]}  # some may have been merged
        name = DoubtfulName(link.names[0], link.entity.iri, [], list(offered.values()))
        found[fact].setdefault(name.entity, name).documents.append(documents[link.document][DCT.identifier])
    return {fact: list(names.values()) for fact, names in found.items()}


def sketches(reader: Reader, iris: Iterable[str]) -> dict[str, Sketch]:
    memory, wanted = reader.memory, list(iris)
    memory.recall_entities(wanted)
    entities = {iri: memory.entity(iri) for iri in wanted}
    about = reader.some_pointing_at_each(RDF.subject, {known.iri for known in entities.values()}, _FACTS_READ)
    about |= reader.some_pointing_at_each(RDF.object, [iri for iri, facts in about.items() if not facts], _FACTS_SHOWN)
    records = reader.facts(chain.from_iterable(about.values()))
    theirs = reader.users_cards({known.iri for known in entities.values() if known.users})

    def sketch(known: KnownEntity) -> Sketch:
        """A title or an award tells the most."""
        cards = [card_of(fact, records[fact], known.iri) for fact in about[known.iri] if fact in records]
        cards += (card for card in theirs if known.iri in card.claim.entities)
        cards.sort(key=lambda card: (card.claim.relation.kind != "phrase", card.doubt is not None))
        name = known.value.text
        facts = [str(card.claim).removeprefix(f"{name}: ") for card in cards if card.fact.status != "rejected"]
        return Sketch(known.iri, name, known.type, facts[:_FACTS_SHOWN])

    return {iri: sketch(known) for iri, known in entities.items()}
