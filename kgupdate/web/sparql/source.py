"""Take a SPARQL query apart. A keyword that doesn't belong in a read-only SPARQL 1.1 query is refused here.

A real parser's tree would be easier to vet, but pyoxigraph shows none, and rdflib can't write its own out faithfully.
"""

import re
from collections.abc import Iterator
from typing import cast

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from kgupdate.errors import QueryError
from kgupdate.graph.stored.vocabulary import PREFIXES
from kgupdate.web.sparql.tokens import Brackets, Item, Kind, Token, is_word

MAX_NESTING = 40
MAX_NAME_LENGTH = 200
"""Of a variable or a prefix. With no bound, a short query could take long to scan, or grow huge when rewritten."""
MAX_EXPANDED_LENGTH = 2_000_000

_KEYWORDS = frozenset(
    """SELECT CONSTRUCT DESCRIBE ASK DISTINCT REDUCED AS FROM NAMED WHERE GROUP BY HAVING ORDER ASC DESC LIMIT OFFSET
    VALUES UNDEF OPTIONAL GRAPH BIND MINUS UNION FILTER IN NOT EXISTS STR LANG LANGMATCHES DATATYPE BOUND IRI URI BNODE
    RAND ABS CEIL FLOOR ROUND CONCAT STRLEN UCASE LCASE ENCODE_FOR_URI CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER
    YEAR MONTH DAY HOURS MINUTES SECONDS TIMEZONE TZ NOW UUID STRUUID MD5 SHA1 SHA256 SHA384 SHA512 COALESCE IF STRLANG
    STRDT SAMETERM ISIRI ISURI ISBLANK ISLITERAL ISNUMERIC REGEX SUBSTR REPLACE COUNT SUM MIN MAX AVG SAMPLE
    GROUP_CONCAT SEPARATOR""".split()
)
"""All that SPARQL 1.1 has for the body of a query, except SERVICE."""
_TERM_WORDS = ("a", "true", "false")
_UPDATE_WORDS = frozenset("INSERT DELETE LOAD CLEAR DROP CREATE ADD MOVE COPY WITH".split())
_CLOSING = {"{": "}", "(": ")", "[": "]"}

# The terminals of the SPARQL 1.1 grammar. _LETTER is its PN_CHARS_BASE.
_LETTER = r"A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f\u2c00-\u2fef"
_LETTER += r"\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
_INNER = rf"{_LETTER}0-9_\xb7\u0300-\u036f\u203f\u2040"
_LOCAL = rf"(?:[{_INNER}:%-]|\\.)"
_TOKEN = re.compile(
    rf"""(?P<space> [ \t\r\n]+ | \#[^\r\n]* )
    | (?P<string> \"\"\"(?:"{{0,2}}(?:[^"\\]|\\.))*+\"\"\" | '''(?:'{{0,2}}(?:[^'\\]|\\.))*+'''
                | "(?:[^"\\\r\n]|\\.)*+" | '(?:[^'\\\r\n]|\\.)*+' )
    | (?P<iri> <(?:[^<>"{{}}|^`\\\x00-\x20]|\\[uU])*+>
             | (?:[{_LETTER}](?:\.*+[{_INNER}-]){{0,{MAX_NAME_LENGTH}}}+)? : (?:(?!-){_LOCAL}(?:\.*+{_LOCAL})*+)? )
    | (?P<variable> [?$][{_LETTER}0-9_][{_INNER}]*+ )
    | (?P<blank> _:[{_LETTER}0-9_](?:\.*+[{_INNER}-])*+ )
    | (?P<word> [A-Za-z][A-Za-z0-9_]*+ )
    | (?P<other> [+-]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)[eE][+-]?[0-9]+|[0-9]*+\.[0-9]+|[0-9]+)
               | @[A-Za-z]+(?:-[A-Za-z0-9]+)* | \^\^ | && | \|\| | [!<>]= | [][{{}}().,;*+/|^?!=<>-] )""",
    re.VERBOSE,
)


