import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad

from kgupdate.graph.stored.vocabulary import url_term
from kgupdate.stores.sparql import fill, quad_blocks, query_form, term_text
from tests.helpers import add, said
from tests.servers import ROW_LIMIT, on_every_store

NASTY = st.lists(
    st.sampled_from([*"\\\"'\n\r\t\0{}<>#$%", "u0022", "U0001F600", '"""', "😀", "\u2028"]) | st.text(max_size=3)
).map("".join)
HERE = NamedNode("urn:test")


@settings(max_examples=25)
@on_every_store
@given(st.sets(NASTY, max_size=20))
@example({"\\u0022", "\\\\u0022", 'ends in a quote\n"', "ends in a backslash\\"})
def test_any_text_and_url_comes_back_from_the_store_unchanged(graph, texts):
    terms = {*map(Literal, texts), *(url_term(f"https://example.org/x{text}") for text in texts)}
    quads, stored = (
        quad_blocks(Quad(HERE, HERE, term, HERE) for term in terms),
        f"SELECT ?o {{ GRAPH {HERE} {{ ?s ?p ?o }} }}",
    )
    graph.store.update(fill("insert", quads=quads))
    assert {row["o"] for row in graph.store.select(stored)} == terms
    graph.store.update(fill("delete", quads=quads))
    assert graph.store.select(stored) == []


@on_every_store
def test_text_that_looks_like_sparql_stays_text(graph):
    attack = 'x" } } ; DROP ALL ; #\\u0022 $added\n\nPREFIX a: <b>\n'
    [outcome] = add(graph, said(f"Ada {attack} Quist", "title", attack, attack, sentence=attack, document_title=attack))
    [citation] = graph.why(outcome.fact).evidence
    assert (citation.sentence, citation.title, citation.document) == (attack, attack, attack.strip())
    assert graph.validate() == []


def test_no_backslash_in_a_literal_can_start_an_escape():
    assert "\\u0022" not in term_text(Literal("\\u0022"))


@on_every_store
def test_the_form_of_a_query_is_not_taken_from_its_prologue(graph):
    query = "# insert a comment\nPREFIX : <http://x/address/#load> select (1 AS ?one) {}"
    assert query_form(query) == "SELECT"
    assert graph.store.select(query)[0]["one"].value == "1"


@on_every_store
def test_ask_and_construct_work(graph):
    graph.store.insert([Quad(HERE, HERE, Literal("é"))])
    assert graph.query(f"ASK {{ {HERE} ?p ?o }}")
    assert [triple.object.value for triple in graph.query(f"CONSTRUCT WHERE {{ {HERE} ?p ?o }}")] == ["é"]


@pytest.mark.parametrize("store", ["virtuoso"], indirect=True)
def test_an_answer_past_the_servers_limit_of_rows_comes_whole(graph):
    graph.store.insert([Quad(HERE, HERE, Literal(n), HERE) for n in range(110)])
    pairs = graph.store.select(f"PREFIX : {HERE} # pairs\nSELECT ?a ?b {{ GRAPH : {{ : : ?a, ?b }} }}")
    assert len({(row["a"], row["b"]) for row in pairs}) == len(pairs) == 110**2 > ROW_LIMIT
