"""From a small invented dump to a model that reads the news."""

import bz2
import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import cycle, product
from pathlib import Path
from xml.sax.saxutils import escape

import mwparserfromhell
import numpy as np
import pytest
from distributed import Client

from kgupdate import Extractor, train_wikipedia
from kgupdate.errors import ClusterError, InputError, ModelError
from kgupdate.training.wikipedia.infoboxes import Mapping
from kgupdate.training.wikipedia.labelling import labelled_dumps
from kgupdate.training.wikipedia.tasks import Recipe
from tests.fuseki import free_port
from tests.helpers import ROOT, json_lines, kgupdate, lacking, write_lines

NAMES = [
    " ".join(name)
    for name in product("Anna Peter Maria John Clara David".split(), "Marsh Stone Hill Wood Baker".split())
]
OBITUARY = "Oscar Reed was an English painter from Leeds. Oscar Reed died of cancer in a hospital."
"""Worded like the articles, so that a model of so few finds its facts well above the threshold."""
NEWS = {"id": "n", "date": "2020-05-06", "text": OBITUARY}


@pytest.fixture(autouse=True)
def _pipeline():
    if find_spec("en_core_web_sm") is None:
        lacking("the linear extractor needs spaCy's en_core_web_sm")


def article(name, job, cause, wife, instrument):
    return f"""{{{{Infobox person\n| occupation = [[{job}]]\n| death_cause = {cause}
| spouse = {{{{marriage|{wife}|1950}}}}
| instrument = {instrument}\n}}}}\n'''{name}''' was an English [[{job}]] from a small town.<ref>A book.</ref>\n
{name.split()[1]} died of {cause} in a hospital. {name} married {wife} in a church.\n
As a child {name} learnt the {instrument} from a neighbour."""


def write_dump(path, more=()):
    jobs, causes = cycle(["painter", "lawyer", "poet", "chemist"]), cycle(["cancer", "pneumonia", "malaria"])
    parts = zip(NAMES, jobs, causes, cycle(["Edith Brown", "Rose Green"]), cycle(["piano", "cello", "flute"]))
    pages = [(part[0], article(*part)) for part in parts]
    pages += [("Annie Marsh", "#REDIRECT [[Anna Marsh]]"), ("Anna Marsh discography", "#redirect [[Anna_Marsh]]")]
    pages += [("Oslo", "The well-known painter [[Annie Marsh]] once visited this city."), *more]
    xml = "".join(
        f"<page><title>{title}</title><ns>0</ns><id>{n}</id><revision><id>{n}</id><text>{escape(text)}</text></revision></page>"
        for n, (title, text) in enumerate(pages, 1)
    )
    Path(path).write_bytes(
        bz2.compress(f"<mediawiki><siteinfo><sitename>W</sitename></siteinfo>{xml}</mediawiki>".encode())
    )
    return path


@pytest.fixture
def dump(monkeypatch):
    monkeypatch.setattr("kgupdate.training.wikipedia.labelling._BATCH_PAGES", 3)
    return write_dump("dump.xml.bz2")


def labelled(dump, folder, scheduler=None, on_progress=lambda status: None):
    recipe = Recipe(Mapping.of("extended"), linear=True, with_unrelated=True)
    with labelled_dumps([dump], recipe, Path(folder), scheduler, 1, on_progress) as ledger:
        return ledger.examples(10_000), list(ledger.passages()), ledger.counts


@pytest.mark.parametrize("mapping", ["paper", "extended"])
def test_a_dump_alone_trains_a_model_that_run_and_extract_use(dump, mapping):
    trained = kgupdate(
        "train", "wikipedia", dump, "--out", "model", "--mapping", mapping, "--workers", 1 + (mapping == "paper")
    )
    assert "Read 31 articles, 2 redirects" in trained.stdout
    assert sorted(path.name for path in Path("model").iterdir()) == ["aliases.jsonl.gz", "linear.npz", "model.json"]
    news, linear = write_lines("news.jsonl", [NEWS]), ["--extractor", "linear", "--model", "model"]
    found = json_lines(kgupdate("extract", news, *linear).stdout)
    assert [(m["subject_name"], m["relation"], m["value"].split()[-1]) for m in found] == [
        ("Oscar Reed", "title", "painter"),
        ("Oscar Reed", "causeOfDeath", "cancer"),
    ]
    assert "Oscar Reed: cause of death cancer" in kgupdate("run", news, *linear).stdout


