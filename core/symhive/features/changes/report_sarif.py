"""A report as SARIF 2.1.0, which code scanning shows beside the lines."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from symhive import __version__
from symhive.base.wording import counted
from symhive.features.changes.report import Changed, Report, Use
from symhive.features.changes.report_text import plain, risks_of, what_happened

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    "broken-use": ("error", "The change breaks this use of a symbol."),
    "likely-broken-use": ("warning", "The change probably breaks this use of a symbol."),
    "risky-change": ("note", "This change has many callers, a new signature, or no test."),
}

Json = dict[str, Any]


def as_sarif(report: Report) -> Json:
    rules = [
        {"id": rule, "shortDescription": {"text": words}, "defaultConfiguration": {"level": level}}
        for rule, (level, words) in _RULES.items()
    ]
    invocation = {
        "executionSuccessful": report.verdict != "incomplete",
        "toolExecutionNotifications": [{"level": "note", "message": {"text": _literal(each)}} for each in report.notes],
    }
    run = {
        "tool": {"driver": {"name": "symhive", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [result for each in (*report.breaking, *report.risky) for result in _results(each)],
        "properties": {"testFiles": report.test_files, "testCommand": report.test_command},
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _results(changed: Changed) -> Iterator[Json]:
    happened = what_happened(changed, _literal)
    # A removed symbol's line is in the old version, where it would point at other code.
    own = _location(changed.path, 1 if changed.change == "removed" else changed.line)
    now = f" It is now: {_literal(changed.signature)}" if changed.edit == "signature" and changed.signature else ""
    for use in changed.breaks:
        rule, verb = ("broken-use", "breaks") if use.is_proven else ("likely-broken-use", "may break")
        where = own if use.repo else _location(use.path, use.line)
        yield _result(rule, f"{happened}, which {verb} {_named(use)}.{now}", where)
    if more := changed.total_breaks - len(changed.breaks):
        yield _result("likely-broken-use", f"{happened}, which may break {counted(more, 'more use')}.", own)
    if not changed.breaks:
        yield _result("risky-change", f"{happened}: {risks_of(changed)}.", own)


def _named(use: Use) -> str:
    """A place in another repository cannot be a location, so it is told in words."""
    return _literal(f"{use.path}:{use.line} of the repository {use.repo}") if use.repo else "this use"


def _result(rule: str, text: str, location: Json) -> Json:
    return {"ruleId": rule, "level": _RULES[rule][0], "message": {"text": text}, "locations": [location]}


def _location(path: str, line: int) -> Json:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": line}}}


def _literal(text: str) -> str:
    """In a message, square brackets make a link and braces a placeholder."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", plain(text)))
