"""A report in words, for a terminal or as Markdown.

Whoever wrote the change chose its names and paths, so they must never mention a person, link an issue or add markup.
In Markdown, each therefore stands in a code span on one line, which every git host leaves alone.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from symhive.base.wording import counted
from symhive.features.changes.report import Changed, Report, Use

T = TypeVar("T")
Quote = Callable[[str], str]

MAX_COMMENT = 30_000  # characters; the git hosts take 32,768 or more
MAX_QUOTED = 600  # so that the last of the steps always fits


class _Shown(NamedTuple):
    breaking: int
    uses: int  # of each symbol
    others: int  # risky symbols, test files and notes


_STEPS = (_Shown(50, 10, 15), _Shown(20, 3, 10), _Shown(5, 1, 3), _Shown(1, 1, 1))
_ALL_BREAKS = _Shown(10_000, 10_000, 20)


def as_text(report: Report) -> str:
    return "\n".join(_lines(report, plain, _ALL_BREAKS, "{}"))


def as_markdown(report: Report) -> str:
    """As much as fits a comment on a pull request. What is left out is counted."""
    texts = ("\n".join(_lines(report, _code_span, shown, "### {}\n")) for shown in _STEPS)
    return next(each for each in texts if len(each) <= MAX_COMMENT)


def plain(text: str) -> str:
    """On one line, and without the characters that steer a terminal or reorder text."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in text)


def _code_span(text: str) -> str:
    text = plain(text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…")
    if "`" not in text:
        return f"`{text or ' '}`"
    fence = "`" * (max(map(len, re.findall(r"`+", text))) + 1)
    return f"{fence} {text} {fence}"


def what_happened(changed: Changed, quote: Quote) -> str:
    """Such as "charge was renamed to pay"."""
    name, old = changed.name, changed.was or changed
    signature = ", and has a new signature" * (changed.edit == "signature")
    match changed.change:
        case "renamed":
            return f"{quote(old.name)} was renamed to {quote(name)}{signature}"
        case "moved":
            return f"{quote(name)} was moved from {quote(f'{old.path}::{old.name}')}{signature}"
        case "modified":
            return f"{quote(name)} has {'a new signature' if signature else 'changed'}"
    return f"{quote(name)} was {changed.change}"


def risks_of(changed: Changed) -> str:
    """Such as "high risk, 3 callers"."""
    facts = [f"{changed.risk} risk"]
    if changed.total_callers:
        facts.append(counted(changed.total_callers, "caller"))
    if changed.unsure:
        facts.append(f"{counted(changed.unsure, 'other line')} with its name")
    if changed.tested is False:
        facts.append("no test found")
    return ", ".join(facts)


def _lines(report: Report, quote: Quote, shown: _Shown, heading: str) -> Iterator[str]:
    def section(title: str, items: Sequence[T], most: int, words: Callable[[T], Iterable[str]]) -> Iterator[str]:
        if items:
            yield f"\n{heading.format(title)}"
            yield from (line for each in items[:most] for line in words(each))
            yield from _more(len(items) - most)

    def symbol_lines(changed: Changed) -> Iterator[str]:
        where = changed.path if changed.change == "removed" else f"{changed.path}:{changed.line}"
        risks = "" if changed.is_breaking else f": {risks_of(changed)}"
        yield f"- {what_happened(changed, quote)} ({quote(where)}){risks}"
        if changed.edit == "signature" and changed.signature:
            yield f"  - it is now {quote(changed.signature)}"
        uses = changed.breaks[: shown.uses]
        yield from (f"  - {_use_words(each, quote)}" for each in uses)
        yield from (f"  {line}" for line in _more(changed.total_breaks - len(uses)))

    def item(text: str) -> list[str]:
        return [f"- {quote(text)}"]

    yield heading.format(f"symhive review: {_headline(report)}")
    extent = f"{counted(report.symbols, 'symbol')} changed in {counted(len(report.files), 'file')}"
    yield f"{extent}, from {quote(report.base)} to {quote(report.target)}."
    yield from section("Breaks", report.breaking, shown.breaking, symbol_lines)
    yield from section("Risky", report.risky, shown.others, symbol_lines)
    yield from section("Tests to run", report.test_files, shown.others, item)
    if report.test_command:
        yield f"\nThe likeliest: {quote(report.test_command)}"
    yield from section("Notes", report.notes, shown.others, item)


def _headline(report: Report) -> str:
    if report.breaking:
        return f"{counted(len(report.breaking), 'change')} {'break' if report.breaking[1:] else 'breaks'} other code"
    if report.verdict == "incomplete":
        return "not all of the change could be checked"
    if any(each.breaks for each in report.risky):
        return "nothing is proven to break, but some code may"
    return "no breakage found" if report.files else "nothing has changed"


def _use_words(use: Use, quote: Quote) -> str:
    words = ["breaks" if use.is_proven else "may break", quote(f"{use.path}:{use.line}")]
    if use.caller:
        words.append(f"in {quote(use.caller)}")
    if use.repo:
        words.append(f"of the repository {quote(use.repo)}")
    if use.via:
        words.append(f"(via {use.via})")
    return " ".join(words)


def _more(count: int) -> list[str]:
    return [f"- and {count:,} more"] if count > 0 else []
