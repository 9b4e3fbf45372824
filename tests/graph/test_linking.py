import pytest

from tests.helpers import add, asserted, load_turtle, rows, said, verdicts


def subjects(graph, *lines):
    """Each line goes in by itself, so that linking has to ask the store."""
    return [add(graph, line | {"document": f"d{n}"})[0].subject for n, line in enumerate(lines)]


@pytest.mark.parametrize(
    ("relation", "value", "one", "other", "same"),
    [
        ("inception", "1990", "Acme", "Acme, Inc.", True),
        ("inception", "1990", "Acme Bank", "Acne Bank", False),
        ("inception", "1990", "U.S. Senate", "United States Senate", True),
        ("inception", "1990", "Senate", "Senate", False),
        ("title", "poet", "José Núñez", "Jose Nunez", True),
        ("title", "poet", "Ada B. Quist", "Ada Quist", True),
        ("title", "poet", "Ada B. Quist", "Ada C. Quist", False),
        ("title", "poet", "Al Quist Jr.", "Al Quist", False),
        ("title", "poet", "Quist", "Quist", False),
        ("title", "poet", "Sheikh Omar Quist", "Omar Quist", True),
        ("title", "poet", "Omar Fatah al-Sahil", "Omar Fattah el-Sahil", True),
        ("title", "poet", "Ada Maria Quist", "Ada Maria Luz Quist", True),
        ("title", "poet", "Al Walker Quist", "Al Herbert Walker Quist", False),
        ("inception", "1990", "World Harbour Organisation", "World Harbor Organization", True),
        ("inception", "1990", "Union of the Paper and Print Trades", "Union of Paper, Print Trades", True),
        ("inception", "1990", "TradeWind", "Trade Wind", True),
        ("inception", "1990", "Miami University", "University of Miami", False),
        ("inception", "1990", "Giant", "Giants", False),
        ("inception", "1990", "Trust", "Trust", False),
    ],
)
def test_names_link_across_documents_where_that_is_safe(graph, relation, value, one, other, same):
    first, second = subjects(graph, said(one, relation, value), said(other, relation, value))
    assert (first == second) is same


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Joseph Lindqvist", "Joe Lindqvist", True),
        ("Robert Lindqvist", "Bob Lindqvist", True),
        ("Philip Lindqvist", "Phillip Lindqvist", True),
        ("Omar Haniya", "Omar Haniyah", True),
        ("C. Ray Lindqvist", "Ray Lindqvist", True),
        ("Daniel Lindqvist", "Daniela Lindqvist", False),
        ("John Lindqvist", "Joan Lindqvist", False),
        ("Li Peng", "Li Ping", False),
    ],
)
def test_a_variant_of_a_name_links_only_through_a_fact_in_common(graph, one, other, same):
    first, second = subjects(graph, said(one, "title", "senator"), said(other, "title", "senator"))
    assert (first == second) is same


def test_a_variant_of_a_name_with_only_a_country_in_common_stays_apart(graph):
    first, second = subjects(graph, *(said(name, "nationality", "Norway") for name in ("Joseph Quist", "Joe Quist")))
    assert first != second


@pytest.mark.parametrize(
    ("name", "countries", "same"),
    [
        ("News Corp", ["United States", "United Kingdom"], True),
        ("State Department", ["United States", "Iraq"], True),
        ("Republican Party", ["United States", None], True),
        ("Republican Party", ["Iraq", "Iraq"], False),
        ("Commission", ["Canada", "Canada"], False),
    ],
)
def test_the_country_of_a_story_is_not_given_to_every_body_in_it(graph, name, countries, same):
    first, second = subjects(graph, *(said(name, "headquarters", "X", document_country=c) for c in countries))
    assert (first == second) is same


def test_an_acronym_links_unless_the_full_names_differ(graph):
    full = [["Acme Bus Company", "ABC"], ["ABC"], ["Arctic Bird Council", "ABC"]]
    first, second, third = subjects(graph, *(said(n[0], "headquarters", "Oslo", subject_names=n) for n in full))
    assert first == second != third


def test_a_generic_name_links_within_one_country(graph):
    lines = [said("Senate", "headquarters", "X", document_country=c) for c in ("Canada", "Canada", "Australia")]
    first, second, third, fourth = subjects(graph, *lines, said("Canadian Senate", "headquarters", "X"))
    assert first == second == fourth != third


def test_a_bare_surname_links_only_through_a_telling_fact(graph):
    titles = [("Ada Quist", "Governor of Ohio"), ("Quist", "Governor of Ohio"), ("Quist", "poet")]
    ada, governor, poet = subjects(graph, *(said(name, "title", title) for name, title in titles))
    assert ada == governor != poet
    assert asserted(graph) == [("Ada Quist", "title", "Governor of Ohio")]


def test_a_short_name_beside_a_known_entity_repeats_no_fact(graph):
    add(graph, said("Ada Quist", "spouse", "Bo Lind"), said("Ada Quist", "employeeOf", "Borealis Shipping"))
    again = said("Ada Quist", "spouse", "Bo", "d2"), said("Ada Quist", "employeeOf", "Borealis", "d2")
    assert verdicts(graph, *again) == ["known", "known"]


def test_given_ids_keep_namesakes_apart_and_an_iri_is_used_as_it_is(graph):
    ids = ["p1", "p2", "p1", "http://example.org/ada"]
    lines = [said("Ada Quist", "title", "poet", f"d{n}", subject=id_, subject_scope=None) for n, id_ in enumerate(ids)]
    assert [add(graph, line)[0].verdict for line in lines] == ["new", "new", "known", "new"]
    assert rows(graph, "SELECT ?o { GRAPH ?g { <http://example.org/ada> kg:title ?o } }") == [("poet",)]


