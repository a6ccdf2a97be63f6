"""How each tool's cost grows with ten times the code. No tool should cost more than 15 times as much.

    python -m benchmarks.growth copies CORPUS [--package NAME] [--symbol NAME] [--tools A,B]
    python -m benchmarks.growth files [SHAPE ...] [--size 300] [--tools A,B]

`copies` compares one copy of CORPUS with ten. Each copy has its own package name and its own bytes, and shares every
other name. `files` compares a generated file with one that is ten times as large, in each of several shapes.

The figures are milliseconds of CPU time in the whole service. `first` is a tool's first call, which builds whatever
no earlier tool built. `warm` asks the same again, and `saved` asks it after an edit to another file.
Those two are medians of three.
"""

import argparse
import re
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.tools import UNTIMED, arguments_for, sampled
from benchmarks.usage import await_quiet, cpu_seconds
from symhive.tools.registry import all_tools
from tests.support.git import commit
from tests.support.service import Refused, running_service, write_files
from tests.support.shapes import SHAPES

FACTOR, ALLOWED = 10, 15
NOISE_MS = 20  # CPU time is counted in steps of 10 ms, so a smaller figure counts as this
STAGES = ("first", "warm", "saved")
RUNS = 3
BYSTANDER = "bystander.py"


def renamed_copies(corpus, package, count):
    word, files = re.compile(rb"\b%b\b" % re.escape(package.encode())), {}
    for path in corpus.rglob("*"):
        if path.is_file() and ".git" not in path.parts and b"\0" not in (data := path.read_bytes()):
            for number in range(count):
                name = f"{package}{number}"
                parts = [name if part == package else part for part in path.relative_to(corpus).parts]
                home = parts if parts[0] == name else [name, *parts]
                files["/".join(home)] = word.sub(name.encode(), data) + b"\n" * number
    return files


def symbol_named(project, name, kinds):
    found = project.call("search_symbols", query=name, max_results=200)["symbols"]
    return min((each for each in found if each["name"] == name and each["kind"] in kinds), key=lambda each: each["id"])


def costs(files, choose, wanted):
    """By tool, the cost of each stage. `choose` picks the function and the type to ask about."""
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch).resolve()) as service:
        root = write_files(Path(scratch).resolve() / "corpus", {**files, BYSTANDER: "def stand_by():\n    pass\n"})
        commit(root, {})
        service.http.timeout = None
        project = service.index(root)
        project.http.timeout = None
        function, kind = choose(project)
        add_a_line(project, function)
        commit(root, {})
        add_a_line(project, function)  # gives the review and the diffs something to report
        await_quiet(service)
        found = {}
        tools = [each for each in all_tools().values() if each.needs_repo and each.name not in UNTIMED]
        questions = {
            tool.name: arguments_for(tool, project, function, kind)
            for tool in sorted(tools, key=lambda each: (each.toolset != "core", each.name))
            if not wanted or tool.name in wanted
        }
        for stage in STAGES:
            for tool, arguments in questions.items():
                runs = [cost(service, project, stage, tool, arguments) for _ in range(1 if stage == "first" else RUNS)]
                found.setdefault(tool, []).append(statistics.median(runs))
        return found, (function, kind)


def cost(service, project, stage, tool, arguments):
    if stage == "saved":
        project.write({BYSTANDER: f"def stand_by():\n    print({time.time_ns()})\n"})
        project.call("get_file_content", file_path=BYSTANDER)
    before = cpu_seconds(service)
    with suppress(Refused):  # a refusal, such as that of a rename that collides, has its cost too
        project.call(tool, **arguments)
    return 1000 * (cpu_seconds(service) - before)


def add_a_line(project, function):
    path = project.root / function["path"]
    lines = path.read_bytes().split(b"\n")
    lines.insert(function["end_line"] - 1, lines[function["end_line"] - 2])
    path.write_bytes(b"\n".join(lines))
    project.reindex()


def compare(title, small, large, choose, wanted):
    """Prints the tools that cost enough to measure, and returns those that grow too fast."""
    before, chosen = costs(small, choose, wanted)
    after, _ = costs(large, lambda project: [same_in(project, each) for each in chosen], wanted)
    print(f"\n{title}: {chosen[0]['id']}\n{'':24}" + "".join(f"{stage:>24}" for stage in STAGES))
    too_fast = []
    for tool in before:
        pairs = list(zip(before[tool], after[tool], strict=True))
        ratios = [ten / max(one, NOISE_MS) for one, ten in pairs]
        if max(after[tool]) > FACTOR * NOISE_MS:
            cells = (f"{one:8.0f}{ten:8.0f}{ratio:7.1f}x" for (one, ten), ratio in zip(pairs, ratios, strict=True))
            print(f"{tool:24}{''.join(cells)}", flush=True)
        if max(ratios) > ALLOWED:
            too_fast.append(f"{tool} ({title})")
    return too_fast


def same_in(project, symbol):
    return project.call("get_symbol", symbol_id=symbol["id"])["symbol"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    modes = parser.add_subparsers(dest="mode", required=True)
    copies, files = modes.add_parser("copies"), modes.add_parser("files")
    copies.add_argument("corpus", type=Path)
    copies.add_argument("--package", help="the name to change in each copy; by default the folder's")
    copies.add_argument("--symbol", help="the function to ask about; by default one drawn at random")
    files.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    files.add_argument("--size", type=int, default=300, help="of the smaller file, in repeated parts")
    for mode in (copies, files):
        mode.add_argument("--tools", type=lambda typed: typed.split(","))
    options = parser.parse_args()

    def in_corpus(project):
        function, kind = sampled(project)[0]
        return symbol_named(project, options.symbol, ("function", "method")) if options.symbol else function, kind

    def in_shape(project):
        return symbol_named(project, "target", ("function", "method")), symbol_named(project, "Base", ("class",))

    too_fast = []
    if options.mode == "copies":
        corpus = options.corpus.resolve()
        sizes = (renamed_copies(corpus, options.package or corpus.name, count) for count in (1, FACTOR))
        too_fast += compare(corpus.name, *sizes, in_corpus, options.tools)
    else:
        for shape in options.shapes or SHAPES:
            sizes = (SHAPES[shape](count) for count in (options.size, options.size * FACTOR))
            too_fast += compare(shape, *sizes, in_shape, options.tools)
    print(f"\nOver {ALLOWED} times: {', '.join(too_fast) or 'none'}")


if __name__ == "__main__":
    main()
