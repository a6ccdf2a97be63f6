"""What keeps a language in its own folder."""

import ast
import shutil
from pathlib import Path

from symhive.model import registry
from symhive.model.registry import LANGUAGES
from symhive.resolve.questions import Questions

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
    frameworks = ("http/clients", "messages/frameworks", "rpc/resolvers", "templates/engines", "../flow/stores.py")
    allowed = (
        CORE / "languages",
        CORE / "extract/routes/frameworks",
        *((CORE / "features/links" / each).resolve() for each in frameworks),
    )
    named = {
        (path.relative_to(ROOT).as_posix(), name)
        for path in sources(*(ROOT / each for each in ("core", "workers", "api", "mcp_gateway", "cli")))
        if not any(path.is_relative_to(each) for each in allowed)
        for name in languages_named_in(path.read_text())
    }
    redis_scripts = {("core/symhive/store/connection.py", name) for name in ("lua", ".lua")}
    assert named - redis_scripts == {("core/symhive/model/registry.py", ".py")}  # the plug-ins' own files


def imports_of(path):
    """The modules of symhive that a file imports, whether at its top, in a function or only for its types."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            outer = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (outer + each.name for each in node.names if (outer + each.name).startswith("symhive"))


def test_the_model_knows_nothing_above_it_not_even_as_types():
    layers = {name.split(".")[1] for path in sources(CORE / "model") for name in imports_of(path)}
    assert layers == {"base", "model"}


def test_only_the_registry_loads_the_plugins():
    outside = (path for path in sources(CORE, ROOT / "workers") if not path.is_relative_to(CORE / "languages"))
    assert [path for path in outside if any(name.startswith("symhive.languages") for name in imports_of(path))] == []


def test_rules_reach_the_resolver_only_through_its_questions():
    # What a language fills in, what it may ask, and the plain data and helpers that these are written in.
    public = "language customs standard_library edit_rules questions values project files limits remembering.remembered"
    allowed = tuple(f"symhive.{each}" for each in ("base.", "model.", "snapshot.", "languages."))
    allowed += tuple(f"symhive.resolve.{each}" for each in public.split())
    allowed += ("symhive.libraries.ecosystem", "symhive.libraries.host_files")
    plugins = sources(CORE / "languages")
    assert {name for path in plugins for name in imports_of(path) if not name.startswith(allowed)} == set()

    read = {
        node.attr
        for path in plugins
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute)
    }
    assert read.isdisjoint({"resolver", "memory"})
    questions = {name: each for name, each in vars(Questions).items() if not name.startswith("_")}
    assert [name for name, each in questions.items() if not each.__doc__ or name not in read] == []


def test_only_a_change_to_what_extraction_reads_parses_again(tmp_path, monkeypatch):
    core = shutil.copytree(CORE, tmp_path / "symhive", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(registry, "FOLDER", core / "languages")
    version = registry.extractor_version.__wrapped__  # without its cache

    def changes_version(*patterns):
        before, paths = version(), [path for each in patterns for path in core.glob(each)]
        assert len(paths) >= len(patterns)
        for path in paths:
            path.write_bytes(path.read_bytes() + b"\n")
        return version() != before

    rules = ("languages/*/rules.py", "languages/*/editing.py", "languages/*/library.py", "languages/*/dispatch.py")
    assert not changes_version("resolve/*.py", "snapshot/*.py", "features/**/*.py", *rules)
    for each in ("go/query.scm", "go/syntax.py", "go/mending.py", "formats/sql.py", "conditionals.py"):
        assert changes_version(f"languages/{each}"), each
