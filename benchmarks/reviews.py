"""What `train reviews` gains, with decisions simulated from labels, on other documents than those reviewed.

python benchmarks/reviews.py TEST --documents LABELLED [--model DIR] [--count N]
python benchmarks/reviews.py TEST --proposals labels/reviews.jsonl.gz --texts ARTICLES

The documents are read into a new store. The simulated reviewer decides each proposal that has a label, and rejects each
accepted fact that is labelled wrong. The model must not have been trained on those documents, nor on TEST.
"""

import argparse
import json
import math
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from xopen import xopen

from kgupdate import Extractor, KnowledgeGraph, read_documents
from kgupdate.graph.stored.model import ACCEPTANCE_BAR
from kgupdate.ontology import relation_named
from kgupdate.training.evaluation import judge, score_extractor
from kgupdate.training.labels import read_labelled


def by_labelled_documents(path, count):
    """The documents, and a function that says of some mentions of one document which are right."""
    labelled = {one.document.id: one for one in read_labelled([path])[:count]}

    def verdicts(document, mentions):
        return {mention: fact is not None for mention, fact in judge(labelled[document], mentions)}

    return [replace(one.document, entities=None) for one in labelled.values()], verdicts


def by_labelled_proposals(path, texts):
    with xopen(path) as file:
        labels = [json.loads(line) for line in file]
    right = {
        (one["article"], one["subject"], one["relation"], one["start"], one["end"]): one["right"] for one in labels
    }

    def verdicts(document, mentions):
        keys = {
            mention: (document, mention.subject.name, mention.relation, mention.start, mention.end)
            for mention in mentions
        }
        return {mention: right[key] for mention, key in keys.items() if key in right}

    articles = {label["article"] for label in labels}
    return [document for document in read_documents(texts) if document.id in articles], verdicts


def simulated_decisions(graph, documents, verdicts, model):
    outcomes, right = defaultdict(dict), defaultdict(bool)

    def note(batch, _):
        for outcome in batch:
            outcomes[outcome.mention.source.id][outcome.mention] = outcome.fact

    graph.run(documents, extractor=Extractor(model=model), on_batch=note)
    for document, facts in outcomes.items():
        for mention, is_right in verdicts(document, facts).items():
            # A date that can't be resolved can't be accepted.
            if not is_right or mention.date or relation_named(mention.relation).kind != "date":
                right[facts[mention]] |= is_right
    proposed = {proposal.fact.iri for proposal in graph.proposals()}
    return {fact: is_right for fact, is_right in right.items() if fact in proposed or not is_right}


def teach(graph, decisions, out, model):
    accept, reject = ([fact for fact, right in decisions.items() if right == wanted] for wanted in (True, False))
    graph.review(accept=accept, reject=reject)
    taught = graph.train_reviews(out, model=model)
    losses = f", held-out log loss {taught.old_loss:.3f} → {taught.new_loss:.3f}" if taught.old_loss else ""
    print(f"{taught.decisions:,} decisions, {len(reject):,} of them rejections{losses}: {taught.refusal or 'kept'}")
    return taught.refusal is None


def report(name, model, test, asked):
    """The log loss is over the mentions that the untaught model reports, so that both are asked the same."""
    evaluation = score_extractor(Extractor(model=model), test, find_entities=True)
    judged = {
        replace(mention, confidence=0, model=None): (mention.confidence, fact)
        for mention, fact in evaluation.at(0).judgements
    }
    asked = asked or [key for key, (confidence, _) in judged.items() if confidence >= evaluation.threshold]
    answers = (judged[key] for key in asked if key in judged)
    likelihoods = (confidence if fact else 1 - confidence for confidence, fact in answers)
    loss = fmean(-math.log(max(likelihood, 1e-3)) for likelihood in likelihoods)
    found, sure = evaluation.score(), evaluation.at(ACCEPTANCE_BAR).score()
    print(
        f"{name}: log loss {loss:.3f}; P {found.precision:.3f}, R {found.recall:.3f}, F1 {found.f1:.3f}; "
        f"at the bar P {sure.precision:.3f}, R {sure.recall:.3f}; {found.predicted - sure.predicted} under it"
    )
    return asked


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", help="labelled documents to measure on")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--documents", help="labelled documents to review")
    source.add_argument("--proposals", help="labelled proposals to review")
    parser.add_argument("--texts", help="the articles of --proposals")
    parser.add_argument("--count", type=int, help="how many of --documents to take")
    parser.add_argument("--model")
    given = parser.parse_args()
    if given.proposals:
        documents, verdicts = by_labelled_proposals(given.proposals, given.texts)
    else:
        documents, verdicts = by_labelled_documents(given.documents, given.count)
    test = read_labelled([given.test])
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(Path(folder, "kg")) as graph:
        decisions = simulated_decisions(graph, documents, verdicts, given.model)
        asked = report("before", given.model, test, None)
        if teach(graph, decisions, Path(folder, "taught"), given.model):
            report("after", Path(folder, "taught"), test, asked)


if __name__ == "__main__":
    main()
