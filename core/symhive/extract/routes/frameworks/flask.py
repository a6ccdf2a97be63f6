"""Flask with RESTX, and FastAPI, whose routes are written the same way."""

from collections.abc import Iterator

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.constants import UNKNOWN
from symhive.extract.routes.declaration import Declaration, HandlerClue, Passed
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.names import Naming, Placing, Spell
from symhive.extract.routes.routers import Router
from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import FrameworkCall, site_ending
from symhive.model.facts import Span
from symhive.model.language import words

_DECORATORS = verbs(route="GET", api_route="GET", websocket="GET")


def _namespaces(placing: Placing, spell: Spell) -> tuple[str, ...]:
    """A blueprint's endpoints start with `name.`, and those of a mounted application with `name:`."""
    maker, mount, _ = placing
    if mount and (given := spell(mount.file, mount.labelled("name"))):
        return (given + (":" if mount.name == "mount" else "."),)
    if maker and maker.name.endswith("Blueprint"):
        return (spell(maker.file, maker.argument(0, "name")) + ".",)
    return ("",)


class Flask(CalledRoutes):
    framework = Framework(
        words("python"),
        hints=(rf"@ (?:\w+ \. )+(?:{'|'.join(_DECORATORS)}) \(", r"add_(?:url_rule|api_route|resource) \("),
        verbs=_DECORATORS | {"add_url_rule": "GET", "add_api_route": "GET", "add_resource": ANY},
        keeps_last_slash=True,
        naming=Naming(labels=("name",), namespaces=_namespaces),
        # A subclass is usually named after its base.
        makers=r"\b(?:(?:[A-Z]\w*)?(?:Flask|Blueprint|FastAPI|Router)|Api|Namespace)$",
        customary=r"(?!mock|respx|responses)\w+",
        groups=words("namespace"),
        mounts=words("register_blueprint include_router mount add_namespace"),
        replacing_mounts=words("register_blueprint add_namespace"),
        prefix_arguments={"Namespace": (0, "path"), "namespace": (0, "path"), "add_namespace": (1, "path")},
        attachers=words("Api init_app"),
        decorators=frozenset(_DECORATORS),
        class_decorators=words("route"),
        class_views=words("as_view"),
    )

    def _route(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        if site.name != "add_resource":
            yield from super()._route(site, router)
            return
        # Flask-RESTful takes a class of views, and then any number of paths.
        for path in (self._prefixes.string(site.file, each) for each in site.positional[1:]):
            if path.startswith("/"):
                view = site.positional[0]
                name = self._literal(site, site.labelled("endpoint")) or site.text(view).rpartition(".")[2].lower()
                yield Declaration(site, ANY, self._full(site, router, path, name), Passed(view))

    def _name(self, site: FrameworkCall, handler: HandlerClue) -> str:
        """A route without a name of its own has its handler's."""
        endpoint = site.argument(1, "endpoint")
        if given := super()._name(site, handler) or self._literal(site, endpoint):
            return given
        if isinstance(handler, Passed):
            made = site_ending(site.file, handler.span[1])  # `Health.as_view("health")`
            if made is None:
                return site.text(handler.span).rpartition(".")[2].strip()
            return self._literal(site, made.argument(0, "name"))
        return handler.definition.name if isinstance(handler, Defined) else ""

    def _literal(self, site: FrameworkCall, span: Span | None) -> str:
        spelled = self._prefixes.string(site.file, span)
        return "" if UNKNOWN in spelled else spelled
