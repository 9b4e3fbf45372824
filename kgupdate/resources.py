"""Where the data that ships with the package lies, and where caches go."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent
DEFAULT_MODEL = PACKAGE / "model"


def bundled(folder: str) -> Path:
    """`ontology` or `queries`: inside the package in a wheel, beside it in a checkout."""
    in_wheel = PACKAGE / "data" / folder
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent / folder


def cache_folder() -> Path:
    """For what can be fetched or built again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kgupdate"


def table(name: str) -> list[list[str]]:
    """The rows of a table in `ontology/`, below its header."""
    return [line.split("\t") for line in (bundled("ontology") / name).read_text(encoding="utf-8").splitlines()[1:]]
