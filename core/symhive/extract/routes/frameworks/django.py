"""Django, with the routers and viewsets of its REST framework."""

import re
from collections.abc import Iterator

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.declaration import Declaration, Passed
from symhive.extract.routes.framework import ANY, Framework
from symhive.extract.routes.names import Naming, Placing, Spell
from symhive.extract.routes.paths import joined, methods_in
from symhive.extract.routes.routers import Router
from symhive.extract.routes.source import Defined, SourceFile, members_of, syntax_in
from symhive.extract.routes.written import FrameworkCall, annotations_of, list_items, site_ending
from symhive.model.facts import Span
from symhive.model.language import words
from symhive.model.parsed.reading import last_step

_OF_LIST = (("GET", "list"), ("POST", "create"))
_OF_DETAIL = (("GET", "retrieve"), ("PUT", "update"), ("PATCH", "partial_update"), ("DELETE", "destroy"))
_MODEL = re.compile(r"(\w+)\s*\.\s*\w*objects\b")


def _namespaces(placing: Placing, spell: Spell) -> tuple[str, ...]:
    """An included module answers to its application's name, and to the namespace that the `include` gives it."""
    site, found = placing.mount or placing.maker, []
    if placing.whole_file:
        found.append(spell(placing.whole_file, _app_name(placing.whole_file)))
    if site and site.positional and (include := site_ending(site.file, site.positional[-1][1])) and include.positional:
        first = include.positional[0]
        pair = list_items(site.file, first) if include.text(first).startswith("(") else []
        given = [include.labelled("namespace"), *pair[1:]] if include.name == "include" else []
        found += [spell(site.file, each) for each in given]
    return tuple(f"{each}:" for each in found if each) or ("",)


def _app_name(file: SourceFile) -> Span | None:
    return next((each.value for each in syntax_in(file).assigned.get("app_name", ())), None)


class Django(CalledRoutes):
    framework = Framework(
        words("python"),
        hints=(r"urls\b import\b (?:(?:\w++|[,(]) ){0,40}?(?:path|re_path|url)\b", r"Router \("),
        verbs=dict.fromkeys(("path", "re_path", "url"), ANY),
        keeps_last_slash=True,
        naming=Naming(labels=("name",), namespaces=_namespaces),
        makers=r"\b(?:Default|Simple)Router$",
        customary=r"\w*router",
        blocks=words("path re_path url"),
        mounts=words("path re_path url"),
        loaders=words("include"),
        regexes=words("re_path url register"),
        resources={"register": ()},
        handler_at=0,
        router_attributes=words("urls"),
        mounted=r"^include\(|\.urls$",
        class_views=words("as_view"),
        view_actions={action: method for method, action in (*_OF_LIST, *_OF_DETAIL)},
        action_marks=words("action mapping"),
    )

    def _resource(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        """A viewset has a route for its list, one for a record, and one for each of its `@action` methods."""
        prefix, passed, basename = (site.argument(*each) for each in enumerate(("prefix", "viewset", "basename")))
        if prefix is None or passed is None or site.receiver_end is None:
            return
        members = self._members(site, passed)
        stem = self._prefixes.string(site.file, basename or site.labelled("base_name")) or _model_of(members)
        base = self._prefixes.string(site.file, prefix)
        for tail, name, actions in (("/", "list", _OF_LIST), ("<pk>/", "detail", _OF_DETAIL)):
            addresses = self._full(site, router, joined((base, tail)), stem and f"{stem}-{name}")
            yield Declaration(site, ANY, addresses, Passed(passed, actions=actions))
        for member in members.values():
            for action in annotations_of(member):
                if action.name == "action":
                    path, name = self._extra(action, member.definition.name)
                    addresses = self._full(site, router, joined((base, path)), stem and f"{stem}-{name}")
                    for method, handler in _methods_of(action, member, members):
                        yield Declaration(site, method, addresses, handler, is_implied=True)

    def _extra(self, action: FrameworkCall, function: str) -> tuple[str, str]:
        """The path and the name that an `@action` adds to those of its viewset."""
        path, name = (self._prefixes.string(action.file, action.labelled(each)) for each in ("url_path", "url_name"))
        record = "<pk>/" if action.text(action.argument(1, "detail")) == "True" else ""
        return f"{record}{path or function}/", name or function.replace("_", "-")

    def _members(self, site: FrameworkCall, passed: Span) -> dict[str, Defined]:
        """The viewset's members by name, with those that it inherits."""
        lookups, found = self._prefixes.lookups, dict[str, Defined]()
        viewset = lookups.definition_named(site.file, (last_step(site.syntax, passed[1]).start, passed[1]))
        for each in (viewset, *lookups.ancestors(viewset)) if viewset else ():
            for member in members_of(each):
                found.setdefault(member.definition.name, member)
        return found


def _model_of(members: dict[str, Defined]) -> str:
    """A viewset without a basename is named after the model of its queryset."""
    queryset = members.get("queryset")
    written = syntax_in(queryset.file).text((queryset.definition.start, queryset.definition.end)) if queryset else ""
    return model[1].lower() if (model := _MODEL.search(written)) else ""


def _methods_of(action: FrameworkCall, function: Defined, members: dict[str, Defined]) -> Iterator[tuple[str, Defined]]:
    """`@star.mapping.delete` gives another method of the action `star` to another function."""
    yield from ((each, function) for each in methods_in(action.text(action.argument(0, "methods"))) or ["GET"])
    mapping = re.compile(rf"@\s*{function.definition.name}\s*\.\s*mapping\s*\.\s*(\w+)")
    for member in members.values():
        decorators = syntax_in(member.file).text((member.definition.start, member.definition.head_start))
        yield from ((each.upper(), member) for each in mapping.findall(decorators))
