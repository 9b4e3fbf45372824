"""Settings. A flag beats `KGUPDATE_*`, which beats `kgupdate.toml` in the current folder."""

import functools
import inspect
import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from kgupdate.errors import InputError

_FILE = Path("kgupdate.toml")
_NAMES = """aliases allow_private_links base date_order encoding extractor follow_links host host_delay interval model
    novelty ontology password port retries reviewer scheduler serve_password sources store threshold timeout token track
    update_url user vectors webhook workers""".split()


def option(name: str, help_text: str, **more: Any) -> Any:
    return typer.Option(f"--{name.replace('_', '-')}", envvar=f"KGUPDATE_{name.upper()}", help=help_text, **more)


Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help="JSON Lines or text files, folders, or - for standard input.")
]
Track = Annotated[str | None, option("track", "Only these entities: JSON Lines, or a name per line.", metavar="FILE")]
Model = Annotated[Path | None, option("model", "A model folder in place of the shipped one.", metavar="DIR")]
Threshold = Annotated[float | None, option("threshold", "The least confidence. Default: the best F1.", min=0, max=1)]
Workers = Annotated[int | None, option("workers", "Processes that extract. Default: one per core.", min=1)]
Novelty = Annotated[
    str, option("novelty", "How to tell what is new; wmd is the published method.", metavar="default|wmd")
]
Vectors = Annotated[str | None, option("vectors", "Word vectors for --novelty wmd.", metavar="FILE")]
Reviewer = Annotated[str | None, option("reviewer", "Who decides. It is never published.", metavar="NAME")]
Ontology = Annotated[str | None, option("ontology", "A Turtle file with relations of your own.", metavar="FILE")]
Aliases = Annotated[str | None, option("aliases", "More names for the tracked entities.", metavar="FILE")]
Kind = Annotated[str | None, option("extractor", "linear is the published method.", metavar="neural|linear")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON lines.")]

_STORE_OPTIONS: dict[str, tuple[Any, Any]] = {
    "store": (Annotated[str, option("store", "A folder, or a SPARQL endpoint.", metavar="DIR|URL")], "kg"),
    "ontology": (Ontology, None),
    "update_url": (Annotated[str | None, option("update_url", "Where the endpoint takes updates.")], None),
    "user": (Annotated[str | None, option("user", "The endpoint's user. Set KGUPDATE_PASSWORD too.")], None),
    "timeout": (Annotated[float, option("timeout", "Seconds to wait for the endpoint.", min=0.001)], 120),
    "retries": (Annotated[int, option("retries", "How often to try a failed request again.", min=0)], 4),
}
_BASE_OPTION = {
    "base": (Annotated[str | None, option("base", "Where a new store mints its IRIs.", metavar="IRI")], None)
}


def from_file() -> dict[str, Any]:
    if not _FILE.exists():
        return {}
    try:
        found = tomllib.loads(_FILE.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{_FILE}: {error}") from None
    values = {name.lower().replace("-", "_"): str(value) for name, value in found.items()}
    if unknown := sorted(set(values) - set(_NAMES)):
        raise InputError(f"{_FILE}: unknown setting {unknown[0]!r}; the settings are {', '.join(_NAMES)}")
    return values


def secret(name: str) -> str | None:
    """A secret has no flag, since other users of a machine can read command lines."""
    return os.environ.get(f"KGUPDATE_{name.upper()}") or from_file().get(name)


def cores(workers: int | None) -> int:
    return workers or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def with_graph(*, creates: bool = False, mints: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the options of a store, and the opened `KnowledgeGraph` as its first argument."""
    options = _STORE_OPTIONS | (_BASE_OPTION if mints else {})

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command, assigned=("__name__", "__doc__"))
        def opened(**arguments: Any) -> None:
            from kgupdate.knowledge_graph import KnowledgeGraph

            chosen = {name: arguments.pop(name) for name in options}
            with KnowledgeGraph(create=creates, password=secret("password"), token=secret("token"), **chosen) as graph:
                command(graph, **arguments)

        own = list(inspect.signature(command).parameters.values())[1:]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for name, (annotation, default) in options.items()
        ]
        vars(opened).update(__signature__=inspect.Signature(own + added))
        opened.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return opened

    return decorate
