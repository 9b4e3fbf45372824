"""Teach the shipped extractor further relations.

They get a head of their own over the frozen encoder, so the built-in ones can't be forgotten. It starts as a copy of
the shipped head, which already knows how to tell whom a word is said of.
"""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from kgupdate.entities.finder import NameFinder
from kgupdate.extract.manifest import ADDED_HEAD, ENCODER, GATE, HEAD, MANIFEST, TOKENIZER
from kgupdate.extract.model import Model
from kgupdate.extract.naming import name_entities
from kgupdate.extract.windows import tagged_names
from kgupdate.extract.words import Words
from kgupdate.ontology import Relation
from kgupdate.records import Entity, digest
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.training.augment import Augmenter
from kgupdate.training.examples import Example, build_example, split_long
from kgupdate.training.export import export_head
from kgupdate.training.labels import LabelledDocument, read_labelled
from kgupdate.training.network import Head
from kgupdate.training.stored_weights import read_weights

_FEW_PASSAGES = 600
"""Fewer that state a fact are made up to this number by copies with other names."""
_PASSAGES_PER_STEP = 8
_LOWER_LAYER = 2
_EPOCHS = 6
_MAX_PASSAGES_SEEN = 4_000
_RATE = 1e-3
_OUTPUT_RATE = 1e-2
_DROPOUT = 0.2

OnStep = Callable[[int, int, float], None]


class _Encoded(NamedTuple):
    vectors: Tensor
    example: Example


def background(passages: Sequence[LabelledDocument], relations: Sequence[Relation]) -> list[LabelledDocument]:
    """Ordinary news, as examples of no fact. A head that has seen only musicians takes any odd noun for an instrument.

    Those that hold one of the known values are left out, since they may well state the relation.
    """
    judged = frozenset(relation.name for relation in relations)
    forms = {form for passage in passages for fact in passage.facts if fact.relation in judged for form in fact.forms}
    values = NameFinder(Entity(form, None, (form.lower(),)) for form in forms)
    texts = read_labelled([Path(__file__).with_name("background.jsonl.gz")])
    silent = (text for text in texts if not values.find(text.document.content.lower()))
    # Each subject costs a pass of the head, and only a few of those that are unjudged are asked about.
    return [
        replace(t, judged=judged, unjudged=frozenset(e.id for e in (t.document.entities or ())[2:])) for t in silent
    ]


def extend(documents: Sequence[LabelledDocument], relations: Sequence[Relation], folder: Path, on_step: OnStep) -> None:
    for name in (GATE, HEAD, TOKENIZER, MANIFEST):
        shutil.copyfile(DEFAULT_MODEL / name, folder / name)
    onnx.save(_showing_a_lower_layer(onnx.load(DEFAULT_MODEL / ENCODER)), folder / ENCODER)
    model = Model(folder)
    export_head(_trained_head(documents, relations, model, on_step), folder / ADDED_HEAD)
    version = f"{model.manifest.version}+{digest((folder / ADDED_HEAD).read_bytes())[:10]}"
    replace(model.manifest, version=version, added={r.name: (1.0, 0.0) for r in relations}).write(folder)


def _showing_a_lower_layer(encoder: onnx.ModelProto) -> onnx.ModelProto:
    """The top layer has forgotten most of what no built-in relation needs, such as that an oboe is like a flute."""
    norms = [node.output[0] for node in encoder.graph.node if node.op_type == "LayerNormalization"]
    encoder.graph.output.add().name = norms[2 * _LOWER_LAYER]
    return encoder


def _trained_head(
    documents: Sequence[LabelledDocument], relations: Sequence[Relation], model: Model, on_step: OnStep
) -> Head:
    torch.manual_seed(0)
    random = Random(0)
    passages = [passage for document in documents for passage in split_long(document, model.vocabulary)]
    augmenter = Augmenter(passages)
    stating = [passage for passage in passages if passage.facts]
    passages += [augmenter.vary(random.choice(stating), random) for _ in range(_FEW_PASSAGES - len(stating))]
    encoded = [one for passage in passages if (one := _encode(passage, model, relations, random)).example.head]
    head = _copy_of_head(encoded[0].vectors.shape[1], len(relations))
    _fit(head, encoded, random, on_step)
    return head


def _encode(passage: LabelledDocument, model: Model, relations: Sequence[Relation], random: Random) -> _Encoded:
    """The names that the labels leave out are added, since the head will meet them when it runs."""
    words, given = Words.from_text(passage.document.content), passage.document.entities or ()
    vectors, tags = model.encode(model.vocabulary.encode(words.forms))
    named = name_entities(words, NameFinder(given).find(words.text), list(tagged_names(tags, list(range(len(words))))))
    others = dict.fromkeys(name.entity for name in named if name.entity.scope == "found")
    document = replace(passage.document, entities=(*given, *others))
    whole = replace(passage, document=document, unjudged=passage.unjudged.union(entity.id for entity in others))
    return _Encoded(torch.from_numpy(vectors).half(), build_example(whole, model.vocabulary, relations, random))


def _copy_of_head(width: int, relations: int) -> Head:
    """With new outputs, and with further inputs that count for nothing yet."""
    head = Head(width, relations)
    state = read_weights(DEFAULT_MODEL / HEAD).state_for(head)
    state["project.weight"] = functional.pad(state["project.weight"], (0, width // 2))
    head.load_state_dict(state | head.out.state_dict(prefix="out."))
    return head


def _fit(head: Head, encoded: Sequence[_Encoded], random: Random, on_step: OnStep) -> None:
    order = [one for _ in range(_EPOCHS) for one in random.sample(encoded, len(encoded))][:_MAX_PASSAGES_SEEN]
    steps = [order[start : start + _PASSAGES_PER_STEP] for start in range(0, len(order), _PASSAGES_PER_STEP)]
    copied = [weight for name, weight in head.named_parameters() if not name.startswith("out.")]
    optimizer = torch.optim.AdamW([{"params": copied}, {"params": list(head.out.parameters())}])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [_RATE, _OUTPUT_RATE], len(steps), pct_start=0.1)
    head.train()
    for done, step in enumerate(steps, 1):
        loss = _loss(head, step)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        on_step(done, len(steps), float(loss.detach()))


def _loss(head: Head, step: Iterable[_Encoded]) -> Tensor:
    loss = torch.zeros(())
    for vectors, example in step:
        logits = head(functional.dropout(vectors.float(), _DROPOUT), *map(torch.from_numpy, example.head or ()))
        targets, counted = torch.from_numpy(example.targets), torch.from_numpy(example.counted)
        loss = loss + functional.binary_cross_entropy_with_logits(logits, targets, counted, reduction="sum")
    return loss / _PASSAGES_PER_STEP
