"""Ask web servers, politely, and never beyond the public web on a stranger's word."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple
from urllib.parse import unquote, urljoin
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, LocationParseError
from urllib3.util import Url, parse_url

from kgupdate import __version__
from kgupdate.errors import FetchError
from kgupdate.sources.origin import ReadOptions
from kgupdate.sources.urls import without_secrets
from kgupdate.sources.web.addresses import public_address
from kgupdate.sources.web.manners import AGENT, Host

_HEADERS = {"User-Agent": f"{AGENT}/{__version__} (reads news for a knowledge graph)", "Accept-Encoding": "gzip"}
_TIMEOUT = urllib3.Timeout(connect=10, read=30)
_MAX_REDIRECTS = 10
_PASSING_STATUSES = (408, 425, 429)
_DEFAULT_PAUSE, _LONGEST_PAUSE = 60, 24 * 3_600
_ROBOTS_BYTES = 512_000
"""RFC 9309 asks that this much be read."""
_CHUNK_BYTES = 1 << 16
_GRACE_SECONDS, _SLOWEST_RATE = 60, 10_000
"""A server that drips its answer is left once it falls behind so many bytes a second."""


class Answer(NamedTuple):
    url: str
    """Where the redirects led."""
    status: int
    headers: Mapping[str, str]
    body: Iterator[bytes]


class Client:
    """Threads may share one."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._host = options, lru_cache(maxsize=10_000)(lambda name: Host())

    @contextmanager
    def get(
        self, url: str, *, link: bool = False, polite: bool = False, headers: Mapping[str, str] | None = None
    ) -> Iterator[Answer]:
        """A `link` is a stranger's; otherwise the URL's own host is trusted. `polite` heeds robots.txt and the rate."""
        trusted = None if link else parsed_url(url).host
        with self._followed(url, trusted, headers or {}, paced=polite, by_robots=polite) as answer:
            yield answer

    def post(self, url: str, body: bytes) -> None:
        target = parsed_url(url)
        with self._request("POST", target, target.host, {"Content-Type": "application/json"}, body) as answer:
            if answer.status >= 300:
                raise FetchError(f"{answer.url}: the server redirects ({answer.status}); give the URL it leads to")

    @contextmanager
    def _followed(
        self, url: str, trusted: str | None, headers: Mapping[str, str], *, paced: bool, by_robots: bool
    ) -> Iterator[Answer]:
        for _ in range(_MAX_REDIRECTS):
            target, shown = parsed_url(url), without_secrets(url)
            host, site = self._host(target.host), target._replace(path=None, query=None, fragment=None).url
            if by_robots:
                host.check_robots(shown, site, partial(self._robots, site, trusted, shown))
            host.await_turn(shown, self._options.host_delay if paced else 0)
            with self._request("GET", target, trusted, headers) as answer:
                if answer.status == 304 or answer.status < 300:
                    yield answer
                    return
                try:
                    url = urljoin(url, answer.headers["Location"])
                except (KeyError, ValueError):
                    raise FetchError(f"{answer.url}: the server redirects to no URL") from None
        raise FetchError(f"{without_secrets(url)}: more than the limit of {_MAX_REDIRECTS} redirects")

    def _robots(self, site: str, trusted: str | None, wanted: str) -> str:
        """By RFC 9309, a missing file allows all, and one that can't be reached for now allows nothing."""
        data = b""
        try:
            with self._followed(f"{site}/robots.txt", trusted, {}, paced=True, by_robots=False) as answer:
                while len(data) < _ROBOTS_BYTES and (chunk := next(answer.body, None)):
                    data += chunk
        except FetchError as error:
            if error.passing:
                raise FetchError(f"{wanted}: not fetched, for lack of {error}", passing=True, wait=error.wait) from None
        return data.decode("utf-8-sig", errors="replace")

    @contextmanager
    def _request(
        self, method: str, target: Url, trusted: str | None, headers: Mapping[str, str], body: bytes | None = None
    ) -> Iterator[Answer]:
        host = target.host or ""
        # A webhook's path is often its secret.
        url = without_secrets(target.url) if method == "GET" else f"{target.scheme}://{target.netloc}"
        address = host if host == trusted or self._options.allow_private_links else public_address(host, url)
        try:
            response = _send(method, target, address, headers, body)
        except (HTTPError, ValueError) as error:
            raise FetchError(f"{url}: can't be reached: {error.__cause__ or error}", passing=True) from None
        try:
            if response.status >= 400:
                raise self._refusal(url, host, response)
            yield Answer(url, response.status, response.headers, _body(url, response))
        finally:
            response.close()
            response.release_conn()

    def _refusal(self, url: str, host: str, response: urllib3.BaseHTTPResponse) -> FetchError:
        wait: float = _DEFAULT_PAUSE if response.status == 429 else 0
        with suppress(KeyError, InvalidHeader):
            wait = min(urllib3.Retry().parse_retry_after(response.headers["Retry-After"]), _LONGEST_PAUSE)
        if wait:
            self._host(host).close_for(wait)
        passing = response.status >= 500 or response.status in _PASSING_STATUSES
        return FetchError(f"{url}: the server answers {response.status} {response.reason}", passing=passing, wait=wait)


def _send(
    method: str, target: Url, address: str, headers: Mapping[str, str], body: bytes | None
) -> urllib3.BaseHTTPResponse:
    """The certificate must be the host name's, whatever `address` is dialled. A proxy dials for itself."""
    host = target.host or ""
    login = urllib3.make_headers(basic_auth=unquote(target.auth)) if target.auth else {}
    proxy = None if proxy_bypass(host) else getproxies().get(target.scheme or "")
    named = {"server_hostname": host.strip("[]")} if target.scheme == "https" and not proxy else {}
    pool = _pools(proxy).connection_from_host(host if proxy else address, target.port, target.scheme, named)
    return pool.urlopen(
        method,
        target._replace(auth=None).url if proxy and target.scheme == "http" else target.request_uri,
        body,
        {**_HEADERS, **login, **headers, "Host": target.netloc or ""},
        retries=False,
        redirect=False,
        assert_same_host=False,
        timeout=_TIMEOUT,
        preload_content=False,
    )


@cache
def _pools(proxy: str | None) -> urllib3.PoolManager:
    if proxy is None:
        return urllib3.PoolManager(num_pools=50)
    login = parse_url(proxy).auth
    return urllib3.ProxyManager(proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=login and unquote(login)))


def parsed_url(url: str) -> Url:
    with suppress(LocationParseError):
        if (target := parse_url(url)).scheme in ("http", "https") and target.host:
            return target._replace(fragment=None)
    raise FetchError(f"{without_secrets(url)}: only http:// and https:// URLs are fetched")


def _body(url: str, response: urllib3.BaseHTTPResponse) -> Iterator[bytes]:
    deadline = time.monotonic() + _GRACE_SECONDS
    try:
        while chunk := response.read1(_CHUNK_BYTES, decode_content=True):
            deadline += len(chunk) / _SLOWEST_RATE
            if time.monotonic() > deadline:
                raise FetchError(f"{url}: the answer comes too slowly", passing=True)
            yield chunk
    except HTTPError as error:
        raise FetchError(f"{url}: the answer broke off: {error.args[0]}", passing=True) from None
