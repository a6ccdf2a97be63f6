"""Splits an import by its `show`, `hide` and `as` clauses."""

import re
from collections.abc import Iterator

from msgspec import structs

from symhive.model.facts import Import

_URI = re.compile(rb"""['"]([^'"]*)['"]""")
_CLAUSE_WORD = re.compile(rb"""['"][^'"]*['"]|//.*|\([^)]*\)|([\w$]+)""")


def expand_import(statement: Import) -> Iterator[Import]:
    text = statement.module.encode()
    if (uri := _URI.search(text)) is None:
        yield statement
        return
    whole = structs.replace(statement, module=uri[1].decode(), alias="*", name_start=statement.start + uri.start(1))
    clauses: dict[bytes, list[tuple[str, int]]] = {b"as": [], b"show": [], b"hide": []}
    listed: list[tuple[str, int]] = []
    for word in _CLAUSE_WORD.finditer(text, uri.end()):
        if word[1] in clauses:
            listed = clauses[word[1]]
        elif word[1]:
            listed.append((word[1].decode(), statement.start + word.start()))
    if clauses[b"as"]:
        alias, at = clauses[b"as"][0]
        yield structs.replace(whole, alias=alias, alias_start=at)
    elif clauses[b"show"]:
        yield from (structs.replace(whole, name=name, alias=name, name_start=at) for name, at in clauses[b"show"])
    else:
        yield structs.replace(whole, tags=(*whole.tags, *(f"-{name}" for name, _ in clauses[b"hide"])))
