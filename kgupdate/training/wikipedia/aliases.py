"""The names that redirects give, as a file that `--track` and `--aliases` read."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from xopen import xopen

from kgupdate.entities.text import FILLERS, fold
from kgupdate.training.distant import KnownSubject
from kgupdate.training.model_folder import ALIASES
from kgupdate.training.wikipedia.infoboxes import bare_title

_ARTICLES = "https://en.wikipedia.org/wiki/"
_ABOUT_SOMETHING_ELSE = re.compile(r"[:/]|['\u2019]s |^(List|History|Death|Murder|Criticism|Early life|Works) of ")
_PARTICLES = FILLERS | set("de da del der di du van von bin ibn al el la le y".split())


def write_aliases(subjects: Iterable[tuple[KnownSubject, list[str]]], folder: Path) -> None:
    with xopen(folder / ALIASES, "w", encoding="utf-8", threads=0) as file:
        for subject, redirects in subjects:
            entity = subject.entity
            aliases = (name for name in map(bare_title, redirects) if _is_name(name, entity.name))
            iri = _ARTICLES + quote(entity.id.replace(" ", "_"), safe="(),'!:")
            record = {"id": iri, "type": entity.type, "names": list(dict.fromkeys([*entity.names, *aliases]))}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def _is_name(alias: str, title: str) -> bool:
    """Redirects also lead from a person's topics and works: "Ada Quist discography"."""
    own = set(fold(title))
    stray = (word for word in alias.split() if word.islower() and word not in _PARTICLES and fold(word)[0] not in own)
    return not any(stray) and (not _ABOUT_SOMETHING_ELSE.search(alias) or bool(_ABOUT_SOMETHING_ELSE.search(title)))
