"""A web server on loopback, whose pages a test sets."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: object
    body: bytes
    time: float


class Site:
    """`pages` maps a path to its body, to (status, headers, body), or to a function of the request for either."""

    def __init__(self):
        self.pages, self.requests = {}, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site, self._server.handle_error = self, lambda *_: None
        self.port = self._server.server_port

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path, page=None):
        if page is not None:
            self.pages[path] = page
        return f"http://127.0.0.1:{self.port}{path}"

    def asked(self, path):
        return [request for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request, site = Request(self.path, self.headers, body, time.monotonic()), self.server.site
        site.requests.append(request)
        page = site.pages.get(self.path, (404, {}, b""))
        page = page(request) if callable(page) else page
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.writelines([body.encode()] if isinstance(body, str) else [body] if isinstance(body, bytes) else body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
