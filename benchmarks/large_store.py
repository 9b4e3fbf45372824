"""Build an embedded store of invented facts, to time queries and pages on.

python benchmarks/large_store.py FOLDER [--facts N]

`add` records about 10,000 facts in ten daily runs. The rest are copies of those records under other names and on
earlier days, loaded in bulk. Places and a few large employers are common to all copies.
"""

import argparse
import random
import re
import string
import sys
import tempfile
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from unittest.mock import patch

from pyoxigraph import Quad, RdfFormat, Store, serialize

from kgupdate import KnowledgeGraph
from kgupdate.graph.stored.lookup import read_head
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.graph.writing import quads, writer

FACTS_PER_COPY = 10_000
DAYS = 10
LAST_DAY = date(2026, 12, 31)
MARK = "Zq0"
"""Begins each invented name. Each copy has a syllable of its own in its place."""
SYLLABLES = ["".join(letters) for letters in product("BDFGHKLMNPRSTVW", "aeiou", "dlmnrsxgbk")]
GIVEN_NAMES = "Ada Bruno Chidi Dagny Elif Farid Greta Hiro Ingrid Jonas Keiko Lars Mina Nadia Omar Pavel Rosa".split()
TITLES = "pilot poet surgeon senator drummer architect goalkeeper judge farmer historian".split()
PLACES = "Oslo Lagos Lima Osaka Porto Quebec Nairobi Perth Tallinn Mumbai".split()
COUNTRIES = "Norway Nigeria Peru Japan Portugal Canada Kenya".split()
LARGE_EMPLOYERS = ["Acme Shipping", "Borealis Bank", "Cobalt Airways"]
VARYING = re.compile(
    rb"""( [Zz]q0 | /(?:fact|mention|link|document)/[0-9a-f]{3} | /(?:run|revision)/\d+ | \#arrival>\ "\d+
         | 2026-12-\d\d )""",
    re.VERBOSE,
)


def invented_name():
    syllables = (random.choice("aeiou") + random.choice("bdgklmnprstvz") for _ in range(3))
    return MARK + "".join(syllables)


def story(day, person):
    """The mention lines of one article."""
    firm = random.choice(LARGE_EMPLOYERS) if random.random() < 0.1 else f"{invented_name()} Group"
    said = [
        (person, "title", random.choice(TITLES), "{} is a well-known {}"),
        (person, "employeeOf", firm, "{} works for {}"),
        (person, "residence", random.choice(PLACES), "{} lives in {}"),
        (person, "nationality", random.choice(COUNTRIES), "{} is a citizen of {}"),
        (person, "dateOfBirth", str(random.randint(1960, 1962)), "{} was born in {}"),
        (person, "spouse", f"{random.choice(GIVEN_NAMES)} {invented_name()}", "{} is married to {}"),
        (f"{invented_name()} Foundation", "topMember", person, "The {} is led by {}"),
    ]
    said = random.sample(said, 5)
    if random.random() < 0.03:
        said.append((person, "dateOfDeath", day, "{} died on {}"))
    slug, offset = f"{MARK.lower()}-{''.join(random.choices(string.ascii_lowercase, k=8))}", 0
    for subject, relation, value, pattern in said:
        ended = relation in ("employeeOf", "topMember") and random.random() < 0.1
        sentence = f"{pattern.format(subject, value)}{' no longer' * ended}, {invented_name()} Radio reported."
        start = offset + sentence.rindex(value)
        yield {
            "document": slug,
            "document_date": day,
            "document_title": f"A portrait of {person}",
            "document_url": f"https://news.example.org/{slug}",
            "subject": subject,
            "subject_name": subject,
            "subject_type": "person" if subject == person else "organization",
            "subject_scope": "found",
            "relation": relation,
            "value": value,
            "sentence": sentence,
            "sentence_start": offset,
            "start": start,
            "end": start + len(value),
            "ended": ended,
            # The shipped model accepts about two in three of the facts that it finds in news.
            "confidence": round(random.uniform(0.87, 0.99) if random.random() < 0.67 else random.uniform(0.4, 0.85), 3),
        }
        offset += len(sentence) + 1


def record_originals(graph):
    people = []
    for days_ago in reversed(range(DAYS)):
        day, lines = (LAST_DAY - timedelta(days_ago)).isoformat(), []
        while len(lines) < 1.04 * FACTS_PER_COPY / DAYS:  # some repeat a fact
            known = people and random.random() < 0.15
            people.append(random.choice(people) if known else f"{random.choice(GIVEN_NAMES)} {invented_name()}")
            lines += story(day, people[-1])
        with patch.object(writer, "_now", return_value=f"{day}T08:00:00Z"):
            graph.add(lines)


def as_n_quads(store):
    rows = store.query("SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } }")
    return serialize((Quad(*row) for row in rows if row[0] != KG.store), format=RdfFormat.N_QUADS)


def varied(token, copy, copies, head):
    """What a match of VARYING becomes in this copy."""
    if token.lower() == MARK.lower():
        syllable = SYLLABLES[copy * 7 % len(SYLLABLES)]
        return syllable if token == MARK else syllable.lower()
    if token[0].isdigit():
        return (date.fromisoformat(token) - timedelta(DAYS * (copies - 1 - copy))).isoformat()
    if numbered := re.fullmatch(r'(/run/|/revision/|#arrival> ")(\d+)', token):
        step = head.arrivals if "arrival" in token else head.revision
        return f"{numbered[1]}{int(numbered[2]) + copy * step}"
    return f"{token[:-3]}{(int(token[-3:], 16) + copy) % 4096:03x}"


def build(folder, facts):
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch, KnowledgeGraph(scratch) as graph:
        record_originals(graph)
        head, pieces = read_head(graph.store), VARYING.split(as_n_quads(graph.store))
    store, tokens, copies = Store(folder), pieces[1::2], max(1, round(facts / FACTS_PER_COPY))
    for copy in range(copies):
        changed = {token: varied(token.decode(), copy, copies, head).encode() for token in set(tokens)}
        pieces[1::2] = map(changed.__getitem__, tokens)
        store.bulk_load(b"".join(pieces), RdfFormat.N_QUADS, lenient=True)
        print(f"loaded copy {copy + 1} of {copies}", file=sys.stderr)
    head = head._replace(revision=head.revision * copies, arrivals=head.arrivals * copies)
    store.extend(Quad(*quad) for quad in quads.head(head))
    store.optimize()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--facts", type=int, default=1_000_000)
    given = parser.parse_args()
    if given.folder.exists():
        sys.exit(f"{given.folder} exists already")
    if given.facts > len(SYLLABLES) * FACTS_PER_COPY:
        sys.exit(f"there are names for {len(SYLLABLES) * FACTS_PER_COPY:,} facts at most")
    build(given.folder, given.facts)


if __name__ == "__main__":
    main()
