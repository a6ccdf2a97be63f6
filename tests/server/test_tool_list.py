"""What an agent reads before its first call, and the words that all answers share."""

import pytest

from symhive.tools.argument_help import COMMON_ARGUMENTS
from symhive.tools.registry import all_tools
from symhive_gateway.instructions import INSTRUCTIONS

FILES = {
    "a.py": "def sure(): ...\ndef top():\n    sure()\n",
    "b.py": "class Jelly:\n    def wobble(self): ...\nclass Jam:\n    def wobble(self): ...\n"
    "def caller(flag):\n    thing = Jelly() if flag else Jam()\n    thing.wobble()\n",
    **{f"many{n}.py": f"def total_{n}(cart):\n" + "    cart.add(1)\n" * 30 for n in range(20)},
}


@pytest.fixture(scope="module")
def project(service):
    return service.index(FILES)


def test_every_core_argument_is_explained_in_the_list_or_once_in_the_instructions():
    for tool in (each for each in all_tools().values() if each.toolset == "core"):
        for name, schema in tool.input_schema["properties"].items():
            assert name in INSTRUCTIONS if name in COMMON_ARGUMENTS else schema.get("description"), (tool.name, name)
    focus = all_tools()["get_context"].input_schema["properties"]["focus"]["description"]
    assert "POST /path" in focus
    assert "bug report" in focus


@pytest.mark.parametrize(
    ("tool", "given"), [("get_context", {"focus": "total"}), ("get_review_context", {"changed_files": sorted(FILES)})]
)
def test_either_budget_argument_does_the_same_and_is_named_as_it_was_passed(project, tool, given):
    texts = {name: project.text(tool, **given, **{name: 120}) for name in ("max_tokens", "budget_tokens")}
    assert "raise max_tokens" in texts["max_tokens"]
    assert "raise budget_tokens" in texts["budget_tokens"]
    assert "max_tokens" not in texts["budget_tokens"]
    assert project.text(tool, **given, max_tokens=120, budget_tokens=5000) == texts["max_tokens"]
    assert project.text(tool, **given, max_tokens=5000, budget_tokens=120) == texts["budget_tokens"]


@pytest.mark.parametrize(
    ("tool", "marked", "plain"),
    [
        ("get_callers", "Jelly.wobble", "sure"),
        ("get_impact", "Jelly.wobble", "sure"),
        ("get_symbol_context", "caller", "top"),
        ("get_dependencies", "caller", "top"),
    ],
)
def test_a_legend_comes_once_and_only_with_its_mark(project, tool, marked, plain):
    assert project.text(tool, symbol_id=marked).splitlines().count("? likely") == 1
    assert "?" not in project.text(tool, symbol_id=plain)
