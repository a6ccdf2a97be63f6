"""What a call reaches on a receiver, written or implied: a member that can take it, or else an extension."""

from collections.abc import Iterator

from symhive.languages.kotlin.invoking import INVOKE
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.syntax import holds
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.files import is_readable, scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, doubted, either, symbols_of
from symhive.snapshot.symbol import File, Symbol

_NOT_CALLABLE = words("String Int Long Float Double Boolean Char List Set Map int long float double boolean")


def called_on(ask: Questions, file: File, call: Fact, receiver: Value) -> Value | None:
    """`None`: nothing is known to take the call, or a property may."""
    name, subject = syntax_of(file).text(call.span), Named((), receiver)
    if not isinstance(receiver, Instance | Foreign):
        return None
    found = ask.our_member(receiver, name, Want.CALL)
    members = [each for each in symbols_of(found) if "extension" not in each.definition.tags]
    if found and not all(map(_is_function, members)) and not cannot_be_called(ask, file, call, found):
        return None

    def takes(function: Symbol) -> bool:
        return _is_function(function) and ask.may_take(function, subject, file, call)

    members = list(filter(takes, members))
    visible = ask.visible_extensions(file, name)
    extensions = [each for each in visible if ask.surely_extends(each, receiver, file) and takes(each)]
    extensions = _in_reach(ask, file, call, extensions)
    if extensions and any(ask.surely_takes(each, subject, file, call) for each in members):
        extensions = []
    if members and extensions and any(each.name == name for each in syntax_of(file).imports):
        return Named(tuple(extensions), receiver, sure=False)  # the arguments do not tell, but the import suggests it
    groups = [Named(tuple(each), receiver, sure=receiver.sure) for each in (members, extensions) if each]
    return either(groups) if groups else None


def called_on_this(ask: Questions, file: File, call: Fact, nearest: Value) -> Value | None:
    """Tries each `this` from the inside out, unless the nearest meaning of the bare name settles the call."""
    tested = [
        ask.written_type(file, each.fact.type)
        for scope, declared in scopes_of(file).declared("this").items()
        for each in declared.bindings
        # As in `when (this) { is Circle -> draw() }`, or after `this as Circle`.
        if holds(each.fact.body or (each.at, scope.end), call.span[0])
    ]
    is_member = isinstance(nearest, Foreign) or (isinstance(nearest, Named) and nearest.subject is not None)
    if _settles(ask, file, call, nearest) and not (tested and is_member):
        return None
    is_certain = True
    for receiver in dict.fromkeys([*tested, *_each_this(ask, file, call)]):
        if found := called_on(ask, file, call, receiver):
            return found if is_certain else doubted(found)
        is_certain = is_certain and receiver is not UNKNOWN and receiver.sure
    return None


def _each_this(ask: Questions, file: File, call: Fact) -> Iterator[Value]:
    """From the inside out."""
    around = scopes_of(file).at(call.span[0]).outwards()
    return (ask.this(file, at) for at in (call.span[0], *(scope.start - 1 for scope in around if scope.start)))


def _in_reach(ask: Questions, file: File, call: Fact, extensions: list[Symbol]) -> list[Symbol]:
    """An extension that is a member too needs a `this` of its class. The nearest such `this` hides the others."""
    if len({each.parent for each in extensions}) < 2:
        return extensions
    for own in _each_this(ask, file, call):
        if not isinstance(own, Instance):
            continue
        lineage = {each.symbol for each in (own, *ask.ancestry(own)) if isinstance(each, Instance)}
        if reached := [each for each in extensions if each.parent in lineage]:
            is_sure = any(ask.surely_takes(each, Named((each,)), file, call) for each in reached)
            return reached if is_sure else extensions
    return extensions


def _settles(ask: Questions, file: File, call: Fact, nearest: Value) -> bool:
    name, symbols = syntax_of(file).text(call.span), symbols_of(nearest)
    is_undeclared = isinstance(nearest, Foreign) and nearest.name == name
    if not is_undeclared and not (symbols and all(map(_is_function, symbols))):
        return not cannot_be_called(ask, file, call, nearest)
    is_local = any(each.parent and each.parent.kind in CALLABLE_KINDS for each in symbols)
    has_rivals = bool(ask.visible_extensions(file, name)) and not is_local
    return not has_rivals and (is_undeclared or any(ask.accepts(each, file, call) for each in symbols))


def cannot_be_called(ask: Questions, file: File, call: Fact, variable: Value) -> bool:
    """Whether it surely holds plain data, or a function of other parameters. It then hides no function of its name."""
    held = ask.settle(variable)
    if isinstance(held, Instance) and held.sure and held.symbol.kind == "class":
        is_open = any(isinstance(each, Foreign) for each in ask.ancestry(held)) or ask.visible_extensions(file, INVOKE)
        return not (is_open or ask.our_member(held, INVOKE, Want.CALL))
    if not isinstance(held, Foreign) or not held.sure:
        return False
    if held.name != FUNCTION:
        return held.name in _NOT_CALLABLE
    parameters = held.arguments[:-1]
    if call.body and any(isinstance(each, Foreign) and each.name in _NOT_CALLABLE for each in parameters[-1:]):
        return True
    return len(ask.arguments(file, call)) not in (len(parameters), len(parameters) + bool(held.subject))


def _is_function(symbol: Symbol) -> bool:
    return symbol.kind in CALLABLE_KINDS and not is_readable(symbol)
