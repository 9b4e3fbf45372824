import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.helpers import EXAMPLE, ROOT, lacking


def call(*command, **options):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_wheel_runs_the_main_job_in_a_bare_environment(tmp_path):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    assert sum(entry.file_size for entry in zipfile.ZipFile(wheel).infolist()) < 45_000_000
    call(sys.executable, "-m", "venv", "bare")
    call("bare/bin/pip", "install", wheel)
    assert sum(path.lstat().st_size for path in Path("bare").rglob("*")) < 400_000_000
    assert {"torch", "spacy"}.isdisjoint(p["name"] for p in json.loads(call("bare/bin/pip", "list", "--format=json")))

    assert "Ingrid Solvang: date of death 2026-03-10" in call("bare/bin/kgupdate", "run", EXAMPLE)
    assert "Ingrid Solvang" in call("bare/bin/kgupdate", "query", "recent-deaths")
    assert "is valid" in call("bare/bin/kgupdate", "validate")
    training = ["bare/bin/kgupdate", "train", "labels", ROOT / "labels" / "hard-cases.jsonl.gz", "--out", "model"]
    assert 'pip install ".[train]"' in subprocess.run(training, capture_output=True, text=True).stderr


@pytest.fixture
def compose(tmp_path):
    (tmp_path / "empty.env").touch()  # in place of a developer's .env
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]) and subprocess.run([*command, "version"], capture_output=True).returncode == 0:
            return [*command, "--env-file", tmp_path / "empty.env", "--file", ROOT / "docker-compose.yml", "config"]
    return lacking("checking docker-compose.yml needs Docker Compose")


def test_compose_keeps_the_data_and_listens_on_localhost_alone(compose):
    settings = call(*compose, env=os.environ | {"KGUPDATE_PASSWORD": "mine"})
    assert "127.0.0.1" in settings
    assert "fuseki-data" in settings
    assert "KGUPDATE_PASSWORD: mine" in settings


def test_compose_has_no_default_password(compose):
    result = subprocess.run(compose, capture_output=True, text=True)
    assert result.returncode != 0
    assert "choose a password" in result.stderr
