"""Whether two sets of facts are too far apart to be about one bearer of a name."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from kgupdate.novelty.claims import Claim
from kgupdate.novelty.likeness import resembles_or_repeats
from kgupdate.novelty.places import countries_of

_YEARS_APART = 5
"""Sources that are closer than this disagree about one person, and that is a conflict."""
_GENERATION = 20

Held = Callable[[str], list[Claim]]
"""The known claims of a relation."""


def are_incompatible(said: Sequence[Claim], held: Held, at_work_on: str | None) -> bool:
    """One sign alone may be a source's mistake, so it takes two. `at_work_on` is a day on which they hold a post."""
    signs = {claim.relation: _contradiction(claim, held) for claim in said if claim.relation.kind in ("date", "place")}
    died = _years(held("dateOfDeath")) if at_work_on else []
    count = sum(signs.values()) + any(int((at_work_on or "")[:4]) > year + 1 for year in died)
    if count == 1:
        count += _share_no_title([claim for claim in said if claim.relation.name == "title"], held("title"))
    return count >= 2 or (bool(signs) and _born_after_death(said, held))


def _contradiction(claim: Claim, held: Held) -> int:
    """How many signs it counts for."""
    known = held(claim.relation.name) if claim.relation.name != "residence" else []
    if claim.relation.kind == "date":
        gap = min((abs(mine - year) for mine in _years([claim]) for year in _years(known)), default=0)
        return (gap >= _YEARS_APART) + (gap >= _GENERATION and "person" in claim.relation.subject_types)
    mine, theirs = countries_of(claim.value.text), [countries_of(other.value.text) for other in known]
    return bool(mine and theirs) and all(countries and mine.isdisjoint(countries) for countries in theirs)


def _share_no_title(said: Sequence[Claim], known: Sequence[Claim]) -> bool:
    return bool(said and known) and not any(resembles_or_repeats(one, other) for one in said for other in known)


def _born_after_death(said: Sequence[Claim], held: Held) -> bool:
    def pairs(born: Iterable[Claim], died: Iterable[Claim]) -> Iterable[tuple[int, int]]:
        return product(
            _years(claim for claim in born if claim.relation.name == "dateOfBirth"),
            _years(claim for claim in died if claim.relation.name == "dateOfDeath"),
        )

    return any(born > died for born, died in (*pairs(said, held("dateOfDeath")), *pairs(held("dateOfBirth"), said)))


def _years(claims: Iterable[Claim]) -> list[int]:
    return [int(claim.value.date[:4]) for claim in claims if claim.value.date]
