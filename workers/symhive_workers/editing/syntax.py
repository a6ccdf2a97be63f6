"""Syntax errors and string literals. It runs grammars, so only a parser child may call it."""

import re
from collections.abc import Iterable
from contextlib import suppress

from symhive.base.text import BOM
from symhive.extract.grammar import grammar_of
from symhive.extract.problems import syntax_problems
from symhive.features.rename.messages import EditProblem
from symhive.model.registry import language_of
from symhive.resolve.edit_rules import edit_rules

MAX_PROBLEMS = 10_000
_LITERAL = re.compile(r"(?<!concatenated_)string(?!_scalar)|heredoc|nowdoc|sigil|charlist|regex|quoted")
_OPENS_HEREDOC = re.compile(rb"""<<[-~]?["'`A-Za-z_]""")


def problems_in(path: str, source: bytes, language: str) -> list[EditProblem]:
    """The grammars forgive some errors, so the language's own parser is asked too where we have it."""
    if not language_of(language).parsing.queries:
        return []
    rules, parse = edit_rules(language), grammar_of(language).parse
    found = syntax_problems(parse(source).root_node, source, MAX_PROBLEMS)
    if found and (simpler := rules.simplify(source)) != source:
        found = min(found, syntax_problems(parse(simpler).root_node, simpler, MAX_PROBLEMS), key=len)
    with suppress(RecursionError, MemoryError):
        if rules.strict_check and (exact := rules.strict_check(path, source.removeprefix(BOM), parse)):
            found = [exact, *found[1:]]
    return [EditProblem(each.line, each.column, each.message) for each in found]


def breaks_in_literals(source: bytes, language: str, breaks: Iterable[int]) -> set[int]:
    """Returns those of the line breaks, given as offsets, that lie inside a string literal."""
    if not language_of(language).parsing.queries:
        return set()
    root = grammar_of(language).parse(source).root_node

    def is_literal(start: int, kinds: re.Pattern[str]) -> bool:
        node = root.descendant_for_byte_range(start, start + 1)
        while node is not None and not kinds.search(node.type):
            node = node.parent
        return node is not None

    body = re.compile(r"(?:heredoc|nowdoc)_(?:body|content|end)")  # starts after the break
    return {at for at in breaks if is_literal(at, _LITERAL) or is_literal(at + 1, body)}


def end_of_heredoc(source: bytes, language: str, end: int) -> int:
    """If the code's last line before `end` opens a heredoc, returns where that ends. Otherwise returns `end`."""
    if not _OPENS_HEREDOC.search(source, source.rfind(b"\n", 0, end) + 1, end):
        return end
    breaks = [each.start() for each in re.compile(b"\n").finditer(source, end)]
    inside = breaks_in_literals(source, language, breaks)
    last = next((at for at in breaks if at not in inside), len(source))
    return len(source[:last].removesuffix(b"\r")) if breaks and breaks[0] in inside else end
