"""What the fuzzer checks of each parser and serialiser. Most have a round trip, or another library's reading."""

import csv
import io
import json
import re
import traceback
from contextlib import chdir, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from nanopub.sign_utils import verify_trusty
from pyoxigraph import Literal, QueryResultsFormat, RdfFormat, Store, parse
from rdflib import Graph

from kgupdate.attributes.denials import is_asserted
from kgupdate.attributes.mentions import mentions_of
from kgupdate.attributes.sentences import sentences
from kgupdate.dates import in_words, last_day, parse_date, resolve
from kgupdate.errors import InputError, QueryError
from kgupdate.graph.linking.statements import statements_of
from kgupdate.japanese_dates import resolve_japanese
from kgupdate.knowledge_graph import KnowledgeGraph
from kgupdate.novelty.claims import compare_claims
from kgupdate.novelty.values import Match
from kgupdate.numerals import NUMERAL, read_numeral
from kgupdate.quantities import read_quantity
from kgupdate.records import Reading, Source
from kgupdate.sources.documents import read_documents
from kgupdate.sources.mentions import mention_line, read_mentions
from kgupdate.sources.rulings import read_rulings
from kgupdate.sources.tracked import read_tracked
from kgupdate.stores.sparql import term_text
from kgupdate.training.attributes.labels import read_seeds
from kgupdate.training.wikipedia import markup
from kgupdate.training.wikipedia.infoboxes import Mapping, read_subject
from kgupdate.web.publishing.negotiation import PAGE_TYPES, best_type
from kgupdate.web.sparql.vetting import Vetted
from tests.attributes.conftest import triple
from tests.export.reading import exported
from tests.export.test_nanopublications import nanopublications
from tests.helpers import ROOT, load_turtle, said, snapshot
from tests.sources.forms import FORMS

BASE = "https://kg.example.org/"
SCRATCH = TemporaryDirectory(prefix="kgupdate-fuzz-")
TARGETS = {}


def target(*seeds):
    def register(check):
        TARGETS[check.__name__] = check, [seed.encode() if isinstance(seed, str) else seed for seed in seeds]
        return check

    return register


def cells(data, count):
    """That many texts, from one input."""
    return [*data.decode(errors="ignore").split("~", count - 1), *[""] * count][:count]


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def saved(data):
    """An input is a file's name, and on the next line its content."""
    name, _, content = data.partition(b"\n")
    path = Path(SCRATCH.name, "input" + Path(re.sub(r"[^a-z.]", "", name[:20].decode("latin-1"))).suffix)
    path.write_bytes(content)
    return path


@contextmanager
def refusable():
    """A reader turns any exception into a refusal, so look for our own mistakes behind it."""
    try:
        yield
    except InputError as error:
        refuse(error)


def refuse(error):
    cause = error.__cause__
    if cause and not isinstance(cause, OSError | InputError):
        assert not traceback.extract_tb(cause.__traceback__)[-1].filename.startswith(str(ROOT)), repr(cause)


@target(*(f"{name}\n".encode() + content for name, content in FORMS.items()))
def documents(data):
    for document in read_documents(saved(data), refuse):
        assert document.id
        "".join(filter(None, [document.id, document.text, document.title, document.url])).encode()
        assert document.date is None or last_day(document.date)


@target(
    "a.csv\nOur list\nFirst name;Last name;ID;Aliases\nAda;Quist;17;\"['A. Quist']\"\n",
    'a.json\n{"entities": [{"id": "a", "type": "person", "names": ["Ada Quist"]}, "Acme"]}',
    'a.ttl\n<http://x.example/a> a <https://schema.org/Person> ; <https://schema.org/name> "Ada"@en .',
    "a.tsv\nfact\tdecision\tnew_value\tnew_ended\n5b1e07c2a9d4f633\tc\t3 March\tno\n",
    "a.txt\n# people\nAda Quist\n",
)
def lists(data):
    with refusable():
        assert all(entity.id.encode() and all(entity.names) for entity in read_tracked(saved(data)))
    with refusable():
        assert all(ruling.fact for ruling in read_rulings(saved(data)))
    with refusable():
        assert all(map(all, read_seeds(saved(data))))


