"""A reviewer's rulings: the lines or rows that `review --json` and `--csv` write, with `decision` filled in."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from kgupdate.errors import InputError
from kgupdate.records import Ruling
from kgupdate.sources.fields import Fields
from kgupdate.sources.files import FilePath
from kgupdate.sources.listings import file_records
from kgupdate.sources.tables import Columns

RulingSources = FilePath | Iterable[Mapping[str, Any]]

_COLUMNS = Columns([["fact"], ["decision"]])
_SPELLINGS: dict[Literal["accept", "reject", "correct"], str] = {
    "accept": "a accept accepted yes y",
    "reject": "r reject rejected no n",
    "correct": "c correct corrected",
}


def read_rulings(sources: RulingSources) -> list[Ruling]:
    """A record without a decision is passed over. One that is wrong stops the reading, so that nothing is half done."""
    rulings = []
    listed = file_records(sources, _COLUMNS) if isinstance(sources, str | PathLike) else (("", r) for r in sources)
    for place, record in listed:
        try:
            rulings.append(_ruling(Fields(record), place))
        except InputError as error:
            raise InputError(f"{place}: {error}" if place else str(error)) from None
    return list(filter(None, rulings))


def _ruling(fields: Fields, place: str) -> Ruling | None:
    ended = None if fields.raw("new_ended") is None else fields.flag("new_ended")
    corrections = fields.word("new_value"), fields.word("new_relation"), ended
    corrects = any(part is not None for part in corrections)
    written = (fields.word("decision") or ("correct" if corrects else "")).lower()
    if not written:
        return None
    action = next((action for action, spellings in _SPELLINGS.items() if written in spellings.split()), None)
    if action is None:
        raise InputError(f"the decision must be accept, reject or correct, not {written[:60]!r}")
    if action == "correct" and not corrects:
        raise InputError("a correction needs a new value, a new relation, or whether the fact has ended")
    if action != "correct" and corrects:
        raise InputError(f"it gives a correction, so its decision must be 'correct', not {written!r}")
    return Ruling(fields.required("fact"), action, *corrections, fields.word("reviewer"), place or None)
