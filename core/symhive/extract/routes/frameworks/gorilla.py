"""gorilla/mux, whose routes are put together by a chain of calls in any order."""

from dataclasses import replace

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY
from symhive.extract.routes.frameworks.net_http import NetHttp
from symhive.extract.routes.names import Naming
from symhive.extract.routes.paths import methods_in
from symhive.extract.routes.written import FrameworkCall, chain_of
from symhive.model.facts import Span
from symhive.model.language import words

_CHAINED = ("Handler", "HandlerFunc")  # take only the handler


class Gorilla(CalledRoutes):
    framework = replace(
        NetHttp.framework,
        hints=("gorilla/mux", r"Methods \("),
        verbs={**NetHttp.framework.verbs, **dict.fromkeys(_CHAINED, ANY)},
        precedence=2,
        naming=Naming(calls=("Name",)),
        makers=r"\bhttp\.(?:New)?ServeMux$|\bmux\.(?:New)?Router$",
        groups=words("PathPrefix"),
    )

    def _take_methods(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        listed = (each.text(each.call.arguments) for each in chain_of(site) if each.name == "Methods")
        return methods_in(" ".join(listed)) or [ANY]

    def _take_paths(self, site: FrameworkCall, arguments: list[Span]) -> list[str]:
        if site.name not in _CHAINED:
            return super()._take_paths(site, arguments)
        chain = {each.name: each for each in chain_of(site) if each.positional}
        if "Path" in chain:
            return self._prefixes.strings(site.file, chain["Path"].positional[0])
        return ["*"] if "PathPrefix" in chain else []
