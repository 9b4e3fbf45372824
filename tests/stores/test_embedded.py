"""The embedded store's folder: shared, full, or without permission to write."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import NotFoundError, StoreError, StoreInUseError
from tests.helpers import add, lacking, said

POET = said("Ada Quist", "title", "poet")


@contextmanager
def without_write_permission(folder):
    modes = {path: path.stat().st_mode for path in (Path(folder), *Path(folder).iterdir())}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def python_bound_by_permissions(*arguments):
    """Root may write anywhere, unless it gives that up."""
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    if drop and not shutil.which("setpriv"):
        lacking("as root this needs setpriv, of util-linux")
    return [*drop, sys.executable, *arguments]


def test_a_store_without_write_permission_is_read_and_keeps_writers_out_meanwhile():
    script = """if True:
        import io, kgupdate
        with kgupdate.KnowledgeGraph() as graph:
            [fact] = graph.facts("Ada Quist")
            print(len(graph.why(fact.iri).evidence), graph.export(io.BytesIO(), "csv").facts, end=" ")
            try:
                graph.retract("d1")
            except kgupdate.errors.StoreError as error:
                print(error, flush=True)
            input()"""
    with KnowledgeGraph() as graph:
        add(graph, POET)
    command = python_bound_by_permissions("-c", script)
    with without_write_permission("kg"):
        reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        printed = reader.stdout.readline()
    with reader:
        assert printed == "1 1 the store kg can only be read: Permission denied\n"
        with pytest.raises(StoreInUseError):
            KnowledgeGraph()
        reader.communicate("\n")
    KnowledgeGraph().close()


def test_a_store_without_write_permission_is_not_read_while_it_has_a_writer():
    command = python_bound_by_permissions("-m", "kgupdate", "changes")
    with KnowledgeGraph(), without_write_permission("kg"):
        assert "in use by another process" in subprocess.run(command, capture_output=True, text=True).stderr


def test_an_embedded_store_has_one_owner_at_a_time(tmp_path):
    with KnowledgeGraph(tmp_path / "store"), pytest.raises(StoreInUseError, match="in use by another process"):
        KnowledgeGraph(tmp_path / "store")
    KnowledgeGraph(tmp_path / "store").close()


def test_an_embedded_store_writes_again_once_there_is_room():
    script = f"""if True:
        import resource, signal, kgupdate
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        graph = kgupdate.KnowledgeGraph()
        for limit in (1_000, resource.RLIM_INFINITY):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
            try:
                print(graph.add([{POET}]).documents)
            except kgupdate.errors.StoreError as error:
                print(str(error).rpartition(": ")[2])"""
    command = [sys.executable, "-B", "-c", script]  # the limit would cut a module's cached bytecode short
    assert subprocess.check_output(command, text=True) == "File too large\n1\n"


def test_a_folder_of_other_files_is_not_made_a_store(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(StoreError, match="is not a store"):
        KnowledgeGraph(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_purge_that_fails_is_made_good_by_erasing_again(tmp_path, monkeypatch):
    def on_disk():
        return any(b"Quist" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    def full(*_, **__):
        raise OSError("No space left on device")

    with KnowledgeGraph(tmp_path / "kg") as graph:
        add(graph, POET)
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="old text is still"):
            patch.setattr("shutil.copytree", full)
            graph.entity_erase("Ada Quist")
        assert on_disk()
        with pytest.raises(NotFoundError):
            graph.entity_erase("Ada Quist")
    assert not on_disk()


def test_a_snapshot_that_cannot_be_made_fails_no_query_and_no_later_write(monkeypatch):
    with KnowledgeGraph() as graph:
        add(graph, POET)
        Path("kg", "snapshots").touch()  # in the way of the folder
        with graph.store.snapshot() as folder:
            assert folder == Path("kg").resolve()
        under_way = [graph.query("SELECT * { GRAPH ?g { ?s ?p ?o } }")]
        monkeypatch.setattr("time.sleep", lambda _: under_way.clear())
        assert (len(add(graph, POET | {"document": "later"})), under_way) == (1, [])
