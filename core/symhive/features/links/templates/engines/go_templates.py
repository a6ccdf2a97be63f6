"""Go's `html/template` and `text/template`."""

import re
from collections.abc import Iterator

from symhive.features.links.templates.blocks import paired
from symhive.features.links.templates.engine import Binder, Engine, Inclusion, Name, Registrar
from symhive.features.links.templates.expressions import Notation, Role
from symhive.features.links.templates.patterns import NAME, STRING, between
from symhive.model.language import words

_OPENS = r"\{\{-? "
_VALUE = r"(?P<value>(?s:.){1,500}?) -?\}\}"
_SIGN = re.compile(
    r"""\{\{-?\s*(?:(?:if|range|with|not)\s+)*(?:\$?\.[A-Za-z_]|(?:define|template|block)\s+"|end\s*-?\})"""
)
_DEFINED = re.compile(r'\{\{-?\s*define\s+"([^"]+)"')
_blocks = paired(rf"{_OPENS}(?:if|range|with|define|block)\b", rf"{_OPENS}end\b")


def _names(path: str, text: str) -> Iterator[Name]:
    below = re.split(r"(?:^|/)(?:templates?|views|tmpl)/", path)[-1]
    spellings = (*_DEFINED.findall(text), path.rpartition("/")[2], below, below.rpartition(".")[0], path)
    return map(Name, dict.fromkeys(spellings))


GO_TEMPLATES = Engine(
    words("go"),
    endings=(".html", ".tmpl", ".gohtml", ".gotmpl", ".tpl"),
    recognises=lambda path, text: "{%" not in text and _SIGN.search(text) is not None,
    ignored=r"\{\{-? /\*(?s:.)*?(?:\*/ -?\}\}|\Z)",
    code=(between(r"\{\{-?", r"-?\}\}"),),
    notation=Notation(link=r"\.", variable=rf"\$\w*+|{NAME}", literal=rf"{STRING}|`[^`]*`", has_subject=True),
    binders=(
        Binder(rf"{_OPENS}range\s (?:\$\w+ (?:, \$\w+ )?:=)?{_VALUE}", _blocks, is_loop=True),
        Binder(rf"{_OPENS}range\s (?:\$\w+ , )?(?P<name>\$\w+) :={_VALUE}", _blocks, is_loop=True),
        Binder(rf"{_OPENS}with\s (?:\$\w+ :=)?{_VALUE}", _blocks),
        Binder(rf"{_OPENS}(?:with\s|if\s)? (?P<name>\$\w+) :={_VALUE}"),
    ),
    element="V",
    subject_names=("$",),
    names=_names,
    inclusions=(Inclusion(rf'{_OPENS}(?:template|block)\s "(?P<template>[^"]+)"\s{_VALUE}'),),
    before_name=r"(?i:template|html|render\w*) \((?:[^()]|\([^()]*\))*",
    passes_subject=True,
    registrars=(Registrar(Role.NAME, "FuncMap", r'"(?P<name>\w+)" : (?P<value>\w+(?:\.\w+)*+)(?= [,}])'),),
    naming_calls=True,
    common=words("Name Title Value Values Error String Format Path Type Text Data Release Chart Files Year"),
    builtins=words("if else range with end define template block and or not eq ne lt gt le ge len index printf"),
)
