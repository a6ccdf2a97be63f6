"""Ktor, whose routes are blocks inside blocks, or inside functions that extend `Route`."""

from collections.abc import Iterator

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.declaration import Declaration, Passed
from symhive.extract.routes.framework import Framework, verbs
from symhive.extract.routes.routers import WHOLE_FILE
from symhive.extract.routes.source import SourceFile
from symhive.extract.routes.written import sites_named
from symhive.model.language import words


class Ktor(CalledRoutes):
    framework = Framework(
        words("kotlin"),
        hints=(r"ktor \. (?:server \. )?routing\b",),
        verbs=verbs(webSocket="GET", sse="GET"),
        groups=words("route"),
        blocks=words("route routing"),
        extended=words("Route Routing"),
    )

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        for site in sites_named(file, self.framework.verbs):
            is_plain = site.receiver_end is None and not site.call.generics
            router = self._prefixes.under(self.framework, site) if is_plain else None
            if site.call.body and router and router.at != WHOLE_FILE:
                path = self._prefixes.string(file, site.argument(0, "path"))
                method = str(self.framework.verbs[site.name])
                yield Declaration(site, method, self._full(site, router, path, ""), Passed(site.call.body))
