"""A language's parser and compiled query."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, cast

from tree_sitter import Node, Parser, Query, QueryCursor, Tree
from tree_sitter_language_pack import get_language

from symhive.languages.registry import LANGUAGES
from symhive.parsing.facts import ROLES, piece

Captures = dict[str, list[Node]]

_CAPTURE = re.compile(r'"(?:\\.|[^"\\])*"|;.*|@([a-z][\w.]*)')
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_EXTRACTOR_ROLES = ("doc", "module", "alias", "inner")


class Pattern(NamedTuple):
    capture: str  # such as `definition.class`
    form: str  # its first part
    roles: tuple[str, ...]
    settings: dict[str, str]
    tags: tuple[str, ...]


def _narrowed(pattern: Pattern, group: list[Captures]) -> list[Captures]:
    """One match for each part of the name that the pattern's `only` setting finds."""
    if "only" not in pattern.settings:
        return group
    only, found = re.compile(pattern.settings["only"].encode()), []
    for captures in group:
        role = next(each for each in ("name", "module", pattern.capture) if each in captures)
        node = captures[role][0]
        for part in only.finditer(node.text or b""):
            found.append(
                captures | {role: piece(node.start_byte + part.start(), node.start_byte + part.end())}
            )
    return found


def _joined(captures: Captures) -> Captures:
    """A capture that is put on several siblings reaches from the first to the last."""
    return {
        name: piece(nodes[0].start_byte, nodes[-1].end_byte, nodes[0].start_point) if nodes[1:] else nodes
        for name, nodes in captures.items()
    }


def _valid(source: bytes) -> bytes:
    """A `#match?` fails on bytes that are not UTF-8, so each becomes one `_`."""
    return (
        source if source.isascii() else _STRAY_BYTE.sub("_", source.decode(errors="surrogateescape")).encode()
    )


class Matches:
    """One file's matches by pattern, in the query's order."""

    def __init__(self, groups: list[tuple[Pattern, list[Captures]]]) -> None:
        self.groups = groups

    def of(self, *forms: str) -> Iterable[tuple[Pattern, Node, Captures]]:
        return (
            (pattern, captures[pattern.capture][0], captures)
            for pattern, group in self.groups
            if pattern.form in forms
            for captures in group
        )


class Grammar:
    def __init__(self, language: str) -> None:
        self.language = LANGUAGES[language]
        grammar = get_language(cast(Any, self.language.grammar or language))
        self._parser = Parser(grammar)
        source = self.language.query_text().encode()
        self._query = Query(grammar, source.decode())
        self._patterns = [self._pattern(index, source) for index in range(self._query.pattern_count)]

    def _pattern(self, index: int, source: bytes) -> Pattern:
        text = source[self._query.start_byte_for_pattern(index) : self._query.end_byte_for_pattern(index)]
        names = set(_CAPTURE.findall(text.decode())) - {""}
        forms = names.difference(ROLES, _EXTRACTOR_ROLES)
        if len(forms) != 1:
            raise ValueError(f"A pattern needs exactly one form capture: {text.decode()}")
        capture = forms.pop()
        settings = {key: value or "" for key, value in self._query.pattern_settings(index).items()}
        roles = tuple(role for role in ROLES if role in names)
        tags = tuple(settings.get("tags", "").split())
        return Pattern(capture, capture.partition(".")[0], roles, settings, tags)

    def parse(self, source: bytes) -> Tree:
        return self._parser.parse(self.language.prepare(_valid(source)))

    def match(self, tree: Tree, source: bytes) -> Matches:
        groups: defaultdict[int, list[Captures]] = defaultdict(list)
        for index, captures in QueryCursor(self._query).matches(tree.root_node):
            groups[index].append(captures)
        return Matches([self._read(self._patterns[index], groups[index], source) for index in sorted(groups)])

    def _read(self, pattern: Pattern, group: list[Captures], source: bytes) -> tuple[Pattern, list[Captures]]:
        if "joined" in pattern.settings:
            return pattern, list(map(_joined, group))
        if "read" not in pattern.settings:
            return pattern, _narrowed(pattern, group)
        reader = self.language.readers[pattern.settings["read"]]
        group = [each for captures in group for each in reader(captures, source)]
        return pattern._replace(roles=tuple(sorted(set().union(*group).intersection(ROLES)))), group


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)
