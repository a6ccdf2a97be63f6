"""Routes that are declared by calling a router, as in `app.get("/users", list)`."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from symhive.features.links.declaration import Declaration
from symhive.features.links.frameworks import ANY, Framework
from symhive.features.links.handlers import Handlers
from symhive.features.links.paths import from_regex, joined, methods_in, singular
from symhive.features.links.prefixes import Prefixes
from symhive.features.links.routers import Router, is_group
from symhive.features.links.sites import FrameworkCall, following, site_ending, sites_named
from symhive.model.facts import Span
from symhive.model.parsed.reading import chain_start
from symhive.snapshot.symbol import File, Symbol

# Go writes the method, and may write a host, in the pattern.
_PATTERN = re.compile(r"(?:([A-Z]+)\s+(?:[\w.-]+(?=/))?)?(.*?)(?:\{\$\})?$", re.DOTALL)
_EVIDENT_PATH = re.compile(r"[/*]|$|\$\{.*\}/")
_IS_MOUNT = re.compile(r"^include\(|\.urls$|^http\.StripPrefix\((?!.*FileServer)")
_DATA = re.compile(r"""["'`{\d]|(?:nil|null|None|undefined|true|false)$""")


class Calls:
    def __init__(self, prefixes: Prefixes, framework: Framework) -> None:
        self._prefixes = prefixes
        self._handlers = Handlers(prefixes.resolver)
        self._framework = framework

    def declarations(self, file: File) -> Iterator[Declaration]:
        framework = self._framework
        for site in sites_named(file, {*framework.verbs, *framework.resources}):
            if site.call.arguments and (router := self._prefixes.under(framework, site)):
                read = self._resource if site.name in framework.resources else self._route
                yield from read(site, router)

    def _route(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        arguments = list(site.positional)
        methods = self._take_methods(site, arguments)
        paths = self._chained_paths(site) or self._take_paths(site, arguments)
        if (find_handler := self._handler_finder(site, arguments)) is None:
            return
        for written in paths:
            own_method, path = next(_PATTERN.finditer(written)).groups()
            if router.is_sure or _EVIDENT_PATH.match(path):
                for method in [own_method] if own_method else methods:
                    yield Declaration(site, method, self._full(site, router, path), find_handler)

    def _take_methods(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        default = self._framework.verbs[site.name]
        if isinstance(default, str):
            return methods_in(site.text(site.labelled("methods"))) or [ANY if _is_for_class(site) else default]
        listed = site.text(arguments.pop(default)) if default < len(arguments) else ""
        return [] if "/" in listed else methods_in(listed)

    def _take_paths(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        written = site.labelled("path", "rule", "route") or (arguments.pop(0) if arguments else None)
        return self._prefixes.strings(site.file, written) if written else []

    def _chained_paths(self, site: FrameworkCall) -> list[str]:
        """Express's `.route(path).get(a).post(b)` and Hono's `.get(path, a).post(b)` write the path once."""
        framework = self._framework
        link = site if "route" in framework.groups else None
        while link and link.name in framework.verbs and not self._starts_with_path(link):
            link = site_ending(site.file, link.receiver_end)
        if link is None or link is site:
            return []
        if link.name in framework.verbs:
            return self._prefixes.strings(site.file, link.positional[0])
        return [""] if link.name == "route" and is_group(framework, link) else []

    def _starts_with_path(self, site: FrameworkCall) -> bool:
        return bool(site.positional) and self._prefixes.is_path(site.file, site.positional[0])

    def _handler_finder(self, site: FrameworkCall, arguments: list[Span]) -> Callable[[], Symbol | None] | None:
        """`None`: nothing in the call could handle a request, so it is no route."""
        framework, file = self._framework, site.file
        if site.name in framework.decorators:
            decorated = file.symbol_at(site.start)
            is_decorator = file.content.source.endswith(b"@", 0, chain_start(site.syntax, site.end))
            return (lambda: decorated) if is_decorator else None
        span = site.labelled("view", "view_func", "endpoint", "uses")
        if span is None or _DATA.match(site.text(span)):
            span = arguments[framework.handler_at] if arguments else span
        if span is None or (framework.handler_at and _DATA.match(site.text(span))):
            return None
        return None if _IS_MOUNT.search(site.text(span)) else partial(self._handler, site, span)

    def _handler(self, site: FrameworkCall, span: Span) -> Symbol | None:
        """Laravel's `Route::controller(Users::class)->group(...)` lets its routes name only the method."""
        written = site.text(span)
        if re.fullmatch(r"""["']\w+["']""", written) and (controller := self._controller_around(site)):
            return self._handlers.action(controller, written[1:-1])
        return self._handlers.action(self._handlers.named_by(site.file, span), "__invoke")

    def _controller_around(self, site: FrameworkCall) -> Symbol | None:
        for block in reversed(self._prefixes.blocks(self._framework, site.file).around(site.start)):
            link: FrameworkCall | None = block
            while link and link.name != "controller":
                link = site_ending(site.file, link.receiver_end)
            if link and link.positional:
                return self._handlers.named_by(site.file, link.positional[0])
        return None

    def _resource(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        """`photos.comments` nests one resource in another."""
        if len(site.positional) < 2 or site.receiver_end is None:
            return
        *outers, name = self._prefixes.string(site.file, site.positional[0]).split(".")
        base = "".join(f"{each}/{{{_record(each)}}}/" for each in outers) + name
        only, left_out = (self._option(site, each) for each in ("only", "except"))
        for action, method, tail in self._framework.resources[site.name]:
            if (not only or action in only) and action not in left_out:
                path = joined((base, tail.format(_record(name))))
                yield Declaration(site, method, self._full(site, router, path), partial(self._action, site, action))

    def _option(self, site: FrameworkCall, name: str) -> list[str]:
        """The words of an option, given as a label or by a call further along the chain."""
        span, later = site.labelled(name), following(site)
        while later and span is None:
            span, later = later.call.arguments if later.name == name else None, following(later)
        return re.findall(r"\w+", site.text(span))

    def _action(self, site: FrameworkCall, name: str) -> Symbol | None:
        return self._handlers.action(self._handlers.named_by(site.file, site.positional[1]), name)

    def _full(self, site: FrameworkCall, router: Router, path: str) -> list[str]:
        framework = self._framework
        path = from_regex(path.replace("/^", "/")) if site.name in framework.regexes else path
        return [joined((*each, path), framework.keeps_last_slash) for each in self._prefixes.of(framework, router)]


def _is_for_class(site: FrameworkCall) -> bool:
    """A class of views takes the methods that it defines."""
    if site.name == "add_url_rule":
        return ".as_view(" in site.text(site.call.arguments)
    decorated = site.file.symbol_at(site.start)
    return site.name == "route" and decorated is not None and decorated.kind == "class"


def _record(resource: str) -> str:
    return singular(resource.rpartition("/")[2]).replace("-", "_")
