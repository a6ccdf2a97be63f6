"""What a web framework calls things. The logic that reads routes never asks which framework it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from symhive.extract.routes.names import Naming
from symhive.extract.routes.written import FrameworkCall

ANY = "ANY"
NEVER = "(?!)"  # a pattern that matches nothing
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

Actions = tuple[tuple[str, str, str], ...]  # name, method and path, in which `{}` is the record's name


@dataclass(frozen=True, eq=False)
class Framework:
    languages: frozenset[str]
    # A file with routes matches at least one of these patterns. Each starts with a literal, so searching is cheap.
    # A space stands for any gap between two tokens. All other patterns here see code without its gaps.
    hints: tuple[str, ...]
    # The calls or annotations that declare a route, each with its method, or with the position of the argument
    # that lists its methods.
    verbs: Mapping[str, str | int]
    precedence: int = 0  # where two frameworks could claim one call, the higher gets it
    keeps_last_slash: bool = False  # `/` under `/users` is `/users/`
    naming: Naming = field(default_factory=Naming)

    # Which expressions are routers.
    makers: str = NEVER  # matches the calls that make a router, and the types of routers
    customary: str = NEVER  # matches the names that are assumed to be routers, such as `app`
    packages: str = NEVER  # matches the imports whose names are never the application's routers
    router_attributes: frozenset[str] = frozenset()  # attributes that stand for their router, like `router.urls`

    # The calls that arrange routers.
    groups: frozenset[str] = frozenset()  # return a router with the given prefix
    path_group: str = ""  # the group that takes a whole path, which the verbs chained to it share
    blocks: frozenset[str] = frozenset()  # hold the routes that are written in their arguments
    mounts: frozenset[str] = frozenset()  # put another router under a prefix
    replacing_mounts: frozenset[str] = frozenset()  # the mounts whose prefix replaces the router's own
    mounts_handlers: bool = False  # a mount may be given a function that an annotation makes a route
    callbacks: frozenset[str] = frozenset()  # call a function with a router that has the given prefix
    prefix_setters: frozenset[str] = frozenset()  # give a router its own prefix after it is made
    prefix_arguments: Mapping[str, tuple[int, str]] = field(default_factory=dict)  # position and label, where unusual
    attachers: frozenset[str] = frozenset()  # put the router that they make or are called on under their first argument
    extended: frozenset[str] = frozenset()  # the types of routers, where functions that extend them hold routes
    loaders: frozenset[str] = frozenset()  # give the router of the file that a string names
    mounted: str = NEVER  # matches a handler argument that makes the call a mount instead
    # The prefix of a file that nothing mounts, given its path and the application's calls among `callbacks`.
    file_prefix: Callable[[str, list[FrameworkCall]], str] = lambda path, calls: ""

    # The calls that declare routes.
    decorators: frozenset[str] = frozenset()  # the verbs that are used as decorators
    class_decorators: frozenset[str] = frozenset()  # decorators that, on a class, serve every HTTP method
    regexes: frozenset[str] = frozenset()  # the verbs whose path is a regular expression
    method_and_path: str = "()(.*)"  # splits what is passed as the path, where that may name a method too
    resources: Mapping[str, Actions] = field(default_factory=dict)  # calls that each declare several routes

    # How a call names its handler.
    handler_at: int = -1  # its position among the arguments after the path
    binders: frozenset[str] = frozenset()  # methods that return their function, like `bind`
    class_views: frozenset[str] = frozenset()  # methods that turn a class into a handler, like `as_view`
    view_actions: Mapping[str, str] = field(default_factory=dict)  # such a class's other handlers, with their methods
    action_marks: frozenset[str] = frozenset()  # the words in a decorator that give its method a route of its own
    instance_method: str = ""  # the method that handles requests when an object is passed
    class_method: str = ""  # the method that handles requests when a class is passed
    class_mark: str = ""  # the member that is read from a class to pass the class
    class_and_method: str = NEVER  # matches a string that names both, with a group for each
    controller_call: str = ""  # names the class for a block whose routes name only their method

    # Where a typed client calls a route by its name, as in `api.user.list.query()`.
    client_names: str = NEVER  # matches what stands before the name
    client_calls: frozenset[str] = frozenset()  # may stand after it

    # Annotations, on a class and its methods.
    prefixes: frozenset[str] = frozenset()  # give a class its prefix
    clients: frozenset[str] = frozenset()  # mark a class that calls the routes instead of serving them
    default_path: str = ""  # the path when neither the class nor the method gives one
    absolute_marks: tuple[str, ...] = ()  # a path that starts with one drops the class's prefix
    # Fills in the placeholders of a path, given the names of the class and the method.
    fill: Callable[[str, str, str], str] = lambda path, controller, handler: path


def verbs(spelling: str = "{0}", **more: str | int) -> dict[str, str | int]:
    """A verb for each method. `spelling` is formatted with `get`, `Get` and `GET`, and so on."""
    return {**{spelling.format(each.lower(), each.title(), each): each for each in METHODS}, **more}
