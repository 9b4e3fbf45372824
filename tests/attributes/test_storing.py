"""Triples on their way into the graph. They are given here, so that nothing depends on what a model finds."""

from itertools import product
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from kgupdate import KnowledgeGraph
from kgupdate.attributes.mentions import mentions_of
from kgupdate.attributes.reader import AttributeReader
from kgupdate.errors import InputError
from kgupdate.graph.intake.run import Run
from kgupdate.graph.linking.statements import statements_of
from kgupdate.meanings import label_of
from kgupdate.novelty import claims
from kgupdate.ontology import relation_at, relation_named, target_relations
from kgupdate.records import Document, Entity, Reading, Source
from tests.attributes.conftest import triple
from tests.helpers import add, load_turtle, rows, said, snapshot, verdicts

BASE = "https://kg.example.org/"
PLAIN = """SELECT ?label ?value (DATATYPE(?value) AS ?type) {
    GRAPH ?fact { ?s ?p ?value } GRAPH kg:publishedRecords { ?p a kg:Attribute ; rdfs:label ?label } }"""


@pytest.fixture
def embedded():
    """For what doesn't depend on the kind of store."""
    with KnowledgeGraph() as opened:
        yield opened


class Finder:
    version = "given"

    def __init__(self, language, triples):
        self.language, self._triples = language, triples

    def fingerprint(self, document):
        return document.id + document.version

    def extract(self, document):
        return self._triples


def store(graph, text, parts=None, *, date=None, confidence=0.95, facts=None, entities=None):
    """The text is its own document's id, and without `parts` it is the triple too."""
    triples, outcomes = [triple(text, parts or text, confidence)], []
    reader = AttributeReader(Finder("en", triples), Finder("ja", triples), facts=facts)
    document = Document(text, text, date=date, entities=entities)
    Run(graph.store, graph.base, on_batch=lambda batch, _: outcomes.extend(batch)).read([document], reader)
    return outcomes[-1] if outcomes else None


def plain(graph):
    return sorted((label, value, kind and kind.rpartition("#")[2]) for label, value, kind in rows(graph, PLAIN))


def claim(text, parts=None):
    source = Source("d", date="2020-06-01")
    mentions = mentions_of([triple(text, parts or text)], source)
    [statement] = statements_of(Reading(source, tuple(mentions)))
    return f"{statement.claim({})}{', ended' if statement.mention.ended else ''}"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ("トヨタ|本社|愛知県豊田市", "トヨタ: headquarters 愛知県豊田市"),
        ("トヨタ|社長|豊田章男氏", "トヨタ: top member 豊田章男 (社長)"),
        ("三貴|創立|昭和40年", "三貴: inception 1965"),
        ("Acme|Chief Executive|Jo Bloggs", "Acme: top member Jo Bloggs (Chief Executive)"),
        ("Acme|subsidiaries|Borealis", "Borealis: parent organization Acme"),
        ("Irish|President|Mary McAleese", "Ireland: president Mary McAleese"),
        ("米|大統領|ブッシュ", "アメリカ合衆国: 大統領 ブッシュ"),
        ("Georgia|president|Salome Zourabichvili", "Georgia: president Salome Zourabichvili"),
        ("Ada Quist|children|two", "Ada Quist: children 2 (reported 2020)"),
        ("California|Gov.|Gray Davis", "California: governor Gray Davis"),
        ("Halo|S|small", "Halo: s small"),
        ("Halo|platforms|Xbox", "Halo: platform Xbox"),
        ("Reus|inhabitants|1924", "Reus: population 1924 (reported 2020)"),
        ("Halo|debut|1924", "Halo: debut 1924"),
        ("Halo|serial number|1,024", "Halo: serial number 1,024"),
        ("FIFA|歴史|111年", "FIFA: 歴史 111 years (reported 2020)"),
        ("駅伝|全長|100キロ", "駅伝: 全長 100 km"),
    ],
)
def test_what_a_triple_comes_to_say(parts, expected):
    assert claim(parts) == expected


