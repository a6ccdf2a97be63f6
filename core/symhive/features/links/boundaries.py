"""The calls that cross a boundary, of all kinds: `view.derived(Links)`."""

from symhive.features.links.boundary import Boundary
from symhive.features.links.exchange import Exchange
from symhive.features.links.http.boundary import HttpLinks, ProductHttpLinks
from symhive.features.links.procedures import ProcedureLinks
from symhive.features.links.templates.links import TemplateLinks
from symhive.resolve.reference import Reference
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

BOUNDARIES: list[type[Boundary]] = [HttpLinks, Exchange, ProcedureLinks, TemplateLinks]


class Links:
    def __init__(self, view: View) -> None:
        self._view = view

    def into(self, symbol: Symbol, needs_tests: bool = True) -> list[Reference]:
        """The links that reach a symbol, in reading order. Without `needs_tests`, those of tests may be missing."""
        kinds = [ProductHttpLinks if kind is HttpLinks and not needs_tests else kind for kind in BOUNDARIES]
        found = (link for kind in kinds for link in self._view.derived(kind).into(symbol))
        return sorted(found, key=lambda link: (link.file.path, link.start))

    def out_of(self, place: File | Symbol) -> list[Reference]:
        """The links that are written in a file or a definition, in reading order."""
        file = place if isinstance(place, File) else place.file
        found = [link for kind in BOUNDARIES for link in self._view.derived(kind).out_of(file)]
        if isinstance(place, Symbol):
            found = [link for link in found if place.definition.start <= link.start < place.definition.end]
        return sorted(found, key=lambda link: link.start)
