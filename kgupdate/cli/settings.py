"""Settings. A flag beats `KGUPDATE_*`, which beats `kgupdate.toml` in the current folder."""

import os
import tomllib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgupdate.errors import InputError

if TYPE_CHECKING:
    from kgupdate.extract.extractor import Extractor
    from kgupdate.knowledge_graph import KnowledgeGraph

Command = Callable[..., None]
MakeExtractor = Callable[..., "Extractor"]

_FILE = Path("kgupdate.toml")
_names = {"sources", "password", "token", "serve_password"}
"""All that the file may set: these, which have no flag, and each `option`."""


def option(name: str, help_text: str, **more: Any) -> Any:
    """A flag that is also a setting."""
    _names.add(name)
    return typer.Option(f"--{name.replace('_', '-')}", envvar=f"KGUPDATE_{name.upper()}", help=help_text, **more)


Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE",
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

Base = Annotated[str | None, option("base", "Where a new store mints its IRIs.", metavar="IRI")]


def _shared(name: str, kind: Any, default: Any, help_text: str, **more: Any) -> Parameter:
    annotation = Annotated[kind, option(name, help_text, **more)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _optional(**annotations: Any) -> list[Parameter]:
    return [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=one) for name, one in annotations.items()]


_STORE_OPTIONS = [
    _shared("store", str, "kg", "A folder, or a SPARQL endpoint.", metavar="DIR|URL"),
    *_optional(ontology=Ontology),
    _shared("reference", str | None, None, "A graph that is only read.", metavar="ENDPOINT"),
    _shared("contact", str | None, None, "Your email or URL, for the reference's operators."),
    _shared("update_url", str | None, None, "Where the endpoint takes updates."),
    _shared("user", str | None, None, "The endpoint's user. Set KGUPDATE_PASSWORD too."),
    _shared("timeout", float, 120, "Seconds to wait for the endpoint.", min=0.001),
    _shared("retries", int, 12, "How often to try a failed request again.", min=0),
]
_EXTRACTOR_OPTIONS = _optional(track=Track, aliases=Aliases, model=Model, extractor=Kind, threshold=Threshold)
_READ_OPTIONS = [
    _shared("encoding", str | None, None, "Of text, JSON and CSV. Default: UTF-8.", metavar="NAME"),
    _shared("date_order", str | None, None, "How to read 03/04/2021.", metavar="dmy|mdy"),
    _shared("follow_links", bool, False, "Read the pages of feed entries that are summaries."),
    _shared("allow_private_links", bool, False, "Let links and redirects lead to private addresses."),
    _shared("host_delay", float, 1, "Seconds between requests to one host.", min=0),
]


def from_file() -> dict[str, Any]:
    if not _FILE.exists():
        return {}
    try:
        found = tomllib.loads(_FILE.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{_FILE}: {error}") from None
    values = {name.lower().replace("-", "_"): value for name, value in found.items()}
    if unknown := sorted(set(values) - _names):
        raise InputError(f"{_FILE}: unknown setting {unknown[0]!r}; the settings are {', '.join(sorted(_names))}")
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
    options = _STORE_OPTIONS + _optional(base=Base) if mints else _STORE_OPTIONS
    return _with_options("graph", options, partial(_graph, create=creates))


def with_graph_opener(command: Command) -> Command:
    """For a command that only sometimes needs the store: `open_graph(create=..., base=...)` opens it."""
    return _with_options("open_graph", _STORE_OPTIONS, lambda **chosen: nullcontext(partial(_graph, **chosen)))(command)


def with_read_options(command: Command) -> Command:
    """Give a command the options for reading documents, as `options`."""
    return _with_options("options", _READ_OPTIONS, _read_options)(command)


def with_extractor(command: Command) -> Command:
    """Give a command the options of an `Extractor`. `make_extractor(graph)` makes it; the graph answers a query."""
    return _with_options(
        "make_extractor", _EXTRACTOR_OPTIONS, lambda **chosen: nullcontext(partial(_extractor, **chosen))
    )(command)


def _extractor(graph: "KnowledgeGraph | None", *, track: str | None, **chosen: Any) -> "Extractor":
    from kgupdate.extract.extractor import Extractor

    if graph:
        chosen["ontology"] = graph.ontology
    return Extractor(track=graph.tracked(track) if graph else track, **chosen)


def _graph(**chosen: Any) -> "KnowledgeGraph":
    from kgupdate.knowledge_graph import KnowledgeGraph

    return KnowledgeGraph(password=secret("password"), token=secret("token"), **chosen)


def _read_options(date_order: Any, **chosen: Any) -> AbstractContextManager[object]:
    from kgupdate.sources.origin import ReadOptions

    return nullcontext(ReadOptions(date_order=date_order and date_order.lower(), **chosen))


def _with_options(
    parameter: str, options: Sequence[Parameter], make: Callable[..., AbstractContextManager[object]]
) -> Callable[[Command], Command]:
    """Typer has no way to share a group of options, but it reads a command's signature.

    So it is shown the `options` in place of the `parameter`, which gets what `make` makes of their values.
    """

    def decorate(command: Command) -> Command:
        own = {name: given for name, given in signature(command).parameters.items() if name != parameter}

        @wraps(command, assigned=("__name__", "__doc__"))
        def wrapped(**arguments: Any) -> None:
            with make(**{given.name: arguments[given.name] for given in options}) as made:
                command(**{parameter: made}, **{name: arguments[name] for name in own})

        shown = [*own.values(), *(given for given in options if given.name not in own)]
        vars(wrapped).update(__signature__=Signature(shown))
        wrapped.__annotations__ = {given.name: given.annotation for given in shown}
        return wrapped

    return decorate
