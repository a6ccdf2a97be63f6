import msgspec
import pytest
from markdown_it import MarkdownIt

from symhive.features.changes.report import Changed, Report, Use
from symhive.features.changes.report_sarif import as_sarif
from symhive.features.changes.report_text import MAX_COMMENT, as_markdown, as_text

AWKWARD = [
    "@team #12 <b>bold</b> [link](http://example.com) *a* | b",
    "`@team` ``` **x** `",
    "a\n\n# @team\r/close\u2028\x1b[2J\u202e",
    "\\",
]


def report_with(text, symbols=1):
    symbol_id = f"{text}::{text}#route"
    uses = [Use(text, 3, "high", symbol_id, repo=text)] * 20
    row = Changed(symbol_id, text, 1, "moved", "high", uses, 70, 0, 0, None)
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
