"""Scala's own rules for values: `apply`, methods without brackets and the placeholder `_`."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import TYPE_CHECKING

from symhive.model.facts import Fact
from symhive.model.identifiers import words_in
from symhive.model.shard import TYPE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.limits import CONSTRUCT_BYTES
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import File

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

_PLACEHOLDER = re.compile(rb"\b_\s*\.")
_PACKAGE = re.compile(rb"\bpackage +([\w. ]+?)\s*?[;\n]")


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    callee = resolver.calls.callee(file, call)
    if isinstance(callee, Foreign) and callee.subject:
        if callee.subject.arguments and callee.name == "get":
            return resolver.libraries.fill("Option<V>" if call.arguments else "V", callee.subject, file)
        return resolver.libraries.result(callee, file, call)
    if "reference" in call.settings or "construct" in call.settings:
        return None
    for symbol in symbols_of(callee):
        is_object = symbol.kind in TYPE_KINDS and "singleton" in symbol.definition.tags
        if is_object and (applies := resolver.overloads.constructor(Instance(symbol), file, call)):
            return resolver.calls.invoke(Named(applies), file, call)
    held = resolver.variables.settle(callee) if call.arguments and _is_variable(callee) else callee
    if isinstance(held, Foreign) and held.arguments and held.name != FUNCTION:  # `items(0)`
        return resolver.libraries.fill("V", held, file)
    return None


def _is_variable(value: Value) -> bool:
    return any(each.kind in ("field", "variable") for each in symbols_of(value))


def special_name(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    if name == "_":
        return _placeholder(resolver, file, at)
    if name == "copy":  # of a case class
        return Foreign(FUNCTION, (resolver.names.own(file, at),))
    if name == "_root_":
        return Namespace("jvm", ())
    return _in_outer_packages(resolver, file, name) or _of_imported_value(resolver, file, name, at)


def special_parameter(resolver: Resolver, file: File, fact: Fact) -> Value | None:
    """The pattern of a `{ case ... }` lambda is matched against its one argument."""
    if "pattern" not in fact.settings:
        return None
    function = next(each for each in resolver.scopes_of(file).at(fact.span[0]).outwards() if each.is_function)
    return resolver.callbacks.passed(file, (function.start, function.end), 0, 1)


def _of_imported_value(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    """`import config._` opens a value."""
    scopes = resolver.scopes_of(file)
    for each in resolver.modules.imports_in(file) if resolver.view.defining[name] else ():
        if each.alias == "*" and each.end <= at < scopes.at(each.start).end:
            opened = resolver.names.path(file, words_in(each.module), each.start, Want.VALUE)
            held = resolver.variables.settle(opened)
            if isinstance(held, Instance) and (found := resolver.members.ours(held, name, Want.VALUE)):
                return found
    return None


def _placeholder(resolver: Resolver, file: File, at: int) -> Value:
    """It makes a lambda of the argument that holds it."""
    argument = resolver.callbacks.argument_around(file, at)
    if argument is None or argument[1] == at + 1:
        return UNKNOWN
    return resolver.callbacks.passed(
        file, argument, len(_PLACEHOLDER.findall(resolver.syntax_of(file).code, argument[0], at)), 1
    )


def _in_outer_packages(resolver: Resolver, file: File, name: str) -> Value | None:
    """`package a` and then `package b` open both, which `package a.b` does not."""
    clauses = [words_in(each.decode()) for each in _PACKAGE.findall(resolver.syntax_of(file).code, 0, CONSTRUCT_BYTES)]
    outer = [Namespace("jvm", path) for path in accumulate(clauses[:-1])]
    found = (resolver.modules.in_namespace(each, name, Want.VALUE) for each in reversed(outer))
    return next(filter(None, found), None)
