import math

import msgspec
import pytest
from markdown_it import MarkdownIt

from symhive.base.deadline import Question, asking
from symhive.features.changes.diff import Diff
from symhive.features.changes.report import Changed, Report, Use
from symhive.features.changes.report_sarif import as_sarif
from symhive.features.changes.report_text import MAX_COMMENT, as_markdown, as_text
from symhive.runtime.answer import Page
from symhive.tools.core.review import review_of
from tests.support.views import view_of

AWKWARD = [
    "@team #12 <b>bold</b> [link](http://example.com) *a* | b",
    "`@team` ``` **x** `",
    "a\n\n# @team\r/close\u2028\x1b[2J\u202e",
    "\\",
]


def report_with(text, symbols=1):
    symbol_id = f"{text}::{text}#route"
    uses = [Use(text, 3, "high", symbol_id, repo=text)] * 20
    row = Changed(symbol_id, text, 1, "moved", "high", uses, 70, 0, 0, None, "signature", signature=text)
    risky = msgspec.structs.replace(row, breaks=[], total_breaks=0)
    return Report(
        "breaks", text, text, [text], symbols, [row] * symbols, [risky] * symbols, [text] * symbols, text, [text]
    )


def outside_code(markdown):
    blocks = MarkdownIt().parse(markdown)
    inline = [each for block in blocks for each in block.children or ()]
    return [each.type for each in blocks], [(each.type, each.content) for each in inline if each.type != "code_inline"]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_from_the_code_stays_text(text):
    assert outside_code(as_markdown(report_with(text))) == outside_code(as_markdown(report_with("plain")))
    lines = as_text(report_with(text)).split("\n")
    assert len(lines) == len(as_text(report_with("plain")).split("\n")) and all(map(str.isprintable, lines))


@pytest.mark.parametrize("text", ["name", "`" * 5000])
def test_a_huge_report_fits_a_comment_and_counts_the_rest(text):
    markdown = as_markdown(report_with(text, symbols=500))
    assert len(markdown) <= MAX_COMMENT
    assert "500 changes break other code" in markdown and "\n- and 4" in markdown


def test_sarif_takes_a_name_literally():
    result = as_sarif(report_with("[a]/{id} é"))["runs"][0]["results"][0]
    assert result["message"]["text"].startswith(r"\[a\]/{{id}} é was moved")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "%5Ba%5D/%7Bid%7D%20%C3%A9"


def test_a_review_that_ran_out_of_time_does_not_pass(monkeypatch):
    before, after = view_of({"a.py": "def f(): ...\nf()\n"}), view_of({"a.py": "f()\n"})
    diff = Diff("old", "new", before.files, after.files)

    def verdict():
        return Report.of(msgspec.to_builtins(review_of(after, diff, [], Page(10, 0, 1000), ""))).verdict

    assert verdict() == "breaks"
    monkeypatch.setattr("symhive.base.deadline.GRACE_SECONDS", math.inf)
    with asking(Question(0, may_be_partial=True)):
        assert verdict() == "incomplete"


def test_a_report_shows_the_new_signature_and_no_advice_for_the_tool():
    before = view_of({"a.py": "def f(): ...\nf()\n"})

    def text(after):
        review = review_of(after, Diff("old", "new", before.files, after.files), [], Page(10, 0, 1000), "No change")
        return as_text(Report.of(msgspec.to_builtins(review)))

    assert text(view_of({"a.py": "def f(a): ...\nf()\n"})).splitlines()[1:] == [
        "1 symbol changed in 1 file, from old to new.",
        "",
        "Breaks",
        "- f has a new signature (a.py:1)",
        "  - it is now def f(a)",
        "  - breaks a.py:2",
    ]
    assert "base" not in text(before)
