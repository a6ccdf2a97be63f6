"""Where the change under review starts. A CI's clone often lacks that commit, so errors say how to fetch it."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.git import GitError, git
from symhive_cli.working_copy.refs import answer_of, commit_named

# In a pull request's job, these name what it is to be merged into.
CI_VARIABLES = (
    "GITHUB_BASE_REF",  # Gitea and Forgejo set it too
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
)
MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


class Base(NamedTuple):
    name: str
    commit: str  # where HEAD parted from it. Empty before the first commit


def checkout_of(folder: Path) -> Path:
    try:
        return Path(os.fsdecode(git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n")).resolve()
    except GitError as error:
        raise InvalidError(f"{folder} is not in a git checkout ({error}). Run this in one.") from None


def find_base(checkout: Path, typed: str) -> Base:
    if not (name := typed or _usual_base(checkout)):
        if not answer_of(checkout, "status", "--porcelain"):  # or a CI job would pass without a look at its commits
            raise NotFoundError("This checkout has neither a main branch nor uncommitted work. Pass --base REF.")
        return Base("HEAD", commit_named(checkout, "HEAD"))
    if ".." in name or name.startswith("-") or not name.isprintable():
        raise InvalidError(f"{name!r} is not one ref. Give a branch, a tag or a commit; the change ends at your files.")
    is_shallow = answer_of(checkout, "rev-parse", "--is-shallow-repository") == "true"
    commit = commit_named(checkout, name) or commit_named(checkout, f"origin/{name}")
    if commit and (fork := answer_of(checkout, "merge-base", commit, "HEAD")):
        return Base(name, fork)
    if commit and not is_shallow:
        raise NotFoundError(f"{name} and HEAD have no commit in common. Pass another --base.")
    lacking = f"the commit where HEAD parted from {name}" if commit else name
    if command := _fetch_command(checkout, name, is_shallow):
        raise NotFoundError(f"This {'shallow ' * is_shallow}clone lacks {lacking}. Fetch it: {command}")
    raise NotFoundError(f"This checkout lacks {lacking}. Pass a branch, a tag or a commit as --base.")


def _usual_base(checkout: Path) -> str:
    if branch := next(filter(None, map(os.environ.get, CI_VARIABLES)), ""):
        return f"origin/{branch}"
    return next((each for each in MAIN_BRANCHES if commit_named(checkout, each)), "")


def _fetch_command(checkout: Path, name: str, is_shallow: bool) -> str:
    """Empty if no fetch can help. A CI's clone follows one branch, so the base is named with where to store it."""
    remotes, ref = answer_of(checkout, "remote").split(), re.split(r"[~^]", name)[0].removeprefix("refs/remotes/")
    named = [each for each in remotes if ref.startswith(f"{each}/")]
    remote = next(iter(named or sorted(remotes, key=lambda each: each != "origin")), "")
    ref = ref.removeprefix(f"{remote}/")
    if ref == "HEAD" or commit_named(checkout, ref) or commit_named(checkout, f"{remote}/{ref}"):
        wanted = []  # it is here, and only its history is cut short
    elif re.fullmatch(r"[0-9a-f]{7,64}", ref):
        wanted = [ref] if len(ref) >= 40 else []  # only a whole id can be asked for
    else:
        wanted = [f"+{ref}:refs/remotes/{remote}/{ref}"]
    if not (remote and (wanted or is_shallow)):
        return ""
    return shlex.join(["git", "fetch", *["--unshallow"] * is_shallow, remote, *wanted])
