"""Routes that are declared by calling a router, as in `app.get("/users", list)`."""

import re
from collections.abc import Iterator

from symhive.extract.routes.declaration import Address, Declaration, HandlerClue, Passed
from symhive.extract.routes.framework import ANY
from symhive.extract.routes.paths import from_regex, joined, methods_in, singular
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.routers import Router, is_group
from symhive.extract.routes.source import SourceFile, defined_at
from symhive.extract.routes.written import FrameworkCall, following, site_ending, sites_named
from symhive.model.facts import Span
from symhive.model.parsed.reading import chain_start, follows

_EVIDENT_PATH = re.compile(r"[/*]|$|\$\{.*\}/")
_ACTION = re.compile(r"""["'](\w+)["']\s*:\s*["'](\w+)["']""")
_DATA = re.compile(r"""["'`{\d]|(?:nil|null|None|undefined|true|false)$""")


class CalledRoutes(RouteReader):
    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        framework = self.framework
        for site in sites_named(file, {*framework.verbs, *framework.resources}):
            if site.call.arguments and (router := self._prefixes.under(framework, site)):
                read = self._resource if site.name in framework.resources else self._route
                yield from read(site, router)

    def _route(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        arguments = list(site.positional)
        methods = self._take_methods(site, arguments)
        paths = self._chained_paths(site) or self._take_paths(site, arguments)
        handler = self._handler(site, arguments)
        if handler is None:
            return
        for written in paths:
            own_method, path = next(re.finditer(rf"(?s){self.framework.method_and_path}$", written)).groups()
            if router.is_sure or _EVIDENT_PATH.match(path):
                for method in [own_method] if own_method else methods:
                    yield Declaration(site, method, self._full(site, router, path, self._name(site, handler)), handler)

    def _name(self, site: FrameworkCall, handler: HandlerClue) -> str:
        return self.framework.naming.given(site, self._prefixes.string)

    def _take_methods(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        default = self.framework.verbs[site.name]
        if isinstance(default, str):
            return methods_in(site.text(site.labelled("methods", "method"))) or [
                ANY if self._is_for_class(site) else default
            ]
        listed = site.text(arguments.pop(default)) if default < len(arguments) else ""
        return [] if "/" in listed else methods_in(listed)

    def _take_paths(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        written = site.labelled("path", "rule", "route", "url") or (arguments.pop(0) if arguments else None)
        return self._prefixes.strings(site.file, written) if written else []

    def _chained_paths(self, site: FrameworkCall) -> list[str]:
        """The path that an earlier call of the chain gives: `.route(path).get(a)` or `.get(path, a).post(b)`."""
        framework = self.framework
        link = site if framework.path_group else None
        while link and link.name in framework.verbs and not self._starts_with_path(link):
            link = site_ending(site.file, link.receiver_end)
        if link is None or link is site:
            return []
        if link.name in framework.verbs:
            return self._prefixes.strings(site.file, link.positional[0])
        return [""] if link.name == framework.path_group and is_group(framework, link) else []

    def _starts_with_path(self, site: FrameworkCall) -> bool:
        return bool(site.positional) and self._prefixes.is_path(site.file, site.positional[0])

    def _handler(self, site: FrameworkCall, arguments: list[Span]) -> HandlerClue:
        """What the call says of its handler, or `None` if it has none and so is not a route."""
        framework, file = self.framework, site.file
        if site.name in framework.decorators:
            is_decorator = follows(site.syntax, max(chain_start(site.syntax, site.end), 0), b"@")
            return defined_at(file, site.start) if is_decorator else None
        span = site.labelled("view", "view_func", "endpoint", "uses", "handler")
        if span is None or _DATA.match(site.text(span)):
            span = arguments[framework.handler_at] if arguments else span
        if span is None or (framework.handler_at and _DATA.match(site.text(span))):
            return None
        written = site.tight(span)
        if re.search(framework.mounted, written):
            return None
        if re.fullmatch(r"""["']\w+["']""", written) and (controller := self._controller_around(site)):
            return Passed(controller, written[1:-1])
        made = site_ending(file, span[1])
        if made and made.name in framework.class_views:  # `as_view({"get": "list"})`
            given = _ACTION.findall(made.text(made.argument(0, "actions")))
            return Passed(span, actions=tuple((method.upper(), action) for method, action in given))
        return Passed(span, framework.class_method)

    def _controller_around(self, site: FrameworkCall) -> Span | None:
        """The class that a block around the route names, as in `controller(Users::class)->group(...)`."""
        for block in reversed(self._prefixes.blocks(self.framework, site.file).around(site.start)):
            link: FrameworkCall | None = block
            while link and link.name != self.framework.controller_call:
                link = site_ending(site.file, link.receiver_end)
            if link and link.positional:
                return link.positional[0]
        return None

    def _resource(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        """The routes that one resource call declares.

        A name such as `photos.comments` nests one resource in another.
        """
        if len(site.positional) < 2 or site.receiver_end is None:
            return
        written = self._prefixes.string(site.file, site.positional[0])
        *outers, name = written.split(".")
        stem = self._name(site, None) + written.rpartition("/")[2]
        base = "".join(f"{each}/{{{_record(each)}}}/" for each in outers) + name
        only, left_out = (self._option(site, each) for each in ("only", "except"))
        for action, method, tail in self.framework.resources[site.name]:
            if (not only or action in only) and action not in left_out:
                path = joined((base, tail.format(_record(name))))
                addresses = self._full(site, router, path, f"{stem}.{action}")
                yield Declaration(site, method, addresses, Passed(site.positional[1], action))

    def _option(self, site: FrameworkCall, name: str) -> list[str]:
        """The words of an option, given as a label or by a call further along the chain."""
        span, later = site.labelled(name), following(site)
        while later and span is None:
            span, later = later.call.arguments if later.name == name else None, following(later)
        return re.findall(r"\w+", site.text(span))

    def _full(self, site: FrameworkCall, router: Router, path: str, name: str) -> list[Address]:
        framework = self.framework
        path = from_regex(path.replace("/^", "/")) if site.name in framework.regexes else path
        return [
            Address(
                joined((*prefix.parts, path), framework.keeps_last_slash),
                tuple(each + name for each in prefix.namespaces if name),
            )
            for prefix in self._prefixes.of(framework, router)
        ]

    def _is_for_class(self, site: FrameworkCall) -> bool:
        """Whether its handler is a class of views, which takes the methods that it defines."""
        if site.name not in self.framework.decorators:
            return any(f".{each}(" in site.tight(site.call.arguments) for each in self.framework.class_views)
        decorated = defined_at(site.file, site.start) if site.name in self.framework.class_decorators else None
        return decorated is not None and decorated.definition.kind == "class"


def _record(resource: str) -> str:
    """The name of the parameter that picks one record: `photo` for `photos`."""
    return singular(resource.rpartition("/")[2]).replace("-", "_")
