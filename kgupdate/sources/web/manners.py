"""What each host has asked of us: its robots.txt, a pause between requests, and Retry-After."""

import threading
import time
from collections.abc import Callable

from protego import Protego

from kgupdate.errors import FetchError

AGENT = "kgupdate"
_ROBOTS_SECONDS = 24 * 3_600
_LONGEST_CRAWL_DELAY = 300


class Host:
    """Threads share one."""

    def __init__(self) -> None:
        self._turns, self._asking = threading.Lock(), threading.Lock()
        self._next_turn = self._closed_until = self._crawl_delay = 0.0
        self._robots: dict[str, tuple[Protego, float]] = {}
        """By site: the rules, and when they run out."""

    def await_turn(self, url: str, delay: float) -> None:
        with self._turns:
            time.sleep(max(self._next_turn - time.monotonic(), 0))
            if (wait := self._closed_until - time.monotonic()) > 0:
                raise FetchError(f"{url}: the host has asked to wait {wait:.0f} more seconds", passing=True, wait=wait)
            self._next_turn = time.monotonic() + (delay and max(delay, self._crawl_delay))

    def close_for(self, seconds: float) -> None:
        self._closed_until = time.monotonic() + seconds

    def check_robots(self, url: str, site: str, fetch: Callable[[], str]) -> None:
        """`site` is the scheme, host and port, each of which has its own robots.txt."""
        with self._asking:
            if site not in self._robots or self._robots[site][1] < time.monotonic():
                self._robots[site] = Protego.parse(fetch()), time.monotonic() + _ROBOTS_SECONDS
                self._crawl_delay = min(self._robots[site][0].crawl_delay(AGENT) or 0, _LONGEST_CRAWL_DELAY)
                self._next_turn = max(self._next_turn, time.monotonic() + self._crawl_delay)
        if not self._robots[site][0].can_fetch(url, AGENT):
            raise FetchError(f"{url}: the site's robots.txt forbids it")
