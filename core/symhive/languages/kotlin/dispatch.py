"""Kotlin's own rules for calls: a namesake that cannot take one is passed over."""

import re

from msgspec import structs

from symhive.languages.kotlin.invoking import INVOKE, invoked
from symhive.languages.kotlin.library import LIBRARY
from symhive.languages.kotlin.receivers import called_on, called_on_this, cannot_be_called
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.reading import Form, follows, last_step, receiver_end
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.files import header_of, is_readable, scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Lambda, Named, Value, Want, doubted, either, symbols_of
from symhive.snapshot.symbol import File

_MAKERS = words("create fromJson mock")
_CONVERSIONS = words("toInt toLong toFloat toDouble toRegex")
_CLASS = re.compile(rb"([\w.]+)\s*::\s*class\b")


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    name, at = syntax_of(file).text(call.span), call.span[0]
    if call.settings:
        return None
    if not ask.view.defining[name]:
        is_on_this = name in ("apply", "also") and ask.receiver(file, call) is None
        return ask.member_or_extension(file, ask.this(file, at), name, Want.CALL) if is_on_this else None
    found = ask.denoted(file, call.span, Want.CALL)
    if (receiver := ask.receiver(file, call)) is not None:
        if name == "toString" and _may_be_null(ask, file, at):
            return doubted(found)
        is_guess = isinstance(found, Named) and not found.sure
        is_property = all("property" in each.definition.tags for each in symbols_of(found))
        return called_on(ask, file, call, receiver) or (Foreign(name, sure=False) if is_guess and is_property else None)
    if on_this := called_on_this(ask, file, call, found):
        return on_this
    if isinstance(found, Foreign) and any(each.definition.owner and each.parent for each in file.named(name)):
        # An extension that is a member too, on a `this` that a library's lambda gives.
        return ask.member_or_extension(file, UNKNOWN, name, Want.CALL)
    if outer := _past_variable(ask, file, call, found):
        return outer
    functions = [each for each in symbols_of(found) if each.kind in CALLABLE_KINDS]
    if not functions:
        return None
    if any(ask.accepts(each, file, call) for each in functions):
        if name in LIBRARY.common_methods and _may_have_unknown_this(ask, file, at):
            return doubted(found)
        return _with_outer_namesakes(ask, file, call, found) if isinstance(found, Named) else None
    if classes := tuple(each for each in symbols_of(found) if each.kind in TYPE_KINDS):  # beside its factories
        return Named(classes)
    if all(each.parent for each in functions):  # a test is often named after the function that it calls
        return ask.without_receiver(file, ask.lookup(file, name, file.content.size, Want.CALL), at)
    return None


def _may_be_null(ask: Questions, file: File, name_start: int) -> bool:
    """On a property that may be null, `toString` is the standard library's, unless a test has ruled null out."""
    syntax = syntax_of(file)
    end = receiver_end(syntax, name_start)
    if not end or follows(syntax, name_start, b"?.") or (step := last_step(syntax, end)).form is not Form.NAME:
        return False
    properties = symbols_of(ask.denoted(file, (step.start, end), Want.VALUE))
    return any(
        (written := header_of(each).type) and syntax_of(each.file).text(written)[-1] == "?" for each in properties
    )


def _past_variable(ask: Questions, file: File, call: Fact, held: Value) -> Value | None:
    """In `fun term(term: String) = term(Text(term))`, a variable that cannot be called hides no function."""
    name, at = syntax_of(file).text(call.span), call.span[0]
    if isinstance(held, Named) and is_readable(held.symbols[0]) and cannot_be_called(ask, file, call, held):
        outer = ask.without_receiver(file, ask.lookup(file, name, file.content.size, Want.CALL), at)
        return outer if any(each.kind in CALLABLE_KINDS for each in symbols_of(outer)) else None
    is_function = isinstance(held, Named | Lambda) or (isinstance(held, Foreign) and held.name == FUNCTION)
    around = file.symbol_at(at)
    if is_function or around is None or ask.our_member(held, "invoke", Want.CALL):
        return None
    outer = ask.lookup(file, name, around.definition.name_start, Want.CALL)
    if not any(each.kind in CALLABLE_KINDS for each in symbols_of(outer)):
        return None
    outer = ask.without_receiver(file, outer, at)
    return outer if cannot_be_called(ask, file, call, held) else doubted(outer)


def _may_have_unknown_this(ask: Questions, file: File, at: int) -> bool:
    """In `launch { cancel() }`, a library may give the lambda a receiver that has such a method."""
    for scope in scopes_of(file).at(at).outwards():
        if scope.fact and scope.fact.form == "lambda":
            if ask.this_in_lambda(file, scope.fact.span) is not None:
                return False
            taker = ask.call_taking(file, scope.fact.span)
            name = taker and syntax_of(file).text(taker.span)
            is_known = name in LIBRARY.callbacks or name in LIBRARY.functions
            if taker and not is_known and not symbols_of(ask.callee(file, taker)):
                return True
    return False


def _with_outer_namesakes(ask: Questions, file: File, call: Fact, inner: Named) -> Value | None:
    """Where the arguments' types do not suit the nearest function, one from a scope further out is called."""
    name, at = inner.symbols[0].name, call.span[0]
    options, seen = [inner], set(inner.symbols)
    for scope in scopes_of(file).at(at).outwards():
        last = options[-1]
        if not scope.start or any(ask.surely_takes(each, last, file, call) for each in last.symbols):
            break
        outer = ask.without_receiver(file, ask.lookup(file, name, scope.start - 1, Want.CALL), at)
        if isinstance(outer, Named) and (fresh := [each for each in outer.symbols if each not in seen]):
            seen.update(fresh)
            options.append(structs.replace(outer, symbols=tuple(fresh)))
    if len(options) == 1:
        return None
    taking = [each for each in options if any(ask.may_take(one, each, file, call) for one in each.symbols)]
    return either(taking) if taking else None


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    """A library's `create(Api::class.java)` or `create<Api>()` gives an `Api`."""
    name = syntax_of(file).text(call.span)
    if ask.view.defining[INVOKE] and (method := invoked(ask, file, call, ask.callee(file, call))):
        return ask.invoke(method, file, call)
    if name == "toMap" and isinstance(pairs := ask.receiver(file, call), Foreign) and pairs.name not in LIBRARY.maps:
        pair = ask.fill("E", pairs, file)
        return Foreign("Map", pair.arguments if isinstance(pair, Foreign) else ())
    if name in _CONVERSIONS and not ask.view.defining[name]:
        return Foreign(name.removeprefix("to"))
    if name not in _MAKERS or symbols_of(ask.callee(file, call)):
        return None
    last = ask.arguments(file, call)[-1:]
    if named := last and _CLASS.match(syntax_of(file).code, *last[0]):
        return ask.written_type(file, named.span(1))
    return next(iter(ask.type_arguments(file, call)), None)
