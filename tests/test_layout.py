"""The rules of the layout that import-linter cannot state."""

import ast
import subprocess
import sys
from pathlib import Path

import symhive
from symhive.model.registry import extractor_files
from symhive.tools.registry import all_tools

CORE = Path(symhive.__file__).parent


def printed_by(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout


def test_the_extractor_version_covers_what_extraction_loads_and_no_higher_layer():
    script = (
        "import sys, symhive.extract.shards\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('symhive.') and not module.__file__.endswith('__init__.py'): print(module.__file__)"
    )
    loaded, covered = set(map(Path, printed_by(script).splitlines())), set(extractor_files())
    assert CORE / "languages/python/syntax.py" in loaded
    assert loaded == {path for path in covered if path.suffix == ".py" and path.name != "__init__.py"}
    assert {path.relative_to(CORE).parts[0] for path in covered} == {"base", "model", "extract", "languages"}
    assert not [path for path in covered if path.name in ("rules.py", "editing.py")]


# The façade, the values that it returns, and what needs no resolver: one file's facts and the languages' rules.
OPEN_MODULES = {
    "placement",
    "account",
    "graph",
    "reference",
    "values",
    "project",
    "files",
    "arguments",
    "registry",
    "edit_rules",
    "edits",
    "watching",
}
OPEN_NAMES = {
    "keeps_interfaces",
    "by_line",
    "whole_words",
    "dependents_of",
    "DEFAULT",
    "CallGroup",
    "Groups",
    "calls_of",
    "MAX_AFFECTED",
}
CLOSED_ATTRIBUTES = {"resolver", "ledger", "dispatch"}


def reaches_into_the_resolver(node):
    if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("symhive.resolve"):
        return node.module.rpartition(".")[2] not in OPEN_MODULES and any(n.name not in OPEN_NAMES for n in node.names)
    return isinstance(node, ast.Attribute) and node.attr in CLOSED_ATTRIBUTES


def test_features_see_only_the_facade_of_the_resolver():
    folders = [CORE / name for name in ("indexes", "features", "store", "runtime", "tools", "server")]
    found = [
        f"{path}:{node.lineno}"
        for folder in (*folders, CORE.parents[1] / "workers")
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if reaches_into_the_resolver(node)
    ]
    assert found == []


def test_a_server_loads_no_grammar():
    """import-linter cannot see this for the languages and frameworks, which are imported by name."""
    script = (
        "import sys, symhive.server.dispatch, symhive.resolve.registry, symhive.tools.registry\n"
        "symhive.tools.registry.all_tools(), symhive.resolve.registry.all_rules()\n"
        "print([name for name in sys.modules if name.startswith(('tree_sitter', 'ast_grep'))])"
    )
    assert printed_by(script) == "[]\n"


def test_each_tool_lies_in_the_folder_of_its_toolset():
    folders = {name: tool.function.__module__.split(".")[2] for name, tool in all_tools().items()}
    assert folders == {name: tool.toolset for name, tool in all_tools().items()}
