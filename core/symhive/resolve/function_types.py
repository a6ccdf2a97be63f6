"""What a function type takes and gives, however it is written: `(A) -> B`, `Func<A, B>`, a delegate or an interface."""

from typing import NamedTuple

from symhive.model.facts import Fact
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import FUNCTION, TUPLE
from symhive.resolve.arguments import is_required, is_variadic
from symhive.resolve.files import header_of, is_readable, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.remembering import Part
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Lambda, Named, Value, either
from symhive.snapshot.symbol import File, Symbol


class FunctionType(NamedTuple):
    parameters: tuple[Value, ...]
    result: Value


class FunctionTypes(Part):
    def of(self, value: Value, file: File) -> FunctionType | None:
        """`None`: it is not known to be a function type in this file's language."""
        library = language_in(file).library
        if isinstance(value, Instance):
            return self._of_ours(value, file)
        if not isinstance(value, Foreign):
            return None
        if value.name in library.procedures:
            return FunctionType(value.arguments, Foreign(library.procedures[value.name]))
        if value.arguments and (value.name == FUNCTION or value.name in library.callables):
            return FunctionType(value.arguments[:-1], value.arguments[-1])
        return self.of(value.arguments[0], file) if value.arguments and value.name in library.quotes else None

    def _of_ours(self, value: Instance, file: File) -> FunctionType | None:
        types, symbol = self.resolver.types, value.symbol
        is_delegate = symbol.kind == "type" and header_of(symbol).arguments
        abstract = [symbol] if is_delegate else list(filter(_is_abstract, symbol.children))
        if len(abstract) != 1:
            underlying = types.underlying(value)
            return self.of(underlying, file) if isinstance(underlying, Foreign) else None
        [method] = abstract
        given = types.arguments_by_name(value) if is_delegate else types.given_to(method, value)
        parameters = tuple(types.written(method.file, each.type, given) for each in parameters_of(method))
        return FunctionType(parameters, types.written(method.file, header_of(method).type, given))

    def passed_by(self, method: Named, position: int) -> Value:
        """One parameter of the lambda that a method takes first."""
        types = self.resolver.types
        found: list[Value] = []
        for each in method.symbols:
            for taken in parameters_of(each)[:1]:
                wanted = self.of(types.written(each.file, taken.type, types.given_to(each, method.subject)), each.file)
                found += wanted.parameters[position : position + 1] if wanted else ()
        return either(found)

    def takes_as_many(self, function: Lambda | Named, wanted: FunctionType) -> bool:
        """Whether a lambda has as many parameters as the type. One that lists none may have them implicitly."""
        if isinstance(function, Named):
            return any(self._may_take(each, function, len(wanted.parameters)) for each in function.symbols)
        file, count = function.file, len(wanted.parameters)
        fact = syntax_of(file).expressions[function.span]
        if fact.arguments is None:
            implicit = language_in(file).keywords.implicit_parameters
            return count <= len(implicit) or not implicit
        takes_tuple = count == 1 and isinstance(only := wanted.parameters[0], Foreign) and only.name == TUPLE
        return count == len(scopes_of(file).parameters(fact.arguments)) or takes_tuple

    def _may_take(self, function: Symbol, named: Named, count: int) -> bool:
        """An instance's method that is named on its class takes the instance too."""
        if function.kind not in CALLABLE_KINDS or is_readable(function):
            return True
        listed = parameters_of(function)
        most = len(listed) + (isinstance(named.subject, Named) and "static" not in function.modifiers)
        least = sum(map(is_required, self.resolver.calls.filled_by_arguments(function)))
        return least <= count and (count <= most or any(map(is_variadic, listed)))

    def result(self, function: Lambda, wanted: Value) -> Value:
        """What calling a lambda gives. Unlike a mere call, this tells an `async` lambda and one without a result."""
        file, library = function.file, language_in(function.file).library
        value = self.resolver.calls.invoke(function, file, None)
        if library.future and file.content.source.startswith(b"async", function.span[0]):
            name = wanted.name if isinstance(wanted, Foreign) else ""  # it gives whichever awaitable is wanted
            return Foreign(name if name in library.awaitables else library.future, (value,))
        gives_nothing = (
            value is UNKNOWN and library.void and _lacks_result(file, syntax_of(file).expressions[function.span])
        )
        return Foreign(library.void) if gives_nothing else value


def _is_abstract(symbol: Symbol) -> bool:
    return symbol.kind == "method" and symbol.definition.body_start == symbol.definition.end


def _lacks_result(file: File, function: Fact) -> bool:
    """Whether its body is a block that returns no value. One that throws might stand for any result."""
    syntax, body = syntax_of(file), function.body
    if body is None or not syntax.code.startswith(b"{", body[0]):
        return False
    return not syntax.within("return", body) and syntax.code.find(b"throw", *body) < 0
