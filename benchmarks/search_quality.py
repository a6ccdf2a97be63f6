"""How well `suggest_symbols` finds the functions that a commit changed, given only its subject.

python -m benchmarks.search_quality GIT_FOLDER...
"""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from symhive.base.text import decode
from symhive.model.shard import CALLABLE_KINDS
from symhive.snapshot.origin import is_test_path
from tests.support.service import running_service
from tests.support.views import view_of

QUERIES, COMMITS, MAX_FILES, MAX_FUNCTIONS = 100, 1500, 2, 3
CHORE = re.compile(
    r"typo|lint|format|style|bump|release|merge|revert|doc|comment|test|clean|refactor|warning|clippy|chore",
    re.IGNORECASE,
)
NOISE = re.compile(r"^[\w/(), !-]{1,24}: |\(?#\d+\)?")
HUNK = re.compile(r"^@@ \S+ \+(\d+)(?:,(\d+))?", re.MULTILINE)


def git(root, *arguments):
    return subprocess.run(["git", "-C", root, *arguments], capture_output=True).stdout


def functions_in(path, source):
    symbols = view_of({path: source}).files[path].symbols()
    return [each for each in symbols if each.kind in CALLABLE_KINDS]


def changed_functions(root, commit, path):
    """The innermost functions around the changed lines, of those that still exist."""
    functions = functions_in(path, git(root, "show", f"{commit}:{path}"))
    names = set()
    for first, count in HUNK.findall(decode(git(root, "show", "-U0", commit, "--", path))):
        for line in range(int(first), int(first) + max(int(count or 1), 1)):
            around = [each for each in functions if each.definition.line <= line <= each.definition.end_line]
            names.update(each.name for each in around[-1:])
    today = {each.name for each in functions_in(path, (root / path).read_bytes())} if names else set()
    return {(path, name) for name in names & today}


def questions(root):
    """Pairs of a subject and the `(path, name)` of each right answer, newest first."""
    log = decode(git(root, "log", "--no-merges", f"-{COMMITS}", "--name-only", "--format=%x00%H %s"))
    found = {}
    for entry in log.split("\0")[1:]:
        head, *paths = filter(None, entry.splitlines())
        commit, _, subject = head.partition(" ")
        query = NOISE.sub("", subject).strip()
        paths = [each for each in paths if not is_test_path(each) and not each.endswith((".md", ".rst", ".txt"))]
        if CHORE.search(subject) or len(query.split()) < 3 or len(paths) > MAX_FILES:
            continue
        present = [path for path in paths if (root / path).is_file()]
        relevant = {each for path in present for each in changed_functions(root, commit, path)}
        if 1 <= len(relevant) <= MAX_FUNCTIONS:
            found.setdefault(query, relevant)
        if len(found) == QUERIES:
            break
    return list(found.items())


def reciprocal_rank(project, query, relevant):
    rows = project.call("suggest_symbols", task=query, max_results=10)["symbols"]
    hits = dict.fromkeys((row["path"], row["name"]) for row in rows)
    return next((1 / rank for rank, hit in enumerate(hits, 1) if hit in relevant), 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        for folder in (Path(each).resolve() for each in sys.argv[1:]):
            project = service.index(folder)
            ranks = [reciprocal_rank(project, *each) for each in questions(folder)]
            print(f"{folder.name:16}{len(ranks):4} queries   MRR@10 {statistics.mean(ranks):.3f}")
