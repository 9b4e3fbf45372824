import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate.training.wikipedia import markup
from kgupdate.training.wikipedia.infoboxes import Mapping, read_subject


def values(attributes, mapping="extended", kind="birth_name = x"):
    boxes = markup.infoboxes(f"{{{{Short}}}}\n{{{{Infobox x\n| {kind}\n| {attributes}\n}}}}\nText.")
    return [(v.relation, *v.forms) for v in read_subject("Ada Quist (poet)", boxes, Mapping.of(mapping)).values]


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ("birth_date = {{birth date and age|df=yes|1950|3|4}}", [("dateOfBirth", "1950-03-04")]),
        ("death_date = {{Death date and age|2001|12|24|1950|3|4|mf=y}}", [("dateOfDeath", "2001-12-24")]),
        ("death_date = {{death year and age|2001|1950}}", [("dateOfDeath", "2001")]),
        ("dateofbirth = {{birth-date|March 4, 1950}}", [("dateOfBirth", "1950-03-04")]),
        ("death_date = [[24 December]] [[2001]] (aged&nbsp;51)", [("dateOfDeath", "2001-12-24")]),
        ("occupation = {{hlist|Poet|[[Aviator|pilot]]}}", [("title", "Poet"), ("title", "pilot")]),
        ("occupation = {{Plainlist|\n* Poet\n* pilot}}", [("title", "Poet"), ("title", "pilot")]),
        ("occupation = Poet, pilot and cook<ref>{{cite|a=b}}</ref>", [("title", t) for t in ("Poet", "pilot", "cook")]),
        ("occupation = Poet<br />pilot <!-- not cook -->{{cn|date=May}}", [("title", "Poet"), ("title", "pilot")]),
        ("office2 = 3rd [[Mayor of Oslo]]", [("title", "Mayor of Oslo")]),
        ("spouse = {{marriage|[[Bo Lind (actor)|Bo Lind]]|1970|1980|end=div}}", [("spouse", "Bo Lind")]),
        (
            "spouse = {{ubl|{{marriage|Bo Lind|1970}}|Cy Berg (m. 1990)}}",
            [("spouse", "Bo Lind"), ("spouse", "Cy Berg")],
        ),
        ("children = 3, including [[Bo Lind, Jr.]]", []),
        ("alma_mater = [[University of California, Davis]] (BA)", [("educatedAt", "University of California, Davis")]),
        ("birth_place = {{flagicon|NOR}} [[Bergen]], Norway", [("placeOfBirth", "Bergen, Norway", "Bergen")]),
        ("nationality = {{USA}}", [("nationality", "United States")]),
        ("awards = None", []),
    ],
)
def test_the_values_of_an_infobox(attribute, expected):
    assert values(attribute) == expected


def test_the_papers_mapping_has_abstract_relations():
    assert values("spouse = Bo Lind | party = Labour", "paper") == [("relatedPerson", "Bo Lind")]


def test_one_attribute_means_one_thing_of_a_person_and_another_of_a_company():
    attributes = "parent = Acme Group | key_people = [[Bo Lind]] ([[CEO]])<br>Cy Berg, Chairman"
    company = [("parentOrganization", "Acme Group"), ("topMember", "Bo Lind"), ("topMember", "Cy Berg")]
    assert (values(attributes, kind="industry = x"), values(attributes)) == (company, [("parent", "Acme Group")])


def test_a_film_is_no_subject():
    assert read_subject("Up", "{{Infobox film | director = Bo Lind}}", Mapping.of("extended")) is None


def test_only_prose_is_kept():
    page = """{{Infobox x\n| a = {{b|c}}\n}}\n[[File:A.jpg|thumb|Ada Quist in [[Oslo]], on a fine day in May]]
'''Ada Quist''' (born {{birth date|1950|3|4}}) is a [[Poetry|poet]].<ref name="a">Lind, p.&nbsp;3</ref><ref name=b/>
== A heading that is long enough to be a paragraph ==
{|\n| a cell that is long enough to be a paragraph\n|}\n* an item that is long enough to be a paragraph"""
    texts = [markup.plain_text(markup.parse(paragraph)) for paragraph in markup.paragraphs(page)]
    assert texts == ["Ada Quist (born 4 March 1950) is a poet."]


PIECES = (
    "{{ }} [[ ]] | = <ref> </ref> <br> <!-- --> ''' * infobox dob hlist lang spouse born 1950 13 0 ² & ( , Bo".split()
)


@given(st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=30).map("".join))
def test_any_markup_gives_text_and_values_without_an_error(wikitext):
    for paragraph in markup.paragraphs(wikitext):
        assert "<!--" not in markup.plain_text(markup.parse(paragraph))
    boxes = markup.infoboxes(f"{{{{infobox|born={wikitext}|spouse={wikitext}|residence={wikitext}}}}}")
    subject = read_subject("Ada", boxes, Mapping.of("extended"))
    assert subject is None or all(form.strip() for value in subject.values for form in value.forms)
