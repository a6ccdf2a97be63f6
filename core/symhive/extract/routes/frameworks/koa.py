"""Koa's router. It is like Express's, but a route may have a name before its path."""

from dataclasses import replace

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.declaration import HandlerClue
from symhive.extract.routes.framework import ANY, verbs
from symhive.extract.routes.frameworks.express import Express
from symhive.extract.routes.written import FrameworkCall
from symhive.model.facts import Span
from symhive.model.language import words


class Koa(CalledRoutes):
    framework = replace(
        Express.framework,
        hints=("koa[/-]router",),
        verbs=verbs(all=ANY) | {"del": "DELETE"},
        precedence=1,
        makers=r"\b(?:Koa)?Router\b(?:<.*)?$",
        prefix_setters=words("prefix"),
    )

    def _take_paths(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        if self._name(site, None):
            arguments.pop(0)
        return super()._take_paths(site, arguments)

    def _name(self, site: FrameworkCall, handler: HandlerClue) -> str:
        is_named = len(site.positional) > 2 and self._prefixes.string(site.file, site.positional[1]).startswith("/")
        return self._prefixes.string(site.file, site.positional[0]) if is_named else ""
