"""The Decision Board, as a person uses it."""

import asyncio
from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.base.errors import InvalidError, NotFoundError, SymhiveError
from symhive.features.memories.memory import symbols_named_in
from symhive.features.search.filters import Filters
from symhive.features.search.ranker import rank
from symhive.runtime import board_passes
from symhive.runtime.answer import Answer, SymbolRow
from symhive.runtime.call import Call
from symhive.runtime.vault import without_values
from symhive.server.dispatch import answer_in_time, tool_named
from symhive.snapshot.view import View
from symhive.store.team import boards
from symhive.store.team.boards import Board, Question, Reply, UnknownBoardError
from symhive.tools.memory.memories import remember
from symhive_api.markdown import Element, text_of, tree_of
from symhive_api.routing import route, service_of

TITLE_LENGTH = 120
SHOWN = 3  # memories, and symbols, beside each question


class BoardRow(Struct):
    id: str
    title: str
    repo: str
    asker: str
    count: int  # of its questions
    created_at: float
    expires_at: float
    answered_by: str | None


class ShownQuestion(Struct):
    question: list[Element | str]
    choices: list[str]
    proposal: str


class ShownBoard(BoardRow):
    context: list[Element | str]
    questions: list[ShownQuestion]
    replies: list[Reply]


class Replies(Struct, forbid_unknown_fields=True):
    replies: list[Reply]  # one for each question
    remember: Annotated[set[int], Meta(max_length=20)] = set()  # the questions, from 0, whose answers become memories


class Receipt(Struct):
    memories: list[str]  # their ids
    faults: list[str]  # why an answer could not be kept as a memory


@route("GET", "/v1/boards")
async def list_boards(request: Request) -> dict[str, list[BoardRow]]:
    """List the decision boards, newest first. While this is asked every few seconds, agents wait for an answer."""
    store, key = service_of(request).store, request.user.key
    await store.call(boards.note_watcher, key)
    return {"boards": [_row(each) for each in await store.call(boards.every) if each.is_visible_to(key)]}


@route("GET", "/v1/boards/{board_id}")
async def get_board(request: Request, board_id: str) -> ShownBoard:
    """A board, with its Markdown as trees."""
    board = await _visible(request, board_id)
    if board.is_answerable_by(request.user.key):
        await service_of(request).store.call(boards.note_opened, board_id)
    return await asyncio.to_thread(_shown, board)


@route("GET", "/v1/boards/{board_id}/evidence/{index}")
async def get_evidence(request: Request, board_id: str, index: str) -> Answer:
    """The memories and symbols that bear on one question, counted from 0. They are those that your own key may see."""
    board = await _visible(request, board_id)
    question = {str(at): each.question for at, each in enumerate(board.questions)}.get(index)
    if not (question and board.asker.repo):
        raise NotFoundError("The board has no such question, or is about no repository.")
    recall = tool_named("recall_with_code")
    arguments = recall.parse({"task": question, "repo": board.asker.repo, "max_results": SHOWN})
    # Not through `dispatch`, which would list the person among the active agents.
    call = Call(service_of(request), request.user)
    recalled = (await answer_in_time(call, recall, arguments)).answer
    return msgspec.structs.replace(recalled, symbols=await call.read(partial(_symbols_for, question)))


@route("POST", "/v1/boards/{board_id}/answer", "write")
async def answer_board(request: Request, board_id: str, body: Replies) -> Receipt:
    """Answer, confirm or skip each question. Only the first answer to a board counts."""
    request.user.require_recording()
    call, board = Call(service_of(request), request.user), await _visible(request, board_id)
    _check(board, body)
    replies = msgspec.convert(await without_values(call, msgspec.to_builtins(body.replies)), list[Reply])
    call.target = await call.find(board.asker.repo) if body.remember else None
    await call.store.call(boards.answer, board_id, replies, call.caller.key.name)
    receipt = Receipt([], [])
    for index in sorted(body.remember):
        try:
            learned = await remember(call, _decision(board.questions[index], replies[index]), "note", ["decision"])
            receipt.memories.append(learned.memory.id)
        except SymhiveError as error:  # the answer stands all the same
            receipt.faults.append(f"Answer {index + 1} was sent, but not kept as a memory. {error}")
    return receipt


@route("POST", "/v1/board-passes/{board_id}", "write", status=201)
async def create_board_pass(request: Request, board_id: str) -> dict[str, str]:
    """Make a secret that stands for your key on one of your own boards, and nowhere else. It is for a browser's URL."""
    board = await _visible(request, board_id)
    if board.asker.key_id != request.user.key.id:
        raise UnknownBoardError
    return {"pass": await board_passes.issue(service_of(request), board)}


def _symbols_for(question: str, view: View) -> list[SymbolRow]:
    """A recall always lists some symbols. Many questions are about no code, so here a weak match is left out."""
    hits = rank(view, question, Filters.of(view), SHOWN, is_task=True).hits
    found = [*symbols_named_in(view, question), *(hit.symbol for hit in hits if hit.confidence != "low")]
    return [SymbolRow.of(each) for each in dict.fromkeys(found)][:SHOWN]


async def _visible(request: Request, board_id: str) -> Board:
    board = await service_of(request).store.call(boards.get, board_id)
    if not board.is_visible_to(request.user.key):
        raise UnknownBoardError
    return board


def _check(board: Board, given: Replies) -> None:
    if len(given.replies) != len(board.questions):
        raise InvalidError(f"The board has {len(board.questions)} questions. Send one reply for each.")
    for number, (question, reply) in enumerate(zip(board.questions, given.replies, strict=True), 1):
        if reply.choice and not (reply.action == "answered" and reply.choice in question.choices):
            raise InvalidError(f"Reply {number} has a choice that was not offered, or is no answer. Send it as text.")
        if reply.action == "answered" and not (reply.choice or reply.text.strip()):
            raise InvalidError(f"Reply {number} is empty. Answer the question, or skip it.")
    decided = {index for index, reply in enumerate(given.replies) if reply.action != "skipped" and board.asker.repo}
    if not given.remember <= decided:
        raise InvalidError("A memory needs an answer or a confirmation, on a board about a repository.")


def _decision(question: Question, reply: Reply) -> str:
    chosen = (question.proposal or "Yes") if reply.action == "confirmed" else reply.choice
    return f"{question.question}\nDecided: " + "\n".join(filter(None, [chosen, reply.text.strip()]))


def _row(board: Board) -> BoardRow:
    line = (board.context.strip() or board.questions[0].question).partition("\n")[0][: 2 * TITLE_LENGTH]
    words = text_of(tree_of(line)).strip() or line
    title = words[:TITLE_LENGTH] + "…" * (len(words) > TITLE_LENGTH)
    return BoardRow(
        board.id, title, board.asker.repo, board.asker.label, len(board.questions),
        board.created_at, board.expires_at, board.answered_by or None,
    )  # fmt: skip


def _shown(board: Board) -> ShownBoard:
    questions = [ShownQuestion(tree_of(each.question), each.choices, each.proposal) for each in board.questions]
    row = msgspec.structs.asdict(_row(board))
    return ShownBoard(**row, context=tree_of(board.context), questions=questions, replies=board.replies)
