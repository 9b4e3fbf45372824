"""Linked data: IRIs that dereference, the ontology, VoID, an Atom feed and the SPARQL endpoint."""

from fastapi import APIRouter

from kgupdate.web.publishing import dataset, endpoint, feed, ontology, resources
from kgupdate.web.publishing.running import QueryLimits, QueryRunner

__all__ = ["QueryLimits", "QueryRunner", "router"]

router = APIRouter()
router.include_router(endpoint.router)
for _module in (dataset, feed, ontology, resources):  # the last takes any path
    router.include_router(_module.router, include_in_schema=False)
