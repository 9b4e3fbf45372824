"""The `kgupdate` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from kgupdate import __version__
from kgupdate.cli import attributes, curate, export, learn, look, read, serve, settings, watch
from kgupdate.cli.terminal import MessageHandler, say
from kgupdate.errors import KgupdateError

_INTERRUPTED = 130
_OBJECTS_BETWEEN_SWEEPS = 100_000
"""At Python's default, the garbage collector takes a fifth of a short command's time, and finds nothing."""

app = typer.Typer(
    help="Keep an RDF knowledge graph up to date from a stream of documents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
_CHANGING = read.run, watch.watch, read.add, read.load, curate.review, curate.retract
_LOOKING = look.facts, look.changes, look.why, look.query, look.validate, export.export, serve.serve
_WITHOUT_A_STORE = read.extract, attributes.attributes, learn.evaluate
for command in (*_CHANGING, *_LOOKING, *_WITHOUT_A_STORE):
    # Left to itself, the list of commands cuts a long line off.
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
app.add_typer(curate.entity, name="entity")
app.add_typer(learn.train, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"kgupdate {__version__}")
        raise typer.Exit


@app.callback()
def _configure(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Make the settings of kgupdate.toml the defaults of the command that is run."""
    name, values = context.invoked_subcommand or "", settings.from_file()
    subcommands = getattr(getattr(context.command, "commands", {})[name], "commands", None)
    values.pop("sources", None)  # those are for `watch` alone, which takes tables among them
    if name == "train":
        values.pop("extractor", None)  # that setting says which kind of model to run
    context.default_map = {name: dict.fromkeys(subcommands, values) if subcommands else values}


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_SWEEPS)
    atexit.register(gc.freeze)  # spares the sweep at the exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.getLogger("kgupdate").addHandler(MessageHandler())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that what is half written is cleared away
    try:
        app(prog_name="kgupdate")
    except KgupdateError as error:
        say(f"error: {error}", style="red")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        say(f"error: {error.filename or 'input or output'}: {error.strerror or error}", style="red")
        sys.exit(1)
