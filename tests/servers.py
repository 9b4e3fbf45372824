"""Real SPARQL servers on loopback: Debian's Virtuoso, and Oxigraph's."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import pytest

from kgupdate.stores import open_store
from tests.helpers import lacking

ROW_LIMIT = 10_000
SERVERS = ["fuseki", "virtuoso", "oxigraph"]
on_every_store = pytest.mark.parametrize("store", ["embedded", *SERVERS], indirect=True)
on_every_server = pytest.mark.parametrize("store", SERVERS, indirect=True)
_PORTS_EACH = 50
_PORTS = cycle([12_000 + os.getpid() % 400 * _PORTS_EACH + number for number in range(_PORTS_EACH)])


def free_port():
    """It stays free until its server starts: the system hands out only higher ones, and each process has its own."""
    for port in islice(_PORTS, _PORTS_EACH):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("no port is free")


class Server:
    """`url` is what `--store` takes, and `login_url` the same with any password."""

    def __init__(self, command, folder, port, path, environment=None):
        self.port = port
        self.url = self.login_url = f"http://127.0.0.1:{port}{path}"
        self._command, self._folder, self._environment = command, folder, os.environ | (environment or {})

    def __enter__(self):
        log = self._folder / "server.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, env=self._environment, stdout=output, stderr=output
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(f"{self._command[0]} did not start:\n{log.read_text()}")

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def clear(self):
        open_store(self.login_url).update("DROP ALL")


class Oxigraph(Server):
    def __init__(self, folder):
        program = shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which("oxigraph")
        if not program:
            lacking("Oxigraph's server is not installed: pip install oxigraph")
        port = free_port()
        super().__init__([program, "serve", "--bind", f"127.0.0.1:{port}"], folder, port, "/query")


class Virtuoso(Server):
    """With the limits that Debian configures, and the account that every new database has."""

    def __init__(self, folder):
        if not shutil.which("virtuoso-t"):
            lacking("Virtuoso is not installed: apt-get install virtuoso-opensource-7-bin")
        port = free_port()
        (folder / "virtuoso.ini").write_text(
            f"[Database]\nDatabaseFile = virtuoso.db\n"
            f"[Parameters]\nServerPort = 127.0.0.1:{free_port()}\nDisableUnixSocket = 1\nCaseMode = 2\n"
            f"[HTTPServer]\nServerPort = 127.0.0.1:{port}\nServerThreads = 10\n"
            f"[SPARQL]\nResultSetMaxRows = {ROW_LIMIT}\nMaxQueryExecutionTime = 60\n"
        )
        super().__init__(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], folder, port, "/sparql-auth")
        self.login_url = self.url.replace("//", "//dba:dba@")

    def clear(self):
        """DROP ALL does nothing here, and the server's own graphs must stay."""
        store = open_store(self.login_url)
        graphs = [row["g"] for row in store.select("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }")]
        for graph in (graph for graph in graphs if not store.is_system_graph(graph.value)):
            store.update(f"CLEAR GRAPH {graph}")
