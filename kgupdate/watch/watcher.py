"""Watch sources until told to stop. Each has a thread, so that none waits for another; one at a time writes."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from kgupdate.errors import FetchError, InputError, KgupdateError, StoreError
from kgupdate.records import Document
from kgupdate.sources.origin import ReadOptions
from kgupdate.sources.urls import is_url
from kgupdate.sources.web.downloads import Downloader
from kgupdate.watch.bookmarks import Bookmark
from kgupdate.watch.intake import Intake
from kgupdate.watch.polling import Poll, Seen
from kgupdate.watch.subscriptions import Subscription
from kgupdate.watch.webhook import Webhook

_CHARACTERS_AT_ONCE = 100_000
"""About two seconds' work, which is how long stopping, and other sources, may have to wait."""
_SECONDS_AT_ONCE = 2
_LONGEST_BACKOFF = 6 * 3_600
_LONGEST_BACKOFF_FOR_STORE = 60
_STAGGER_SECONDS = 0.05
_WEBHOOK_INTERVAL = 1

logger = logging.getLogger("kgupdate.watch")


class _StoppedError(Exception):
    """Ends a thread, which must no longer touch the store."""


def log(level: int, event: str, **details: Any) -> None:
    logger.log(level, "%s %s", event, details, extra={"event": event, "details": details})


class _Job(NamedTuple):
    name: str
    interval: float
    work: Callable[[], None]


class Watcher:
    def __init__(self, intake: Intake, options: ReadOptions, stop: threading.Event) -> None:
        self._intake, self._store, self._options, self._stop = intake, intake.store, options, stop
        self._downloader = Downloader(options, patient=False)  # the next look tries again
        self._turn, self._ended = threading.Lock(), False
        self.failures = 0

    def watch(self, sources: Sequence[Subscription], webhook: str | None, *, once: bool) -> None:
        """Returns once the batch that is being written is stored. What was only fetched is fetched again next time."""
        polls = [
            _Job(source.name, source.interval, partial(self._poll, source, Bookmark(self._store, source.location)))
            for source in sources
        ]
        hooks = [Webhook(webhook, self._store, self._downloader.client)] if webhook else []
        notices = [_Job("webhook", _WEBHOOK_INTERVAL, partial(self._notify, hook)) for hook in hooks]
        log(logging.INFO, "started", sources=len(sources), store=self._store.location)
        try:
            for jobs in [polls, notices] if once else [polls + notices]:
                self._run_side_by_side(jobs, once)
        finally:
            self._ended = True
            if self._turn.locked():
                log(logging.INFO, "stopping", message="waiting for the batch in hand; a second signal drops it")
            with self._turn:
                log(logging.INFO, "stopped")

    def _run_side_by_side(self, jobs: Iterable[_Job], once: bool) -> None:
        threads = []
        for job in jobs:
            # The context has the graph's own relations. Daemons, since one may be waiting for a server at the end.
            threads.append(threading.Thread(target=copy_context().run, args=(self._repeat, job, once), daemon=True))
            threads[-1].start()
            self._stop.wait(_STAGGER_SECONDS)
        while any(thread.is_alive() for thread in threads) and not self._stop.wait(_STAGGER_SECONDS):
            pass

    def _repeat(self, job: _Job, once: bool) -> None:
        backoff = job.interval
        while not self._ended:
            try:
                job.work()
                pause = backoff = job.interval
            except _StoppedError:
                return
            except Exception as error:  # whatever one source does, the others go on
                backoff = max(min(2 * backoff, _LONGEST_BACKOFF), job.interval)
                pause = _pause_after(error, backoff)
                cause = str(error) if isinstance(error, KgupdateError | OSError) else repr(error)
                self.failures += 1
                log(logging.ERROR, "failed", source=job.name, error=cause, **({} if once else {"retry_in": pause}))
            if once or self._stop.wait(pause):
                return

    @contextmanager
    def _at_the_store(self) -> Iterator[None]:
        with self._turn:
            if self._ended or self._stop.is_set():
                raise _StoppedError
            yield

    def _poll(self, source: Subscription, bookmark: Bookmark) -> None:
        def skipped(error: InputError) -> None:
            self.failures += 1
            log(logging.WARNING, "skipped", source=source.name, error=str(error))

        if (wait := bookmark.state.get("not_before", 0) - time.time()) > 0:
            raise FetchError(f"{source.name}: the server has asked to wait {wait:.0f} more seconds", wait=wait)
        options = replace(self._options, follow_links=source.follow_links)
        poll = Poll(bookmark, self._downloader, options, self._intake.extractor.settings, skipped)
        try:
            for documents, seen in _in_groups(poll.news(source.location)):
                with self._at_the_store():
                    summary = self._intake.record(documents, live=is_url(source.location)) if documents else None
                    bookmark.save(add=seen)
                    if summary:
                        log(logging.INFO, "read", source=source.name, **summary.counts())
        except FetchError as error:
            with self._at_the_store():
                bookmark.save(not_before=time.time() + error.wait if error.wait else None)
            raise
        with self._at_the_store():
            bookmark.save(drop=bookmark.seen - poll.present, not_before=None, **poll.state)

    def _notify(self, webhook: Webhook) -> None:
        while True:
            with self._at_the_store():
                message = webhook.next_message()
            if message is None:
                return
            webhook.send(message)
            with self._at_the_store():
                webhook.note_delivered(message)
            if message["facts"]:
                log(logging.INFO, "notified", revision=message["revision"], facts=len(message["facts"]))


def _pause_after(error: Exception, backoff: float) -> float:
    """When the store is back, the feeds should be read soon, before their entries scroll away."""
    if isinstance(error, StoreError):
        backoff = min(backoff, _LONGEST_BACKOFF_FOR_STORE)
    return round(max(backoff * random.uniform(1, 1.1), error.wait if isinstance(error, FetchError) else 0), 3)


def _in_groups(news: Iterator[Document | Seen]) -> Iterator[tuple[list[Document], list[str]]]:
    """If the source fails midway, what came before is still given."""
    documents, seen, characters, opened = list[Document](), list[str](), 0, time.monotonic()
    try:
        for item in news:
            if isinstance(item, Seen):
                seen.append(item.hash)
            else:
                documents.append(item)
                characters += len(item.content)
            if characters > _CHARACTERS_AT_ONCE or time.monotonic() - opened > _SECONDS_AT_ONCE:
                yield documents, seen
                documents, seen, characters, opened = [], [], 0, time.monotonic()
    except InputError:
        yield documents, seen
        raise
    yield documents, seen
