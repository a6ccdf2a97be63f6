"""What each web framework calls things. The logic that reads them never asks which it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symhive.model.language import words

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

Actions = tuple[tuple[str, str, str], ...]  # name, method and path, in which `{}` is the record's name


@dataclass(frozen=True, eq=False)
class Framework:
    languages: frozenset[str]
    # A file that matches none has no routes. Each starts with a literal, which makes looking cheap.
    hints: tuple[bytes, ...]
    # The calls or annotations that declare a route, each with its method or the argument that lists methods.
    verbs: Mapping[str, str | int]
    style: Literal["calls", "annotations", "rails"] = "calls"
    keeps_last_slash: bool = False  # `/` under `/users` is `/users/`

    # Calls, each on a router.
    makers: str = "(?!)"  # matches the calls and types that are routers
    customary: str = "(?!)"  # matches the names that are taken for one where nothing says otherwise
    packages: str = "(?!)"  # matches the imports that say otherwise
    groups: frozenset[str] = frozenset()  # give a router under the prefix that they are passed
    blocks: frozenset[str] = frozenset()  # hold the routes that are written in their arguments
    mounts: frozenset[str] = frozenset()  # put a router from elsewhere under a prefix
    replacing_mounts: frozenset[str] = frozenset()  # whose prefix stands in place of the router's own
    loaders: frozenset[str] = frozenset()  # give the router of the file that a string names
    decorators: frozenset[str] = frozenset()  # the verbs that stand above their handler
    regexes: frozenset[str] = frozenset()  # the verbs whose path is a regular expression
    resources: Mapping[str, Actions] = field(default_factory=dict)
    handler_at: int = -1  # among the arguments after the path
    file_prefixes: Mapping[str, str] = field(default_factory=dict)  # by custom, where nothing mounts the file

    # Annotations, on a class and its methods.
    prefixes: frozenset[str] = frozenset()
    clients: frozenset[str] = frozenset()  # mark a class that calls the routes instead of serving them
    default_path: str = ""  # where neither the class nor the method gives one
    has_absolute_paths: bool = False  # a leading `/` drops the class's prefix


def _verbs(spelling: str = "{0}", **more: str | int) -> dict[str, str | int]:
    """`spelling` formats a method in lower case, capitalised, and in upper case."""
    return {**{spelling.format(each.lower(), each.title(), each): each for each in METHODS}, **more}


_JAVASCRIPT = words("javascript typescript tsx")
EXPRESS = Framework(  # and Hono
    _JAVASCRIPT,
    hints=(rb"""\.(?:get|post|put|patch|delete|all|route)\s*\(\s*\[?["'`][/*]""", rb"Router\(", rb"Hono\b"),
    verbs=_verbs(all=ANY, on=0),
    makers=r"\b(?:express|Express|Application|I?Router|\w*Hono|createApp|createRouter)\b(?:<.*)?$",
    customary=r"app|server|routes?|\w*[rR]outer",
    packages=r"(?!src/)@?\w",
    groups=words("route basePath"),
    mounts=words("use route"),
    loaders=words("require"),
)
NEST = Framework(
    _JAVASCRIPT,
    hints=(rb"@Controller\(",),
    verbs=_verbs("{1}", All=ANY, Sse="GET"),
    style="annotations",
    prefixes=words("Controller"),
    mounts=words("setGlobalPrefix"),
)
_DECORATORS = _verbs(route="GET", api_route="GET", websocket="GET")
FLASK = Framework(  # and FastAPI
    words("python"),
    hints=(rb"@[\w.]+\.(?:%b)\(" % "|".join(_DECORATORS).encode(), rb"\.add_(?:url_rule|api_route)\("),
    verbs=_DECORATORS | {"add_url_rule": "GET", "add_api_route": "GET"},
    keeps_last_slash=True,
    makers=r"\b(?:Flask|Blueprint|FastAPI|APIRouter)$",
    customary=r"(?!mock|respx|responses)\w+",
    mounts=words("register_blueprint include_router mount"),
    replacing_mounts=words("register_blueprint"),
    decorators=frozenset(_DECORATORS),
)
GIN = Framework(
    words("go"),
    hints=(rb"\.\s*(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\s*\(", rb"gin-gonic/gin"),
    verbs=_verbs("{2}", Any=ANY, Handle=0, Match=0),
    keeps_last_slash=True,
    makers=r"\bgin\.(?:New|Default|Engine|RouterGroup|IRouter|IRoutes)$",
    customary=r"r|g|app|api|v\d|\w*(?:[rR]outer|[gG]roup|[eE]ngine)",
    groups=words("Group"),
)
NET_HTTP = Framework(
    words("go"),
    hints=(rb"\.\s*Handle(?:Func)?\s*\(",),
    verbs={"Handle": ANY, "HandleFunc": ANY},
    keeps_last_slash=True,
    makers=r"\bhttp\.(?:New)?ServeMux$",
    customary=r"\w+",
    mounts=words("StripPrefix"),
)
DJANGO = Framework(
    words("python"),
    hints=(rb"\.urls import[\w\s,(]{0,200}?\b(?:path|re_path|url)\b", rb"Router\("),
    verbs=dict.fromkeys(("path", "re_path", "url"), ANY),
    keeps_last_slash=True,
    makers=r"\b(?:Default|Simple)Router$",
    customary=r"\w*router",
    blocks=words("path re_path url"),
    mounts=words("path re_path url"),
    loaders=words("include"),
    regexes=words("re_path url register"),
    resources={"register": (("", ANY, "/"), ("", ANY, "<pk>/"))},
    handler_at=0,
)
SPRING = Framework(
    words("java kotlin"),
    hints=(rb"@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b",),
    verbs=_verbs("{1}Mapping", RequestMapping=ANY),
    style="annotations",
    keeps_last_slash=True,
    prefixes=words("RequestMapping"),
    clients=words("FeignClient"),
)
ASP_NET_CONTROLLERS = Framework(
    words("csharp"),
    hints=(rb"Http(?:Get|Post|Put|Patch|Delete|Head|Options)\b", rb"Route\("),
    verbs=_verbs("Http{1}", Route=ANY),
    style="annotations",
    prefixes=words("Route RoutePrefix"),
    default_path="[controller]/[action]",
    has_absolute_paths=True,
)
ASP_NET = Framework(
    words("csharp"),
    hints=(rb"\.Map(?:Get|Post|Put|Patch|Delete|Methods)\(",),
    verbs=_verbs("Map{1}", MapMethods=1),
    makers=r"\b(?:Build|WebApplication|IEndpointRouteBuilder|RouteGroupBuilder)$",
    customary=r"\w+",
    groups=words("MapGroup"),
)
_API_ACTIONS = (
    ("index", "GET", ""), ("store", "POST", ""), ("show", "GET", "{{{}}}"),
    ("update", "PUT", "{{{}}}"), ("update", "PATCH", "{{{}}}"), ("destroy", "DELETE", "{{{}}}"),
)  # fmt: skip
LARAVEL = Framework(
    words("php"),
    hints=(rb"Route::", rb"\$router->"),
    verbs=_verbs(any=ANY, match=0, view="GET", redirect=ANY),
    customary=r"Route|\$?router",
    groups=words("prefix"),
    blocks=words("group"),
    mounts=words("group"),
    loaders=words("base_path"),
    resources={
        "apiResource": _API_ACTIONS,
        "resource": (*_API_ACTIONS, ("create", "GET", "create"), ("edit", "GET", "{{{}}}/edit")),
    },
    handler_at=0,
    file_prefixes={"/routes/api.php": "/api"},
)
RAILS = Framework(
    words("ruby"),
    hints=(rb"routes\.draw\b", rb"\n *resources :\w", rb"""["'], to: ["'][\w/]+#\w"""),
    verbs=_verbs(match=ANY, root="GET"),
    style="rails",
    blocks=words("namespace scope resources resource member collection controller concern"),
)
FRAMEWORKS = (EXPRESS, NEST, FLASK, DJANGO, GIN, NET_HTTP, SPRING, ASP_NET_CONTROLLERS, ASP_NET, LARAVEL, RAILS)


def frameworks_in(source: bytes, language: str) -> list[Framework]:
    return [
        each
        for each in FRAMEWORKS
        if language in each.languages and any(re.search(hint, source) for hint in each.hints)
    ]
