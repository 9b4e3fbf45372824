"""Put a mark in place of an entity's names, so that one fixed pattern can read a text about anyone."""

import re
from collections.abc import Mapping

from kgupdate.records import Entity

ONE, OTHER = "\ue000", "\ue001"
"""From Unicode's private area."""


def marked(text: str, marks: Mapping[Entity, str]) -> str:
    by_name = {name: mark for entity, mark in marks.items() for name in entity.names}
    for name in sorted(by_name, key=len, reverse=True):
        if name in text:
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", by_name[name], text)
    return text
