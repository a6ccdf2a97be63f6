"""Variables that stand for a function which is defined elsewhere: React's `memo`, `lazy`, `connect` and their kin."""

from symhive.languages.declarations import argument, call_at, called_name
from symhive.languages.javascript.wrapped import LIKELY_WRAPPER, WRAPPERS
from symhive.model.facts import Fact, Span
from symhive.model.language import words
from symhive.model.parsed.reading import Form, items, last_step
from symhive.resolve.files import header_of, syntax_of
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Lambda, Literal, Module, Named, Value, Want, doubted, symbols_of
from symhive.snapshot.symbol import File, Symbol

_LOADERS = words("lazy dynamic loadable defineAsyncComponent")
_CURRIED = words("connect inject compose withStyles withTranslation")  # `connect(options)(Card)`


def wrapped(ask: Questions, variable: Symbol) -> Value | None:
    value = header_of(variable).value
    return _inside(ask, variable.file, value) if value else None


def _inside(ask: Questions, file: File, value: Span) -> Value | None:
    """The function in a call of a wrapper. `None`: the expression is no such call."""
    syntax = syntax_of(file)
    if call := call_at(file, value):
        given, names = argument(file, call, 0), WRAPPERS | _LOADERS
    else:
        step = last_step(syntax, value[1])
        call = call_at(file, (value[0], step.previous)) if step.form is Form.BRACKETS and step.previous else None
        given, names = next(iter(items(syntax, (step.start + 1, value[1] - 1))), None) if call else None, _CURRIED
    if call is None or given is None:
        return None
    name = called_name(file, call)
    if name not in names and not LIKELY_WRAPPER.fullmatch(name):
        return None
    found = _loaded(ask, file, given) if name in _LOADERS else _inside(ask, file, given) or _function(ask, file, given)
    return found if found is None or (name in names and _is_a_librarys(ask, file, call)) else doubted(found)


def _is_a_librarys(ask: Questions, file: File, call: Fact) -> bool:
    """The project's own wrapper may do anything with what it is given."""
    return isinstance(ask.callee(file, call), Foreign)


def _function(ask: Questions, file: File, given: Span) -> Value | None:
    meant = ask.meaning(file, given)
    if isinstance(meant, Lambda):  # as in `memo(function Card() {})`
        named = file.symbol_at(given[0])
        return Named((named,)) if named and header_of(named).span == given else None
    return meant if isinstance(meant, Named) else None


def _loaded(ask: Questions, file: File, loader: Span) -> Value | None:
    """What `() => import("./Card")` loads: the module's default export, unless the loader picks another."""
    loaded = ask.invoke(ask.held(file, loader), file, None)
    if isinstance(loaded, Foreign) and loaded.arguments:  # a promise
        loaded = loaded.arguments[0]
    found = ask.our_member(loaded, "default", Want.CALL) if isinstance(loaded, Module | Literal) else loaded
    return found if symbols_of(found) else None


WRAPPED_FUNCTIONS = Framework(wrapped=wrapped, wrappers=WRAPPERS | _LOADERS | _CURRIED)
