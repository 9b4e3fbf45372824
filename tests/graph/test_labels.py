from kgupdate.graph.writing import writer
from tests.helpers import add, rows, said, snapshot


def test_a_run_goes_on_after_relabelling_as_a_new_one_would(graph, monkeypatch):
    lines = [
        said("Ada Maria Quist", "employeeOf", "Acme Inc.", "d1", confidence=0.5),
        said("Ada Quist", "title", "poet", "d2"),
        said("Bo Lind", "employeeOf", "Acme", "d3"),
        said("Ada M. Quist", "employeeOf", "Acme", "d4", confidence=0.5),
        said("Ada Maria Quist", "spouse", "Bo Lind", "d5"),
    ]
    for line in lines:
        add(graph, line)
    one_by_one = snapshot(graph)
    graph.store.update("DROP ALL")
    monkeypatch.setattr(writer, "_BATCH_MENTIONS", 1)
    add(graph, *lines)
    assert snapshot(graph) == one_by_one
    labels = rows(graph, "SELECT ?label { GRAPH kg:publishedRecords { ?entity rdfs:label ?label } } ORDER BY ?label")
    assert labels == [("Acme",), ("Ada Maria Quist",), ("Bo Lind",)]
