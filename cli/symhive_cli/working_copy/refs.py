"""The commits that a question names. The server may never have seen them, so they are looked up here."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from symhive.base.git import GitError, git
from symhive.base.limits import MAX_OWN_COMMITS
from symhive.base.text import decode

SUBMODULE = "submodule"


def commits_named(folder: Path, refs: Mapping[str, str]) -> dict[str, str]:
    """Each under the name by which the server will look for it. `A...B` is where the two parted."""
    base, target = refs.get("base") or refs.get("since", ""), refs.get("target", "")
    if ".." in base and not target:
        base, _, target = base.partition("..")
        base, target = base or "HEAD", target.lstrip(".") or "HEAD"
    typed = filter(None, (base or (target and f"{target}^"), target))
    found = {
        each: commit
        for each in typed
        if (commit := commit_named(folder, each) or commit_named(folder, f"origin/{each}"))
    }
    if base in found and (last := found.get(target) if target else "HEAD"):
        found[f"{base}...{target or 'HEAD'}"] = answer_of(folder, "merge-base", found[base], last) or found[base]
    return found


def own_work(folder: Path, head: str, servers_commit: str) -> tuple[str, list[str]]:
    """The commit at which HEAD left the main branch, and the commits since."""
    forks = (
        answer_of(folder, "merge-base", head, each)
        for each in ("origin/HEAD", servers_commit)
        if head and commit_named(folder, each)
    )
    if (fork := next(filter(None, forks), head)) == head:
        return head, []
    return fork, answer_of(folder, "rev-list", f"--max-count={MAX_OWN_COMMITS}", f"{fork}..{head}").split()


def tree_of(folder: Path, commit: str) -> dict[str, str]:
    """The object id of each regular file, and `SUBMODULE` for each of those."""
    records = os.fsdecode(git(folder, "ls-tree", "-r", "-z", operands=[commit])).split("\0")[:-1] if commit else []
    parts = (record.partition("\t") for record in records if record.startswith(("100", "160")))
    return {path: SUBMODULE if about.startswith("160") else about.rpartition(" ")[2] for about, _, path in parts}


def paths_between(folder: Path, commit: str, others: Iterable[str]) -> set[str]:
    """The paths at which the commit differs from the first of the others that is here."""
    other = next((each for each in others if each and commit_named(folder, each)), commit)
    if not commit or other == commit:
        return set()
    return set(os.fsdecode(git(folder, "diff-tree", "-r", "-z", "--name-only", operands=[other, commit])).split("\0"))


def commit_named(folder: Path, typed: str) -> str:
    if not typed.isprintable() or typed.startswith(("-", "^")):
        return ""
    with suppress(GitError):
        return decode(git(folder, "rev-parse", "--verify", "--quiet", operands=[f"{typed}^{{commit}}"])).strip()
    return ""


def answer_of(folder: Path, *command: str) -> str:
    with suppress(GitError):
        return decode(git(folder, *command)).strip()
    return ""