class Source:
    """A user's query. Its `items` come after the prologue, nested by their brackets."""

    def __init__(self, text: str, base: str) -> None:
        self._text = text
        tokens = list(self._scanned())
        body = 0
        while body < len(tokens) and (tokens[body].kind == "iri" or tokens[body].text.upper() in ("BASE", "PREFIX")):
            body += 1
        base_token, *resolved = self._resolved(tokens[:body], [Token("iri", "<>", 0), *tokens[body:]], base)
        self.base = base_token.text
        self.items = self._nested(resolved)

    def error(self, problem: str, item: Item | None) -> QueryError:
        offset = (item.opening if isinstance(item, Brackets) else item).offset if item else None
        if offset is None:
            return QueryError(problem)
        line, column = self._text.count("\n", 0, offset) + 1, offset - self._text.rfind("\n", 0, offset)
        near = self._text[offset : offset + 30].partition("\n")[0]
        return QueryError(f"{problem}: see line {line}, column {column}, at {near!r}")

    def invalid(self, item: Item | None) -> QueryError:
        return self.error("the query is not valid SPARQL 1.1", item)

    def _scanned(self) -> Iterator[Token]:
        position = 0
        while position < len(self._text):
            if (found := _TOKEN.match(self._text, position)) is None:
                raise self.invalid(Token("other", "", position))
            if found.lastgroup != "space":
                token = Token(cast(Kind, found.lastgroup), found[0], position)
                if token.kind == "variable" and len(token.text) > MAX_NAME_LENGTH:
                    raise self.error(f"a variable's name is longer than the limit of {MAX_NAME_LENGTH}", token)
                yield self._checked_word(token) if token.kind == "word" else token
            position = found.end()

    def _checked_word(self, token: Token) -> Token:
        keyword = token.text.upper()
        if keyword in _KEYWORDS or keyword in ("BASE", "PREFIX"):
            return token._replace(text=keyword)
        if token.text.lower() in _TERM_WORDS:
            return token._replace(kind="other", text=token.text.lower())
        if keyword == "SERVICE":
            raise self.error("this endpoint fetches nothing, so SERVICE is not allowed", token)
        raise self.error("this endpoint only reads", token) if keyword in _UPDATE_WORDS else self.invalid(token)

    def _resolved(self, prologue: list[Token], body: list[Token], base: str) -> Iterator[Token]:
        """Turtle has the same prologue, names and strings, so its parser says what they stand for."""
        turtle = [f"PREFIX {prefix}: <{namespace.iri}>" for prefix, namespace in PREFIXES.items()]
        turtle += [token.text for token in prologue]
        turtle += [f"[] a {token.text} ." for token in body if token.kind in ("iri", "string")]
        triples = parse("\n".join(turtle), RdfFormat.TURTLE, base_iri=base)
        length = 0
        for token in body:
            try:
                if token.kind in ("iri", "string"):
                    term = next(triples).object
                    if not isinstance(term, NamedNode if token.kind == "iri" else Literal):
                        raise self.invalid(token)
                    token = token._replace(text=term.value)
            except SyntaxError as error:
                raise self.error(f"the query is not valid SPARQL ({error.msg.split(': ', 1)[-1]})", token) from None
            if is_word(token, "BASE", "PREFIX"):
                raise self.invalid(token)
            if (length := length + len(token.text)) > MAX_EXPANDED_LENGTH:
                raise QueryError(f"with its IRIs in full, the query has more than {MAX_EXPANDED_LENGTH:,} characters")
            yield token

    def _nested(self, tokens: list[Token]) -> list[Item]:
        items: list[Item] = []
        enclosing: list[tuple[Token, list[Item]]] = []
        for token in tokens:
            if token.kind == "other" and token.text in _CLOSING:
                if len(enclosing) == MAX_NESTING:
                    raise self.error(f"brackets are nested deeper than the limit of {MAX_NESTING}", token)
                enclosing.append((token, items))
                items = []
            elif token.kind == "other" and token.text in _CLOSING.values():
                if not enclosing or _CLOSING[enclosing[-1][0].text] != token.text:
                    raise self.error("a bracket closes that was not opened", token)
                opening, outer = enclosing.pop()
                outer.append(Brackets(opening, items, token))
                items = outer
            else:
                items.append(token)
        if enclosing:
            raise self.error("a bracket is never closed", enclosing[-1][0])
        return items
