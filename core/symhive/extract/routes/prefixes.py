"""The prefixes under which a router serves: its own, its groups', and those of whatever mounts it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symhive.extract.routes.framework import Framework
from symhive.extract.routes.lookups import Lookups
from symhive.extract.routes.names import Placing
from symhive.extract.routes.paths import from_regex
from symhive.extract.routes.recursion import once
from symhive.extract.routes.routers import WHOLE_FILE, Router, Routers, is_group
from symhive.extract.routes.source import Defined, SourceFile, defined_at, scopes_in, syntax_in
from symhive.extract.routes.written import FrameworkCall, list_items, site_at, site_ending, sites_named
from symhive.model.facts import Span
from symhive.model.parsed.reading import Form, last_step
from symhive.model.shard import CALLABLE_KINDS

MAX_PREFIXES = 16

_NAMES_A_PREFIX = re.compile(r"(?i)prefix|path|base|url|root|version")
_COLUMNS = re.compile(r"\((\w+)\.(\w+),.*\b\1\.(\w+),?\)")


class Prefix(NamedTuple):
    parts: tuple[str, ...] = ()  # outermost first
    namespaces: tuple[str, ...] = ("",)  # any of them may stand before a route's name

    def then(self, parts: Iterable[str], namespaces: tuple[str, ...]) -> "Prefix":
        nested = dict.fromkeys(outer + inner for outer in self.namespaces for inner in namespaces)
        return Prefix((*self.parts, *parts), tuple(nested)[:MAX_PREFIXES])


class Mount(NamedTuple):
    site: FrameworkCall
    prefix: Span | None
    caller: FrameworkCall | None = None  # of the helper that the mount is in, where its arguments hold the prefix


class Prefixes(Routers):
    def __init__(self, lookups: Lookups) -> None:
        super().__init__(lookups)
        self._mounted: dict[Framework, dict[tuple[SourceFile, int], list[Mount]]] = {}

    @once([Prefix()])
    def of(self, framework: Framework, router: Router) -> list[Prefix]:
        """One prefix for each way in which requests reach the router."""
        maker = site_at(router.file, router.at)
        setter = self._setter(framework, router)
        giver = (
            Mount(setter, setter.positional[0]) if setter else maker and Mount(maker, self._prefix_in(framework, maker))
        )
        own = self._spelled(framework, giver) if giver else [""]
        whole_file = router.file if router.at == WHOLE_FILE else None

        def namespaces(mount: FrameworkCall | None) -> tuple[str, ...]:
            return framework.naming.namespaces(Placing(maker, mount, whole_file), self.string)

        found = [
            outer.then((given, inner), namespaces(mount.site))
            for mount in self._mounts(framework).get(router[:2], ())
            if self._bears_on(router, mount.site)
            for outer in self._of_site(framework, mount.site)
            for given in self._spelled(framework, mount)
            for inner in ([""] if mount.prefix and mount.site.name in framework.replacing_mounts else own)
        ] or [
            outer.then((inner,), namespaces(None))
            for outer in self._unmounted(framework, router, maker)
            for inner in own
        ]
        return list(dict.fromkeys(found))[:MAX_PREFIXES]

    def _setter(self, framework: Framework, router: Router) -> FrameworkCall | None:
        sites = sites_named(router.file, framework.prefix_setters) if framework.prefix_setters else []
        return next((each for each in sites if each.positional and self.under(framework, each) == router), None)

    def _of_site(self, framework: Framework, site: FrameworkCall) -> list[Prefix]:
        return self.of(framework, self.under(framework, site) or Router(site.file, WHOLE_FILE))

    def _unmounted(self, framework: Framework, router: Router, maker: FrameworkCall | None) -> list[Prefix]:
        if router.at == WHOLE_FILE:
            return [Prefix((framework.file_prefix(router.file.path, self.calling(framework, framework.callbacks)),))]
        if maker and (maker.name in framework.blocks or is_group(framework, maker)):
            return self._of_site(framework, maker)
        outers = [
            each for each in (*self._passed_as(framework, router), *self._hosts(framework, router, maker)) if each
        ]
        outers = outers or [Router(router.file, WHOLE_FILE)]
        return [prefix for outer in outers for prefix in self.of(framework, outer)]

    def _hosts(self, framework: Framework, router: Router, maker: FrameworkCall | None) -> Iterator[Router | None]:
        """The blueprint of `Api(blueprint)`, or of a later `api.init_app(blueprint)`."""
        if maker and maker.name in framework.attachers:
            later = (each for each in self.calling(framework, framework.attachers) if self._bears_on(router, each))
            for site in (maker, *(each for each in later if self.under(framework, each) == router)):
                yield from (self.ending_at(framework, site.file, end) for _, end in site.positional[:1])

    def _passed_as(self, framework: Framework, router: Router) -> Iterator[Router | None]:
        """What callers pass, where the router is a function's parameter."""
        function = defined_at(router.file, router.at)
        if function is None or function.definition.kind not in CALLABLE_KINDS:
            return
        if function.definition.owner in framework.extended:
            calls = self._calls_of(framework, function, is_extension=True)
            yield from (self.under(framework, each) for each in calls if self._bears_on(router, each))
            return
        is_extension, scopes = "takes_receiver" in function.definition.tags, scopes_in(function.file)
        parameters = (scopes.parameters_of if is_extension else scopes.filled_by_arguments)(function.definition)
        starts = [(each.name or each.span)[0] for each in parameters]
        for site in self._calls_of(framework, function, is_extension) if router.at in starts else ():
            ends = [end for _, end in site.positional]
            if is_extension and site.receiver_end and len(ends) < len(starts):
                ends.insert(0, site.receiver_end)
            if self._bears_on(router, site) and (position := starts.index(router.at)) < len(ends):
                yield self.ending_at(framework, site.file, ends[position])

    def _calls_of(self, framework: Framework, function: Defined, is_extension: bool) -> Iterable[FrameworkCall]:
        """The function's calls. An extension method's are found by name, since a library router's type is unknown."""
        name = function.definition.name
        if is_extension and self.lookups.is_unique(name):
            return self.calling(framework, frozenset({name}))
        return self.lookups.calls_of(function)

    def _bears_on(self, router: Router, site: FrameworkCall) -> bool:
        """Whether the call affects the router. Tests that mount it under prefixes of their own do not."""
        return site.file is router.file or not self.lookups.is_test(site.file)

    def _spelled(self, framework: Framework, mount: Mount) -> list[str]:
        spelled = self.strings((mount.caller or mount.site).file, mount.prefix)
        return [from_regex(each) for each in spelled] if mount.site.name in framework.regexes else spelled

    def _prefix_in(self, framework: Framework, site: FrameworkCall) -> Span | None:
        """The prefix that a call passes, by its label or as its first argument."""
        if site.name in framework.prefix_arguments:
            return site.argument(*framework.prefix_arguments[site.name])
        if (labelled := site.labelled("prefix", "url_prefix")) or not site.positional:
            return labelled
        first = site.positional[0]
        if is_group(framework, site) or site.name in framework.regexes or site.name in framework.verbs:
            return first
        # `use(middleware, router)` has no prefix, but `use(config.apiPrefix, router)` has one.
        may_have_one = site.name in framework.mounts | framework.callbacks and len(site.positional) > 1
        is_one = may_have_one and self._is_prefix(site, first)
        return first if is_one else None

    def _is_prefix(self, site: FrameworkCall, span: Span) -> bool:
        is_function = (fact := site.syntax.expressions.get(span)) is not None and fact.form == "lambda"
        return not is_function and (self.is_path(site.file, span) or bool(_NAMES_A_PREFIX.search(site.text(span))))

    def _mounts(self, framework: Framework) -> dict[tuple[SourceFile, int], list[Mount]]:
        """Every mount of the framework, by the router that it mounts."""
        if framework in self._mounted:
            return self._mounted[framework]
        found = self._mounted[framework] = {}
        for site in self.calling(framework, framework.mounts):
            prefix = self._prefix_in(framework, site)
            passed = [(prefix, each) for each in _mounted_by(framework, site) if each != prefix]
            for given, (_, end) in _table_rows(site) or passed:
                if router := self.ending_at(framework, site.file, end) or self._handler(framework, site.file, end):
                    found.setdefault(router[:2], []).append(Mount(site, given))
            for router, mount in self._through_helper(framework, site, prefix):
                found.setdefault(router[:2], []).append(mount)
        for mounts in found.values():  # a helper may have the name of one of the framework's mounts
            followed = {(each.caller.file, each.caller.start) for each in mounts if each.caller}
            mounts[:] = [each for each in mounts if (each.site.file, each.site.start) not in followed]
        for site in self.calling(framework, framework.callbacks):
            prefix = self._prefix_in(framework, site)
            for function in [each for each in site.positional if each != prefix][:1]:
                if router := self.given_to(framework, site.file, function):
                    found.setdefault(router[:2], []).append(Mount(site, prefix))
        return found

    def _through_helper(
        self, framework: Framework, site: FrameworkCall, prefix: Span | None
    ) -> Iterator[tuple[Router, Mount]]:
        """The routers that callers hand to the function which a mount is in, each with the prefix that they hand."""
        first = site.positional[0] if len(site.positional) > 1 else None
        for span in (each for each in site.positional if each != prefix):
            for caller, (_, end) in self._arguments_for(site.file, span):
                if (router := self.ending_at(framework, caller.file, end)) and self._bears_on(router, caller):
                    handed = (
                        given
                        for call, given in self._arguments_for(site.file, prefix or first)
                        if (call.file, call.start) == (caller.file, caller.start)
                        and (prefix or self.is_path(call.file, given))
                    )
                    given = next(handed, None)
                    yield router, Mount(site, given, caller) if given else Mount(site, prefix)

    @once([])
    def _arguments_for(self, file: SourceFile, span: Span | None) -> list[tuple[FrameworkCall, Span]]:
        """What each caller passes, if this expression is just the name of a parameter."""
        if span is None or not (name := syntax_in(file).text(span)).lstrip("$").isidentifier():
            return []
        bound = self.binding(file, span[1])
        function = defined_at(file, bound[1].span[0]) if bound and bound[1].form == "parameter" else None
        parameters = list(scopes_in(file).filled_by_arguments(function.definition)) if function else []
        if not (bound and function and bound[1] in parameters):
            return []
        passed = ((each, each.argument(parameters.index(bound[1]), name)) for each in self.lookups.calls_of(function))
        return [(call, given) for call, given in passed if given]

    def _handler(self, framework: Framework, file: SourceFile, end: int) -> Router | None:
        """Where handlers are mounted one by one, each counts as a router."""
        step = last_step(syntax_in(file), end)
        is_name = framework.mounts_handlers and step.form is Form.NAME
        handler = self.lookups.definition_named(file, (step.start, end)) if is_name else None
        return Router(handler.file, handler.definition.name_start) if handler else None

    @once([])
    def calling(self, framework: Framework, names: frozenset[str]) -> list[FrameworkCall]:
        calling = self.lookups.files_calling(names) if names else ()
        ours = [file for file in calling if file.content.language in framework.languages]
        return [site for file in ours for site in sites_named(file, names)]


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
    columns = _COLUMNS.fullmatch(site.tight(site.call.arguments))
    if columns is None:
        return []
    row = rf"""\b{columns[2]}\s*:\s*(["'][^"']*["'])\s*,\s*{columns[3]}\s*:\s*(\w+(?:\s*\.\s*\w+)*)"""
    return [(each.span(1), each.span(2)) for each in re.finditer(row.encode(), site.syntax.code)]
