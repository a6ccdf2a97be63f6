"""Takes in a client's working copy.

The client names each differing file by its blob id, and sends the bytes that it thinks the server lacks. The invariant
is that naming an id never grants its content: an id counts only if it is in the repository's snapshot, in this very
copy, or comes with its bytes. For any other id the bytes are asked for, whether or not somebody else has stored them.
"""

import asyncio
import posixpath
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, structs
from redis import Redis

from symhive.base.errors import ConflictError, InvalidError, TooLargeError
from symhive.base.limits import MAX_COPY_BYTES, MAX_COPY_FILES, MAX_OWN_COMMITS, MB
from symhive.base.privacy import SkippedError, storable
from symhive.base.text import blob_id_of, compress, decompress
from symhive.model.registry import detect_language, extractor_version
from symhive.runtime.call import Call
from symhive.snapshot.symbol import File
from symhive.store import contents, copies, garbage, tasks
from symhive.store.contents import Entry
from symhive.store.copies import Commit, Copy, Layer
from symhive.store.repos import Repo
from symhive.store.stock import still_stored

BATCH_BYTES = 300_000  # of source, for one parse task
MAX_COMMITS = 10
RACE_SECONDS = 5  # within this time, a state that was scanned earlier but arrives later is dropped

Word = Annotated[str, Meta(max_length=4096)]
Ids = dict[Word, Annotated[str, Meta(pattern="^([0-9a-f]{40})?$")]]  # by path; empty for a file that is not there


class SentCommit(Struct):
    id: Word
    files: Ids


class Upload(Struct):
    """Each version is given by how it differs from the snapshot."""

    repo: Word
    snapshot: Word  # as `/v1/repos/files` gave it
    revision: Annotated[str, Meta(pattern=r"^\w{1,64}$")]
    files: Ids
    commits: Annotated[dict[Word, SentCommit], Meta(max_length=MAX_COMMITS)]
    skipped: dict[Word, Word] = {}  # why a file on disk is left out
    contents: list[tuple[Word, bytes]] = []  # a path, and one of its versions compressed by zlib
    scanned_at: float = 0
    folder: Word = ""
    branch: Word = ""
    own_commits: Annotated[list[Word], Meta(max_length=MAX_OWN_COMMITS)] = []


def snapshot_name(repo: Repo, generation: int) -> str:
    return f"{repo.id}-{repo.numbered_from or repo.created_at}-{generation}"


def generation_in(name: str, repo: Repo) -> int:
    """0 if the name is not of one of this repository's snapshots."""
    number = name.rpartition("-")[2]
    is_its = number.isdecimal() and len(number) < 16 and name == snapshot_name(repo, int(number))
    return int(number) if is_its else 0


async def take(call: Call, copy_id: str, upload: Upload) -> list[str]:
    """Returns the ids whose bytes must still be sent. The copy changes only once there are none."""
    call.caller.require_recording()
    blank, named = _blank_copy(call, copy_id, upload), _named_files(upload)
    old = _or_blank(await call.store.call(copies.get, blank.key_id, copy_id), blank)
    needed = {blob_id for _, blob_id in named}
    arrived = (*old.uploaded, *await call.store.call(_save_contents, upload.contents))
    parts = {each.stamp: each for each in arrived if each.stamp in needed}
    granted = await _granted(call, needed, (*old.entries(), *parts.values()))
    _check_size(each.size for each in granted.values())
    if wanted := needed - granted.keys():
        await _change(call, blank, lambda held: structs.replace(held, uploaded=list(parts.values())))
        return sorted(wanted)
    entries = _entries_by_name(old) if old.extractor == blank.extractor else {}
    new = {(path, blob_id): granted[blob_id] for path, blob_id in named - entries.keys()}
    entries |= await _parsed(call, await call.store.call(_entries_for, new))
    await _change(call, blank, partial(_following, _assembled(blank, upload, entries)))
    await call.service.copies.load(blank.key_id, copy_id)
    return []


def _blank_copy(call: Call, copy_id: str, upload: Upload) -> Copy:
    repo, key = call.repo, call.caller.key
    if not (generation := generation_in(upload.snapshot, repo)):
        raise ConflictError(f"That is no snapshot of {repo.name}. List its files again.")
    return Copy(copy_id, key.id, repo.id, repo.created_at, generation, extractor_version(), key_name=key.name)


def _or_blank(held: Copy | None, blank: Copy) -> Copy:
    """A checkout keeps its id when it becomes a copy of another repository, and then starts anew."""
    return held if held and (held.repo_id, held.repo_created_at) == (blank.repo_id, blank.repo_created_at) else blank


async def _change(call: Call, blank: Copy, changed: Callable[[Copy], Copy]) -> None:
    await call.store.call(copies.change, blank.key_id, blank.id, lambda held: changed(_or_blank(held, blank)))


async def _granted(call: Call, blob_ids: set[str], own: Iterable[Entry]) -> dict[str, Entry]:
    """Those of the ids that the copy has sent bytes for, or that the repository has."""
    found = {each.stamp: each for each in own if each.stamp in blob_ids}
    if others := blob_ids - found.keys():
        found |= await call.service.views.read(call.repo, lambda view: _among(view.files.values(), others))
    return found


