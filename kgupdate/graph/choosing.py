"""Choose among the user's bearers of a name, by what the text says of it. A wrong link is worse than none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgupdate.entities.countries import country_named
from kgupdate.graph.derive import mortal_end
from kgupdate.graph.mappings import is_encyclopedic
from kgupdate.graph.memory import Memory
from kgupdate.graph.model import KnownEntity
from kgupdate.graph.namesakes import Said
from kgupdate.graph.tally import is_resolved
from kgupdate.graph.users.statements import year_in
from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.incompatibility import are_incompatible
from kgupdate.novelty.likeness import resembles_or_repeats
from kgupdate.novelty.phrases import is_office, is_specific, names_jurisdiction, read_phrase
from kgupdate.novelty.places import countries_of
from kgupdate.novelty.values import Match

CREDIBLE = 0.5
_WELL_DESCRIBED = 8
"""Statements. So full an item is its name's best-known bearer."""
_YOUNGEST, _OLDEST = 14, 110
"""Of someone who holds a post."""
_LIVING_MEMORY = 30
_OFFICE_HOLDERS = frozenset(
    """politician statesperson statesman diplomat lawyer jurist economist businessperson entrepreneur executive
    manager banker officer personnel official servant""".split()
)


class Fit(NamedTuple):
    """How one bearer fits the text. Its statements go by their position."""

    shared: dict[int, Claim]
    untestable: set[int]
    """The bearer may share these too, for all that the graph tells."""
    unlikely: bool
    """Their lifetime doesn't allow it."""
    ruled_out: bool
    bygone: bool
    """It had long ceased to be when the text was written."""


def choose(
    said: Mapping[KnownEntity, Sequence[Said]], day: str | None, memory: Memory, *, bare: bool
) -> KnownEntity | None:
    """`said` has the text's statements as they would read of each bearer. A `bare` name is a single word."""
    fits = {known: _fit(known, statements, day, memory) for known, statements in said.items()}
    # An export names the things that it points at, namesakes included, and says no more of them.
    described = {
        known: fit for known, fit in fits.items() if known.type or fit.shared or memory.users_claims(known.iri)
    }
    fits = described if any(known.type for known in described) else fits
    for known, fit in fits.items():
        if fit.ruled_out:
            continue
        if len(fits) == 1:
            return known if fit.shared or _name_suffices(known, said[known], fit, memory, bare=bare) else None
        if all(_beats(fit, other) for rival, other in fits.items() if rival is not known):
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
    shared, untestable = {}, set()
    for n, (claim, *_) in credible.items():
        stance = memory.users_stance(claim)
        dated = claim.relation.kind != "date" or (stance.held and stance.held.claim.value.date)
        ours = (f.state.claim for f in memory.facts_near(claim) if f.state and f.state.status == "accepted")
        if (stance.agrees and dated) or any(known.iri in one.entities and _repeats(claim, one) for one in ours):
            shared[n] = claim
        elif stance.unnamed or (is_country(claim) and not memory.users_claims(known.iri, claim.relation)):
            untestable.add(n)

    def held(relation: str) -> list[Claim]:
        return [claim for claim in memory.users_claims(known.iri) if claim.relation.name == relation]

    own = [one.claim for one in credible.values() if one.claim.subject.iri == known.iri]
    at_work = day if any(mortal_end(one.claim) == known.iri and not one.ended for one in credible.values()) else None
    born, died = _years(held("dateOfBirth")), _years(held("dateOfDeath"))
    unlikely = at_work is not None and not _could_be_at_work(int(at_work[:4]), born, died)
    last = max(died or [year + _OLDEST for year in born], default=memory.users.dissolved(known.iri))
    bygone = day is not None and last is not None and int(day[:4]) > last + _LIVING_MEMORY
    clashes = are_incompatible(
        own, lambda relation: [c for c in held(relation) if c.value.text != c.value.iri], at_work
    )
    return Fit(shared, untestable, unlikely, clashes and not any(map(is_telling, shared.values())), bygone)


def _repeats(claim: Claim, other: Claim) -> bool:
    return compare_claims(claim, other) is not Match.DIFFERENT


def _years(claims: Sequence[Claim]) -> list[int]:
    return [year for claim in claims if (year := year_in(claim.value.date or claim.value.text)) is not None]


def _could_be_at_work(year: int, born: Sequence[int], died: Sequence[int]) -> bool:
    of_age = not born or any(_YOUNGEST <= year - one <= _OLDEST for one in born)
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


def _name_suffices(known: KnownEntity, said: Sequence[Said], fit: Fit, memory: Memory, *, bare: bool) -> bool:
    """In the user's own graph it does. An encyclopedia has many a stranger under the name of someone in the news."""
    if not is_encyclopedic(known.iri):
        return True
    held, told = memory.users_claims(known.iri), [one.claim for one in said if one.confidence >= CREDIBLE]
    if fit.bygone and len(held) < _WELL_DESCRIBED:
        return False
    if bare or known.type != "person":
        # An export's untyped "Cambridge" is the town, and not the university of that short name.
        label = known.value.text
        return not (bare or (known.type is None and "," not in label and countries_of(label)))
    countries, own_countries = _countries(told), _countries(held)
    if fit.unlikely or (countries and own_countries and countries.isdisjoint(own_countries)):
        return False
    titles, trades = ([claim for claim in claims if claim.relation.name == "title"] for claims in (told, held))
    if len(held) >= _WELL_DESCRIBED:
        titles = [title for title in titles if names_jurisdiction(title.value.text)]
    return not (titles and trades) or any(_may_go_with(title, trade) for title in titles for trade in trades)


def _countries(claims: Sequence[Claim]) -> set[str]:
    """Those of someone's nationality and offices."""
    offices = (read_phrase(claim.value.text).countries for claim in claims if claim.relation.name == "title")
    nationalities = (countries_of(claim.value.text) for claim in claims if claim.relation.name == "nationality")
    return {country for some in (*offices, *nationalities) for country in some}


def _may_go_with(title: Claim, trade: Claim) -> bool:
    """A trade without a label may be any, but those of people in office are among the well-known items."""
    in_office = is_office(title.value.text)
    if trade.value.text == trade.value.iri:
        return not in_office
    holds_offices = is_office(trade.value.text) or read_phrase(trade.value.text).head in _OFFICE_HOLDERS
    return resembles_or_repeats(title, trade) or (holds_offices and (in_office or title.qualifier is not None))
