"""`loadFeed(1)` calls the `operator fun invoke` of what `loadFeed` holds."""

from collections.abc import Iterator

from msgspec import structs

from symhive.base.deadline import checked
from symhive.languages.kotlin.syntax import KOTLIN
from symhive.model.facts import Fact
from symhive.model.identifiers import words_in
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.files import header_of, is_readable, scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Lambda, Named, Value, Want, following, symbols_of
from symhive.snapshot.symbol import File, Symbol, fetched

INVOKE = "invoke"


def invoked(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    if call.settings or not ask.view.defining[INVOKE]:
        return None
    if isinstance(callee, Foreign) and ask.receiver(file, call) is None:
        callee = _constructor_parameter(ask, file, call)
    called = _object_called(ask, file, call, callee)
    method = ask.our_member(called, INVOKE, Want.CALL)
    if isinstance(called, Instance) and not method:
        method = ask.member_or_extension(file, called, INVOKE, Want.CALL)
    if not isinstance(method, Named):
        return None
    taking = tuple(each for each in method.symbols if ask.may_take(each, method, file, call))
    return following(callee, ask.choose(structs.replace(method, symbols=taking), file, call)) if taking else None


def _constructor_parameter(ask: Questions, file: File, call: Fact) -> Value:
    """One that is no property still reaches the initialisers, and the lambdas in them."""
    scopes = scopes_of(file)
    declared = scopes.declared(syntax_of(file).text(call.span))
    for scope in scopes.at(call.span[0]).outwards():
        if scope in declared or scope.index >= 0:
            bindings = declared[scope].bindings if scope.is_type and scope in declared else []
            return ask.written_type(file, bindings[0].fact.type) if bindings else UNKNOWN
    return UNKNOWN


def _object_called(ask: Questions, file: File, call: Fact, callee: Value) -> Value:
    """A type stands for its companion where it has no constructor that takes the call."""
    for each in symbols_of(callee)[:1]:
        if each.kind in VALUE_KINDS:
            return ask.settle(callee)
        if "singleton" in each.definition.tags:
            return Instance(each)
        for companion in (child for child in each.children if "companion" in child.definition.tags):
            is_bare = not header_of(each).arguments and not ask.arguments(file, call)
            if each.kind == "interface" or not (is_bare or ask.constructors(Instance(each), file, call)):
                return Instance(companion)
    return callee if isinstance(callee, Instance) else UNKNOWN


def holders_of(ask: Questions, symbol: Symbol) -> dict[str, set[str] | None]:
    """The names under which an `invoke` may be called, each with the paths where it may be.

    Its object travels through *carriers*: its types, and the definitions that are declared with a carrier or made from
    one. It can be called as a carrier, or as any local variable of a file that names a carrier.
    """
    if symbol.name != INVOKE or (holder := ask.container_of(symbol)) is None:
        return {}
    types = (holder, *ask.descendants(holder))
    carriers = [each.parent if each.parent and "companion" in each.definition.tags else each for each in types]
    found: dict[str, set[str] | None] = {}
    seen: set[str] = set()
    files: dict[File, None] = {}
    for carrier in checked(carriers):
        if carrier.kind not in CALLABLE_KINDS or is_readable(carrier):
            found[carrier.name] = None
        if carrier.name not in seen:
            seen.add(carrier.name)
            naming = [each for each in ask.view.naming(carrier.name) if each.content.language == KOTLIN.name]
            files |= dict.fromkeys(naming)
            carriers += (each for file in fetched(naming) for each in file.symbols() if _carries(each, carrier.name))
    for file in fetched(list(files)):
        for name in _variables_called(ask, file):
            if (paths := found.setdefault(name, set())) is not None:
                paths.add(file.path)
    return {name: paths for name, paths in found.items() if ask.view.calling[name]}


def _carries(symbol: Symbol, carrier: str) -> bool:
    """Whether its type, or the value that its type is inferred from, names the carrier."""
    header = header_of(symbol)
    written = header.type or header.value
    return written is not None and carrier in words_in(syntax_of(symbol.file).text(written))


def _variables_called(ask: Questions, file: File) -> Iterator[str]:
    """Those that are known to hold a plain function are left out."""
    syntax, scopes = syntax_of(file), scopes_of(file)
    for call in checked(syntax.calls.values()):
        name = syntax.text(call.span)
        if name == "it" or any(each.bindings for each in scopes.declared(name).values()):
            callee = ask.callee(file, call)
            if not isinstance(callee, Lambda) and not (isinstance(callee, Foreign) and callee.name == FUNCTION):
                yield name
