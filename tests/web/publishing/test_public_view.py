"""The public must get what a store would give that holds the public graphs and nothing else."""

import pyoxigraph
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kgupdate.errors import QueryError
from kgupdate.graph.looking.querying import named_queries
from kgupdate.graph.stored.vocabulary import INTERNAL, PREFIXES, PUBLISHED
from kgupdate.web.sparql.vetting import Vetted
from tests.web.publishing.conftest import BASE, LOGIN, SECRETS, ask, embedded_only, values

PROLOGUE = "".join(f"PREFIX {prefix}: <{namespace.iri}> " for prefix, namespace in PREFIXES.items())
REVIEWER = "?d kg:reviewer ?who"
PRYING = [
    "SELECT * { ?s ?p ?o }",
    "SELECT * { GRAPH ?g { ?s ?p ?o } }",
    "SELECT * { GRAPH $g { ?s ?p ?o . FILTER (true) . ?s ?q [] } }",
    "SELECT DISTINCT ?g { GRAPH ?g {} }",
    "SELECT * { GRAPH kg:internalRecords { ?s ?p ?o } }",
    "SELECT * { GRAPH <https://w3id.org/kgupdate/ontology#unpublished\\u0052ecords> { ?s ?p ?o } }",
    "BASE <https://w3id.org/kgupdate/ontology> SELECT * { GRAPH <#internalRecords> { ?s ?p ?o } }",
    "SELECT * { GRAPH <urn:x-arq:UnionGraph> { ?s ?p ?o } }",
    "SELECT * { VALUES ?g { <urn:x-arq:DefaultGraph> kg:internalRecords } GRAPH ?g { ?s ?p ?o } }",
    "SELECT * FROM kg:internalRecords FROM <urn:x-arq:UnionGraph> { ?s ?p ?o }",
    "SELECT * FROM NAMED kg:internalRecords FROM NAMED kg:publishedRecords { GRAPH ?g { ?s ?p ?o } }",
    "SELECT * FROM kg:publishedRecords { GRAPH ?g { ?s ?p ?o } }",
    "SELECT * FROM NAMED kg:publishedRecords { ?s ?p ?o }",
    f"SELECT (EXISTS {{ GRAPH ?g {{ {REVIEWER} }} }} AS ?known) {{}}",
    f"SELECT * {{ VALUES ?x {{ 1 }} OPTIONAL {{ GRAPH ?g {{ {REVIEWER} }} }} }}",
    f"SELECT (COUNT(*) AS ?n) {{ ?s a ?class }} HAVING EXISTS {{ GRAPH ?g {{ {REVIEWER} }} }}",
    f"SELECT ?b {{ GRAPH ?g {{ {{ VALUES ?x {{ 1 }} BIND (EXISTS {{ {REVIEWER} }} AS ?b) }} ?s kg:title ?o }} }}",
    "SELECT * { GRAPH kg:publishedRecords { GRAPH ?g { ?s kg:status ?o } } }",
    "SELECT * { { SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } } }",
    "SELECT ?o { GRAPH ?g { ?s kg:supports/(kg:valueLabel|^rdf:subject)+ ?o } }",
    "SELECT DISTINCT ?o { GRAPH ?g { ?s kg:nothing* ?o } }",
    "SELECT ?s { ?s a kg:Fact MINUS { GRAPH ?g { ?d kg:decides ?s } } }",
    "SELECT * { { ?s kg:valueLabel ?o } UNION { GRAPH ?g { ?s !(a|kg:quote) ?o } } } VALUES (?o) { ('pilot') }",
]
GRAMMAR = [
    """SELECT DISTINCT ?o (COUNT(DISTINCT *) AS ?n) (GROUP_CONCAT(DISTINCT STR(?t); SEPARATOR=", ") AS ?all)
    { ?s kg:valueLabel ?o; kg:status ?t, ?u;. } GROUP BY ?o (UCASE(?o) AS ?up) HAVING (COUNT(?s)>0) (1<2)
    ORDER BY DESC(?n) ASC(?o) STR(?o) LIMIT 9 OFFSET 0""",
    "SELECT ?o { [a kg:Fact; kg:period [kg:ended false]] ^kg:supports/kg:valueText? ?o. FILTER isLiteral(?o) }",
    "SELECT DISTINCT ?o { _:f kg:valueLabel ?o. _:f !^a|!(^a|a)|(a)*|a+ kg:Fact. OPTIONAL { ?s a () , (1 [] ?x) } }",
    """SELECT * { VALUES (?a ?b) { (-1 2.5) (UNDEF 7) ("x"@en-GB 'y'^^xsd:token) } VALUES () { () }
    BIND (?a -1*-?b/2+ +1 AS ?c) FILTER (!BOUND(?c) || ?a NOT IN (1, 2) && ?b != 3 && !(?b IN ()) && 1 <= 1e0) }""",
    """SELECT (IF(REGEX("a", "A", "i"), REPLACE(SUBSTR("abc", 2, 1), "b", "é\\u00e9", ""), 0) AS ?é) (IRI("x") AS ?i)
    (COALESCE() AS ?none) (xsd:integer("3") AS ?n) (STRDT("1", xsd:int) >= 1 AS ?b) {}""",
]


