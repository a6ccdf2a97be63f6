"""Fastify, whose plug-ins are functions that are given a router."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Fastify(CalledRoutes):
    framework = Framework(
        words("javascript typescript tsx"),
        hints=("astify",),
        verbs=verbs(all=ANY, route=ANY),
        precedence=1,
        makers=r"\b(?:[fF]astify|FastifyInstance)\b(?:<.*)?$",
        customary=r"fastify|app|server|instance|scope|api|child|f",
        packages=r"(?!src/)@?\w",
        callbacks=words("register"),
        loaders=words("require import"),
        binders=words("bind"),
    )
