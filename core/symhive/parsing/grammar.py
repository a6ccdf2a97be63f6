"""A language's parser and compiled query."""

import re
from collections import defaultdict
from functools import cache
from typing import Any, cast

from tree_sitter import Parser, Query, QueryCursor, Tree
from tree_sitter_language_pack import get_language

from symhive.languages.registry import LANGUAGES
from symhive.parsing.facts import ROLES
from symhive.parsing.matches import Captures, Matches, Pattern, joined, narrowed

_CAPTURE = re.compile(r'"(?:\\.|[^"\\])*"|;.*|@([a-z][\w.]*)')
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_EXTRACTOR_ROLES = ("doc", "module", "alias", "inner")


def _valid(source: bytes) -> bytes:
    """A `#match?` fails on bytes that are not UTF-8, and many grammars on a NUL, so each becomes one `_`."""
    source = source.replace(b"\0", b"_")
    return source if source.isascii() else _STRAY_BYTE.sub("_", source.decode(errors="surrogateescape")).encode()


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
        form, _, detail = capture.partition(".")
        return Pattern(capture, form, detail, roles, settings, tags)

    def parse(self, source: bytes) -> Tree:
        return self._parser.parse(self.language.prepare(_valid(source)))

    def match(self, tree: Tree, source: bytes) -> Matches:
        groups: defaultdict[int, list[Captures]] = defaultdict(list)
        for index, captures in QueryCursor(self._query).matches(tree.root_node):
            groups[index].append(captures)
        return Matches([self._read(self._patterns[index], groups[index], source) for index in sorted(groups)])

    def _read(self, pattern: Pattern, group: list[Captures], source: bytes) -> tuple[Pattern, list[Captures]]:
        if "joined" in pattern.settings:
            return pattern, list(map(joined, group))
        if "only" in pattern.settings:
            return pattern, narrowed(pattern, group)
        if "read" not in pattern.settings:
            return pattern, group
        reader = self.language.readers[pattern.settings["read"]]
        group = [each for captures in group for each in reader(captures, source)]
        return pattern._replace(roles=tuple(sorted(set().union(*group).intersection(ROLES)))), group


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)
