"""Parse sentences with GiNZA or spaCy, and keep what patterns need of them."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from itertools import groupby, islice
from typing import TYPE_CHECKING

from kgupdate.attributes.patterns.trees import Phrase, Tree
from kgupdate.attributes.sentences import sentences
from kgupdate.attributes.triples import Term
from kgupdate.errors import extra
from kgupdate.records import Document

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span, Token

_BATCH = 32
_LONGEST_ATTRIBUTE = 3
_ONE_AT_A_TIME = threading.Lock()
# spaCy's entity types are in capitals; the others are GiNZA's.
_TYPES_OF_NAMES = {
    "person": "PERSON Person",
    "organization": """ORG Cabinet Company Company_Group Corporation_Other Family Government International_Organization
        Military Organization_Other Political_Organization_Other Political_Party Pro_Sports_Organization
        Public_Institution Research_Institute School Show_Organization Sports_League Sports_Organization_Other""",
    "place": """FAC GPE LOC NORP Airport Amusement_Park Archaeological_Place_Other Bay Bridge Canal City
        Continental_Region Country County Domestic_Region Facility_Other Geological_Region_Other GOE_Other GPE_Other
        Island Lake Location_Other Mountain Museum Nationality Park Port Postal_Address Province Railroad Region_Other
        River Road Sea Spa Sports_Facility Station Theater Tumulus Tunnel Worship_Place Zoo""",
    "other": """EVENT LAW PRODUCT WORK_OF_ART Aircraft Art_Other Astral_Body_Other Award Book Broadcast_Program Car
        Character Conference Earthquake Event_Other Game Incident_Other Law Magazine Movie Music Name_Other
        Natural_Disaster Newspaper Occasion_Other Planet Product_Other Ship Show Spaceship Train Treaty War Weapon""",
}
_NO_VALUES = frozenset(("Age", "Position_Vocation", "Title_Other"))
_KIND_OF_TYPE = {name: kind for kind, names in _TYPES_OF_NAMES.items() for name in names.split()}


def parsed(document: Document, language: str) -> list[Tree]:
    remaining, trees = sentences(document.content, language), []
    parser = _parsed_by_spacy if language == "en" else _parsed_by_ginza
    while batch := list(islice(remaining, _BATCH)):
        with parser([sentence.text for sentence in batch]) as parses:
            trees += [_tree(*pair) for pair in zip(batch, parses, strict=True)]
    return trees


def _parsed_by_spacy(texts: Sequence[str]) -> AbstractContextManager[list["Span"]]:
    with extra("spacy"):
        from kgupdate.extract.linear import syntax
    return syntax.parsed(texts)


def _parsed_by_ginza(texts: Sequence[str]) -> AbstractContextManager[list["Span"]]:
    with _ONE_AT_A_TIME:
        return nullcontext([doc[:] for doc in ginza().pipe(texts)])


@cache
def ginza() -> "Language":
    with extra("japanese"):
        pipeline: Language = import_module("ja_ginza").load()
    return pipeline


def _tree(sentence: Term, parse: "Span") -> Tree:
    def phrase(span: "Span") -> Phrase:
        term = Term(span.text, sentence.start + span[0].idx, sentence.start + span.end_char)
        return Phrase(term, span.root.i, span.label_, _KIND_OF_TYPE.get(span.label_))

    doc = parse.doc
    entities = [entity for entity in doc.ents if entity.label_ not in _NO_VALUES and not _is_plain_word(entity[0])]
    for entity in entities:
        entity.start += entity[0].tag_ == "DT" and len(entity) > 1
    runs = [list(run) for is_noun, run in groupby(doc, _is_common_noun) if is_noun]
    return Tree(
        sentence=sentence,
        starts=[sentence.start + token.idx for token in doc],
        words=[token.lower_ for token in doc],
        heads=[token.head.i for token in doc],
        roles=[token.dep_ + "".join(f" {c.text}" for c in token.children if c.dep_ == "case") for token in doc],
        entities=[phrase(entity) for entity in entities],
        compounds=[phrase(doc[run[0].i : run[-1].i + 1]) for run in runs],
        nouns=[
            phrase(doc[first.i : last.i + 1])
            for run in runs
            for place, first in enumerate(run)
            for last in run[place : place + _LONGEST_ATTRIBUTE]
        ],
    )


def _is_common_noun(token: "Token") -> bool:
    """Or an adjective on one, as in "prime minister". A title in capitals is tagged as a proper noun."""
    attached = token.pos_ == "ADJ" and token.head.i == token.i + 1 and token.lang_ == "en"
    in_name = token.ent_type_ == "Title_Other" or (token.ent_type_ in _KIND_OF_TYPE and not _is_plain_word(token))
    return (token.pos_ in ("NOUN", "PROPN") or attached) and not in_name


def _is_plain_word(token: "Token") -> bool:
    """GiNZA takes a lone 首都 for a city."""
    following = token.doc[token.i + 1 : token.i + 2]
    alone = token.ent_iob_ == "B" and not any(other.ent_iob_ == "I" for other in following)
    return alone and token.tag_ == "名詞-普通名詞-一般"
