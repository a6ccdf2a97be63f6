"""A review as people and CI read it: what breaks, what is risky, and the tests to run.

It is made from the JSON of `get_review_context`, so the command line and a pull request's comment always agree with
that tool. A client on Windows loads this too, so it imports nothing of the service.
"""

from collections.abc import Mapping
from typing import Any, Literal, Self

from msgspec import Struct, convert

# `incomplete`: nothing was found to break, but not all of the change was checked.
Verdict = Literal["passes", "breaks", "incomplete"]
# This note of the tool is about single tests, which a report does not list.
TESTS_CUT_SHORT = "further than single tests were looked for; get_impact follows them."
# These end a note with advice on the tool's arguments, which a report's reader does not have.
PASS_A_BASE = " Pass base, such as main or HEAD~1, to review commits."
NAME_FEWER_FILES = " Name fewer changed_files."


class Use(Struct, omit_defaults=True):
    path: str
    line: int
    confidence: str
    from_symbol: str | None = None
    repo: str | None = None  # where it is in another repository
    via: str | None = None

    @property
    def is_proven(self) -> bool:
        return self.confidence == "high"

    @property
    def caller(self) -> str:
        return _name_in(self.from_symbol or "", self.path)


class Named(Struct):
    id: str
    path: str
    line: int

    @property
    def name(self) -> str:
        return _name_in(self.id, self.path)


class Changed(Named):
    """A removed symbol has the place that it had in the old version."""

    change: str
    risk: str
    breaks: list[Use]  # the proven ones first
    total_breaks: int
    total_callers: int
    unsure: int  # other lines that hold its name
    tested: bool | None
    edit: str | None = None
    was: Named | None = None
    signature: str = ""

    @property
    def is_breaking(self) -> bool:
        return any(each.is_proven for each in self.breaks)


class Report(Struct):
    verdict: Verdict
    base: str
    target: str
    files: list[str]
    symbols: int  # how many changed
    breaking: list[Changed]  # each has a broken use of `high` confidence
    risky: list[Changed]  # riskiest first
    test_files: list[str]  # likeliest first
    test_command: str  # runs the first few
    notes: list[str]

    @classmethod
    def of(cls, review: Mapping[str, Any]) -> Self:
        """`review` is a whole answer of `get_review_context`, as JSON."""
        rows = convert(review["changed"], list[Changed])
        breaking = [each for each in rows if each.is_breaking]
        is_whole = not (review["unchecked"] or review["stale"])
        notes = [each for each in review["notes"] if not each.endswith((TESTS_CUT_SHORT, PASS_A_BASE))]
        return cls(
            verdict="breaks" if breaking else "passes" if is_whole else "incomplete",
            base=review["base"],
            target=review["target"],
            files=review["files"],
            symbols=review["total"],
            breaking=breaking,
            risky=[each for each in rows if not each.is_breaking and (each.breaks or each.risk != "low")],
            test_files=[each["path"] for each in review["test_files"]],
            test_command=review["test_command"],
            notes=[each.removesuffix(NAME_FEWER_FILES) for each in notes],
        )


def _name_in(symbol_id: str, path: str) -> str:
    return symbol_id.removeprefix(f"{path}::").rpartition("#")[0]
