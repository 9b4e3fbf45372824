"""Choose among the user's bearers of a name, by what the text says of it. A wrong link is worse than none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgupdate.entities.countries import country_named
from kgupdate.graph.linking.namesakes import Said
from kgupdate.graph.state.best_value import is_resolved
from kgupdate.graph.state.derive import mortal_end
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.users.mappings import is_encyclopedic
from kgupdate.graph.users.statements import year_in
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.incompatibility import are_incompatible
from kgupdate.novelty.likeness import resembles_or_repeats
from kgupdate.novelty.phrases import is_office, is_specific, read_phrase
from kgupdate.novelty.places import countries_of
from kgupdate.novelty.values import Match, Value

CREDIBLE = 0.5
_WELL_DESCRIBED = 8
"""Statements. So full an item is its name's best-known bearer."""
_YOUNGEST, _OLDEST = 14, 110
"""Of someone who holds a post."""
_LIVING_MEMORY = 30
_GOVERNING = frozenset("prime-minister minister governor mayor senator parliamentarian ambassador".split())
_OFFICE_HOLDERS = frozenset(
    """politician statesperson statesman diplomat lawyer jurist economist businessperson entrepreneur executive
    manager banker officer personnel official servant""".split()
)


class Fit(NamedTuple):
    """How one bearer fits the text. The text's statements go by their position."""

    shared: dict[int, Claim]
    """What the user's graph, or one of our accepted facts, says of the bearer too."""
    untestable: set[int]
    """The bearer may share these too, for all that the graph tells."""
    confirmed: bool
    """The user's own statements are among the shared ones. Ours may rest on an earlier link that was wrong."""
    unlikely: bool
    """Their lifetime doesn't allow it."""
    ruled_out: bool
    bygone: bool
    """It had long ceased to be when the text was written."""


def choose(
    said: Mapping[KnownEntity, Sequence[Said]],
    day: str | None,
    memory: Memory,
    *,
    bare: bool,
    ours: Sequence[KnownEntity] = (),
) -> KnownEntity | None:
    """`said` has the text's statements as they would read of each bearer.

    A `bare` name is a single word. `ours` are the entities of that name that we have minted.
    """
    fits = {known: _fit(known, statements, day, memory) for known, statements in said.items()}
    if any(known.type for known in fits):
        # An export names the things that it points at, namesakes included, and says no more of them.
        fits = {k: fit for k, fit in fits.items() if k.type or fit.shared or memory.users_claims(k.iri)}
    possible = {known: fit for known, fit in fits.items() if not fit.ruled_out}
    for known, fit in possible.items():
        if len(fits) > 1:
            is_meant = all(_beats(fit, other) for rival, other in fits.items() if rival is not known)
        elif fit.confirmed or not is_encyclopedic(known.iri):
            is_meant = True
        elif known.type == "person" and not bare:
            is_meant = _is_the_person(known, said[known], fit, ours, memory)
        else:
            is_meant = bool(fit.shared) or (not bare and _is_the_thing(known, fit, memory))
        if is_meant:
            return known
    return None


def is_telling(claim: Claim) -> bool:
    """Few namesakes share it. A nationality, or being a spokesman, tells nothing."""
    if claim.relation.kind == "phrase":
        return is_specific(claim.value.text)
    return claim.relation.kind == "entity" or claim.value.date is not None


def is_country(claim: Claim) -> bool:
    return claim.relation.kind == "place" and country_named(claim.value.text) is not None


def _fit(known: KnownEntity, said: Sequence[Said], day: str | None, memory: Memory) -> Fit:
    credible = {n: one for n, one in enumerate(said) if one.confidence >= CREDIBLE and is_resolved(one.claim)}
    shared, untestable, confirmed = {}, set(), False
    for n, (claim, *_) in credible.items():
        stance = memory.users_stance(claim)
        if stance.agrees and stance.held and (claim.relation.kind != "date" or stance.held.claim.value.date):
            shared[n], confirmed = claim, True
        elif _is_accepted_of(known, claim, memory):
            shared[n] = claim
        elif stance.unnamed or (is_country(claim) and not memory.users_claims(known.iri, claim.relation)):
            untestable.add(n)

    held = memory.users_claims(known.iri)
    at_work = day if any(mortal_end(one.claim) == known.iri and not one.ended for one in credible.values()) else None
    born, died = _years(held, "dateOfBirth"), _years(held, "dateOfDeath")
    last_year = max(died or [year + _OLDEST for year in born], default=memory.users.dissolved(known.iri))
    own = [one.claim for one in credible.values() if one.claim.subject.iri == known.iri]
    labelled = [claim for claim in held if claim.value.text != claim.value.iri]
    clashes = are_incompatible(own, lambda relation: _in_relation(labelled, relation), at_work)
    return Fit(
        shared=shared,
        untestable=untestable,
        confirmed=confirmed,
        unlikely=at_work is not None and not _could_be_at_work(int(at_work[:4]), born, died),
        ruled_out=clashes and not any(map(is_telling, shared.values())),
        bygone=day is not None and last_year is not None and int(day[:4]) > last_year + _LIVING_MEMORY,
    )


