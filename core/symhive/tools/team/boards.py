"""The Decision Board, as an agent uses it. Answers come only through the dashboard's route, never through a tool."""

import asyncio
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Annotated, Literal

from msgspec import Meta, Struct

from symhive.base import deadline
from symhive.base.board_link import view_of
from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.limits import MAX_TOKENS
from symhive.base.settings import FromEnvironment
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.store.team import boards
from symhive.store.team.boards import Board, Question, Reply, UnknownBoardError
from symhive.store.team.members import Member
from symhive.tools.registry import tool
from symhive.tools.team.words import quoted, quoted_lines

WAIT_SECONDS = 50  # MCP clients give up after a minute, and not all let progress extend that
HEARTBEAT_SECONDS = 10
QUOTED_LENGTH = 80  # of a question, beside its answer
Seconds = Annotated[int, Meta(ge=1, le=3600)]


class BoardSettings(FromEnvironment, frozen=True):
    public_url: str = ""  # the dashboard's, where that is not the address which agents call


class QuestionRow(Struct):
    question: str
    choices: list[str]
    proposal: str
    reply: Reply | None

    def asked(self) -> Iterator[str]:
        yield self.question
        yield from (f"   - {choice}" for choice in self.choices)
        yield from [f"   Proposed: {self.proposal}"] * bool(self.proposal)

    def answered(self, reply: Reply) -> Iterator[str]:
        chosen = self.proposal if reply.action == "confirmed" else reply.choice
        start = self.question[:QUOTED_LENGTH] + "…" * (len(self.question) > QUOTED_LENGTH)
        yield f"{quoted(start)} {reply.action}" + f": {quoted(chosen)}" * bool(chosen)
        yield from quoted_lines(reply.text)


class BoardState(Answer, kw_only=True):
    board_id: str
    url: str
    status: Literal["answered", "waiting", "unattended"]
    answered_by: str
    questions: list[QuestionRow]

    def render(self, detail: Detail) -> Iterator[str]:
        check = f"decision_board_check with board_id={self.board_id}"
        if self.status == "waiting":
            yield f"No answer yet at {self.url}\nCall {check} to go on waiting. Do no work that depends on the answers."
            return
        if self.status == "answered":
            yield f"Answered by {quoted(self.answered_by)}:"
        else:
            yield f"Nobody is at the board, so ask your user these yourself. Or give them {self.url} and call {check}."
        for number, row in enumerate(self.questions, 1):
            yield f"{number}. " + "\n".join(row.answered(row.reply) if row.reply else row.asked())


@tool("team", role="write", needs_repo=False, max_tokens=MAX_TOKENS)
async def decision_board(
    call: Call,
    context: Annotated[str, Meta(max_length=20_000)],
    draft_questions: Annotated[list[boards.Text | Question], Meta(min_length=1, max_length=20)],
    repo: str = "",
    wait_seconds: Seconds = WAIT_SECONDS,
) -> BoardState:
    """Ask a person several questions on a page, and wait for the answers. Text takes light Markdown.

    A question is text, or has `choices` and a `proposal` to confirm. Each is shown with the repository's memories and
    symbols that bear on it. The page's URL comes at once, as progress. With nobody to ask, the questions come back as
    text. Raise `wait_seconds` only if your client allows a longer call.
    """
    call.caller.require_recording()
    questions = [_tidy(Question(each) if isinstance(each, str) else each) for each in draft_questions]
    now = time.time()
    new = Board(secrets.token_hex(8), await _asker(call, repo), context, questions, now, now + boards.KEPT_SECONDS)
    board = await call.store.call(boards.add, new)
    # A client that does not say whether it opens a browser may still show the URL, if it listens for progress.
    may_be_shown = bool(call.listener) if call.caller.has_browser is None else call.caller.has_browser
    is_worth_waiting = may_be_shown or await call.store.call(boards.is_attended, board)
    return await _awaited(call, board.id, wait_seconds if is_worth_waiting else 0)


@tool("team", needs_repo=False, max_tokens=MAX_TOKENS)
async def decision_board_check(call: Call, board_id: str, wait_seconds: Seconds = WAIT_SECONDS) -> BoardState:
    """Go on waiting for the answers to a board that you made."""
    call.caller.require_recording()
    board = await call.store.call(boards.get, board_id.strip())
    if board.asker.key_id != call.caller.key.id:
        raise UnknownBoardError
    return await _awaited(call, board.id, wait_seconds)


def _tidy(asked: Question) -> Question:
    if not asked.question.strip():
        raise InvalidError("One of draft_questions is empty. Write it, or leave it out.")
    choices = dict.fromkeys(filter(None, map(str.strip, asked.choices)))
    return Question(asked.question.strip(), list(choices), asked.proposal.strip())


async def _asker(call: Call, typed: str) -> Member:
    """Questions need not be about a repository, so having no default one is no error."""
    try:
        return Member.of(call.caller, await call.find(typed))
    except (InvalidError, NotFoundError):
        if typed.strip():
            raise
        return Member(call.caller.key.id, call.caller.key.name, call.caller.agent, "", 0)


async def _awaited(call: Call, board_id: str, seconds: float) -> BoardState:
    url = f"{(BoardSettings.load().public_url or call.caller.server_url).rstrip('/')}/{view_of(board_id)}"
    until = time.monotonic() + seconds
    with call.store.news(f"{boards.TOPIC}:{board_id}") as changed, deadline.waiting_for_job():
        while not (board := await call.store.call(boards.get, board_id)).replies and time.monotonic() < until:
            await call.report(0, None, f"Answer at {url}")
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), min(HEARTBEAT_SECONDS, until - time.monotonic()))
            changed.clear()
    is_attended = await call.store.call(boards.is_attended, board)
    return BoardState(
        board_id=board_id,
        url=url,
        status="answered" if board.replies else "waiting" if is_attended else "unattended",
        answered_by=board.answered_by,
        questions=[
            QuestionRow(each.question, each.choices, each.proposal, reply)
            for each, reply in zip_longest(board.questions, board.replies)
        ],
    )
