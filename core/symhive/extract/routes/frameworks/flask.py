"""Flask, and FastAPI, whose routes are written the same way."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import Framework, verbs
from symhive.model.language import words

_DECORATORS = verbs(route="GET", api_route="GET", websocket="GET")


class Flask(CalledRoutes):
    framework = Framework(
        words("python"),
        hints=(rb"@[\w.]+\.(?:%b)\(" % "|".join(_DECORATORS).encode(), rb"\.add_(?:url_rule|api_route)\("),
        verbs=_DECORATORS | {"add_url_rule": "GET", "add_api_route": "GET"},
        keeps_last_slash=True,
        makers=r"\b(?:Flask|Blueprint|FastAPI|APIRouter)$",
        customary=r"(?!mock|respx|responses)\w+",
        mounts=words("register_blueprint include_router mount"),
        replacing_mounts=words("register_blueprint"),
        decorators=frozenset(_DECORATORS),
        class_decorators=words("route"),
        class_views=words("as_view"),
    )
