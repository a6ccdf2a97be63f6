"""axum, where a route is a path with a chain of methods: `.route("/users", get(list).post(create))`."""

from collections.abc import Iterator

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.declaration import Declaration, Passed
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.source import SourceFile
from symhive.extract.routes.written import chain_of, site_ending, sites_named
from symhive.model.language import words


class Axum(CalledRoutes):
    framework = Framework(
        words("rust"),
        hints=(r"axum\b", r"Router :: new\b"),
        verbs=verbs(any=ANY),
        makers=r"^(?:\w+::)*(?:Api|OpenApi)?Router\b",
        customary=r"app|\w*(?:router|routes)",
        mounts=words("nest nest_service merge"),
    )

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        for site in sites_named(file, {"route"}):
            last = site_ending(file, site.positional[1][1]) if len(site.positional) == 2 else None
            if last and (router := self._prefixes.under(self.framework, site)):
                addresses = self._full(site, router, self._prefixes.string(file, site.positional[0]), "")
                for link in chain_of(last):
                    if link.name in self.framework.verbs and link.positional:
                        method = str(self.framework.verbs[link.name])
                        yield Declaration(link, method, addresses, Passed(link.positional[0]))
