"""Reads the stack traces in a text, and finds the symbols that their frames mean.

A trace comes from another machine and often from another version, so its line numbers may be off. A frame's name is
therefore trusted before its line, and the line only chooses among namesakes or stands in for a missing name.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.features.places import files_by_end, is_installed, symbol_at_line
from symhive.model.registry import exported
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.traces import TraceStyle
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_LINE_LENGTH = 600  # a longer line is no frame, and cutting it bounds what the patterns can cost
MAX_NAMESAKE_FILES = 50
MAX_DEPLOYED_PARTS = 4  # as in `/app/dist/main.js`, with its root. Toolchains lie deeper.
# What stands before a frame when a trace is quoted or logged: a container's name, a time, a level and a tag.
_MARGIN = re.compile(
    r"(?:[\w.-]+ +\||[\s>|])*"
    r"(?:(?:\[?[\d/T -]{0,11}\d\d:\d\d:\d\d\S*+|(?=[EWI]/))(?:.{0,80}?(?<!\d)[:\]](?=\s\s|\t))?)?\s*"
)
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?:\\t|(?=  |#\d))")  # of a trace inside a JSON string
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ANONYMOUS = re.compile("^$|[<{]")  # no name, or one that a runtime made up
_IDENTIFIER = re.compile(r"\w+[?!]?")


class Frame(NamedTuple):
    path: str
    line: int  # 0 if it has none
    names: list[str]  # the identifiers in its function's full name
    is_constructor: bool
    is_anonymous: bool
    package: str


@cache
def _styles() -> list[tuple[TraceStyle, list[re.Pattern[str]]]]:
    styles = exported("traces", TraceStyle)
    return [(style, [re.compile(each, re.MULTILINE) for each in style.frames]) for style in styles]


def read_traces(text: str) -> tuple[list[Frame], list[str]]:
    """The frames, innermost first, and the lines of the text without them."""
    lines = _ESCAPED_BREAK.sub("\n ", _COLOUR.sub("", text)).replace('\\"', '"').splitlines()
    plain = "\n".join(_MARGIN.sub("", line[:MAX_LINE_LENGTH], count=1).rstrip() for line in lines)
    frames: list[Frame] = []
    rest = list(plain)
    for style, patterns in _styles():
        matches = [each for pattern in checked(patterns) for each in pattern.finditer(plain)]
        frames += [_frame(each, style) for each in _innermost_first(matches, style, plain)]
        for each in matches:
            rest[each.start() : each.end()] = re.sub(".", " ", each[0])
    # A frame's line may have the error's message too.
    compared = zip(lines, plain.split("\n"), "".join(rest).split("\n"), strict=False)
    return frames, [line if before == after else _message_in(after) for line, before, after in compared]


def _message_in(rest: str) -> str:
    return rest.strip() if len(rest.split()) > 2 else ""


def _innermost_first(matches: list[re.Match[str]], style: TraceStyle, text: str) -> list[re.Match[str]]:
    causes = [each.start() for each in re.finditer(style.cause, text)] if style.cause else []
    direction = 1 if style.innermost_first else -1
    return sorted(matches, key=lambda each: (-bisect(causes, each.start()), direction * each.start()))


def _frame(match: re.Match[str], style: TraceStyle) -> Frame:
    package, path, line, name = (match.groupdict().get(each) or "" for each in ("package", "path", "line", "name"))
    is_constructor = bool(style.constructor and re.search(style.constructor, name))
    path, names = path and package.replace(".", "/") + path, _IDENTIFIER.findall(name)
    return Frame(path, int(line or 0), names, is_constructor, bool(_ANONYMOUS.search(name)), package.rstrip("."))


def symbol_of(view: View, frame: Frame) -> Symbol | None:
    """`None` for a frame in other people's code."""
    files = files_by_end(view, frame.path) if frame.path else []
    found = _named(frame, files)
    if not found and frame.line and len(files) == 1 and not is_installed(frame.path):
        # If the name is nowhere in the file, the function has gone, and another stands at its line.
        is_there = frame.is_anonymous or any(name.encode() in files[0].content.source for name in frame.names[-1:])
        return function_at(files[0], frame.line) if is_there else None
    if not files:
        alike = list(_named_with_owner(view, frame)) or _named_in_namesake(view, frame)
        found = [each for each in alike if _may_have_moved(view, frame, each)]
    return min(found, key=lambda each: _misfit(each, frame), default=None)


def function_at(file: File, line: int) -> Symbol | None:
    symbol = symbol_at_line(file, line)
    while symbol and symbol.kind not in CALLABLE_KINDS:
        symbol = symbol.parent
    return symbol


def _named(frame: Frame, files: list[File]) -> list[Symbol]:
    """The functions of the last name that the files define. A compiler may have added others, as in `run.func1`."""
    for name in reversed(frame.names):
        found = [each for file in files for each in file.named(name)]
        if frame.is_constructor:
            found = [member for each in found for member in each.children if "constructor" in member.definition.tags]
        elif name != frame.names[-1]:  # a class's name, which some languages give to its constructors too
            found = [each for each in found if "constructor" not in each.definition.tags]
        if functions := [each for each in found if each.kind in CALLABLE_KINDS]:
            return functions
    return []


def _named_with_owner(view: View, frame: Frame) -> Iterator[Symbol]:
    """For a frame that has no file, or one that is not here, such as a bundle. Its class must agree too."""
    for owner, name in pairwise(frame.names):
        holders = {*view.defining[owner], *view.extending[owner]}
        paths = holders if frame.is_constructor else holders.intersection(view.defining[name])
        found = _named(frame._replace(names=[owner, name]), _files(view, paths))
        yield from (each for each in found if owner in each.qualified_name.split(".")[:-1])


def _named_in_namesake(view: View, frame: Frame) -> list[Symbol]:
    """In a file with the same stem, as `src/cart.ts` is for `/app/dist/cart.js`."""
    paths = {path for name in frame.names for path in view.defining[name]}
    # With no file to go by, a function's name is enough if only a definition and its declaration have it.
    if not frame.path:
        return _named(frame, _files(view, paths)) if len(frame.names) == 1 and len(paths) <= 2 else []
    stem = _pure(frame.path).stem
    return _named(frame, _files(view, {path for path in paths if _pure(path).stem == stem}))


def _may_have_moved(view: View, frame: Frame, symbol: Symbol) -> bool:
    """Whether a frame with another path may still be this symbol, and no namesake in a library or a toolchain."""
    if frame.package:
        return bool(view.declaring[frame.package])
    path = _pure(frame.path)
    if is_installed(frame.path) and _pure(view.repo).name not in path.parts:
        return False
    is_compiled = path.suffix != _pure(symbol.path).suffix
    return is_compiled or len(path.parts) == 1 or (bool(path.root) and len(path.parts) <= MAX_DEPLOYED_PARTS)


def _files(view: View, paths: set[str]) -> list[File]:
    return [view.files[path] for path in sorted(paths)[:MAX_NAMESAKE_FILES]]


def _pure(path: str) -> PureWindowsPath:
    """This kind takes both separators."""
    return PureWindowsPath(path)


def _misfit(symbol: Symbol, frame: Frame) -> tuple[int, bool, int]:
    found = symbol.definition
    shared = sum(each in frame.names for each in symbol.qualified_name.split("."))
    distance = max(found.start_line - frame.line, frame.line - found.end_line, 0) if frame.line else 0
    return -shared, "declaration" in found.tags, distance
