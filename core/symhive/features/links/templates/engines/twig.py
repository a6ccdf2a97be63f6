"""Twig, which is Jinja for PHP."""

from dataclasses import replace

from symhive.features.links.templates.engine import Registrar
from symhive.features.links.templates.engines.jinja import JINJA
from symhive.features.links.templates.expressions import Role
from symhive.features.links.templates.getters import getters_of, read_as
from symhive.features.links.templates.patterns import ITEM, NAME
from symhive.model.language import words


def _registrars(role: Role, kind: str) -> tuple[Registrar, ...]:
    named = r"""\( (?:name :)? ["'](?P<name>\w+)["']"""
    method = r"""(?:\[ (?:\$this|self :: class) , ["']|\$this -> )(?P<value>\w+)"""
    return (
        Registrar(role, f"Twig{kind}", rf"new\s Twig{kind} {named} , {method}"),
        Registrar(role, f"AsTwig{kind}", rf"#\[ AsTwig{kind} {named}"),
    )


TWIG = replace(
    JINJA,
    languages=words("php"),
    endings=(".twig",),
    recognises=lambda path, text: True,
    pair=rf"""(?P<name>{NAME})["']? : (?P<value>{ITEM})""",
    provided=lambda graph, renderer, name: None,
    registrars=(*_registrars(Role.FILTER, "Filter"), *_registrars(Role.NAME, "Function")),
    defined_as=lambda name: (*getters_of(name), name),
    read_as=read_as,
    naming_calls=True,
)
