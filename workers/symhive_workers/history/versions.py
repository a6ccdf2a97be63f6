"""Turns files of any commit into blobs and shards, under the same rules as the index."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from symhive.git import blob_reader
from symhive.languages.registry import detect_language, extractor_version
from symhive.privacy import SkippedError, check_path, storable
from symhive.store import contents, snapshots
from symhive.store.contents import Entry
from symhive.text import compress, decompress
from symhive_workers.history.records import Version
from symhive_workers.history.repository import Repository
from symhive_workers.listing import IGNORE_FILE, own_ignore_rules
from symhive_workers.registry import Context
from symhive_workers.run import parse_blobs

FILES_AT_ONCE = 100

Reader = Callable[[Version], bytes | None]


@contextmanager
def reading(repository: Repository, versions: Collection[Version]) -> Iterator[Reader]:
    """A function from one of `versions` to what may be shown of it: `None` for a secret, say."""
    ids = [each.object_id for each in versions if each.object_id]
    listed = repository.line("cat-file", "--batch-check=%(objectsize)", stdin="\n".join(ids).encode())
    sizes = {each: int(size) for each, size in zip(ids, listed.splitlines(), strict=True) if size.isdigit()}
    is_excluded = ignore_rules(repository)

    def read(version: Version) -> bytes | None:
        with suppress(SkippedError):
            if version.object_id and not is_excluded(version.path):
                check_path(version.path, sizes.get(version.object_id, 0))
                return storable(version.path, read_blob(version.object_id))
        return None

    with blob_reader(repository.folder) as read_blob:
        yield read


def ignore_rules(repository: Repository) -> Callable[[str], bool]:
    """Today's rules hold for the past too."""
    redis = repository.context.redis
    entry = snapshots.entries_of(redis, repository.repo.id, [IGNORE_FILE]).get(IGNORE_FILE)
    rules = entry and contents.read_blobs(redis, [entry.blob_id])[0]
    return own_ignore_rules(repository.repo, decompress(rules) if rules else b"")


def entries_of(repository: Repository, versions: Collection[Version]) -> dict[Version, Entry]:
    """Stores the versions that may be shown."""
    entries: dict[Version, Entry] = {}
    if any(each.object_id for each in versions):
        with reading(repository, versions) as read:
            for chunk in contents.chunks(versions, FILES_AT_ONCE):
                found = {each: data for each in chunk if (data := read(each)) is not None}
                entries |= store(repository.context, found)
    return entries


def store(context: Context, sources: Mapping[Version, bytes]) -> dict[Version, Entry]:
    """Parses only what has no shard yet. What no snapshot refers to is collected after a while."""
    entries = {
        each: Entry(contents.blob_id_of(data), detect_language(each.path, data), extractor_version(), len(data), "", "")
        for each, data in sources.items()
    }
    blobs = {entries[each].blob_id: compress(data) for each, data in sources.items()}
    contents.save_blobs(context.redis, blobs)
    code = {each.content_id: (blobs[each.blob_id], each.language) for each in entries.values() if each.language}
    known = contents.read_shards(context.redis, list(code))
    if unparsed := [content_id for content_id, shard in zip(code, known, strict=True) if shard is None]:
        shards = parse_blobs(context, [code[each] for each in unparsed])
        contents.save_shards(context.redis, dict(zip(unparsed, shards, strict=True)))
    return entries
