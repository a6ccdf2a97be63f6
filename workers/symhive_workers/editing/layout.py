"""Gives new text the line endings and the indentation of the place where it goes."""

import re
from dataclasses import dataclass
from itertools import accumulate

from symhive.base.lazy import lazy
from symhive.base.text import BOM, decode
from symhive_workers.editing.syntax import breaks_in_literals

_OPENS_BLOCK = re.compile(r"(?:[:{(\[=\\]|=>|\bdo)\s*(?:(?:#|//).*)?$")
_CLOSES_BLOCK = re.compile(r"\s*(?:[)\]}]|end\b)")
_COMMENT = re.compile(r"#(?!\[)|//|/\*|--")
_INDENTED = re.compile(r"^([ \t]+)[^\s*]", re.MULTILINE)  # the ` * ` of a block comment is not indentation


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


@dataclass(frozen=True)
class Layout:
    source: bytes
    language: str

    @lazy
    def newline(self) -> str:
        return "\r\n" if 2 * self.source.count(b"\r\n") > self.source.count(b"\n") else "\n"

    @lazy
    def _level(self) -> str:
        return _level_of(decode(self.source))

    @lazy
    def _spaces(self) -> str:
        return _spaces_of(decode(self.source))

    def _level_at(self, start: int, end: int) -> str:
        """One level of indentation here. Nearby code decides, since long strings can distort a count of the file."""
        first = _INDENTED.search(decode(self.source[self.line_start(start) : end + 1]))
        if first and first[1][0] == "\t":
            return "\t"
        return self._spaces if first else self._level

    def line_start(self, offset: int) -> int:
        return self.source.rfind(b"\n", 0, offset) + 1 or len(BOM) * self.source.startswith(BOM)

    def own_start(self, offset: int) -> int:
        """The start of the line, unless other code stands before `offset` on it."""
        start = self.line_start(offset)
        return offset if self.source[start:offset].strip() else start

    def indent_at(self, offset: int) -> str:
        return indent_of(decode(self.source[self.line_start(offset) : offset + 1]))

    def with_line_ends(self, text: str) -> str:
        return self.newline.join(re.split(r"\r?\n", text))

    def placed(self, text: str, start: int, end: int) -> str:
        """Reindents `text` to replace `start` to `end`. Its first line gets no indentation, since the file has that.

        The text may come flush left, indented as a whole, or as `get_symbol` gives it: with all lines but the first
        indented for their place.
        """
        indent = self.indent_at(start)
        first, *rest = re.split(r"\r?\n", re.sub(r"\A\s*\n", "", text).rstrip())
        code = self._code_lines([first.lstrip(), *rest], start, end)
        # Lines that stand to the left of the old code, as labels do, say nothing about the new code's margin.
        old = set(decode(self.source[start:end]).splitlines()[1:])
        telling = [line for line in code.values() if line.startswith(indent) or line not in old]
        is_copy = indent_of(first) in ("", indent) and _is_mostly_copied([*code.values()], old, indent)
        given = indent_of(first) or (indent if is_copy or _is_in_place(first, telling, indent) else "")
        ours = self._level_at(start, end)
        level = _level_of("\n".join(line.removeprefix(given) for line in code.values()))
        for index, line in code.items():
            if line.startswith(given) and not (is_copy and line in old):
                rest[index] = indent + _in_levels(line.removeprefix(given), level, ours)
        return self.newline.join([first.lstrip(), *rest])

    def _code_lines(self, lines: list[str], start: int, end: int) -> dict[int, str]:
        """The lines after the first, by index, without those that are blank or inside a string."""
        encoded = [line.encode() for line in lines]
        breaks = [start + after - 1 for after in accumulate(len(line) + 1 for line in encoded[:-1])]
        trial = self.source[:start] + b"\n".join(encoded) + self.source[end:]
        literal = breaks_in_literals(trial, self.language, breaks) if breaks else set()
        return {
            index: line
            for index, (at, line) in enumerate(zip(breaks, lines[1:], strict=True))
            if line.strip() and at not in literal
        }


def _in_levels(line: str, level: str, ours: str) -> str:
    """Converts a line's indentation to tabs or to spaces, whichever the file uses."""
    if not level or not ours or level[0] == ours[0]:
        return line
    depth = indent_of(line).count(level)
    return ours * depth + line[len(level) * depth :] if line.startswith(level * depth) else line


def _level_of(text: str) -> str:
    indents = _INDENTED.findall(text)
    tabs = sum(each[0] == "\t" for each in indents)
    return "\t" if 2 * tabs > len(indents) else _spaces_of(text)


def _spaces_of(text: str) -> str:
    return min((each for each in _INDENTED.findall(text) if each[0] == " "), default="")


def _is_mostly_copied(lines: list[str], old: set[str], indent: str) -> bool:
    """Whether most lines are copied unchanged from the file. Those keep their indentation, however odd it is."""
    as_they_stand = sum(line in old for line in lines)
    if_indented = sum(indent + line in old for line in lines) if indent else 0
    return as_they_stand > max(len(lines) // 2, if_indented)


def _is_in_place(first: str, rest: list[str], indent: str) -> bool:
    # Preprocessor lines and code that is commented out often stand flush left wherever they are.
    rest = [line for line in rest if not line.startswith(("#", "//"))] or rest
    if not rest or not all(line.startswith(indent) for line in rest):
        return False
    is_body = indent_of(rest[0]) == indent and _OPENS_BLOCK.search(first) and not _COMMENT.match(first)
    return not is_body or bool(_CLOSES_BLOCK.match(rest[-1]))
