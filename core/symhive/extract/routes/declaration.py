"""A route as a file declares it. Its handler is only described, because finding that may take other files."""

from typing import NamedTuple

from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import FrameworkCall
from symhive.model.facts import Span


class Passed(NamedTuple):
    """An expression in the route's file names the handler, or names a class whose method `action` handles it."""

    span: Span
    action: str = ""
    actions: tuple[tuple[str, str], ...] = ()  # each HTTP method with its action, where the class serves several


class ByCustom(NamedTuple):
    """The handler is found by convention: a method of a class whose path and name have these endings."""

    path_end: str
    name_end: str
    action: str


class InModule(NamedTuple):
    """The handler is a function of the module with this full name."""

    module: str
    action: str


HandlerClue = Defined | Passed | ByCustom | InModule | None


class Address(NamedTuple):
    path: str
    names: tuple[str, ...] = ()  # with their namespaces


class Declaration(NamedTuple):
    site: FrameworkCall
    method: str
    addresses: list[Address]  # one for each place where its router is mounted
    handler: HandlerClue
    is_implied: bool = False  # another file adds it to the call's routes, so it has no symbol of its own
