from pathlib import Path

import pytest

from kgupdate import Entity
from kgupdate.errors import InputError
from kgupdate.sources.tracked import read_tracked
from tests.helpers import write_lines


def test_a_list_of_names_may_have_comments_gaps_and_windows_line_ends():
    Path("track.txt").write_bytes("\ufeff# People\r\n Ada  Byrne \r\n\r\nAcme, Inc.\r\n".encode())
    assert [entity.names for entity in read_tracked("track.txt")] == [("Ada Byrne",), ("Acme, Inc.",)]


def test_records_with_one_id_are_one_entity():
    records = [{"id": "x", "type": "Organisation", "names": ["Acme"]}, {"id": "x", "name": "Acme Inc."}]
    assert read_tracked(write_lines("track.jsonl", records)) == (
        Entity("x", "organization", ("Acme", "Acme Inc."), "global"),
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("track.jsonl", '{"names": ["A"]}\n{"id": "b"}', "line 2: an entity needs 'names'"),
        ("track.txt", "\n", "no entities to track"),
        ("track.csv", "who,where\nAda Byrne,Cork", "no header with the column 'name'"),
    ],
)
def test_a_bad_file_stops_the_run(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_tracked(name)
