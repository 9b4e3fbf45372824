"""SPARQL Update: replace each record that has changed since a revision, in a copy of the store."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from pyoxigraph import Literal, NamedNode

from kgupdate.export import rdf
from kgupdate.export.changes import touched_since
from kgupdate.export.excerpt import Excerpt
from kgupdate.export.facts import selected
from kgupdate.export.job import Format, Job
from kgupdate.export.spool import sorted_once
from kgupdate.graph import journal, lookup, quads
from kgupdate.graph.backups import deletable
from kgupdate.graph.history import revisions_between
from kgupdate.graph.journal import is_hash, word_for
from kgupdate.graph.vocabulary import KG
from kgupdate.stores.base import in_groups
from kgupdate.stores.sparql import Fragment, PlainQuad, fill, quad_blocks, terms

_RECORDS_AT_ONCE = 3_000
_QUADS_AT_ONCE = 30_000
_NEXT_LINE = "\n    "


def _write(job: Job) -> None:
    since, whole = job.selection.revision or 0, replace(job.selection, revision=None).is_everything
    job.write(f"# From revision {since} to revision {job.head.revision} of the kgupdate store {job.head.base}\n")
    job.write(_check(job, since) if whole else _check_excerpt())
    if not since:
        _operation(job, fill("copy-clear", facts=Literal(f"{job.head.base}fact/")))
    if not whole:
        _update_excerpt(job, since)
    elif since:
        _update_changed(job)
    else:
        _insert(job, _but_the_head(rdf.our_quads(job.store, job.head.base)))
    # The copy takes the revision that this began with. What was written meanwhile then comes again next time.
    if whole and job.head.revision:
        _delete(job, [KG.store.value])
        _insert(job, quads.head(job.head))


def _but_the_head(rows: Iterable[Any]) -> Iterator[Any]:
    return (row for row in rows if row[0] != KG.store)


def _check(job: Job, since: int) -> str:
    rows = revisions_between(job.store, job.head, since, job.head.revision)
    tokens = Literal(" ".join(sorted(row["token"].value for row in rows)))
    condition = fill("copy-at-revision", revisions=Literal(f"{job.head.base}revision/"), tokens=tokens)
    if not since:
        condition = f"{{{condition}}} UNION {{{fill('copy-without-head')}}}"
    check = NamedNode(f"urn:kgupdate:this-is-no-copy-at-revision-{since}-to-{job.head.revision}")
    return fill("copy-check", check=check, condition=Fragment(condition))


def _check_excerpt() -> str:
    check = NamedNode("urn:kgupdate:a-filtered-update-would-damage-this-whole-store")
    return fill("copy-check", check=check, condition=Fragment(fill("copy-without-head")))


def _update_changed(job: Job) -> None:
    base, hashes, named = job.head.base, set[str](), set[str]()

    def nameless() -> Iterator[str]:
        for word in sorted_once(touched_since(job)):
            if is_hash(word):
                hashes.add(word)
            else:
                yield base + word

    for iris in in_groups(nameless(), _RECORDS_AT_ONCE):
        current = _replace(job, iris)
        referred = {quad.object.value for quad in current if isinstance(quad.object, NamedNode)}
        named.update(iri for iri in referred if is_hash(word_for(iri, base)))
    # Most are found through the records that refer to them. The rest takes a search, here and in the copy.
    named = {iri for iri in named if word_for(iri, base) in hashes}
    if unknown := hashes - {word_for(iri, base) for iri in named}:
        named.update(row[0].value for row in rdf.solutions(job.store, _with_hashes(job, unknown)))
        _delete_by_hash(job, unknown - {word_for(iri, base) for iri in named})
    for iris in in_groups(sorted(named), _RECORDS_AT_ONCE):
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
    rows = lookup.select_for(job.store, "facts-graphs", "facts", _facts_among(job, iris))
    current = [*lookup.fetch_quads(job.store, iris), *(PlainQuad(r["s"], r["p"], r["o"], r["g"]) for r in rows)]
    _delete(job, iris)
    _insert(job, sorted(current, key=lambda quad: (quad.subject.value, quad.predicate.value)))
    return current


def _facts_among(job: Job, iris: Iterable[str]) -> list[NamedNode]:
    return lookup.nodes(iri for iri in iris if iri.startswith(f"{job.head.base}fact/") and "#" not in iri)


def _delete(job: Job, iris: Collection[str]) -> None:
    _operation(job, fill("copy-delete", records=Fragment(f"VALUES ?s {{ {terms(lookup.nodes(iris), _NEXT_LINE)} }}")))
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
