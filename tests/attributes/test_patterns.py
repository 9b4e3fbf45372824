"""The published method, step by step."""

import gzip
from math import log2
from pathlib import Path

import pytest

from kgupdate.attributes.extractor import AttributeExtractor
from kgupdate.attributes.patterns.matching import Match, Matcher, filtered, settled
from kgupdate.attributes.patterns.model import PATTERNS, PatternModel
from kgupdate.attributes.patterns.parsing import parsed
from kgupdate.attributes.patterns.scores import Counts, Pair, suitability
from kgupdate.attributes.triples import Term, Triple
from kgupdate.errors import InputError, ModelError
from kgupdate.records import Document
from kgupdate.sources.origin import ReadOptions
from kgupdate.training.attributes.labels import Statement, locate, read_seeds
from kgupdate.training.attributes.patterns import mine_attributes, train_attributes
from tests.attributes.conftest import require, said

CORPUS = {
    "en": [
        "The capital of France is Paris.",
        *(f"The population of {place} grew." for place in ("Spain", "Italy", "Poland")),
        "The weather of Spain changed.",
    ],
    "ja": ["フランスの首都はパリだ。", *(f"{place}の人口が増えた。" for place in ("スペイン", "イタリア", "ドイツ"))],
}
SEEDS = {"en": "France,capital,Paris", "ja": "フランス,首都,パリ"}


def trained(language, seed=None):
    require(language, "patterns")
    Path("seeds.csv").write_text(f"object,attribute,value\n{seed or SEEDS[language]}\n", encoding="utf-8")
    documents = [Document(str(number), text) for number, text in enumerate(CORPUS[language])]
    return train_attributes(documents, "seeds.csv", "model", language=language)


@pytest.mark.parametrize(
    ("language", "text", "triple"),
    [
        ("en", "The population of Norway is 5 million.", ("Norway", "population", "5 million")),
        ("ja", "カナダの首都はオタワだ。", ("カナダ", "首都", "オタワ")),
    ],
)
def test_a_pattern_from_one_seed_finds_other_triples(language, text, triple):
    assert trained(language) == PatternModel.read(Path("model"))
    matches = Matcher(PatternModel.read(Path("model"))).matches(parsed(Document("d", text), language))
    assert said(match.triple for match in matches) == [triple]


@pytest.mark.parametrize(("language", "noun"), [("en", "population"), ("ja", "人口")])
def test_attributes_are_the_nouns_that_several_names_have(language, noun):
    require(language, "patterns")
    assert mine_attributes(parsed(Document("d", "\n".join(CORPUS[language])), language)) == {noun}


def test_pairs_are_counted_beyond_the_seeds():
    assert trained("en").objects.pairs[Pair("spain", "GPE", "population")] == 1


def test_the_score_is_smoothed_by_class():
    pairs = {("oslo", "GPE", "mayor"): 1, ("rome", "GPE", "area"): 9, ("ann", "", "son"): 90}
    counts = Counts({Pair(*pair): count for pair, count in pairs.items()})
    seen, unseen = 0.7 * 0.01 + 0.3 * 0.01 * 0.1, 0.3 * 0.09 * 0.1
    expected = {"mayor": seen * log2(seen / (0.01 * 0.01)), "area": unseen * log2(unseen / (0.01 * 0.09))}
    assert suitability("oslo", "GPE", counts) == pytest.approx(expected)
    assert suitability("oslo", "", counts) == pytest.approx({"mayor": 0.007 * log2(70)})


def test_the_filter_keeps_the_top_five_and_the_higher_score_settles_roles():
    acme, chief, ann, bo = (Term(text, place, place + 1) for place, text in enumerate(("Acme", "chief", "Ann", "Bo")))
    right, reverse, second, sixth = (
        Match(Triple(owner, chief, value, 0.5, "", 0), score, rank)
        for owner, value, score, rank in ((acme, ann, 3, 1), (ann, acme, 2, 1), (acme, bo, 1, 5), (bo, ann, 1, 6))
    )
    assert filtered([reverse, right, second, sixth]) == [reverse, right, second]
    assert settled([reverse, right, second]) == [right, second]


@pytest.mark.parametrize(
    ("language", "text", "triple"),
    [
        ("en", "French President Jacques Chirac spoke.", ("French", "President", "Jacques Chirac")),
        ("ja", "大阪府の橋下徹知事は会見した。", ("大阪府", "知事", "橋下徹")),
    ],
)
def test_the_shipped_patterns(finder, language, text, triple):
    assert said(finder(language, "patterns").extract(text)) == [triple]


def test_the_encoding_holds_for_the_seeds_too():
    require("ja", "patterns")
    Path("seeds.csv").write_text(f"object,attribute,value\n{SEEDS['ja']}\n", encoding="shift_jis")
    Path("corpus.txt").write_text(CORPUS["ja"][0], encoding="shift_jis")
    options = ReadOptions(encoding="shift_jis")
    assert train_attributes("corpus.txt", "seeds.csv", "model", language="ja", options=options).attributes == {"首都"}


def test_seeds_that_the_corpus_lacks():
    with pytest.raises(InputError, match=r"seeds\.csv: no sentence"):
        trained("en", "Peru,capital,Lima")


def test_a_model_of_another_language_or_a_damaged_one():
    trained("en")
    with pytest.raises(ModelError, match="for the language 'en', not 'ja'"):
        AttributeExtractor("ja", model="model").extract("")
    with pytest.raises(ModelError, match=r"has no tagger\.onnx"):
        AttributeExtractor("en", model="model", method="tagger")
    Path("model", PATTERNS).write_bytes(gzip.compress(b"{}"))
    with pytest.raises(ModelError, match="is damaged"):
        AttributeExtractor("en", model="model").extract("")


@pytest.mark.parametrize(
    "content",
    [
        "My seeds\nValue;Object;Attribute\n\nLima; Peru;capital\n",
        '{"object": "Peru", "attribute": "capital", "value": "Lima"}\n',
        '{"id": "1", "text": "…", "triples": []}\n{"triples": [["Peru", "capital", "Lima"]]}\n',
    ],
)
def test_forms_of_seeds(content):
    Path("seeds").write_text(content, encoding="utf-8")
    assert read_seeds("seeds") == [("Peru", "capital", "Lima")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("object,attribute,value\nPeru,,Lima\n", "line 2: the field 'attribute' is missing"),
        ('{"triples": [["Peru", "capital"]]}\n', "line 1: the field 'triples' must be"),
        ("", "no seeds"),
    ],
)
def test_bad_seeds(content, message):
    Path("seeds").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_seeds("seeds")


def test_a_triple_is_located_at_its_closest_whole_words():
    text = "Ann met a person. Later Anna saw Ann's son Tom."
    terms = locate(Statement("Ann", "son", "Tom"), Term(text, 100, 100 + len(text)))
    assert [term.start - 100 for term in terms] == [text.index("Ann's"), text.index("son Tom"), text.index("Tom")]
