"""A repository's git history: where it is, and which commit a ref or a date means."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError, UnavailableError
from symhive.base.git import GitError, git, require_git
from symhive.base.lazy import lazy
from symhive.base.text import decode
from symhive.features.changes.commits import NoHistoryError, NotFetchedError, PartialCloneError
from symhive.features.changes.dates import time_of
from symhive_workers import clones
from symhive_workers.folder import is_in_git
from symhive_workers.registry import Context

MAX_REF_LENGTH = 1000
SHALLOW = "This is a shallow clone, so older history is missing; `git fetch --unshallow` brings it."
_LACKS_OBJECT = re.compile(
    "promisor|transport .* not allowed|(unable to|cannot) read|bad (tree )?object", re.IGNORECASE
)
_HEAD = re.compile(r"(?:HEAD|@)(?=[~^]|$)")


class Repository:
    """Paths are relative to the indexed folder, which may lie anywhere inside the work tree.

    For a submodule or another repository nested in that folder, `prefix` is its path. Git prints paths without it.
    """

    def __init__(self, context: Context, repo_id: str, is_fetched: bool = False, holding: str = "") -> None:
        """Opens the innermost repository that contains the path `holding`.

        `is_fetched` says that a clone's branches were fetched for this very question.
        """
        self.context, self.repo = context, context.repo(repo_id)
        self.root = self.repo.source.root
        self._is_fetched = is_fetched
        self.prefix = _nested_prefix(self.root, holding) if self.root else ""
        if self.root and not self.prefix and not is_in_git(self.root):
            _refuse_newer_format(self.root)
            raise NoHistoryError(
                f"{self.repo.name} is not a git repository, so it has no commits. "
                "diff_since_index shows what changed since it was indexed."
            )
        url = self.repo.source.url
        self.folder = clones.clone_path(url, context.settings) if url else Path(self.root, self.prefix)
        if not self.root and self.repo.commit and not clones.has_history(self.folder):
            raise NotFetchedError(f"The history of {self.repo.name} has not been fetched yet. Ask again.")

    def nested_at(self, path: str) -> "Repository | None":
        if self.root and _nested_prefix(self.root, path) == f"{path}/":
            return Repository(self.context, self.repo.id, holding=path)
        return None

    def git(self, command: str, *options: str, paths: Sequence[str] = (), **more: Any) -> bytes:
        inside = [f"{each}/".removeprefix(self.prefix)[:-1] or "." for each in paths]
        # A diff must not rewrite the user's index, and a bare clone has its mailmap only in a commit.
        config = {"diff.autoRefreshIndex": "false", "log.follow": "false"}
        mailmap = {} if self.root else {"mailmap.blob": f"{self.repo.commit}:.mailmap"}
        try:
            return git(self.folder, command, *options, paths=inside, config=config | mailmap, **more)
        except GitError as error:
            if _LACKS_OBJECT.search(str(error)) and self.is_partial:
                raise self.lacks("old versions of the files and folders in question") from None
            raise

    @lazy
    def is_partial(self) -> bool:
        with suppress(GitError):
            return bool(
                git(self.folder, "config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
            )
        return False

    def lacks(self, what: str, remedy: str = "git log --stat") -> PartialCloneError:
        """The error for a partial clone. symhive never fetches into one, since its configuration could run a
        program.
        """
        return PartialCloneError(
            f"{self.prefix[:-1] or self.repo.name} is a partial clone, which lacks {what}. "
            f"Run `{remedy}` in it to fetch them; `git backfill`, of git 2.49, fetches all at once."
        )

    def line(self, command: str, *options: str, **more: Any) -> str:
        return decode(self.git(command, *options, **more)).strip()

    @lazy
    def head(self) -> str:
        """The current commit, or an empty string if there is none yet."""
        return self._lookup("HEAD") if self.root else self.repo.commit

    @lazy
    def notes(self) -> list[str]:
        return [SHALLOW] if self.line("rev-parse", "--is-shallow-repository") == "true" else []

    @lazy
    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def commit_of(self, typed: str) -> str:
        """The commit that a ref or a date means. It is empty for a date before the first commit."""
        if len(typed) > MAX_REF_LENGTH or not typed.isprintable() or typed.startswith(("-", "^")):
            raise InvalidError(f"{typed[:100]!r} is not a ref. Give a branch, a tag, a commit id or a date.")
        if _HEAD.fullmatch(typed):
            return self.head
        if (moment := time_of(typed)) is not None:
            return self._lookup(typed) or self._commit_at(moment)
        if commit := self._lookup_in_folder(typed) if self.root else self._lookup_in_clone(typed):
            return commit
        advice = self.notes or ["Give a branch, a tag, a commit id or a date."]
        raise NotFoundError(f"{self.repo.name} has no commit {typed[:100]!r}. {advice[0]}")

    def has_commit(self, commit: str) -> bool:
        return bool(self._lookup(commit))

    def parent_of(self, commit: str) -> str:
        return self._lookup(f"{commit}^")

    def fork_point(self, base: str, target: str) -> str:
        """The merge base, or an empty string if the two share no commit."""
        with suppress(GitError):
            return base and target and self.line("merge-base", base, target)
        return ""

    def require_own(self, *commits: str) -> None:
        """Refuses commits outside the indexed branch. The clone holds other branches, which the key may not cover."""
        if any(each and self.line("rev-list", "-1", each, f"^{self.head}", "--") for each in commits):
            raise ForbiddenError(f"This key reads only {self.repo.name}. Name a commit of that branch.")

    def _commit_at(self, moment: int) -> str:
        return self.head and self.line("rev-list", "-1", "--first-parent", f"--min-age={moment}", self.head, "--")

    def _lookup_in_folder(self, typed: str) -> str:
        """A clone that was made for one branch often has `origin/main` and no `main`."""
        return self._lookup(typed) or self._lookup(f"refs/remotes/origin/{typed}")

    def _lookup_in_clone(self, typed: str) -> str:
        """Looks up a ref. A branch may have moved, so it needs a fresh fetch, but a commit id does not."""
        if head := _HEAD.match(typed):
            return self._lookup(self.head + typed[head.end() :])
        if re.match(r"[0-9a-f]{7,}(?:[~^]|$)", typed) and (commit := self._lookup(typed)):
            return commit
        if not self._is_fetched:
            raise NotFetchedError(f"The branches of {self.repo.name} may have moved. Ask again.")
        return self._lookup(typed) or self._lookup(typed.removeprefix("origin/"))

    def _lookup(self, ref: str) -> str:
        with suppress(GitError):
            return self.line("rev-parse", "--verify", "--quiet", operands=[f"{ref}^{{commit}}"])
        return ""


def _refuse_newer_format(root: str) -> None:
    """The service may run an older git than the one that made the repository."""
    try:
        git(root, "rev-parse", "--git-dir")
    except GitError as error:
        if re.search("repository extension|repo version", str(error)):
            raise UnavailableError(
                f"git {require_git()}, which symhive runs, is too old for the format of {root}, such as reftable. "
                "Put a newer git first in the service's PATH."
            ) from None


def _nested_prefix(root: str, path: str) -> str:
    """The innermost folder at or above `path`, and below the root, that is a repository."""
    while path:
        folder = f"{root}/{path}"
        if os.path.lexists(f"{folder}/.git") and os.path.realpath(folder) == folder and _is_top(folder):
            return f"{path}/"
        path = path.rpartition("/")[0]
    return ""


def _is_top(folder: str) -> bool:
    """Whether it is the top of a work tree. Git skips a broken `.git`, and answers for the repository around it."""
    with suppress(GitError):
        return git(folder, "rev-parse", "--is-inside-work-tree", "--show-prefix").strip() == b"true"
    return False
