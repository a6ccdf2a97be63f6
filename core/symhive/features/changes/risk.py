"""What a reviewer needs to know of each changed symbol, and which to look at first."""

import math
from dataclasses import dataclass, field
from typing import Literal

from symhive.base.deadline import in_time
from symhive.features.analysis.impact import Affected, impact_of, users_in
from symhive.features.analysis.reach import is_complete
from symhive.features.analysis.uses import account_of
from symhive.features.changes.breakage import Breakage
from symhive.features.changes.diff import Diff
from symhive.features.changes.symbol_diff import SymbolChange
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.accounting import by_line
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Leftover, Reference
from symhive.snapshot.origin import is_generated, is_test
from symhive.snapshot.symbol import Symbol

MAX_TRACED = 300  # changed symbols whose callers and tests are looked for
# Callers of callers are followed this far, and further only while no test has been met.
USUAL_DEPTH, MAX_DEPTH = 3, 8
# A ring is the callers at one depth. The search stops at a ring with more callers than this, or with more files
# that call their names, because the next ring would be most of the repository.
MAX_RING, MAX_RING_FILES = 40, 60

_GRAVITY = {"removed": 25, "signature": 25, "renamed": 20, "moved": 10, "body": 15, "added": 10}
_MAY_BREAK = ("unresolved", "outside", "other_file")  # the doubts of lines that may have to change too
BROKEN, UNTESTED, PER_DOUBLING_OF_CALLERS = 100, 10, 5
HIGH, MEDIUM = 40, 20
MAX_UNSURE_WEIGHT = 7  # this many unsure uses make a new signature a high risk; more may just be a common name


@dataclass
class Finding:
    change: SymbolChange
    callers: list[Reference] = field(default_factory=list)
    broken: list[Reference] = field(default_factory=list)
    broken_elsewhere: list[tuple[str, Reference]] = field(default_factory=list)  # each with its repository
    overriders: list[Symbol] = field(default_factory=list)  # of a method whose signature changed
    reached: list[Affected] = field(default_factory=list)
    reaches_further: bool = False
    is_checked: bool = False  # for breakage, before the time ran out
    leftovers: list[Leftover] = field(default_factory=list)  # other lines that may use it
    is_tested: bool | None = None  # `None`: it could not be told, or it is nothing that a test runs

    @property
    def tests(self) -> list[Affected]:
        return [each for each in self.reached if each.is_test]

    @property
    def may_break(self) -> bool:
        """Whether code that uses it has to change with it."""
        return self.change.fate in ("removed", "renamed") or self.change.edit == "signature"

    @property
    def score(self) -> float:
        unsure = sum(each.doubt in _MAY_BREAK for each in self.leftovers) if self.may_break else 0
        callers = len(self.callers) + len(self.overriders) + min(unsure, MAX_UNSURE_WEIGHT)
        spread = PER_DOUBLING_OF_CALLERS * math.log2(1 + callers)
        return (
            BROKEN * bool(self.broken or self.broken_elsewhere)
            + _gravity(self.change)
            + spread
            + UNTESTED * (self.is_tested is False)
        )

    @property
    def risk(self) -> Literal["high", "medium", "low"]:
        return "high" if self.score >= HIGH else "medium" if self.score >= MEDIUM else "low"


def findings_of(
    graph: Graph, diff: Diff, changes: list[SymbolChange], breakage: Breakage | None = None
) -> tuple[list[Finding], int]:
    """The findings, riskiest first, and how many of them were not traced for lack of room or time."""
    breakage, removed = breakage or Breakage(graph, diff), {each.before for each in changes if not each.after}
    unserved = dict.fromkeys(breakage.unserved)
    listed = [*unserved, *(each for each in changes if _stands_alone(each, removed) and each not in unserved)]
    findings = [Finding(each, broken_elsewhere=breakage.elsewhere_by(each)) for each in listed]
    findings.sort(key=lambda each: (each.change not in unserved, -each.score))
    for finding in in_time(findings):  # all of them, and first: one that is missed would let a broken build pass
        finding.broken, finding.is_checked = breakage.broken_by(finding.change), True
    traceable = [each for each in findings if each.broken or each.change in unserved or _needs_tracing(each.change)]
    traceable.sort(key=lambda each: not each.broken)
    untraced = len(traceable)
    for finding in in_time(traceable[:MAX_TRACED]):
        _trace(graph, finding)
        untraced -= 1
    return sorted(findings, key=lambda each: -each.score), untraced


def _stands_alone(change: SymbolChange, removed: set[Symbol | None]) -> bool:
    """Whether it gets a finding of its own. A change inside a function or a removed class is reported with that."""
    symbol, outer = change.symbol, change.symbol.parent
    if change.is_carried or (outer and (outer.kind in CALLABLE_KINDS or outer in removed)):
        return False
    return not change.after or "assigned" not in symbol.definition.tags


def _needs_tracing(change: SymbolChange) -> bool:
    """Changes in tests are not traced, except removals: a helper that is gone can break other tests."""
    return bool(_gravity(change)) or (not change.after and language_in(change.symbol.file).is_code)


def _gravity(change: SymbolChange) -> int:
    """The risk of this kind of change, before its callers are counted."""
    symbol = change.symbol
    if not language_in(symbol.file).is_code or is_test(symbol) or is_generated(symbol.file):
        return 0
    return max(_GRAVITY.get(change.fate, 0), _GRAVITY.get(change.edit or "", 0))


def _trace(graph: Graph, finding: Finding) -> None:
    before, after, edit, _ = finding.change
    named = graph.unbound_uses(before) if before and (not after or after.name != before.name) else []
    if after is None:
        finding.leftovers = by_line(named, finding.broken)
        return
    account = account_of(graph, after)
    finding.callers = [each for each in users_in(account) if each.source != after]
    finding.callers += graph.calls_through_bases(after)
    if before and edit == "signature":
        is_inherited = after.kind == "method" and "constructor" not in after.definition.tags
        finding.overriders = list(graph.hierarchy.overriders(after)) if is_inherited else []
    finding.leftovers = by_line([*named, *account.leftovers], [*finding.broken, *finding.callers])
    _look_for_tests(graph, after, finding)


def _look_for_tests(graph: Graph, symbol: Symbol, finding: Finding) -> None:
    for depth in range(1, MAX_DEPTH + 1):
        impact = impact_of(graph, [symbol], depth)
        finding.reached, finding.reaches_further = impact.affected, not impact.is_exhausted
        if impact.is_exhausted or impact.is_out_of_time or (finding.tests and depth >= USUAL_DEPTH):
            break
        ring = {
            each.symbol.name for each in impact.affected if each.depth == depth and each.symbol and not each.is_test
        }
        if len(ring) > MAX_RING or sum(len(graph.view.calling[name]) for name in ring) > MAX_RING_FILES:
            break
    if finding.tests:
        finding.is_tested = True
    elif symbol.kind in CALLABLE_KINDS and is_complete(graph, impact):
        finding.is_tested = False