@pytest.mark.parametrize(
    ("text", "parts", "ending"),
    [
        ("Reus had a population of 900 in 2010.", "Reus|population|900", "900 (2010)"),
        ("As of March 2010, Reus's population is over 900.", "Reus|population|900", "over 900 (2010-03)"),
        ("Reus's population was 900 at the 2010 census.", "Reus|population|900", "900 (2010)"),
        ("Founded in 1850, Reus has a population of 900.", "Reus|population|900", "(reported 2020)"),
        ("In 1850, Reus was founded, and its population is 900.", "Reus|population|900", "(reported 2020)"),
        ("Reus's population was 800 in 2000 and 900 in 2010.", "Reus|population|900", "900 (2010)"),
        ("平成16年の津山市の人口は約3万人だ。", "津山市|人口|3万人", "about 30000 (2004)"),
        ("津山市の人口は3万人(2004年10月1日現在)。", "津山市|人口|3万人", "(2004-10-01)"),
        ("1929年に発足した津山市の人口は3万人だ。", "津山市|人口|3万人", "(reported 2020)"),
        ("Former Acme chairman Jo Bloggs spoke.", "Acme|chairman|Jo Bloggs", "ended"),
        ("Jo Bloggs served as mayor of Reus.", "Reus|mayor|Jo Bloggs", "ended"),
        ("Jo Bloggs was named chairman of Acme.", "Acme|chairman|Jo Bloggs", "(chairman)"),
        ("Jo Bloggs is no longer the chairman of Acme.", "Acme|chairman|Jo Bloggs", "ended"),
        ("津山市の人口は10万人に満たない。", "津山市|人口|10万人", "under 100000 (reported 2020)"),
        ("元ダイエー会長の林文子氏", "ダイエー|会長|林文子", "ended"),
        ("ダイエーの林文子前会長", "ダイエー|会長|林文子", "ended"),
        ("ダイエーの大前会長", "ダイエー|会長|大前", "(会長)"),
        ("地元ダイエー会長の林文子氏", "ダイエー|会長|林文子", "(会長)"),
    ],
)
def test_what_the_sentence_adds(text, parts, ending):
    assert claim(text, parts).endswith(ending)


def test_a_pronoun_is_no_value():
    assert mentions_of([triple("I am the organizer for Acme.", "Acme|organizer|I")], Source("d")) == []


@given(st.text(min_size=1).filter(label_of), st.sampled_from([BASE, "urn:kg:", BASE + "attribute/"]))
def test_any_label_gives_an_iri_that_gives_it_back(label, base):
    relation = relation_named(f"attribute/{label}", base)
    assert relation_at(NamedNode(relation.iri).value) is relation is relation_named(relation.name, base)
    assert relation.label == label_of(label)


def test_one_height_in_several_spellings_is_one_fact_and_another_conflicts(graph):
    heights = "3,776 m", "\uff13\uff17\uff17\uff16メートル", "12,388 ft", "3,190 m"
    outcomes = [store(graph, f"富士山|標高|{height}") for height in heights]
    assert [outcome.verdict for outcome in outcomes] == ["new", "known", "known", "conflicts"]
    assert plain(graph) == [("標高", "3776", "integer")]
    assert [citation.value for citation in graph.why(outcomes[0].fact).evidence] == list(heights[:3])
    assert [row[:4] for row in rows(graph, "attribute-values", entity="富士山")] == [("富士山", "標高", "3776", "m")]

    graph.review([{"fact": outcomes[0].fact, "new_value": "3776.24m"}])
    assert plain(graph) == [("標高", "3776.24", "decimal")]
    assert graph.validate() == []


def test_a_population_keeps_its_dates(graph):
    stated = [
        store(graph, "平成16年の津山市の人口は約3万人", "津山市|人口|約3万人"),
        store(graph, "2004年の津山市の総人口は30,512人", "津山市|総人口|30,512人"),
        store(graph, "2010年の津山市の人口は30,512人", "津山市|人口|30,512人"),
        store(graph, "津山市|人口|約3万人", date="2020-01-01"),
    ]
    assert [outcome.verdict for outcome in stated] == ["new", "refines", "new", "new"]
    assert sorted((fact.qualifier, fact.value, fact.status) for fact in graph.facts("津山市")) == [
        ("2004", "30512", "accepted"),
        ("2010", "30512", "accepted"),
        ("reported 2020", "about 30000", "accepted"),
    ]


def test_a_property_is_published_with_its_facts_and_goes_with_the_last(graph):
    store(graph, "Zed|colour|red")
    before = snapshot(graph)
    where = "SELECT ?g { GRAPH ?g { ?p a kg:Attribute ; rdfs:label 'price' } }"
    doubtful = store(graph, "Zed|price|$0.000001", confidence=0.5)
    assert rows(graph, where)[0][0].endswith("#unpublishedRecords")
    graph.review(accept=doubtful.fact)
    store(graph, "Zed|Price|$900 trillion")
    graph.review(reject=doubtful.fact)
    assert [row[0].rpartition("#")[2] for row in rows(graph, where)] == ["publishedRecords"]
    graph.undo(doubtful.fact)
    assert graph.validate() == []
    graph.retract("Zed|price|$0.000001")
    graph.retract("Zed|Price|$900 trillion")
    assert snapshot(graph) == before


