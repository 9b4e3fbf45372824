"""Linked data: IRIs that dereference, the ontology, VoID, an Atom feed and the SPARQL endpoint."""
