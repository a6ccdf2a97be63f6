"""Jinja, whose templates are like Django's, but call methods with brackets."""

import re
from dataclasses import replace

from symhive.features.links.templates.blocks import paired
from symhive.features.links.templates.engine import Binder, Registrar
from symhive.features.links.templates.engines.django import CLOSES, DJANGO, OPENS, is_in_folder
from symhive.features.links.templates.expressions import Notation, Role
from symhive.features.links.templates.patterns import NAME, PARENTHESES

_OWN_ENDINGS = (".jinja", ".jinja2", ".j2")
_SIGN = re.compile(r"\{%[-+]?\s*(?:set|macro|from|import)\s|\{[{%][^{}\"']{0,200}\w\(")


def _recognises(path: str, text: str) -> bool:
    is_possible = "{%" in text or (is_in_folder(path, text) and not path.endswith(".component.html"))
    return path.endswith(_OWN_ENDINGS) or (is_possible and _SIGN.search(text) is not None)


JINJA = replace(
    DJANGO,
    endings=(*DJANGO.endings, *_OWN_ENDINGS),
    recognises=_recognises,
    is_last_resort=False,
    notation=Notation(filter=r"\|", keys_are_members=True),
    binders=(
        *DJANGO.binders,
        Binder(rf"{OPENS}set\s (?P<name>{NAME}(?: , {NAME})*) = (?P<value>(?s:.){{1,500}}?){CLOSES}"),
        Binder(rf"{OPENS}macro\s \w+ (?P<name>{PARENTHESES})", paired(rf"{OPENS}macro\b", rf"{OPENS}endmacro\b")),
    ),
    registrars=(
        *DJANGO.registrars,
        Registrar(
            Role.NAME,
            "template_global",
            r"""@ \w+ \. (?:app_)?template_global\b(?: \( (?:name =)? ["'](?P<name>\w+))?""",
        ),
        Registrar(
            Role.NAME, "globals", r"""\. globals \[ ["'](?P<name>\w+)["'] \] = (?P<value>\w+(?:\.\w+)*+)(?!\()"""
        ),
    ),
    naming_calls=False,
)
