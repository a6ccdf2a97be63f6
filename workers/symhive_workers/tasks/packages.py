"""Reads a repository's installed packages on its host. They go into the store by content, and into no snapshot."""

from typing import Any

import msgspec

from symhive.base.text import blob_id_of, compress
from symhive.libraries.host import Check, Request, reply_to, state_of
from symhive.model.registry import detect_language, extractor_version
from symhive.store import contents, garbage
from symhive.store.contents import Entry
from symhive_workers.registry import Context, task
from symhive_workers.run import parse_missing


@task()
def check_packages(context: Context, repo_id: str, check: dict[str, Any]) -> Any:
    return msgspec.to_builtins(state_of(context.repo(repo_id).source.root, msgspec.convert(check, Check)))


@task()
def read_packages(context: Context, repo_id: str, request: dict[str, Any]) -> Any:
    """Returns the reply, and an entry for each of its files."""
    reply, sources = reply_to(context.repo(repo_id).source.root, msgspec.convert(request, Request))
    entries = {
        path: Entry(blob_id_of(data), detect_language(path, data), extractor_version(), len(data), "", "")
        for path, data in sources.items()
    }
    garbage.spare(context.redis, entries.values())
    stored = contents.read_blobs(context.redis, (each.blob_id for each in entries.values()))
    new = (path for path, blob in zip(entries, stored, strict=True) if blob is None)
    contents.save_blobs(context.redis, {entries[path].blob_id: compress(sources[path]) for path in new})
    parse_missing(context, [*{each.content_id for each in entries.values() if each.language}])
    return msgspec.to_builtins((reply, entries))
