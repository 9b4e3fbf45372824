"""A person's posts at an organisation and their employment there end together, unless a source ends just one post."""

from collections.abc import Sequence
from functools import cache

from kgupdate.graph.state.derive import Fact
from kgupdate.graph.state.tally import Tally
from kgupdate.graph.stored.model import Evidence, Period
from kgupdate.graph.timing.departures import closed_by
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.ontology import Relation, built_in_relations


@cache
def _relations() -> list[Relation]:
    """Titles, top members, and the employment that qualifies a title."""
    posts = [relation for relation in built_in_relations().values() if relation.qualified_by]
    return list(dict.fromkeys([*posts, *(built_in_relations()[post.qualified_by or ""] for post in posts)]))


def workplace(claim: Claim) -> tuple[str, str] | None:
    """The person and the organisation, if it is a post or an employment."""
    if claim.relation not in _relations():
        return None
    person, body = claim.subject, claim.qualifier if claim.relation.kind == "phrase" else claim.value
    if body and "person" not in claim.relation.subject_types:
        person, body = body, person
    return (person.iri, body.iri) if body and person.iri and body.iri else None


def facts_at(claim: Claim, memory: Memory) -> list[Fact]:
    """All that are not rejected, of the claim's person at its organisation."""
    place = workplace(claim)
    facts = (fact for relation in _relations() for fact in memory.facts_of(place[0], relation)) if place else ()
    return [fact for fact in facts if fact.state and not fact.rejected and workplace(fact.state.claim) == place]


def in_order(facts: Sequence[Fact]) -> list[Fact]:
    """Those to derive again: the employment first, and none while nothing there has ended."""
    if not any((fact.tally and fact.tally.ending) or (fact.state and not fact.state.in_force) for fact in facts):
        return []
    return sorted(facts, key=lambda fact: fact.state is not None and _is_post(fact.state.claim))


def periods_of(fact: Fact, memory: Memory) -> list[Period]:
    """Those of its own mentions, set right by the other facts at its workplace."""
    tally = memory.tally(fact)
    periods, others = tally.periods, [other for other in facts_at(tally.claim, memory) if other is not fact]
    if _is_post(tally.claim):
        if not tally.ending and (leaving := _leaving(tally, others, memory)):
            periods[-1] = closed_by(leaving, periods[-1].start)
    elif tally.ending and _keeps_another_post(fact, others, memory):
        periods[-1] = Period(periods[-1].start)
    return periods


def _leaving(post: Tally, others: Sequence[Fact], memory: Memory) -> Evidence | None:
    """The mention that ends the employment, and this post with it."""
    if all(other.state and other.state.in_force for other in others):
        return None
    memory.recall_evidence(others)
    posts = _posts_among(others)
    employments = (other for other in others if other not in posts and not _ends_a_post(other, posts, memory))
    endings = (memory.tally(employment).ending for employment in employments)
    return next((ending for ending in endings if ending and not post.is_heard_after(ending)), None)


def _keeps_another_post(employment: Fact, others: Sequence[Fact], memory: Memory) -> bool:
    memory.recall_evidence(others)
    posts = _posts_among(others)
    return _ends_a_post(employment, posts, memory) and any(_is_held(post, memory) for post in posts)


def _posts_among(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.state and _is_post(fact.state.claim)]


def _is_post(claim: Claim) -> bool:
    return claim.relation.qualified_by is not None


def _is_held(post: Fact, memory: Memory) -> bool:
    return post.state is not None and post.state.claim.relation.kind == "phrase" and memory.tally(post).ending is None


def _ends_a_post(employment: Fact, posts: Sequence[Fact], memory: Memory) -> bool:
    """Its ending comes from a document that names the post: "resigned as chairman of Acme"."""
    ending = memory.tally(employment).ending
    titles = (memory.tally(post).ending for post in posts if post.state and post.state.claim.relation.kind == "phrase")
    return ending is not None and any(title and title.document == ending.document for title in titles)
