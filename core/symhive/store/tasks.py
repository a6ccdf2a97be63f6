"""The RQ queues and their workers. A task is one RQ job: a name and JSON arguments."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, Literal

import msgspec
from msgspec import Struct
from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer
from rq.utils import now, utcformat

from symhive.base.errors import BusyError
from symhive.base.limits import MAX_QUEUED_TASKS
from symhive.store.connection import PREFIX, atomically, decode_fields, require_disk, texts
from symhive.store.jobs import Failure
from symhive.store.transport import NotServingError

# Whatever may wait for another machine goes on `network`, so that it holds up no other work.
Kind = Literal["interactive", "index", "network", "parse"]
KINDS: tuple[Kind, ...] = ("interactive", "index", "network", "parse")
CLAIM_SECONDS = 3
REPLY_SECONDS = 60
OWN_QUEUES = f"{PREFIX}queues"  # the set of our queues' names; other applications may use RQ here too


class Reply(Struct, frozen=True):
    result: Any = None
    error: Failure | None = None


class WorkerInfo(Struct, frozen=True):
    pid: int
    host: str
    queue: str  # the kind
    state: Literal["busy", "idle"]


class QueueInfo(Struct, frozen=True):
    name: str  # the kind, with `@host` where there can be several hosts
    queued: int
    running: int
    finished: int  # since the store was created
    workers: int


def queue_for(redis: Redis, kind: Kind, host: str) -> Queue:
    """Any host can parse; the other kinds need a host's folders and clones."""
    name = kind if kind == "parse" or host == "local" else f"{kind}@{host}"
    queue = Queue(name, connection=redis, serializer=JSONSerializer)
    queue.redis_server_version = (7, 0, 0)  # the oldest supported; saves RQ an INFO for each task
    return queue


def new_id() -> str:
    return secrets.token_hex(8)


def enqueue(
    queue: Queue, name: str, arguments: Mapping[str, Any], *, task_id: str = "", job_id: str = "", delay: float = 0
) -> None:
    """Queues a task. With `job_id`, its outcome ends that job. With `task_id`, the outcome is kept for `take_reply`."""
    payload = [arguments, job_id, bool(task_id)]
    task_id = task_id or new_id()
    pipeline = queue.connection.pipeline()
    pipeline.sadd(OWN_QUEUES, queue.name)
    if delay:
        queue.enqueue_in(timedelta(seconds=delay), name, args=payload, job_id=task_id, description=name)
    else:
        queue.enqueue_many([Queue.prepare_data(name, payload, job_id=task_id, description=name)], pipeline)
    pipeline.execute()


def require_capacity(queue: Queue) -> None:
    if queue.count >= MAX_QUEUED_TASKS:
        raise BusyError(f"{MAX_QUEUED_TASKS:,} tasks wait on the {queue.name} queue. Add workers or try later.")


def running(queue: Queue) -> int:
    return queue.connection.llen(queue.intermediate_queue_key)


def withdraw(queue: Queue, task_id: str) -> bool:
    """True if the task had not started, and now never will."""
    return bool(atomically(queue.connection, "withdraw", task_id, queue.key))


def send_reply(redis: Redis, task_id: str, reply: Reply) -> None:
    atomically(redis, "reply", task_id, msgspec.json.encode(reply).decode(), REPLY_SECONDS)


def take_reply(redis: Redis, task_id: str) -> Reply | None:
    found = redis.getdel(f"{PREFIX}reply:{task_id}")
    return msgspec.json.decode(found, type=Reply) if found else None


def claim(redis: Redis, task_id: str, worker: str) -> int:
    """Which attempt this is, or 0 if the task is gone."""
    return atomically(redis, "claim", task_id, _worker_key(worker), CLAIM_SECONDS, utcformat(now())) or 0


def renew(redis: Redis, task_id: str, worker: str) -> None:
    atomically(redis, "renew", task_id, _worker_key(worker), CLAIM_SECONDS)


def release(queue: Queue, task_id: str, worker: str, failure: str = "") -> None:
    """`failure` is the code of the error that ended the task, if one did."""
    atomically(queue.connection, "release", task_id, _worker_key(worker), queue.name, failure, utcformat(now()))


def bury(redis: Redis, worker: str) -> None:
    """Removes a worker that is known to be dead, and requeues its task without waiting for the claim to expire."""
    atomically(redis, "bury", _worker_key(worker))
    reap(redis)


def reap(redis: Redis) -> bool:
    """Queue each task whose claim or delay has run out. Returns whether any repository has work to do."""
    return bool(atomically(redis, "reap", CLAIM_SECONDS - 1))


def _worker_key(worker: str) -> str:
    return f"rq:worker:{worker}"


def has_foreign_worker(redis: Redis, queue: str) -> bool:
    """Whether another application's worker listens on this queue. The names of ours end in their pid."""
    for key in texts(redis.smembers(f"rq:workers:{queue}")):
        pid = redis.hget(key, "pid")
        if pid and not key.endswith(f"-{int(pid)}"):
            return True
    return False


def _live_workers(redis: Redis) -> list[list[str]]:
    keys = [key for name in texts(redis.smembers(OWN_QUEUES)) for key in texts(redis.smembers(f"rq:workers:{name}"))]
    pipeline = redis.pipeline(transaction=False)
    for key in keys:
        pipeline.hmget(key, ["pid", "hostname", "queues", "state"])
    rows = dict(zip(keys, pipeline.execute(), strict=True))
    for key in (key for key, row in rows.items() if not any(row)):
        with suppress(NotServingError):
            atomically(redis, "bury", key)
    return [texts(row) for row in rows.values() if all(row)]


def workers(redis: Redis) -> list[WorkerInfo]:
    found = [
        WorkerInfo(int(pid), host, queue.partition("@")[0], "busy" if state == "busy" else "idle")
        for pid, host, queue, state in _live_workers(redis)
    ]
    return sorted(found, key=lambda worker: (worker.queue, worker.host, worker.pid))


def queues(redis: Redis) -> list[QueueInfo]:
    listened = [queue for _, _, queue, _ in _live_workers(redis)]
    finished = decode_fields(redis.hgetall(f"{PREFIX}finished"))
    names = sorted(texts(redis.smembers(OWN_QUEUES)))
    return [
        QueueInfo(queue.name, queue.count, running(queue), finished.get(queue.name, 0), listened.count(queue.name))
        for queue in (Queue(name, connection=redis) for name in names)
    ]


def unstaffed(redis: Redis, host: str) -> list[Kind]:
    """The kinds of queue with no worker for `host`. A job could run once this is empty."""
    require_disk(redis)  # workers cannot report while it is full, and starting more would not help
    listened = {queue for _, _, queue, _ in _live_workers(redis)}
    return [kind for kind in KINDS if queue_for(redis, kind, host).name not in listened]
