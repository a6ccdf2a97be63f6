"""The prefixes under which a router serves: its own, its groups', and those of whatever mounts it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.features.links.frameworks import Framework
from symhive.features.links.paths import from_regex
from symhive.features.links.routers import WHOLE_FILE, Router, Routers, is_group
from symhive.features.links.sites import FrameworkCall, list_items, site_at, site_ending, sites_named
from symhive.model.facts import Span
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import parameters_of
from symhive.resolve.graph import Graph
from symhive.resolve.remembering import remembered
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

MAX_PREFIXES = 16

_NAMES_A_PREFIX = re.compile(r"(?i)prefix|path|base|url|root|version")
_COLUMNS = re.compile(r"\(\s*(\w+)\.(\w+),.*\b\1\.(\w+)\s*\)", re.DOTALL)

Prefix = tuple[str, ...]  # its parts, outermost first


class Mount(NamedTuple):
    site: FrameworkCall
    prefix: Span | None


class Prefixes(Routers):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.resolver)
        self._graph = graph

    @remembered([()])
    def of(self, framework: Framework, router: Router) -> list[Prefix]:
        maker = site_at(router.file, router.at)
        own = self._spelled(framework, Mount(maker, self._prefix_in(framework, maker))) if maker else [""]
        found = [
            (*outer, given, inner)
            for mount in self._mounts(framework).get(router[:2], ())
            if _bears_on(router, mount.site)
            for outer in self._of_site(framework, mount.site)
            for given in self._spelled(framework, mount)
            for inner in ([""] if mount.prefix and mount.site.name in framework.replacing_mounts else own)
        ] or [(*outer, inner) for outer in self._unmounted(framework, router, maker) for inner in own]
        return list(dict.fromkeys(found))[:MAX_PREFIXES]

    def _of_site(self, framework: Framework, site: FrameworkCall) -> list[Prefix]:
        return self.of(framework, self.under(framework, site) or Router(site.file, WHOLE_FILE))

    def _unmounted(self, framework: Framework, router: Router, maker: FrameworkCall | None) -> list[Prefix]:
        if router.at == WHOLE_FILE:
            path = f"/{router.file.path}"
            return [tuple(each for tail, each in framework.file_prefixes.items() if path.endswith(tail))]
        if maker and (maker.name in framework.blocks or is_group(framework, maker)):
            return self._of_site(framework, maker)
        outers = list(filter(None, self._passed_as(framework, router))) or [Router(router.file, WHOLE_FILE)]
        return [prefix for outer in outers for prefix in self.of(framework, outer)]

    def _passed_as(self, framework: Framework, router: Router) -> Iterator[Router | None]:
        """What callers pass, where the router is a function's parameter."""
        function = router.file.symbol_at(router.at)
        if function is None or function.kind not in CALLABLE_KINDS:
            return
        is_extension = "takes_receiver" in function.definition.tags
        parameters = (parameters_of if is_extension else self.resolver.calls.filled_by_arguments)(function)
        starts = [(each.name or each.span)[0] for each in parameters]
        for site in self._calls_of(framework, function, is_extension) if router.at in starts else ():
            ends = [end for _, end in site.positional]
            if is_extension and site.receiver_end and len(ends) < len(starts):
                ends.insert(0, site.receiver_end)
            if _bears_on(router, site) and (position := starts.index(router.at)) < len(ends):
                yield self.ending_at(framework, site.file, ends[position])

    def _calls_of(self, framework: Framework, function: Symbol, is_extension: bool) -> list[FrameworkCall]:
        """The resolver cannot know a library's router by its type, so its extensions go by name."""
        if is_extension and len(self.view.named(function.name)) == 1:
            return self.calling(framework, frozenset({function.name}))
        calls = self._graph.calls_to(function)
        return [site for each in calls if each.targets and (site := site_at(each.file, each.start))]

    def _spelled(self, framework: Framework, mount: Mount) -> list[str]:
        spelled = self.strings(mount.site.file, mount.prefix)
        return [from_regex(each) for each in spelled] if mount.site.name in framework.regexes else spelled

    def _prefix_in(self, framework: Framework, site: FrameworkCall) -> Span | None:
        """The prefix that a call passes, by its label or as its first argument."""
        if (labelled := site.labelled("prefix", "url_prefix")) or not site.positional:
            return labelled
        first = site.positional[0]
        if is_group(framework, site) or site.name in framework.regexes or site.name in framework.verbs:
            return first
        # `use(middleware, router)` has none, and `use(config.apiPrefix, router)` has.
        may_have_one = site.name in framework.mounts and len(site.positional) > 1
        is_one = may_have_one and (self.is_path(site.file, first) or _NAMES_A_PREFIX.search(site.text(first)))
        return first if is_one else None

    @remembered({})
    def _mounts(self, framework: Framework) -> dict[tuple[File, int], list[Mount]]:
        found: dict[tuple[File, int], list[Mount]] = {}
        for site in self.calling(framework, framework.mounts):
            prefix = self._prefix_in(framework, site)
            passed = [(prefix, each) for each in _mounted_by(framework, site) if each != prefix]
            for given, (_, end) in _table_rows(site) or passed:
                if router := self.ending_at(framework, site.file, end):
                    found.setdefault(router[:2], []).append(Mount(site, given))
        return found

    @remembered([])
    def calling(self, framework: Framework, names: frozenset[str]) -> list[FrameworkCall]:
        paths = sorted({path for name in names for path in self.view.calling[name]})
        files = [self.view.files[path] for path in paths]
        ours = [file for file in files if file.content.language in framework.languages]
        return [site for file in ours for site in sites_named(file, names)]


def _bears_on(router: Router, site: FrameworkCall) -> bool:
    """A test mounts the application's routers where it pleases."""
    return site.file is router.file or not is_test_path(site.file.path)


def _mounted_by(framework: Framework, site: FrameworkCall) -> Iterator[Span]:
    """Its arguments, and what a list in them spreads, as in `include([path(...), *router.urls])`."""
    for argument in site.positional:
        yield argument
        loader = site_ending(site.file, argument[1])
        if loader and loader.name in framework.loaders and loader.positional:
            listed = list_items(site.file, loader.positional[0])
            yield from (each for each in listed if site.text(each).startswith("*"))


def _table_rows(site: FrameworkCall) -> list[tuple[Span | None, Span]]:
    """For `use(row.path, row.router)` in a loop, each `{path: "/users", router: users}` of the file."""
    columns = _COLUMNS.fullmatch(site.text(site.call.arguments))
    if columns is None:
        return []
    row = rf"""\b{columns[2]}:\s*(["'][^"']*["']),\s*{columns[3]}:\s*([\w.]+)"""
    return [(each.span(1), each.span(2)) for each in re.finditer(row.encode(), site.syntax.code)]
