"""Changing spaces and comments changes no answer. The programs are those of each language's own tests."""

import ast
from pathlib import Path
from random import Random

import pytest

from tests.support.markers import strip_markers
from tests.support.respacing import compare

LANGUAGE_TESTS = sorted(Path(__file__).parent.parent.glob("languages/test_*.py"))


def programs_in(module):
    for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "^ target" in node.value:
            yield {path: text.encode() for path, text in strip_markers(node.value)[0].items()}


@pytest.mark.parametrize(
    "module", [each for each in LANGUAGE_TESTS if any(programs_in(each))], ids=lambda each: each.stem
)
def test_spaces_and_comments_change_no_answer(module):
    results = [compare(files, Random(1), count=40) for files in programs_in(module) if files]
    assert sum(changes for changes, _, _ in results) > 0
    assert [each for _, _, differences in results for each in differences] == []
