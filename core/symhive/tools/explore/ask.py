"""Routes a question to the tool that answers it."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta

from symhive.base.errors import NotFoundError
from symhive.base.limits import MAX_TOKENS
from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.tools.dispatching import Relay
from symhive.tools.registry import all_tools, tool
from symhive.tools.tokens import estimate_tokens

ROOM_FOR_HEADING = 10
MAX_ROUTED_LENGTH = 2000  # a longer question is a report, whose words are searched for
_SORT = "(?:function|method|class|type|symbol)"
_NAME = rf"(?:the )?(?:{_SORT} )?`?(?P<%s>[^\s`]+?)(?:\(\))?`?(?: {_SORT})?"
_PARTS = {
    "SYMBOL": _NAME % "symbol_id",
    "NAME": _NAME % "query",
    "FILE": r"(?:the )?(?:file )?`?(?P<file_path>[^\s`:]+\.[a-z]{1,6})`?",
    "FIND": "(?:(?:find|show|list)(?: me)? )?(?:the |all )?",
    "REPO": "(?:the|this) (?:repo|repository|project|codebase)",
}
# Tried in order against the whole question, until one finds what it names.
_ROUTES = (
    ("search_text", r"(?:grep|search|find)(?: for)?(?: the)?(?: text| string)? [\"'](?P<query>.+)[\"']"),
    ("search_text", r"grep(?: for)? (?P<query>.+)"),
    ("search_files", r"(?:find|where is|which)(?: the)? files? (?:named |called )?(?P<query>\S+)"),
    ("find_dependents", r"(?:who|what|which files?) (?:imports?|depends? on|uses?) FILE"),
    ("get_file_outline", r"(?:what is in|what's in|outline(?: of)?|symbols in|summari[sz]e) FILE"),
    ("get_callers", r"(?:(?:who|what) calls|FIND(?:callers|call sites) (?:of|for)) SYMBOL"),
    ("get_callers", r"where is SYMBOL called(?: from)?"),
    ("find_references", r"(?:(?:who|what) uses|FIND(?:references to|usages? of|uses of)) SYMBOL"),
    ("find_references", r"where is SYMBOL (?:used|referenced)"),
    ("get_impact", r"what (?:will |would )?breaks? if (?:i|we) (?:change|remove|delete) SYMBOL"),
    ("get_impact", r"(?:impact of(?: changing)?|(?:which|what) tests (?:cover|call|exercise)) SYMBOL"),
    ("get_dependencies", r"what does FILE (?:call|use|import|depend on)"),
    ("get_dependencies", r"what does SYMBOL (?:call|use|depend on)"),
    ("get_type_hierarchy", r"(?:who|what) (?:implements|extends|overrides|inherits from) SYMBOL"),
    ("get_type_hierarchy", r"FIND(?:subclasses|subtypes|implementations) of SYMBOL"),
    ("get_contributors", r"who (?:wrote|owns|maintains|works on) FILE"),
    ("what_changed", r"what(?: has|'s)? changed(?: recently| lately)?"),
    ("find_dead_code", r".*\b(?:dead|unused) (?:code|functions|symbols)\b.*"),
    ("get_repo_map", r".*\b(?:overview|structure|layout|map) of REPO|what (?:is|does) REPO(?: do| about)?"),
    ("get_symbol_context", r"(?:how does|what does|explain) SYMBOL(?: work| do)?"),
    ("get_symbol", r"(?:show(?: me)?|read|FIND(?:source|code) (?:of|for)) SYMBOL"),
    ("search_symbols", r"(?:where is|where's|what is|find|FINDdefinition of) NAME(?: defined| declared)?"),
    ("get_context", r"(?P<focus>(?:how|why|explain|trace|what happens|from .+ to) .+)"),
)


class Routed(Answer, kw_only=True):
    tool: str
    arguments: dict[str, Any]
    answer: Answer
    text: str

    def render(self, detail: Detail) -> Iterator[str]:
        yield f"{self.tool}:"
        yield self.text


def _routes(question: str) -> Iterator[tuple[str, dict[str, Any]]]:
    plain = " ".join(question.split()).rstrip("?!. ")
    for name, written in _ROUTES if len(plain) <= MAX_ROUTED_LENGTH else ():
        pattern = re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], written)
        if name in all_tools() and (found := re.fullmatch(pattern, plain, re.IGNORECASE)):
            yield name, found.groupdict()


@tool("explore")
async def ask(
    call: Call,
    relay: Relay,
    question: Annotated[str, Meta(min_length=1)],
    max_tokens: Annotated[int, Meta(ge=1, le=MAX_TOKENS)] = 4000,
) -> Routed:
    """Ask in plain words. The answer names the tool that gave it, for you to call next time."""

    async def answer(name: str, arguments: dict[str, Any], misses: list[str]) -> Routed:
        room = max_tokens - ROOM_FOR_HEADING - estimate_tokens("\n".join(misses))
        given = {**arguments, "repo": call.repo.name, "max_tokens": max(room, 1)}
        fitted = await relay(name, given)
        return Routed(tool=name, arguments=arguments, answer=fitted.answer, text=fitted.text, notes=misses)

    misses: list[str] = []
    for route in _routes(question):
        try:
            return await answer(*route, misses)
        except NotFoundError as miss:  # what looked like a name may be an ordinary word
            misses.append(f"{route[0]}: {miss}")
    return await answer("suggest_symbols", {"task": question}, misses)
