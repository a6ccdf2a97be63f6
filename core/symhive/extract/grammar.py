"""A language's parser and compiled query."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, NamedTuple, cast

from tree_sitter import Language, Parser, Query, QueryCursor, Tree
from tree_sitter_language_pack import get_language

from symhive.extract.comments import without_inner_comments
from symhive.extract.depths import is_deep, matches_in_layers
from symhive.extract.matches import Matches, QueryPattern, joined, narrowed
from symhive.extract.problems import MAX_PROBLEMS, syntax_problems
from symhive.extract.recovery import ParsedPart, recoveries
from symhive.model.facts import ROLES, Span, piece
from symhive.model.language import Captures
from symhive.model.registry import LANGUAGES
from symhive.model.shard import VALUE_KINDS, SyntaxProblem

_CAPTURE = re.compile(r'"(?:\\.|[^"\\])*"|;.*|@([a-z][\w.]*)')
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_COMMENT = QueryPattern("comment", "comment", "", (), {}, ())
_EXTRACTOR_ROLES = ("doc", "module", "alias", "inner")


def _valid(source: bytes) -> bytes:
    """Replaces NULs and invalid UTF-8 bytes with `_`. Many grammars fail on the former, and `#match?` on the latter."""
    source = source.replace(b"\0", b"_")
    return source if source.isascii() else _STRAY_BYTE.sub("_", source.decode(errors="surrogateescape")).encode()


class Reading(NamedTuple):
    matches: Matches
    problems: list[SyntaxProblem]
    is_contained: bool  # each error costs at most the declaration that holds it


class Grammar:
    def __init__(self, language: str) -> None:
        self.language = LANGUAGES[language]
        name, package = self.language.parsing.grammar or language, self.language.parsing.package
        grammar = Language(import_module(package).language()) if package else get_language(cast(Any, name))
        self._parser = Parser(grammar)
        source = self.language.parsing.query_text().encode()
        self._query = Query(grammar, source.decode())
        self._patterns = [self._pattern(index, source) for index in range(self._query.pattern_count)]

    def _pattern(self, index: int, source: bytes) -> QueryPattern:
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
        return QueryPattern(capture, form, detail, roles, settings, tags)

    def parse(self, source: bytes) -> Tree:
        return self._parser.parse(self.language.parsing.prepare(_valid(source)))

    def read(self, source: bytes) -> Reading:
        """Parses and matches, and recovers from the errors that the grammar cannot."""
        prepared = self.language.parsing.prepare(_valid(source))
        tree = self._parser.parse(prepared)
        mended, comments = without_inner_comments(self._parser, prepared, tree)
        whole = Reading(
            self._match([ParsedPart(mended)], source, comments), syntax_problems(tree.root_node, source), True
        )
        misread = list(whole.matches.spans("misread"))
        ways = recoveries(self._parser, prepared, source, tree, misread) if whole.problems or misread else []
        if not ways:
            return whole._replace(is_contained=not tree.root_node.is_error)
        before = _declared(whole.matches)
        matches, parts = max(
            ((self._match(each, source), each) for each in ways), key=lambda way: len(_declared(way[0]))
        )
        after = _declared(matches)
        mended_count = sum(before.get(name) != span for name, span in after.items())
        if len(before.keys() - after.keys()) > mended_count:  # recovery lost more than it mended
            return whole._replace(is_contained=False)
        problems = [each for part in parts for each in syntax_problems(part.tree.root_node, source, 1)]
        problems.sort(key=lambda each: each.line)
        return Reading(matches, problems[:MAX_PROBLEMS] or whole.problems, not parts[0].tree.root_node.is_error)

    def match(self, tree: Tree, source: bytes) -> Matches:
        return self._match([ParsedPart(tree)], source)

    def _match(self, parts: list[ParsedPart], source: bytes, comments: Sequence[Span] = ()) -> Matches:
        """`comments` are those that were taken out of the tree."""
        groups: defaultdict[int, list[Captures]] = defaultdict(list)
        is_in_order = len(parts) == 1
        for tree, span in parts:
            root = tree.root_node
            in_layers = is_deep(root)
            is_in_order = is_in_order and not in_layers
            matches = matches_in_layers(self._query, root) if in_layers else QueryCursor(self._query).matches(root)
            for index, captures in matches:
                if span is None or _lies_in(captures, span):
                    groups[index].append(captures)
        if not is_in_order:
            for index, group in groups.items():
                group.sort(key=partial(_start, self._patterns[index].capture))
        found = [self._read(self._patterns[index], groups[index], source) for index in sorted(groups)]
        if comments:
            found.append((_COMMENT, [{_COMMENT.capture: piece(*each)} for each in comments]))
        return Matches(found)

    def _read(self, pattern: QueryPattern, group: list[Captures], source: bytes) -> tuple[QueryPattern, list[Captures]]:
        if "joined" in pattern.settings:
            return pattern, list(map(joined, group))
        if "only" in pattern.settings:
            return pattern, narrowed(pattern, group)
        if "read" not in pattern.settings:
            return pattern, group
        reader = self.language.parsing.readers[pattern.settings["read"]]
        group = [each for captures in group for each in reader(captures, source)]
        return pattern._replace(roles=tuple(sorted(set().union(*group).intersection(ROLES)))), group


def _lies_in(captures: Captures, span: Span) -> bool:
    """Whether all captures are inside `span`. One that reaches into the context lines is wrong, and is dropped."""
    return all(span[0] <= each[0].start_byte and each[-1].end_byte <= span[1] for each in captures.values())


def _start(capture: str, captures: Captures) -> int:
    return (captures.get(capture) or next(iter(captures.values())))[0].start_byte


def _declared(matches: Matches) -> dict[int, Span]:
    """The extent of each function and type, by where its name starts."""
    return {
        captures["name"][0].start_byte if "name" in captures else span[0]: span
        for pattern, span, captures in matches.of("definition")
        if pattern.detail not in VALUE_KINDS
    }


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)
