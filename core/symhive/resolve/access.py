"""Whether a call may use a method. One that it may not use takes no part in the choice among overloads."""

from collections.abc import Iterator

from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.remembering import Part
from symhive.resolve.values import Instance, Named, Value
from symhive.snapshot.symbol import File, Symbol


class Access(Part):
    def allows(self, function: Symbol, subject: Value | None, file: File, at: int) -> bool:
        language = language_in(function.file)
        if not language.calling.exact_arguments:
            return True
        if isinstance(subject, Named) and language.calling.marks_static and "static" not in function.modifiers:
            return False
        visibility = language.visibility(function)
        if visibility == "public" or function.file is file:
            return True
        if language.calling.package_access and visibility != "private":
            if syntax_of(file).package == syntax_of(function.file).package:
                return True
        elif visibility == "package" or "internal" in function.modifiers:  # we do not know where a module ends
            return True
        if visibility == "protected":
            return self._is_in_heir(function, file, at)
        return visibility == "private" and self._is_in_other_part(function, file, at)

    def _is_in_heir(self, method: Symbol, file: File, at: int) -> bool:
        own, hierarchy = self.resolver.names.own(file, at, as_type=True), self.resolver.hierarchy
        around = [*_outwards(file.symbol_at(at)), *([own.symbol] if isinstance(own, Instance) else [])]
        lineage = {each for symbol in around for each in (symbol, *hierarchy.ancestors(Instance(symbol)))}
        return method.parent is None or not lineage.isdisjoint(self.resolver.members.twins(method.parent))

    def _is_in_other_part(self, method: Symbol, file: File, at: int) -> bool:
        parts = self.resolver.members.twins(method.parent) if method.parent else ()
        return any(each in parts for each in _outwards(file.symbol_at(at)))


def _outwards(symbol: Symbol | None) -> Iterator[Symbol]:
    """The types around a definition."""
    while symbol is not None:
        if symbol.definition.is_type:
            yield symbol
        symbol = symbol.parent
