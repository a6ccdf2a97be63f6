"""Laravel."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.names import Naming, Placing, Spell
from symhive.model.language import words

_API_ACTIONS = (
    ("index", "GET", ""), ("store", "POST", ""), ("show", "GET", "{{{}}}"),
    ("update", "PUT", "{{{}}}"), ("update", "PATCH", "{{{}}}"), ("destroy", "DELETE", "{{{}}}"),
)  # fmt: skip


def _namespaces(placing: Placing, spell: Spell) -> tuple[str, ...]:
    site = placing.mount or placing.maker
    return (_NAMING.given(site, spell) if site and site.name == "group" else "",)


_NAMING = Naming(labels=("as",), calls=("name", "as"), namespaces=_namespaces)


class Laravel(CalledRoutes):
    framework = Framework(
        words("php"),
        hints=(r"Route ::", r"\$router ->"),
        verbs=verbs(any=ANY, match=0, view="GET", redirect=ANY),
        naming=_NAMING,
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
        file_prefix=lambda path, calls: "/api" if f"/{path}".endswith("/routes/api.php") else "",
        class_method="__invoke",
        class_mark="class",
        class_and_method=r"""["'](?:[\w\\]*\\)?(\w+)@(\w+)["']""",
        controller_call="controller",
    )