def test_an_abstract_relation_is_no_answer(dump):
    train_wikipedia(dump, "model", mapping="paper")
    assert "relatedPerson" in Extractor(model="model").manifest.relations
    assert Extractor(model="model").extract("Oscar Reed married Mary Brown in a church.") == []


def test_redirects_lead_links_to_their_subject_and_give_aliases_to_track(dump):
    passages = {passage.document.id: passage for passage in labelled(dump, "ledger")[1]}
    assert [(fact.subject, fact.forms) for fact in passages["Oslo#0"].facts] == [("Anna Marsh", ("painter",))]
    train_wikipedia(dump, "model")
    extractor = Extractor(track=["Anna Marsh"], aliases="model/aliases.jsonl.gz")
    assert extractor.tracked[0].names == ("Anna Marsh", "Annie Marsh")
    [mention] = Extractor(track="model/aliases.jsonl.gz").extract("Annie Marsh, a pilot, spoke on Monday.")
    assert mention.subject.id == "https://en.wikipedia.org/wiki/Anna_Marsh"


def test_an_interrupted_labelling_goes_on_where_it_was(dump):
    statuses = []

    def interrupt_once(status):
        statuses.append(status)
        if len(statuses) == 15:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        labelled(dump, "resumed", on_progress=interrupt_once)
    assert labelled(dump, "resumed", on_progress=interrupt_once) == labelled(dump, "clean")
    assert len(statuses) == 22


def test_a_page_that_breaks_the_parser_is_counted_and_skipped(monkeypatch):
    def parse(text, real=mwparserfromhell.parse, **options):
        if "BROKEN" in text:
            raise mwparserfromhell.parser.ParserError("on purpose")
        return real(text, **options)

    monkeypatch.setattr(mwparserfromhell, "parse", parse)
    nested = "{{Infobox person | spouse = Bo Lind | occupation = " + "{{hlist|" * 500 + "}}" * 501
    pages = ("Ada Quist", "{{Infobox person | occupation = BROKEN}}"), ("Cy Berg", nested)
    _, passages, counts = labelled(write_dump("dump.xml.bz2", pages), "model")
    assert (counts["broken"], len(passages)) == (1, 61)


def test_a_cluster_that_loses_a_worker_labels_the_same(dump):
    address, quiet = f"tcp://127.0.0.1:{free_port()}", {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard", "--host", "127.0.0.1"]
            process = stack.enter_context(subprocess.Popen(command, **quiet))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", address.rpartition(":")[2], "--dashboard-address", "127.0.0.1:0")
        victim, _ = (start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2))
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        on_cluster = labelled(dump, "cluster", address, lambda status: status.startswith("Labelled") and victim.kill())
        assert victim.wait(60) == -signal.SIGKILL
    assert on_cluster == labelled(dump, "local")


def test_a_scheduler_that_is_not_there_is_named(dump, monkeypatch):
    monkeypatch.setattr("kgupdate.cluster._CONNECT_SECONDS", 0.2)
    with pytest.raises(ClusterError, match="can't reach a Dask scheduler at tcp://127"):
        labelled(dump, "model", f"tcp://127.0.0.1:{free_port()}")


@pytest.mark.parametrize("content", [b"", b"not XML", b"<html></html>", b"<mediawiki><siteinfo/><page><title>A"])
def test_what_is_no_whole_dump_is_named(content):
    Path("dump.xml").write_bytes(content)
    with pytest.raises(InputError, match=r"dump\.xml"):
        train_wikipedia("dump.xml", "model")


def test_a_shared_model_cannot_bring_code_or_pass_for_another_kind(dump):
    train_wikipedia(dump, "model")
    with pytest.raises(ModelError, match="holds a linear model"):
        Extractor(model="model", extractor="neural")
    np.savez("model/linear.npz", features=np.array([object()]))
    with pytest.raises(ModelError, match="allow_pickle=False"):
        Extractor(model="model").extract(NEWS["text"])
    Path("model/model.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(ModelError, match="needs a later kgupdate"):
        Extractor(model="model")


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_a_users_relation_is_learnt_from_its_infobox_attribute(dump, kind, request):
    if kind == "neural":
        request.getfixturevalue("brief_training")
    train_wikipedia(dump, "model", ontology=ROOT / "examples/instruments/instrument.ttl", extractor=kind)
    news = write_lines("news.jsonl", [{"text": "As a child Oscar Reed learnt the cello from a neighbour."}])
    found = json_lines(kgupdate("extract", news, "--model", "model").stdout)
    assert ("instrument", "cello") in [(mention["relation"], mention["value"]) for mention in found]
