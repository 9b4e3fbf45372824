"""The extractor in a spaCy pipeline: `nlp.add_pipe("kgupdate")`. spaCy imports this module by its entry point."""

from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

if TYPE_CHECKING:
    from kgupdate.extract.extractor import Extractor


@Language.factory("kgupdate", default_config={"model": None, "track": None, "threshold": None})
def make_component(
    nlp: Language, name: str, model: str | None, track: str | list[str] | None, threshold: float | None
) -> "Extractor":
    from kgupdate.extract.extractor import Extractor

    _declare_extensions()
    return Extractor(model=model, track=track, threshold=threshold)


def _declare_extensions() -> None:
    for name in ("facts", "date"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)


def annotate(doc: Doc, extractor: "Extractor") -> Doc:
    """`doc._.facts` are mention lines and not `Mention`s, so that the `Doc` can still be serialised."""
    from kgupdate.sources.articles import document_from_record
    from kgupdate.sources.mentions import mention_line

    _declare_extensions()
    mentions = extractor.extract(document_from_record({"text": doc.text, "date": str(doc._.date or "")}))
    doc._.facts = [mention_line(mention) for mention in mentions]
    spans = (doc.char_span(m["start"], m["end"], m["relation"], alignment_mode="expand") for m in doc._.facts)
    doc.spans["facts"] = [span for span in spans if span is not None]
    return doc
