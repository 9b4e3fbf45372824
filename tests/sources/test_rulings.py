from pathlib import Path

import pytest

from kgupdate.errors import InputError
from kgupdate.sources.rulings import read_rulings


def read(text):
    Path("decided").write_bytes(text.encode())
    return [(ruling.fact, ruling.action, ruling.value) for ruling in read_rulings("decided")]


@pytest.mark.parametrize(
    "text",
    [
        'fact,decision,new_value\nf1,accept,\nf2,,\nf3,correct,"Oslo, Norway"\n',
        "\ufeffMy decisions;;\r\n;;\r\nDecision ;New value;FACT\r\n Yes ;;f1\r\n;;\r\n;Oslo, Norway;f3",
        "fact\tdecision\tnew-value\tnote\rf1\tA\rf3\tc\tOslo, Norway\tsee map\r",
        '\n{"fact": "f1", "decision": "Accepted"}\n{"fact": "f2", "decision": null}\n'
        '{"fact": "f3", "new_value": "Oslo, Norway"}\n',
    ],
)
def test_files_as_people_save_them(text):
    assert read(text) == [("f1", "accept", None), ("f3", "correct", "Oslo, Norway")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fact,verdict\nf1,accept\n", "decided: no header with the columns 'fact' and 'decision'"),
        ("fact,decision\n\nf1,maybe\n", "decided, line 3: .* not 'maybe'"),
        ("fact,decision\nf1,correct\n", "line 2: a correction needs"),
        ("fact,decision,new_value\nf1,reject,poet\n", "must be 'correct'"),
        ("fact,decision,new_value\nf1,correct,Oslo, Norway\n", "line 2: more cells than the header"),
        ("fact,decision,Decision\n", "two columns"),
        ('{"decision": "accept"}', "line 1: the field 'fact' is missing"),
    ],
)
def test_a_fault_names_its_place_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
