"""Builds this host's index files after each publish, so that no question has to.

Each host that runs a server runs one. It needs only Redis and the data folder, and servers that share a data folder
share its work. Servers never depend on it: what has no pack yet, they index in memory.

Packs come first, since every search needs them. A repository's survey is made once its packs are there.
"""

import gc
import logging
import math
import time
from collections.abc import Iterator
from contextlib import suppress

from filelock import FileLock
from redis import Redis, RedisError

from symhive.base import heap
from symhive.base.allowance import shrink_allowances_to
from symhive.base.errors import SymhiveError
from symhive.base.limits import MB
from symhive.base.settings import Settings
from symhive.indexes.folder import IndexFolder
from symhive.indexes.packing import MIN_PACKED_BYTES, Packer
from symhive.indexes.survey_files import survey_list
from symhive.store import repos, snapshots
from symhive.store.connection import NEWS, connect
from symhive.store.repos import Repo
from symhive.store.stock import NoLongerStoredError, Stock
from symhive_workers.surveyor import KEPT_BYTES, Surveyor

PAUSE_SECONDS = 1  # after a save, since more saves usually follow
SAVE_BYTES = 2 * MB  # a larger change is no save, and is indexed at once
ROUND_SECONDS = 5  # between looks for missing packs and for garbage
ROUND_SHARE = 0.005  # of a core, which makes the rounds rarer where there are hundreds of repositories
RETRY_SECONDS = 30
CACHE_BYTES = 64 * MB  # less than a server has, since most files are read only once here

log = logging.getLogger(__name__)


def keep_indexed(settings: Settings) -> None:
    shrink_allowances_to(CACHE_BYTES)
    folder, said = IndexFolder(settings), ""
    while True:
        try:
            folder.path.mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(folder.path / "lock").acquire(poll_interval=1), connect(settings) as redis:
                Indexer(redis, folder).run()
        except (OSError, ValueError, RedisError, SymhiveError) as error:  # tantivy reports a full disk as a ValueError
            if not isinstance(error, RedisError) and str(error) != said:
                log.warning("Index files cannot be written, so servers index in memory: %s", said := str(error))
            time.sleep(1 if isinstance(error, RedisError) else RETRY_SECONDS)


class Indexer:
    def __init__(self, redis: Redis, folder: IndexFolder) -> None:
        self._redis, self._folder = redis, folder
        self._packer = Packer(folder)
        self._surveyor = Surveyor(redis, folder, self._packer)
        self._packed: dict[str, tuple[float, int]] = {}  # the version of each repository that was last looked at
        self._due: dict[str, float] = {}
        self._working: dict[str, Iterator[None]] = {}

    def run(self) -> None:
        with self._redis.pubsub(ignore_subscribe_messages=True) as news:
            news.subscribe(NEWS)
            look_at = 0.0
            while True:
                if time.monotonic() > look_at:
                    started = time.process_time()
                    self._look_at_all()
                    look_at = time.monotonic() + max(ROUND_SECONDS, (time.process_time() - started) / ROUND_SHARE)
                heard: set[str] = set()
                wait = self._idle_seconds()
                while message := news.get_message(timeout=0 if heard else wait):
                    heard.add(message["data"].decode())
                for repo in repos.get_many(self._redis, [each[5:] for each in heard if each.startswith("repo:")]):
                    self._note(repo)
                was_busy = self._work_on_packs() | self._surveyor.work(self._packing, self._turn_seconds)
                if was_busy and not self._is_busy and not self._due:
                    gc.collect()
                    heap.trim()

    @property
    def _turn_seconds(self) -> float:
        """How long a survey may go on before the next look at the news. A pack takes seconds, so it gets more then."""
        return 1 if self._working else 0.05

    def _idle_seconds(self) -> float:
        now = time.monotonic()
        soonest = min([now + ROUND_SECONDS, *self._due.values(), *self._surveyor.due(self._packing).values()])
        return 0 if self._is_busy else max(soonest - now, 0)

    @property
    def _packing(self) -> set[str]:
        return self._due.keys() | self._working.keys()

    @property
    def _is_busy(self) -> bool:
        return bool(self._working) or self._surveyor.is_busy

    def _look_at_all(self) -> None:
        """News may be missed, and a server deletes a pack that it finds damaged."""
        ids, present = set(repos.ids(self._redis)), {each.name for each in self._folder.packs.iterdir()}
        self._packed = {
            repo_id: version
            for repo_id, version in self._packed.items()
            if repo_id in ids and self._folder.stamp(repo_id)[0] and present.issuperset(self._folder.names_for(repo_id))
        }
        for repo in repos.get_many(self._redis, ids - self._packed.keys()):
            self._note(repo)
        self._surveyor.look_at(ids)
        self._packer.collect({*ids, *map(survey_list, ids)})

    def _note(self, repo: Repo) -> None:
        self._surveyor.note(repo)
        created_at, generation = self._packed.get(repo.id, (0, 0))
        if not repo.generation or (created_at, generation) == (repo.created_at, repo.generation):
            return
        size = snapshots.changed_bytes(self._redis, repo.id, generation) if created_at == repo.created_at else math.inf
        if size >= MIN_PACKED_BYTES:
            self._due.setdefault(repo.id, time.monotonic() + PAUSE_SECONDS * (size < SAVE_BYTES))

    def _work_on_packs(self) -> bool:
        """One step of the repository that has waited longest, so that a huge one never holds up a small one.

        Returns whether there was anything to do.
        """
        for repo_id in [
            each for each, due in self._due.items() if due <= time.monotonic() and each not in self._working
        ]:
            del self._due[repo_id]
            self._working[repo_id] = self._pack(repo_id)
        if not self._working:
            return False
        repo_id = next(iter(self._working))
        steps = self._working.pop(repo_id)
        with suppress(StopIteration):
            next(steps)
            self._working[repo_id] = steps
        return True

    def _pack(self, repo_id: str) -> Iterator[None]:
        if repo := repos.get(self._redis, repo_id):
            update = snapshots.update_since(self._redis, repo_id, 0)
            self._packed[repo_id] = repo.created_at, update.generation
            with suppress(NoLongerStoredError):  # removed meanwhile
                yield from self._packer.pack(repo_id, Stock(self._redis, KEPT_BYTES).files(update.entries))
