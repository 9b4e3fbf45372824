import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError
from kgupdate.export.formats.quickstatements import _string
from tests.export.conftest import ADA, report
from tests.export.reading import exported
from tests.helpers import add, load_turtle

WIKIDATA = "http://www.wikidata.org/"
PATHS = {"wd": "entity", "p": "prop", "wdt": "prop/direct", "ps": "prop/statement", "pq": "prop/qualifier"}
PATHS["psv"] = "prop/statement/value"
ITEMS = """
wd:Q1 rdfs:label "Ada Quist"@en ; wdt:P31 wd:Q5 ; wdt:P106 wd:Q10 ; wdt:P20 wd:Q31 ;
    p:P569 [ ps:P569 "1970-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:rank wikibase:NormalRank ;
        psv:P569 [ wikibase:timeValue "1970-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 9 ] ] ;
    p:P106 [ ps:P106 wd:Q10 ; wikibase:rank wikibase:NormalRank ] ;
    p:P106 [ ps:P106 wd:Q11 ; wikibase:rank wikibase:DeprecatedRank ] ;
    p:P166 [ ps:P166 wd:Q13 ; pq:P585 "1999-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:rank wikibase:NormalRank ] .
wd:Q2 rdfs:label "Bo Lind"@mul ; wdt:P31 wd:Q5 ; p:P54 [ ps:P54 wd:Q21 ; wikibase:rank wikibase:NormalRank ] .
wd:Q10 rdfs:label "poet"@en . wd:Q11 rdfs:label "spy"@en . wd:Q12 rdfs:label "chief executive officer"@en .
wd:Q13 rdfs:label "Big Prize"@en . wd:Q14 rdfs:label "Small Medal"@en .
wd:Q20 rdfs:label "Acme"@en . wd:Q21 rdfs:label "Oslo Rovers"@en .
wd:Q30 rdfs:label "Bergen"@en . wd:Q31 rdfs:label "Lisbon"@en .
"""
# The grammar of the tool's own importer, which is in PHP.
VALUE = r'(Q\d+|somevalue|\+\d{4}-\d\d-\d\dT00:00:00Z/\d+|([a-z]+:)?"[^"\t|]+")'
COMMAND = re.compile(rf"Q\d+\tP\d+\t{VALUE}(\tP\d+\t{VALUE})*(\tS\d+\t{VALUE})*")


def load_items(graph, text=ITEMS, site=WIKIDATA):
    prefixes = "".join(f"@prefix {name}: <{site}{path}/> .\n" for name, path in PATHS.items())
    load_turtle(graph, f"{prefixes}@prefix wikibase: <http://wikiba.se/ontology#> .\n{text}")


def about(item, name, relation, value, site=WIKIDATA, **more):
    more = {"subject": f"{site}entity/{item}", "subject_scope": "global", "subject_type": "person"} | more
    return report(name, relation, value, more.pop("document", f"{relation}-{len(value)}"), "2020-06-10", **more)


def commands(graph, **options):
    """The statements without their references, and the reasons for what was left out."""
    left = []
    lines = exported(graph, "quickstatements", on_unmatched=left.append, **options).splitlines()
    assert all(map(COMMAND.fullmatch, lines)), lines
    return sorted(line.partition("\tS")[0].replace("\t", " ") for line in lines), [fact.reason for fact in left]


@pytest.mark.parametrize("loaded_first", [True, False])
def test_only_what_the_wikibase_lacks_whenever_that_was_loaded(graph, loaded_first):
    facts = [("title", "poet"), ("title", "spy"), ("award", "Big Prize"), ("placeOfDeath", "Bergen")]
    facts += [("dateOfBirth", "May 1970"), ("placeOfBirth", "Bergen"), ("educatedAt", "Hill School")]
    if loaded_first:
        load_items(graph)
    add(graph, *(about("Q1", ADA, *fact, document=str(fact[1:]) + fact[0]) for fact in facts))
    if not loaded_first:
        load_items(graph)
    lines, reasons = commands(graph)
    assert lines == ["Q1 P19 Q30", "Q1 P569 +1970-05-00T00:00:00Z/10"]
    assert reasons == ["no item for Hill School", *([] if loaded_first else ["the Wikibase has Lisbon instead"])]


