"""The manual's examples run as they are written, and its links lead somewhere."""

import gzip
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.helpers import EXAMPLE, ROOT, lacking
from tests.servers import free_port

DOCS = ROOT / "docs"
PAGES = [*ROOT.glob("*.md"), *sorted(DOCS.glob("*.md"))]
NEXT = "=== next command ==="


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


@pytest.fixture
def clone(monkeypatch):
    """A folder with the examples, and this checkout's `kgupdate` on the path."""
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("kg", "restored"))
    program = Path("bin/kgupdate").absolute()
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m kgupdate "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)


def run_in_one_shell(commands):
    """What each command prints, messages included."""
    script = f"\necho '{NEXT}'\n".join(commands)
    with Path("printed").open("w+", encoding="utf-8") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        shell = subprocess.Popen(["bash", "-eo", "pipefail", "-c", script], start_new_session=True, **streams)
        try:
            status = shell.wait(timeout=300)
        finally:
            with suppress(ProcessLookupError):  # a failure may leave a server running
                os.killpg(shell.pid, signal.SIGKILL)
        output.seek(0)
        printed = output.read().split(NEXT)
    assert status == 0, f"$ {commands[len(printed) - 1]}\n{printed[-1]}"
    return printed


def shows(printed, shown):
    """`...` stands for anything, and the widths of columns don't matter."""
    parts = (re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(".*".join(parts), " ".join(printed.split())) is not None


def follow(tutorial):
    """In its `console` blocks, a command follows `$ `, and its output follows the command."""
    port = free_port()
    session = "".join(blocks(DOCS / f"tutorial-{tutorial}.md", "console"))
    session = re.sub(r"(?<=--port )8000|(?<=localhost:)8000|(?<=127.0.0.1:)8000", str(port), session)
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert steps
    until_it_serves = f" until curl -s -o /dev/null localhost:{port}; do kill -0 $!; sleep 0.1; done"
    commands = [command + until_it_serves * command.endswith("&") for command, _ in steps]
    for (command, shown), printed in zip(steps, run_in_one_shell(commands), strict=True):
        assert shows(printed, shown), f"$ {command}\n{printed}"


def test_the_maintainers_tutorial(clone, store, monkeypatch):
    monkeypatch.setenv("KGUPDATE_STORE", store)
    follow("maintainer")


def test_the_publishers_tutorial(clone):
    if not shutil.which("curl"):
        lacking("the tutorial uses curl")
    follow("publisher")


def test_the_wikibase_tutorial(clone):
    follow("wikibase")


def test_the_readme_with_fuseki(clone, empty_fuseki):
    """Installing is left to test_packaging.py."""
    readme = ROOT / "README.md"
    script = "".join(blocks(readme, "sh")).replace("http://localhost:3030/kg", shlex.quote(empty_fuseki.login_url))
    commands = re.findall(r"(?:^|\.venv/bin/)(kgupdate .*)", script, re.MULTILINE)
    Path("my-articles.jsonl.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes()))
    printed = run_in_one_shell(commands)
    assert shows(printed[0], f"...{blocks(readme, '')[0]}..."), printed[0]


@pytest.mark.parametrize("example", blocks(DOCS / "python.md", "python"), ids=lambda example: example.split("\n")[0])
def test_the_python_examples(clone, example, capsys):
    if "import spacy" in example and find_spec("spacy") is None:
        lacking("the example needs the 'spacy' extra")
    exec(example, {})
    assert "cancer" in capsys.readouterr().out


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = (parsed[at + 1] for at, token in enumerate(parsed) if token.type == "heading_open")
    texts = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def local_links(page):
    """Each as a path and an anchor."""
    for part in (part for token in tokens(page) for part in token.children or ()):
        link = urlsplit(part.attrs.get("href") or part.attrs.get("src") or "")
        if not link.scheme and (link.path or link.fragment):
            yield (page.parent / unquote(link.path)).resolve() if link.path else page, unquote(link.fragment)


def test_every_link_resolves():
    known = {page: anchors(page) for page in PAGES}
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in known.get(target, ()))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {target for target, _ in local_links(ROOT / "README.md")}
    assert [page.name for page in DOCS.glob("*.md") if page not in listed] == []
