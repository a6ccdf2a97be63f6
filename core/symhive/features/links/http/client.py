"""How a client library is called. The logic that reads requests never asks which library it is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symhive.extract.routes.framework import ANY, METHODS, NEVER

IN_OPTIONS = "options"  # an option such as `method: "POST"` says it, and without one it is GET
IN_CHAIN = "chain"  # another call of the chain says it, as in `client.post().uri("/users")`


class Sends(NamedTuple):
    """What the arguments of one call mean."""

    method: str | int = IN_OPTIONS  # a method, one of the two words above, or the position of the argument
    url: int = 0  # its position, unless an option such as `url:` gives it
    takes: Literal["url", "name", "url or name"] = "url"
    is_link: bool = False  # it only refers to the URL, as a redirect does
    described_by: str = ""  # the option whose function returns the URL, or an object with the URL and the method


ROUTE_URL = Sends(ANY, takes="name")  # gives the URL of the route with that name


class Implied(NamedTuple):
    """A request of a template that spells neither its URL nor its route's name, which follows from a convention."""

    start: int
    written: str
    method: str
    route_name: str
    is_sure: bool = True


@dataclass(frozen=True, eq=False)
class Client:
    """A call is this library's if its name is in `calls`, and `origins`, `customary` or `bare` accepts its receiver.

    An origin is the path by which something came from a library, such as `httpx.Client` or `axios.create`: the import,
    then each member that was read or called.
    """

    languages: frozenset[str]
    calls: Mapping[str, Sends] = field(default_factory=dict)
    origins: str = NEVER  # matches the end of the origin of its module, its classes and its instances
    customary: str = NEVER  # matches the names that are assumed to hold such a client
    bare: bool = False  # its functions are called without a receiver or an import
    hint: bytes = b""  # a pattern that a file must hold for its calls to count
    only_in_tests: bool = False
    is_rooted: bool = False  # it has no setting for a base URL, so a path is all that it seems
    stays_inside: bool = False  # it reaches only the application that it belongs to
    is_guess: bool = False
    tests_of_controllers: str = NEVER  # matches the paths of tests that name an action, with a group for its controller
    makers: frozenset[str] = frozenset()  # the calls that make an instance which can itself be called
    imitations: str = NEVER  # matches the origins of look-alikes that send nothing, such as mocks
    helpers: str = NEVER  # matches the functions that exist for each route's name, with a group for that name
    helper_endings: tuple[str, ...] = ()  # every such function ends in one of these
    templates: tuple[str, ...] = ()  # the extensions of the templates in which its functions are called
    # Match what gives a URL in a template. The last group is a route's name, or if it is named `path`, code for one.
    tags: tuple[bytes, ...] = ()
    forms: bytes = NEVER.encode()  # matches the helpers that send a POST to the URL after them
    implied: Callable[[str, bytes], Iterable[Implied]] | None = None  # from a template's path and text
    annotations: Mapping[str, str] = field(default_factory=dict)  # that make a method a request, with their methods
    marks: frozenset[str] = frozenset()  # the annotations, of which the method's type needs one if there are any


def sending(spelling: str = "{0}", url: int = 0, **more: Sends) -> dict[str, Sends]:
    """A call for each method. `spelling` is formatted with `get`, `Get` and `GET`, and so on."""
    return {**{spelling.format(each.lower(), each.title(), each): Sends(each, url) for each in METHODS}, **more}
