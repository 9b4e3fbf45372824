"""A real Fuseki on loopback, from Maven."""

import re
import shutil
import subprocess
from urllib.parse import quote

from filelock import FileLock

from tests.helpers import ROOT, lacking
from tests.servers import Server, free_port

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


class Fuseki(Server):
    def __init__(self, command, folder, environment=None, arguments=()):
        port = free_port()
        super().__init__([*command, "--localhost", f"--port={port}", *arguments], folder, port, "/kg", environment)
        self.login_url = self.url.replace("//", f"//kgupdate:{quote(PASSWORD, safe='')}@")

    @classmethod
    def as_shipped(cls, jar, folder):
        environment = {"FUSEKI_JAR": str(jar), "KGUPDATE_USER": "kgupdate", "KGUPDATE_PASSWORD": PASSWORD}
        return cls(["sh", str(ROOT / "fuseki" / "start")], folder, environment)

    @classmethod
    def with_arguments(cls, jar, folder, *arguments):
        return cls(["java", "-cp", str(jar), "org.apache.jena.fuseki.main.cmds.FusekiMainCmd"], folder, None, arguments)