def test_validate_misses_a_propertys_label(graph):
    outcome = store(graph, "Zed|colour|red")
    graph.store.update(f"DELETE WHERE {{ GRAPH ?g {{ <{BASE}attribute/colour> ?p ?o }} }}")
    assert [problem.record for problem in graph.validate()] == [outcome.fact]


def test_each_store_has_only_its_own_properties():
    for name in ("one", "two"):
        with KnowledgeGraph(name, base=f"https://{name}.example/") as graph:
            store(graph, "Zed|colour|red")
            assert rows(graph, "attribute-values")[0][-2] == f"https://{name}.example/attribute/colour"
    assert not any("colour" in name for name in target_relations())
    with pytest.raises(InputError, match="unknown relation"):
        relation_named("colour")


def test_japanese_names_link(embedded):
    pairs = [
        ("トヨタ自動車株式会社|社長|豊田 章男", "トヨタ自動車|代表取締役社長|豊田章男", "known"),
        ("アップル社|創業者|スティーブ・ジョブズ", "アップル|創業者|ジョブズ", "known"),
        ("米|首都|ワシントン", "アメリカ|首都|ワシントン", "known"),
        ("マツダ|本社|広島県", "マツダ|本社|広島県府中町", "refines"),
        ("任天堂|本社|京都", "任天堂|本社|東京都", "new"),
        ("バリ|名物|舞踊", "パリ|名物|舞踊", "new"),
        ("豊田章一郎|出身地|名古屋", "豊田章二郎|出身地|名古屋", "new"),
    ]
    for first, second, verdict in pairs:
        store(embedded, first)
        assert (store(embedded, second).verdict, second) == (verdict, second)
    assert store(embedded, "豊田章男|趣味|レース").subject == embedded.facts("トヨタ自動車")[0].object


def test_japanese_bodies_of_one_name_are_told_apart_by_their_country(embedded):
    def party(text, name="民主党"):
        return store(embedded, f"{text}愛称はミンだ。", f"{name}|愛称|ミン").subject

    at_home = {party("民主党が勝った。"), party("東京で民主党の代表が米国の大使と会った。"), party("日本の民主党の")}
    abroad = {party("アメリカの民主党の"), party("米民主党の", "米民主党"), party("米国の選挙で米国の民主党が勝った。")}
    german = party("ドイツで選挙があった。ドイツでは民主党が勝ち、独首相が退いた。")
    unclear = party("日本の民主党と韓国の民主党が会った。")
    assert (len(at_home), len(abroad), len({*at_home, *abroad, german, unclear})) == (1, 1, 4)
    assert {fact.subject_name for fact in embedded.facts("民主党")} >= {"民主党 (日本)", "民主党 (ドイツ)"}


def test_a_value_is_compared_with_few_of_a_subjects_many(embedded, monkeypatch):
    def line(attribute, value, document):
        named = {"object_type": "person", "object": value} if attribute == "player" else {}
        return said("Zed", f"attribute/{attribute}", value, document, subject_type="organization", **named)

    names = ["Kim " + "".join(letters).title() for letters in product("bdfgklm", "aeiou", "nprstvz")]
    add(embedded, *(line("length", f"{1_001 + 50 * n} m", f"a{n}") for n in range(110)))
    add(embedded, *(line("player", name, f"b{n}") for n, name in enumerate(names[:110])))
    embedded.close()

    compared = Mock(wraps=claims.compare_open)
    monkeypatch.setattr(claims, "compare_open", compared)
    with KnowledgeGraph() as graph:
        assert verdicts(graph, line("length", "77 m", "c")) == ["new"]
        assert 0 < compared.call_count < 100
        again = [line("length", "3.001 km", "d"), line("length", "6001.2 m", "e"), line("player", "Dar", "f")]
        assert verdicts(graph, *again) == ["known", "refines", "known"]


def test_a_thing_of_no_known_kind_is_the_entity_of_that_name(embedded):
    load_turtle(embedded, 'ex:halo a ex:Product ; rdfs:label "Halo" .')
    assert store(embedded, "Halo|platform|Xbox").subject == "http://example.org/halo"
    acme = store(embedded, "Acme|slogan|Go on").subject
    [based] = add(embedded, said("Acme Inc.", "headquarters", "Lyon"))
    assert based.subject == acme
    assert rows(embedded, f"SELECT ?c {{ GRAPH ?g {{ <{acme}> a ?c }} }}")[0][0].endswith("#Organization")
    assert store(embedded, "Lyon|motto|Avant").subject == embedded.why(based.fact).fact.object
    assert embedded.validate() == []


