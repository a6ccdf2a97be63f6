"""Compares where outside calls lead with where the language's own tools say, in a project whose packages are installed.

python -m benchmarks.libraries python FOLDER ENVIRONMENT    # needs jedi
python -m benchmarks.libraries typescript FOLDER            # needs node, and typescript among the project's packages
python -m benchmarks.libraries go FOLDER                    # needs go, and a vendor folder that is not indexed
"""

import argparse
import ast
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tests.support.service import Project, running_service

COMPILERS = {"typescript": ("node", "libraries_typescript.cjs"), "go": ("go", "run", "libraries_go.go")}


class Call(NamedTuple):
    path: str
    line: int
    name: str
    definitions: list[tuple[str, int]]  # any of which is right


def nodes_in(path: Path) -> Iterator[ast.AST]:
    with suppress(SyntaxError):  # it may be written for a newer Python
        yield from ast.walk(ast.parse(path.read_bytes()))


def by_jedi(root: Path, environment: str, chance: random.Random) -> Iterator[Call]:
    jedi = import_module("jedi")
    files = [path for path in sorted(root.rglob("*.py")) if not path.is_relative_to(root / environment)]
    called = [
        (path, node.func)
        for path in files
        for node in nodes_in(path)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute)
    ]
    chance.shuffle(called)
    sources = [str(each.parent) for each in root.glob("*/pyproject.toml")]
    project = jedi.Project(root, environment_path=root / environment, added_sys_path=sources)

    def installed(names: list[Any]) -> list[tuple[str, int]]:
        inside = (each for each in names if each.module_path and each.module_path.is_relative_to(root / environment))
        return [(str(each.module_path.relative_to(root)), each.line) for each in inside]

    for path, function in called:
        script, line, column = jedi.Script(path=path, project=project), function.end_lineno, function.end_col_offset
        assert line and column
        column = len(path.read_bytes().splitlines()[line - 1][:column].decode())
        if written := installed(script.goto(line, column, follow_imports=True)):
            name = function.id if isinstance(function, ast.Name) else function.attr
            yield Call(str(path.relative_to(root)), line, name, written + installed(script.infer(line, column)))


def by_compiler(root: Path, language: str, chance: random.Random) -> list[Call]:
    *command, script = COMPILERS[language]
    printed = subprocess.run(
        [*command, Path(__file__).resolve().with_name(script)], cwd=root, capture_output=True, check=True
    ).stdout
    calls = [Call(*each) for each in json.loads(printed)]
    chance.shuffle(calls)
    return calls


def verdict(call: Call, rows: list[dict[str, Any]]) -> str:
    found = [row["definition"] for row in rows if call.line in row["lines"] and row.get("definition")]
    for each in found:
        # Overloads are one symbol here, which spans them all.
        first, last = each["start_line"], each["line"] if each["kind"] in ("class", "interface") else each["end_line"]
        if any(path == each["path"] and first <= line <= last for path, line in call.definitions):
            return "right"
    return "elsewhere" if any(each["name"] == call.name for each in found) else "not found"


def first_looks(project: Project, rows: list[dict[str, Any]]) -> list[float]:
    """The seconds that `get_symbol` takes for one name of each package, in a service that has read none."""
    seconds = []
    for row in {row["package"]: row for row in rows if row.get("definition")}.values():
        started = time.perf_counter()
        project.call("get_symbol", symbol_id=row["name"])
        seconds.append(time.perf_counter() - started)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language", choices=("python", *COMPILERS))
    parser.add_argument("folder", type=Path)
    parser.add_argument("environment", nargs="?", default=".venv")
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    root, chance = given.folder.resolve(), random.Random(given.seed)
    truth = (
        by_jedi(root, given.environment, chance)
        if given.language == "python"
        else by_compiler(root, given.language, chance)
    )
    calls = [call for call, _ in zip(truth, range(given.calls), strict=False)]
    with tempfile.TemporaryDirectory() as scratch:
        with running_service(Path(scratch, "answers")) as service:
            project = Project(service, root)
            rows = {
                path: project.call("get_dependencies", file_path=path, max_results=10_000, max_tokens=10**6)["outside"]
                for path in sorted({call.path for call in calls})
            }
        with running_service(Path(scratch, "times")) as service:
            seconds = first_looks(Project(service, root), [row for listed in rows.values() for row in listed])
    verdicts = [verdict(call, rows[call.path]) for call in calls]
    for call, said in zip(calls, verdicts, strict=True):
        if said != "right":
            print(f"{said}: {call.name} at {call.path}:{call.line}")
    right, elsewhere, median = verdicts.count("right"), verdicts.count("elsewhere"), statistics.median(seconds)
    print(f"{right} of {len(calls)} lead to the same definition, and {elsewhere} to another")
    print(f"First look into {len(seconds)} packages: median {median:.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