@target('a1~Ada, "the poet"\r\nspoke; at\tlength~A title')
def tables(data):
    """The standard library writes the table, with each separator, and JSON says what it should read as."""
    header, row = ["id", "text", "title"], cells(data.replace(b"\0", b""), 3)

    def read(content):
        return [(d.id, d.text.split(), (d.title or "").split()) for d in read_documents(saved(content), refuse)]

    expected = read(b"a.jsonl\n" + json.dumps(dict(zip(header, row, strict=True))).encode())
    # With tabs in a cell of several lines, a TSV file could as well be rows without quoting, and is read so.
    for separator in ",;" if b"\t" in data else ",;\t":
        assert not row[0].strip() or read(b"a.csv\n" + as_csv([header, row], separator)) == expected


@target("5b1e07c2~Correct~3 March; 2021~no", "5b1e07c2~ y~~")
def rulings(data):
    header, row = ["fact", "decision", "new_value", "new_ended"], cells(data.replace(b"\0", b""), 4)

    def read(source):
        with suppress(InputError):
            return [(ruling.fact, ruling.action, ruling.value, ruling.ended) for ruling in read_rulings(source)]

    expected = read([{name: cell for name, cell in zip(header, row, strict=True) if cell.strip()}])
    assert all(read(saved(b"a.csv\n" + as_csv([header, row], separator))) == expected for separator in ",;")


@target(
    *"Thu, 12 Mar 2026 23:30:00 -0500|25/04/21|2026-W10-3|1773300000|46000.5|3 mars 2021|2021年3月4日".split("|"),
    *"last Tuesday|two weeks ago|March 3 last year|over the weekend|平成16年4月|二〇〇四年|昨年3月14日".split("|"),
)
def dates(data):
    text, found = data.decode(errors="ignore"), []
    with suppress(InputError):
        found.append(parse_date(text))
    for today in (None, "0001-01-01", "1000-01-01", "2024-02-29", "2026", "9998-12-31"):
        found += [resolve(text, today), resolve_japanese(text, today)]
    for iso in filter(None, found):
        assert re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", iso) and last_day(iso), iso
        assert not "1000" <= iso < "2100" or resolve(in_words(iso), None) == iso, iso


@target(*"about 3,776 m|US$8.5 billion|約64億6400万円|5 ft 11 in|4時間44分54秒|twenty-five km per hour|-3%".split("|"))
def quantities(data):
    if quantity := read_quantity(data.decode(errors="ignore")):
        again = read_quantity(str(quantity))
        assert again == quantity and again.stored_amount == quantity.stored_amount, (quantity, again)


@target("64億6400万~twenty-five", "7.5 million~三千七百七十六")
def numerals(data):
    """A numeral with a larger one before it is their sum, and plain digits are what Python makes of them."""
    for text in filter(re.compile(NUMERAL).fullmatch, cells(data, 2)):
        if (number := read_numeral(text)) is not None and number < 10**8:
            assert read_numeral(f"{number:f}") == number
            assert read_numeral(f"3 trillion {text}") in (3 * 10**12 + number, None)
            assert not re.fullmatch("[0-9,. ]+", text) or float(number) == float(re.sub("[, ]", "", text))


@target(
    "As of March 2010, ~Reus~'s former ~population~ is over ~900~ (2004).",
    "平成16年の~米民主党~の前~本社所在地~は約~3万人~ではない。",
)
def attributes(data):
    parts = cells(data, 7)
    text, source = "".join(parts), Source("d", date="2020-06-01")
    for language in ("en", "ja"):
        assert all(len(sentence.text) == sentence.end - sentence.start for sentence in sentences(text, language))
    if any("|" in term or not term.strip() for term in parts[1::2]):
        return
    is_asserted(found := triple(text, "|".join(parts[1::2])))
    for statement in statements_of(Reading(source, tuple(mentions_of([found], source))), BASE):
        mention, claim = statement.mention, statement.claim({})
        assert text[mention.start : mention.end] == mention.value
        assert compare_claims(claim, claim) is Match.SAME


@target(
    "{{marriage|[[Bo Lind|Bo]]|1950}}<br/>{{hlist|poet|[[File:a]]}}<ref>x</ref>~'''Ada''' was &amp; {{cvt|3|m}}",
    "{{birth date and age|1950|5|4}} (aged 7), [http://x.example y]~{| a\n|}\n<!-- b --> {{lang|fr|c}}",
)
def wikitext(data):
    value, prose = cells(data.replace(b"\0", b""), 2)  # XML can't hold one
    fields = "".join(f"|{name}={value}\n" for name in ("birth_date", "birth_place", "spouse", "occupation", "name"))
    if subject := read_subject(
        "Ada Quist", markup.infoboxes("{{Infobox person" + fields + "}}"), Mapping.of("extended")
    ):
        assert all(form.strip() for known in subject.values for form in known.forms)
    for paragraph in markup.paragraphs(prose):
        texts = markup.rough_text(paragraph), markup.plain_text(markup.parse(paragraph))
        if not re.search(r"[][{}<>&':=\u00a0]|^[-*#;]", paragraph):
            assert texts == (paragraph, paragraph)
    box = "{{Infobox person|spouse={{marriage|Bo Lind}}}}"
    assert markup.infoboxes(f"{box}\n{prose}").startswith(box)


