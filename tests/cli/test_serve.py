import json
import re
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from urllib.request import urlopen

from typer.testing import CliRunner

from kgupdate import KnowledgeGraph
from kgupdate.cli.app import app
from tests.helpers import EXAMPLE, kgupdate
from tests.site import eventually


def facts_at(url):
    with urlopen(url) as response:
        return json.load(response)["facts"]


def test_it_serves_what_it_watches_and_stops_cleanly():
    Path("inbox").mkdir()
    command = [sys.executable, "-m", "kgupdate", "serve", "--port", "0", "--watch", "inbox", "--interval", "0.1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            shutil.copy(EXAMPLE, "inbox")
            found = eventually(lambda: facts_at(f"{url}/api/facts?q=solvang+cancer"), seconds=300)
        finally:
            server.terminate()
        assert ("Traceback" in server.stderr.read(), server.wait()) == (False, 0)
    with KnowledgeGraph("kg") as graph:
        assert graph.why(found[0]["fact"]["iri"]).fact.relation == "causeOfDeath"


def test_the_pages_and_the_watcher_share_one_extractor(monkeypatch):
    used = []

    def serve(graph, *, extractor, alongside, **_):
        used.append(extractor)
        alongside(threading.Event())

    monkeypatch.setattr("kgupdate.web.server.serve", serve)
    monkeypatch.setattr("kgupdate.cli.serve.log_as_json", lambda: None)
    monkeypatch.setattr(KnowledgeGraph, "watch", lambda graph, sources, *, extractor, **_: used.append(extractor))
    CliRunner().invoke(app, ["serve", "--watch", "inbox"], catch_exceptions=False)
    of_pages, of_watcher = used
    assert of_pages is of_watcher


def test_it_says_why_it_cannot_start():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in kgupdate("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "nowhere" in kgupdate("serve", "--port", 0, "--watch", "nowhere", status=1).stderr
