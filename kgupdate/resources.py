"""Where the data that ships with the package lies."""

from pathlib import Path

PACKAGE = Path(__file__).parent
DEFAULT_MODEL = PACKAGE / "model"


def bundled(folder: str) -> Path:
    """`ontology` or `queries`: inside the package in a wheel, beside it in a checkout."""
    in_wheel = PACKAGE / "data" / folder
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent / folder
