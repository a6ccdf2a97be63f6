"""The tasks behind working copies. They are told contents only by id, and touch no folder."""

from typing import Any

import msgspec

from symhive.base.text import blob_id_of, decompress
from symhive.features.rename.messages import Edit, EditOutcome, Patch
from symhive.store.contents import read_blobs
from symhive.store.stock import still_stored
from symhive_workers.registry import Context, task
from symhive_workers.run import parse_missing
from symhive_workers.tasks.editing import revisions_of


@task()
def parse_stored(context: Context, content_ids: list[str]) -> None:
    parse_missing(context, content_ids)


@task()
def edit_stored(context: Context, repo: str, blob_ids: dict[str, str], changes: dict[str, Any]) -> Any:
    """Works an edit out, with every check, and returns it as patches for the client to apply."""
    blobs = still_stored(read_blobs(context.redis, blob_ids.values()))
    sources = dict(zip(blob_ids, map(decompress, blobs), strict=True))
    outcome = EditOutcome(wrote_to="", indexed_path="", rerouted=False)
    for path, revision in revisions_of(context, repo, sources, msgspec.convert(changes, dict[str, list[Edit] | Patch])):
        outcome.add(revision.diff, revision.counts, revision.notes)
        outcome.patches[path] = Patch(blob_id_of(sources[path]), revision.splices)
    return msgspec.to_builtins(outcome)
