"""What keeps a language in its own folder."""

import ast
from pathlib import Path

from symhive.model.registry import LANGUAGES

ROOT = Path(__file__).parents[2]
CORE = ROOT / "core/symhive"


def sources(*folders):
    return [path for folder in folders for path in sorted(folder.rglob("*.py"))]


def languages_named_in(source):
    """The strings that are a language's name or extension, or that something's language is compared with."""
    code = [each for each in LANGUAGES.values() if each.is_code]
    names = {each.name for each in code} | {ending for each in code for ending in each.recognition.extensions}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            words = node.value.split()
            is_ending = node.value.startswith((".", "/")) and f".{node.value.rpartition('.')[2]}" in names
            if is_ending or (words and names.issuperset(words)):
                yield node.value
        elif isinstance(node, ast.Compare) and ast.unparse(node.left).endswith(("language", "language.name", ".kin")):
            parts = (part for each in node.comparators for part in ast.walk(each))
            yield from (part.value for part in parts if isinstance(part, ast.Constant) and part.value in LANGUAGES)


def test_the_ways_to_name_a_language_are_noticed():
    source = 'a = {"go": 1}; b.endswith(".d.ts"); c.language != "markdown"; words("java kotlin"); "go on"; "json"'
    assert sorted(languages_named_in(source)) == [".d.ts", "go", "java kotlin", "markdown"]


def test_only_the_plugins_and_the_frameworks_name_a_language():
    allowed = (CORE / "languages", CORE / "features/links/frameworks.py")
    named = {
        (path.relative_to(ROOT).as_posix(), name)
        for path in sources(*(ROOT / each for each in ("core", "workers", "api", "mcp_gateway", "cli")))
        if not any(path.is_relative_to(each) for each in allowed)
        for name in languages_named_in(path.read_text())
    }
    redis_scripts = {("core/symhive/store/connection.py", name) for name in ("lua", ".lua")}
    assert named - redis_scripts == {("core/symhive/model/registry.py", ".py")}  # the plug-ins' own files
