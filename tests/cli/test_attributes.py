from pathlib import Path

import pytest

from tests.attributes.conftest import require
from tests.helpers import json_lines, kgupdate, write_lines

ENGLISH = "Dunwich, which has a population of 8,200, lies on the coast."
JAPANESE = "剣岳は標高2999mの山だ。"


def triples(result):
    return [
        tuple(line[key] for key in ("document", "object", "attribute", "value")) for line in json_lines(result.stdout)
    ]


def test_it_prints_triples_and_makes_no_store():
    Path("kgupdate.toml").write_text('store = "kg"\nmodel = "other"\nthreshold = 1\n')
    write_lines("in.jsonl", [{"id": "a", "text": ENGLISH}, {"id": "b", "text": JAPANESE}, {"id": "c"}])
    result = kgupdate("attributes", "in.jsonl", "--language", "EN", status=1)
    assert triples(result) == [("a", "Dunwich", "population", "8,200")]
    assert "line 3" in result.stderr
    assert "Skipped 1 document in another language" in result.stderr
    assert not Path("kg").exists()


def test_shift_jis_into_a_store():
    require("ja")
    Path("in.txt").write_text(JAPANESE, encoding="shift_jis")
    result = kgupdate("attributes", "in.txt", "--language", "ja", "--encoding", "shift_jis", "--store", "kg", "--json")
    [line] = json_lines(result.stdout)
    assert (line["subject_name"], line["value"], line["verdict"]) == ("剣岳", "2999m", "new")


def test_training_the_published_method():
    require("en", "patterns")
    texts = [
        "The capital of France is Paris.",
        "The president of Acme Corp. is John Smith.",
        "The capital of Peru is Lima.",
    ]
    write_lines("in.jsonl", [{"id": str(number), "text": text} for number, text in enumerate(texts)])
    Path("seeds.csv").write_text("object,attribute,value\nFrance,capital,Paris\nAcme Corp.,president,John Smith\n")
    result = kgupdate("train", "attributes", "in.jsonl", "--language", "en", "--seeds", "seeds.csv", "--out", "mine")
    assert "Learnt 2 attributes and 1 pattern" in result.stdout
    found = triples(kgupdate("attributes", "in.jsonl", "--language", "en", "--model", "mine"))
    assert ("2", "Peru", "capital", "Lima") in found


@pytest.mark.parametrize(
    ("flags", "message"), [(["fr"], "'en' or 'ja', not 'fr'"), (["en", "--method", "x"], "'tagger' or 'patterns'")]
)
def test_wrong_choices(flags, message):
    assert message in kgupdate("attributes", "-", "--language", *flags, status=1).stderr
