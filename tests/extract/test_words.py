import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgupdate.extract.features import Vocabulary
from kgupdate.extract.language import is_english_prose
from kgupdate.extract.windows import split_words
from kgupdate.extract.words import LINE_BREAK, Words

texts = st.text() | st.lists(st.sampled_from(["Mr", ". ", "A", "b", "\r\n", " ", "🙂", '"', "?"])).map("".join)


def sentences(text):
    words = Words.from_text(text)
    return [words.written(words.sentence(number)).strip() for number in range(len(words.sentence_starts))]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. J. Byrne of Acme Inc. left.", "She was 3.5 years in."],
        ["It was backed by Sens. Ada Byrne and Tom Quist.", "Atty. Gen. Lee agreed."],
        ["He moved to the U.S.", "The rest stayed."],
        ["The peak is 3,776 m.", "Bergen lies below."],
        ['"Who knows?"', "Nobody did."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_soft_hyphen_parts_no_word():
    assert Words.from_text("two organi\u00adzations").forms == ["two", "organi\u00adzations"]


def test_a_headline_is_a_sentence_and_a_wrapped_line_is_not():
    wrapped = "Ada Byrne, who led the ferry company for ten\r\nyears, has left."
    assert sentences(f"Ferry boss quits\r\n{wrapped}") == ["Ferry boss quits", wrapped]


@given(texts)
def test_the_words_are_the_text_without_its_spaces(text):
    words = Words.from_text(text)
    written = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    assert "".join("".join(written).split()) == "".join(text.split())
    assert all(form in (part, LINE_BREAK) for form, part in zip(words.forms, written, strict=True))


@given(texts, st.integers(1, 9))
def test_windows_hold_each_word_once_and_keep_to_their_limit(text, limit):
    words = Words.from_text(text)
    spans = list(split_words(words, np.arange(len(words) + 1), limit))
    assert [word for span in spans for word in range(*span)] == list(range(len(words)))
    assert all(span.end - span.start <= limit for span in spans)


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Ferry boss quits", True),
        ("Ursula von der Leyen is the president of the commission.", True),
        ("Der Schauspieler Hans Weber ist am Montag in Berlin mit 80 Jahren gestorben.", False),
        ("俳優の山田太郎さんが死去した。", False),
        ('ceo = {"name": "Ada Byrne"}; del ceo_name;', False),
        ("ivo marsh, chairman of norvane steel", True),
        ("Presidentti Matti Virtanen kuoli eilen Helsingissä.", False),
        ("Jean Moreau est mort lundi à Paris d'un cancer.", False),
        ("El presidente Juan Morales murió ayer en Madrid.", False),
        ('def ceo(): return Person("Ivo Marsh", title="CEO", employer="Norvane Steel")', False),
        ("Ivo Marsh 12 4 1950 3.5", False),
    ],
)
def test_only_english_prose_is_read(extractor, text, english):
    words, vocabulary = Words.from_text(text), Vocabulary(extractor.folder / "tokenizer.json")
    assert is_english_prose(words, range(len(words)), vocabulary) is english
