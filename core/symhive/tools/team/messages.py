"""Messages to an agent or a channel."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from symhive.base import deadline
from symhive.base.errors import InvalidError
from symhive.base.wording import counted
from symhive.runtime.answer import Answer, Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.store.team import messages
from symhive.store.team.members import Member
from symhive.store.team.messages import Message
from symhive.tools.budget import most_that_fit
from symhive.tools.registry import tool
from symhive.tools.team.agents import members_named
from symhive.tools.team.words import THEIRS, minutes_from_now, quoted_lines

MAX_WAIT_SECONDS = 50  # MCP clients give up after a minute
SPARE_TOKENS = 100  # for the heading and the notes


class Sent(Answer, kw_only=True):
    to: str

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"Sent to {self.to}."


@tool("team", role="write")
async def send_message(call: Call, to: str, message: Annotated[str, Meta(min_length=1, max_length=8000)]) -> Sent:
    """Send a message to a #channel of this project, to an agent's id, or to all agents of a key by its name.

    Every agent whose key covers the repository can read a channel. Messages are kept for a day.
    """
    call.caller.require_recording()
    own, to = Member.of(call.caller, call.repo), to.strip()
    if to.startswith("#"):
        sent = Message(own, message, time.time(), channel=_channel(to))
    else:
        first = (await members_named(call, to))[0]
        is_one = to.casefold() != first.key_name.casefold()
        sent, to = (
            Message(own, message, time.time(), "", first.key_id, first.id * is_one),
            first.label if is_one else to,
        )
    await call.store.call(messages.send, call.repo, sent)
    return Sent(to=to)


def _channel(typed: str) -> str:
    if not re.fullmatch(r"[\w./-]{1,60}", name := typed.strip().removeprefix("#").lower()):
        raise InvalidError("A channel's name has up to 60 letters, digits, dots, dashes and slashes, as #general has.")
    return name


class MessageRow(Struct):
    id: str
    sender: str  # the key's name and the agent's id
    channel: str  # empty for a direct message
    sent_at: float
    unread: bool
    text: str

    def lines(self) -> Iterator[str]:
        place = f"in #{self.channel}" if self.channel else "to you"
        yield f"{self.sender} {place}, {minutes_from_now(self.sent_at)} min ago{', new' * self.unread}"
        yield from quoted_lines(self.text)


class Messages(Listing, kw_only=True):
    ROWS = "messages"
    messages: list[MessageRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "message")
        for row in self.messages:
            yield from row.lines()


@tool("team", max_results=20)
async def read_messages(
    call: Call,
    page: Page,
    channel: str = "",
    include_read: bool = False,
    wait_seconds: Annotated[int, Meta(ge=0, le=MAX_WAIT_SECONDS)] = 0,
) -> Messages:
    """Your unread messages and the channels', oldest first; they are then marked read. It can wait for one.

    `include_read` lists those of the whole last day. In personal mode nothing is marked.
    """
    own, wanted = Member.of(call.caller, call.repo), _channel(channel) if channel else ""

    async def look() -> list[MessageRow]:
        found, read = await call.store.call(messages.inbox, call.repo, own)
        return [
            MessageRow(each.id, each.sender.label, each.channel, each.sent_at, each.id not in read, each.text)
            for each in found
            if (include_read or each.id not in read) and wanted in ("", each.channel)
            if each.sender.is_visible_to(call.caller.key)
        ]

    with call.store.news(messages.TOPIC) as news, deadline.waiting_for_job(), suppress(TimeoutError):
        rows, until = await look(), time.monotonic() + wait_seconds
        while not rows:
            await asyncio.wait_for(news.wait(), until - time.monotonic())
            news.clear()
            rows = await look()
    shown = _that_fit(page.cut(rows), page.max_tokens - SPARE_TOKENS)
    if not call.caller.personal:
        await call.store.call(messages.mark_read, call.repo, own, [each.id for each in shown if each.unread])
    if include_read:
        return Messages(messages=shown, total=len(rows), notes=[THEIRS] * bool(shown))
    left = [f"{len(rows) - len(shown)} more are unread: ask again, with max_tokens raised if need be."]
    return Messages(messages=shown, total=len(shown), notes=[THEIRS] * bool(shown) + left * (len(rows) > len(shown)))


def _that_fit(rows: list[MessageRow], tokens: int) -> list[MessageRow]:
    """A message that the budget would cut must not be marked as read."""
    return rows[
        : most_that_fit(
            len(rows), lambda count: "\n".join(line for row in rows[:count] for line in row.lines()), tokens
        )
    ]