def test_a_property_mapped_to_the_users_own_repeats_none_of_their_triples(graph):
    load_turtle(
        graph,
        f"""ex:fuji rdfs:label "富士山"@ja ; ex:height 3776 ; ex:opened "1924"^^xsd:gYear .
        ex:height <http://www.w3.org/2002/07/owl#equivalentProperty> <{BASE}attribute/標高> .
        ex:opened rdfs:subPropertyOf <{BASE}attribute/開業> .""",
    )
    outcomes = [store(graph, f"富士山|{rest}") for rest in ("標高|3.776km", "開業|大正13年", "標高|3000m")]
    assert {outcome.subject for outcome in outcomes} == {"http://example.org/fuji"}
    assert [outcome.verdict for outcome in outcomes] == ["known", "known", "conflicts"]
    assert plain(graph) == graph.validate() == []


def test_a_property_can_be_mapped_once_it_has_facts(embedded):
    store(embedded, "Lyon|population|520,000")
    load_turtle(
        embedded,
        f"""ex:reus rdfs:label "Reus" ; ex:people 100000 .
        <{BASE}attribute/population> <http://www.w3.org/2002/07/owl#equivalentProperty> ex:people .""",
    )
    assert store(embedded, "Reus|inhabitants|100,000").verdict == "known"
    assert plain(embedded) == [("population", "520000", "integer")]


def test_a_reviewer_may_correct_a_name_or_a_date(embedded):
    mayor, opening = store(embedded, "Reus|mayor|Jo Bloggs"), store(embedded, "Reus|opening|1924")
    embedded.review([{"fact": mayor.fact, "new_value": "Ada Quist"}, {"fact": opening.fact, "new_value": "May 1925"}])
    [(_, person, _), date] = plain(embedded)
    assert "/person/ada-quist" in person and date == ("opening", "1925-05", "gYearMonth")


def test_given_entities_limit_the_objects(embedded):
    wanted = (Entity("http://example.org/acme", "organization", ("Acme Inc.",)),)
    assert store(embedded, "Acme|slogan|Go on", entities=wanted).subject == wanted[0].id
    assert store(embedded, "Borealis|slogan|Go on", entities=wanted) is None


def test_each_model_reads_a_document_once_and_leaves_the_others_facts(embedded, extractor):
    text, parts = "Acme chief executive Ada Quist said that its slogan is Onward.", "Acme|slogan|Onward"
    store(embedded, text, parts)
    assert embedded.run([Document(text, text)], extractor=extractor).documents == 1
    assert {fact.value for fact in embedded.facts("Acme")} >= {"Onward", "Ada Quist"}
    assert store(embedded, text, parts) is None

    text += " Really."
    assert store(embedded, text, parts, facts=extractor).verdict == "known"
    assert embedded.run([Document(text, text)], extractor=extractor).already_read == 1
    assert store(embedded, text, parts) is None


def test_erasing_a_japanese_name(graph):
    store(graph, "トヨタの豊田章男社長", "トヨタ|社長|豊田章男")
    store(graph, "同日豊田章男氏はトヨタの資本金を5億円とした", "トヨタ|資本金|5億円")
    graph.entity_erase("豊田章男")
    store(graph, "また豊田章男氏はトヨタの本社を豊田市とした", "トヨタ|本社|豊田市")
    naming = {predicate.rpartition("/")[2] for _, predicate, value, _ in snapshot(graph) if "章男" in str(value)}
    assert naming == {"identifier"}  # these documents have their texts as ids
    assert len(graph.facts("トヨタ")) == 2


def test_an_erased_person_does_not_return_as_a_thing(embedded):
    store(embedded, "Ada Quist|hobby|chess")
    embedded.entity_erase("Ada Quist")
    assert store(embedded, "Ada Quist|hobby|rowing") is None
    assert plain(embedded) == rows(embedded, "SELECT ?p { GRAPH ?g { ?p a kg:Attribute } }") == []


def test_merging_two_things_makes_their_facts_one(embedded):
    store(embedded, "富士山|標高|3776m")
    store(embedded, "富士|標高|3.776km")
    [merge] = embedded.entity_merge("富士", "富士山").decisions
    assert len(plain(embedded)) == 1
    embedded.undo(merge.id)
    assert (len(plain(embedded)), embedded.validate()) == (2, [])
