"""Gin."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Gin(CalledRoutes):
    framework = Framework(
        words("go"),
        hints=(r"\. (?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) \(", "gin-gonic/gin"),
        verbs=verbs("{2}", Any=ANY, Handle=0, Match=0),
        keeps_last_slash=True,
        makers=r"\bgin\.(?:New|Default|Engine|RouterGroup|IRouter|IRoutes)$",
        customary=r"r|g|app|api|v\d|\w*(?:[rR]outer|[gG]roup|[eE]ngine)",
        groups=words("Group"),
        instance_method="ServeHTTP",
    )
