"""What a document would change. Nothing is written."""

from dataclasses import dataclass, replace

from kgupdate.graph.browsing.filters import doubt_of
from kgupdate.graph.browsing.quoting import Piece, cut, spans
from kgupdate.graph.browsing.reader import Card, Reader
from kgupdate.graph.looking.views import state_view
from kgupdate.graph.writing.batch import Batch, Outcome
from kgupdate.records import Reading


@dataclass(frozen=True, slots=True)
class Preview:
    outcome: Outcome
    card: Card
    """The fact as it would stand."""
    pieces: list[Piece]
    before: Card | None
    """The fact as it stands, if the store has it."""


def preview(reader: Reader, reading: Reading) -> list[Preview]:
    """One for each mention."""
    memory = reader.memory
    [outcomes] = Batch(memory, now="").add([replace(reading, fingerprint=None)])
    known = {card.fact.iri: card for card in reader.cards({outcome.fact: None for outcome in outcomes or ()})}
    previews = []
    for outcome in outcomes or ():
        said, state = outcome.mention, memory.facts[outcome.fact].state
        assert state is not None
        offset, sentence = (said.start or 0) - (said.sentence_start or 0), said.sentence or ""
        subject, value = spans(sentence, said.subject.names, said.value, offset, said.subject.type)
        if memory.mentions[memory.minter.mention(said)].subject.entity.iri != state.claim.subject.iri:
            subject, value = value, subject
        card = Card(state_view(outcome.fact, state), state.claim, doubt_of(state.reason))
        pieces = list(cut(sentence, {"subject": subject, "value": value}))
        previews.append(Preview(outcome, card, pieces, known.get(outcome.fact)))
    return previews
