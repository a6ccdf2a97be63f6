"""Express, and Hono, whose routes are written the same way."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Express(CalledRoutes):
    framework = Framework(
        words("javascript typescript tsx"),
        hints=(r"""\. (?:get|post|put|patch|delete|all|route) \( \[? ["'`][/*]""", r"Router \(", r"Hono\b"),
        verbs=verbs(all=ANY, on=0),
        makers=r"\b(?:express|Express|Application|I?Router|\w*Hono|createApp|createRouter)\b(?:<.*)?$",
        customary=r"app|server|routes?|\w*[rR]outer",
        packages=r"(?!src/)@?\w",
        groups=words("route basePath"),
        mounts=words("use route"),
        loaders=words("require"),
        path_group="route",
        binders=words("bind"),
    )
