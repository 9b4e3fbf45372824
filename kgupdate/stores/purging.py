"""Remove deleted text from an embedded store's files. Oxigraph never forgets a string, so a copy takes its place."""

import re
import shutil
from pathlib import Path

import pyoxigraph

SNAPSHOTS = "snapshots"
PURGE_PENDING = "purge-pending"
_ROCKSDB_FILE = r"CURRENT|IDENTITY|LOCK|LOG(\.old\.\d+)?|(MANIFEST|OPTIONS)-\d+|(bulk-)?\d+\.(sst|log|blob)"
_OUR_FILE = re.compile(rf"{_ROCKSDB_FILE}|{SNAPSHOTS}|{PURGE_PENDING}|catalogue\.sqlite.*")


def clean_copy(store: pyoxigraph.Store, folder: Path) -> Path:
    """A folder beside the store's, with its quads and with any files that the user keeps there."""
    copy = folder.with_name(f"{folder.name}.being-purged")
    shutil.rmtree(copy, ignore_errors=True)  # left by a purge that was killed
    try:
        copy.mkdir(mode=0o700)
        pyoxigraph.Store(copy).bulk_extend(store)
        shutil.copytree(folder, copy, symlinks=True, ignore=_our_files, dirs_exist_ok=True)
    except BaseException:
        shutil.rmtree(copy, ignore_errors=True)
        raise
    return copy


def swap(folder: Path, copy: Path) -> None:
    """The store in `folder` must be closed, since an open one writes to its path, whatever is there by then."""
    pyoxigraph.Store(folder)  # opening it proves that it is
    replaced = _set_aside(folder)
    if (replaced / "CURRENT").exists():
        shutil.rmtree(replaced)
    folder.rename(replaced)
    copy.rename(folder)
    shutil.rmtree(replaced)


def undo_unfinished_swap(folder: Path) -> None:
    if not folder.exists() and (_set_aside(folder) / "CURRENT").exists():
        _set_aside(folder).rename(folder)


def _set_aside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.replaced")


def _our_files(folder: str, names: list[str]) -> list[str]:
    return list(filter(_OUR_FILE.fullmatch, names)) if "CURRENT" in names else []
