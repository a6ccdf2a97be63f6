"""One index run: list the files, upload what Redis lacks, and hand it to the parse workers as it goes."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial

from symhive.base.errors import NotFoundError, SymhiveError, UnavailableError
from symhive.base.git import blob_reader
from symhive.base.limits import MAX_PARSED_BYTES, MB
from symhive.base.privacy import SkippedError, check_path, storable
from symhive.base.text import blob_id_of, compress, decompress
from symhive.extract.shards import extract
from symhive.model.registry import detect_language, extractor_version
from symhive.model.shard import Shard
from symhive.snapshot.unread import skip_reason
from symhive.store import contents, indexing, repos, runs, snapshots
from symhive.store.connection import require_room
from symhive.store.contents import Entry
from symhive.store.runs import Lease, LeaseLostError, Run
from symhive.store.stock import still_stored
from symhive_workers import clones
from symhive_workers.folder import Folder
from symhive_workers.hosts.tokens import Tokens
from symhive_workers.listing import Found, differences
from symhive_workers.parser import Crash
from symhive_workers.registry import Context

MIN_BATCH_BYTES, MAX_BATCH_BYTES = 60_000, 800_000
TEXT_BATCH_BYTES = 2 * MB
MAX_BATCH_FILES = 1000
REFRESH_SECONDS = 30
RETRY_ADVICE = "; indexing with incremental=false tries again"
OTHER_VERSION = "A parse worker runs another version of symhive. Run one version everywhere."

Reader = Callable[[str], bytes]


def run_if_due(context: Context, repo_id: str) -> None:
    if run := Run.begin(context.redis, repo_id, context.task_id):
        with suppress(LeaseLostError):
            _index(context, run)
        indexing.start_due(context.redis, repo_id)


def refresh_now(context: Context, repo_id: str, paths: Collection[str]) -> None:
    """Index these files in this worker, and return once the snapshot shows them."""
    ticket = indexing.mark_dirty(context.redis, repo_id, paths)
    deadline = time.monotonic() + REFRESH_SECONDS
    while time.monotonic() < deadline:
        run_if_due(context, repo_id)
        repo = context.repo(repo_id)
        if repo.settled >= ticket:
            if repo.error:
                raise UnavailableError(repo.error)
            return
        time.sleep(0.005)  # another run has the lease
    raise UnavailableError("The repository is still being indexed. The index will show the change after that.")


def _index(context: Context, run: Run) -> None:
    """After an upgrade every file must be parsed again, even if its folder is gone or its host does not answer.

    So the stored files are used where the folder cannot be read, and before any fetch. A waiting job is the exception,
    since it must get the source's present state or its error.
    """
    repo = run.repo

    def stored_will_do() -> bool:
        is_outdated = bool(repo.generation) and repo.extractor != extractor_version()
        return is_outdated and not indexing.jobs_of(run.redis, repo.id)

    if repo.source.url:
        (_index_stored if stored_will_do() else _index_clone)(context, run)
        return
    try:
        _index_folder(context, run)
    except (NotFoundError, UnavailableError):
        if not stored_will_do():
            raise
        _index_stored(context, run)


def _index_folder(context: Context, run: Run) -> None:
    folder = Folder(run.repo, context.settings)
    if indexing.EVERYTHING in run.dirty or run.repo.error or run.repo.extractor != extractor_version():
        old, files = snapshots.entries(run.redis, run.repo.id), folder.list_all()
    else:
        old = snapshots.entries_of(run.redis, run.repo.id, run.dirty)
        files = folder.list_some(run.dirty, known=old)
    _update(context, run, old, files, folder.read)
    folder.require_root()  # files that vanished with their root were not deleted by the user
    run.seal(extractor=extractor_version(), ignore_file=folder.ignore_file)


def _index_clone(context: Context, run: Run) -> None:
    on_move = partial(repos.note_move, run.redis, [run.repo])
    token = Tokens(run.redis, context.settings).for_url(run.repo.source.url)
    commit = clones.fetch(run.repo.source, context.settings, token, run.require_lease, on_move)
    clone = clones.clone_path(run.repo.source.url, context.settings)
    files, ignore_file = clones.list_commit(run.repo, clone, commit)
    with blob_reader(clone) as read_blob:
        old = snapshots.entries(run.redis, run.repo.id)
        _update(context, run, old, files, lambda path: storable(path, read_blob(files[path].stamp)))
    run.seal(extractor=extractor_version(), commit=commit, ignore_file=ignore_file)


def _index_stored(context: Context, run: Run) -> None:
    """Parses the stored files again. The run that follows reads their source, or reports what is wrong with it."""
    old = snapshots.entries(run.redis, run.repo.id)

    def read(path: str) -> bytes:
        if not (blob := contents.read_blobs(run.redis, [old[path].blob_id])[0]):
            raise FileNotFoundError
        return storable(path, decompress(blob))

    _update(context, run, old, {path: Found(each.size, "", each.skipped) for path, each in old.items()}, read)
    indexing.mark_dirty(run.redis, run.repo.id, [indexing.EVERYTHING], bulk=True)
    run.seal(extractor=extractor_version())


def _update(context: Context, run: Run, old: Mapping[str, Entry], files: dict[str, Found], read: Reader) -> None:
    version = extractor_version()
    changed, removed = differences(old, files, version)
    versions = {path: entry.version for path, entry in old.items() if entry.version.startswith(f"{version}+")}
    if indexing.REREAD in run.dirty:
        changed = files
        # A stored shard never changes, so retrying a parse that crashed needs a new version.
        problems = snapshots.problems(run.redis, run.repo.id)
        versions |= {path: f"{version}+{run.lease.fence}" for path in problems if problems[path].endswith(RETRY_ADVICE)}
    run.total = len(changed)
    # A few saved files are parsed here, so that they never wait behind another repository's batches.
    here = context.queue == "interactive" and sum(found.size for found in changed.values()) < 2 * MB
    queued: set[str] = set()
    for paths in _batches(changed):
        loaded = {path: _load(path, changed[path], read, versions.get(path, version)) for path in paths}
        unparsed = [each for each in _upload(run, loaded) if each not in queued]
        queued.update(unparsed)
        batch = run.add_batch(unparsed, len(paths) - len(unparsed), enqueue=not here)
        if here and unparsed:
            parse_batch(context, run.lease, batch)
    for paths in contents.chunks(removed):
        run.stage(dict.fromkeys(paths))


def _batches(files: Mapping[str, Found]) -> Iterator[list[str]]:
    """Source goes first, in batches that shrink towards the end, so that the parse workers finish together.

    Files of one language stay together, because each worker that meets a language must compile its query.
    """
    languages = {path: detect_language(path, b"") for path in files}
    sizes: Counter[str] = Counter()
    for path, language in languages.items():
        sizes[language] += files[path].size
    source = sorted(filter(languages.get, files), key=lambda path: (sizes[languages[path]], -files[path].size))
    remaining = sizes.total() - sizes[""]
    for group in (source, [path for path in files if not languages[path]]):
        batch, size = [], 0
        for path in group:
            batch.append(path)
            size += files[path].size
            wanted = min(max(remaining // 4, MIN_BATCH_BYTES), MAX_BATCH_BYTES)
            if size >= (wanted if group is source else TEXT_BATCH_BYTES) or len(batch) == MAX_BATCH_FILES:
                yield batch
                batch, size, remaining = [], 0, remaining - size
        if batch:
            yield batch


def _load(path: str, found: Found, read: Reader, version: str) -> tuple[Entry | None, bytes]:
    stamp = found.stamp
    try:
        if found.skipped:
            raise SkippedError(found.skipped)
        check_path(path, found.size)
        data = read(path)
    except SkippedError as skipped:
        return Entry("", "", version, found.size, skip_reason(path, str(skipped)), stamp), b""
    except (FileNotFoundError, NotADirectoryError):
        return None, b""
    except OSError as error:
        return Entry("", "", version, found.size, f"unreadable ({error.strerror})", ""), b""
    return Entry(blob_id_of(data), detect_language(path, data), version, len(data), "", stamp), data


def _upload(run: Run, loaded: Mapping[str, tuple[Entry | None, bytes]]) -> list[str]:
    """Returns the content ids that have no shard."""
    no_blob, no_shard = run.stage({path: entry for path, (entry, _) in loaded.items()})
    stored = {path: (entry, data) for path, (entry, data) in loaded.items() if entry}
    blobs = {stored[path][0].blob_id: stored[path][1] for path in no_blob}
    contents.save_blobs(run.redis, {blob_id: compress(data) for blob_id, data in blobs.items()})
    return list({stored[path][0].content_id: None for path in no_shard})


def parse_batch(context: Context, lease: Lease, batch: int) -> None:
    wanted = [content_id.split(":") for content_id in runs.read_batch(context.redis, lease, batch)]
    if any(contents.extractor_of(version) != extractor_version() for version, _, _ in wanted):
        raise SymhiveError(OTHER_VERSION)
    blobs = contents.read_blobs(context.redis, (blob_id for _, _, blob_id in wanted))
    # If Redis lost a blob in a crash, publishing finds the hole and the run starts over.
    calls = {":".join(parts): (blob, parts[1]) for parts, blob in zip(wanted, blobs, strict=True) if blob}
    shards = parse_blobs(context, list(calls.values()))
    if shards:
        require_room(context.redis)
    runs.finish_batch(context.redis, lease, batch, dict(zip(calls, shards, strict=True)))


def parse_missing(context: Context, content_ids: list[str]) -> None:
    """Gives each of these a shard, outside any run. Their blobs are stored."""
    known = contents.read_shards(context.redis, content_ids)
    wanted = {each: Entry.of_content(each, 0) for each, shard in zip(content_ids, known, strict=True) if shard is None}
    if any(contents.extractor_of(each.version) != extractor_version() for each in wanted.values()):
        raise SymhiveError(OTHER_VERSION)
    if wanted:
        blobs = still_stored(contents.read_blobs(context.redis, [each.blob_id for each in wanted.values()]))
        shards = parse_blobs(
            context, [(blob, each.language) for blob, each in zip(blobs, wanted.values(), strict=True)]
        )
        contents.save_shards(context.redis, dict(zip(wanted, shards, strict=True)))


def parse_blobs(context: Context, blobs: list[tuple[bytes, str]]) -> list[Shard]:
    """Takes compressed blobs with their languages. One that kills the parser gets a shard that says so."""
    results = context.parser.map(_shard_of, blobs)
    return [Shard(problem=each.reason + RETRY_ADVICE) if isinstance(each, Crash) else each for each in results]


def _shard_of(compressed: bytes, language: str) -> Shard:
    source = decompress(compressed)
    if len(source) > MAX_PARSED_BYTES:
        return Shard(problem=f"over {MAX_PARSED_BYTES // MB} MB, so searchable as text only")
    return extract(source, language)
