from kgupdate import Document, read_documents


def sample(path: str, count: int) -> list[Document]:
    """Articles from all through a file, so that no one period stands for it."""
    everything = list(read_documents(path))
    return everything[:: max(1, len(everything) // count)][:count]
