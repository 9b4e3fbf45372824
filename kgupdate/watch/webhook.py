"""Tell a URL of the changes to accepted facts. Each is delivered at least once, in order."""

import json
from dataclasses import asdict
from typing import Any

from kgupdate.graph.looking.history import Change, changes_in, revisions_between
from kgupdate.graph.stored.lookup import read_head
from kgupdate.sources.web.client import Client, parsed_url
from kgupdate.stores.base import Store
from kgupdate.watch.bookmarks import Bookmark

_NOT_ASSERTED = ("proposed", "conflict", "confirmed")


class Webhook:
    """A new one starts from the store as it is now."""

    def __init__(self, url: str, store: Store, client: Client) -> None:
        parsed_url(url)
        self._url, self._store, self._client = url, store, client
        self._bookmark = Bookmark(store, f"webhook {url}")
        if "revision" not in self._bookmark.state:
            head = read_head(store)
            self._bookmark.save(revision=head.revision if head else 0)

    def next_message(self) -> dict[str, Any] | None:
        """For the first revision that has not been delivered, if there is one."""
        revision, head = self._bookmark.state["revision"] + 1, read_head(self._store)
        if head is None or revision > head.revision:
            return None
        changes = changes_in(self._store, revisions_between(self._store, head, revision, revision))
        return {"revision": revision, "facts": [_described(change) for change in changes if _is_news(change)]}

    def send(self, message: dict[str, Any]) -> None:
        if message["facts"]:
            self._client.post(self._url, json.dumps(message).encode())

    def note_delivered(self, message: dict[str, Any]) -> None:
        self._bookmark.save(revision=message["revision"])


def _is_news(change: Change) -> bool:
    return change.kind not in _NOT_ASSERTED and (change.fact is None or change.fact.status != "proposed")


def _described(change: Change) -> dict[str, Any]:
    fact = asdict(change.fact) if change.fact else {}
    source = asdict(change.cause) if change.cause else None
    return {"change": change.kind, "statement": change.statement, **fact, "source": source}
