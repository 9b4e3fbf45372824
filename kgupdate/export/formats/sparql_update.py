"""SPARQL Update: replace each record that has changed since a revision, in a copy of the store."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from pyoxigraph import Literal, NamedNode

from kgupdate.export import rdf
from kgupdate.export.changes import touched_since
from kgupdate.export.excerpt import Excerpt, asserted_quads
from kgupdate.export.facts import selected
from kgupdate.export.job import Format, Job
from kgupdate.export.spool import sorted_once
from kgupdate.graph.loading.backups import deletable
from kgupdate.graph.looking.history import revisions_between
from kgupdate.graph.stored import journal, lookup
from kgupdate.graph.stored.journal import is_hash, word_for
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.graph.writing import quads
from kgupdate.stores.base import in_groups
from kgupdate.stores.sparql import Fragment, PlainQuad, fill, quad_blocks, terms

_RECORDS_AT_ONCE = 3_000
_QUADS_AT_ONCE = 30_000
_NEXT_LINE = "\n    "


def _write(job: Job) -> None:
    since, is_whole = job.selection.revision or 0, replace(job.selection, revision=None).is_everything
    job.write(f"# From revision {since} to revision {job.head.revision} of the kgupdate store {job.head.base}\n")
    job.write(_check(job, since) if is_whole else _check_excerpt())
    if not since:
        _operation(job, fill("copy-clear", facts=Literal(f"{job.head.base}fact/")))
    if is_whole:
        _update_whole(job, since)
    else:
        _update_excerpt(job, since)


def _check(job: Job, since: int) -> str:
    """An operation that fails the whole update, unless the copy is at one of the revisions that it spans."""
    rows = revisions_between(job.store, job.head, since, job.head.revision)
    tokens = Literal(" ".join(sorted(row["token"].value for row in rows)))
    condition = fill("copy-at-revision", revisions=Literal(f"{job.head.base}revision/"), tokens=tokens)
    if not since:
        condition = f"{{{condition}}} UNION {{{fill('copy-without-head')}}}"
    check = NamedNode(f"urn:kgupdate:this-is-no-copy-at-revision-{since}-to-{job.head.revision}")
    return fill("copy-check", check=check, condition=Fragment(condition))


def _check_excerpt() -> str:
    """An operation that fails the whole update on a store that has a head, and so is no copy of an excerpt."""
    check = NamedNode("urn:kgupdate:a-filtered-update-would-damage-this-whole-store")
    return fill("copy-check", check=check, condition=Fragment(fill("copy-without-head")))


def _update_whole(job: Job, since: int) -> None:
    if since:
        _replace_changed(job)
    else:
        _insert(job, (row for row in rdf.our_quads(job.store, job.head.base) if row[0] != KG.store))
    # The copy takes the revision that this began with. What was written meanwhile then comes again next time.
    if job.head.revision:
        _delete(job, [KG.store.value])
        _insert(job, quads.head(job.head))


def _replace_changed(job: Job) -> None:
    """The journal gives most records by their IRI, but one that could name someone only by a hash."""
    base, hashes = job.head.base, set[str]()
    referred_to: dict[str, str] = {}
    for words in in_groups(sorted_once(touched_since(job)), _RECORDS_AT_ONCE):
        hashes.update(filter(is_hash, words))
        for quad in _replace(job, [base + word for word in words if not is_hash(word)]):
            if isinstance(quad.object, NamedNode) and is_hash(word := word_for(quad.object.value, base)):
                referred_to[word] = quad.object.value
    # Most hashes are of something that those records refer to. The rest takes a search, here and in the copy.
    found = {word: referred_to[word] for word in hashes & referred_to.keys()}
    if unknown := hashes - found.keys():
        rows = rdf.solutions(job.store, _with_hashes(job, unknown))
        found |= {word_for(row[0].value, base): row[0].value for row in rows}
        _delete_by_hash(job, hashes - found.keys())
    for iris in in_groups(sorted(found.values()), _RECORDS_AT_ONCE):
        _replace(job, iris)


def _update_excerpt(job: Job, since: int) -> None:
    base, touched = job.head.base, set(touched_since(job) if since else ())
    for words in in_groups(sorted(word for word in touched if not is_hash(word)), _RECORDS_AT_ONCE):
        _delete(job, [base + word for word in words])
    _delete_by_hash(job, set(filter(is_hash, touched)))
    for facts in selected(replace(job, selection=replace(job.selection, revision=None))):
        excerpt = Excerpt(job, facts)
        changed = (iri for iri in excerpt.records if not since or word_for(iri, base) in touched)
        _insert(job, sorted(excerpt.quads(changed), key=str))


def _replace(job: Job, iris: list[str]) -> list[PlainQuad]:
    """Returns the records as they are now."""
    current = [*lookup.fetch_quads(job.store, iris), *asserted_quads(job.store, _facts_among(job, iris))]
    _delete(job, iris)
    _insert(job, sorted(current, key=lambda quad: (quad.subject.value, quad.predicate.value)))
    return current


def _facts_among(job: Job, iris: Iterable[str]) -> list[NamedNode]:
    return lookup.nodes(iri for iri in iris if iri.startswith(f"{job.head.base}fact/") and "#" not in iri)


def _delete(job: Job, iris: Collection[str]) -> None:
    if records := terms(lookup.nodes(iris), _NEXT_LINE):
        _operation(job, fill("copy-delete", records=Fragment(f"VALUES ?s {{ {records} }}")))
    if facts := _facts_among(job, iris):
        _operation(job, fill("copy-delete-facts", facts=terms(facts, _NEXT_LINE)))


def _delete_by_hash(job: Job, hashes: Collection[str]) -> None:
    """So the update doesn't name someone who was erased."""
    if hashes:
        _operation(job, fill("copy-delete", records=Fragment(f"{{ {_with_hashes(job, hashes)} }}")))


def _with_hashes(job: Job, hashes: Collection[str]) -> str:
    return fill(
        "named-records",
        properties=terms(journal.OF_HASHED_RECORDS),
        graphs=terms(sorted(journal.RECORDS_GRAPHS, key=str), ", "),
        hashes=Literal(" ".join(sorted(hashes))),
        length=Literal(journal.HASH_LENGTH),
    )


def _insert(job: Job, rows: Iterable[Any]) -> None:
    for group in in_groups(rows, _QUADS_AT_ONCE):
        blocks = quad_blocks(PlainQuad(row[0], row[1], deletable(row[2]), row[3]) for row in group)
        _operation(job, fill("insert", quads=blocks))
        job.count(quads=len(group))


def _operation(job: Job, text: str) -> None:
    job.write(f";\n{text}")


FORMATS = [Format("sparql-update sparql ru", _write, since_revision=True)]
