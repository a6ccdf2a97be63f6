"""Which files differ between two commits, or between a commit and the folder."""

import os
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from symhive.errors import TooLargeError
from symhive.languages.registry import extractor_version
from symhive.store import snapshots
from symhive.store.contents import Entry
from symhive.store.history import Comparison
from symhive.text import decode
from symhive_workers.folder import Folder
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


def between_commits(repository: Repository, base: str, target: str, paths: Sequence[str] = ()) -> Comparison:
    found = _differences(repository, [base, target], paths)
    _check_count(len(found))
    entries = entries_of(repository, [version for each in found for version in each], _remedy(base, target))
    # A file that may be shown on one side only has not been added or removed.
    shown = [each for each in found if all(version in entries for version in each if version.object_id)]
    return Comparison(
        _name(base),
        _name(target),
        {each.before.path: entries.get(each.before) for each in shown},
        {each.after.path: entries.get(each.after) for each in shown},
    )


def with_folder(repository: Repository, base: str, paths: Sequence[str] = ()) -> Comparison:
    """Untracked files count. The index is first brought up to date with every file that git names."""
    with ThreadPoolExecutor(1) as beside:  # each of the two walks the whole folder
        untracked = beside.submit(repository.git, "ls-files", "-z", "--others", "--exclude-standard", paths=paths)
        found = _differences(repository, [base], paths)
    old = {each.before.path: each.before for each in found}
    unseen = [each.after for each in found if _is_not_checked_out(repository, each.after)]
    named = {path: Version(path, "") for path in decode(untracked.result()).split("\0")[:-1]} | old
    now = _current_entries(repository, named.keys())
    changed = [each for path, each in named.items() if _has_changed(each, now.get(path))]
    _check_count(len({each.path for each in (*changed, *unseen)}))
    entries = entries_of(repository, [*changed, *unseen], _remedy(base))
    before = {each.path: entries.get(each) for each in changed}
    outside = {each.path: entries[each] for each in unseen if each in entries}
    for each in unseen:
        was = old[each.path]
        if each in entries and (was in entries or not was.object_id):
            before[each.path] = entries.get(was)
        else:  # it may be shown on one side at most, so it has not been added or removed
            before.pop(each.path, None)
            outside.pop(each.path, None)
    notes = [_SPARSE.format(len(outside))] if outside else []
    after = {path: outside.get(path) or now.get(path) for path in before}
    return Comparison(_name(base), "working tree", before, after, notes, list(outside))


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


def _differences(repository: Repository, commits: list[str], paths: Sequence[str]) -> list[Difference]:
    trees = [commit or repository.empty_tree for commit in commits]
    return list(differences_in(repository.git("diff", *RAW, "--no-renames", *trees, paths=paths or ["."])))


def _check_count(count: int) -> None:
    if count > MAX_CHANGED_FILES:
        raise TooLargeError(f"Over {MAX_CHANGED_FILES:,} files differ. Name a folder, or a nearer base.")


def _name(commit: str) -> str:
    return commit[:10] or "nothing"
