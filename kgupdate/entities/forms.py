"""Gather the forms of a name in one document into one entity."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from kgupdate.entities import names
from kgupdate.entities.body_names import body_words, is_acronym, is_common_noun, same_body
from kgupdate.entities.text import FILLERS, fold, singular
from kgupdate.records import Entity


@dataclass(slots=True)
class _Cluster:
    type: str | None
    given: Entity | None = None
    forms: list[str] = field(default_factory=list)


def gather_forms(
    found: Iterable[tuple[str, str]], given: Iterable[Entity] = (), relatives: Container[str] = ()
) -> dict[str, Entity]:
    """Map each found name, in text order with its type, to an entity: one of `given`, or a new one.

    `relatives` are names introduced as someone's kin. An earlier, shorter name is that someone's, and not theirs.
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for name, kind in found:
        votes[name][kind] += 1
    order = {name: position for position, name in enumerate(votes)}
    clusters = [_Cluster(entity.type, entity, list(entity.names)) for entity in given]
    by_word: dict[str, list[_Cluster]] = defaultdict(list)
    for cluster in clusters:
        _index(by_word, cluster, cluster.forms)

    for name in sorted(votes, key=_fitness_as_label):
        kind = votes[name].most_common(1)[0][0]
        nearby = {id(cluster): cluster for word in _index_words(name) for cluster in by_word[word]}
        possible = [
            c for c in nearby.values() if c.given or c.forms[0] not in relatives or order[c.forms[0]] < order[name]
        ]
        home = _choose(name, kind, possible, order)
        if home is None:
            clusters.append(home := _Cluster(kind))
        home.forms.append(name)
        _index(by_word, home, [name])
    return {form: entity for cluster in clusters for entity in [_entity(cluster)] for form in cluster.forms}


def _fitness_as_label(name: str) -> tuple[int, bool, bool]:
    """Best first: the longest name, and of its spellings one in mixed case and without a possessive."""
    return -len(fold(name)), name.isupper() or name.islower(), name.endswith(("'s", "\u2019s"))


def _index_words(name: str) -> list[str]:
    words = [singular(word) for word in (*fold(name), *body_words(name)) if word not in FILLERS]
    return [*words, *(["acronym"] if is_acronym(name) else [])]


def _index(by_word: dict[str, list[_Cluster]], cluster: _Cluster, forms: list[str]) -> None:
    for form in forms:
        for word in {*_index_words(form), *(["acronym"] if len(fold(form)) > 1 and cluster.type != "person" else [])}:
            by_word[word].append(cluster)


def _choose(name: str, kind: str, clusters: list[_Cluster], order: dict[str, int]) -> _Cluster | None:
    for cluster in clusters:
        if any(fold(name) == fold(form) for form in cluster.forms):
            return cluster
    fitting = [cluster for cluster in clusters if _fits(name, kind, cluster)]
    if kind == "person" and len(fold(name)) == 1:
        # A bare surname means the person whom the story is about, who is named before the relatives.
        fitting = [cluster for cluster in fitting if names.surname(cluster.forms[0]) == fold(name)[0]] or fitting
        return min(fitting, key=lambda c: min(order.get(form, len(order)) for form in c.forms), default=None)
    return fitting[0] if len(fitting) == 1 else None


def _fits(name: str, kind: str, cluster: _Cluster) -> bool:
    if not names.types_agree(kind, cluster.type):
        return False
    if kind == "person":
        return names.shortens(name, cluster.forms[0], kind) or (
            cluster.given is not None
            and names.is_distinctive(cluster.forms[0], kind)
            and names.shortens(cluster.forms[0], name, kind)
        )
    if is_common_noun(name):
        return singular(fold(name)[0]) in map(singular, fold(cluster.forms[0]))
    return any(same_body(name, form) or (cluster.given and same_body(form, name)) for form in cluster.forms)


def _entity(cluster: _Cluster) -> Entity:
    if cluster.given:
        return cluster.given
    return Entity(f"{cluster.type}/{'-'.join(fold(cluster.forms[0]))}", cluster.type, tuple(cluster.forms), "found")
