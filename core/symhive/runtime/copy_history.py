"""Versions of a working copy: its disk, its commits, and the snapshot below them."""

from collections.abc import Sequence

from redis import Redis

from symhive.store import snapshots
from symhive.store.contents import Entry
from symhive.store.copies import Commit, Copy, Layer


def commits_for(copy: Copy, base: str, target: str, from_fork: bool) -> tuple[Commit, Commit | None] | None:
    """The two ends of a comparison, the second of which may be the disk. `None`: the client did not resolve them."""
    if not base:
        base = f"{target}^" if target else "HEAD"
    elif from_fork:
        base = f"{base}...{target or 'HEAD'}"
    if base not in copy.commits or (target and target not in copy.commits):
        return None
    return copy.commits[base], copy.commits.get(target)


def versions_of(redis: Redis, copy: Copy, layers: Sequence[Layer], paths: Sequence[str] = ()) -> list[Layer]:
    """What each layer has at every path that any of them, or the disk, changes. `paths` narrows that."""
    below = tuple(f"{path}/" for path in paths) or ("",)
    changed = [path for path in {*copy.files}.union(*layers) if f"{path}/".startswith(below)]
    snapshot: dict[str, Entry | None] = {**snapshots.entries_of(redis, copy.repo_id, changed)}
    snapshot |= snapshots.entries_before(redis, copy.repo_id, copy.generation)
    # A file that is left out of any version is left out of all, or it would look added or removed.
    versions = [{path: layer.get(path, snapshot.get(path)) for path in changed} for layer in (*layers, copy.files)]
    hidden = {path for each in versions for path, entry in each.items() if entry and not entry.blob_id}
    return [{path: entry for path, entry in each.items() if path not in hidden} for each in versions[:-1]]
