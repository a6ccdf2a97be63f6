"""Replays real merges, each parent in a worktree, and checks the conflicts that a review names.

    python -m benchmarks.conflicts CLONE ... [--merges 10] [--show]

It takes the latest merges whose sides changed a code file in common. A symbol that both changed is a real conflict if
git's own merge leaves conflict marks inside it. One about a new call is printed, to be judged by reading.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from symhive.model.registry import detect_language, language_of
from tests.support.git import run_git
from tests.support.service import running_service

MAX_FILES = 60  # on each side; more is a release's branch, and no one person's work


def code_changed(clone, base, tip):
    paths = run_git(clone, "diff", "--name-only", base, tip).splitlines()
    return {path for path in paths if language_of(detect_language(path, b"")).is_code}


def parallel_branches(clone, count):
    """Pairs that changed a file in common, since most others cannot conflict at all."""
    found = []
    for line in run_git(clone, "log", "--merges", "--max-parents=2", "--format=%P", "-3000").splitlines():
        parents = line.split()
        base = run_git(clone, "merge-base", *parents)
        ours, theirs = (code_changed(clone, base, each) for each in parents)
        if ours & theirs and max(len(ours), len(theirs)) <= MAX_FILES:
            found.append(parents)
        if len(found) == count:
            break
    return found


def marked_lines(worktree, other):
    """For each file, the lines of our side that git's merge leaves between conflict marks."""
    subprocess.run(
        ["git", "-c", "user.name=a", "-c", "user.email=a@b", "merge", "--no-commit", other],
        cwd=worktree,
        capture_output=True,
    )
    marked = {}
    for path in run_git(worktree, "diff", "--name-only", "--diff-filter=U").splitlines():
        lines, is_inside = marked.setdefault(path, set()), False
        for line in (worktree / path).read_text(errors="replace").splitlines() if (worktree / path).exists() else ():
            is_inside = line.startswith("<<<<<<<") or (is_inside and not line.startswith(">>>>>>>"))
            if is_inside and len(line.strip()) > 8:
                lines.add(line.strip())
    return marked


def replay(service, clone, parents, scratch, show):
    trees = [scratch / f"{clone.name}-{each[:8]}-{side}" for side, each in enumerate(parents)]
    for tree, parent in zip(trees, parents, strict=True):
        run_git(clone, "worktree", "add", "-q", "--detach", tree, parent)
    ours, theirs = map(service.index, trees)
    named = ours.call("get_review_context")["conflicts"]
    sources = {each["symbol_id"]: [_source(side, each["symbol_id"]) for side in (ours, theirs)] for each in named}
    for project in (ours, theirs):
        service.call("remove_repo", repo=project.repo)
    marked, counts = marked_lines(trees[0], parents[1]), Counter(pairs=1, with_any=bool(named))
    for each in named:
        written = {line.strip() for source in sources[each["symbol_id"]] for line in source.splitlines()}
        is_marked = not written.isdisjoint(marked.get(each["symbol_id"].partition("::")[0], ()))
        kind = "about calls" if "call" in each["reason"] else "marked by git" if is_marked else "merged cleanly"
        counts[kind] += 1
        if show or kind == "about calls":
            print(f"  {parents[0][:8]} {parents[1][:8]} {each['symbol_id']}: {each['reason']} ({kind})")
    for tree in trees:
        run_git(clone, "worktree", "remove", "--force", tree)
    return counts


def _source(project, symbol_id):
    answer = project.http.post("/v1/tools/get_symbol", json={"repo": project.repo, "symbol_id": symbol_id})
    return answer.json()["symbol"]["source"] if answer.is_success else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--merges", type=int, default=10, help="of each clone")
    parser.add_argument("--show", action="store_true", help="print every conflict")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch, "service")) as service:
        for given in options.clones:
            run_git(scratch, "clone", "-q", "--no-checkout", "--shared", given, clone := Path(scratch, given.name))
            pairs = parallel_branches(clone, options.merges)
            counts = sum((replay(service, clone, each, Path(scratch), options.show) for each in pairs), Counter())
            print(given.name, dict(counts), flush=True)


if __name__ == "__main__":
    main()
