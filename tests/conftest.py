"""Every test that takes `store` or `graph` runs twice: on the embedded store and on a real Fuseki."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
import rdflib
from hypothesis import HealthCheck, settings

from kgupdate import Extractor, KnowledgeGraph, ontology
from tests.fuseki import Fuseki, fuseki_jar
from tests.helpers import lacking
from tests.servers import Oxigraph, Virtuoso
from tests.site import Site

_HARMLESS = [HealthCheck.too_slow, HealthCheck.function_scoped_fixture]
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=_HARMLESS,
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_settings(request, monkeypatch, tmp_path):
    """A developer's KGUPDATE_STORE or kgupdate.toml must not reach the tests."""
    for name in [name for name in os.environ if name.startswith("KGUPDATE_")]:
        monkeypatch.delenv(name)
    # Importing nanopub turns this off for the whole process, and pySHACL's first run turns it on.
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", request.path.parent.name != "export")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    yield
    for relations in (ontology.OF_MODELS, ontology.OUTSIDE_A_GRAPH):  # forget the test's own
        relations.by_name.clear()
        relations.by_iri.clear()


@pytest.fixture(scope="session")
def jar():
    return fuseki_jar()


@pytest.fixture(scope="session")
def fuseki(jar, tmp_path_factory):
    """Started by the script and configuration that docker-compose.yml uses."""
    with Fuseki.as_shipped(jar, tmp_path_factory.mktemp("fuseki")) as server:
        yield server


@pytest.fixture
def empty_fuseki(fuseki):
    fuseki.clear()
    return fuseki


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    with Virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    with Oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(params=["embedded", "fuseki"])
def store(request, tmp_path):
    """What `--store` takes. A test decorated with `on_every_store` also gets the other servers."""
    if request.param == "embedded":
        return str(tmp_path / "store")
    server = request.getfixturevalue(request.param)
    server.clear()
    return server.login_url


@pytest.fixture
def graph(store):
    with KnowledgeGraph(store) as opened:
        yield opened


@pytest.fixture
def site():
    with Site() as serving:
        yield serving


@pytest.fixture(scope="session")
def extractor():
    return Extractor()


@pytest.fixture
def brief_training(monkeypatch):
    """For added relations. The tutorial's test runs the full recipe."""
    if find_spec("torch") is None:
        lacking("training needs the 'train' extra")
    from kgupdate.training import extension

    background = extension.background
    monkeypatch.setattr(extension, "background", lambda *given: background(*given)[:20])
    monkeypatch.setattr(extension, "_FEW_PASSAGES", 150)


@pytest.fixture(scope="session")
def labels():
    folder = Path(__file__).parents[2] / "shared" / "data" / "labels"
    if not folder.is_dir():
        pytest.skip("the labelled data is not part of the project, and is not in ../shared/data/labels")
    return folder
