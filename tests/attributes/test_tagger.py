"""The default method, with the shipped weights. No sentence here is among its training texts."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgupdate.attributes.denials import is_asserted
from kgupdate.attributes.links import Link
from kgupdate.attributes.sentences import sentences
from kgupdate.attributes.tagger import pooled
from kgupdate.extract.words import Span
from kgupdate.records import Document
from kgupdate.training.attributes.evaluation import accuracy
from kgupdate.training.attributes.labels import read_labelled
from tests.attributes.conftest import said, triple

CASES = [
    ("en", "Dunwich, which has a population of 8,200, lies on the coast.", [("Dunwich", "population", "8,200")]),
    ("en", "Borealis chief executive Ann Lind resigned.", [("Borealis", "chief executive", "Ann Lind")]),
    ("en", "Bolivia is a landlocked country. Its capital is Sucre.", [("Bolivia", "capital", "Sucre")]),
    ("en", "Floods hit Aldmoor (population 3,100) on Monday.", [("Aldmoor", "population", "3,100")]),
    (
        "en",
        "Norden's subsidiaries include Altair and Vega Marine.",
        [("Norden", "subsidiaries", "Altair"), ("Norden", "subsidiaries", "Vega Marine")],
    ),
    ("en", "Ann Lind was born in Bergen and lives in Leeds.", []),
    ("en", "Ann Lind is not the chairman of Borealis.", []),
    ("ja", "剣岳は標高2999mの山だ。", [("剣岳", "標高", "2999m")]),
    ("ja", "レーガン米大統領は訪日した。", [("米", "大統領", "レーガン")]),
    ("ja", "ボリビアは南米の内陸国である。首都はスクレ。", [("ボリビア", "首都", "スクレ")]),
    (
        "ja",
        "丸和産業(本社・岐阜市)の井川誠社長が会見した。",
        [("丸和産業", "本社", "岐阜市"), ("丸和産業", "社長", "井川誠")],
    ),
    ("ja", "鈴木花子は京都で生まれた。", []),
    ("ja", "井川誠氏は丸和産業の社長ではない。", []),
    ("ja", "ボリビアの首都はリマではありません。", []),
    ("ja", "井川誠氏が丸和産業の社長に就任する予定だ。", []),
    ("en", "The capital of Bolivia isn't Lima.", []),
]
FACTS = {"en": CASES[0], "ja": CASES[7]}


@pytest.mark.parametrize(("language", "text", "triples"), CASES)
def test_what_a_text_states(finder, language, text, triples):
    assert said(finder(language).extract(text)) == triples


@pytest.mark.parametrize(
    ("text", "parts", "asserted"),
    [
        ("Is Ann Lind the president of Acme?", "Acme|president|Ann Lind", False),
        ("Will Acme president Ann Lind resign?", "Acme|president|Ann Lind", True),
        ("If Ann Lind is the chair of Acme, it will be sold.", "Acme|chair|Ann Lind", False),
        ("If it rains, Ann Lind, the chair of Acme, stays in.", "Acme|chair|Ann Lind", True),
        ("Ann Lind is rumoured to be the new chair of Acme.", "Acme|chair|Ann Lind", False),
        ("Incoming Acme chair Ann Lind spoke.", "Acme|chair|Ann Lind", False),
        ("Norway will have a population of 6 million.", "Norway|population|6 million", False),
        ("Acme does not have a revenue of $5 billion.", "Acme|revenue|$5 billion", False),
        ("Acme's revenue fell by $5 billion.", "Acme|revenue|$5 billion", False),
        ("Acme's revenue fell to $5 billion.", "Acme|revenue|$5 billion", True),
        ("丸和の次期社長の井川誠氏が会見した。", "丸和|社長|井川誠", False),
        ("井川誠氏は丸和の社長なのか。", "丸和|社長|井川誠", False),
        ("井川誠氏は岡山県知事に立候補した。", "岡山県|知事|井川誠", False),
        ("丸和の売上高は50億円を見込む。", "丸和|売上高|50億円", False),
        ("津山市の人口は3000人減少した。", "津山市|人口|3000人", False),
        ("津山市の人口は9万人に減少した。", "津山市|人口|9万人", True),
    ],
)
def test_only_what_a_sentence_asserts_counts(text, parts, asserted):
    assert is_asserted(triple(text, parts)) is asserted


def test_names_have_kinds(finder):
    [found] = finder("en").extract("French President Jacques Chirac spoke on Monday.")
    assert (found.object_kind, found.value_kind) == ("place", "person")


@pytest.mark.parametrize("language", FACTS)
def test_offsets_count_code_points_from_the_title(finder, language):
    document = Document("d", f"\n{FACTS[language][1]}\r\n", title="🏔 𠮷")
    [found] = finder(language).extract(document)
    assert [document.content[term.start : term.end] for term in found.terms] == list(FACTS[language][2][0])
    assert document.content[found.sentence_start :].rstrip() == found.sentence == FACTS[language][1]


@pytest.mark.parametrize(("language", "filler"), [("en", "and the rain went on "), ("ja", "雨が降り続いて")])
def test_text_beyond_the_tokenizers_limit(finder, language, filler):
    _, fact, triples = FACTS[language]
    endless = filler * (50_000 // len(filler.encode()))
    assert said(finder(language).extract(f"{fact}\n\n{endless}\n\n{fact}")) == 2 * triples


@pytest.mark.parametrize("language", FACTS)
def test_each_statement_is_found_once_across_windows(finder, language):
    _, fact, triples = FACTS[language]
    pause = {"en": " It rained all week, and the roads were closed. ", "ja": "その週は雨が続き、道路は閉鎖された。"}
    assert said(finder(language).extract((fact + pause[language]) * 20)) == 20 * triples


ODD_TEXT = st.lists(
    st.sampled_from(["Acme", "の", "。", " ", "\n", "\r", "\0", "\ud83d", "㍿", "ﷺ", "…", "ｶﾞ", "¶", "."])
)


@pytest.mark.parametrize("language", FACTS)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(text=ODD_TEXT.map("".join) | st.text())
def test_any_text_can_be_read(finder, language, text):
    whole = f"{text}\n\n{FACTS[language][1]}"
    for found in finder(language).extract(whole):
        assert all(whole[term.start : term.end] == term.text for term in found.terms)
    covered = {place for sentence in sentences(text, language) for place in range(sentence.start, sentence.end)}
    assert covered >= {place for place, character in enumerate(text) if character.isalnum()}


def test_mentions_of_one_name_share_their_score():
    words = "Ann Lind and Bo Lind 's son Tom".split()
    ann, lind, bo, son, tom = Span(0, 2), Span(4, 5), Span(3, 4), Span(6, 7), Span(7, 8)
    links = [Link(owner, son, tom, 1, owned) for owner, owned in ((lind, 0.25), (ann, 0.5), (bo, 0.125))]
    scores = pooled(links, lambda span: set(words[slice(*span)]))
    assert [(link.object, score) for link, score in scores] == [(ann, 0.75), (bo, 0.125)]


def test_a_worker_gets_the_extractor_without_its_model(finder):
    _, fact, triples = FACTS["en"]
    finder("en").extract(fact)
    assert len(sent := pickle.dumps(finder("en"))) < 1_000
    assert said(pickle.loads(sent).extract(fact)) == triples


@pytest.mark.parametrize(("language", "least_recall"), [("en", 0.38), ("ja", 0.43)])
def test_accuracy_stays_near_what_the_docs_say(finder, labels, language, least_recall):
    texts = read_labelled([labels / f"dev-attributes-{language}.jsonl.gz"])
    precision, recall = accuracy(texts, (finder(language).extract(text.document) for text in texts))
    assert precision >= 0.68
    assert recall >= least_recall
