"""Rails' routes, whose paths and controllers follow from the blocks around them."""

import re
from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

from symhive.extract.routes.constants import UNKNOWN
from symhive.extract.routes.declaration import Address, ByCustom, Declaration, HandlerClue
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.paths import joined, methods_in, plural, singular
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.source import SourceFile, defined_at
from symhive.extract.routes.written import FrameworkCall, sites_named
from symhive.model.facts import Span
from symhive.model.language import words

_RESOURCES = ("resources", "resource")
_ACTIONS = (
    ("index", "GET", "collection", ""), ("create", "POST", "collection", ""),
    ("new", "GET", "collection", "new"), ("edit", "GET", "member", "edit"), ("show", "GET", "member", ""),
    ("update", "PATCH", "member", ""), ("update", "PUT", "member", ""), ("destroy", "DELETE", "member", ""),
)  # fmt: skip
_ROCKET = re.compile(r"""\(?\s*["']([^"']*)["']\s*=>\s*(?:["']([^"']*)["']|:(\w+))?""")


class Nesting(NamedTuple):
    """What the blocks around a place have set."""

    path: str = ""
    module: str = ""
    controller: str = ""
    collection: str = ""  # the paths of the resource that it is in
    member: str = ""
    name: str = ""  # what the names of routes start with
    collection_name: str = ""  # the names of the resource that it is in
    member_name: str = ""
    place: str = ""  # `member` or `collection`, inside such a block


class Rails(RouteReader):
    framework = Framework(
        words("ruby"),
        hints=(r"routes \. draw\b", r"\n[\x20\t]*resources \(? :\w", r"""["'] , to: ["'][\w/]+#\w"""),
        verbs=verbs(match=ANY, root="GET"),
        resources=dict.fromkeys(_RESOURCES, tuple((action, method, tail) for action, method, _, tail in _ACTIONS)),
        blocks=words("namespace scope resources resource member collection controller concern"),
    )

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        blocks = self._prefixes.blocks(self.framework, file)
        for site in sites_named(file, {*self.framework.verbs, *_RESOURCES}):
            around = blocks.around(site.start)
            is_declaration = site.call.arguments and site.receiver_end is None and not defined_at(file, site.start)
            if is_declaration and not any(each.name == "concern" for each in around):
                scope = reduce(self._inside, around, Nesting())
                yield from (self._resources(site, scope) if site.name in _RESOURCES else self._route(site, scope))

    def _inside(self, scope: Nesting, block: FrameworkCall, name: str = "") -> Nesting:
        name = name or self._string(block, next(iter(block.positional), None))
        given = partial(self._option, block)
        module = joined((scope.module, given("module", name if block.name == "namespace" else "")))
        if block.name in ("member", "collection"):
            return scope._replace(path=getattr(scope, block.name), place=block.name)
        if block.name == "controller":
            return scope._replace(controller=name)
        path = joined((scope.path, given("path", name)))
        if block.name not in _RESOURCES:
            outer = _name(scope.name, given("as", name if block.name == "namespace" else ""))
            return scope._replace(
                path=path, module=module, controller=given("controller", scope.controller), name=outer
            )
        many = _name(scope.name, given("as", name))
        if block.name == "resource":
            return Nesting(path, module, given("controller", plural(name)), path, path, many, many, many)
        key, one = given("param", "id"), singular(many)
        names = one, f"{many}_index" if one == many else many, one
        nested = f"{path}/:{singular(name)}_{key}"
        return Nesting(nested, module, given("controller", name), path, f"{path}/:{key}", *names)

    def _resources(self, site: FrameworkCall, outer: Nesting) -> Iterator[Declaration]:
        only, left_out = (re.findall(r"\w+", site.text(site.labelled(each))) for each in ("only", "except"))
        left_out += ["index"] if site.name == "resource" else []
        for name in site.positional:
            scope = self._inside(outer, site, self._string(site, name))
            for action, method, place, tail in _ACTIONS:
                if (site.labelled("only") is None or action in only) and action not in left_out:
                    helper = _name(tail, scope.member_name if tail else getattr(scope, f"{place}_name"))
                    address = Address(joined((getattr(scope, place), tail)), (helper, *_action_names(scope, action)))
                    yield Declaration(site, method, [address], _handler(scope, action))

    def _route(self, site: FrameworkCall, scope: Nesting) -> Iterator[Declaration]:
        first = self._string(site, next(iter(site.positional), None))
        if rocket := _ROCKET.match(site.text(site.call.arguments)):
            path, target = rocket[1], rocket[2] or rocket[3] or UNKNOWN
        else:
            path, target = ("", first) if site.name == "root" else (first, "")
        target = self._option(site, "to", target) or self._option(site, "action", path.strip("/").replace("/", "#"))
        controller, _, action = target.rpartition("#")
        scope = scope._replace(controller=controller or self._option(site, "controller", scope.controller))
        place = self._option(site, "on", "")
        base = getattr(scope, place) if place in ("member", "collection") else scope.path
        handler = _handler(scope, action.replace("-", "_"))
        names = (*self._helpers(site, scope, path, place), *_action_names(scope, action))
        address = Address(joined((base, path), keeps_last_slash=False), names)
        for method in methods_in(site.text(site.labelled("via"))) or [str(self.framework.verbs[site.name])]:
            yield Declaration(site, method, [address], handler)

    def _helpers(self, site: FrameworkCall, scope: Nesting, path: str, place: str) -> tuple[str, ...]:
        """The route's name, to which Rails adds `_path` and `_url`. A path with parameters gives none by itself."""
        plain = re.sub("[/-]", "_", path.strip("/")) if re.fullmatch(r"[\w/-]+", path) else ""
        own = self._option(site, "as", "root" if site.name == "root" else plain)
        is_in_single_resource = scope.name and scope.name == scope.member_name == scope.collection_name
        if (place := place or scope.place or ("member" if is_in_single_resource else "")) in ("member", "collection"):
            return (_name(own, getattr(scope, f"{place}_name")),) if own else ()
        return (_name(scope.name, own),) if own else ()

    def _option(self, site: FrameworkCall, label: str, default: str) -> str:
        span = site.labelled(label)
        return default if span is None else "" if site.text(span) == "nil" else self._string(site, span)

    def _string(self, site: FrameworkCall, span: Span | None) -> str:
        return self._prefixes.string(site.file, span)


def _handler(scope: Nesting, action: str) -> HandlerClue:
    """`admin/users` is the class in `controllers/admin/users_controller.rb`."""
    path = f"controllers{_controller(scope)}_controller.rb"
    return ByCustom(path, "Controller", action) if action.isidentifier() else None


def _action_names(scope: Nesting, action: str) -> tuple[str, ...]:
    """A controller's test asks for a route by its action, which makes a name such as `admin.users.show`."""
    return (f"{_controller(scope)[1:].replace('/', '.')}.{action}",) if action.isidentifier() else ()


def _controller(scope: Nesting) -> str:
    return scope.controller if scope.controller.startswith("/") else joined((scope.module, scope.controller))


def _name(*parts: str) -> str:
    return "_".join(filter(None, parts))
