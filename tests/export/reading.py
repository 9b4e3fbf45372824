"""Read exports back with rdflib, which shares no code with what wrote them."""

import io

import rdflib
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

from kgupdate.graph.stored import vocabulary

KG = rdflib.Namespace(vocabulary.KG.iri)
AWKWARD = 'a "b" \\u0041 \\ <c> ; } # d\te\u2028 標高 🙂'


def exported(graph, form, **options):
    out = io.BytesIO()
    graph.export(out, form, **options)
    return out.getvalue().decode()


def dataset(text, syntax="nquads"):
    rdflib.NORMALIZE_LITERALS = False  # its SPARQL parser doesn't normalise them either
    read = rdflib.Dataset()
    read.parse(data=text, format=syntax)
    return read


def quads_of(read):
    return {(s, p, o, None if g == DATASET_DEFAULT_GRAPH_ID else g) for s, p, o, g in read.quads()}


def state(graph):
    """Every quad of a store, by value, and without the help of an export."""
    query = "SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"

    def plain(term):
        is_decimal = getattr(term, "datatype", None) == vocabulary.XSD.decimal
        return float(term.value) if is_decimal else "_" if str(term).startswith("_:") else str(term)

    return sorted((tuple(map(plain, solution)) for solution in graph.query(query)), key=str)
