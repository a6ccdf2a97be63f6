"""Fits any answer to a token budget: less detail first, then fewer rows, and it says what it left out."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from msgspec import structs

from symhive.runtime.answer import Answer, Detail, Listing
from symhive.tools.tokens import is_within

SHORTENED = "Shortened to fit; raise {} for more."
OTHER_REPO = "This is about the repository"
INCOMPLETE = "Incomplete:"
# Without these a short answer would be a wrong one, so they are kept even past the budget.
NEVER_CUT = ("stale:", OTHER_REPO, INCOMPLETE)
CUT_TO = 0.9  # of the budget: the estimate can run low all through one file that repeats rare words


class Fitted(NamedTuple):
    answer: Answer
    text: str


def fit(answer: Answer, max_tokens: int, offset: int = 0, name: str = "max_tokens") -> Fitted:
    """`name` is the argument that set the budget, which is the one that messages ask to raise."""
    if name != "max_tokens":
        notes = [each.replace("raise max_tokens", f"raise {name}") for each in answer.notes]
        answer = structs.replace(answer, notes=notes)
    shortened = SHORTENED.format(name)
    full = _worded(answer, Detail.SOURCE, offset)
    if is_within(full.text, max_tokens):
        return full
    for detail in (Detail.SIGNATURE, Detail.NAME):
        fitted = _worded(answer, detail, offset, shortened)
        if is_within(fitted.text, max_tokens):
            return fitted
    if isinstance(answer, Listing):
        fitted = _first_rows(answer, max_tokens, offset, shortened)
    return Fitted(fitted.answer, _head(fitted, max_tokens, name))


def most_that_fit(count: int, worded: Callable[[int], str], max_tokens: int) -> int:
    """The largest number up to `count` whose text is within the budget, or 0."""
    return bisect_left(range(1, count + 1), True, key=lambda n: not is_within(worded(n), max_tokens))


def _first_rows(listing: Listing, max_tokens: int, offset: int, shortened: str) -> Fitted:
    def first(count: int) -> Fitted:
        return _worded(listing.with_rows(listing.rows[:count]), Detail.NAME, offset, shortened)

    return first(most_that_fit(len(listing.rows), lambda count: first(count).text, max_tokens))


def _head(fitted: Fitted, max_tokens: int, name: str) -> str:
    if is_within(fitted.text, max_tokens):
        return fitted.text
    kept = [note for note in _notes(fitted.answer) if note.startswith(NEVER_CUT)]
    lines = [line for line in fitted.text.split("\n") if line not in kept]

    def head(count: int) -> str:
        return "\n".join([*lines[:count], f"{len(lines) - count} lines cut; raise {name}.", *kept])

    return head(most_that_fit(len(lines), head, int(CUT_TO * max_tokens)))


def _notes(answer: Answer) -> list[str]:
    is_unsaid = answer.stale and not any(note.startswith("stale:") for note in answer.notes)
    return answer.notes + ["stale: the index may be behind the latest changes."] * is_unsaid


def _worded(answer: Answer, detail: Detail, offset: int, *notices: str) -> Fitted:
    lines = [*answer.render(detail), *_notes(answer), *notices]
    if isinstance(answer, Listing) and (shown := offset + len(answer.rows)) < answer.total:
        answer.next_offset = shown
        lines.append(f"{answer.total - shown} more: offset={shown}")
    return Fitted(answer, "\n".join(lines))
