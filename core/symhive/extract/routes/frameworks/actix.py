"""Actix Web: attributes on functions, and routes that are added to an application, a scope or a resource."""

from collections.abc import Iterator

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.declaration import Declaration, Passed
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.paths import methods_in
from symhive.extract.routes.routers import Router
from symhive.extract.routes.source import Defined, SourceFile
from symhive.extract.routes.written import FrameworkCall, annotations_of, chain_of, site_ending, sites_named
from symhive.model.language import words


class Actix(CalledRoutes):
    framework = Framework(
        words("rust"),
        hints=("actix_web",),
        verbs=verbs(route=ANY, to=ANY),
        precedence=1,
        keeps_last_slash=True,
        makers=r"^App\.new$|\b(?:ServiceConfig|Scope)$",
        customary=r"app|cfg|config",
        groups=words("scope resource"),
        mounts=words("service"),
        mounts_handlers=True,
        callbacks=words("configure"),
    )

    @classmethod
    def may_declare(cls, called: set[str]) -> bool:
        return True  # attributes are not among a file's calls

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        for number, each in enumerate(file.content.definitions):
            if each.kind == "function":
                yield from self._attributes(Defined(file, number))
        for site in sites_named(file, self.framework.verbs):
            if site.positional and (router := self._prefixes.under(self.framework, site)):
                yield from self._added(site, router)

    def _attributes(self, handler: Defined) -> Iterator[Declaration]:
        router = Router(handler.file, handler.definition.name_start)
        for site in annotations_of(handler):
            if site.name in self.framework.verbs and site.positional:
                addresses = self._full(site, router, self._prefixes.string(site.file, site.positional[0]), "")
                listed = methods_in(site.text((site.positional[0][1], site.end))) if site.name == "route" else []
                for method in listed or [str(self.framework.verbs[site.name])]:
                    yield Declaration(site, method, addresses, handler)

    def _added(self, site: FrameworkCall, router: Router) -> Iterator[Declaration]:
        """`.route("/a", get().to(show))`, and on a resource `.route(get().to(show))`, `.get(show)` and `.to(show)`."""
        *before, last = site.positional
        method, handler = str(self.framework.verbs[site.name]), last
        if site.name == "route":
            made = site_ending(site.file, last[1])
            chain = {each.name: each for each in chain_of(made)} if made else {}
            if "to" not in chain or not chain["to"].positional:
                return
            method, handler = next(iter(methods_in(" ".join(chain))), ANY), chain["to"].positional[0]
        elif before or not any(each.name == "resource" for each in chain_of(site)):
            return
        path = self._prefixes.string(site.file, next(iter(before), None))
        yield Declaration(site, method, self._full(site, router, path, ""), Passed(handler))
