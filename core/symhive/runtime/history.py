"""How tools reach history: git runs in a worker, and the old files come back through the store."""

import os
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import msgspec
from redis import Redis

from symhive.base.errors import InvalidError, NotFoundError
from symhive.features.changes.commits import Log, NoHistoryError, NotFetchedError
from symhive.features.changes.dates import since_of
from symhive.features.changes.diff import Contents, Diff, files_of
from symhive.features.lookup import find_file, find_symbol, is_folder, relative_path
from symhive.runtime.call import Call
from symhive.runtime.copy_history import commits_for, versions_of
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.store import indexing, snapshots
from symhive.store.contents import Entry
from symhive.store.copies import Copy
from symhive.store.history import Comparison
from symhive.store.repos import Repo

T = TypeVar("T")

HISTORY_SECONDS = 600  # the first question about a URL repository fetches all its commits
RECONCILE_SECONDS = 5
_NOT_IN_HISTORY = "This is the server's history. Your unpushed commits and changes are not in it."
_SERVERS_BASE = "The base was looked up in the server's history, not in your checkout's."


class Versions(NamedTuple):
    base: str
    target: str
    before: Contents
    after: Contents | None  # `None`: as in the view
    commit: str = ""  # the target, where that is not what is indexed
    notes: Sequence[str] = ()
    unindexed: Contents = MappingProxyType({})  # files of the target that the view lacks, or has otherwise

    def diff(self, view: View) -> Diff:
        indexed = {path: view.files.get(path) for path in self.before} | files_of(self.unindexed)
        after = indexed if self.after is None else files_of(self.after)
        return Diff(self.base, self.target, files_of(self.before), after, list(self.notes))


async def ask(call: Call, task: str, result: type[T], **arguments: Any) -> T:
    """Comparing a folder is quick, and somebody who is editing waits for it."""
    is_quick = task.startswith("compare") and bool(call.repo.source.root)
    arguments["repo_id"] = call.repo.id
    if not task.startswith("compare") and (copy := await call.copy()) and copy.files:
        call.doubt(_NOT_IN_HISTORY)
    try:
        reply = await call.ask(task, arguments, "interactive" if is_quick else "index", HISTORY_SECONDS)
    except NotFetchedError:
        await call.ask("fetch_history", {"repo_id": call.repo.id}, "network", HISTORY_SECONDS)
        if task == "compare_versions":  # the one task that looks up branches
            arguments["is_fetched"] = True
        reply = await call.ask(task, arguments, "index", HISTORY_SECONDS)
    return msgspec.convert(reply, result)


async def paths_in(call: Call, typed: Sequence[str]) -> list[str]:
    """They need not exist any more. Like every read, this waits for the first index."""
    paths = await call.read(lambda view: [relative_path(view, each) for each in typed])
    for path in paths:
        if path.split("/")[0] == ".." or not path.isprintable():
            raise InvalidError(f"{path!r} is not inside {call.repo.name}. Give a path from its root.")
    return [] if "" in paths else paths


async def in_git(
    call: Call, base: str, target: str = "", paths: Sequence[str] = (), *, from_fork: bool = False
) -> Versions:
    """`base` may be a range: `a..b`, or `a...b` for what `b` has added since the two parted."""
    base, target = base.strip(), target.strip()
    if ".." in base and not target:
        base, _, target = base.partition("..")
        base, from_fork, target = (base or "HEAD", from_fork or target.startswith("."), target.lstrip(".") or "HEAD")
    if copy := await call.copy():
        return await _in_copy(call, copy, base, target, paths, from_fork)
    is_confined = bool(call.repo.source.ref) and not call.caller.key.names(call.repo.name.partition("@")[0])
    found = await ask(
        call,
        "compare_versions",
        Comparison,
        base=base,
        target=target,
        from_fork=from_fork,
        paths=paths,
        is_confined=is_confined,
    )
    before = await _contents(call, found.before)
    after = await _contents(call, found.after) if target else None
    unindexed = await _contents(call, {path: found.after[path] for path in found.unindexed}) if found.unindexed else {}
    return Versions(found.base, found.target, before, after, found.target if target else "", found.notes, unindexed)


async def _in_copy(call: Call, copy: Copy, base: str, target: str, paths: Sequence[str], from_fork: bool) -> Versions:
    """The client resolves refs in its own history. What it cannot, such as a date, is looked up in the server's."""
    if base or target:
        copy = await call.service.copies.load(copy.key_id, copy.id) or copy
    if (ends := commits_for(copy, base, target, from_fork)) is None:
        if target:
            call.doubt(_NOT_IN_HISTORY)
            return await in_git(call.published, base, target, paths, from_fork=from_fork)
        found = await in_git(call.published, base, "", paths, from_fork=from_fork)
        return await _with_copy(call, copy, found._replace(notes=[*found.notes, _SERVERS_BASE]), paths)
    first, last = ends
    layers = [first.files, last.files if last else copy.files]
    before, after = await call.store.call(versions_of, copy, layers, paths)
    differing = {path: entry for path, entry in before.items() if entry != after[path]}
    versions = Versions(first.id[:10] or "nothing", "working tree", await _contents(call, differing), None)
    if last is None:
        return versions
    whole, _ = await call.store.call(versions_of, copy, [last.files, first.files])
    overlay = await _contents(call, whole)
    return versions._replace(target=last.id[:10], after={path: overlay[path] for path in differing}, unindexed=overlay)