@pytest.fixture
def wikidata():
    with KnowledgeGraph("kg") as graph:
        load_items(graph)
        yield graph


def test_the_reference_is_the_report_that_gives_the_whole_value(wikidata):
    add(wikidata, about("Q2", "Bo Lind", "dateOfBirth", "1980", document="vague"))
    sentence = 'He was born\ton "3 May 1980" || CREATE\n'
    add(wikidata, about("Q2", "Bo Lind", "dateOfBirth", "3 May 1980", document="d", sentence=sentence, confidence=0.95))
    *cells, retrieved = exported(wikidata, "qs").rstrip("\n").split("\t")
    assert cells[:5] == ["Q2", "P569", "+1980-05-03T00:00:00Z/11", "S854", '"https://news.example.org/d"']
    assert cells[5:] == ["S1683", 'en:"He was born on “3 May 1980” ¦¦ CREATE"', "S813"]
    assert 0 <= (datetime.now(UTC) - datetime.fromisoformat(retrieved[1:-3])).days <= 1


def test_qualifiers(wikidata):
    post = {"sentence": "Bo Lind is chief executive officer of Acme.", "document": "post"}
    add(
        wikidata,
        about("Q2", "Bo Lind", "title", "chief executive officer", **post),
        about("Q2", "Bo Lind", "employeeOf", "Acme", **post),
        about("Q2", "Bo Lind", "award", "Small Medal", sentence="He won the Small Medal in 2004."),
        about("Q2", "Bo Lind", "residence", "Bergen", sentence="He once lived in Bergen.", ended=True),
        about("Q1", ADA, "award", "Big Prize", sentence="She won the Big Prize in 2010."),
    )
    lines, [reason] = commands(wikidata)
    award = "Q2 P166 Q14 P585 +2004-00-00T00:00:00Z/9"
    assert lines == ["Q2 P108 Q20", award, "Q2 P39 Q12 P2389 Q20", "Q2 P551 Q30 P582 somevalue"]
    assert "other qualifiers" in reason


def test_two_facts_with_one_value_are_not_made_one_statement(wikidata):
    won = ({"sentence": f"He won the Small Medal in {year}.", "document": year} for year in ("2004", "2008"))
    add(wikidata, *(about("Q2", "Bo Lind", "award", "Small Medal", **more) for more in won))
    [line], [reason] = commands(wikidata)
    assert (line.count("P585"), "would be mixed" in reason) == (1, True)


def test_the_wikibase_may_be_a_reference(oxigraph):
    oxigraph.clear()
    with KnowledgeGraph(oxigraph.url) as theirs, KnowledgeGraph("kg") as graph:
        load_items(theirs)
        add(graph, about("Q1", ADA, "title", "poet"), about("Q1", ADA, "award", "Small Medal"))
    with KnowledgeGraph("kg", reference=oxigraph.url) as graph:
        assert commands(graph) == (["Q1 P166 Q14"], [])


def test_an_end_goes_on_the_statement_that_is_there(wikidata):
    add(wikidata, about("Q2", "Bo Lind", "memberOf", "Oslo Rovers", sentence="Lind quit Oslo Rovers.", ended=True))
    assert commands(wikidata) == (["Q2 P54 Q21 P582 +2020-00-00T00:00:00Z/9"], [])


def test_a_name_alone_adds_nothing_to_a_person(graph):
    add(graph, *(report(ADA, "award", prize, prize, "2020-01-01") for prize in ("Big Prize", "Small Medal")))
    load_items(graph)
    lines, [reason] = commands(graph)
    assert lines == []
    graph.entity_link(*re.fullmatch(rf"no item for {ADA}; .* `kgupdate entity link (\S+) (\S+)`", reason).groups())
    assert commands(graph) == (["Q1 P166 Q14"], [])


def test_another_wikibase_gets_its_own_numbers():
    site = "https://base.example.org/"
    labels = {"P7": "date of birth", "P8": "reference URL"}
    properties = (f'wd:{id_} wikibase:directClaim wdt:{id_} ; rdfs:label "{text}"@en .' for id_, text in labels.items())
    with KnowledgeGraph("kg") as graph:
        load_items(graph, f'wd:Q1 rdfs:label "{ADA}"@en . {" ".join(properties)}', site)
        add(graph, about("Q1", ADA, "dateOfBirth", "1970", site, document="d"), about("Q1", ADA, "title", "poet", site))
        assert exported(graph, "qs") == 'Q1\tP7\t+1970-00-00T00:00:00Z/9\tS8\t"https://news.example.org/d"\n'
        assert commands(graph)[1] == ["the Wikibase has no property for it"]
        with pytest.raises(InputError, match="is for a Wikibase"):
            exported(graph, "qs", vocabulary="dbpedia")


