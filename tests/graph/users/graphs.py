"""Small graphs in other people's vocabularies. The people in them are invented."""

import re

from tests.helpers import add, said

WD = "http://www.wikidata.org/entity/"
ADA = "Ada Quist"
PREFIXES = """
@prefix wikibase: <http://wikiba.se/ontology#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> . @prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix pqv: <http://www.wikidata.org/prop/qualifier/value/> . @prefix s: <http://www.wikidata.org/entity/statement/> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix dbr: <http://dbpedia.org/resource/> .
"""
WIKIDATA = f"""{PREFIXES}
wd:Q901001 rdfs:label "Ada Quist"@mul ; skos:altLabel "Adelheid Quist"@en, "Ada la Poète"@fr ; wdt:P31 wd:Q5 ;
    wdt:P569 "1950-01-01T00:00:00Z"^^xsd:dateTime ; wdt:P106 wd:Q901002 ; wdt:P19 wd:Q901008 ; wdt:P108 wd:Q901005 ;
    p:P569 s:born, s:misprint ; p:P39 s:mayor ; p:P108 s:acme, s:globex ; p:P166 s:prize, s:rumour .
s:born ps:P569 "1950-01-01T00:00:00Z"^^xsd:dateTime ; psv:P569 s:year ; wikibase:rank wikibase:NormalRank .
s:misprint ps:P569 "1950-06-09T00:00:00Z"^^xsd:dateTime ; psv:P569 s:day ; wikibase:rank wikibase:DeprecatedRank .
s:mayor ps:P39 wd:Q901003 ; pq:P580 "1998-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P580 s:year ;
    pq:P582 "2004-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P582 s:year .
s:acme ps:P108 wd:Q901004 ; wikibase:rank wikibase:NormalRank .
s:globex ps:P108 wd:Q901005 ; wikibase:rank wikibase:PreferredRank .
s:prize ps:P166 wd:Q901006 ; pq:P585 "2010-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P585 s:year .
s:rumour ps:P166 wd:Q901007 ; wikibase:rank wikibase:DeprecatedRank .
s:year wikibase:timePrecision 9 . s:day wikibase:timePrecision 11 .
wd:Q901002 rdfs:label "novelist"@en ; skos:altLabel "romancer"@en . wd:Q901003 rdfs:label "Mayor of Tarn"@en .
wd:Q901004 rdfs:label "Acme Broadcasting Corporation"@en ; skos:altLabel "Auntie Acme"@en .
wd:Q901005 rdfs:label "Globex"@en ; wdt:P31 wd:Q901010 ; p:P169 s:boss . s:boss ps:P169 wd:Q901001 .
wd:Q901006 rdfs:label "Borealis Prize"@en . wd:Q901007 rdfs:label "Golden Quill"@en .
wd:Q901008 rdfs:label "Tarn"@en ; wdt:P17 wd:Q901009 . wd:Q901009 rdfs:label "Norway"@en .
wd:Q901010 rdfs:label "maker of widgets"@en ; wdt:P279 wd:Q4830453 .
wd:Q901011 rdfs:label "Ada Quist"@en .
"""
LABELS = {31: "instance of", 279: "subclass of", 569: "date of birth", 106: "occupation", 19: "place of birth"}
LABELS |= {108: "employer", 39: "position held", 166: "award received", 580: "start time", 582: "end time"}
LABELS |= {585: "point in time", 169: "chief executive officer", 17: "country"}


def own_wikibase():
    """The same graph on another site, where each property has the number of another."""
    numbers = dict(zip(LABELS, [*LABELS][1:] + [*LABELS][:1], strict=True))
    text = re.sub(r":P(\d+)", lambda found: f":P{numbers[int(found[1])]}", WIKIDATA)
    for old, new in numbers.items():
        text += f'wd:P{new} wikibase:directClaim wdt:P{new} ; rdfs:label "{LABELS[old]}"@en .\n'
    text = text.replace("wd:Q5 ", "wd:Q7 ") + 'wd:Q7 rdfs:label "human"@en . wd:Q4830453 rdfs:label "business"@en .'
    return text.replace("http://www.wikidata.org/", "https://base.example.org/")


def judged(graph, name, *statements, date=None):
    """The verdict and status of each, all in one new document. One may end in the fields of a mention line."""
    document = f"{name} {statements} {date}"
    lines = [said(name, relation, value, document, date, **dict(*more)) for relation, value, *more in statements]
    return [f"{outcome.verdict} {outcome.status}" for outcome in add(graph, *lines)]


def subject(graph, name, *statements, date=None):
    return add(graph, *(said(name, *statement, f"{name} {statements}", date) for statement in statements))[0].subject
