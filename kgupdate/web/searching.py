"""The parameters of a search, for pages and the API alike."""

from typing import Annotated, Literal

from fastapi import Depends, Query

from kgupdate.dates import parse_date
from kgupdate.graph.browsing.filters import Filters
from kgupdate.graph.browsing.quoting import site_of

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
    first, last = (parse_date(day) if day.strip() else None for day in (since, until))
    site = site_of(site.strip() if "://" in site else f"https://{site.strip()}") or site
    facets = {"status": status, "news": news, "relation": relation, "entity": entity, "site": site}
    return Filters(q.strip(), since=first, until=last, **{name: value or None for name, value in facets.items()})


Search = Annotated[Filters, Depends(_filters)]
Position = Annotated[int | None, Query(ge=0, lt=2**63, description="Where the page before this one ended.")]