def public_copy(graph):
    copy = pyoxigraph.Store()
    for subject, predicate, value, name in graph.query("SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } }"):
        if name == PUBLISHED or name.value.startswith(f"{BASE}fact/"):
            copy.add(pyoxigraph.Quad(subject, predicate, value, name))
        if name == PUBLISHED:
            copy.add(pyoxigraph.Quad(subject, predicate, value))
    return copy


def solutions(result, names=None):
    def text(term):
        return "" if term is None else "1" if term.value == "1.0" else term.value  # TDB2 spells a decimal its own way

    return sorted(tuple(text(row[name]) for name in names or result.variables) for row in result)


def test_no_query_sees_more_or_less_than_the_public_graphs(graph, facts, public):
    copy = public_copy(graph)
    for query in [*PRYING, *GRAMMAR, *(path.read_text() for path in named_queries().values())]:
        response, expected = ask(public, query), copy.query(PROLOGUE + query, base_iri=BASE)
        assert response.status_code == 200, (query, response.text)
        got = pyoxigraph.parse_query_results(response.content, pyoxigraph.QueryResultsFormat.JSON)
        assert solutions(got, expected.variables) == solutions(expected), query
        assert not [secret for secret in SECRETS if secret in response.text], query
    everything = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
    assert all(secret in ask(public, everything, headers=LOGIN).text for secret in SECRETS)


def test_graph_results_and_parameters_show_no_more(facts, public):
    for query in [
        "CONSTRUCT WHERE { ?s ?p ?o }",
        "CONSTRUCT { ?s ?p ?o } { GRAPH ?g { ?s ?p ?o } }",
        f"DESCRIBE <{facts.proposal}> <{facts.rejection}> <{facts.title}> <http://example.org/ada>",
        "DESCRIBE ?d ?f { ?f prov:wasDerivedFrom ?d }",
        "DESCRIBE * WHERE { GRAPH ?g { ?s kg:title ?o } } LIMIT 5",
    ]:
        text = ask(public, query).text
        assert "pilot" in text and not [secret for secret in SECRETS if secret in text], query
    assert "smuggler" in ask(public, f"DESCRIBE <{facts.proposal}>", headers=LOGIN).text
    both = {"default-graph-uri": INTERNAL.value, "named-graph-uri": INTERNAL.value}
    assert values(ask(public, "ASK { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }", **both)) is False
    assert "subquery" in ask(public, "SELECT * { GRAPH ?g { SELECT ?o { ?s ?p ?o } } }").text
    assert values(ask(public, "SELECT ?a (IRI('file:b') AS ?b) { VALUES ?a { <file:a> } }")) == [("file:a", "file:b")]


def _combined(inner):
    forms = [
        "{} {}",
        "{} OPTIONAL {{ {} }}",
        "{{ {} }} UNION {{ {} }}",
        "{} MINUS {{ {} }}",
        "{} FILTER EXISTS {{ {} }}",
    ]
    forms += [
        "{} FILTER NOT EXISTS {{ {} }}",
        "{} GRAPH ?g {{ {} }}",
        "GRAPH ?h {{ {} }} {}",
        "{} {{ SELECT ?s {{ {} }} }}",
    ]
    forms += ["GRAPH kg:unpublishedRecords {{ {} }} {}", "GRAPH kg:publishedRecords {{ {} }} {}"]
    return st.builds(str.format, st.sampled_from(forms), inner, inner)


_LEAVES = ["?s kg:valueLabel ?o .", "?s kg:status ?t .", "?s kg:title ?o .", f"{REVIEWER} .", "VALUES ?x { 1 }", ""]


@embedded_only
def test_private_graphs_have_no_effect_on_any_answer(graph, facts):
    copy = public_copy(graph)

    @settings(max_examples=300, suppress_health_check=list(HealthCheck))
    @given(st.recursive(st.sampled_from(_LEAVES), _combined, max_leaves=6))
    def check(pattern):
        try:
            text = Vetted(f"SELECT * {{ {pattern} }}", BASE, public=True).written().text
        except QueryError as error:
            assert "subquery" in str(error)
        else:
            assert solutions(graph.store.query(text)) == solutions(copy.query(text))

    check()


@given(st.text(st.characters(codec="utf-8")), st.sampled_from(['"', "'", '"""', "'''"]))
def test_a_string_stays_what_it_was(text, quote):
    escaped = text.replace("\\", "\\\\").replace(quote[0], f"\\{quote[0]}")
    escaped = escaped if len(quote) == 3 else escaped.replace("\n", "\\n").replace("\r", "\\r")
    written = Vetted(f"SELECT ({quote}{escaped}{quote} AS ?x) {{}}", BASE, public=True).written()
    assert solutions(pyoxigraph.Store().query(written.text)) == [(text,)]


@given(
    st.lists(
        st.sampled_from(
            [
                *"{}()[].;<>'\"#\\*\n",
                *"ASK SELECT CONSTRUCT DESCRIBE WHERE FROM NAMED GRAPH FILTER VALUES PREFIX BASE".split(),
                *"a: kg:a <a> ?a a".split(),
            ]
        )
    )
)
def test_any_jumble_is_written_or_refused(pieces):
    for form in "", "ASK ", "CONSTRUCT ", "DESCRIBE ":
        try:
            query = Vetted(form + " ".join(pieces), BASE, public=True)
            query.described() if query.describes else query.written()
        except QueryError:
            pass
