"""An entity's label, aliases and ids, as its links give them in order of arrival."""

from collections.abc import Iterable

from kgupdate.graph.linking.candidates import clues_of_link, index_keys
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import KnownEntity, Link
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.working.pending import Pending
from kgupdate.records import THING


def introduce(link: Link, memory: Memory, pending: Pending) -> None:
    """Record a new link, and what it teaches about its entity."""
    link.arrival = pending.next_arrival()
    memory.links[link.iri] = link
    pending.links[link] = None
    former_type, link.introduces = link.entity.type, _teach(link)
    if former_type == THING != link.entity.type:
        pending.rewrite(link.entity)
    if link.introduces:
        pending.entities[link.entity] = None
        _index(link.entity, memory)


def name_anew(entities: Iterable[KnownEntity], memory: Memory, pending: Pending) -> list[Link]:
    """After links have gone or moved. Returns the links that now read differently."""
    changed, gone = [], set()
    for known, links in memory.links_to(entities).items():
        label = known.value.text
        known.given_ids = set()
        if known.referenced:
            known.recorded = False
        elif known.recorded:
            known.names, known.type, known.recorded = [], known.type if known.users else None, False
        for link in links:
            if (introduces := _teach(link)) != link.introduces:
                link.introduces = introduces
                pending.rewrite(link)
        pending.rewrite(known)
        _index(known, memory)
        changed += links if known.value.text != label else []
        gone |= set() if known.names else {known.iri}
    return changed + _no_longer_candidates(gone, memory, pending)


def drop_candidates(link: Link, gone: set[str]) -> None:
    """A name is no longer in doubt once all else that it could have meant has gone."""
    if link.candidates:
        link.candidates = tuple(iri for iri in link.candidates if iri not in gone)
        link.certainty = link.certainty if link.candidates else "sure"


def _teach(link: Link) -> bool:
    known, clues = link.entity, clues_of_link(link)
    before = len(known.names), len(known.given_ids), known.type, known.recorded
    known.recorded |= known.referenced
    if not known.names:
        known.names, known.type, known.recorded = [clues.label], known.type or link.type, True
    if known.recorded and not known.referenced and link.certainty != "doubtful":
        known.type = (link.type or THING) if known.type == THING else known.type
        known.names += [name for name in clues.names if name not in known.names and name in link.names]
    if clues.id:
        known.given_ids.add(clues.id)
    return before != (len(known.names), len(known.given_ids), known.type, known.recorded)


def _index(known: KnownEntity, memory: Memory) -> None:
    for key in index_keys(known):
        if key in memory.by_key and known.iri not in memory.by_key[key]:
            memory.by_key[key].append(known.iri)


def _no_longer_candidates(gone: set[str], memory: Memory, pending: Pending) -> list[Link]:
    memory.recall_links(lookup.pointing_at(memory.store, KG.candidate, gone))
    doubtful = [link for link in memory.links.values() if gone.intersection(link.candidates)] if gone else []
    for link in doubtful:
        drop_candidates(link, gone)
        pending.rewrite(link)
    return doubtful
