"""Stanford CoreNLP's KBP annotator as a peer. Run as a script, it scores both tools on labelled documents.

python benchmarks/corenlp.py dev-news.jsonl.gz
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kgupdate import Document, Entity, Extractor, Mention
from kgupdate.records import Source
from kgupdate.training.evaluation import Evaluation, judge
from kgupdate.training.labels import LabelledDocument, read_labelled

VERSION = "4.5.10"
_FOLDER = Path(__file__).parents[1] / "build" / "corenlp"
_POM = """<project><modelVersion>4.0.0</modelVersion><groupId>benchmark</groupId><artifactId>peer</artifactId>
<version>1</version><dependencies>{}</dependencies></project>"""
_DEPENDENCY = """<dependency><groupId>edu.stanford.nlp</groupId><artifactId>stanford-corenlp</artifactId>
<version>{}</version><classifier>{}</classifier></dependency>"""
_RELATIONS = {
    "per:title": "title",
    "per:employee_or_member_of": "employeeOf",
    "per:spouse": "spouse",
    "per:children": "child",
    "per:parents": "parent",
    "per:siblings": "sibling",
    "per:date_of_birth": "dateOfBirth",
    "per:date_of_death": "dateOfDeath",
    "per:cause_of_death": "causeOfDeath",
    r"per:(city|stateorprovince|country)_of_birth": "placeOfBirth",
    r"per:(city|stateorprovince|country)_of_death": "placeOfDeath",
    r"per:\w+_of_residence": "residence",
    "per:origin": "nationality",
    "per:schools_attended": "educatedAt",
    "org:founded_by": "foundedBy",
    "org:top_members_employees": "topMember",
    "org:parents": "parentOrganization",
    "org:subsidiaries": "subsidiary",
    r"org:\w+_of_headquarters": "headquarters",
    "org:date_founded": "inception",
}


def annotate(documents: Sequence[Document], *, coreference: bool) -> tuple[list[dict[str, Any]], float]:
    """Its output for each document, and the seconds that it took once its models were loaded."""
    annotators = f"tokenize,pos,lemma,ner,depparse,{'coref,' if coreference else ''}kbp"
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{number}.txt") for number in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_text(document.content, encoding="utf-8")
        Path(scratch, "list").write_text("\n".join(map(str, paths)))
        command = ["java", "-Xmx6g", "-cp", _class_path(), "edu.stanford.nlp.pipeline.StanfordCoreNLP"]
        command += ["-annotators", annotators, "-coref.md.type", "dep", "-ssplit.newlineIsSentenceBreak", "always"]
        command += ["-fileList", "list", "-outputFormat", "json"]
        log = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=True).stderr
        outputs = [json.loads(Path(f"{path}.json").read_bytes()) for path in paths]
    [seconds] = re.findall(r"TOTAL: ([\d.]+) sec", log)
    return outputs, float(seconds)


def _class_path() -> str:
    if not (_FOLDER / "target").exists():
        _FOLDER.mkdir(parents=True, exist_ok=True)
        parts = (_DEPENDENCY.format(VERSION, part) for part in ("", "models", "models-english-kbp"))
        (_FOLDER / "pom.xml").write_text(_POM.format("".join(parts)))
        subprocess.run(["mvn", "-B", "-q", "dependency:copy-dependencies"], cwd=_FOLDER, check=True)
    return str(_FOLDER / "target" / "dependency" / "*")


def _mentions(output: dict[str, Any]) -> Iterator[Mention]:
    for sentence in output["sentences"]:
        for triple in sentence.get("kbp", ()):
            for pattern, relation in _RELATIONS.items():
                if re.fullmatch(pattern, triple["relation"]):
                    # It normalises dates, and the labels have them as written.
                    written = " ".join(token["word"] for token in sentence["tokens"][slice(*triple["objectSpan"])])
                    value = written if "date" in triple["relation"] else triple["object"]
                    yield Mention(Source(""), Entity("", None, (triple["subject"],)), relation, value)


def _shared(labelled: LabelledDocument) -> LabelledDocument:
    facts = (replace(fact, relation=_as_in_kbp(fact.relation)) for fact in labelled.facts)
    judged = frozenset(_RELATIONS.values())
    return replace(labelled, facts=tuple(dict.fromkeys(f for f in facts if f.relation in judged)), judged=judged)


def _as_in_kbp(relation: str) -> str:
    return "employeeOf" if relation == "memberOf" else relation


def main(path: str) -> None:
    labelled, extractor = [_shared(document) for document in read_labelled([path])], Extractor()
    documents = [replace(one.document, entities=None) for one in labelled]
    found = {
        "kgupdate": [[replace(m, relation=_as_in_kbp(m.relation)) for m in extractor.extract(d)] for d in documents],
        f"CoreNLP {VERSION} KBP": [list(_mentions(output)) for output in annotate(documents, coreference=True)[0]],
    }
    for tool, mentions in found.items():
        score = Evaluation([(d, list(judge(d, m))) for d, m in zip(labelled, mentions, strict=True)], 0).score()
        print(f"{tool:22} precision {score.precision:.3f}  recall {score.recall:.3f}  F1 {score.f1:.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
