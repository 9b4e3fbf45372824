"""Run a command of kgupdate, for its time and its peak memory."""

import os
import subprocess
import sys
from pathlib import Path

# A child's peak counts its parent's memory, so a small process stands between.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss // 1_000, file=sys.stderr)
sys.exit(bool(status))
"""


def measured(*arguments: object, out: Path | str = os.devnull) -> tuple[float, int]:
    """Seconds and megabytes."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "kgupdate", *map(str, arguments)]
    with Path(out).open("wb") as file:
        seconds, megabytes = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True).stderr.split()
    return float(seconds), int(megabytes)
