"""Echo, whose routes name their middleware after their handler."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Echo(CalledRoutes):
    framework = Framework(
        words("go"),
        hints=("labstack/echo",),
        verbs=verbs("{2}", Any=ANY, Add=0, Match=0),
        precedence=2,
        keeps_last_slash=True,
        makers=r"\becho\.(?:New|Echo|Group)$",
        customary=r"e|g|app|api|v\d|\w*(?:[rR]outer|[gG]roup|[eE]cho)",
        groups=words("Group"),
        handler_at=0,
    )
