"""How long each export of an embedded store takes, and a restore, with the peak memory of each command.

python benchmarks/exporting.py STORE [FORMAT...]

Oxigraph's own dump is the floor for a backup.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FORMATS = ["nquads", "turtle", "csv", "nanopub"]
DUMP = "import sys, pyoxigraph as o; o.Store(sys.argv[1]).dump(sys.argv[2], o.RdfFormat.N_QUADS)"


def measure(name, *arguments):
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    said = process.stdout.read().decode().splitlines()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("\n".join(said))
    print(
        f"{name:16}{time.perf_counter() - start:6.1f} s {usage.ru_maxrss // 1024:5} MB  {''.join(said[-1:])}",
        flush=True,
    )


def main(store, *formats):
    with tempfile.TemporaryDirectory() as folder:
        for name in formats or FORMATS:
            out = Path(folder, f"export.{name}")
            measure(name, "-m", "kgupdate", "export", "--store", store, "--out", out)
            if name == "nquads":
                measure("Oxigraph's dump", "-c", DUMP, store, Path(folder, "dump.nq"))
                measure("restore", "-m", "kgupdate", "load", out, "--store", Path(folder, "copy"))


if __name__ == "__main__":
    main(*sys.argv[1:])
