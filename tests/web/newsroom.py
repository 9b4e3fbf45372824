"""A small graph with one of everything, and ways to serve it."""

import socket
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import uvicorn
from fastapi.testclient import TestClient

from kgupdate.web.app import create_app
from kgupdate.web.sparql.limits import QueryLimits
from tests.helpers import add, said

ADA, BO = "Ada Quist", "Bo Lindqvist"
HTML = {"Accept": "text/html"}
PATIENT = QueryLimits(seconds=120)
"""So that no query times out on a busy machine."""


def reported(name, relation, value, sentence, document, date, **more):
    source = {"document_title": f"Report {document}", "document_url": f"https://www.example.org/{document}"}
    return said(name, relation, value, document, date, sentence=sentence, **source | more)


def stock(graph):
    """The IRIs of its facts, and of Ada."""
    lines = {
        "born": reported(ADA, "dateOfBirth", "1950", "Quist was born in 1950.", "a", "2024-01-05"),
        "job": reported(ADA, "employeeOf", "Acme Shipping", "Ada Quist works for Acme Shipping.", "a", "2024-01-05"),
        "poet": reported(ADA, "title", "poet", "The poet Ada Quist spoke.", "b", "2024-02-10"),
        "left": reported(ADA, "employeeOf", "Acme Shipping", "She left Acme Shipping.", "c", "2025-03-01", ended=True),
        "clash": reported(ADA, "dateOfBirth", "1951", "Ada Quist, born 1951, wrote.", "d", "2025-03-02"),
        "pilot": reported(BO, "title", "pilot", "Bo Lindqvist is a pilot.", "e", "2025-04-01", confidence=0.8),
        "judge": reported(BO, "title", "judge", "Bo Lindqvist may be a judge.", "f", "2025-04-02", confidence=0.7),
        "home": reported(BO, "residence", "Tromsø", "Bo Lindqvist is in Tromsø.", "g", "2025-04-03", confidence=0.6),
        "vague": reported(
            "Quist",
            "award",
            "Nansen Medal",
            "Quist won the Nansen Medal.",
            "h",
            "2025-05-01",
            confidence=0.5,
            subject_type="person",
        ),
    }
    outcomes = dict(zip(lines, add(graph, *lines.values()), strict=True))
    return SimpleNamespace(ada=outcomes["born"].subject, **{name: outcome.fact for name, outcome in outcomes.items()})


def path(iri):
    return iri.removeprefix("https://kg.example.org")


def status(graph, fact):
    return graph.why(fact).fact.status


def client_of(graph, **settings):
    """It opens no socket, whatever the host."""
    return TestClient(create_app(graph, limits=PATIENT, **settings), base_url="http://localhost")


@contextmanager
def served(graph, **settings):
    """The URL of a real server on loopback."""
    server = uvicorn.Server(uvicorn.Config(create_app(graph, limits=PATIENT, **settings), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def proxied(server, prefix):
    """The URL of a proxy that passes on what is asked under the prefix, and knows nothing else."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix):
                self.send_error(404)
                return
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection(server.removeprefix("http://"))) as behind, suppress(ConnectionError):
                behind.request(self.command, self.path, body, {**self.headers, "X-Forwarded-For": "192.0.2.1"})
                answer = behind.getresponse()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read())

        def do_POST(self):
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}{prefix}"
        finally:
            proxy.shutdown()
