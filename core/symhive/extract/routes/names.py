"""The names by which a program asks for a route's URL, as in `reverse("blog:post")`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symhive.extract.routes.source import SourceFile
from symhive.extract.routes.written import FrameworkCall, chain_of
from symhive.model.facts import Span

Spell = Callable[[SourceFile, Span | None], str]


class Placing(NamedTuple):
    """How a router comes to be where it is."""

    maker: FrameworkCall | None
    mount: FrameworkCall | None
    whole_file: SourceFile | None  # where the router is a file


@dataclass(frozen=True)
class Naming:
    labels: tuple[str, ...] = ()  # of the argument that names a route
    calls: tuple[str, ...] = ()  # that name a route or a group from elsewhere in its chain
    # What stands before the names of a router's routes, with its separator. Each is an alternative.
    namespaces: Callable[[Placing, Spell], tuple[str, ...]] = lambda placing, spell: ("",)

    def given(self, site: FrameworkCall, spell: Spell) -> str:
        """The name that a call is given. Several calls in one chain add up."""
        links = [each for each in chain_of(site) if each.name in self.calls] if self.calls else []
        spans = [*(each.positional[0] for each in links if each.positional), site.labelled(*self.labels)]
        return "".join(spell(site.file, each) for each in spans)
