"""Storing, reading, listing and deleting secrets. Only `vault_retrieve` ever holds a value in its answer."""

import asyncio
import logging
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from symhive.base.access import Key
from symhive.base.errors import AmbiguousError, ForbiddenError, InvalidError, NotFoundError
from symhive.base.limits import MAX_TOKENS
from symhive.base.wording import counted
from symhive.features.memories.memory import tags_of
from symhive.runtime.answer import Answer, Detail, Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.keyring import ADMIN
from symhive.runtime.vault import MIN_HIDDEN_LENGTH, may_see
from symhive.store import vault
from symhive.store.vault import Entry
from symhive.tools.registry import tool

NOBODY = "nobody"
_NAME = re.compile(r"\w[\w.:/\[\]~-]{0,199}", re.ASCII)
Label = Annotated[str, Meta(max_length=300)]
Labels = Annotated[Sequence[Label], Meta(max_length=1000)]

audit = logging.getLogger("symhive.vault")
audit.setLevel(logging.INFO)  # whatever the service's own level is


class Reader(Struct):
    key_id: str
    name: str


class ReadsRow(Reader):
    count: int
    last_at: float


class EntryRow(Struct):
    key: str
    write_only: bool  # a host's token
    description: str
    category: str
    tags: list[str]
    updated_at: float
    updated_by: str
    readers: list[Reader]  # this and `reads` are filled in for operators only
    reads: list[ReadsRow]

    def lines(self, detail: Detail) -> Iterator[str]:
        marks = [self.write_only and "(never read back)", self.category, *(f"#{tag}" for tag in self.tags)]
        yield " ".join([self.key, *(mark for mark in marks if mark), f"{_day(self.updated_at)} by {self.updated_by}"])
        if detail > Detail.NAME:
            yield from [f" {self.description}"] * bool(self.description)
            granted = ", ".join(f"{each.name} ({each.key_id})" for each in self.readers)
            yield from [f" granted to {granted}"] * bool(granted)
        for each in self.reads if detail is Detail.SOURCE else ():
            yield f" reads by {each.name} ({each.key_id}): {each.count}, the last on {_day(each.last_at)}"


class Stored(Answer, kw_only=True):
    entry: EntryRow

    def render(self, detail: Detail) -> Iterator[str]:
        yield "Stored:"
        yield from self.entry.lines(detail)


@tool("vault", role="admin", needs_repo=False, destructive=True)
async def vault_store(
    call: Call,
    key: str,
    value: str = "",
    readers: Labels = (),
    description: Label = "",
    category: Label = "",
    tags: Labels = (),
) -> Stored:
    """Encrypt and keep a secret. readers are the names or ids of the keys that may read it, or nobody.

    For operators. A value has up to 50,000 characters. What is left out stays as it was, so `readers` can change
    without the value. The key `host/HOST` holds a git host's token, which symhive uses and nobody can read back.
    """
    call.caller.key.require_operator()
    call.caller.require_recording()
    name = _valid_name(key)
    if len(secret := value.strip()) >= MIN_HIDDEN_LENGTH and secret in " ".join([key, description, category, *tags]):
        raise InvalidError("The key, description, category and tags are not encrypted. Leave the value out of them.")
    named = {"description": " ".join(description.split()), "category": category.strip(), "tags": tags_of(tags)}
    fields: dict[str, Any] = {field: given for field, given in named.items() if given}
    if typed := [each.strip() for each in ",".join(readers).split(",") if each.strip()]:
        known = await call.service.keyring.all()
        fields["readers"] = sorted({_key_named(each, known).id for each in typed if each != NOBODY})
    if fields.get("readers") and name.startswith(vault.HOST_PREFIX):
        raise InvalidError("A host's token is never read back, so it has no readers. Leave them out.")
    if not (value or fields):
        raise InvalidError("vault_store needs a value. To remove an entry, use vault_delete.")
    entry = await call.store.call(
        vault.save, name, value, **fields, updated_at=time.time(), updated_by=call.caller.key.name
    )
    _log(call, "stored", name)
    return Stored(entry=(await _rows(call, [entry]))[0])


class Retrieved(Answer, kw_only=True):
    key: str
    value: str

    def render(self, detail: Detail) -> Iterator[str]:
        yield self.value


