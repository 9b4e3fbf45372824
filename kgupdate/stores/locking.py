"""Keep writers out of a store that is only read. Oxigraph takes no lock then, and promises nothing if one comes."""

import os
import sys
from pathlib import Path


class ReadersLock:
    """A share in the lock that RocksDB takes whole to write, so it needs no permission to write."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "LOCK"
        self._descriptor: int | None = None

    def acquire(self) -> bool:
        """False while a writer has the store. A copy without the file has never had one."""
        if sys.platform != "win32" and self._path.exists():
            import fcntl

            if self._descriptor is None:
                self._descriptor = os.open(self._path, os.O_RDONLY)
            try:
                fcntl.lockf(self._descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                return False
        return True

    def release(self) -> None:
        """This frees every lock of the process on the file, so it must wait until the store is closed."""
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
