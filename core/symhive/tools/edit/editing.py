"""The tools that change files. They only say what to change; a worker on the folder's host does it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, structs

from symhive.base.errors import ConflictError, ForbiddenError, InvalidError
from symhive.base.wording import counted
from symhive.features.lookup import find_file, find_named_symbol, inside_folder, relative_path
from symhive.features.rename.messages import Edit, EditedFile, EditOrder, Mention, Patch, Renaming
from symhive.features.rename.rename import plan_rename
from symhive.features.team.claims import targets_of_edit
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import LOST_COPY, Call
from symhive.snapshot.ids import split_id
from symhive.snapshot.view import View
from symhive.store.indexing import EVERYTHING
from symhive.tools.arguments import check_length
from symhive.tools.registry import tool
from symhive.tools.sites import Leftovers
from symhive.tools.team.claims import ClaimedError, held_words, in_the_way, others_claims

MAX_EDITS = 1000
REFRESH_SECONDS = 30
QUOTED_LINES = {Detail.SOURCE: 30, Detail.SIGNATURE: 30, Detail.NAME: 0}  # of each list; the rest are given by number
_SHORTHAND = re.compile(r"(.+?)=>\s*(\w+)(?:[ :]|\r?\n|\Z)(.*)", re.DOTALL)
_SHORTHANDS = "`ID => delete`, `ID => replace CODE`, `ID => insert_after CODE`, `ID => edit_within OLD >>> NEW`"

edit_tool = tool("edit", role="write", destructive=True)


class Edited(Answer, kw_only=True):
    diff: str
    files: list[EditedFile]
    dry_run: bool
    wrote_to: str  # the folder that the paths are relative to
    indexed_path: str
    rerouted: bool
    patches: dict[str, Patch]  # of a working copy, which its client applies

    def render(self, detail: Detail) -> Iterator[str]:
        yield self.headline()
        yield from self.changes(detail)

    def headline(self) -> str:
        verb = "Dry run: would change" if self.dry_run else "Changed"
        count = f"{len(self.files)} file{'s' * (len(self.files) != 1)}"
        instead = f", not in the indexed {self.indexed_path}" if self.rerouted else ""
        return f"{verb} {count} in {self.wrote_to}{instead}"

    def changes(self, detail: Detail) -> Iterator[str]:
        if detail is not Detail.SOURCE:
            yield from (f"{each.path} +{each.added} -{each.removed}" for each in self.files)
        elif self.diff:
            yield self.diff.replace("\r\n", "\n").removesuffix("\n")


class Renamed(Edited, kw_only=True):
    renamed: int
    uncertain: list[Mention]
    mentions: list[Mention]
    unread: dict[str, str]

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.headline()}: {counted(self.renamed, 'site')}"
        yield from Leftovers.of([], self.unread).render(detail)
        if self.uncertain:
            yield f"{len(self.uncertain)} lines may mean it and were NOT changed; check each:"
            yield from _mention_lines(self.uncertain, detail)
        if self.mentions:
            yield f"{len(self.mentions)} lines of strings, comments and documents were not changed:"
            yield from _mention_lines(self.mentions, detail)
        yield from self.changes(detail)


def _mention_lines(mentions: list[Mention], detail: Detail) -> Iterator[str]:
    yield from (f" {each.path}:{each.line} {each.text}" for each in mentions[: QUOTED_LINES[detail]])
    by_path: dict[str, list[int]] = {}
    for each in mentions[QUOTED_LINES[detail] :]:
        by_path.setdefault(each.path, []).append(each.line)
    yield from (f" {path}:{','.join(map(str, sorted(lines)))}" for path, lines in by_path.items())


@edit_tool
async def replace_symbol_body(
    call: Call,
    symbol_id: str,
    new_body: str,
    dry_run: bool = False,
    working_directory: str = "",
    override_claims: bool = False,
) -> Edited:
    """Replace a symbol's whole definition, signature included. Returns the diff.

    The doc comment above it and its decorators stay, unless `new_body` brings its own.
    """
    return await batch_edit(call, [Edit(symbol_id, "replace", new_body)], dry_run, working_directory, override_claims)


@edit_tool
async def edit_within_symbol(
    call: Call,
    symbol_id: str,
    find: str,
    replace: str,
    replace_all: bool = False,
    dry_run: bool = False,
    working_directory: str = "",
    override_claims: bool = False,
) -> Edited:
    """Replace literal text inside one symbol. It must occur once, unless `replace_all` is set."""
    edit = Edit(symbol_id, "edit_within", find=find, replace=replace, replace_all=replace_all)
    return await batch_edit(call, [edit], dry_run, working_directory, override_claims)


@edit_tool
async def insert_symbol(
    call: Call,
    symbol_id: str,
    content: str,
    position: Literal["before", "after"] = "after",
    dry_run: bool = False,
    working_directory: str = "",
    override_claims: bool = False,
) -> Edited:
    """Insert code before or after a symbol, at its indentation."""
    edit = Edit(symbol_id, "insert_after" if position == "after" else "insert_before", content)
    return await batch_edit(call, [edit], dry_run, working_directory, override_claims)


@edit_tool
async def delete_symbol(
    call: Call, symbol_id: str, dry_run: bool = False, working_directory: str = "", override_claims: bool = False
) -> Edited:
    """Remove a symbol with its doc comment and decorators. Its uses stay: see find_references first."""
    return await batch_edit(call, [Edit(symbol_id, "delete")], dry_run, working_directory, override_claims)


@edit_tool
async def batch_edit(
    call: Call,
    edits: Annotated[Sequence[Edit | str], Meta(min_length=1, max_length=MAX_EDITS)],
    dry_run: bool = False,
    working_directory: str = "",
    override_claims: bool = False,
) -> Edited:
    """Make several edits across files, all or none. An edit may be a string: `a.py::f => delete`.

    `replace`, `insert_before` and `insert_after` take `content`; `edit_within` takes `find` and `replace`.
    Ids mean the symbols as they are before the batch.
    """
    order, checked = await _order(call, dry_run, working_directory), [_complete(each) for each in edits]
    call.named_paths = [split_id(each.symbol_id)[0] for each in checked if "::" in each.symbol_id]
    ids = await call.read(lambda view: [_with_path(view, each.symbol_id, order) for each in checked])
    by_path: dict[str, list[Edit]] = {}
    for symbol_id, edit in zip(ids, checked, strict=True):
        by_path.setdefault(split_id(symbol_id)[0], []).append(structs.replace(edit, symbol_id=symbol_id))
    notes = await _check_claims(call, by_path, override_claims or dry_run)
    outcome = await _write(call, order, by_path)
    return msgspec.convert(outcome | {"notes": outcome["notes"] + notes}, Edited)


@edit_tool
async def batch_rename(
    call: Call,
    symbol_id: str,
    new_name: str,
    dry_run: bool = False,
    working_directory: str = "",
    override_claims: bool = False,
) -> Renamed:
    """Rename a symbol with its overrides, imports and certain references. Lists the uncertain ones.

    Strings, comments and documents are listed too, and not changed. An invalid or taken name is refused.
    """
    order = await _order(call, dry_run, working_directory)
    plan = await _plan(call, order, symbol_id, new_name.strip())
    notes = await _check_claims(call, plan.patches, override_claims or dry_run)
    outcome = await _write(call, order, plan.patches)
    count = sum(len(patch.splices) for patch in plan.patches.values())
    found = {"renamed": count, "uncertain": plan.uncertain, "mentions": plan.mentions, "unread": plan.unread}
    return msgspec.convert(outcome | found | {"notes": outcome["notes"] + plan.notes + notes}, Renamed)


async def _plan(call: Call, order: EditOrder, symbol_id: str, new_name: str) -> Renaming:
    if await call.copy():
        return await call.read(lambda view: plan_rename(view, symbol_id, new_name))
    if order.working_directory:
        named = await call.read(lambda view: _with_path(view, symbol_id, order) if "::" in symbol_id else symbol_id)
        arguments = {"order": msgspec.to_builtins(order), "symbol_id": named, "new_name": new_name}
        if plan := await call.ask("plan_rename_in_worktree", arguments):
            return msgspec.convert(plan, Renaming)
    # A reference that was saved a moment ago must not be missed, so this does not rely on the watcher.
    await call.store.refresh(call.repo.id, [EVERYTHING], REFRESH_SECONDS)
    renaming = await call.read(lambda view: plan_rename(view, symbol_id, new_name))
    _, unfollowed = await call.service.watchers.flush(call.repo)
    if unfollowed in filter(None, call.doubts):  # the whole folder was just indexed, so this doubt is void
        call.doubts.remove(unfollowed)
    if call.doubts and not order.dry_run:
        raise ConflictError("The index is behind the disk, so a rename could miss references. Ask again.")
    return renaming


async def _order(call: Call, dry_run: bool, working_directory: str) -> EditOrder:
    if copy := await call.copy():
        if working_directory.strip() and inside_folder(copy.folder, working_directory) != "":
            raise InvalidError(f"Only {copy.folder} can be edited from here. Start an agent in the other worktree.")
        return EditOrder(call.repo.id, dry_run, "", call.caller.key)
    if LOST_COPY in call.doubts:  # the server's own folder must not be changed in its place
        raise ConflictError("The server no longer has your working copy, so nothing was changed. Ask again.")
    if not call.repo.source.root:
        raise ForbiddenError(f"{call.repo.name} was indexed from a URL and is read-only. Index a clone of it.")
    return EditOrder(call.repo.id, dry_run, working_directory.strip(), call.caller.key)


async def _check_claims(call: Call, changes: Mapping[str, list[Edit] | Patch], goes_on: bool) -> list[str]:
    """Refuses to change what another agent has claimed, or else returns what there is to say of that."""
    if not (held := in_the_way(await others_claims(call), changes)):
        return []
    targets = await call.read(lambda view: [each for item in changes.items() for each in targets_of_edit(view, *item)])
    words = [held_words(call, each) for each in in_the_way(held, targets)]
    if words and not goes_on:
        raise ClaimedError(f"{words[0]} Nothing was written. Ask them, or pass override_claims=true.")
    return words


async def _write(call: Call, order: EditOrder, changes: Mapping[str, list[Edit] | Patch]) -> Any:
    if not (copy := await call.copy()):
        await _order(call, order.dry_run, order.working_directory)  # refuses if the copy has gone meanwhile
        return await call.ask("edit", msgspec.to_builtins({"order": order, "changes": changes}))
    blob_ids = await call.read(lambda view: {path: find_file(view, path).content.blob_id for path in changes})
    arguments = {"repo": call.repo.name, "blob_ids": blob_ids, "changes": msgspec.to_builtins(changes)}
    where = {"wrote_to": copy.folder, "indexed_path": copy.folder, "dry_run": order.dry_run}
    return await call.store.ask("edit_stored", arguments) | where


def _with_path(view: View, typed: str, order: EditOrder) -> str:
    """Finds only the edit's file in the index. The worker looks for the symbol in the bytes that it will change."""
    path, name = split_id(typed.strip(), view.files)
    if "::" not in typed or not (path in view.files or re.search("[./]", path)):
        return find_named_symbol(view, typed).id
    if order.working_directory:  # the file may exist only there
        return f"{relative_path(view, path.removeprefix(order.working_directory.rstrip('/') + '/'))}::{name}"
    return f"{find_file(view, path).path}::{name}"


def _complete(given: Edit | str) -> Edit:
    edit = _from_shorthand(given) if isinstance(given, str) else given
    if edit.operation == "edit_within":
        if not edit.find or edit.replace is None:
            raise InvalidError(f"Editing within {edit.symbol_id} needs `find` and `replace`.")
    elif edit.operation != "delete" and not edit.content.strip():
        raise InvalidError(f"The new code for {edit.symbol_id} is empty. delete_symbol removes a symbol.")
    return edit


def _from_shorthand(text: str) -> Edit:
    match = _SHORTHAND.fullmatch(text)
    symbol_id, operation, rest = match.groups() if match else ("", "", "")
    check_length("symbol_id", symbol_id := symbol_id.strip())
    find, arrow, replace = rest.partition(" >>> ")
    match operation:
        case "delete" if not rest.strip():
            return Edit(symbol_id, "delete")
        case "edit_within" if arrow:
            return Edit(symbol_id, "edit_within", find=find, replace=replace)
        case "replace" | "insert_before" | "insert_after":
            return Edit(symbol_id, operation, rest)
    raise InvalidError(f"{text[:80]!r} is not an edit. Write one of: {_SHORTHANDS}.")