@tool("vault", needs_repo=False, max_tokens=MAX_TOKENS)
async def vault_retrieve(call: Call, key: str) -> Retrieved:
    """Read a secret that was granted to you. The answer is the value alone, and the read is logged."""
    name, own = _valid_name(key), call.caller.key
    if call.caller.personal:
        raise ForbiddenError("Every read of the vault is logged, and personal mode is on. Turn it off to do this.")
    entry = await call.store.call(vault.get, name)
    if entry is None or not may_see(own, entry):
        _log(call, "refused", name)
        raise NotFoundError(f"The vault has no entry {name} for this key. vault_list shows those that it has.")
    if entry.is_for_host:
        _log(call, "refused", name)
        raise ForbiddenError(f"{name} is a host's token, which nobody can read back. vault_store replaces it.")
    value = await asyncio.to_thread(vault.value_of, entry)
    await call.store.call(vault.note_read, name, own.id, time.time())
    _log(call, "read", name)
    return Retrieved(key=name, value=value)


class Entries(Listing, kw_only=True):
    ROWS = "entries"
    entries: list[EntryRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "entry")
        for row in self.entries:
            yield from row.lines(detail)


@tool("vault", needs_repo=False)
async def vault_list(call: Call, page: Page, category: Label = "") -> Entries:
    """The secrets that you may read, without their values. Operators see all, with their readers and reads."""
    found = [
        each
        for each in await call.store.call(vault.every)
        if may_see(call.caller.key, each) and category.strip() in ("", each.category)
    ]
    fault = await call.store.call(vault.key_fault) if found else ""
    return Entries(entries=await _rows(call, page.cut(found)), total=len(found), notes=[fault] * bool(fault))


class DeletedEntry(Answer, kw_only=True):
    deleted: str

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"Deleted {self.deleted} from the vault."


@tool("vault", role="admin", needs_repo=False, destructive=True)
async def vault_delete(call: Call, key: str) -> DeletedEntry:
    """Delete a secret for good. For operators."""
    call.caller.key.require_operator()
    call.caller.require_recording()
    if not await call.store.call(vault.delete, name := _valid_name(key)):
        raise NotFoundError(f"The vault has no entry {name}. vault_list shows those that it has.")
    _log(call, "deleted", name)
    return DeletedEntry(deleted=name)


def _valid_name(typed: str) -> str:
    """The refusal does not quote it, since it may be a value in the wrong argument."""
    if not _NAME.fullmatch(name := vault.name_of(typed)) or name == vault.HOST_PREFIX:
        raise InvalidError("key takes up to 200 letters, digits and `_.-:/`, as in db.password or host/gitlab.com.")
    return name


def _key_named(typed: str, known: Sequence[Key]) -> Key:
    """A grant holds an id, since anyone who joins later could choose the same name."""
    meant = [each for each in known if typed in (each.id, each.name) and not each.revoked]
    if not meant:
        raise NotFoundError(f"No key has the name or id {typed!r}. `symhive keys list` shows them.")
    if len(meant) > 1:
        raise AmbiguousError(f"Several keys are named {typed!r}. Give an id: {', '.join(each.id for each in meant)}.")
    return meant[0]


async def _rows(call: Call, entries: Sequence[Entry]) -> list[EntryRow]:
    is_operator = call.caller.key.is_operator
    names: Mapping[str, str] = {each.id: each.name for each in (ADMIN, *await call.service.keyring.all())}
    rows = []
    for entry in entries:
        readers = [Reader(key_id, names.get(key_id, "")) for key_id in entry.readers if is_operator]
        reads = [
            ReadsRow(each.key_id, names.get(each.key_id, ""), each.count, each.last_at)
            for each in (await call.store.call(vault.reads_of, entry.name) if is_operator else ())
        ]
        rows.append(
            EntryRow(
                entry.name, entry.is_for_host, entry.description, entry.category, entry.tags,
                entry.updated_at, entry.updated_by, readers, reads,
            )
        )  # fmt: skip
    return rows


def _log(call: Call, event: str, name: str) -> None:
    audit.info("vault", extra={"event": event, "entry": name, "key_id": call.caller.key.id})


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))
