"""What the code browser needs beyond the tools."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.base.text import decode
from symhive.features.links.boundaries import Links
from symhive.features.lookup import find_file
from symhive.features.written_name import Verdict, meaning_of
from symhive.resolve.graph import Graph
from symhive.runtime.answer import SymbolRow
from symhive.runtime.call import Call
from symhive.server.leaving import while_connected
from symhive.snapshot.symbol import fetched
from symhive.snapshot.view import View
from symhive.tools.used_rows import UsedRow
from symhive_api.routing import route, service_of

T = TypeVar("T")
Text = Annotated[str, Meta(min_length=1, max_length=4096)]
Line = Annotated[int, Meta(ge=1, le=2**31)]

NAMESAKES_SHOWN = 20
LINE_LENGTH = 200


async def _read(request: Request, repo: str, function: Callable[[View], T]) -> T:
    call = Call(service_of(request), request.user)
    async with while_connected(request.receive), call.service.timekeeper.timing(request.url.path, only_reads=True):
        call.target = await call.find(repo)
        return await call.read(function)


class Pointed(Struct, forbid_unknown_fields=True):
    repo: Text
    path: Text
    line: Line
    word: Text
    earlier: Annotated[int, Meta(ge=0)] = 0  # how often the line holds the word before the place that is meant


class Meant(Struct):
    name: str
    verdict: Verdict
    targets: list[SymbolRow]
    paths: list[str]  # of a module
    bound_on: int  # the line that first gives a local variable its value
    links: list[UsedRow]  # what the same line reaches across a boundary
    namesakes: list[SymbolRow]  # where no target is known: definitions that only share the name
    total_namesakes: int


@route("POST", "/v1/code/name")
async def explain_name(request: Request, body: Pointed) -> Meant:
    """Say what one word of a file means, and how sure that is."""

    def explain(view: View) -> Meant:
        file = find_file(view, body.path)
        name, verdict, targets, paths, bound_on = meaning_of(
            view.derived(Graph), file, body.line, body.word, body.earlier
        )
        is_open = verdict in ("outside", "text", "unknown")
        links = [each for each in view.derived(Links).out_of(file) if each.line == body.line] if is_open else []
        namesakes = view.named(name) if is_open else []
        return Meant(
            name, verdict, [SymbolRow.of(each) for each in targets], list(paths), bound_on,
            [UsedRow.of_use(target, link) for link in links for target in link.targets],
            [SymbolRow.of(each) for each in namesakes[:NAMESAKES_SHOWN]], len(namesakes),
        )  # fmt: skip

    return await _read(request, body.repo, explain)


class Places(Struct, forbid_unknown_fields=True):
    repo: Text
    places: Annotated[list[tuple[Text, Line]], Meta(max_length=1000)]


@route("POST", "/v1/code/lines")
async def quote_lines(request: Request, body: Places) -> dict[str, list[str]]:
    """Give the start of the text at each `[path, line]`, or an empty string where there is none."""

    def quote(view: View) -> list[str]:
        files = {file.path: file for file in fetched({view.files[p] for p, _ in body.places if p in view.files})}
        lines = (files[path].content.lines(line, line) if path in files else b"" for path, line in body.places)
        return [decode(each).strip()[:LINE_LENGTH] for each in lines]

    return {"lines": await _read(request, body.repo, quote)}
