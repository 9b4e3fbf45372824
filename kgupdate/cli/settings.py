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
_NAMES = """aliases base extractor model novelty ontology password retries reviewer store threshold timeout token track
    update_url user vectors workers""".split()
_SECRETS = ("password", "token")
"""These have no flag, since other users of a machine can read command lines."""


def _option(name: str, help_text: str, **more: Any) -> Any:
    return typer.Option(f"--{name.replace('_', '-')}", envvar=f"KGUPDATE_{name.upper()}", help=help_text, **more)


Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help="JSON Lines or text files, folders, or - for standard input.")
]
Track = Annotated[str | None, _option("track", "Only these entities: JSON Lines, or a name per line.", metavar="FILE")]
Model = Annotated[Path | None, _option("model", "A model folder in place of the shipped one.", metavar="DIR")]
Threshold = Annotated[float | None, _option("threshold", "The least confidence. Default: the best F1.", min=0, max=1)]
Workers = Annotated[int | None, _option("workers", "Processes that extract. Default: one per core.", min=1)]
Novelty = Annotated[
    str, _option("novelty", "How to tell what is new; wmd is the published method.", metavar="default|wmd")
]
Vectors = Annotated[str | None, _option("vectors", "Word vectors for --novelty wmd.", metavar="FILE")]
Reviewer = Annotated[str | None, _option("reviewer", "Who decides. It is never published.", metavar="NAME")]
Ontology = Annotated[str | None, _option("ontology", "A Turtle file with relations of your own.", metavar="FILE")]
Aliases = Annotated[str | None, _option("aliases", "More names for the tracked entities.", metavar="FILE")]
Kind = Annotated[str | None, _option("extractor", "linear is the published method.", metavar="neural|linear")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON lines.")]

_STORE_OPTIONS: dict[str, tuple[Any, Any]] = {
    "store": (Annotated[str, _option("store", "A folder, or a SPARQL endpoint.", metavar="DIR|URL")], "kg"),
    "ontology": (Ontology, None),
    "update_url": (Annotated[str | None, _option("update_url", "Where the endpoint takes updates.")], None),
    "user": (Annotated[str | None, _option("user", "The endpoint's user. Set KGUPDATE_PASSWORD too.")], None),
    "timeout": (Annotated[float, _option("timeout", "Seconds to wait for the endpoint.", min=0.001)], 120),
    "retries": (Annotated[int, _option("retries", "How often to try a failed request again.", min=0)], 4),
}
_BASE_OPTION = {
    "base": (Annotated[str | None, _option("base", "Where a new store mints its IRIs.", metavar="IRI")], None)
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
            secrets: dict[str, Any] = {
                name: os.environ.get(f"KGUPDATE_{name.upper()}") or from_file().get(name) for name in _SECRETS
            }
            with KnowledgeGraph(create=creates, **chosen, **secrets) as graph:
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