def test_a_real_export_of_wikidata_is_not_repeated(labels):
    facts = [("title", "novelist"), ("dateOfBirth", "1952"), ("spouse", "Jane Belson"), ("employeeOf", "BBC")]
    facts += [("causeOfDeath", "heart attack"), ("parent", "Christopher Douglas Adams"), ("memberOf", "BBC")]
    with KnowledgeGraph("kg") as graph:
        add(graph, *(about("Q42", "Douglas Adams", *fact) for fact in facts))
        graph.load(Path(labels.parent, "stores", "wikidata-Q42.ttl.gz"))
        assert commands(graph) == (["Q42 P463 Q9531 P582 somevalue"], [])


@given(st.text('a "|/*\t\n\r\x00\u2028', min_size=1).map(lambda text: f"a{text}a"))
def test_no_text_breaks_out_of_its_string(text):
    assert re.fullmatch(r'"[^"|\t\n\r\x00\u2028]{1,20}"', _string(text, 20))
    assert "/*" not in _string(text, 20)


def test_what_holds_again_is_listed_beside_the_ended_statement(wikidata):
    load_items(wikidata, 'wd:Q2 p:P108 [ ps:P108 wd:Q20 ; pq:P582 "2001-05-06T00:00:00Z"^^xsd:dateTime ] .')
    add(wikidata, about("Q2", "Bo Lind", "employeeOf", "Acme", sentence="Bo Lind has rejoined Acme."))
    assert commands(wikidata) == ([], ["the Wikibase has it as ended; if it holds again, add a statement by hand"])


def test_a_body_takes_no_item_by_a_generic_name_or_against_its_doubts(wikidata):
    items = 'wd:Q40 rdfs:label "Labour Party"@en . wd:Q41 rdfs:label "Globex Mining"@en ; wdt:P31 wd:Q4830453 ;'
    load_items(wikidata, f'{items} wdt:P576 "1850-01-01T00:00:00Z"^^xsd:dateTime .')
    said = [("memberOf", "Labour Party"), ("employeeOf", "Globex Mining")]
    wikidata.review(accept=[made.fact for made in add(wikidata, *(about("Q2", "Bo Lind", *one) for one in said))])
    lines, reasons = commands(wikidata)
    assert lines == []
    assert [re.search(r"Q\d+", reason)[0] for reason in reasons] == ["Q41", "Q40"]


def test_a_url_neither_ends_its_line_nor_opens_a_comment(wikidata):
    add(wikidata, about("Q2", "Bo Lind", "employeeOf", "Acme", document_url="https://news.example/*/a\u2028b"))
    assert 'S854\t"https://news.example/%2A/a%E2%80%A8b"' in exported(wikidata, "qs")


def test_nothing_is_added_to_an_item_whose_statements_are_not_loaded(wikidata):
    add(wikidata, about("Q20", "Acme", "headquarters", "Bergen", subject_type="organization"))
    assert commands(wikidata) == ([], [f"the store has only the name of {WIKIDATA}entity/Q20; load its export"])


def test_facts_about_strangers_are_listed_last(wikidata):
    add(wikidata, report("Abe Aker", "title", "cook", "d", "2020"), about("Q2", "Bo Lind", "title", "cook"))
    assert commands(wikidata) == ([], ["no item for cook", "no item for Abe Aker"])


@pytest.mark.parametrize(
    ("partners", "sentence", "lines", "reasons"),
    [
        (True, "Bo Lind married his partner Ada Quist.", ["Q1 P26 Q2", "Q2 P26 Q1"], []),
        (True, "Bo Lind came with his partner Ada Quist.", [], []),
        (
            False,
            "Bo Lind came with his partner Ada Quist.",
            [],
            ["its sources speak of partners, who may not be married"],
        ),
    ],
)
def test_only_a_marriage_makes_a_spouse(wikidata, partners, sentence, lines, reasons):
    load_items(wikidata, "wd:Q2 wdt:P451 wd:Q1 ." if partners else "")
    [outcome] = add(wikidata, about("Q2", "Bo Lind", "spouse", ADA, sentence=sentence))
    assert outcome.verdict == ("new" if lines or reasons else "known")
    assert commands(wikidata) == (lines, reasons)