@target(
    json.dumps(said("Ada Quist", "dateOfDeath", "Tuesday", date="2026-03-12", start=1, end=8, confidence=0.5)),
    json.dumps(said("Ada Quist", "employeeOf", "Acme", ended=True, object="x", object_names=["Acme"], id=[1])),
    json.dumps(said("Mont Tarn", "attribute/height", "3,776 m", sentence="\ud83d", subject_type="place")),
)
def mentions(data):
    for reading in read_mentions(saved(b"a.jsonl\n" + data), refuse):
        lines = list(map(mention_line, reading.mentions))
        assert json.dumps([mention_line(m) for one in read_mentions(lines) for m in one.mentions]) == json.dumps(lines)


@target('"""\\u0022 } \\\\U \r\n\x00')
def terms(data):
    text = term_text(literal := Literal(data.decode(errors="ignore")))
    # A parser may expand the escapes of code points before it reads strings.
    expanded = re.sub(r"\\u(00[57]5)", lambda found: chr(int(found[1], 16)), text)
    for form in (text, expanded):
        assert [row[0] for row in Store().query(f"SELECT ({form} AS ?x) {{}}")] == [literal]


@cache
def stores():
    """The public graphs alone, and the same with the private ones."""
    public, whole = Store(), Store()
    for quad in parse(path=ROOT / "tests" / "graph" / "format-1.nq"):
        whole.add(quad)
        if re.search("/fact/|#published", str(quad.graph_name)):
            public.add(quad)
    whole.update('INSERT DATA { <x:a> <x:salary> 10 GRAPH <x:g> { <x:a> <x:salary> "10" } }')
    return public, whole


def answer(store, query):
    return sorted(store.query(query, base_iri=BASE).serialize(format=QueryResultsFormat.TSV).splitlines())


@target(
    "ASK { GRAPH ?g { ?s kg:status 'proposed' } }",
    "SELECT ?g { GRAPH ?g {} FILTER NOT EXISTS { GRAPH kg:internalRecords { [] a kg:Store } } }",
    "SELECT (COUNT(*) AS ?n) FROM kg:unpublishedRecords FROM NAMED <x:g> { ?s a ?o OPTIONAL { GRAPH ?g { ?s a ?c } } }",
    "BASE <x:> PREFIX x: <x:> SELECT * { VALUES ?g { x:g } { GRAPH ?g { x:a !a|^x:salary* ?o } } UNION { x:a ?p 10 } }",
    "ASK { { SELECT ?s { ?s a kg:Fact MINUS { ?s kg:inForce false } } } BIND (EXISTS { x:a ?p ?o } AS ?x) } # SERVICE",
)
def guard(data):
    try:
        written = Vetted(data.decode(errors="ignore"), BASE, public=True).written()
    except QueryError:
        return
    assert not re.search("^service", written.text, re.IGNORECASE | re.MULTILINE)
    varies = re.search("^(DESCRIBE|RAND|NOW|UUID|STRUUID|BNODE|SAMPLE|GROUP_CONCAT|LIMIT|OFFSET)", written.text, re.M)
    with suppress(SyntaxError, RuntimeError):
        if not (varies or written.gives_triples):
            public, whole = (answer(store, written.text) for store in stores())
            assert public == whole, "the answer depends on private graphs"


@target(
    r"""PREFIX x: <x:> SELECT ?n ("a\"b#"@en AS ?t) { x:a x:salary ?n FILTER(?n<11 && ?n>-1.e0) } # '''""",
    "BASE <http://x.example/a/> SELECT * { VALUES (?a ?b) { (<../b#c> '''x\n'y''') (UNDEF +1.5) } BIND(1-1 AS ?c) }",
)
def sparql(data):
    """A query that has been taken apart and written anew gives the answers that Oxigraph gives to the original."""
    text = data.decode(errors="ignore")
    # The original runs unvetted, so it must have no way to fetch. Some queries have no one answer.
    if re.search(r"service|\\u|from|rand|now|uuid|bnode|sample|group_concat|limit|offset", text, re.IGNORECASE):
        return
    if re.search(r"<[^\s>]*[&?$][^\s>]*>", text):  # by the standard, "?a<1&&?b>2" holds an IRI; Oxigraph is lenient
        return
    _, store = stores()
    try:
        vetted = Vetted(text, BASE, public=False)
        expected = None if vetted.gives_triples else answer(store, text)
    except (QueryError, SyntaxError, RuntimeError):
        return
    assert expected is None or answer(store, vetted.written().text) == expected


