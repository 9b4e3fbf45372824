"""The name that a person usually goes by. The first document may have misspelt it, or run it into another."""

from collections import Counter
from collections.abc import Iterable, Sequence

from kgupdate.entities import person_names
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import KnownEntity, Link
from kgupdate.stores.base import Store

_VOTES_TO_SETTLE = 3
"""The count ends there, so that a label doesn't swing between two spellings for ever."""


def usual_first(names: Iterable[str], links: Sequence[Link]) -> list[str]:
    """Each link is a vote, the most senior first. A name that was given with an id needs no others."""
    votes: Counter[str] = Counter()
    for link in links:
        if key := _vote(link):
            votes[key] += _VOTES_TO_SETTLE if link.given_id else 1
            if votes[key] >= _VOTES_TO_SETTLE:
                break
    usual = max(votes, key=votes.__getitem__, default=None)
    return sorted(names, key=lambda name: usual is not None and person_names.key(name) != usual)


def contested(store: Store, added: Iterable[Link], withdrawn: Iterable[Link]) -> set[KnownEntity]:
    """The people whose usual name these links may change."""
    rivalled = {link.entity for link in added if _vote(link) not in (None, _key_of_label(link.entity))}
    votes: Counter[tuple[str, str]] = Counter()
    for row in lookup.select_for(store, "name-votes", "entities", lookup.nodes(known.iri for known in rivalled)):
        if person_names.is_full(name := row["name"].value):
            votes[row["entity"].value, person_names.key(name)] += int(row["votes"].value)
    unsettled = {known for known in rivalled if votes[known.iri, _key_of_label(known)] < _VOTES_TO_SETTLE}
    return unsettled | {link.entity for link in withdrawn if _vote(link) and len(link.entity.names) > 1}


def _vote(link: Link) -> str | None:
    """For a first and a last name. What a reviewer has moved here doesn't count."""
    counts = link.type == "person" and link.certainty != "doubtful" and not link.moved_by
    return person_names.key(link.names[0]) if counts and person_names.is_full(link.names[0]) else None


def _key_of_label(known: KnownEntity) -> str:
    return person_names.key(known.value.text)
