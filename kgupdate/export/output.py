"""Write a file whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from kgupdate.errors import InputError
from kgupdate.sources.files import FilePath


@contextmanager
def written(path: FilePath) -> Iterator[BinaryIO]:
    """Compressed if its name says so. Last night's backup stays until the new one is complete."""
    target = Path(path).expanduser()
    is_special = target.exists() and not target.is_file()  # a pipe or a device can't be replaced
    final = target.resolve()
    draft = target if is_special else final.with_name(f".{secrets.token_hex(4)}-unfinished{target.suffix.lower()}")
    try:
        with xopen(draft, "wb", threads=0) as stream:
            if final.is_file():
                shutil.copymode(final, draft)
            yield stream
        if not is_special:
            draft.replace(final)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: can't be written: {error.strerror or error}") from error
    finally:
        if not is_special and draft.exists():
            draft.unlink()
