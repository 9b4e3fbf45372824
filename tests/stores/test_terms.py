from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad

from kgupdate.graph.vocabulary import url_term
from kgupdate.stores.sparql import fill, quad_blocks, query_form, term_text
from tests.helpers import add, said

NASTY = st.lists(
    st.sampled_from([*"\\\"'\n\r\t\0{}<>#$%", "u0022", "U0001F600", '"""', "😀", "\u2028"]) | st.text(max_size=3)
).map("".join)
HERE = NamedNode("urn:test")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(NASTY, max_size=20))
@example({"\\u0022", "\\\\u0022", 'ends in a quote\n"', "ends in a backslash\\"})
def test_any_text_and_url_comes_back_from_the_store_unchanged(graph, texts):
    terms = {*map(Literal, texts), *(url_term(f"https://example.org/x{text}") for text in texts)}
    graph.store.update("DROP ALL")
    graph.store.update(fill("insert", quads=quad_blocks(Quad(HERE, HERE, term, HERE) for term in terms)))
    assert {row["o"] for row in graph.store.select("SELECT ?o { GRAPH ?g { ?s ?p ?o } }")} == terms


def test_text_that_looks_like_sparql_stays_text(graph):
    attack = 'x" } } ; DROP ALL ; #\\u0022 $added\n\nPREFIX a: <b>\n'
    [outcome] = add(graph, said(f"Ada {attack} Quist", "title", attack, attack, sentence=attack, document_title=attack))
    [citation] = graph.why(outcome.fact).evidence
    assert (citation.sentence, citation.title, citation.document) == (attack, attack, attack.strip())
    assert graph.validate() == []


def test_no_backslash_in_a_literal_can_start_an_escape():
    assert "\\u0022" not in term_text(Literal("\\u0022"))


def test_the_form_of_a_query_is_not_taken_from_its_prologue(graph):
    query = "# insert a comment\nPREFIX : <http://x/address/#load> select (1 AS ?one) {}"
    assert query_form(query) == "SELECT"
    assert graph.store.select(query)[0]["one"].value == "1"


def test_ask_and_construct_work(graph):
    graph.store.insert([Quad(HERE, HERE, Literal("é"))])
    assert graph.query("ASK { ?s ?p ?o }")
    assert [triple.object.value for triple in graph.query("CONSTRUCT WHERE { ?s ?p ?o }")] == ["é"]
