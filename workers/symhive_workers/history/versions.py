"""Turns files of any commit into blobs and shards, under the same rules as the index."""

import shlex
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from symhive.base.git import blob_reader
from symhive.base.privacy import SkippedError, check_path, storable
from symhive.base.text import blob_id_of, compress
from symhive.features.changes.commits import PartialCloneError
from symhive.model.registry import detect_language, extractor_version
from symhive.store import contents
from symhive.store.contents import Entry
from symhive_workers.folder import Folder
from symhive_workers.history.records import Version
from symhive_workers.history.repository import Repository
from symhive_workers.registry import Context
from symhive_workers.run import parse_missing

FILES_AT_ONCE = 100
PATHS_NAMED = 5

Reader = Callable[[Version], bytes | None]


@contextmanager
def reading(repository: Repository, versions: Collection[Version], remedy: list[str]) -> Iterator[Reader]:
    """Yields a function that reads one of `versions`, masked. It returns `None` for a file that may not be shown.

    `remedy` is the git command that would bring these versions into a partial clone.
    """
    sizes = _sizes(repository, [each.object_id for each in versions if each.object_id])
    is_excluded = ignore_rules(repository)

    def lacking() -> PartialCloneError:
        absent = {each.path for each in versions if each.object_id and each.object_id not in sizes}
        paths = sorted(path for path in absent if not is_excluded(path))
        more = f" and {len(paths) - PATHS_NAMED} more" if len(paths) > PATHS_NAMED else ""
        return repository.lacks(f"other versions of {', '.join(paths[:PATHS_NAMED])}{more}", shlex.join(remedy))

    def read(version: Version) -> bytes | None:
        with suppress(SkippedError):
            if version.object_id and not is_excluded(version.path):
                check_path(version.path, sizes.get(version.object_id, 0))
                if version.object_id not in sizes and repository.is_partial:
                    raise lacking()
                return storable(version.path, read_blob(version.object_id))
        return None

    with blob_reader(repository.folder) as read_blob:
        yield read


def _sizes(repository: Repository, ids: list[str]) -> dict[str, int]:
    """The size of each object that is present."""

    def ask(wanted: list[str]) -> dict[str, int]:
        listed = repository.line("cat-file", "--batch-check=%(objectsize)", stdin="\n".join(wanted).encode())
        return {each: int(size) for each, size in zip(wanted, listed.splitlines(), strict=True) if size.isdigit()}

    try:
        return ask(ids)
    except PartialCloneError:  # an older git stops at the first object that it cannot fetch
        options = ("--objects", "--ignore-missing", "--missing=allow-any", "--stdin")
        return ask(repository.line("rev-list", *options, stdin="\n".join(ids).encode()).split())


def ignore_rules(repository: Repository) -> Callable[[str], bool]:
    """The current ignore rules, which also apply to the past. A folder's are read from disk, as they may be new."""
    repo = repository.repo
    rules = Folder(repo, repository.context.settings).rules if repo.source.root else repo.ignore_rules()
    return rules.excludes


def entries_of(repository: Repository, versions: Collection[Version], remedy: list[str]) -> dict[Version, Entry]:
    """Stores the versions that may be shown."""
    entries: dict[Version, Entry] = {}
    if any(each.object_id for each in versions):
        with reading(repository, versions, remedy) as read:
            for chunk in contents.chunks(versions, FILES_AT_ONCE):
                found = {each: data for each in chunk if (data := read(each)) is not None}
                entries |= store(repository.context, found)
    return entries


def store(context: Context, sources: Mapping[Version, bytes]) -> dict[Version, Entry]:
    """Parses only what has no shard yet. What no snapshot refers to is collected after a while."""
    entries = {
        each: Entry(blob_id_of(data), detect_language(each.path, data), extractor_version(), len(data), "", "")
        for each, data in sources.items()
    }
    blobs = {entries[each].blob_id: compress(data) for each, data in sources.items()}
    contents.save_blobs(context.redis, blobs)
    parse_missing(context, list({each.content_id for each in entries.values() if each.language}))
    return entries
