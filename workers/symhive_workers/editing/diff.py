"""A unified diff that `git apply` takes."""

from difflib import SequenceMatcher
from typing import Any

from rapidfuzz.distance import Postfix, Prefix

from symhive.base.text import decode
from symhive.features.rename.messages import EditedFile

CONTEXT_LINES = 2


class _Matcher(SequenceMatcher[str]):
    """Compares only what lies between the equal ends. Comparing a whole file takes longer than parsing it."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._head = head = Prefix.similarity(old, new)
        self._tail = tail = Postfix.similarity(old[head:], new[head:])
        self._ends = len(old) - tail, len(new) - tail
        super().__init__(None, old[head : self._ends[0]], new[head : self._ends[1]])

    def get_opcodes(self) -> list[Any]:
        head, tail, (old_end, new_end) = self._head, self._tail, self._ends
        middle = [(tag, *(head + at for at in places)) for tag, *places in super().get_opcodes()]
        return [("equal", 0, head, 0, head), *middle, ("equal", old_end, old_end + tail, new_end, new_end + tail)]


def diff_of(path: str, before: bytes, after: bytes) -> tuple[str, EditedFile]:
    old, new, lines = _lines(before), _lines(after), []
    for hunk in _Matcher(old, new).get_grouped_opcodes(CONTEXT_LINES) if old != new else ():
        lines.append(f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n")
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            lines += [f"+{line}" for line in new[new_start:new_end] if tag != "equal"]
    added, removed = (sum(line[0] == sign for line in lines) for sign in "+-")
    header = f"--- a/{path}\n+++ b/{path}\n" if lines else ""
    return header + "".join(lines), EditedFile(path, added, removed)


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _lines(source: bytes) -> list[str]:
    *whole, last = decode(source).split("\n")
    return [f"{line}\n" for line in whole] + ([f"{last}\n\\ No newline at end of file\n"] if last else [])
