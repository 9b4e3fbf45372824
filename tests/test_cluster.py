import os
import signal
import subprocess
import sys

import pytest
from distributed import Client, LocalCluster

from kgupdate import KnowledgeGraph
from kgupdate.errors import ClusterError
from kgupdate.graph.writing import writer
from tests.helpers import EXAMPLE, json_lines, snapshot
from tests.sources.forms import page, response


def test_a_cluster_gives_the_graph_of_a_local_run_though_a_worker_is_killed(tmp_path, extractor, monkeypatch):
    monkeypatch.setattr(writer, "_BATCH_MENTIONS", 20)
    articles = json_lines(EXAMPLE.read_text()) * 25
    pages = (response(page(f"<p>{a['text']}</p>"), url=f"https://e.example/{n}") for n, a in enumerate(articles))
    (tmp_path / "a.warc").write_bytes(b"".join(pages))
    with KnowledgeGraph("local") as graph:
        graph.run([EXAMPLE, "a.warc"], extractor=extractor)
        expected = snapshot(graph)

    settings = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**settings) as cluster, Client(cluster) as client, KnowledgeGraph("cluster") as graph:
        doomed = list(client.run(os.getpid).values())[:1]

        def kill_a_worker(outcomes, _):
            if outcomes and doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        summary = graph.run([EXAMPLE, "a.warc"], scheduler=cluster.scheduler_address, on_batch=kill_a_worker)
        assert (summary.documents, doomed) == (104, [])
        assert snapshot(graph) == expected


def test_a_wrong_address_is_named():
    with KnowledgeGraph() as graph, pytest.raises(ClusterError, match="can't reach a Dask scheduler at nowhere://"):
        graph.run(EXAMPLE, scheduler="nowhere://x")


INTERRUPTED_START = """
import os, signal
from kgupdate import cluster

def start(real=cluster.LocalCluster, **settings):
    started = real(**settings)
    os.killpg(0, signal.SIGINT)
    return started

signal.signal(signal.SIGINT, signal.default_int_handler)
cluster.LocalCluster = start
try:
    cluster.Cluster(None, 2).__exit__()
except KeyboardInterrupt:
    print("interrupted")
"""


def test_ctrl_c_while_a_local_cluster_starts_ends_it_quietly():
    command = [sys.executable, "-c", INTERRUPTED_START]
    result = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    assert (result.stdout, result.returncode) == ("interrupted\n", 0)
    assert "Traceback" not in result.stderr
