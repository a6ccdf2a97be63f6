from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.base.errors import NotFoundError, UnavailableError
from symhive.runtime import history
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.server.briefing import briefing, offer_after_compaction, save_before_compaction
from symhive.store import hooks
from symhive.tools.admin.hook_answers import affected, broken_by, defined
from symhive.tools.arguments import MAX_NAME_LENGTH
from symhive.tools.budget import fit
from symhive.tools.team.hook_warnings import claims_on, new_messages, warnings_before_edit
from symhive_api.routes.repos import Found, described
from symhive_api.routing import route, service_of

ANSWER_TOKENS = 600


Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]


class Hook(Struct):
    event: Literal["start", "edit", "edited", "grep", "compact"]
    places: Annotated[list[tuple[Name, Name]], Meta(max_length=10)]  # a repository and a path in it, best first
    lines: Annotated[list[tuple[int, int]], Meta(max_length=10_000)] = []  # first and last of each change
    missed: Annotated[int, Meta(ge=0, le=2**32)] = 0  # how many hooks timed out or failed since the last that succeeded
    compares: bool = False  # asks for the answer's `source`
    also: Annotated[list[Name], Meta(max_length=100)] = []  # the other files that were edited
    name: Name = ""  # that a grep looked for
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0.1  # for which the hook will still wait
    session: Name = ""  # the client's id for the conversation


class HookAnswer(Struct):
    context: str
    source: Found | None  # what the context describes, for a hook that compares its checkout with that


@route("POST", "/v1/hooks")
async def answer_hook(request: Request, body: Hook) -> HookAnswer:
    """Give what an agent's hook adds to its conversation, such as a briefing or what an edit broke."""
    call = Call(service_of(request), request.user)
    if body.event == "compact":
        await save_before_compaction(call, body.session)
        return HookAnswer("", None)
    context, outcome = "", "not_indexed"
    for repo, path in body.places:
        with suppress(NotFoundError):
            call.target = await call.find(repo)
            parts = await _context(call, path, body), await new_messages(call)
            context, outcome = "\n".join(filter(None, parts)), body.event
            break
    source = await described(request, call.repo) if context and body.compares else None
    counts = {outcome: 1, "missed": body.missed}
    with suppress(UnavailableError):  # Redis may be refusing writes
        if not call.caller.personal and await call.store.call(hooks.add, call.caller.key.id, counts, body.session):
            context = f"{await offer_after_compaction(call, body.session)}\n{context}".strip()
    return HookAnswer(context, source)


async def _context(call: Call, path: str, hook: Hook) -> str:
    if hook.event == "start":
        return await briefing(call)
    if hook.event == "grep":
        return _worded(call, await call.read(lambda view: defined(view, hook.name)))
    call.named_paths = [path, *hook.also]
    if hook.event == "edit":
        callers = _worded(call, await call.read(lambda view: affected(view, path, hook.lines)))
        return "\n".join([*await warnings_before_edit(call, path, hook.lines, hook.seconds / 2), callers]).strip()
    root = copy.folder if (copy := await call.copy()) else call.repo.source.root
    edited = [each for each in call.named_paths if root and each.startswith(f"{root}/")]
    if not edited:  # the server does not see this checkout, so it has not seen the edit
        return ""
    versions = await history.before_last_save(call, await history.paths_in(call, edited))
    broken = await history.read_at_target(call, versions, broken_by)
    if hook.session and not call.caller.personal:
        with suppress(UnavailableError):
            await call.store.call(hooks.note_changes, call.caller.key.id, hook.session, broken.changed)
    return "\n".join([_worded(call, broken), *await claims_on(call, broken.changed)]).strip()


def _worded(call: Call, answer: Answer) -> str:
    if not any(answer.render(Detail.NAME)):
        return ""
    answer.stale = bool(call.doubts)
    return fit(answer, ANSWER_TOKENS).text
