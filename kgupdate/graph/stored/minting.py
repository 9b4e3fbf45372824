"""Mint IRIs. Each is a hash of what the thing was first known by, so the same input gives the same IRIs."""

import re
from dataclasses import dataclass

from kgupdate.entities.text import fold
from kgupdate.errors import InputError
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.novelty.claims import Claim
from kgupdate.records import Entity, Mention, Source, digest

DEFAULT_BASE = "https://kg.example.org/"
_SLUG_LENGTH = 48


def checked_base(base: str) -> str:
    base = base if base.endswith(("/", ":")) else base + "/"
    if as_iri(base) is None or set(base) & set("#?"):
        raise InputError(f"the base {base!r} must be an absolute IRI without '#' or '?', like {DEFAULT_BASE}")
    return base


def explicit_id(entity: Entity) -> str | None:
    """The id by which the user tells this entity from all others, namesakes included."""
    return entity.id if entity.scope == "global" and entity.id not in entity.names else None


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", " ".join(fold(text)))[:_SLUG_LENGTH].strip("-")


@dataclass(frozen=True, slots=True)
class Minter:
    base: str

    def entity(self, name: str, kind: str | None, scope: str | None) -> str:
        """`scope` keeps namesakes apart: the user's id for the entity, or the only document where the name holds."""
        code = digest(kind, *fold(name), scope)[:10]
        return f"{self.base}{kind or 'entity'}/{'-'.join(filter(None, [_slug(name), code]))}"

    def fact(self, claim: Claim, attempt: int) -> str:
        """`attempt` counts up while the IRI is that of a fact which has since come to say something else."""
        ends = claim.subject, claim.value, claim.qualifier
        parts = [end and (end.iri or end.date or " ".join(fold(end.text))) for end in ends]
        return f"{self.base}fact/{digest(claim.relation.name, *parts, attempt)}"

    def document(self, source: Source) -> str:
        return f"{self.base}document/{digest(source.id, source.version, source.date, source.title, source.url)}"

    def mention(self, mention: Mention) -> str:
        source, subject = mention.source, mention.subject
        said = mention.relation, mention.value, mention.date, mention.start, mention.sentence, mention.ended
        origin = source.id, source.version, mention.model
        return f"{self.base}mention/{digest(*origin, subject.name, explicit_id(subject), *said)}"

    def link(self, source: Source, entity: Entity) -> str:
        return f"{self.base}link/{digest(source.id, source.version, entity.id, entity.name, entity.type)}"

    def agent(self, name: str) -> str:
        return f"{self.base}agent/{_slug(name)}"

    def numbered(self, kind: str, number: int) -> str:
        """A run, revision or decision."""
        return f"{self.base}{kind}/{number}"

    def expand(self, kind: str, code: str) -> str:
        """Takes a whole IRI, or the code at its end, as tables show it."""
        return code if as_iri(code) else f"{self.base}{kind}/{code.lower().removeprefix(f'{kind}/')}"

    def is_a(self, kind: str, iri: str) -> bool:
        return iri.startswith(f"{self.base}{kind}/")