def _named_files(upload: Upload) -> set[tuple[str, str]]:
    layers = [upload.files, *(each.files for each in upload.commits.values())]
    paths = {path for layer in (*layers, upload.skipped) for path in layer}
    if len(paths) > MAX_COPY_FILES:
        raise TooLargeError(f"Over {MAX_COPY_FILES:,} files differ from {upload.repo}. Index a nearer branch.")
    for path in paths:
        if "\0" in path or path != posixpath.normpath(path) or path.split("/")[0] in ("", ".", ".."):
            raise InvalidError(f"{path!r} is not a path from the checkout's root. Write it as git does.")
    return {(path, blob_id) for layer in layers for path, blob_id in layer.items() if blob_id}


def _check_size(sizes: Iterable[int]) -> None:
    if sum(sizes) > MAX_COPY_BYTES:
        raise TooLargeError(f"What differs is over {MAX_COPY_BYTES // MB} MB. Leave some out with .symhiveignore.")


def _entries_by_name(copy: Copy) -> dict[tuple[str, str], Entry]:
    layers = (copy.files, *(each.files for each in copy.commits.values()))
    return {(path, entry.stamp): entry for layer in layers for path, entry in layer.items() if entry and entry.blob_id}


def _among(files: Iterable[File], blob_ids: set[str]) -> dict[str, Entry]:
    found = (file.content for file in files if file.content.blob_id in blob_ids)
    return {each.blob_id: Entry(each.blob_id, "", "", each.size, "", each.blob_id) for each in found}


def _save_contents(redis: Redis, sent: list[tuple[str, bytes]]) -> list[Entry]:
    """The privacy rules run here too, before anything is stored, since an older client may know fewer."""
    blobs: dict[str, bytes] = {}
    entries, room = [], MAX_COPY_BYTES
    for path, packed in sent:
        try:
            data = zlib.decompressobj().decompress(packed, room + 1)
        except zlib.error:
            raise InvalidError(f"The content of {path!r} is not compressed by zlib.") from None
        room -= len(data)
        _check_size([MAX_COPY_BYTES - room])
        entry, shown = _entry_of(path, data, blob_id_of(data))
        entries.append(entry)
        blobs |= {entry.blob_id: compress(shown)} if entry.blob_id else {}
    garbage.spare(redis, entries)
    contents.save_blobs(redis, blobs)
    return entries


def _entry_of(path: str, data: bytes, named: str) -> tuple[Entry, bytes]:
    try:
        shown = storable(path, data)
    except SkippedError as reason:
        return Entry("", "", "", 0, str(reason), named), b""
    return Entry(blob_id_of(shown), detect_language(path, shown), extractor_version(), len(shown), "", named), shown


def _entries_for(redis: Redis, named: Mapping[tuple[str, str], Entry]) -> dict[tuple[str, str], Entry]:
    """The same bytes under another path may be in another language, or hold other secrets."""
    garbage.spare(redis, named.values())
    entries = {name: entry for name, entry in named.items() if entry.skipped}
    stored = {name: entry for name, entry in named.items() if not entry.skipped}
    blobs = still_stored(contents.read_blobs(redis, [each.blob_id for each in stored.values()]))
    for ((path, blob_id), known), blob in zip(stored.items(), blobs, strict=True):
        entry, shown = _entry_of(path, decompress(blob), blob_id)
        entries[path, blob_id] = entry
        garbage.spare(redis, [entry])
        if entry.blob_id not in ("", known.blob_id):
            contents.save_blobs(redis, {entry.blob_id: compress(shown)})
    return entries


async def _parsed(call: Call, entries: dict[tuple[str, str], Entry]) -> dict[tuple[str, str], Entry]:
    """A save goes to the workers that keep free for saves, and a branch to the parse workers."""
    batches: list[list[str]] = []
    size = BATCH_BYTES
    for content_id, entry in {each.content_id: each for each in entries.values() if each.language}.items():
        if size >= BATCH_BYTES:
            batches, size = [*batches, []], 0
        batches[-1].append(content_id)
        size += entry.size
    queue: tasks.Kind = "interactive" if len(batches) <= 2 else "parse"
    await asyncio.gather(*(call.store.ask("parse_stored", {"content_ids": each}, queue=queue) for each in batches))
    return entries


def _assembled(blank: Copy, upload: Upload, entries: Mapping[tuple[str, str], Entry]) -> Copy:
    def layer(ids: Ids) -> Layer:
        return {path: entries[path, blob_id] if blob_id else None for path, blob_id in ids.items()}

    commits = {typed: Commit(each.id, layer(each.files)) for typed, each in upload.commits.items()}
    return structs.replace(
        blank,
        revision=upload.revision,
        scanned_at=upload.scanned_at,
        folder=upload.folder,
        branch=upload.branch,
        own_commits=upload.own_commits,
        files=layer(upload.files) | {path: Entry("", "", "", 0, why, "") for path, why in upload.skipped.items()},
        commits=commits,
        before_save=commits["HEAD"].files if "HEAD" in commits else {},
    )


def _following(new: Copy, held: Copy) -> Copy:
    """What to store when `new` arrives. Two bridges and a hook may send one checkout at the same time.

    The later scan wins, whichever arrives last. Both keep their refs, since a question is about to use them.
    """
    is_overtaken = 0 < held.scanned_at - new.scanned_at < RACE_SECONDS
    latest, other = (held, new) if is_overtaken else (new, held)
    if not held.revision or (held.generation, held.extractor) != (new.generation, new.extractor):
        return latest
    if not is_overtaken:
        latest = structs.replace(new, before_save=held.before_save if held.files == new.files else held.files)
    if held.commits.get("HEAD") != new.commits.get("HEAD"):
        return latest
    names = list(new.commits | held.commits)[:MAX_COMMITS]
    return structs.replace(latest, commits={name: latest.commits.get(name) or other.commits[name] for name in names})
