"""A published entity is labelled by the first of its names that published evidence gives. A person's usual one
comes first."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from kgupdate.entities.names import is_distinctive
from kgupdate.graph.linking import naming
from kgupdate.graph.linking.candidates import clues_of_link
from kgupdate.graph.state.tally import Tally
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Evidence, KnownEntity, Link
from kgupdate.graph.writing.aliases import Alias, is_used, stored_aliases
from kgupdate.graph.writing.batch import Batch
from kgupdate.graph.writing.usual_names import contested, usual_first
from kgupdate.stores.base import Store


def relabel(batch: Batch) -> None:
    """Call this once the batch has decided all else."""
    memory = batch.memory
    refiled = batch.refiled_mentions() | dict.fromkeys(batch.withdrawn_mentions, False)
    filed = refiled | {item: batch.is_published(item) for item in batch.pending.mentions}
    named_anew = {known for known in batch.pending.entities if known.iri in batch.pending.stale}
    in_doubt = named_anew | _gaining_a_name(memory.store, filed) | _losing_their_label(memory.store, refiled)
    withdrawn = (link for item in batch.withdrawn_mentions for link in item.links)
    in_doubt |= contested(memory.store, (k for k in batch.pending.links if _is_labelled_by_us(k.entity)), withdrawn)
    links_to = memory.links_to(sorted(filter(_is_labelled_by_us, in_doubt), key=lambda known: known.iri))
    published = _published(memory.store, (link for links in links_to.values() for link in links), filed)
    labels = {known: _label(links, published) for known, links in links_to.items() if links}
    if changed := {known: label for known, label in labels.items() if label != known.value.text}:
        _rename(batch, changed, {link for known in changed for link in links_to[known]})


def _label(links: Sequence[Link], published: Collection[str]) -> str:
    """In place of the very first name, a full one is better than a surname."""
    names = usual_first((name for link in links for name in _names(link)), links)
    given = {name for link in links if link.iri in published for name in _names(link)}
    if names[0] in given or not given:
        return names[0]
    return max(filter(given.__contains__, names), key=lambda name: is_distinctive(name, links[0].entity.type))


def _names(link: Link) -> tuple[str, ...]:
    clues = clues_of_link(link)
    return clues.label, *clues.names


def _is_labelled_by_us(known: KnownEntity) -> bool:
    return known.recorded and not (known.referenced or known.merged_into)


def _gaining_a_name(store: Store, filed: Mapping[Evidence, bool]) -> set[KnownEntity]:
    """That happens once for each name, so a country's million links are seldom fetched."""
    gained = {
        Alias(link.entity.iri, name): link.entity
        for link in _links(filed, published=True)
        for name in _names(link)
        if name != link.entity.value.text and (name in link.entity.names or not link.entity.published)
    }
    was_published = stored_aliases(store, (alias.entity for alias in gained))
    return {known for alias, known in gained.items() if not was_published.get(alias)}


def _losing_their_label(store: Store, refiled: Mapping[Evidence, bool]) -> set[KnownEntity]:
    changing = {item.iri for item in refiled}
    lost = {
        Alias(link.entity.iri, link.names[0] if link.country else link.entity.value.text): link.entity
        for link in _links(refiled, published=False)
        if link.entity.published and link.entity.value.text in _names(link)
    }
    return {known for alias, known in lost.items() if not is_used(store, alias, except_by=changing)}


def _links(filed: Mapping[Evidence, bool], *, published: bool) -> set[Link]:
    return {link for item, is_published in filed.items() if is_published == published for link in item.links}


def _published(store: Store, links: Iterable[Link], filed: Mapping[Evidence, bool]) -> set[str]:
    """The IRIs of the links that a published mention will use."""
    changing = {item.iri for item in filed}
    uses = lookup.select_for(store, "published-uses", "links", lookup.nodes(link.iri for link in links))
    staying = {use["link"].value for use in uses if use["mention"].value not in changing}
    return staying | {link.iri for link in _links(filed, published=True)}


def _rename(batch: Batch, labels: Mapping[KnownEntity, str], links: set[Link]) -> None:
    """The mentions stay with their facts, since they are about the same entities as before."""
    memory, pending = batch.memory, batch.pending
    naming.name_anew(labels, memory, pending)
    for known, label in labels.items():
        known.names = list(dict.fromkeys([label, *known.names]))
    for link in links:
        pending.rewrite(link)  # so that the aliases that it gives are filed anew
    facts = batch.facts_using(links)
    memory.recall_evidence(facts, whole=True)
    for fact in facts:
        evidence = memory.tally(fact).evidence
        for item in evidence:
            item.follow_links()
        fact.tally = Tally(evidence)
    memory.recall_ends()
    for fact in facts:
        batch.assigner.settle(fact)
    batch.assigner.log_changes()
