"""Time a call, or a command of kgupdate with its peak memory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

# A child's peak counts its parent's memory, so a small process stands between.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss // 1_000, file=sys.stderr)
sys.exit(bool(status))
"""


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measured(*arguments: object, out: Path | str = os.devnull) -> tuple[float, int]:
    """Seconds and megabytes."""
    return measured_python("-m", "kgupdate", *arguments, out=out)


def measured_python(*arguments: object, out: Path | str = os.devnull) -> tuple[float, int]:
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    with Path(out).open("wb") as file:
        seconds, megabytes = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True).stderr.split()
    return float(seconds), int(megabytes)