def _is_accepted_of(known: KnownEntity, claim: Claim, memory: Memory) -> bool:
    accepted = filter(None, (fact.accepted_claim for fact in memory.facts_near(claim)))
    return any(known.iri in ours.entities and compare_claims(claim, ours) is not Match.DIFFERENT for ours in accepted)


def _in_relation(claims: Sequence[Claim], name: str) -> list[Claim]:
    return [claim for claim in claims if claim.relation.name == name]


def _years(claims: Sequence[Claim], relation: str) -> list[int]:
    years = (year_in(claim.value.date or claim.value.text) for claim in _in_relation(claims, relation))
    return [year for year in years if year is not None]


def _could_be_at_work(year: int, born: Sequence[int], died: Sequence[int]) -> bool:
    of_age = not born or any(_YOUNGEST <= year - birth <= _OLDEST for birth in born)
    return of_age and (not died or year <= max(died) + 1)


def _beats(fit: Fit, other: Fit) -> bool:
    """It takes a fact in common. That the others seem not to fit is no reason to think that this one does."""
    if not fit.shared:
        return False
    own = [c for n, c in fit.shared.items() if n not in other.shared and (n not in other.untestable or is_telling(c))]
    against = [claim for n, claim in other.shared.items() if n not in fit.shared]
    if any(map(is_telling, own)):
        return not any(map(is_telling, against))
    if against or fit.unlikely:
        return other.ruled_out and not fit.unlikely
    return bool(own) or other.unlikely or other.ruled_out


def _is_the_thing(known: KnownEntity, fit: Fit, memory: Memory) -> bool:
    """Whether its name is enough. An export's untyped "Cambridge" is the town, and not the university."""
    label = known.value.text
    is_a_town = known.type is None and "," not in label and countries_of(label)
    return not is_a_town and (not fit.bygone or len(memory.users_claims(known.iri)) >= _WELL_DESCRIBED)


def _is_the_person(
    known: KnownEntity, said: Sequence[Said], fit: Fit, ours: Sequence[KnownEntity], memory: Memory
) -> bool:
    """Whether their name is enough. An encyclopedia has many a stranger under the name of someone in the news."""
    told, held = [one.claim for one in said if one.confidence >= CREDIBLE], memory.users_claims(known.iri)
    well_known = len(held) >= _WELL_DESCRIBED
    if fit.unlikely or (fit.bygone and not well_known) or not _may_be_one(told, held, well_known and not fit.bygone):
        return bool(fit.shared) and _is_vouched_for(known, memory)
    # If an earlier text didn't fit them, the news speaks of a namesake, and this text may well do so too.
    return not any(_is_stand_in(entity, memory) for entity in ours) or _is_vouched_for(known, memory)


def _is_stand_in(entity: KnownEntity, memory: Memory) -> bool:
    """One that was minted beside a doubted bearer. Its facts all wait for review."""
    return all(fact.state and fact.state.status != "accepted" for fact in memory.facts_of(entity.iri))


def _is_vouched_for(known: KnownEntity, memory: Memory) -> bool:
    """An earlier text has repeated one of the user's statements about them, or a reviewer has linked a name to them."""
    if any(fact.state and fact.state.in_users_data for fact in memory.facts_of(known.iri)):
        return True
    return any(link.moved_by for link in memory.links_to([known])[known])


def _may_be_one(told: Sequence[Claim], held: Sequence[Claim], versatile: bool) -> bool:
    """By their countries and their lines of work. Someone `versatile` may do anything, short of governing."""
    countries, own_countries = _countries(told), _countries(held)
    if countries and own_countries and countries.isdisjoint(own_countries):
        return False
    titles, trades = _in_relation(told, "title"), _in_relation(held, "title")
    if versatile:
        titles = [title for title in titles if _governs(title.value.text)]
    elif trades:  # a role at the top of a body counts as a title
        roles = (claim.qualifier or Value("leader") for claim in _in_relation(told, "topMember"))
        titles += (trades[0]._replace(value=role, qualifier=None) for role in roles)
    return not (titles and trades) or any(_may_go_with(title, trade) for title in titles for trade in trades)


def _governs(title: str) -> bool:
    phrase = read_phrase(title)
    return bool(phrase.countries or phrase.words & _GOVERNING)


def _countries(claims: Sequence[Claim]) -> set[str]:
    """Those of someone's nationality and offices."""
    offices = (read_phrase(claim.value.text).countries for claim in _in_relation(claims, "title"))
    nationalities = (countries_of(claim.value.text) for claim in _in_relation(claims, "nationality"))
    return {country for countries in (*offices, *nationalities) for country in countries}


def _may_go_with(title: Claim, trade: Claim) -> bool:
    """A trade without a label may be any, but those of people in office are among the well-known items."""
    in_office = is_office(title.value.text)
    if trade.value.text == trade.value.iri:
        return not in_office
    holds_offices = is_office(trade.value.text) or read_phrase(trade.value.text).head in _OFFICE_HOLDERS
    return resembles_or_repeats(title, trade) or (holds_offices and (in_office or title.qualifier is not None))
