"""The parameters that several routes take, for pages and the API alike."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Query

from kgupdate.dates import parse_date
from kgupdate.graph.browsing.filters import Filters
from kgupdate.graph.browsing.quoting import site_name

_DATE = "A year, month or day. It goes by the date of the source."


def _filters(
    q: Annotated[str, Query(max_length=500, description="Words in the subject, relation, value or qualifier.")] = "",
    status: Annotated[
        Literal["", "accepted", "proposed", "rejected"], Query(description="Default: not rejected.")
    ] = "",
    news: Annotated[Literal["", "new", "refines", "ends", "conflicts"], Query(description="The latest verdict.")] = "",
    relation: Annotated[str, Query(description="Its local name.")] = "",
    entity: Annotated[str, Query(description="An IRI.")] = "",
    site: Annotated[str, Query(description="The source's host name.")] = "",
    since: Annotated[str, Query(description=_DATE)] = "",
    until: Annotated[str, Query(description=_DATE)] = "",
) -> Filters:
    """A form sends its empty fields too."""
    return Filters(
        words=q.strip(),
        status=status or None,
        news=news or None,
        relation=relation or None,
        entity=entity or None,
        site=site_name(site.strip() if "://" in site else f"https://{site.strip()}") or site or None,
        since=parse_date(since) if since.strip() else None,
        until=parse_date(until) if until.strip() else None,
    )


Search = Annotated[Filters, Depends(_filters)]
Position = Annotated[int | None, Query(ge=0, lt=2**63, description="Where the page before this one ended.")]
Skip = Annotated[int, Query(ge=0, le=10**9, description="How many to pass over.")]
FormField = Annotated[str, Form()]
