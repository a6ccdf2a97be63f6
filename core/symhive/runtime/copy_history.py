"""Versions of a working copy: its disk, its commits, and the snapshot below them."""

from collections.abc import Collection, Sequence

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
    versions = [files_at(redis, copy, layer, changed) for layer in (*layers, copy.files)]
    # A file that is left out of any version is left out of all, or it would look added or removed.
    shown = set(changed).intersection(*versions)
    return [{path: each[path] for path in shown} for each in versions[:-1]]


def files_at(redis: Redis, copy: Copy, layer: Layer, paths: Collection[str]) -> Layer:
    """What one of the copy's layers has at these paths, other than files that are left out of the index."""
    snapshot: dict[str, Entry | None] = {**snapshots.entries_of(redis, copy.repo_id, paths)}
    snapshot |= snapshots.entries_before(redis, copy.repo_id, copy.generation)
    found = {path: layer.get(path, snapshot.get(path)) for path in paths}
    return {path: entry for path, entry in found.items() if not entry or entry.blob_id}
