"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

import asyncio
import json
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from kgupdate.errors import QueryError
from kgupdate.graph.stored.lookup import nodes
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.stores.sparql import fill, terms
from kgupdate.web.publishing.dataset import service_description
from kgupdate.web.publishing.negotiation import (
    GRAPH_TYPES,
    HTML,
    RESULT_TYPES,
    RESULTS_JSON,
    best_type,
    data_response,
    negotiate,
    shared,
)
from kgupdate.web.rendering import redirect
from kgupdate.web.site import site_of, visitor_of
from kgupdate.web.sparql.running import Ask
from kgupdate.web.sparql.vetting import Dataset, Vetted

MAX_QUERY_LENGTH = 100_000
MAX_DESCRIBED = 1_000

_FORM, _QUERY, _UPDATE = "application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update"
_RDFLIB_DEFAULT = "urn:x-rdflib:default"
"""rdflib sends this to mean no choice of graphs. Taken as one, it would hide every fact."""
_TEXT = {"type": "string"}
_IN_URL = {"parameters": [{"name": "query", "in": "query", "required": True, "schema": _TEXT}]}
_IN_BODY = {"requestBody": {"required": True, "content": {_QUERY: {"schema": _TEXT}}}}

router = APIRouter(tags=["linked data"])


@router.get("/sparql", openapi_extra=_IN_URL, response_class=Response)
async def query_by_url(request: Request) -> Response:
    """Run a query, by the SPARQL 1.1 Protocol. The public sees accepted facts only."""
    parameters = _parameters(request.scope["query_string"])
    if not parameters.keys() & {"query", "update"}:
        wanted = best_type(request.headers.get("accept", ""), (RESULTS_JSON, HTML, *GRAPH_TYPES))
        if wanted == HTML:
            return shared(request, redirect(request, "/query"))
        if wanted in GRAPH_TYPES:
            return await run_in_threadpool(service_description, request, wanted)
    return await _answer(request, parameters)


@router.post("/sparql", openapi_extra=_IN_BODY, response_class=Response)
async def query_by_body(request: Request) -> Response:
    """The same, with the query as the body or in a form."""
    body, in_url = await request.body(), request.scope["query_string"]
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == _FORM:
        return await _answer(request, _parameters(in_url + b"&" + body))
    if media_type not in (_QUERY, _UPDATE):
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"send the query as {_QUERY}, or in a form as {_FORM}")
    parameters = _parameters(in_url)
    parameters.setdefault("query" if media_type == _QUERY else "update", []).append(_decoded(body))
    return await _answer(request, parameters)


@router.options("/sparql", include_in_schema=False)
def preflight(request: Request) -> Response:
    allowed = {"Access-Control-Allow-Methods": "GET, POST", "Access-Control-Allow-Headers": "Accept, Content-Type"}
    return shared(request, Response(status_code=HTTPStatus.NO_CONTENT, headers=allowed))


def _decoded(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise QueryError("the request is not in UTF-8") from None


def _parameters(encoded: bytes) -> dict[str, list[str]]:
    """Starlette's own would put U+FFFD for bytes that aren't UTF-8, and so answer another query."""
    try:
        return parse_qs(_decoded(encoded), errors="strict", max_num_fields=1_000)
    except ValueError:
        raise QueryError("the parameters are not in UTF-8, or are more than 1,000") from None


async def _answer(request: Request, parameters: dict[str, list[str]]) -> Response:
    if "update" in parameters:
        raise QueryError("this endpoint only reads")
    if len(queries := parameters.get("query", [])) != 1:
        raise QueryError("give exactly one query: as ?query=, in a form, or as the body of a POST")
    if len(queries[0]) > MAX_QUERY_LENGTH:
        message = f"the query is longer than the limit of {MAX_QUERY_LENGTH:,} characters"
        raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    default = [graph for graph in parameters.get("default-graph-uri", ()) if graph != _RDFLIB_DEFAULT]
    dataset = Dataset(default, parameters.get("named-graph-uri", ()))
    return await asyncio.wrap_future(site_of(request).queries.submit(partial(_run, request, queries[0], dataset)))


def _run(request: Request, text: str, dataset: Dataset, ask: Ask) -> Response:
    vet = partial(Vetted, base=site_of(request).base, public=not visitor_of(request).maintainer)
    query = vet(text, dataset=dataset)
    media_type = negotiate(request, GRAPH_TYPES if query.gives_triples else RESULT_TYPES)
    if query.describes:  # stores differ on which graphs DESCRIBE reads, and Fuseki reads all
        resources = terms(nodes(_described(query, ask)))
        query = vet(fill("describe", resources=resources), dataset=query.dataset)
    return data_response(request, ask(query.written(), media_type), media_type)


def _described(query: Vetted, ask: Ask) -> set[str]:
    named, select = query.described()
    rows = json.loads(ask(select, RESULTS_JSON))["results"]["bindings"] if select else []
    selected = (term["value"] for row in rows for term in row.values() if term["type"] == "uri")
    iris = {*named, *filter(as_iri, selected)}
    if len(iris) > MAX_DESCRIBED:
        raise QueryError(
            f"DESCRIBE takes {MAX_DESCRIBED:,} resources at most, and these are {len(iris):,}; add a LIMIT"
        )
    return iris
