import json
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

from kgupdate import KnowledgeGraph
from tests.helpers import EXAMPLE, kgupdate


def test_it_serves_what_it_watches_and_stops_cleanly():
    Path("inbox").mkdir()
    command = [sys.executable, "-m", "kgupdate", "serve", "--port", "0", "--watch", "inbox", "--interval", "0.1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            shutil.copy(EXAMPLE, "inbox")
            for _ in range(600):
                with urlopen(f"{url}/api/facts?q=solvang+cancer") as response:
                    if found := json.load(response)["facts"]:
                        break
                time.sleep(0.1)
        finally:
            server.terminate()
        assert (server.wait(), "Traceback" in server.stderr.read()) == (0, False)
    with KnowledgeGraph("kg") as graph:
        assert graph.why(found[0]["fact"]["iri"]).fact.relation == "causeOfDeath"


def test_it_says_why_it_cannot_start():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in kgupdate("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "nowhere" in kgupdate("serve", "--port", 0, "--watch", "nowhere", status=1).stderr
