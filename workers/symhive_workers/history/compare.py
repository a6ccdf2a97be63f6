"""Which files differ between two commits, or between a commit and the folder."""

import os
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from symhive.base.errors import TooLargeError
from symhive.base.text import decode
from symhive.model.registry import extractor_version
from symhive.store import snapshots
from symhive.store.contents import Entry
from symhive.store.history import Comparison
from symhive_workers.folder import Folder
from symhive_workers.history import submodules
from symhive_workers.history.records import RAW, Difference, Version, differences_in
from symhive_workers.history.repository import Repository
from symhive_workers.history.versions import entries_of
from symhive_workers.listing import differences
from symhive_workers.run import refresh_now

MAX_CHANGED_FILES = 10_000
_SPARSE = (
    "{} changed files lie outside the sparse checkout and were read from git. "
    "Callers and tests in other files there are not seen."
)
_SUBMODULES = "Not looked into, since they were added or removed or their commits are not here: the submodules {}."
_NESTED = "{} is a repository of its own, whose changes are not shown. Index it as a folder to see them."

Side = dict[str, Entry | None]


def between_commits(repository: Repository, base: str, target: str, paths: Sequence[str] = ()) -> Comparison:
    raw = _diff(repository, [base, target], paths)
    found = list(differences_in(raw, repository.prefix))
    _check_count(len(found))
    comparison = Comparison(_name(base), _name(target), *_sides(repository, found, _remedy(base, target)))
    if target:
        _add_submodules(comparison, submodules.to_compare(repository, base, target, paths, raw))
    return comparison


def with_folder(repository: Repository, base: str, paths: Sequence[str] = ()) -> Comparison:
    """Compares `base` with the folder, untracked files included. The changed files are indexed first."""
    with ThreadPoolExecutor(1) as beside:  # both git commands walk the whole folder
        listing = beside.submit(repository.git, "ls-files", "-z", "--others", "--exclude-standard", paths=paths)
        raw = _diff(repository, [base], paths)
    untracked = [repository.prefix + each for each in decode(listing.result()).split("\0")[:-1]]
    named, unseen = {path: Version(path, "") for path in untracked if not path.endswith("/")}, []
    for each in differences_in(raw, repository.prefix):
        if _is_not_checked_out(repository, each.after):
            unseen.append(each)
        else:
            named[each.before.path] = each.before
    now = _current_entries(repository, named.keys())
    changed = [each for path, each in named.items() if _has_changed(each, now.get(path))]
    _check_count(len(changed) + len(unseen))
    entries = entries_of(repository, changed, _remedy(base))
    unseen_before, unseen_after = _sides(repository, unseen, _remedy(base))
    comparison = Comparison(
        _name(base),
        "working tree",
        {each.path: entries.get(each) for each in changed} | unseen_before,
        {each.path: now.get(each.path) for each in changed} | unseen_after,
        [_SPARSE.format(len(unseen_after))] if unseen_after else [],
        list(unseen_after),
    )
    comparison.notes += [_NESTED.format(each[:-1]) for each in untracked if _is_own_repository(repository, each)]
    _add_submodules(comparison, submodules.to_compare(repository, base, "", paths, raw))
    return comparison


def _sides(repository: Repository, found: list[Difference], remedy: list[str]) -> tuple[Side, Side]:
    entries = entries_of(repository, [version for each in found for version in each], remedy)
    # A file that is hidden on one side is left out, or it would look added or removed.
    shown = [each for each in found if all(version in entries for version in each if version.object_id)]
    return (
        {each.before.path: entries.get(each.before) for each in shown},
        {each.after.path: entries.get(each.after) for each in shown},
    )


def _add_submodules(comparison: Comparison, found: Iterable[submodules.Submodule]) -> None:
    unread = []
    for path, nested, base, target, paths in found:
        if not nested:
            unread.append(path)
            continue
        inner = between_commits(nested, base, target, paths) if target else with_folder(nested, base, paths)
        comparison.before |= inner.before
        comparison.after |= inner.after
        comparison.notes += inner.notes
        comparison.unindexed += inner.unindexed
        _check_count(len(comparison.before))
    if unread:
        comparison.notes.append(_SUBMODULES.format(", ".join(unread)))


def _is_own_repository(repository: Repository, untracked: str) -> bool:
    """Git lists a nested repository without its files. A worktree, whose `.git` is a file, does not count."""
    return untracked.endswith("/") and Path(repository.root, untracked, ".git").is_dir()


def _is_not_checked_out(repository: Repository, version: Version) -> bool:
    """In a sparse checkout, git has the present version of a file that is not on disk."""
    return bool(version.object_id.strip("0")) and not os.path.lexists(f"{repository.root}/{version.path}")


def _remedy(*commits: str) -> list[str]:
    return ["git", "diff", "--stat", *(each[:12] for each in commits)] if all(commits) else ["git", "log", "--stat"]


def _has_changed(old: Version, now: Entry | None) -> bool:
    return not now.skipped and now.blob_id != old.object_id if now else bool(old.object_id)


def _current_entries(repository: Repository, paths: Collection[str]) -> dict[str, Entry]:
    context, repo = repository.context, repository.repo
    indexed = snapshots.entries_of(context.redis, repo.id, paths)
    on_disk = Folder(repo, context.settings).list_some(paths, known=indexed)
    changed, removed = differences(indexed, on_disk, extractor_version())
    if not changed and not removed:
        return indexed
    refresh_now(context, repo.id, [*changed, *removed])
    return snapshots.entries_of(context.redis, repo.id, paths)


def _diff(repository: Repository, commits: list[str], paths: Sequence[str]) -> bytes:
    trees = [commit or repository.empty_tree for commit in commits]
    return repository.git("diff", *RAW, "--no-renames", *trees, paths=paths or ["."])


def _check_count(count: int) -> None:
    if count > MAX_CHANGED_FILES:
        raise TooLargeError(f"Over {MAX_CHANGED_FILES:,} files differ. Name a folder, or a nearer base.")


def _name(commit: str) -> str:
    return commit[:10] or "nothing"
