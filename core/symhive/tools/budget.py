"""Fits any answer to a token budget: less detail first, then fewer rows, and it says what it left out."""

from bisect import bisect_left
from typing import NamedTuple

from symhive.tools.answer import Answer, Detail, Listing
from symhive.tools.tokens import estimate_tokens


class Fitted(NamedTuple):
    answer: Answer
    text: str


def fit(answer: Answer, max_tokens: int, offset: int = 0) -> Fitted:
    def fits(text: str) -> bool:
        return len(text.encode()) <= max_tokens or estimate_tokens(text) <= max_tokens

    full = _worded(answer, Detail.SOURCE, offset)
    if fits(full.text):
        return full
    notice = "Shortened to fit; raise max_tokens for more."
    for detail in (Detail.SIGNATURE, Detail.NAME):
        if fits((fitted := _worded(answer, detail, offset, notice)).text):
            return fitted
    if isinstance(answer, Listing):
        listing = answer

        def first(count: int) -> Fitted:
            return _worded(listing.with_rows(listing.rows[:count]), Detail.NAME, offset, notice)

        too_many = bisect_left(range(len(listing.rows)), True, key=lambda n: not fits(first(n).text))
        return first(max(too_many - 1, 0))
    lines = fitted.text.split("\n")

    def head(count: int) -> str:
        return "\n".join([*lines[:count], f"{len(lines) - count} lines cut; raise max_tokens."])

    too_many = bisect_left(range(len(lines)), True, key=lambda n: not fits(head(n)))
    return Fitted(answer, head(max(too_many - 1, 0)))


def _worded(answer: Answer, detail: Detail, offset: int, *notices: str) -> Fitted:
    lines = [*answer.render(detail), *answer.notes, *notices]
    if answer.stale:
        lines.append("stale: changes on disk are still being indexed.")
    if isinstance(answer, Listing) and (shown := offset + len(answer.rows)) < answer.total:
        answer.next_offset = shown
        lines.append(f"{answer.total - shown} more: offset={shown}")
    return Fitted(answer, "\n".join(lines))
