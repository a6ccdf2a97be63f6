"""Hiding the secrets that an older symhive stored.

Every stored file is masked by today's rules from its blob alone, so this works where the folder is gone too. Entries
move to the masked blobs first, then all that nothing refers to is deleted, and last Redis rewrites its files, which
still hold every byte that was ever stored. A second run finds nothing to mask and only finishes those last steps.
"""

import logging
import re
import time
from collections.abc import Iterable
from typing import Any

import msgspec
from redis import Redis, ResponseError

from symhive.base.ignore_rules import IGNORE_FILE
from symhive.base.privacy import MASK, SkippedError, masked, without_secrets
from symhive.base.text import blob_id_of, compress, decode, decompress
from symhive.model.shard import Shard
from symhive.store import batches, contents, garbage, indexing, memories, repos, snapshots
from symhive.store.connection import PREFIX, texts
from symhive.store.contents import Entry, chunks
from symhive.store.rewriting import revise_past, revised

# No grammar runs here. The workers parse the masked files as soon as they start.
_UNPARSED_VERSION = "scrubbed"
_UNPARSED = Shard(problem="Its secrets were hidden at an upgrade, and this version has not been parsed since.")
_WORD = re.compile(rb"[\w+/=-]{6,}")
_POLL_SECONDS = 0.05

log = logging.getLogger(__name__)


def scrub(redis: Redis) -> None:
    masker = _Masker(redis)
    for repo in repos.every(redis):
        _keep_ignore_file(redis, repo.id)
        revise_past(redis, repo.id, masker.entry)
        if _mask_snapshot(redis, repo.id, masker):
            # Masked files have no symbols until they are parsed, and even the first answer must say that it is behind.
            indexing.mark_dirty(redis, repo.id, [indexing.EVERYTHING], bulk=True)
    masker.forget_summaries()
    memories.forget_copies(redis, _holds_secrets)
    _forget_refused_urls(redis)
    _delete(redis, _keys(redis, "model:prompt:*", "reply:*"))
    garbage.collect_now(redis)
    _rewrite_files(redis)


class _Masker:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        summaries = _keys(redis, "model:text:*")
        written: list[Any] = [text for keys in chunks(summaries) for text in redis.mget(keys)]
        self._summaries = {key: text for key, text in zip(summaries, written, strict=True) if text}
        self._summaries_by_word: dict[bytes, list[bytes]] = {}
        for key, text in self._summaries.items():
            for word in set(_WORD.findall(text)):
                self._summaries_by_word.setdefault(word, []).append(key)

    def entry(self, path: str, entry: Entry) -> Entry:
        """Stores the masked file and returns its entry. That has no stamp, so the next run reads the file again."""
        blob = entry.blob_id and contents.read_blobs(self._redis, [entry.blob_id])[0]
        if not blob:
            return entry
        data = decompress(blob)
        try:
            shown = masked(path, data).indexed
        except SkippedError as reason:
            self._forget_summaries_quoting(data, b"")
            return Entry("", "", _UNPARSED_VERSION, entry.size, str(reason), "")
        if shown == data:
            return entry
        self._forget_summaries_quoting(data, shown)
        new = Entry(blob_id_of(shown), entry.language, _UNPARSED_VERSION, len(shown), "", "")
        self._redis.set(contents.blob_key(new.blob_id), compress(shown))
        if new.language:
            contents.save_shards(self._redis, {new.content_id: _UNPARSED})
        return new

    def _forget_summaries_quoting(self, data: bytes, shown: bytes) -> None:
        """Deletes the model's summaries that quote a word which is now hidden. The others were paid for, and stay."""
        if self._summaries:
            hidden = set(_WORD.findall(data)) - set(_WORD.findall(shown))
            _delete(self._redis, (key for word in hidden for key in self._summaries_by_word.pop(word, ())))

    def forget_summaries(self) -> None:
        """Deletes the summaries that hold a secret, even one from a file that is no longer stored."""
        for key, text in self._summaries.items():
            if without_secrets(decode(text)) != decode(text):
                self._redis.delete(key)


