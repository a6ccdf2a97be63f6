"""`begin()` and `begin() const` are overloads, which the receiver chooses between."""

import re

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import Form, follows, last_step, receiver_end
from symhive.resolve.files import header_of, scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import Named, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

CONST = "const"
_AFTER_PARAMETERS = re.compile(rb"\s*const\b")
_HAS_CONST = re.compile(rb"\bconst\b")
_TYPE_ARGUMENTS = re.compile(rb"(?s)<.*>")
_CONST_POINTEE = re.compile(rb"\bconst\b[^*]*\*|<\s*const\b|const_")


def qualifier_of(method: Symbol) -> str:
    listed = header_of(method).arguments
    return CONST if listed and _AFTER_PARAMETERS.match(syntax_of(method.file).code, listed[1]) else ""


def qualifier_of_receiver(ask: Questions, file: File, call: Fact) -> str | None:
    """`None`: we cannot tell."""
    is_const = _is_const_before(ask, file, call.span[0])
    return None if is_const is None else CONST * is_const


def _is_const_before(ask: Questions, file: File, member: int) -> bool | None:
    """Whether the object is const from which the member at this offset is read."""
    syntax = syntax_of(file)
    end, is_pointer = receiver_end(syntax, member), follows(syntax, member, b"->")
    step = last_step(syntax, end) if end else None
    if not end or not step or follows(syntax, member, b"::") or syntax.text((step.start, end)) == "this":
        around = file.symbol_at(member)
        return bool(qualifier_of(around)) if around and around.kind == "method" else None
    if step.fact and step.fact.generics and syntax.text(step.fact.span).endswith("_cast"):
        return bool(_HAS_CONST.search(syntax.code, *step.fact.generics))
    if step.fact and step.fact.form == "call":
        functions = symbols_of(ask.callee(file, step.fact))
        called = {_is_declared_const(each.file, header_of(each), is_pointer) for each in functions}
        return called.pop() if len(called) == 1 else None
    return _is_const_variable(ask, file, (step.start, end), is_pointer) if step.form is Form.NAME else None


def _is_const_variable(ask: Questions, file: File, name: Span, is_pointer: bool) -> bool | None:
    syntax, scopes = syntax_of(file), scopes_of(file)
    declared = scopes.declared(syntax.text(name)) if receiver_end(syntax, name[0]) is None else {}
    nearest = next((declared[each] for each in scopes.at(name[0]).outwards() if each in declared), None)
    if nearest and nearest.bindings:
        return _is_declared_const(file, nearest.bindings[0].fact, is_pointer)
    found = ask.denoted(file, name, Want.VALUE)
    if not isinstance(found, Named):
        return None
    variable = found.symbols[0]
    is_const = _is_declared_const(variable.file, header_of(variable), is_pointer)
    is_part = variable.kind == "field" and not is_pointer and {"mutable", "static"}.isdisjoint(variable.modifiers)
    is_reference = follows(syntax_of(variable.file), variable.definition.name_start, b"&")
    return _is_const_before(ask, file, name[0]) if is_const is False and is_part and not is_reference else is_const


def _is_declared_const(file: File, declaration: Fact, is_pointer: bool) -> bool | None:
    """By the words from its type up to its name. With `is_pointer`, the question is about what it points to."""
    syntax = syntax_of(file)
    if declaration.type is None:
        return None
    start, end = declaration.type
    written = (
        b"const " * follows(syntax, start, b"const") + syntax.code[start : max(end, syntax.name_start(declaration))]
    )
    if not is_pointer:
        written = _TYPE_ARGUMENTS.sub(b"", written)
    if (_CONST_POINTEE if is_pointer else _HAS_CONST).search(written):
        return True
    return None if b"auto" in written else False
