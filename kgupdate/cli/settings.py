"""Settings. A flag beats `KGUPDATE_*`, which beats `kgupdate.toml` in the current folder."""

import inspect
import os
import tomllib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgupdate.errors import InputError

if TYPE_CHECKING:
    from kgupdate.knowledge_graph import KnowledgeGraph

Command = Callable[..., None]

_FILE = Path("kgupdate.toml")
_NAMES = """aliases allow_private_links base contact date_order encoding extractor follow_links host host_delay interval
    model novelty ontology password port reference retries reviewer scheduler serve_password sources store threshold
    timeout token track update_url user vectors webhook workers""".split()


def option(name: str, help_text: str, **more: Any) -> Any:
    return typer.Option(f"--{name.replace('_', '-')}", envvar=f"KGUPDATE_{name.upper()}", help=help_text, **more)


Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE...",
        help="Files, folders or URLs: feeds, pages, crawls, JSON, tables, text or Markdown. - is standard input.",
    ),
]
Track = Annotated[
    str | None, option("track", "Only these entities: names, a table, JSON, RDF or a SPARQL query.", metavar="FILE")
]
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
    "reference": (Annotated[str | None, option("reference", "A graph that is only read.", metavar="ENDPOINT")], None),
    "contact": (Annotated[str | None, option("contact", "Your email or URL, for the reference's operators.")], None),
    "update_url": (Annotated[str | None, option("update_url", "Where the endpoint takes updates.")], None),
    "user": (Annotated[str | None, option("user", "The endpoint's user. Set KGUPDATE_PASSWORD too.")], None),
    "timeout": (Annotated[float, option("timeout", "Seconds to wait for the endpoint.", min=0.001)], 120),
    "retries": (Annotated[int, option("retries", "How often to try a failed request again.", min=0)], 12),
}
_READ_OPTIONS: dict[str, tuple[Any, Any]] = {
    "encoding": (
        Annotated[str | None, option("encoding", "Of text, JSON and CSV. Default: UTF-8.", metavar="NAME")],
        None,
    ),
    "date_order": (Annotated[str | None, option("date_order", "How to read 03/04/2021.", metavar="dmy|mdy")], None),
    "follow_links": (
        Annotated[bool, option("follow_links", "Read the pages of feed entries that are summaries.")],
        False,
    ),
    "allow_private_links": (
        Annotated[bool, option("allow_private_links", "Let links and redirects lead to private addresses.")],
        False,
    ),
    "host_delay": (Annotated[float, option("host_delay", "Seconds between requests to one host.", min=0)], 1),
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
    values = {name.lower().replace("-", "_"): value for name, value in found.items()}
    if unknown := sorted(set(values) - set(_NAMES)):
        raise InputError(f"{_FILE}: unknown setting {unknown[0]!r}; the settings are {', '.join(_NAMES)}")
    if listed := [name for name, value in values.items() if isinstance(value, list | dict) and name != "sources"]:
        raise InputError(f"{_FILE}: the setting {listed[0]!r} takes one value")
    return {name: value if name == "sources" else str(value) for name, value in values.items()}


def secret(name: str) -> str | None:
    """A secret has no flag, since other users of a machine can read command lines."""
    return os.environ.get(f"KGUPDATE_{name.upper()}") or from_file().get(name)


def cores(workers: int | None) -> int:
    return workers or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def with_graph(*, creates: bool = False, mints: bool = False) -> Callable[[Command], Command]:
    """Give a command the options of a store, and the opened `KnowledgeGraph` as `graph`."""
    return with_options("graph", _STORE_OPTIONS | (_BASE_OPTION if mints else {}), partial(_graph, create=creates))


def with_graph_opener(command: Command) -> Command:
    """For a command that only sometimes needs the store: `open_graph(create=..., base=...)` opens it."""
    return with_options("open_graph", _STORE_OPTIONS, lambda **chosen: nullcontext(partial(_graph, **chosen)))(command)


def with_read_options(command: Command) -> Command:
    """Give a command the options for reading documents, as `options`."""
    return with_options("options", _READ_OPTIONS, _read_options)(command)


def _graph(**chosen: Any) -> "KnowledgeGraph":
    from kgupdate.knowledge_graph import KnowledgeGraph

    return KnowledgeGraph(password=secret("password"), token=secret("token"), **chosen)


def _read_options(date_order: Any, **chosen: Any) -> AbstractContextManager[object]:
    from kgupdate.sources.origin import ReadOptions

    return nullcontext(ReadOptions(date_order=date_order and date_order.lower(), **chosen))


def with_options(
    parameter: str, options: Mapping[str, tuple[Any, Any]], make: Callable[..., AbstractContextManager[object]]
) -> Callable[[Command], Command]:
    """Typer sees the `options` in place of the `parameter`, which gets what is made of them."""

    def decorate(command: Command) -> Command:
        own = {name: given for name, given in inspect.signature(command).parameters.items() if name != parameter}

        @wraps(command, assigned=("__name__", "__doc__"))
        def wrapped(**arguments: Any) -> None:
            with make(**{name: arguments[name] for name in options}) as made:
                command(**{parameter: made}, **{name: arguments[name] for name in own})

        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for name, (annotation, default) in options.items()
            if name not in own
        ]
        vars(wrapped).update(__signature__=inspect.Signature([*own.values(), *added]))
        wrapped.__annotations__ = {given.name: given.annotation for given in [*own.values(), *added]}
        return wrapped

    return decorate
