"""Cuts source into declarations by its indentation, for where the tree cannot be trusted."""

import re
from itertools import accumulate, zip_longest

from tree_sitter import Node, Range

_LITERAL = re.compile("string|comment|heredoc|nowdoc|sigil")
_HEREDOC = re.compile("heredoc|nowdoc")
_COMMENT = re.compile("comment|pod")
# These belong to no declaration: directives, labels such as `public:`, and the opening tag of a script.
_APART = re.compile(
    rb"#\s*(?:if|ifn?def|el|endif|(?:end)?region)|<\?|(?:public|private|protected|signals)\b[\w ]*:?\s*$"
)
_CLOSES = re.compile(rb"[})\]]|(?:end|fi|done|esac)\b")
_GOES_ON = re.compile(
    rb"[{.,?:&|=>+]|(?:else|el(?:se?)?if|except|finally|catch|rescue|ensure|when|where|then|do|extends|with)\b"
)
_LEADS = re.compile(rb"@(?!end|doc|moduledoc|spec|type)|#?\[|template\b")  # lines that belong to what follows
_OPENS = re.compile(rb"(?:[{:]|\bdo(?: *\|.*\|)?)\s*(?:(?://|#).*)?$")
MAX_HEADER_LINES = 40


class LineLayout:
    """Lines count from 0, and a run of them is a `range`."""

    def __init__(self, source: bytes, written: bytes, root: Node, trusts_strings: bool) -> None:
        """`source` is the text that was parsed, which is `written` with some parts possibly blanked.

        A quote that is never closed turns the code after it into strings. So unless `trusts_strings`, the lines that
        the tree has inside a string count as code.
        """
        self._root, self._trusts_strings = root, trusts_strings
        self.met_strings = False
        self._lines, self._written = source.split(b"\n"), written
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._starts[-1] -= 1
        self._indents: dict[int, int | None] = {}
        self.all = range(len(self._lines))

    def span(self, rows: range) -> tuple[int, int]:
        return self._starts[rows.start], self._starts[rows.stop]

    def as_range(self, rows: range) -> Range:
        end = (rows.stop, 0) if rows.stop < len(self._lines) else (rows.stop - 1, len(self._lines[-1]))
        return Range((rows.start, 0), end, *self.span(rows))

    def declarations(self, rows: range) -> list[range]:
        """The declarations at the outermost indentation in `rows`. Each ends with its last line of code."""
        code = self._code(rows)
        level = self._indent(code[0]) or 0 if code else 0
        found: list[range] = []
        is_open = is_led = False
        for row, following in zip_longest(code, code[1:]):
            text, is_outer = self._text(row), (self._indent(row) or 0) <= level
            if is_outer and self._is_flat_bracket(row, following, is_open, level):
                is_open = False
                found.append(range(row, row))
                continue
            starts = is_outer and not (is_led or _CLOSES.match(text) or _GOES_ON.match(text))
            if starts or not found or not found[-1]:
                found.append(range(row, row + 1))
            found[-1] = range(found[-1].start, row + 1)
            is_open = not is_outer or bool(_OPENS.search(text))
            if is_outer:
                is_led = bool(_LEADS.match(text) or (is_led and _CLOSES.match(text))) and not text.endswith(
                    (b";", b"}")
                )
        return [self._with_literal(each, rows.stop) for each in found if each]

    def body(self, declaration: range) -> range:
        """The lines between its header and the line that closes it."""
        code = self._code(declaration)
        level = self._indent(code[0]) or 0
        deeper = [row for row in code if (self._indent(row) or 0) > level]
        opener = next((row for row in code[:MAX_HEADER_LINES] if _OPENS.search(self._text(row))), None)
        if not deeper:
            return range(0)
        # Without an opening mark at its own level, as in Ruby, the header is the lines before the first deeper one.
        is_header = opener is not None and (opener < deeper[0] or not self._has_gap(range(code[0], opener)))
        first = opener + 1 if opener is not None and is_header and self._is_header_end(opener, level) else deeper[0]
        last = next((row for row in reversed(code) if row >= first and (self._indent(row) or 0) > level), None)
        return range(0) if last is None else self._with_literal(range(first, last + 1), declaration.stop)

    def is_block(self, declaration: range) -> bool:
        return len(declaration) > 1 and bool(_CLOSES.match(self._text(declaration[-1])) or self.body(declaration))

    def _is_header_end(self, row: int, level: int) -> bool:
        """Whether a header ends at `row`. After a wrapped one, the body is indented no further than its last line."""
        following = next(iter(self._code(range(row + 1, min(row + MAX_HEADER_LINES, self.all.stop)))), row)
        return self._indent(row) == level or (self._indent(following) or 0) <= (self._indent(row) or 0)

    def _has_gap(self, rows: range) -> bool:
        return any(not self._text(row) for row in rows)

    def _is_flat_bracket(self, row: int, following: int | None, is_open: bool, level: int) -> bool:
        """Whether it opens or closes a block whose contents are not indented, as a namespace's often are."""
        text = self._text(row)
        if text.startswith(b"}"):
            return not is_open
        is_flat = (
            following is not None and self._indent(following) == level and not _CLOSES.match(self._text(following))
        )
        return is_flat and text.endswith(b"{") and b")" not in text

    def _with_literal(self, rows: range, limit: int) -> range:
        """Extends `rows` over a string that starts on the last line and goes on below it."""
        stop = rows.stop
        while stop < limit and self._is_inside(stop):
            stop += 1
        return range(rows.start, stop)

    def _code(self, rows: range) -> list[int]:
        return [row for row in rows if self._indent(row) is not None]

    def _text(self, row: int) -> bytes:
        return self._lines[row].strip()

    def _indent(self, row: int) -> int | None:
        """The line's indentation, or `None` where that means nothing, as for a blank line or a comment."""
        if row not in self._indents:
            line = self._lines[row]
            indent = len(line) - len(line.lstrip())
            at = self._starts[row] + indent
            is_code = indent < len(line) and not _APART.match(line, indent) and not self._is_inside(row)
            first = self._root.descendant_for_byte_range(at, at + 1) if is_code else None
            written = self._written[self._starts[row] : at]
            self._indents[row] = len(written) - len(written.lstrip()) if first and not _is_comment(first) else None
        return self._indents[row]

    def _is_inside(self, row: int) -> bool:
        """Whether the line starts in the middle of a comment or a string."""
        at = self._starts[row]
        node = self._root.descendant_for_byte_range(at, at + 1)
        for _ in range(3):
            if node is None or node.has_error:
                return False
            if _LITERAL.search(node.type) and (node.start_byte < at or _HEREDOC.search(node.type)):
                is_sure = bool(_COMMENT.search(node.type) and self._lines[node.start_point.row].lstrip()[:2] == b"/*")
                self.met_strings |= not is_sure
                return is_sure or self._trusts_strings
            node = node.parent
        return False


def _is_comment(token: Node) -> bool:
    return any(each is not None and _COMMENT.search(each.type) for each in (token, token.parent))
