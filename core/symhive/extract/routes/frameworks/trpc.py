"""tRPC. A procedure is a route whose path and name are the keys that lead to it, as in `user.list`."""

from collections.abc import Iterator
from typing import NamedTuple

from symhive.extract.routes.declaration import Address, Declaration, Passed
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.prefixes import MAX_PREFIXES, Prefixes
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.recursion import once
from symhive.extract.routes.source import SourceFile, defined_at, syntax_in
from symhive.extract.routes.written import FrameworkCall, list_items, site_ending, sites_named
from symhive.model.facts import Span
from symhive.model.language import words
from symhive.model.parsed.reading import chain_start, labelled
from symhive.model.shard import CALLABLE_KINDS

_BASE = "/${trpc}/"  # where the application serves tRPC, which its routers do not say
MAX_NESTING = 20

Place = tuple[SourceFile, int]  # of the call that makes a router or a procedure


class Entry(NamedTuple):
    router: Place
    keys: tuple[str, ...]


class Trpc(RouteReader):
    framework = Framework(
        words("javascript typescript tsx"),
        hints=(r"rocedure\b [.(]",),
        verbs={"query": "GET", "subscription": "GET", "mutation": "POST"},
        client_names=r"(?i)\w*(?:trpc|api|client|caller|utils|helpers)\w*",
        client_calls=words("""
            query mutate subscribe fetch prefetch ensureData useQuery useSuspenseQuery useInfiniteQuery useMutation
            useSuspenseInfiniteQuery useSubscription queryOptions infiniteQueryOptions mutationOptions
            subscriptionOptions fetchInfinite prefetchInfinite
        """),
        mounts=words("router createTRPCRouter createRouter mergeRouters"),
    )

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        for site in sites_named(file, self.framework.verbs):
            start = chain_start(site.syntax, site.end)
            if site.positional and start >= 0 and "rocedure" in site.text((start, site.start)).partition("(")[0]:
                around = defined_at(file, site.start)
                paths = [each for each in _paths_of(self._prefixes, (file, site.start)) if each]
                names = [".".join(each) for each in paths] or [around.definition.name if around else "${…}"]
                # A function that is written in the call is the symbol whose key or variable it has.
                is_own = around and around.definition.kind in CALLABLE_KINDS and around.definition.end <= site.end + 1
                handler = around if is_own else Passed(site.positional[-1])
                addresses = [Address(_BASE + each, (each,) if paths else ()) for each in names]
                yield Declaration(site, str(self.framework.verbs[site.name]), addresses, handler)


@once([()])
def _paths_of(prefixes: Prefixes, place: Place) -> list[tuple[str, ...]]:
    entries = _entries(prefixes).get(place, ())
    return [(*outer, *each.keys) for each in entries for outer in _paths_of(prefixes, each.router)][:MAX_PREFIXES] or [
        ()
    ]


@once({})
def _entries(prefixes: Prefixes) -> dict[Place, list[Entry]]:
    """Where each router and procedure is listed."""
    found: dict[Place, list[Entry]] = {}
    for site in prefixes.calling(Trpc.framework, Trpc.framework.mounts):
        if not prefixes.lookups.is_test(site.file):
            for argument in site.arguments:
                for keys, call in _listed(prefixes, site.file, argument, (), 0):
                    found.setdefault((call.file, call.start), []).append(Entry((site.file, site.start), keys))
    return found


def _listed(
    prefixes: Prefixes, file: SourceFile, span: Span, keys: tuple[str, ...], depth: int
) -> Iterator[tuple[tuple[str, ...], FrameworkCall]]:
    """The calls that an expression holds, through objects and variables, each with its keys."""
    syntax = syntax_in(file)
    if depth == MAX_NESTING:
        return
    if call := site_ending(file, span[1]):
        yield keys, call
    elif syntax.code.startswith(b"{", span[0]):
        # The object may be followed by `satisfies` and a type.
        for item in list_items(file, (span[0], syntax.code.rfind(b"}", *span) + 1)):
            label, value = labelled(syntax, item)
            key = () if syntax.code.startswith(b"...", item[0]) else (label or syntax.text(item),)
            yield from _listed(prefixes, file, value, (*keys, *key), depth + 1)
    elif (bound := prefixes.binding(file, span[1])) and bound[1].value:
        yield from _listed(prefixes, bound[0], bound[1].value, keys, depth + 1)
