-- The catalogue is a cache. To change its form, raise VERSION in cache.py, and it is built anew.
CREATE TABLE facts (  -- the fields of an Entry
    position INTEGER PRIMARY KEY,
    iri TEXT NOT NULL UNIQUE,
    mention TEXT,
    status TEXT NOT NULL,
    doubt TEXT,
    relation TEXT NOT NULL,
    day TEXT NOT NULL,
    priority REAL NOT NULL,
    terms TEXT NOT NULL
);
CREATE INDEX waiting ON facts (priority DESC, position) WHERE doubt IS NOT NULL;
CREATE INDEX waiting_by_doubt ON facts (doubt, priority DESC, position) WHERE doubt IS NOT NULL;
CREATE VIRTUAL TABLE search USING fts5 (
    terms, content = facts, content_rowid = position, detail = none, columnsize = 0, tokenize = "ascii tokenchars '_'"
);

-- By year, month and day: the grain is the period's length. The empty relation stands for all.
CREATE TABLE counts (
    relation TEXT, grain INTEGER, period TEXT, status TEXT, facts INTEGER NOT NULL,
    PRIMARY KEY (relation, grain, period, status)
) WITHOUT ROWID;
CREATE TABLE totals (
    facet TEXT, value TEXT, status TEXT, facts INTEGER NOT NULL, PRIMARY KEY (facet, value, status)
) WITHOUT ROWID;

CREATE TABLE decisions (number INTEGER PRIMARY KEY);
CREATE TABLE bookmark (state TEXT NOT NULL);
