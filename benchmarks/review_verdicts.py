"""How often `symhive review` fails: on merged commits, which it should pass, and on edits that a compiler rejects.

    python -m benchmarks.review_verdicts [--merged CLONE ...] [--seeded CLONE ...] [--seed N]

A merged commit is one on the main line that changes or deletes source code. A project for --seeded must be one of
`BUILDS`, with its compiler on PATH. Every wrong verdict is printed.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from benchmarks.breaking_edits import edits_in
from symhive.model.registry import detect_language, language_of
from tests.support.git import run_git
from tests.support.service import SYMHIVE, running_service

COMMITS, EDITS = 40, 20  # of each project
RECENT = 600  # commits, among which they are drawn


class Build(NamedTuple):
    language: str
    sources: str  # pathspecs of the files to edit
    command: str  # $OUT is an empty folder


# By the end of the clone's name.
BUILDS = {
    "mux": Build("go", "*.go :!*_test.go", "go test -c -vet=off -o $OUT/mux"),
    "javapoet": Build("java", "src/main/*.java", "javac -nowarn -d $OUT $(git ls-files 'src/main/*.java')"),
    "immer": Build(
        "typescript",
        "src/*.ts",
        "echo declare const process: any >$OUT/node.d.ts; "
        "tsc --strict --noEmit -t es2020 --moduleResolution node $OUT/node.d.ts src/types/globals.d.ts src/immer.ts",
    ),
    "cJSON": Build("c", "cJSON*.c", "gcc -Werror=implicit-function-declaration *.c -lm -o $OUT/test"),
    "semver": Build(
        "rust",
        "src/*.rs",
        """rustc --edition 2021 --crate-type lib --emit metadata --cfg 'feature="std"' --out-dir $OUT src/lib.rs""",
    ),
}


def reviewed(service, folder, base):
    """The exit code, and what was printed."""
    service.call("index_folder", path=str(folder))
    command = [SYMHIVE, "review", "--base", base, "--format", "json"]
    done = subprocess.run(command, cwd=folder, env=service.environment, capture_output=True, text=True)
    return done.returncode, done.stdout or done.stderr


def merged_commits(folder, chance):
    options = "--first-parent", "--min-parents=1", "--diff-merges=first-parent", "--diff-filter=MD", "--no-renames"
    entries = run_git(folder, "log", *options, f"--max-count={RECENT}", "--name-only", "--format=%x00%H").split("\0")[
        1:
    ]
    touched = {commit: paths for commit, *paths in map(str.splitlines, entries)}
    commits = [
        each for each in touched if any(language_of(detect_language(path, b"")).is_code for path in touched[each])
    ]
    return sorted(chance.sample(commits, COMMITS), key=commits.index)


def review_merged(service, folder, chance):
    for commit in merged_commits(folder, chance):
        run_git(folder, "checkout", "-qf", commit)
        code, printed = reviewed(service, folder, "HEAD^")
        if code:
            found = [(each["id"], each["breaks"][0]) for each in json.loads(printed)["breaking"]] if code == 1 else []
            print(f"  {commit[:10]} exits {code}: {found[:3] or printed}", flush=True)
        yield code


def compiles(folder, build):
    with tempfile.TemporaryDirectory() as out:
        return not subprocess.run(f"OUT={out}; {build.command}", shell=True, cwd=folder, capture_output=True).returncode


def seeded_edits(folder, build, chance):
    """Takes each kind of edit in turn, and yields while one that the compiler rejects is in the folder."""
    sources = {
        path: (folder / path).read_bytes() for path in run_git(folder, "ls-files", *build.sources.split()).splitlines()
    }
    edits = [(path, each) for path, source in sources.items() for each in edits_in(source, build.language)]
    chance.shuffle(edits)
    kinds = [iter([each for each in edits if each[1].kind == kind]) for kind in ("rename", "remove", "parameter")]
    for _, of_a_kind in zip(range(EDITS), cycle(kinds), strict=False):
        for path, edit in of_a_kind:
            (folder / path).write_bytes(edit.applied(sources[path]))
            if is_rejected := not compiles(folder, build):
                yield path, edit
            (folder / path).write_bytes(sources[path])
            if is_rejected:
                break


def review_seeded(service, folder, chance):
    [build] = (each for name, each in BUILDS.items() if folder.name.endswith(name))
    assert compiles(folder, build), f"{folder.name} must compile as it is: {build.command}"
    for path, edit in seeded_edits(folder, build, chance):
        code, _ = reviewed(service, folder, "HEAD")
        if code != 1:
            print(f"  {edit.kind} {edit.name} at {path}:{edit.line} exits {code}", flush=True)
        yield code


def measure(service, title, clones, review, seed):
    total = Counter()
    for clone in clones:
        folder = service.folder / title / clone.name
        run_git(service.folder, "clone", "-q", clone.absolute(), folder)
        head = run_git(folder, "rev-parse", "--short", "HEAD")
        codes = Counter(review(service, folder, random.Random(seed)))
        print(f"{title} {clone.name} at {head}: fails {codes[1]} of {codes.total()}", flush=True)
        service.call("remove_repo", repo=str(folder))  # or its namesakes would be searched for broken callers
        total += codes
    if total:
        print(f"{title}: fails {total[1]} of {total.total()}, and could not review {total[2]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--merged", nargs="+", type=Path, default=[])
    parser.add_argument("--seeded", nargs="+", type=Path, default=[])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch), "--workers", "1") as service:
        measure(service, "merged", options.merged, review_merged, options.seed)
        measure(service, "seeded", options.seeded, review_seeded, options.seed)
