"""Checks the history tools against Python's `ast`, `git blame` and `git log --numstat`.

python -m benchmarks.history REPOSITORY...   (full clones of Python projects)
"""

import ast
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from textwrap import dedent

from tests.support.git import run_git
from tests.support.service import running_service

COMMITS, FILES = 100, 15
ALL = {"max_results": 10_000, "max_tokens": 1_000_000}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def functions(root, commit, path):
    """By qualified name, the syntax trees and the texts of the functions that have it."""
    listed = run_git(root, "ls-tree", commit, "--", path)
    source = run_git(root, "show", f"{commit}:{path}") if listed else ""
    lines, trees, texts = source.split("\n"), {}, {}

    def visit(node, prefix):
        for child in ast.iter_child_nodes(node):
            is_named = isinstance(child, (*FUNCTIONS, ast.ClassDef))
            if isinstance(child, FUNCTIONS):
                first = min(each.lineno for each in (child, *child.decorator_list))
                trees.setdefault(prefix + child.name, []).append(ast.dump(child))
                texts.setdefault(prefix + child.name, []).append(dedent("\n".join(lines[first - 1 : child.end_lineno])))
            visit(child, f"{prefix}{child.name}." if is_named else prefix)

    visit(ast.parse(source), "")
    return trees, texts


def changed_by_ast(root, commit):
    """The functions whose tree changed, and those whose text did."""
    by_tree, by_text = set(), set()
    paths = run_git(root, "diff", "--name-only", "--no-renames", f"{commit}^", commit, "--", "*.py")
    for path in paths.splitlines():
        sides = zip(functions(root, f"{commit}^", path), functions(root, commit, path), strict=True)
        for found, (old, new) in zip((by_tree, by_text), sides, strict=True):
            for name in old.keys() | new.keys():
                if old.get(name) != new.get(name):
                    found.add(
                        (path, name, "added" if name not in old else "removed" if name not in new else "modified")
                    )
    return by_tree, by_text


def changed_by_symhive(project, commit):
    answer = project.call("diff_symbols", base=f"{commit}^", target=commit, **ALL)
    return {
        (row["path"], row["id"].partition("::")[2].rpartition("#")[0], side)
        for side in ("added", "removed", "modified")
        for row in answer[side]
        if row["path"].endswith(".py") and row["kind"] in ("function", "method")
    }


def check_diffs(project):
    counts = Counter()
    for commit in run_git(project.root, "rev-list", f"-{COMMITS}", "--min-parents=1", "HEAD").split():
        (by_tree, by_text), ours = changed_by_ast(project.root, commit), changed_by_symhive(project, commit)
        counts.update(
            tree=len(by_tree), tree_found=len(by_tree & ours), either=len(by_text | ours), both=len(by_text & ours)
        )
        for each in sorted(by_text ^ ours):
            print(f"  {commit[:8]} only {'symhive' if each in ours else 'ast'}:", *each)
    print(f" functions whose tree changed: {counts['tree_found']} of {counts['tree']} found")
    print(f" functions whose text changed, by either: {counts['both']} of {counts['either']} agree")


def check_files(project):
    paths = random.Random(0).sample(run_git(project.root, "ls-files", "*.py").splitlines(), FILES)
    blames = churns = 0
    for path in paths:
        blamed = re.findall(r"(?m)^author-mail <(.*)>", run_git(project.root, "blame", "--line-porcelain", path))
        rows = project.call("get_contributors", file_path=path, **ALL)["contributors"]
        blames += Counter(map(str.lower, blamed)) == +Counter({row["email"].lower(): row["lines"] for row in rows})
        churn = project.call("get_code_churn", file_path=path)
        churns += (churn["commits"], churn["added"], churn["removed"]) == numstat(project.root, "--follow", path)
    print(f" of {FILES} files, {blames} agree with git blame and {churns} with git log --numstat")
    churn = project.call("get_code_churn")
    print(" whole repository:", (churn["commits"], churn["added"], churn["removed"]), "git:", numstat(project.root))


def numstat(root, *arguments):
    log = run_git(root, "log", "--no-merges", "--numstat", "--format=tformat:commit", *arguments)
    counts = re.findall(r"(?m)^(\d+)\t(\d+)\t", log)
    return log.splitlines().count("commit"), *(sum(int(each[side]) for each in counts) for side in (0, 1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, running_service(Path(scratch)) as service:
        for folder in sys.argv[1:]:
            print(folder)
            project = service.index(Path(folder).resolve())
            check_diffs(project)
            check_files(project)
