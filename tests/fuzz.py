"""A coverage-guided fuzzer for the parsers and serialisers. It is no part of the test suite.

    pip install atheris
    python -m tests.fuzz dates -max_total_time=60

The flags are libFuzzer's. It stops at the first fault, and saves that input as `crash-...` in the current folder.
Give such a file in place of the flags to run it again.
"""

import csv
import io
import json
import logging
import re
import sys
import traceback
from contextlib import chdir, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
from pyoxigraph import Literal, QueryResultsFormat, RdfFormat, Store, parse

with atheris.instrument_imports(include=["kgupdate"]):
    from kgupdate.dates import last_day, parse_date, resolve
    from kgupdate.errors import InputError, QueryError
    from kgupdate.japanese_dates import resolve_japanese
    from kgupdate.knowledge_graph import KnowledgeGraph
    from kgupdate.quantities import read_quantity
    from kgupdate.sources.documents import read_documents
    from kgupdate.sources.mentions import mention_line, read_mentions
    from kgupdate.sources.rulings import read_rulings
    from kgupdate.sources.tracked import read_tracked
    from kgupdate.stores.sparql import term_text
    from kgupdate.web.publishing.negotiation import PAGE_TYPES, best_type
    from kgupdate.web.publishing.vetting import Vetted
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


@target(*"about 3,776 m|US$8.5 billion|約64億6400万円|5 ft 11 in|4時間44分54秒|twenty-five km per hour|-3%".split("|"))
def quantities(data):
    if quantity := read_quantity(data.decode(errors="ignore")):
        again = read_quantity(str(quantity))
        assert again == quantity and again.stored_amount == quantity.stored_amount, (quantity, again)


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
            answers = (store.query(written.text).serialize(format=QueryResultsFormat.TSV) for store in stores())
            public, whole = (sorted(answer.splitlines()) for answer in answers)
            assert public == whole, "the answer depends on private graphs"


@target("text/html;q=0.9, application/*; q=.5;level=1, */*;q=0")
def negotiation(data):
    assert best_type(data.decode("latin-1"), PAGE_TYPES) in (None, *PAGE_TYPES)


@target('=1+1;@A "x" |y\t\\u0041 <b> \r\n/* é\u2028東京', 'https://news.example/a b?c="d"|e#f')
def exports(data):
    text = data.decode(errors="ignore")
    story = {"sentence": text, "document_title": text, "document_url": f"https://news.example/{text}"}
    lines = [said("Ada Quist", "dateOfBirth", "1950", **story), said("Ada Quist", "title", text, **story)]
    lines.append(said(text, "employeeOf", text, text, **story))
    with TemporaryDirectory() as folder, KnowledgeGraph(f"{folder}/a") as graph, KnowledgeGraph(f"{folder}/b") as copy:

        def exported(form, **options):
            graph.export(out := io.BytesIO(), form, **options)
            return out.getvalue().decode()

        wikidata = "<http://www.wikidata.org/entity/Q1> rdfs:label 'Ada Quist'@en ; a foaf:Person ."
        for one in (graph, copy):
            with chdir(folder):
                load_turtle(one, wikidata)
        graph.add(lines)
        syntaxes = {"nt": RdfFormat.N_TRIPLES, "ttl": RdfFormat.TURTLE, "jsonld": RdfFormat.JSON_LD}
        assert len({frozenset(parse(exported(form), syntax)) for form, syntax in syntaxes.items()}) == 1
        assert set(parse(exported("trig"), RdfFormat.TRIG)) == set(parse(exported("nq"), RdfFormat.N_QUADS))
        list(parse(exported("nanopub"), RdfFormat.TRIG))
        assert all(re.fullmatch(r"Q1(\t[PS]\d+\t[^\t|]+)+", line) for line in exported("qs").splitlines())
        header, *rows = csv.reader(io.StringIO(exported("csv", status="all"), newline=""))
        assert all(len(row) == len(header) for row in rows)
        assert not [cell for row in rows for cell in row if re.match(r"\s*([=@]|[+-][^\d])", cell)]
        copy.store.update(exported("sparql-update"))
        assert snapshot(copy) == snapshot(graph)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"give one of these targets: {', '.join(TARGETS)}")
    logging.disable()
    check, seeds = TARGETS[sys.argv.pop(1)]
    corpus = Path(SCRATCH.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    replays = any(not argument.startswith("-") for argument in sys.argv[1:])
    atheris.Setup([sys.argv[0], "-timeout=10", *sys.argv[1:], *([] if replays else [str(corpus)])], check)
    atheris.Fuzz()
