"""A coverage-guided fuzzer for the parsers and serialisers. The test suite runs only its seeds.

    pip install atheris
    python -m tests.fuzz dates -max_total_time=60

The flags are libFuzzer's. It stops at the first fault, and saves that input as `crash-...` in the current folder.
Give such a file in place of the flags to run it again.
"""

import logging
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["kgupdate"]):
    from tests.fuzz.targets import TARGETS

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"give one of these targets: {', '.join(TARGETS)}")
    logging.disable()
    program, name, *arguments = sys.argv
    check, seeds = TARGETS[name]
    for seed in seeds:  # so that the modules which are imported on first use are instrumented too
        check(seed)

with TemporaryDirectory(prefix="kgupdate-corpus-") as scratch:
    corpus, dictionary = Path(scratch, "corpus"), Path(scratch, "words")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    # Coverage can't see into a regular expression, so the seeds' words are offered whole.
    words = {word for seed in seeds for word in re.findall(rb"[A-Za-z]{1,30}|[^A-Za-z ]{1,6}", seed)}
    dictionary.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in sorted(words)))
    replays = any(not argument.startswith("-") for argument in arguments)
    atheris.Setup(
        [program, "-timeout=20", f"-dict={dictionary}", *arguments, *([] if replays else [str(corpus)])], check
    )
    atheris.Fuzz()