def _holds_secrets(path: str, data: bytes) -> bool:
    try:
        shown = masked(path, data).indexed
    except SkippedError:
        return True
    return shown != data and MASK in shown


def _keep_ignore_file(redis: Redis, repo_id: str) -> None:
    """Copies the ignore file into the repository's record. The collector reads it there, and older stores lack it."""
    entry = snapshots.entries_of(redis, repo_id, [IGNORE_FILE]).get(IGNORE_FILE)
    if entry and (blob := contents.read_blobs(redis, [entry.blob_id])[0]):
        repos.update(redis, repo_id, ignore_file=decode(decompress(blob)))


def _mask_snapshot(redis: Redis, repo_id: str, masker: _Masker) -> bool:
    """Masks the current and staged entries, with the totals and notes. Returns whether the snapshot changed."""
    files, staged = repos.key(repo_id, "files"), repos.key(repo_id, "staged")

    def rewrite(pipeline: Any) -> Any:
        changes = {key: revised(pipeline.hgetall(key), masker.entry) for key in (files, staged)}
        old = snapshots.entries_of(redis, repo_id, [path.decode() for path in changes[files]])
        shards = contents.read_shards(redis, [entry.content_id for entry in old.values()])
        pipeline.multi()
        for key in filter(changes.get, changes):
            pipeline.hset(key, mapping=changes[key])
        for path, shard in zip(old, shards, strict=True):
            new = msgspec.msgpack.decode(changes[files][path.encode()], type=Entry)
            pipeline.hincrby(repos.key(repo_id), "symbols", -shard.symbols if shard else 0)
            pipeline.hdel(repos.key(repo_id, "problems"), path)
            if new.skipped:
                pipeline.hincrby(repos.key(repo_id), "files", -1)
                pipeline.hset(repos.key(repo_id, "skipped"), path, new.skipped)
        return bool(old)

    return bool(redis.transaction(rewrite, files, staged, value_from_callable=True))


def _forget_refused_urls(redis: Redis) -> None:
    """Deletes old batch jobs that may hold a refused URL's password in their arguments, events or result."""
    for job_id in texts(redis.lrange(f"{PREFIX}jobs", 0, -1)):
        key = f"{PREFIX}job:{job_id}"
        kind, arguments = redis.hmget(key, "type", "arguments")
        if kind and arguments and msgspec.json.decode(kind) == batches.TYPE:
            refused = msgspec.json.decode(arguments).get("refused", ())
            if any(re.search(r":(?!//)|@", url) for url in refused):
                redis.delete(*(key + part for part in ("", ":events", ":members", ":outcomes")))


def _keys(redis: Redis, *patterns: str) -> list[bytes]:
    return [key for pattern in patterns for key in redis.scan_iter(PREFIX + pattern, 5000)]


def _delete(redis: Redis, keys: Iterable[bytes]) -> None:
    for chunk in chunks(keys):
        redis.delete(*chunk)


def _rewrite_files(redis: Redis) -> None:
    """Has Redis rewrite its files. The user's own server may forbid that, which must not stop symhive's start."""
    try:
        state = _when_idle(redis)
        if state.get("aof_enabled"):
            redis.bgrewriteaof()
            if _when_idle(redis)["aof_last_bgrewrite_status"] != "ok":
                raise ResponseError("the rewrite failed")
        if redis.config_get("save").get("save"):
            redis.bgsave()
    except ResponseError as error:
        log.warning("Redis's files may still hold old secrets (%s). Run BGREWRITEAOF and BGSAVE there.", error)


def _when_idle(redis: Redis) -> dict[str, Any]:
    """Waits until no rewrite or save is running, since one that began before the scrub would keep the secrets."""
    busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
    while any(map((state := redis.info("persistence")).get, busy)):
        time.sleep(_POLL_SECONDS)
    return dict(state)
