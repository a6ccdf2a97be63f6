"""`using Math for uint256` makes `a.max(b)` a call of `Math.max(a, b)`."""

from collections.abc import Iterator

from symhive.model.facts import Fact
from symhive.model.identifiers import words_in
from symhive.resolve.files import parameters_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, either, symbols_of
from symhive.snapshot.symbol import File, Symbol

_SHORT_NAMES = {"uint": "uint256", "int": "int256"}


def attached_function(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    receiver = ask.receiver(file, call) if ask.view.defining[name] else None
    if receiver is None or isinstance(receiver, Named) or ask.our_member(receiver, name, Want.CALL):
        return None
    passed = [receiver, *(ask.held(file, each) for each in ask.arguments(file, call))]
    attached = dict.fromkeys(_attached(ask, file, call, receiver))
    functions = [each for each in attached if len(parameters_of(each)) == len(passed)]
    exact = [each for each in functions if _takes(ask, each, passed)]
    exact = exact or [each for each in functions if _takes(ask, each, passed[:1])]
    is_sure = bool(exact) or isinstance(receiver, Instance)
    # Each stands alone, or the choice among overloads would pair the arguments with the wrong parameters.
    options = [Named((each,), sure=is_sure and receiver.sure) for each in exact or functions]
    return either(options) if options else None


def _takes(ask: Questions, function: Symbol, values: list[Value]) -> bool:
    """Whether its first parameters have just the types of these values."""
    return all(map(_is_same, values, (ask.written_type(function.file, each.type) for each in parameters_of(function))))


def _attached(ask: Questions, file: File, call: Fact, receiver: Value) -> Iterator[Symbol]:
    name = syntax_of(file).text(call.span)
    for home, directive in _directives(file, call.span[0], receiver):
        if directive.value is None or not _may_be(ask, receiver, ask.written_type(home, directive.type)):
            continue
        path = words_in(syntax_of(home).text(directive.value))
        for each in symbols_of(ask.lookup_path(home, path, directive.span[0], Want.CALL)):
            yield from ask.own_members(each, name) if each.kind == "class" else [each] * (each.name == name)


def _directives(file: File, at: int, receiver: Value) -> Iterator[tuple[File, Fact]]:
    """Those of the file and of the contract around a place, and the `global` ones beside the receiver's type."""
    for each in syntax_of(file).facts("using"):
        contract = file.symbol_at(each.span[0])
        if contract is None or contract.definition.start <= at < contract.definition.end:
            yield file, each
    if isinstance(receiver, Instance):
        syntax = syntax_of(receiver.symbol.file)
        for each in syntax.facts("using"):
            if words_in(syntax.text(each.span))[-1] == "global":
                yield receiver.symbol.file, each


def _may_be(ask: Questions, receiver: Value, extended: Value) -> bool:
    """`extended` is unknown for `*`. What a builtin such as `msg.sender` gives may be of any builtin type."""
    if extended is UNKNOWN or receiver is UNKNOWN or _is_same(receiver, extended):
        return True
    if isinstance(receiver, Instance):
        return any(_is_same(each, extended) for each in ask.ancestry(receiver))
    return isinstance(receiver, Foreign) and isinstance(extended, Foreign) and not _is_written_type(receiver)


def _is_written_type(value: Foreign) -> bool:
    return value.subject is None and value.sure and bool(value.name)


def _is_same(one: Value, other: Value) -> bool:
    if isinstance(one, Instance) and isinstance(other, Instance):
        return one.symbol == other.symbol
    if not (isinstance(one, Foreign) and isinstance(other, Foreign)):
        return False
    is_alike = _SHORT_NAMES.get(one.name, one.name) == _SHORT_NAMES.get(other.name, other.name)
    return is_alike and all(map(_is_same, one.arguments, other.arguments))
