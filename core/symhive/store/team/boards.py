"""Decision boards: an agent's questions for a person, and the answers."""

import time
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, structs
from redis import Redis

from symhive.base.access import Key
from symhive.base.errors import ConflictError, NotFoundError, TooLargeError
from symhive.store.connection import NEWS, PREFIX
from symhive.store.durable import wait_until_written
from symhive.store.team.members import Member

TOPIC = "board"
KEPT_SECONDS = 86_400  # for an answer to come, and then again for the agent to fetch it
MAX_OPEN = 20  # for each key
WATCH_SECONDS = 10  # the dashboard's list asks more often than this while it is in view
_BOARDS, _WATCHERS = f"{PREFIX}boards", f"{PREFIX}board:watchers"

Line = Annotated[str, Meta(max_length=500)]
Text = Annotated[str, Meta(max_length=4000)]


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    question: Text
    choices: Annotated[list[Line], Meta(max_length=20)] = []
    proposal: Line = ""


class Reply(Struct, frozen=True):
    action: Literal["answered", "confirmed", "skipped"]
    choice: Line = ""
    text: Text = ""


class Board(Struct, frozen=True):
    id: str
    asker: Member  # its `repo` is empty if the board is about none
    context: str
    questions: list[Question]
    created_at: float
    expires_at: float
    replies: list[Reply] = []  # one for each question, once it is answered
    answered_by: str = ""

    def is_visible_to(self, key: Key) -> bool:
        if self.asker.repo:
            return self.asker.is_visible_to(key)
        return key.covers_all or key.id == self.asker.key_id

    def is_answerable_by(self, key: Key) -> bool:
        return key.has_role("write") and self.is_visible_to(key)


class UnknownBoardError(NotFoundError):
    def __init__(self) -> None:
        super().__init__("There is no such board for this key. A board expires after a day; the agent can ask again.")


_decoder = msgspec.msgpack.Decoder(Board)
_watcher_decoder = msgspec.msgpack.Decoder(tuple[Key, float])


def get(redis: Redis, board_id: str) -> Board:
    packed: Any = redis.get(_key(board_id))
    if not packed:
        raise UnknownBoardError
    return _decoder.decode(packed)


def every(redis: Redis) -> list[Board]:
    """Newest first."""
    ids: Any = redis.zrangebyscore(_BOARDS, time.time(), "+inf")
    packed: Any = redis.mget([_key(each.decode()) for each in ids]) if ids else []
    return sorted(map(_decoder.decode, filter(None, packed)), key=lambda each: -each.created_at)


def add(redis: Redis, board: Board) -> Board:
    """An agent whose client gave up on the call will send it again. That gets the board which is already open."""
    waiting = [each for each in every(redis) if each.asker.key_id == board.asker.key_id and not each.replies]
    for each in waiting:
        if (each.asker.repo, each.context, each.questions) == (board.asker.repo, board.context, board.questions):
            return each
    if len(waiting) >= MAX_OPEN:
        raise TooLargeError(f"This key has {MAX_OPEN} unanswered boards. Have some answered or skipped first.")
    pipeline = redis.pipeline()
    pipeline.zremrangebyscore(_BOARDS, "-inf", time.time())
    _write(pipeline, board)
    pipeline.execute()
    return board


def answer(redis: Redis, board_id: str, replies: list[Reply], by: str) -> Board:
    """The first answer wins."""

    def attempt(pipeline: Any) -> Any:
        if (board := get(pipeline, board_id)).replies:
            raise ConflictError(f"{board.answered_by} has already answered this board, and the first answer stands.")
        board = structs.replace(board, replies=replies, answered_by=by, expires_at=time.time() + KEPT_SECONDS)
        pipeline.multi()
        _write(pipeline, board)
        return board

    answered: Any = redis.transaction(attempt, _key(board_id), value_from_callable=True)
    wait_until_written(redis)
    assert isinstance(answered, Board)
    return answered


def save_pass(redis: Redis, digest: str, board: Board) -> None:
    redis.set(f"{PREFIX}board:pass:{digest}", board.id, pxat=int(board.expires_at * 1000))


def by_pass(redis: Redis, digest: str) -> Board | None:
    board_id: Any = redis.get(f"{PREFIX}board:pass:{digest}")
    return get(redis, board_id.decode()) if board_id else None


def note_watcher(redis: Redis, key: Key) -> None:
    """Somebody has the list of boards in view."""
    pipeline = redis.pipeline()
    pipeline.hset(_WATCHERS, key.id, msgspec.msgpack.encode((key, time.time())))
    pipeline.expire(_WATCHERS, WATCH_SECONDS)
    pipeline.execute()


def note_opened(redis: Redis, board_id: str) -> None:
    redis.set(_opened_key(board_id), 1, nx=True, ex=KEPT_SECONDS)


def is_attended(redis: Redis, board: Board) -> bool:
    """Whether somebody who may answer it has opened it, or has the list in view."""
    packed: Any = redis.hvals(_WATCHERS)
    watchers = [key for key, at in map(_watcher_decoder.decode, packed) if at > time.time() - WATCH_SECONDS]
    return any(map(board.is_answerable_by, watchers)) or bool(redis.exists(_opened_key(board.id)))


def _key(board_id: str) -> str:
    return f"{PREFIX}board:questions:{board_id}"


def _opened_key(board_id: str) -> str:
    return f"{PREFIX}board:opened:{board_id}"


def _write(pipeline: Any, board: Board) -> None:
    pipeline.set(_key(board.id), msgspec.msgpack.encode(board), pxat=int(board.expires_at * 1000))
    pipeline.zadd(_BOARDS, {board.id: board.expires_at})
    pipeline.publish(NEWS, f"{TOPIC}:{board.id}")
