from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.base.errors import NotFoundError
from symhive.runtime.call import Call
from symhive.server.dispatch import dispatch
from symhive.store import hooks
from symhive.tools.admin.hooks import affected
from symhive.tools.arguments import MAX_NAME_LENGTH
from symhive.tools.budget import fit
from symhive_api.routes.repos import Found, described
from symhive_api.routing import route, service_of

MAP_TOKENS, CALLERS_TOKENS = 800, 600


Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]


class Hook(Struct):
    event: Literal["start", "edit"]
    places: Annotated[list[tuple[Name, Name]], Meta(max_length=10)]  # a repository and a path in it, best first
    lines: Annotated[list[tuple[int, int]], Meta(max_length=10_000)] = []  # first and last of each change
    missed: Annotated[int, Meta(ge=0, le=2**32)] = 0  # how many hooks timed out or failed since the last that succeeded
    compares: bool = False  # asks for the answer's `source`


class HookAnswer(Struct):
    context: str
    source: Found | None  # what the context describes, for a hook that compares its checkout with that


@route("POST", "/v1/hooks")
async def answer_hook(request: Request, body: Hook) -> HookAnswer:
    """Give a repository's map at a start, or the callers of the lines that an edit changes."""
    call = Call(service_of(request), request.user)
    context, outcome = "", "not_indexed"
    for repo, path in body.places:
        with suppress(NotFoundError):
            call.target, call.named_paths = await call.find(repo), [path]
            context = await (_orientation(call) if body.event == "start" else _callers(call, path, body))
            outcome = body.event
            break
    if not call.caller.personal:
        await call.store.call(hooks.add, call.caller.key.id, {outcome: 1, "missed": body.missed})
    return HookAnswer(context, await described(request, call.repo) if context and body.compares else None)


async def _orientation(call: Call) -> str:
    arguments = {"repo": call.repo.name, "max_tokens": MAP_TOKENS}
    fitted = await dispatch(call.service, call.caller, "get_repo_map", arguments)
    return f"The start of symhive's map of this project; get_repo_map gives more.\n{fitted.text}"


async def _callers(call: Call, path: str, hook: Hook) -> str:
    answer = await call.read(lambda view: affected(view, path, hook.lines))
    answer.stale = bool(call.doubts and answer.callers)
    return fit(answer, CALLERS_TOKENS).text