def test_what_the_wikibase_has_removed_is_not_offered_again(wikidata):
    version = "wd:Q1 wdt:P31 wd:Q5 ; <http://schema.org/version>"
    load_items(wikidata, f"{version} 1 .")
    add(wikidata, about("Q1", ADA, "title", "poet"))
    load_items(wikidata, f"{version} 2 .")
    assert commands(wikidata) == ([], ["the Wikibase had it, and has removed it since"])


@pytest.mark.parametrize(
    ("title", "found"), [("Norwegian prime minister", True), ("Deputy Prime Minister of Norway", False)]
)
def test_an_office_is_found_under_its_usual_label(wikidata, title, found):
    load_items(wikidata, 'wd:Q50 rdfs:label "Prime Minister of Norway"@en .')
    add(wikidata, about("Q2", "Bo Lind", "title", title))
    assert commands(wikidata)[0] == (["Q2 P39 Q50"] if found else [])


@pytest.mark.parametrize(
    ("relation", "value", "lines"),
    [
        ("nationality", "French", ["Q2 P27 Q142"]),
        ("nationality", "Scottish", []),
        ("title", "Journalist", ["Q2 P106 Q1930187"]),
        ("title", "conductor", []),
        ("title", "US Vice-President", ["Q2 P39 Q11699"]),
        ("causeOfDeath", "heart attack", ["Q2 P509 Q12152"]),
        ("causeOfDeath", "suicide", ["Q2 P1196 Q10737"]),
        ("memberOf", "France", []),
    ],
)
def test_wikidatas_commonest_values_need_not_be_loaded(wikidata, relation, value, lines):
    wikidata.review(accept=[outcome.fact for outcome in add(wikidata, about("Q2", "Bo Lind", relation, value))])
    assert commands(wikidata)[0] == lines


@pytest.mark.parametrize(
    ("place", "item"),
    [("Paris, France", "Q70"), ("Springfield, Ohio", "Q72"), ("Springfield, Illinois", None), ("Paris, Texas", None)],
)
def test_a_place_with_its_area_takes_the_item_that_lies_there(wikidata, place, item):
    paris = 'wd:Q70 rdfs:label "Paris"@en ; wdt:P31 wd:Q515 ; wdt:P17 wd:Q142 .'
    described = 'rdfs:label "Springfield"@en ; <http://schema.org/description> "city in'
    load_items(wikidata, f'{paris} wd:Q71 {described} Oregon"@en . wd:Q72 {described} Ohio"@en .')
    add(wikidata, about("Q2", "Bo Lind", "placeOfBirth", place))
    assert commands(wikidata)[0] == ([f"Q2 P19 {item}"] if item else [])


def test_the_notes_tell_how_to_get_more_and_loading_an_item_does(wikidata, caplog):
    facts = ("employeeOf", "Initech", 0.99), ("founderOf", "Initech", 0.99), ("title", "cook", 0.99)
    facts += (("award", "Small Medal", 0.3),)
    add(wikidata, *(about("Q2", "Bo Lind", relation, value, confidence=sure) for relation, value, sure in facts))
    assert commands(wikidata)[0] == []
    assert [re.sub(r"\. .*?(: |$)", " ", note).strip() for note in caplog.messages] == [
        "facts of your items that need another item: 3 Initech; cook",
        "facts of your items that are only proposed: 1",
    ]
    load_items(wikidata, 'wd:Q60 rdfs:label "Initech"@en ; wdt:P31 wd:Q4830453 .')
    assert commands(wikidata)[0] == ["Q2 P108 Q60", "Q60 P112 Q2"]


def test_an_item_that_is_given_by_its_iri_and_not_loaded_is_compared_with_nothing(wikidata):
    add(wikidata, about("Q3", "Cy Berg", "dateOfBirth", "1970"))
    assert commands(wikidata) == (["Q3 P569 +1970-00-00T00:00:00Z/9"], [])
