"""Django, with the routers of its REST framework."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework
from symhive.model.language import words


class Django(CalledRoutes):
    framework = Framework(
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
        router_attributes=words("urls"),
        mounted=r"^include\(|\.urls$",
        class_views=words("as_view"),
        view_actions=words("list create retrieve update partial_update destroy"),
    )