def test_an_id_used_again_for_someone_else_merges_nothing(graph):
    lines = [said(name, "title", "poet", name, subject="e0", subject_scope=None) for name in ("Ada Quist", "Bo Lind")]
    assert verdicts(graph, *lines) == ["new", "new"]


def test_names_link_to_the_users_labels_and_aliases(graph):
    load_turtle(
        graph,
        """ex:ada a foaf:Person ; rdfs:label "Adelheid Quist"@en ; skos:altLabel "Ada Quist"@mul .
        ex:film a ex:Film ; rdfs:label "Ada Quist" .
        ex:acme rdfs:label "Acme Inc." .""",
    )
    add(graph, said("Ada Quist", "employeeOf", "Acme"))
    found = rows(graph, "SELECT ?s ?o { GRAPH ?g { ?s kg:employeeOf ?o } }")
    assert found == [("http://example.org/ada", "http://example.org/acme")]
    assert [fact.value for fact in graph.facts("Adelheid Quist")] == ["Acme Inc."]
    assert graph.validate() == []


def test_the_users_namesakes_are_told_apart_by_a_shared_fact_or_not_at_all(graph):
    load_turtle(graph, 'ex:a rdfs:label "Ada Quist" ; kg:employeeOf "Acme" . ex:b rdfs:label "Ada Quist" .')
    [unsure] = add(graph, said("Ada Quist", "title", "poet"))
    assert (unsure.status, "example.org/person/ada-quist" in unsure.subject) == ("proposed", True)
    outcomes = add(graph, said("Ada Quist", "employeeOf", "Acme", "d2"), said("Ada Quist", "title", "cook", "d2"))
    assert [(o.subject, o.verdict) for o in outcomes] == [
        ("http://example.org/a", "known"),
        ("http://example.org/a", "new"),
    ]


def test_someone_with_one_name_is_not_asserted_anew_by_each_story(graph):
    titles = ["King of Ruritania", "King of Ruritania", "monarch"]
    outcomes = [add(graph, said("Osric", "title", title, f"d{n}"))[0] for n, title in enumerate(titles)]
    assert [(o.verdict, o.status) for o in outcomes] == [
        ("new", "accepted"),
        ("known", "accepted"),
        ("new", "proposed"),
    ]


def biography(document, born, title, **more):
    return said("John Smith", "dateOfBirth", born, document, **more), said("John Smith", "title", title, document)


@pytest.mark.parametrize(
    ("born", "title", "people"), [("1931", "poet", 1), ("1938", "poet", 1), ("1938", "pilot", 2), ("1985", "poet", 2)]
)
def test_namesakes_with_incompatible_facts_are_two(graph, born, title, people):
    outcomes = add(graph, *biography("d1", "1930", "poet"), *biography("d2", born, title))
    assert len({outcome.subject for outcome in outcomes}) == people


def test_a_name_that_fits_two_namesakes_goes_by_a_shared_fact_or_waits(graph):
    poet, _, pilot, _ = add(graph, *biography("d1", "1930", "poet"), *biography("d2", "1985", "pilot"))
    shared, unclear = add(graph, said("John Smith", "title", "pilot", "d3"), said("John Smith", "title", "cook", "d4"))
    assert (shared.subject, unclear.status) == (pilot.subject, "proposed")
    graph.retract("d1")
    assert {(fact.subject, fact.status) for fact in graph.facts("John Smith")} == {(poet.subject, "accepted")}


def test_a_misspelt_name_links_through_a_shared_fact_only(graph):
    [right] = add(graph, said("Willie Walsh", "employeeOf", "Acme"))
    lines = said("Willie Walshe", "title", "poet", "d2"), said("Willie Welsh", "employeeOf", "Acme", "d3")
    assert [outcome.subject == right.subject for outcome in add(graph, *lines)] == [False, True]


def test_among_a_crowd_of_employees_a_surname_is_no_one_in_particular(graph, monkeypatch):
    monkeypatch.setattr("kgupdate.graph.working.memory.CROWD", 2)
    add(graph, *(said(f"Ada {name}", "employeeOf", "Acme", name) for name in ("Quist", "Lind", "Berg")))
    again, bare = add(graph, said("Ada Lind", "employeeOf", "Acme", "d2"), said("Berg", "title", "poet", "d3"))
    assert (again.verdict, bare.status) == ("known", "proposed")
    assert len(graph.facts("Acme")) == 3


def test_a_bare_name_in_office_is_not_its_former_holder(graph):
    [former] = add(graph, said("Ada Quist", "title", "Mayor of Tarn", "d1", "2001", ended=True))
    [present] = add(graph, said("Quist", "title", "Mayor of Tarn", "d2", "2005"))
    assert (present.subject == former.subject, present.status) == (False, "proposed")


def test_a_unique_name_of_generic_words_needs_no_country(graph):
    bodies = "Central Intelligence Agency", "US Central Intelligence Agency"
    assert len({add(graph, said(body, "inception", "1947", body))[0].subject for body in bodies}) == 1


def test_initials_are_the_same_with_or_without_spaces(graph):
    people = ["Al W. Berg", "Al H. W. Berg", "Al Berg", "Al H.W. Berg"]
    found = subjects(graph, *(said(name, "title", f"pilot {n}") for n, name in enumerate(people)))
    assert found[3] == found[1] != found[0]


def test_a_full_name_finds_no_relative(graph):
    add(graph, said("Al W. Berg", "title", "poet"), said("Al H. W. Berg", "title", "pilot", "d2"))
    assert [fact.value for fact in graph.facts("Al W. Berg")] == ["poet"]
    assert len(graph.facts("Al Berg")) == 2
