"""Decides when the indexer surveys each repository, and does so a little at a time.

A repository without a survey gets one at once, since questions wait for it. One that has changed can do with its old
survey, so it is surveyed again only after a rest. Each rest is a multiple of what the last survey cost, which keeps
all of this within a small share of one core however often agents save.
"""

import logging
import math
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from redis import Redis, RedisError

from symhive.base.limits import MB
from symhive.indexes import survey_files
from symhive.indexes.cover import Cover
from symhive.indexes.folder import IndexFolder
from symhive.indexes.packing import Packer
from symhive.indexes.packs import DamagedPackError
from symhive.indexes.survey import SMALL_BYTES, code_bytes
from symhive.snapshot.view import View
from symhive.store import repos, snapshots
from symhive.store.repos import Repo
from symhive.store.stock import NoLongerStoredError, Stock

PAUSE_SECONDS = 3  # after a save, since more saves usually follow
CORE_SHARE = 0.05
MAX_AT_ONCE = 2  # bounds memory, and yet a huge repository never holds up a small one
KEPT_BYTES = 16 * MB

log = logging.getLogger(__name__)


@dataclass
class _State:
    created_at: float
    generation: int = 0  # the last that was looked at
    room: float = math.inf  # of a small repository: the bytes that it can gain before it needs a survey
    changed_at: float | None = None  # of the first change since
    is_urgent: bool = False
    has_failed: bool = False
    seconds: float = 0  # of CPU, for its last survey
    finished_at: float = 0


class Surveyor:
    def __init__(self, redis: Redis, folder: IndexFolder, packer: Packer) -> None:
        self._redis, self._folder, self._packer = redis, folder, packer
        self._states: dict[str, _State] = {}
        self._working: dict[str, Iterator[None]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._working)

    def note(self, repo: Repo) -> None:
        state = self._states.get(repo.id)
        if state is None or state.created_at != repo.created_at:
            state = self._states[repo.id] = _State(repo.created_at)
        if not repo.generation or repo.generation == state.generation:
            return
        if state.room < math.inf:
            if snapshots.changed_bytes(self._redis, repo.id, state.generation) <= state.room:
                return
            state.is_urgent = True
        elif not state.generation:
            state.is_urgent = not survey_files.has_survey(self._folder, repo.id)
        state.changed_at = state.changed_at or time.monotonic()

    def look_at(self, repo_ids: Collection[str]) -> None:
        """Forgets all other repositories, and finds those whose survey a server has deleted as damaged."""
        self._states = {each: state for each, state in self._states.items() if each in repo_ids}
        self._working = {each: steps for each, steps in self._working.items() if each in repo_ids}
        for repo_id, state in self._states.items():
            needs_one = state.generation and state.room == math.inf and not state.has_failed
            if needs_one and repo_id not in self._working and not survey_files.has_survey(self._folder, repo_id):
                state.changed_at, state.is_urgent = time.monotonic(), True

    def due(self, packing: Collection[str]) -> dict[str, float]:
        """When to start on each repository that can be started on. `packing` are those that wait for packs."""
        changed = {each: state for each, state in self._states.items() if state.changed_at}
        rest = len(changed) / CORE_SHARE
        return {
            each: max((state.changed_at or 0) + PAUSE_SECONDS, state.finished_at + rest * state.seconds)
            * (not state.is_urgent)
            for each, state in changed.items()
            if each not in packing and each not in self._working
            if (len(self._working) < MAX_AT_ONCE if state.is_urgent else not (self._working or packing))
        }

    def work(self, packing: Collection[str], seconds: float) -> bool:
        """Gives the survey that has waited longest a turn of about this length. Returns whether there was one."""
        due = self.due(packing)
        if due and due[repo_id := min(due, key=due.__getitem__)] <= time.monotonic():
            self._working = {repo_id: self._survey(repo_id, self._states[repo_id]), **self._working}
        if not self._working:
            return False
        repo_id = next(iter(self._working))
        steps, state = self._working.pop(repo_id), self._states[repo_id]
        ends_at, started = time.monotonic() + seconds, time.process_time()
        if any(time.monotonic() > ends_at for _ in steps):
            self._working[repo_id] = steps
        state.seconds += time.process_time() - started
        state.finished_at = time.monotonic()
        return True

    def _survey(self, repo_id: str, state: _State) -> Iterator[None]:
        state.changed_at, state.is_urgent, state.has_failed, state.seconds = None, False, False, 0
        try:
            if repo := repos.get(self._redis, repo_id):
                yield from self._steps(repo, state)
        except (DamagedPackError, NoLongerStoredError):  # the next try has another cover, or a newer version
            state.changed_at = time.monotonic()
        except (OSError, RedisError):
            raise
        except Exception:
            # Odd code in one repository must not cost all the others their index files.
            state.has_failed = True
            log.exception("Repository %s could not be surveyed, so servers do that themselves.", repo_id)

    def _steps(self, repo: Repo, state: _State) -> Iterator[None]:
        folder, update = self._folder, snapshots.update_since(self._redis, repo.id, 0)
        files = Stock(self._redis, KEPT_BYTES).files(update.entries)
        room = SMALL_BYTES - code_bytes(files.values())
        state.generation, state.room = update.generation, room if room >= 0 else math.inf
        if room >= 0:
            (folder.lists / survey_files.survey_list(repo.id)).unlink(missing_ok=True)
            return
        view = View(repo.name, repo.source.root, update.generation, files, Cover.of(files, folder.packs_for(repo.id)))
        del update
        if survey_files.reuse_survey(folder, repo.id, view):
            return
        is_first = not survey_files.has_survey(folder, repo.id)
        if is_first and (lender := survey_files.borrow_survey(folder, repo.id, view)):
            state.changed_at = time.monotonic()
            state.seconds = self._states[lender].seconds if lender in self._states else 0
            return
        yield from survey_files.write_survey(folder, self._packer, repo.id, view)
