"""Keep decisions in force when the links and mentions that they were made on are withdrawn."""

from collections.abc import Iterable

from kgupdate.entities import names
from kgupdate.graph.state.derive import Fact
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Evidence, Link
from kgupdate.graph.working.memory import Memory
from kgupdate.graph.working.pending import Pending
from kgupdate.records import Source


def decided_links(source: Source, memory: Memory) -> list[Link]:
    """Those that a reviewer has moved, in the stored versions of a document."""
    versions = {document.iri for document in memory.documents[source.id] if document.recorded}
    return [link for link in memory.links.values() if link.moved_by and link.document in versions] if versions else []


def carry_over(decided: Iterable[Link], link: Link, memory: Memory, pending: Pending) -> None:
    """In a new version of an article, a name means whom a reviewer said it did in the old one."""
    same = (
        old
        for old in decided
        if names.types_agree(old.type, link.type) and names.nest(old.names[0], link.names[0], link.type)
    )
    if (old := next(same, None)) is None:
        return
    link.entity, link.certainty, link.candidates, link.distinct_from = old.entity, old.certainty, (), ()
    link.moved_by = old.moved_by
    rewritten = {decision.iri: decision for decision in pending.decisions}
    for stored in lookup.fetch_decisions(memory.store, old.moved_by):
        decision = rewritten.get(stored.iri, stored)
        pending.rewrite(decision)
        decision.moves += tuple(move._replace(link=link.iri) for move in decision.moves if move.link == old.iri)


def anchor_anew(facts: Iterable[Fact], going: set[Evidence], memory: Memory, pending: Pending) -> None:
    """A decision whose anchor goes takes another mention whose links the same decisions have moved, if any."""

    def moves(item: Evidence) -> set[str]:
        return {decision for link in item.links for decision in link.moved_by}

    for fact in facts:
        for decision in fact.decisions:
            anchor = memory.mentions.get(decision.anchor or "")
            if anchor and anchor in going:
                staying = (item for item in memory.tally(fact).evidence if item not in going)
                decision.anchor = next((item.iri for item in staying if moves(item) == moves(anchor)), None)
                pending.rewrite(decision)
