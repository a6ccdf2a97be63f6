"""Renames sampled symbols of a real project, and runs its type check or build after each.

    python -m benchmarks.renames PROJECT --files "src/**/*.py" --check "mypy src" [--count 20] [--seed 1]

It works on a copy. A rename is `clean` if the check reports nothing new, `listed` if the answer named every
line that breaks, or one inside the brackets that it opens, and `BROKEN` otherwise. Each is then renamed back,
which should restore the files.
"""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.freshness import timed
from symhive.snapshot.origin import is_test_path
from tests.support.git import commit, run_git
from tests.support.service import Refused, running_service

SUFFIX = "Anew"
_COMPLAINT = re.compile(r"^(?:vet: )?\s*(?:\./)?([\w@./-]+\.\w+)[:(](\d+)(?!.*: note: ).*", re.MULTILINE)


def complaints(root, command):
    """By path and line. A rename moves no line."""
    done = subprocess.run(command, shell=True, cwd=root, capture_output=True, text=True)
    found = {(each[1], int(each[2])): each[0] for each in _COMPLAINT.finditer(done.stdout + done.stderr)}
    assert found or not done.returncode, done.stdout + done.stderr
    return found


def is_listed(root, place, listed):
    """A checker blames the first line of a literal for any of its keys."""
    path, first = place
    depth = 0
    for line, text in enumerate((root / path).read_text(errors="replace").split("\n")[first - 1 :], first):
        depth += len(re.findall(r"[(\[{]", text)) - len(re.findall(r"[)\]}]", text))
        if (path, line) in listed or depth <= 0:
            return (path, line) in listed
    return False


def candidates(project, pattern, seed):
    """Shuffled symbols that something refers to, since the others are too easy."""
    paths = sorted(path.relative_to(project.root).as_posix() for path in project.root.glob(pattern))
    ids = [
        symbol["id"]
        for path in paths
        if not is_test_path(path)
        for symbol in project.call("get_file_outline", file_path=path, max_results=10_000, max_tokens=10**6)["symbols"]
    ]
    random.Random(seed).shuffle(ids)
    return (each for each in ids if project.call("find_references", symbol_id=each)["total"])


def try_rename(project, symbol_id, command, before):
    head, name, kind = re.fullmatch(r"(.*[:.])([^.]+)(#[a-z]+).*", symbol_id).groups()
    seconds, answer = timed(lambda: project.call("batch_rename", symbol_id=symbol_id, new_name=name + SUFFIX))
    new = {place: text for place, text in complaints(project.root, command).items() if place not in before}
    listed = {(each["path"], each["line"]) for each in answer["uncertain"] + answer["mentions"]}
    remarks = [text[:200] for place, text in new.items() if not is_listed(project.root, place, listed)][:4]
    verdict = "BROKEN" if remarks else "listed" if new else "clean"
    try:
        project.call("batch_rename", symbol_id=head + name + SUFFIX + kind, new_name=name)
    except Refused as refusal:
        remarks.append(f"the way back is refused: {refusal}")
    is_restored = not run_git(project.root, "diff", "--name-only")
    print(
        f"{verdict:7}{symbol_id}: {answer['renamed']} renamed, {len(answer['uncertain'])} uncertain, "
        f"{len(new)} break{'' if is_restored else ', NOT RESTORED'}",
        *remarks,
        sep="\n    ",
        flush=True,
    )
    return verdict, is_restored, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("--check", required=True, help="a shell command that prints path:line for each error")
    parser.add_argument("--files", required=True, help="a glob of the files to sample, such as 'src/**/*.py'")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        root = Path(scratch, "project")
        shutil.copytree(options.project, root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".*_cache"))
        commit(root, {})
        project, before, results = service.index(root), complaints(root, options.check), []
        print(f"{len(before)} complaints before any rename")
        refused = 0
        for symbol_id in candidates(project, options.files, options.seed):
            try:
                results.append(try_rename(project, symbol_id, options.check, before))
            except Refused as refusal:
                refused += 1
                print(f"refused {symbol_id}: {refusal}")
            run_git(root, "checkout", "-q", ".")
            if len(results) == options.count:
                break
    verdicts, restored, seconds = zip(*results, strict=True)
    print(f"{dict(Counter(verdicts))}; {sum(restored)} restored; {refused} more refused")
    print(f"median {statistics.median(seconds):.3f} s")


if __name__ == "__main__":
    main()
