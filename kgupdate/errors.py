"""The errors that a user can act on. Each message names the place and the cause."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_ERRORS_KEPT = 1_000


class KgupdateError(Exception):
    """The base of every error that the command line shows without a traceback."""


class InputError(KgupdateError):
    """A file, a line or an argument can't be used."""


@contextmanager
def at_place(place: str) -> Iterator[None]:
    """Put the place before the cause."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


class AmbiguousDateError(InputError):
    """A date like 03/04/2021 could have the day or the month first."""


class FetchError(InputError):
    """A URL can't be had. One that is `passing` may be had later, after `wait` seconds if the server said so."""

    def __init__(self, message: str, *, passing: bool = False, wait: float = 0) -> None:
        super().__init__(message)
        self.passing, self.wait = passing, wait


class ModelError(KgupdateError):
    """A model folder is missing, damaged or of a later format."""


class MissingExtraError(KgupdateError):
    def __init__(self, extra: str, module: str | None) -> None:
        super().__init__(
            f"this needs {module}, which comes with the '{extra}' extra. "
            f'In a clone of kgupdate, run: pip install ".[{extra}]"'
        )


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Put around imports that need this extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(name, error.name) from None


class ClusterError(KgupdateError):
    """A Dask scheduler can't be reached, or its workers can't do a task."""


class NotFoundError(KgupdateError):
    """The store holds no such entity or fact."""


class StoreError(KgupdateError):
    """The store can't be reached, or refused a request."""


class StoreInUseError(StoreError):
    """Another process has the embedded store open."""


class QueryError(StoreError):
    """The store could not parse a query."""


ErrorHandler = Callable[[InputError], None]


def raise_error(error: InputError) -> None:
    """The strict `ErrorHandler`: stop at the first bad record."""
    raise error


@dataclass(slots=True)
class ErrorLog:
    """Its `report` is the lenient `ErrorHandler`: log a bad record, and go on."""

    skipped: int = 0
    errors: list[InputError] = field(default_factory=list)
    """The first thousand."""

    def report(self, error: InputError) -> None:
        logging.getLogger("kgupdate").error("%s", error)
        self.skipped += 1
        if len(self.errors) < _ERRORS_KEPT:
            self.errors.append(error)
