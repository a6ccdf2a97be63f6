"""Fastify, whose plug-ins are functions that are given a router."""

import posixpath
import re

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.written import FrameworkCall
from symhive.model.language import words

_STRING = re.compile(r"""["'`]([^"'`]*)["'`]""")
_PREFIX = re.compile(rf"\bprefix:{_STRING.pattern}")


def _autoloaded(path: str, calls: list[FrameworkCall]) -> str:
    """`register(autoload, {dir})` serves each file under the folders that lead to it. `_id` is a parameter."""
    for call in calls:
        if parts := _STRING.findall(call.text(call.labelled("dir"))):
            root = posixpath.normpath("/".join((posixpath.dirname(call.file.path) or ".", *parts))) + "/"
            if path.startswith(root):
                folders = re.sub(r"(?<![^/])_", ":", posixpath.dirname(path.removeprefix(root)))
                return "/".join((*_PREFIX.findall(call.tight(call.labelled("options"))), folders))
    return ""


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
        file_prefix=_autoloaded,
        loaders=words("require import"),
        binders=words("bind"),
    )
