"""Lay out the chart and the picture of neighbours. The templates draw them as SVG."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from kgupdate.graph.browsing.news import Bar
from kgupdate.graph.browsing.reader import Card
from kgupdate.novelty.values import Value

_FEWEST_SLOTS = 12
"""So that a lone bar is not as wide as the chart."""
_ROUND = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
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
    tallest, slot = max((bar.total for bar in bars), default=0), 100 / max(len(bars), _FEWEST_SLOTS)
    ceiling = next(n for power in count() for step in _ROUND if (n := step * 10**power // 10) >= max(tallest, 1))
    columns, margin = [], (100 - slot * len(bars)) / 2
    for number, bar in enumerate(bars):
        blocks, top = [], 100.0
        for status in Bar._fields[1:]:
            if facts := getattr(bar, status):
                height = max(100 * facts / ceiling, 1)
                top -= height
                blocks.append(Block(status, round(top, 2), round(height, 2)))
        columns.append(Column(bar, round(margin + number * slot, 3), round(slot, 3), blocks))
    return Chart(columns, ceiling)


def neighbourhood(iri: str, cards: Sequence[Card]) -> Neighbourhood:
    """In two arcs, one on each side, so that every name has a row of its own."""
    ties: dict[str, list[tuple[Value, Card]]] = defaultdict(list)
    for card in (card for card in cards if card.fact.status != "rejected"):
        other = card.claim.value if card.claim.subject.iri == iri else card.claim.subject
        if other.iri and other.iri != iri:
            ties[other.iri].append((other, card))
    ranked = sorted(ties.values(), key=lambda tied: (min(_standing(card) for _, card in tied), -len(tied)))
    shown = ranked[:_MAX_NEIGHBOURS]
    rows, nodes = math.ceil(len(shown) / 2), []
    for number, tied in enumerate(shown):
        row, side = divmod(number, 2)
        y = (row - (rows - 1) / 2) * _ROW_HEIGHT
        x = _REACH * math.sqrt(1 - (y / (rows * _ROW_HEIGHT * 0.6)) ** 2) * (-1 if side else 1)
        relations = ", ".join(dict.fromkeys(_tie(iri, card) for _, card in tied))
        place = round(x), round(y), round((number - (len(shown) - 1) / 2) * _ROW_HEIGHT)
        nodes.append(Neighbour(tied[0][0], relations, min(_standing(card) for _, card in tied), *place))
    return Neighbourhood(nodes, max(rows, 2) * _ROW_HEIGHT, max(len(shown), 2) * _ROW_HEIGHT, len(ranked) - len(shown))


def _standing(card: Card) -> str:
    """The three words sort from the firmest to the least firm."""
    return "proposed" if card.fact.status == "proposed" else "current" if card.fact.in_force else "ended"


def _tie(iri: str, card: Card) -> str:
    subject, relation, value, _ = card.claim
    return relation.label if subject.iri == iri else f"← {relation.label}" if value.iri == iri else value.text