async def _with_copy(call: Call, copy: Copy, versions: Versions, paths: Sequence[str]) -> Versions:
    """Extends a comparison with the snapshot to one with the client's disk."""
    [snapshot] = await call.store.call(versions_of, copy, [{}], paths)
    return versions._replace(target="working tree", before={**await _contents(call, snapshot), **versions.before})


async def in_index(call: Call, generation: int | None = None, paths: Sequence[str] = ()) -> Versions:
    """Against a generation, or else the last index job."""
    if copy := await call.copy():
        return await _with_copy(call, copy, await in_index(call.published, generation, paths), paths)
    if call.repo.source.root:  # the watcher may not have heard of the last save yet
        await call.store.refresh(call.repo.id, paths or [indexing.EVERYTHING], RECONCILE_SECONDS)
    entries = await call.store.call(snapshots.entries_before, call.repo.id, generation)
    below = tuple(f"{path}/" for path in paths) or ("",)
    entries = {path: entry for path, entry in entries.items() if f"{path}/".startswith(below)}
    if call.repo.source.root:
        ignored = await call.store.call(_ignored_since, call.repo, list(entries))
        entries = {path: entry for path, entry in entries.items() if path not in ignored}
    base = "the last index" if generation is None else f"generation {generation}"
    return Versions(base, "now", await _contents(call, entries), None)


async def before_last_save(call: Call, paths: Sequence[str]) -> Versions:
    """Against what each of these files was before its latest change."""
    if copy := await call.copy():
        [entries] = await call.store.call(versions_of, copy, [copy.before_save], paths)
    else:
        entries = await call.store.call(snapshots.entries_before_last_change, call.repo.id, paths)
    return Versions("the last save", "now", await _contents(call, entries), None)


def _ignored_since(redis: Redis, repo: Repo, paths: list[str]) -> set[str]:
    """A file that left the index but not the disk was not removed: its owner has had git ignore it."""
    absent = set(paths) - snapshots.entries_of(redis, repo.id, paths).keys()
    return {path for path in absent if os.path.isfile(f"{repo.source.root}/{path}")}  # noqa: PTH113 (never raises)


async def in_git_or_index(call: Call, base: str, paths: Sequence[str], *, from_fork: bool = False) -> Versions:
    """Where there is no git and no base, the last index stands in for the last commit."""
    try:
        return await in_git(call, base, paths=paths, from_fork=from_fork)
    except NoHistoryError:
        if base.strip():
            raise
        return await in_index(call, paths=paths)


async def read_at_target(call: Call, versions: Versions, function: Callable[[View, Diff], T]) -> T:
    """Runs `function` on a view of the target, with a diff whose new files are that view's own."""
    overlay = versions.unindexed
    if versions.commit:
        call = call.published
        from_index = await ask(call, "compare_with_index", Comparison, target=versions.commit)
        overlay = await _contents(call, from_index.before)

    def read(view: View) -> T:
        # A sparse checkout may lack a changed file although it is the same in the target and in HEAD.
        lacking = {path: each for path, each in (versions.after or {}).items() if each and path not in view.files}
        view = view.overlaid({**overlay, **lacking})
        return function(view, versions._replace(after=None, unindexed={}).diff(view))

    return await call.read(read)


async def _contents(call: Call, entries: Mapping[str, Entry | None]) -> Contents:
    return await call.store.call(snapshots.load_contents, entries)


class HistoryScope(NamedTuple):
    """A symbol, a file or a folder. The whole repository has an empty path."""

    path: str
    is_file: bool = False
    local_id: str = ""
    lines: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.path}::{self.local_id}" if self.local_id else self.path or "the repository"


async def place_of(call: Call, file_path: str, symbol_id: str) -> HistoryScope:
    def find(view: View) -> HistoryScope:
        if symbol_id:
            typed = f"{file_path}::{symbol_id}" if file_path and "::" not in symbol_id else symbol_id
            return _scope_of(find_symbol(view, typed))
        path = relative_path(view, file_path)
        if not path or is_folder(view, path):
            return HistoryScope(path)
        return HistoryScope(find_file(view, file_path).path, True)

    def published(view: View) -> HistoryScope:
        """The same place in the pushed code, whose lines may be others."""
        if file := view.files.get(place.path):
            if not place.local_id:
                return place
            if place.local_id in file.content.local_ids:
                return _scope_of(Symbol(file, file.content.local_ids.index(place.local_id)))
        elif not place.path or (not place.is_file and is_folder(view, place.path)):
            return place
        raise NotFoundError(f"{place} is only in your working copy, so the server has no history of it. Use git log.")

    if not await call.copy():
        return await call.read(find)
    try:
        place = await call.read(find)
    except NotFoundError:  # what the copy has removed still has a history
        return await call.published.read(find)
    return await call.published.read(published)


def _scope_of(symbol: Symbol) -> HistoryScope:
    lines = symbol.definition.start_line, symbol.definition.end_line
    return HistoryScope(symbol.path, True, symbol.file.content.local_ids[symbol.index], lines)


async def log_of(call: Call, place: HistoryScope, since: str) -> Log:
    arguments: dict[str, Any] = {"path": place.path, "since": since_of(since)}
    if place.local_id:
        return await ask(call, "symbol_log", Log, local_id=place.local_id, **arguments)
    return await ask(call, "file_log" if place.is_file else "folder_log", Log, **arguments)
