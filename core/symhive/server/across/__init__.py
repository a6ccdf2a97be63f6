"""One question to many repositories.

Asking each in turn would take seconds, so a plan first sifts them by their index tables (`runtime/glances.py`), and
asks only those that have rows for the page. The invariant is that every repository is accounted for: it answered, was
counted, was ruled out, or is named in the answer as `unsearched` or `uncounted`.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from symhive.runtime.answer import Listing
from symhive.runtime.call import Call
from symhive.runtime.catalog import UnknownRepoError
from symhive.server.across.by_name import search_names
from symhive.server.across.by_symbol import follow_symbol
from symhive.server.across.by_text import search_text
from symhive.server.across.by_words import search_words
from symhive.server.across.survey import SECONDS, Survey
from symhive.tools.registry import Tool

_PLANS = {
    "search_symbols": search_names,
    "search_text": search_text,
    "suggest_symbols": search_words,
    "get_callers": follow_symbol,
    "find_references": follow_symbol,
}


async def ask_across(call: Call, tool: Tool, arguments: Mapping[str, Any], pattern: str) -> Listing:
    repos = await call.service.repos.visible(call.caller.key, pattern)
    if not repos:
        raise UnknownRepoError(f"No repository matches {pattern!r}. list_repos shows them.")
    survey = Survey(call, tool, arguments, repos)
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS):
            if current := await survey.catch_up():
                await _PLANS[tool.name](survey, current)
    return survey.tally.merged()