@target("text/html;q=0.9, application/*; q=.5;level=1, */*;q=0")
def negotiation(data):
    header = data.decode("latin-1")
    chosen = best_type(header, PAGE_TYPES)
    assert chosen in (None, *PAGE_TYPES)
    assert best_type(header.swapcase() if header.isascii() else header, PAGE_TYPES) == chosen
    if header.strip() and header.count('"') % 2 == 0:
        assert best_type(f"image/png , {header}", PAGE_TYPES) == chosen
    if chosen and chosen not in header.lower():
        assert best_type(f"{chosen} ; Q=0.0,{header}", PAGE_TYPES) != chosen


def awkward_lines(name, value, sentence):
    story = {"sentence": sentence, "document_title": value, "document_url": f"https://news.example/{value}"}
    yield said("Ada Quist", "dateOfBirth", "1950", name, **story)
    yield said("Ada Quist", "title", value, name, **story)
    yield said(name, "employeeOf", value, name, **story)
    yield said(name, f"attribute/{name}", value, name, **story)


@contextmanager
def store_with(data=b""):
    """It has the user's own triples, and the input's documents wherever their text can reach.

    It is held in memory, since opening and closing a folder would take half the time.
    """
    lines = [line for document in data.split(b"^") if document for line in awkward_lines(*cells(document, 3))]
    with patch("pyoxigraph.Store", lambda _: Store()):
        graph = KnowledgeGraph(Path(SCRATCH.name, "store"))
    with graph, chdir(SCRATCH.name):
        load_turtle(graph, "<http://www.wikidata.org/entity/Q1> rdfs:label 'Ada Quist'@en ; a foaf:Person .")
        graph.add(lines)
        yield graph


AWKWARD = '=1+1;@A "x" |y~\t\\u0041 <b> é\u2028東京~"""\r\n/* \x0b -1^Bo Lind~about 3.5 km~a b?c="d"|e#f'


@target(AWKWARD)
def rdf_exports(data):
    """rdflib shares no code with what writes them."""
    with store_with(data) as graph:
        text = {form: exported(graph, form) for form in ("nt", "ttl", "jsonld", "trig", "nq")}
        ours = {"nt": RdfFormat.N_TRIPLES, "ttl": RdfFormat.TURTLE, "jsonld": RdfFormat.JSON_LD}
        assert len({frozenset(parse(text[form], syntax)) for form, syntax in ours.items()}) == 1
        theirs = {"nt": "nt", "ttl": "turtle", "jsonld": "json-ld"}
        triples = [Graph().parse(data=text[form], format=syntax) for form, syntax in theirs.items()]
        assert len(set(map(frozenset, triples))) == 1
        assert set(parse(text["trig"], RdfFormat.TRIG)) == set(parse(text["nq"], RdfFormat.N_QUADS))


@target(AWKWARD)
def nanopubs(data):
    """Apart from the other exports, since their library is slow."""
    with store_with(data) as graph:
        for one in nanopublications(graph):
            assert one.is_valid and verify_trusty(one.rdf, one.metadata.np_uri, one.metadata.namespace)


@target(AWKWARD)
def text_exports(data):
    with store_with(data) as graph, store_with() as copy:
        # A tool splits a QuickStatements line at tabs and bars, and ends a string at its next quote.
        value = r'Q\d+|somevalue|\+\d{4}-\d\d-\d\dT00:00:00Z/\d+|(?:en:|ja:)?"[^"\t|]+"'
        assert all(re.fullmatch(rf"Q1(\t[PS]\d+\t({value}))+", line) for line in exported(graph, "qs").splitlines())

        rows = list(csv.DictReader(io.StringIO(exported(graph, "csv", status="all").lstrip("\ufeff"), newline="")))
        assert not [cell for row in rows for cell in row.values() if re.match(r"\s*([=@]|[+-][^\d])", cell)]
        for row in rows:  # apostrophes keep formulas from running
            quotes = [(citation.sentence or "").replace("'", "") for citation in graph.why(row["fact"]).evidence]
            assert row["quote"].replace("'", "") in quotes

        copy.store.update(exported(graph, "sparql-update"))
        assert snapshot(copy) == snapshot(graph)
