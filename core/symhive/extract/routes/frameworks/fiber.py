"""Fiber."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.names import Naming
from symhive.model.language import words


class Fiber(CalledRoutes):
    framework = Framework(
        words("go"),
        hints=("gofiber/fiber",),
        verbs=verbs("{1}", All=ANY, Add=0),
        precedence=2,
        naming=Naming(calls=("Name",)),
        makers=r"\bfiber\.(?:New|App|Router|Group)$",
        customary=r"app|api|v\d|\w*(?:[rR]outer?|[gG]roup)",
        groups=words("Group"),
        mounts=words("Mount Use"),
        callbacks=words("Route"),
    )
