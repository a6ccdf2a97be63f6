"""Fixtures that carry their expectations beside the code.

A marker is a line of its own, in any comment syntax, whose `^` points into the line above it.
"""

import re
from collections import Counter
from textwrap import dedent

from symhive.resolve.graph import Graph
from tests.support.views import split_files, view_of

_MARKER = re.compile(r"\s*(?:#|//|--)\s*\^ (target|caller)(?: (high|medium|low))?\s*")


def strip_markers(fixture):
    files, marks = {}, []
    for path, text in split_files(fixture).items():
        lines = []
        for line in text.split("\n"):
            if marker := _MARKER.fullmatch(line):
                marks.append((marker[1], path, len(lines), line.index("^"), marker[2] or "high"))
            else:
                lines.append(line)
        files[path] = "\n".join(lines)
    return files, marks


def _offset(file, line, column):
    text = file.content.lines(line, line).decode()
    return file.content.line_starts[line - 1] + len(text[:column].encode())


def check_callers(fixture):
    """Fails on a missed `^ caller [confidence]`, and on an unmarked caller of `^ target` above low."""
    files, marks = strip_markers(fixture)
    view = view_of(files)
    [(path, line, column)] = [mark[1:4] for mark in marks if mark[0] == "target"]
    at = _offset(view.files[path], line, column)
    [target] = [
        symbol
        for symbol in view.files[path].symbols()
        if 0 <= at - symbol.definition.name_start < len(symbol.name.encode())
    ]
    wanted = sorted((path, line, confidence) for role, path, line, _, confidence in marks if role == "caller")
    found = [(each.file.path, each.line, each.confidence) for each in view.derived(Graph).calls_to(target)]
    found = sorted(each for each in found if each[2] != "low" or each in wanted)
    assert found == wanted, f"missed {_less(wanted, found)}, invented {_less(found, wanted)}"


def check_outline(path, source, expected):
    """`expected` has a line `id line` for each symbol, in order, with the id less its path."""
    file = view_of({path: dedent(source).lstrip("\n")}).files[path]
    found = [f"{file.content.local_ids[each.index]} {each.definition.line}" for each in file.symbols()]
    assert found == [line.strip() for line in expected.strip().splitlines()], found
    assert file.content.shard.problem == "", file.content.shard.problem
    return file


def _less(these, those):
    return list((Counter(these) - Counter(those)).elements())
