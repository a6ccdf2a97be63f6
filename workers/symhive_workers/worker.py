"""An RQ worker that runs tasks without forking, and holds each under a short claim."""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from redis import RedisError
from redis.exceptions import OutOfMemoryError
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import DequeueTimeout
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.utils import now

from symhive.base.errors import SymhiveError
from symhive.base.settings import Settings
from symhive.extract.shards import preload
from symhive.store import jobs, tasks
from symhive.store.connection import DISCONNECTED, connect, plain_errors, this_host
from symhive.store.jobs import Failure
from symhive_workers.parser import Parser
from symhive_workers.registry import Context, all_tasks

IDLE_SECONDS = 8
RENEW_SECONDS = 0.5
RETRY_SECONDS = 0.1

log = logging.getLogger(__name__)


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}-{pid}"


class Worker(SimpleWorker):
    """Stock RQ takes minutes to notice a dead worker and spends 2 ms a job on registries.

    Here one script claims a job and one releases it, registries included; see store/lua/tasks.lua.
    """

    def __init__(self, settings: Settings, kind: tasks.Kind) -> None:
        redis = connect(settings)
        queue = tasks.queue_for(redis, kind, this_host(settings))
        super().__init__(
            [queue], worker_name(os.getpid()), connection=redis, serializer=JSONSerializer, prepare_for_work=False
        )
        self.hostname, self.pid, self.birth_date = socket.gethostname(), os.getpid(), now()
        self._state = "idle"
        self._settings, self._kind, self._parser = settings, kind, Parser()
        self._has_grammars_to_load = settings.preload and kind in ("parse", "interactive")
        self._task_id = ""
        self._busy = threading.Event()

    def serve(self) -> None:
        threading.Thread(target=self._renew_claims, daemon=True).start()
        while True:
            with suppress(*DISCONNECTED, OutOfMemoryError):
                self._work_until_interrupted()
            time.sleep(RETRY_SECONDS)

    def _work_until_interrupted(self) -> None:
        tasks.bury(self.connection, self.name)  # gives up a task that the last interruption cut short
        next_beat = 0.0
        while True:
            if time.monotonic() >= next_beat:
                self._beat()
                next_beat = time.monotonic() + IDLE_SECONDS - 1
            try:
                if found := Queue.dequeue_any(self.queues, IDLE_SECONDS, self.connection, serializer=JSONSerializer):
                    self.execute_job(*found)
            except DequeueTimeout:
                self._load_slow_grammars()

    def _load_slow_grammars(self) -> None:
        """Once, and not while an index needs the cores."""
        if self._has_grammars_to_load and tasks.queue_for(self.connection, "parse", "").is_empty():
            self._has_grammars_to_load = False
            self._parser.map(preload, [("when_idle",)])

    def execute_job(self, job: Job, queue: Queue) -> None:
        attempt = tasks.claim(self.connection, job.id, self.name)
        self._task_id = job.id
        self._busy.set()
        error = None
        try:
            if attempt:
                error = self._perform(job, attempt)
        except RedisError:
            raise
        except Exception:
            log.exception("Dropped the malformed task %s", job.id)
            error = Failure.of(SymhiveError())
        finally:
            self._busy.clear()
        tasks.release(queue, job.id, self.name, error.code if error else "")

    def _perform(self, job: Job, attempt: int) -> Failure | None:
        redis, name = self.connection, job.func_name or ""
        arguments, job_id, wants_reply = job.args
        if job_id and jobs.get(redis, job_id).state in jobs.ENDED:
            return None
        if job_id:
            jobs.report(redis, job_id, "running")
        context = Context(redis, self._settings, self._parser, self._kind, job.id, job_id)
        started = time.perf_counter()
        reply = _run(name, context, arguments, attempt)
        facts = {"task": name, "repo_id": arguments.get("repo_id"), "error": reply.error and reply.error.message}
        log.info("task", extra={**facts, "ms": round((time.perf_counter() - started) * 1000, 1)})
        if wants_reply:
            tasks.send_reply(redis, job.id, reply)
        if job_id:
            jobs.report(redis, job_id, "failed" if reply.error else "done", result=reply.result, error=reply.error)
        return reply.error

    def _beat(self) -> None:
        """Writes the worker's whole record, so that it comes back if Redis has lost it."""
        self.last_heartbeat = now()
        with self.connection.pipeline() as pipeline:
            pipeline.hset(self.key, mapping={**self.serialize(), "state": "idle"})
            pipeline.expire(self.key, 2 * IDLE_SECONDS)
            worker_registration.register(self, pipeline)
            pipeline.sadd(tasks.OWN_QUEUES, *self.queue_names())
            pipeline.sadd(Queue.redis_queues_keys, *self.queue_keys())
            pipeline.execute()

    def _renew_claims(self) -> None:
        while self._busy.wait():
            time.sleep(RENEW_SECONDS)
            if self._busy.is_set():
                with suppress(RedisError):
                    tasks.renew(self.connection, self._task_id, self.name)


def _explained(name: str, error: Exception) -> SymhiveError:
    try:
        with plain_errors():
            raise error
    except SymhiveError as known:
        return known
    except Exception:
        log.exception("%s failed", name)
    return SymhiveError(f"{name} failed with {type(error).__name__}. The worker's log has the details.")


def _run(name: str, context: Context, arguments: dict[str, Any], attempt: int) -> tasks.Reply:
    task = all_tasks().get(name)
    try:
        if task is None:
            raise SymhiveError(f"This worker has no task {name!r}. Run one version of symhive everywhere.")
        task.check_attempt(attempt)
        return tasks.Reply(task.function(context, **arguments))
    except DISCONNECTED:
        raise
    except Exception as raised:
        error = _explained(name, raised)
    if task and task.on_failure:
        task.on_failure(context, error, **arguments)
    return tasks.Reply(error=Failure.of(error))
