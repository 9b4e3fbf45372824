"""The namespaces of the stored form, and conversions between Python values and RDF terms."""

import re
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

FORMAT_VERSION = 1


class Namespace:
    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getitem__(self, name: str) -> NamedNode:
        return NamedNode(self.iri + name)

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, self[name])
        return self[name]


KG = Namespace("https://w3id.org/kgupdate/ontology#")
DCT = Namespace("http://purl.org/dc/terms/")
OA = Namespace("http://www.w3.org/ns/oa#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SCHEMA = Namespace("https://schema.org/")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
PREFIXES = {"kg": KG, "dct": DCT, "oa": OA, "owl": OWL, "prov": PROV, "rdf": RDF, "rdfs": RDFS, "schema": SCHEMA}
PREFIXES |= {"skos": SKOS, "xsd": XSD}

PUBLISHED, UNPUBLISHED, INTERNAL = KG.publishedRecords, KG.unpublishedRecords, KG.internalRecords

_DATE_TYPES = {4: XSD.gYear, 7: XSD.gYearMonth, 10: XSD.date}
_IRI_START = re.compile(r"[a-z][a-z0-9+.-]*://|(urn|tag|did|mailto):", re.IGNORECASE)


def records_graph(published: bool) -> NamedNode:
    return PUBLISHED if published else UNPUBLISHED


def date_literal(iso: str) -> Literal:
    return Literal(iso, datatype=_DATE_TYPES[len(iso)])


def decimal(number: float) -> Literal:
    """In canonical form: TDB2 reads "1" back as "1.0", and then can't delete it."""
    return Literal(re.sub(r"0{1,2}$", "", f"{number:.3f}"), datatype=XSD.decimal)


def number(amount: Decimal) -> Literal:
    """In canonical form too."""
    text = f"{amount.normalize():f}"
    return Literal(text, datatype=XSD.decimal if "." in text else XSD.integer)


def timestamp(iso: str) -> Literal:
    return Literal(iso, datatype=XSD.dateTime)


def as_iri(text: str) -> NamedNode | None:
    """The IRI that a user's text is, if it is one. "wd:Q42" is not."""
    try:
        return NamedNode(text) if _IRI_START.match(text) else None
    except ValueError:
        return None


def url_term(url: str) -> NamedNode | Literal:
    return as_iri(url) or as_iri(quote(url, safe="%/:?#@!$&'()*+,;=")) or Literal(url)
