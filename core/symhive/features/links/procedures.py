"""Routes that a typed client calls by their names, as `api.user.list.useQuery()` calls `user.list`."""

import re
from collections.abc import Iterator

from symhive.base.lazy import lazy
from symhive.extract.routes.frameworks import FRAMEWORKS
from symhive.extract.routes.written import sites_named
from symhive.features.links.index import Route, Routes
from symhive.model.facts import Span
from symhive.model.parsed.reading import Form, last_step
from symhive.model.parsed.syntax import Syntax
from symhive.resolve.reference import Confidence, Reference
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_KEYS = 12  # in a procedure's name
_LANGUAGES = {language for each in FRAMEWORKS if each.client_calls for language in each.languages}


class ProcedureLinks:
    def __init__(self, view: View) -> None:
        self._view, self._routes = view, view.derived(Routes)

    @lazy
    def _calls(self) -> set[str]:
        """A client is called with a method such as `query`. On the server, the procedure itself is."""
        called = [each for each in self._routes.all if each.framework.client_calls and each.names]
        return {name for each in called for name in (*each.framework.client_calls, _last_key(each))}

    def into(self, symbol: Symbol) -> list[Reference]:
        routes = self._routes.handled_by(symbol) if _has_typed_clients(symbol.file) else []
        keys = {_last_key(each) for each in routes if each.framework.client_calls and each.names}
        files = fetched({file: None for key in sorted(keys) for file in self._view.naming(key)})
        return [link for file in files for link in self.out_of(file) if symbol in link.targets]

    def out_of(self, file: File) -> Iterator[Reference]:
        if _has_typed_clients(file) and self._calls and file.content.shard.syntax:
            for site in sites_named(file, self._calls):
                if link := self._link(file, site.syntax, _names_ending(site.syntax, site.call.span[1])):
                    yield link

    def _link(self, file: File, syntax: Syntax, chain: list[Span]) -> Reference | None:
        names = [syntax.text(each) for each in chain]
        for first in range(1, len(names)):
            for end in (len(names) - 1, len(names)):
                named = self._routes.named(".".join(names[first:end]))
                if routes := [each for each in named if _is_called(each, names[first - 1], names[end:])]:
                    targets = tuple(dict.fromkeys(each.handler or each.symbol for each in routes))
                    confidence: Confidence = "high" if len(targets) == 1 else "medium"
                    return Reference(file, chain[end - 1][0], names[end - 1], "call", targets, confidence, via="rpc")
        return None


def _has_typed_clients(file: File) -> bool:
    return file.content.language in _LANGUAGES


def _is_called(route: Route, client: str, after: list[str]) -> bool:
    framework = route.framework
    return bool(re.fullmatch(framework.client_names, client)) and framework.client_calls.issuperset(after)


def _last_key(route: Route) -> str:
    return route.names[0].rpartition(".")[2]


def _names_ending(syntax: Syntax, end: int | None) -> list[Span]:
    """Where each name of a chain such as `a.b.c` stands."""
    found: list[Span] = []
    while end and len(found) < MAX_KEYS and (step := last_step(syntax, end)).form is Form.NAME:
        found.insert(0, (step.start, end))
        end = step.previous
    return found
