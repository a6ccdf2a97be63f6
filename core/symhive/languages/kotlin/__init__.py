from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec import structs

from symhive.languages.java.accessors import accessor_names
from symhive.languages.kotlin.dispatch import special_call, special_callee
from symhive.languages.kotlin.library import LIBRARY
from symhive.languages.kotlin.mending import prepare
from symhive.model.facts import Import
from symhive.model.language import Language, words
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

_JVM_NAME = re.compile(rb'@file:\s*JvmName\("(\w+)"')


def expand_import(each: Import) -> Iterator[Import]:
    """Tells the imported name from its package."""
    package, _, name = each.module.rpartition(".")
    if each.alias == "*" or not package:
        yield each
    else:
        name = name.strip()
        name_start = each.name_start + len(each.module.encode()) - len(name.encode())
        yield structs.replace(each, module=package.strip(), name=name, alias=each.alias or name, name_start=name_start)


def sees(resolver: Resolver, file: File, symbol: Symbol) -> bool:
    """A top-level extension must be in the package or imported."""
    if "private" in symbol.modifiers:
        return False
    package, syntax = resolver.syntax_of(symbol.file).package, resolver.syntax_of(file)
    return (
        symbol.parent is not None
        or not symbol.definition.owner
        or package == syntax.package
        or any(each.module == package and each.name in ("", symbol.name) for each in syntax.imports)
    )


def file_class(file: File) -> str:
    """As Java names it: `PayKt` for `Pay.kt`."""
    renamed = _JVM_NAME.search(file.content.source)
    stem = PurePosixPath(file.path).stem
    return renamed[1].decode() if renamed else f"{stem[:1].upper()}{stem[1:]}Kt"


KOTLIN = Language(
    name="kotlin",
    queries=("kotlin/query.scm",),
    extensions=(".kt", ".kts"),
    family="jvm",
    prepare=prepare,
    expand_import=expand_import,
    sigils=b"$",  # in a string
    type_noise=re.compile(r"@[\w.]+|\b(?:suspend|out|in)\b|[\w.]+(?:<[^()]*>)?\??\.(?=\()"),
    null_names=words("null"),
    implicit_parameters=("it",),
    class_scope="methods",
    fields_apart=True,
    overloads=True,
    exact_arguments=True,
    global_names=True,
    extends_any_type=True,
    library=LIBRARY,
    file_class=file_class,
    sees=sees,
    respell=accessor_names,
    special_call=special_call,
    special_callee=special_callee,
)
