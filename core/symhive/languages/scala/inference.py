"""Scala's own rules for values: `apply`, methods without brackets and the placeholder `_`."""

import re
from itertools import accumulate

from symhive.model.facts import Fact
from symhive.model.identifiers import words_in
from symhive.model.shard import TYPE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.limits import CONSTRUCT_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import File

_PLACEHOLDER = re.compile(rb"\b_\s*\.")
_PACKAGE = re.compile(rb"\bpackage +([\w. ]+?)\s*?[;\n]")


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    callee = ask.callee(file, call)
    if isinstance(callee, Foreign) and callee.subject:
        if callee.subject.arguments and callee.name == "get":
            return ask.fill("Option<V>" if call.arguments else "V", callee.subject, file)
        return ask.library_result(callee, file, call)
    if "reference" in call.settings or "construct" in call.settings:
        return None
    for symbol in symbols_of(callee):
        is_object = symbol.kind in TYPE_KINDS and "singleton" in symbol.definition.tags
        if is_object and (applies := ask.constructors(Instance(symbol), file, call)):
            return ask.invoke(Named(applies), file, call)
    held = ask.settle(callee) if call.arguments and _is_variable(callee) else callee
    if isinstance(held, Foreign) and held.arguments and held.name != FUNCTION:  # `items(0)`
        return ask.fill("V", held, file)
    return None


def _is_variable(value: Value) -> bool:
    return any(each.kind in ("field", "variable") for each in symbols_of(value))


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    if name == "_":
        return _placeholder(ask, file, at)
    if name == "copy":  # of a case class
        return Foreign(FUNCTION, (ask.this(file, at),))
    if name == "_root_":
        return Namespace("jvm", ())
    return _in_outer_packages(ask, file, name) or _of_imported_value(ask, file, name, at)


def special_parameter(ask: Questions, file: File, fact: Fact) -> Value | None:
    """The pattern of a `{ case ... }` lambda is matched against its one argument."""
    if "pattern" not in fact.settings:
        return None
    function = next(each for each in scopes_of(file).at(fact.span[0]).outwards() if each.is_function)
    return ask.passed_to_lambda(file, (function.start, function.end), 0, 1)


def _of_imported_value(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """`import config._` opens a value."""
    scopes = scopes_of(file)
    for each in syntax_of(file).imports if ask.view.defining[name] else ():
        if each.alias == "*" and each.end <= at < scopes.at(each.start).end:
            opened = ask.lookup_path(file, words_in(each.module), each.start, Want.VALUE)
            held = ask.settle(opened)
            if isinstance(held, Instance) and (found := ask.our_member(held, name, Want.VALUE)):
                return found
    return None


def _placeholder(ask: Questions, file: File, at: int) -> Value:
    """The value of `_`, which makes a lambda of the argument that holds it."""
    argument = ask.argument_around(file, at)
    if argument is None or argument[1] == at + 1:
        return UNKNOWN
    return ask.passed_to_lambda(file, argument, len(_PLACEHOLDER.findall(syntax_of(file).code, argument[0], at)), 1)


def _in_outer_packages(ask: Questions, file: File, name: str) -> Value | None:
    """`package a` and then `package b` open both, which `package a.b` does not."""
    clauses = [words_in(each.decode()) for each in _PACKAGE.findall(syntax_of(file).code, 0, CONSTRUCT_BYTES)]
    outer = [Namespace("jvm", path) for path in accumulate(clauses[:-1])]
    found = (ask.in_namespace(each, name, Want.VALUE) for each in reversed(outer))
    return next(filter(None, found), None)
