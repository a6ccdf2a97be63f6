"""A route as a file declares it. Its handler is only described, because finding that may take other files."""

from typing import NamedTuple

from symhive.extract.routes.written import FrameworkCall
from symhive.model.facts import Span


class Decorated(NamedTuple):
    """The handler is the definition that the route decorates."""

    number: int


class Passed(NamedTuple):
    """An expression in the route's file names the handler, or names a class whose method `action` handles it."""

    span: Span
    action: str = ""


class ByCustom(NamedTuple):
    """The handler is found by convention: a method of a class whose path and name have these endings."""

    path_end: str
    name_end: str
    action: str


HandlerClue = Decorated | Passed | ByCustom | None


class Declaration(NamedTuple):
    site: FrameworkCall
    method: str
    paths: list[str]  # one for each place where its router is mounted
    handler: HandlerClue
