import pytest

from kgupdate import KnowledgeGraph


@pytest.fixture
def embedded():
    """For what is the same on either store."""
    with KnowledgeGraph("kg") as graph:
        yield graph
