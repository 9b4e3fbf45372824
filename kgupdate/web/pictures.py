"""Lay out the chart and the picture of neighbours. The templates draw them as SVG."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from kgupdate.graph.browsing.news import Bar
from kgupdate.graph.browsing.reader import Card
from kgupdate.novelty.values import Value

_FEWEST_SLOTS = 12
"""So that a lone bar is not as wide as the chart."""
_ROUND_TENTHS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
_MAX_NEIGHBOURS = 14
_ROW_HEIGHT = 46
_REACH = 130


class Block(NamedTuple):
    """Part of a column. Lengths are percentages."""

    status: str
    top: float
    height: float


class Column(NamedTuple):
    bar: Bar
    left: float
    width: float
    blocks: list[Block]


class Chart(NamedTuple):
    columns: list[Column]
    ceiling: int


class Neighbour(NamedTuple):
    """Its place is given from the centre."""

    entity: Value
    relations: str
    standing: str
    """Either "current", "ended" or "proposed"."""
    x: int
    y: int
    y_in_column: int
    """On a narrow screen they stand in one column."""


class Neighbourhood(NamedTuple):
    nodes: list[Neighbour]
    height: int
    height_in_column: int
    left_out: int


def chart(bars: Sequence[Bar]) -> Chart:
    ceiling = _round_number_from(max((bar.total for bar in bars), default=0))
    width = 100 / max(len(bars), _FEWEST_SLOTS)
    margin = (100 - width * len(bars)) / 2
    columns = [
        Column(bar, round(margin + number * width, 3), round(width, 3), list(_blocks(bar, ceiling)))
        for number, bar in enumerate(bars)
    ]
    return Chart(columns, ceiling)


def _round_number_from(least: int) -> int:
    round_numbers: Iterator[int] = (tenths * 10**power // 10 for power in count() for tenths in _ROUND_TENTHS)
    return next(number for number in round_numbers if number >= least)


def _blocks(bar: Bar, ceiling: int) -> Iterator[Block]:
    top = 100.0
    for status, facts in (("accepted", bar.accepted), ("proposed", bar.proposed), ("rejected", bar.rejected)):
        if facts:
            height = max(100 * facts / ceiling, 1)
            top -= height
            yield Block(status, round(top, 2), round(height, 2))


def neighbourhood(iri: str, cards: Sequence[Card]) -> Neighbourhood:
    """The firmest ties first, and of those the ones with the most facts."""
    ties: dict[str, list[Card]] = defaultdict(list)
    for card in cards:
        if card.fact.status != "rejected" and (other := _other_end(iri, card).iri) and other != iri:
            ties[other].append(card)
    shown = sorted(ties.values(), key=lambda tie: (_standing(tie), -len(tie)))[:_MAX_NEIGHBOURS]
    nodes = [
        Neighbour(_other_end(iri, tie[0]), _relations(iri, tie), _standing(tie), *_place(number, len(shown)))
        for number, tie in enumerate(shown)
    ]
    rows = math.ceil(len(shown) / 2)
    return Neighbourhood(nodes, max(rows, 2) * _ROW_HEIGHT, max(len(shown), 2) * _ROW_HEIGHT, len(ties) - len(shown))


def _place(number: int, total: int) -> tuple[int, int, int]:
    """In two arcs, one on each side, so that every name has a row of its own; and then in one column."""
    (row, side), rows = divmod(number, 2), math.ceil(total / 2)
    y = (row - (rows - 1) / 2) * _ROW_HEIGHT
    x = _REACH * math.sqrt(1 - (y / (rows * _ROW_HEIGHT * 0.6)) ** 2) * (-1 if side else 1)
    return round(x), round(y), round((number - (total - 1) / 2) * _ROW_HEIGHT)


def _other_end(iri: str, card: Card) -> Value:
    return card.claim.value if card.claim.subject.iri == iri else card.claim.subject


def _standing(tie: list[Card]) -> str:
    """That of its firmest fact. The three words sort from the firmest to the least firm."""
    facts = (card.fact for card in tie)
    return min("proposed" if fact.status == "proposed" else "current" if fact.in_force else "ended" for fact in facts)


def _relations(iri: str, tie: list[Card]) -> str:
    """Where the entity is the organisation of a title, the title stands for the relation."""
    labels = (
        relation.label if subject.iri == iri else f"← {relation.label}" if value.iri == iri else value.text
        for subject, relation, value, _ in (card.claim for card in tie)
    )
    return ", ".join(dict.fromkeys(labels))
