"""Syntax errors and string literals. It runs grammars, so only a parser child may call it."""

import ast
import json
import re
import tomllib
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress

from symhive.editing.messages import Problem
from symhive.languages.registry import language_of
from symhive.parsing.grammar import grammar_of
from symhive.parsing.problems import syntax_problems
from symhive.text import BOM, decode

MAX_PROBLEMS = 10_000
_LITERAL = re.compile(r"(?<!concatenated_)string(?!_scalar)|heredoc|nowdoc|sigil|charlist|regex|quoted")
# The project's Python may be newer than ours, and the grammar knows what was added.
_NEWER_PYTHON = re.compile(r"""\b(?:def|class) \w+\[|^\s*(?:type \w|except\b|lazy )|\b[rR]?[fFtT][rR]?["']""")
_JSON_WITH_COMMENTS = re.compile(
    r"(?<!\.json)$|(?:^|/)(?:\.|(?:[tj]sconfig|appsettings|devcontainer|deno|turbo|biome|tslint)[^/]*$)"
)
_TEMPLATE = re.compile(r"\{[{%]|<%")


def problems_in(path: str, source: bytes, language: str) -> list[Problem]:
    """The grammars forgive some errors, so the format's own parser is asked too where we have it."""
    found = []
    if language_of(language).queries:
        tree = grammar_of(language).parse(source)
        found = [
            Problem(each.line, each.column, each.message)
            for each in syntax_problems(tree.root_node, source, MAX_PROBLEMS)
        ]
    if language in _PARSERS and not (language == "json" and _JSON_WITH_COMMENTS.search(path)):
        with suppress(RecursionError, MemoryError):
            if exact := _PARSERS[language](decode(source.removeprefix(BOM))):
                return [exact, *found[1:]]
    return found


def breaks_in_literals(source: bytes, language: str, breaks: Iterable[int]) -> set[int]:
    """Those of the line breaks at these offsets after which a string goes on."""
    if not language_of(language).queries:
        return set()
    root = grammar_of(language).parse(source).root_node

    def is_literal(start: int, kinds: re.Pattern[str]) -> bool:
        node = root.descendant_for_byte_range(start, start + 1)
        while node is not None and not kinds.search(node.type):
            node = node.parent
        return node is not None

    body = re.compile(r"(?:heredoc|nowdoc)_(?:body|content|end)")  # starts after the break
    return {at for at in breaks if is_literal(at, _LITERAL) or is_literal(at + 1, body)}


def _python(text: str) -> Problem | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        if isinstance(error, IndentationError) or not _NEWER_PYTHON.search(error.text or ""):
            return Problem(error.lineno or 1, max(error.offset or 1, 1), error.msg)
    return None


def _json(text: str) -> Problem | None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return Problem(error.lineno, error.colno, error.msg)
    return None


def _toml(text: str) -> Problem | None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (text.rstrip().count("\n") + 1, 1))
        return Problem(line, column, message)
    return None


def _yaml(text: str) -> Problem | None:
    import yaml

    try:
        list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.YAMLError as error:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark and not _TEMPLATE.search(text):
            return Problem(error.problem_mark.line + 1, error.problem_mark.column + 1, str(error.problem))
    return None


_PARSERS: dict[str, Callable[[str], Problem | None]] = {"python": _python, "json": _json, "toml": _toml, "yaml": _yaml}
