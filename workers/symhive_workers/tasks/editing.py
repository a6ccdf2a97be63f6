"""The tasks behind the edit tools."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from symhive.base.errors import InvalidError, SymhiveError
from symhive.base.text import blob_id_of, decompress
from symhive.features.rename.messages import Edit, EditOrder, EditOutcome, Patch, Renaming
from symhive.model.registry import detect_language, extractor_version
from symhive.store.contents import Entry, read_blobs, read_shards
from symhive_workers.editing import journal
from symhive_workers.editing.revision import Revision, revise
from symhive_workers.editing.syntax import problems_in
from symhive_workers.editing.views import Parsed, view_of
from symhive_workers.editing.workspace import Workspace
from symhive_workers.parser import Crash
from symhive_workers.registry import Context, task
from symhive_workers.run import refresh_now


def _recover(context: Context, error: SymhiveError, **_: object) -> None:
    journal.recover(context.settings)


@task(once=True, on_failure=_recover)
def edit(context: Context, order: dict[str, Any], changes: dict[str, Any]) -> Any:
    """`changes` holds, by path, either edits of symbols or a patch."""
    given = msgspec.convert(order, EditOrder)
    workspace = Workspace(context, given)
    with journal.locked(context.settings, workspace.root) as held:
        outcome, writes = _revise(context, workspace, msgspec.convert(changes, dict[str, list[Edit] | Patch]))
        if writes and not given.dry_run:
            held.write(writes)
    outcome.dry_run = given.dry_run
    if writes and not given.dry_run and workspace.own_index:
        try:
            refresh_now(context, workspace.own_index.id, {*changes, *(each.path for each in outcome.files)})
        except SymhiveError as error:
            outcome.notes.append(f"The edit is written, but the index does not show it yet: {error}")
    return msgspec.to_builtins(outcome)


def _revise(
    context: Context, workspace: Workspace, changes: Mapping[str, list[Edit] | Patch]
) -> tuple[EditOutcome, list[journal.Write]]:
    real = workspace.real_paths(changes)
    if len({(real[path], repr(each)) for path, each in changes.items()}) > len(set(real.values())):
        raise InvalidError("Two of the paths lead to one file. Name it the same way in each edit.")
    sources = {path: workspace.read(real[path]) for path in {real[path]: path for path in changes}.values()}
    outcome = EditOutcome(
        wrote_to=workspace.root, indexed_path=workspace.indexed.source.root, rerouted=workspace.is_rerouted
    )
    writes = []
    for path, revision in revisions_of(context, workspace.indexed.name, sources, changes):
        writes.append(journal.Write(f"{workspace.root}/{real[path]}", sources[path], revision.after))
        outcome.add(revision.diff, revision.counts, revision.notes)
    return outcome, writes


def revisions_of(
    context: Context, repo: str, sources: Mapping[str, bytes], changes: Mapping[str, list[Edit] | Patch]
) -> Iterator[tuple[str, Revision]]:
    """Those that change their file."""
    calls = [(repo, path, data, changes[path], shard) for path, data, shard in _with_shards(context, sources)]
    for (path, before), revision in zip(sources.items(), context.parser.map(revise, calls), strict=True):
        if isinstance(revision, Crash):
            raise revision.error or InvalidError(f"{path} cannot be checked: {revision.reason}.")
        if revision.after != before:
            yield path, revision


@task()
def plan_rename_in_worktree(context: Context, order: dict[str, Any], symbol_id: str, new_name: str) -> Any:
    """Plans the rename on the worktree's own files, whose references differ. Most shards can be reused."""
    workspace = Workspace(context, msgspec.convert(order, EditOrder))
    if not workspace.is_rerouted:
        return None
    sources, unread = workspace.all_files()
    files, repo = _with_shards(context, sources), workspace.indexed.name
    return msgspec.to_builtins(context.parser.call(_plan_rename, repo, files, unread, symbol_id, new_name))


def _plan_rename(repo: str, files: list[Parsed], unread: dict[str, str], symbol_id: str, new_name: str) -> Renaming:
    from symhive.features.rename.rename import plan_rename  # brings in the search index, which workers seldom need

    view = view_of(repo, files)
    view.unread = unread
    return plan_rename(view, symbol_id, new_name)


def _with_shards(context: Context, files: Mapping[str, bytes]) -> list[Parsed]:
    """A shard is stored under the bytes that it describes, so one that is found cannot be out of date."""
    entries = [
        Entry(blob_id_of(data), detect_language(path, data), extractor_version(), len(data), "", "")
        for path, data in files.items()
    ]
    shards = read_shards(context.redis, [each.content_id for each in entries])
    return list(zip(files, files.values(), shards, strict=True))


@task()
def check_syntax(context: Context, path: str, blob_id: str, language: str) -> Any:
    [blob] = read_blobs(context.redis, [blob_id])
    if blob is None:
        raise InvalidError(f"{path} has just changed. Ask again.")
    return msgspec.to_builtins(context.parser.call(problems_in, path, decompress(blob), language))
