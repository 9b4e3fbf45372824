"""How likely a statement is to repeat a known fact in other words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kgupdate.novelty.claims import Claim, compare_claims
from kgupdate.novelty.features import Wording
from kgupdate.novelty.values import Match

if TYPE_CHECKING:
    from kgupdate.novelty.likeness_model import LikenessModel

SURE = 0.5
"""From here on the statement joins the fact."""
UNSURE = 0.4
"""From here up to `SURE` it is a fact of its own, but only proposed."""
SHIPPED = Path(__file__).with_name("likeness.npz")


@cache
def shipped_model() -> "LikenessModel":
    from kgupdate.novelty.likeness_model import LikenessModel  # it needs NumPy, which a look at the store doesn't

    return LikenessModel.read(SHIPPED)


def likeness(new: Wording, known: Sequence[Wording], rivals: int = 1) -> float:
    """The chance that it repeats the fact that has been worded in these ways.

    One wording can rule it out: a "boss" who was also called "CEO" is not the "chairman".
    """
    chances = [shipped_model().chance(new, wording, rivals) for wording in known]
    return 0 if None in chances else max(filter(None, chances), default=0)


def resembles_or_repeats(claim: Claim, known: Claim) -> bool:
    """Going by their two ends alone."""
    claim, known = claim._replace(qualifier=None), known._replace(qualifier=None)
    return compare_claims(claim, known) is not Match.DIFFERENT or likeness(Wording(claim), [Wording(known)]) >= UNSURE
