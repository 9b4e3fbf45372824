"""How long each export of an embedded store takes, and a restore, with the peak memory of each command.

python benchmarks/exporting.py STORE [FORMAT...]

Oxigraph's own dump is the floor for a backup.
"""

import sys
import tempfile
from pathlib import Path

from commands import measured_python

FORMATS = ["nquads", "turtle", "csv", "nanopub"]
DUMP = "import sys, pyoxigraph as o; o.Store(sys.argv[1]).dump(sys.argv[2], o.RdfFormat.N_QUADS)"


def measure(name, *arguments):
    seconds, megabytes = measured_python(*arguments)
    print(f"{name:16}{seconds:6.1f} s {megabytes:5} MB", flush=True)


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
