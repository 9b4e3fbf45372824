"""A real Fuseki on loopback, from Maven."""

import os
import re
import shutil
import socket
import subprocess
import time
from urllib.parse import quote

from filelock import FileLock

from kgupdate.stores import open_store
from tests.helpers import ROOT, lacking

PASSWORD = "p@ss, w\\ord:é"
VERSION = re.search(r"FUSEKI_VERSION=(\S+)", (ROOT / "fuseki" / "Dockerfile").read_text())[1]


def fuseki_jar():
    if not (shutil.which("java") and shutil.which("mvn")):
        lacking("Fuseki needs Java 17 and Maven")
    jar = ROOT / "build" / f"jena-fuseki-server-{VERSION}.jar"
    jar.parent.mkdir(exist_ok=True)
    with FileLock(jar.with_suffix(".lock")):  # tests run in several processes
        if not jar.exists():
            copy = ["dependency:copy", f"-Dartifact=org.apache.jena:jena-fuseki-server:{VERSION}"]
            subprocess.run(["mvn", "-B", "-q", *copy, f"-DoutputDirectory={jar.parent}"], check=True)
    return jar


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Fuseki:
    def __init__(self, command, folder, environment=None, arguments=()):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/kg"
        self.login_url = self.url.replace("//", f"//kgupdate:{quote(PASSWORD, safe='')}@")
        self._command = [*command, "--localhost", f"--port={self.port}", *arguments]
        self._folder, self._environment = folder, os.environ | (environment or {})

    @classmethod
    def as_shipped(cls, jar, folder):
        environment = {"FUSEKI_JAR": str(jar), "KGUPDATE_USER": "kgupdate", "KGUPDATE_PASSWORD": PASSWORD}
        return cls(["sh", str(ROOT / "fuseki" / "start")], folder, environment)

    @classmethod
    def with_arguments(cls, jar, folder, *arguments):
        return cls(["java", "-cp", str(jar), "org.apache.jena.fuseki.main.cmds.FusekiMainCmd"], folder, None, arguments)

    def __enter__(self):
        log = self._folder / "fuseki.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, env=self._environment, stdout=output, stderr=output
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(f"Fuseki did not start:\n{log.read_text()}")

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def clear(self):
        open_store(self.login_url).update("DROP ALL")
