"""Real feeds, pages and crawls."""

import json
import re
from collections import Counter
from statistics import mean

import pytest

from kgupdate import read_documents

GARBLED = re.compile(r"Ã[\x80-\xbf]|â€|\ufffd|</(p|a|div)>|&(amp|nbsp|quot);")


@pytest.fixture
def samples(labels):
    return labels.parent / "formats"


def test_every_feed_and_crawl_reads_cleanly(samples):
    for path in [*samples.glob("feeds/*"), *samples.glob("warc/*")]:
        documents = list(read_documents(path))
        assert documents, path
        assert len({document.id for document in documents}) == len(documents), path
        assert not [document.id for document in documents if GARBLED.search(document.content)], path


def test_documents_in_other_languages_are_told_from_english_ones(samples, extractor):
    def share_known(*names):
        documents = read_documents([samples / "feeds" / name for name in names])
        return mean(map(extractor.knows_language, documents))

    assert share_known("guardian.rss", "scriptingNews.rss", "bio.rdf", "large_rss.xml", "rss-1.rss") == 1
    assert share_known("aktuality.rss", "encoding.rss", "heise.atom", "kc0011.rss", "urdu_UTF8.xml") < 0.02


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def test_pages_give_their_article_and_date(samples):
    precisions, recalls = [], []
    for name, truth in json.loads((samples / "html" / "ground-truth.json").read_text()).items():
        [document] = read_documents(samples / "html" / name)
        assert document.title
        assert document.date == truth.get("date", document.date or "a date")
        if "articleBody" in truth:
            found, wanted = shingles(document.text), shingles(truth["articleBody"])
            precisions.append((found & wanted).total() / found.total())
            recalls.append((found & wanted).total() / wanted.total())
    assert min(mean(precisions), mean(recalls)) > 0.97
