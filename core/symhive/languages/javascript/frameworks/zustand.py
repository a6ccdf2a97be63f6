"""Zustand's stores: the hook, its selectors, `getState`, and the `get` of the function that makes the state.

A store and its state are both `Foreign`. The state's arguments are the object that is written and its declared type.
"""

import re

from symhive.languages.declarations import argument, called_name, initialiser_of
from symhive.model.facts import Fact, Span
from symhive.model.language import words
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.limits import CONSTRUCT_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Lambda, Named, Value, Want, following, symbols_of
from symhive.snapshot.symbol import File, Symbol

_MODULE = "zustand"
_MAKERS = words("create createStore createWithEqualityFn")
_TAKE_STORE = words("useStore useStoreWithEqualityFn")
# What may stand between `create` and the function that makes the state: type arguments and middleware.
_UP_TO_FUNCTION = re.compile(rb"(?:<[^;]*?>)?\s*(?:\(\s*\)\s*)?\((?:\s*\w+\s*(?:<[^;()]*>)?\()*\s*")
_NAMED_AS_STORE = re.compile(r"use\w*Store")
_SLICE = re.compile(rb"\s*:\s*StateCreator\s*<\s*([\w &]+)")


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    if _is_maker(file, call, callee):
        store = Foreign("Store", (_state(ask, file, call),), module=_MODULE)
        return store if ask.arguments(file, call) else Foreign(FUNCTION, (store,))
    if isinstance(callee, Foreign) and callee.name in ("getState", "getInitialState") and callee.subject:
        return _state_of(callee.subject)
    if isinstance(callee, Foreign) and callee.name == "useShallow" and (selector := argument(file, call, 0)):
        return ask.held(file, selector)
    state, selector = _read_by(ask, file, call, callee)
    return state if state is None or selector is None else ask.invoke(ask.held(file, selector), file, None)


def _read_by(ask: Questions, file: File, call: Fact, callee: Value) -> tuple[Value | None, Span | None]:
    """The state that a call of a store's hook reads, and its selector."""
    if isinstance(callee, Foreign) and callee.name in _TAKE_STORE and (store := argument(file, call, 0)):
        return _state_of(ask.held(file, store)), argument(file, call, 1)
    is_variable = isinstance(callee, Named) and callee.symbols[0].kind in ("variable", "constant")
    state = _state_of(ask.settle(callee) if is_variable else callee)
    return state, argument(file, call, 0) if state else None


def _is_maker(file: File, call: Fact, callee: Value) -> bool:
    is_imported = isinstance(callee, Foreign) and callee.module.partition("/")[0] == _MODULE
    return is_imported and called_name(file, call) in _MAKERS


def _state_of(store: Value) -> Value | None:
    is_store = isinstance(store, Foreign) and (store.name, store.module) == ("Store", _MODULE)
    return following(store, store.arguments[0]) if isinstance(store, Foreign) and is_store else None


def _function_of(file: File, maker: Fact) -> Fact | None:
    """The function that makes the state."""
    syntax = syntax_of(file)
    before = _UP_TO_FUNCTION.match(syntax.code, maker.span[1], maker.span[1] + CONSTRUCT_BYTES)
    return next(iter(syntax.within("lambda", (before.end(), before.end() + 1))), None) if before else None


def _state(ask: Questions, file: File, maker: Fact) -> Value:
    function = _function_of(file, maker)
    written = ask.invoke(Lambda(file, function.span), file, None) if function else UNKNOWN
    return Foreign("State", (written, *ask.type_arguments(file, maker)[:1]), module=_MODULE)


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    """An action is the function that is written, and also the member of the type that declares it."""
    if not isinstance(receiver, Foreign) or (receiver.name, receiver.module) != ("State", _MODULE):
        return None
    written, declared = (ask.our_member(each, name, want) for each in (*receiver.arguments, UNKNOWN)[:2])
    if isinstance(written, Named) and written.symbols[0].kind in CALLABLE_KINDS:
        is_by_key = written.symbols[0].kind == "function"
        return Named((*written.symbols, *symbols_of(declared)), indirect=is_by_key, sure=written.sure)
    return declared or written


def held(ask: Questions, variable: Symbol, subject: Value | None) -> Value | None:
    """Projects often wrap `create` in a function of their own. The name then suggests a store with these methods."""
    if variable.kind != "variable" or not _NAMED_AS_STORE.fullmatch(variable.name) or not variable.children:
        return None
    call = initialiser_of(variable)
    if call is None or not isinstance(ask.callee(variable.file, call), Named):
        return None
    return Foreign("Store", (Foreign("State", (Instance(variable),), module=_MODULE),), module=_MODULE, sure=False)


def parameter(ask: Questions, file: File, fact: Fact) -> Value | None:
    """A selector is given the state, and the function that makes the state is given `get`."""
    scopes = scopes_of(file)
    function = scopes.at(fact.span[0]).fact
    if function is None or function.form != "lambda" or fact.type:
        return None
    if syntax_of(file).text(fact.span) == "get":
        state = _made_by(ask, file, function)
        return state and Foreign(FUNCTION, (state,))
    call = ask.call_taking(file, function.span)
    if call and called_name(file, call) == "useShallow" and (around := ask.argument_around(file, call.span[0])):
        call = ask.call_taking(file, around)
    is_hook = call is not None and called_name(file, call).startswith("use")
    return _read_by(ask, file, call, ask.callee(file, call))[0] if call and is_hook else None


def _made_by(ask: Questions, file: File, function: Fact) -> Value | None:
    """The state that a function makes, for a store or as one slice of it."""
    syntax, start = syntax_of(file), function.span[0]
    for call in reversed(syntax.within("call", (max(start - CONSTRUCT_BYTES, 0), start))):
        if _function_of(file, call) is function and _is_maker(file, call, ask.callee(file, call)):
            return _state(ask, file, syntax.calls[call.span[0]])
    around = file.symbol_at(start)
    if around and (declared := _SLICE.match(syntax.code, around.definition.name_start + len(around.name.encode()))):
        written = ask.invoke(Lambda(file, function.span), file, None)
        return Foreign("State", (written, ask.written_type(file, declared.span(1))), module=_MODULE)
    store = around and held(ask, around, None)
    return _state_of(store) if store else None


ZUSTAND = Framework(member=member, result=result, held=held, parameter=parameter)
