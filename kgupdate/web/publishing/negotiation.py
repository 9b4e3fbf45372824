"""Choose a format by the Accept header, and answer in it."""

import re
from collections.abc import Iterable, Sequence
from http import HTTPStatus

from fastapi import Request, Response
from pyoxigraph import RdfFormat, Triple, serialize
from starlette.exceptions import HTTPException

from kgupdate.graph.stored.vocabulary import PREFIXES, Namespace
from kgupdate.web.site import site_of

VOID = Namespace("http://rdfs.org/ns/void#")
SHORT_NAMES = {prefix: namespace.iri for prefix, namespace in (PREFIXES | {"void": VOID}).items()}

HTML = "text/html"
TURTLE, JSON_LD, N_TRIPLES, RDF_XML = (
    "text/turtle",
    "application/ld+json",
    "application/n-triples",
    "application/rdf+xml",
)
RESULTS_JSON, RESULTS_XML = "application/sparql-results+json", "application/sparql-results+xml"
GRAPH_TYPES = (TURTLE, JSON_LD, N_TRIPLES, RDF_XML)
RESULT_TYPES = (RESULTS_JSON, RESULTS_XML, "text/csv", "text/tab-separated-values")
PAGE_TYPES = (HTML, *GRAPH_TYPES)

_ALSO_ASKED_FOR_AS = {
    HTML: "application/xhtml+xml",
    TURTLE: "application/x-turtle",
    JSON_LD: "application/json",
    RESULTS_JSON: "application/json",
    RDF_XML: "application/xml",
    RESULTS_XML: "application/xml",
}
_FORMATS = {"html": HTML, "ttl": TURTLE, "jsonld": JSON_LD, "nt": N_TRIPLES, "rdf": RDF_XML}
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_QUALITY = re.compile(r";\s*q\s*=\s*(\d*\.?\d+)")


def best_type(accept: str, offered: Sequence[str]) -> str | None:
    """The most specific range gives a type its quality. Of equals, one that was named wins, and then the first."""
    qualities: dict[str | None, float] = {}
    for part in (accept.lower().strip() or "*/*").split(","):
        quality = _QUALITY.search(part)
        qualities[part.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0

    def rank(media_type: str) -> tuple[float, int]:
        ranges = [media_type, _ALSO_ASKED_FOR_AS.get(media_type), f"{media_type.partition('/')[0]}/*", "*/*"]
        return next(((qualities[name], -at) for at, name in enumerate(ranges) if name in qualities), (0, 0))

    best = max(offered, key=rank)
    return best if rank(best)[0] > 0 else None


def negotiate(request: Request, offered: Sequence[str]) -> str:
    """`?format=ttl` and the like stand in for the header, since a link can't set one."""
    asked = _FORMATS.get(request.query_params.get("format", ""))
    if chosen := asked if asked in offered else best_type(",".join(request.headers.getlist("accept")), offered):
        return chosen
    raise HTTPException(HTTPStatus.NOT_ACCEPTABLE, f"this comes as {', '.join(offered)}", {"Vary": "Accept"})


def shared(request: Request, response: Response) -> Response:
    """Other sites' scripts may read what is public, unless the server is for this machine alone."""
    response.headers.add_vary_header("Accept")
    if site_of(request).access.open_to_public:
        response.headers["Access-Control-Allow-Origin"] = "*"
    return response


def data_response(request: Request, body: bytes, media_type: str) -> Response:
    """XML can't hold control characters, and one in a quote would make the whole answer unreadable."""
    body = _NOT_XML.sub("\ufffd".encode(), body) if media_type.endswith("+xml") else body
    return shared(request, Response(body, media_type=media_type))


def rdf_response(request: Request, triples: Iterable[Triple], media_type: str) -> Response:
    body = serialize(triples, format=RdfFormat.from_media_type(media_type), prefixes=SHORT_NAMES)
    return data_response(request, body or b"", media_type)
