"""Cyclomatic complexity, by counting the words and marks that branch, outside comments and strings."""

import re
from collections import Counter
from functools import cache

from msgspec import Struct

from symhive.features.analysis.scan import PerFile, code_files, kept_with_view
from symhive.resolve.files import language_in, syntax_of
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_BLOCK = re.compile(rb"\n([ \t]+)(?:\} ?)?(?:if|else|elif|for|foreach|while|switch|match|try|with|unless|loop|do)\b")


class Complexity(Struct, frozen=True, gc=False):
    symbol: Symbol
    cyclomatic: int
    lines: int
    nesting: int


@cache
def _branch_pattern(branches: str) -> re.Pattern[bytes]:
    parts = re.split(r"(?<!\\)\|(?![^(]*\))", branches)
    keywords, others = ([each for each in parts if each.isalpha() == wanted] for wanted in (True, False))
    return re.compile("|".join([rf"(?<![\w.$#])(?:{'|'.join(keywords)})\b", *others]).encode())


@kept_with_view
def complexity_in(view: View, language: str, file_pattern: str) -> list[Complexity]:
    return complexity_of(*code_files(view, language, file_pattern))


def complexity_of(*files: File) -> list[Complexity]:
    """A named function inside another counts for itself; a lambda counts for the function around it."""
    return [Complexity(Symbol(file, index), *figures) for file, rows in _measures.of(files) for index, *figures in rows]


def _measure(file: File) -> list[tuple[int, int, int, int]]:
    """For each function, its index and the figures of its `Complexity`."""
    functions = [each for each in file.symbols() if each.kind in ("function", "method")]
    functions = [each for each in functions if each.definition.body_start < each.definition.end]
    if not functions:
        return []
    content, prose = file.content, syntax_of(file).prose
    marks = (found.start() for found in _branch_pattern(language_in(file).customs.branches).finditer(content.source))
    branches = Counter(content.definition_at(at) for at in marks if not prose.covering(at))
    return [
        (each.index, branches[each.index] + 1, each.definition.end_line - each.definition.line + 1, _nesting(each))
        for each in functions
    ]


_measures = PerFile(_measure, list[tuple[int, int, int, int]])


def _nesting(function: Symbol) -> int:
    """How deeply its branches are nested, judged by their indentation."""
    definition, file = function.definition, function.file
    source, prose = file.content.source, syntax_of(file).prose
    open_blocks: list[int] = []
    deepest = 0
    for line in _BLOCK.finditer(source, definition.name_start, definition.end):
        if not prose.covering(line.end() - 1):
            indent = len(line[1])
            open_blocks = [*(each for each in open_blocks if each < indent), indent]
            deepest = max(deepest, len(open_blocks))
    return deepest
