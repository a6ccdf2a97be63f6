"""How well a value suits the type of a parameter. `ranking.py` weighs the answers against each other."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import FUNCTION, LIST
from symhive.resolve.arguments import is_required, is_variadic
from symhive.resolve.files import header_of, is_readable, language_in, parameters_of
from symhive.resolve.function_types import FunctionType
from symhive.resolve.remembering import Part
from symhive.resolve.standard_library import Library
from symhive.resolve.values import NULL, UNKNOWN, Foreign, Instance, Lambda, Named, TypeParameter, Value
from symhive.snapshot.symbol import File, Symbol

# The scores, best first. A base or a conversion loses one point for each step that it takes.
EXACT = 100
GENERIC = 99  # a type parameter, in a language where that beats every conversion
INHERITS = 98
CONVERTS = 60
EVIDENT = 30  # from here up the value is known to fit; below, it only might
KINDRED = 12  # two types from one outside package
MAY_INHERIT = 11  # a type whose bases we cannot see
PLAUSIBLE = 10  # a known type, for a parameter that takes anything
UNLIKELY = 7  # the type arguments are from different outside packages
FUNCTION_FITS = 6  # a function for a function type
UNTOLD = 5
UNRELATED = 4  # two types of the standard library, of which neither extends the other
IMPOSSIBLE = -10_000
_DEEPER = 1024  # how much less a type argument's own arguments weigh


class Fit(NamedTuple):
    score: int
    detail: float = 0  # tells equal scores apart: by type arguments, constraints or a lambda's result
    is_open: bool = False  # the detail rests on something unknown
    is_proven: bool = False  # all its type arguments are known to fit

    @property
    def is_known(self) -> bool:
        return self.score >= EVIDENT or self.score == FUNCTION_FITS


class Suiting(Part):
    def fit(self, value: Value, expected: Value, file: File, converts: bool = True) -> Fit:
        """By the rules of this file's language. `converts`: a conversion that a class declares may be called."""
        return max(self._fit(each, option, file, converts) for each in value.options for option in expected.options)

    def with_result(self, function: Lambda, expected: Value) -> Fit:
        """Like `fit`, but it reads what the lambda returns."""
        file, function_types = function.file, self.resolver.function_types
        fit, wanted = self.fit(function, expected, file), function_types.of(expected, file)
        if fit.score != FUNCTION_FITS or wanted is None:
            return fit
        return self._by_result(function_types.result(function, wanted.result), wanted.result, file, converts=True)

    def _by_result(self, result: Value, wanted: Value, file: File, converts: bool) -> Fit:
        void = Foreign(language_in(file).library.void)
        if not result.sure:
            return Fit(FUNCTION_FITS, is_open=True)
        if wanted == void:  # any result can be dropped, but an overload that uses it is preferred
            return Fit(FUNCTION_FITS, EXACT if result == void else UNRELATED, result is UNKNOWN)
        inner = Fit(IMPOSSIBLE) if result == void and void.name else self._argument_fit(result, wanted, file, converts)
        return inner if inner.score == IMPOSSIBLE else _around(FUNCTION_FITS, [inner])

    def _of_named(self, function: Symbol, subject: Value | None, wanted: FunctionType, file: File) -> Fit:
        """A function that is passed by its name, by the types that it declares."""
        types, listed, header = self.resolver.types, parameters_of(function), header_of(function)
        if function.kind not in CALLABLE_KINDS or is_readable(function):
            return Fit(FUNCTION_FITS, is_open=True)
        if len(listed) != len(wanted.parameters) or any(map(is_variadic, listed)):
            may_take = self.resolver.function_types.takes_as_many(Named((function,), subject), wanted)
            return Fit(FUNCTION_FITS, is_open=True) if may_take else Fit(IMPOSSIBLE)
        given = types.given_to(function, subject)
        for passed, parameter in zip(wanted.parameters, listed, strict=True):
            known = (passed.taken or UNKNOWN) if isinstance(passed, TypeParameter) else passed
            if self.fit(known, types.written(function.file, parameter.type, given), file).score == IMPOSSIBLE:
                return Fit(IMPOSSIBLE)
        result = UNKNOWN if types.generics(function) else types.written(function.file, header.type, given)
        language = language_in(file)
        void = Foreign(language.library.void)
        if language.calling.generics_are_exact and wanted.result == void != result and _is_evident(result):
            return Fit(IMPOSSIBLE)  # there, only a lambda's result can be dropped
        return self._by_result(result, wanted.result, file, converts=False)

    def _fit(self, value: Value, expected: Value, file: File, converts: bool) -> Fit:
        library = language_in(file).library
        if library.synonyms:
            value, expected = _by_usual_name(value, library), _by_usual_name(expected, library)
        if isinstance(expected, TypeParameter):
            return self._for_type_parameter(value, expected, file)
        if _is_top(value, library) or (isinstance(value, TypeParameter) and not value.bounds):
            if _is_top(expected, library):
                return Fit(EXACT if isinstance(value, Foreign) else PLAUSIBLE)
            return Fit(PLAUSIBLE if expected is UNKNOWN else IMPOSSIBLE)
        if isinstance(value, TypeParameter):
            return min(Fit(INHERITS), max(self.fit(each, expected, file) for each in value.bounds))
        if isinstance(value, Foreign) and _is_top(expected, library):
            accepting = library.conversions.get(value.name, ())
            if library.top in accepting:  # boxing to the top type beats unboxing
                return Fit(CONVERTS - accepting.index(library.top))
        if not isinstance(expected, Instance | Foreign) or _is_top(expected, library):
            return Fit(PLAUSIBLE if _is_evident(value) else UNTOLD)
        if value is NULL:
            return Fit(IMPOSSIBLE if _is_primitive(expected, library) and not expected.is_optional else UNTOLD)
        if not value.sure:  # a type that we cannot see, such as `Rows::iterator`, still fits itself
            return Fit(EXACT if isinstance(value, Foreign) and value.name and value == expected else UNTOLD)
        if isinstance(value, Named) and "singleton" in value.symbols[0].definition.tags:
            value = Instance(value.symbols[0])
        if isinstance(value, Lambda | Named):
            return self._of_function(value, expected, file)
        if isinstance(value, Instance):
            fit = self._of_instance(value, expected, file)
        elif isinstance(value, Foreign):
            fit = self._of_foreign(value, expected, file)
        else:
            return Fit(UNTOLD)
        if fit.score == IMPOSSIBLE and converts and self._may_convert(value, expected, library):
            return Fit(UNTOLD)
        if fit.score != EXACT or value.is_optional == expected.is_optional:
            return fit
        differs = language_in(file).typing.optional_differs
        needs_cast = value.is_optional and differs and differs(expected, False)  # as from `int?` to `int`
        return Fit(UNRELATED) if needs_cast else fit._replace(score=INHERITS)

    def _for_type_parameter(self, value: Value, expected: TypeParameter, file: File) -> Fit:
        calling = language_in(file).calling
        narrowness = expected.is_optional + (0 if calling.generics_are_exact else len(expected.constraints))
        if not (_is_evident(value) or isinstance(value, TypeParameter)):
            return Fit(UNTOLD, narrowness, is_open=bool(narrowness))
        if not calling.meets(value, expected.constraints):
            return Fit(IMPOSSIBLE)
        if not calling.generics_are_exact:
            fits = (self.fit(value, each, file) for each in expected.bounds)
            return min(fits, default=Fit(PLAUSIBLE, narrowness))
        ours = (each for each in expected.bounds if isinstance(each, Instance))  # a library's bounds we cannot check
        if any(self.fit(value, each, file).score == IMPOSSIBLE for each in ours):
            return Fit(IMPOSSIBLE)
        if expected.taken is not None and _is_evident(expected.taken) and _is_evident(value):
            return max(Fit(UNRELATED), min(Fit(GENERIC), self.fit(value, expected.taken, file)))
        return Fit(GENERIC, narrowness)

    def _of_function(self, value: Lambda | Named, expected: Instance | Foreign, file: File) -> Fit:
        language, function_types = language_in(file), self.resolver.function_types
        if isinstance(expected, Instance) and expected.symbol.kind in ("class", "enum"):
            return Fit(IMPOSSIBLE)
        if isinstance(value, Lambda) and isinstance(expected, Instance) and _refuses_lambdas(expected.symbol):
            return Fit(IMPOSSIBLE)
        if (wanted := function_types.of(expected, file)) is None:
            is_listed = isinstance(expected, Foreign) and expected.name in language.library.supertypes
            return Fit(IMPOSSIBLE if is_listed or _is_closed(expected, language.library) else UNTOLD)
        if language.calling.exact_arguments and not function_types.takes_as_many(value, wanted):
            return Fit(IMPOSSIBLE)
        if language.calling.exact_arguments and isinstance(value, Named):
            return max(self._of_named(each, value.subject, wanted, file) for each in value.symbols)
        return Fit(FUNCTION_FITS, is_open=True)

    def _of_instance(self, value: Instance, expected: Instance | Foreign, file: File) -> Fit:
        library, ancestry = language_in(file).library, [value, *self.resolver.hierarchy.ancestry(value)]
        for distance, base in enumerate(ancestry):
            if isinstance(base, Instance) and isinstance(expected, Instance):
                if self.resolver.types.is_same(base.symbol, expected.symbol):
                    return self._with_arguments(INHERITS - distance if distance else EXACT, base, expected, file)
            elif isinstance(base, Foreign) and isinstance(expected, Foreign):
                lineage = (base.name, *library.supertypes.get(base.name, ()))
                if expected.name in lineage:  # further than any base of ours, which may extend it
                    score = INHERITS - len(ancestry) - distance - lineage.index(expected.name)
                    return self._with_arguments(score, base, expected, file)
        if isinstance(expected, Foreign) and expected.name in library.supertypes.get(value.symbol.kind, ()):
            return Fit(CONVERTS)
        has_foreign_base = any(isinstance(each, Foreign) for each in ancestry)
        may_inherit = has_foreign_base and isinstance(expected, Foreign) and not _is_closed(expected, library)
        return Fit(MAY_INHERIT if may_inherit else IMPOSSIBLE)

    def _of_foreign(self, value: Foreign, expected: Instance | Foreign, file: File) -> Fit:
        library = language_in(file).library
        is_kindred = isinstance(expected, Foreign) and value.module and value.module == expected.module
        if not _is_evident(value):
            return Fit(KINDRED if is_kindred else UNTOLD)
        if isinstance(expected, Instance):
            return Fit(IMPOSSIBLE)
        if value.name == expected.name:
            if _are_strangers(value, expected):
                return Fit(MAY_INHERIT)
            is_primitive = value.name == LIST and any(_is_primitive(each, library) for each in value.arguments)
            fit = self._with_arguments(EXACT, value, expected, file)
            is_converted = not fit.is_open and fit.detail < GENERIC
            return Fit(IMPOSSIBLE) if library.top and is_primitive and is_converted else fit  # `int[]` is no `long[]`
        for accepting in library.supertypes.get(value.name, ()), library.conversions.get(value.name, ()):
            if expected.name in accepting:
                return self._with_arguments(CONVERTS - accepting.index(expected.name), value, expected, file)
        if _is_closed(value, library) or _is_closed(expected, library):
            return Fit(IMPOSSIBLE)
        if value.name in library.supertypes and expected.name in library.supertypes:
            return Fit(UNRELATED)
        return Fit(KINDRED if is_kindred else MAY_INHERIT)

    def _with_arguments(self, score: int, value: Instance | Foreign, expected: Instance | Foreign, file: File) -> Fit:
        """Refines the score of two types that fit, by their type arguments."""
        if len(value.arguments) != len(expected.arguments):
            return self._with_other_arity(score, value, expected, file)
        inner = [self._type_argument_fit(a, b, file) for a, b in zip(value.arguments, expected.arguments, strict=True)]
        if any(each.score == IMPOSSIBLE for each in inner):
            return Fit(IMPOSSIBLE)
        pairs = zip(inner, value.arguments, expected.arguments, strict=True)
        is_unlikely = any(fit.score == MAY_INHERIT and _are_strangers(a, b) for fit, a, b in pairs)
        return Fit(UNLIKELY) if is_unlikely else _around(score, inner)

    def _with_other_arity(self, score: int, value: Instance | Foreign, expected: Instance | Foreign, file: File) -> Fit:
        """The arguments may be unknown or left out. In some languages `Task` and `Task<T>` are also two types."""
        language = language_in(file)
        if score == EXACT and isinstance(value, Foreign) and language.calling.exact_arguments:
            is_function = self.resolver.function_types.of(value, file) is not None
            if is_function and (language.typing.overloads_types or (value.arguments and expected.arguments)):
                return Fit(IMPOSSIBLE)
            if language.typing.overloads_types:
                return Fit(UNRELATED if expected.arguments else INHERITS)
        return Fit(score, is_open=bool(expected.arguments))

    def _type_argument_fit(self, value: Value, expected: Value, file: File) -> Fit:
        """Variance is not read, so a type argument only fails if neither type suits the other."""
        fit, language = self._argument_fit(value, expected, file, converts=False), language_in(file)
        is_boxed = fit.score == PLAUSIBLE and _is_primitive(value, language.library) and expected is not UNKNOWN
        if is_boxed and language.calling.generics_are_exact:  # `List<int>` is no `List<object>`
            return Fit(IMPOSSIBLE)
        if fit.score != IMPOSSIBLE or isinstance(expected, TypeParameter) or value.is_optional:
            return fit
        return fit if self.fit(expected, value, file, converts=False).score == IMPOSSIBLE else Fit(EVIDENT)

    def _argument_fit(self, value: Value, expected: Value, file: File, converts: bool = True) -> Fit:
        """Like `fit`, for a place where it matters whether a type is optional."""
        fit = self.fit(value, expected, file, converts)
        if value.is_optional == expected.is_optional or expected is UNKNOWN or not _is_evident(value):
            return fit
        if expected.is_optional:
            return min(fit, Fit(PLAUSIBLE, -1))
        takes_all = isinstance(expected, TypeParameter) and not expected.constraints
        return fit if takes_all or _is_top(expected, language_in(file).library) else Fit(IMPOSSIBLE)

    def _may_convert(self, value: Value, expected: Value, library: Library) -> bool:
        """Whether one of our classes declares a conversion that the compiler may call by itself."""
        members = self.resolver.members
        if library.converts_by_constructor and isinstance(value, Foreign) and isinstance(expected, Instance):
            implicit = (each for each in members.constructors(expected) if "explicit" not in each.modifiers)
            return any(listed and sum(map(is_required, listed)) <= 1 for listed in map(parameters_of, implicit))
        return any(
            isinstance(each, Instance) and members.declares_conversion(each.symbol) for each in (value, expected)
        )


def takes_anything(expected: Value, library: Library) -> bool:
    is_free = isinstance(expected, TypeParameter) and not expected.bounds
    return is_free or expected is UNKNOWN or _is_top(expected, library)


def _around(score: int, inner: Sequence[Fit]) -> Fit:
    is_open = any(each.is_open or each.score in (UNTOLD, MAY_INHERIT, KINDRED) for each in inner)
    detail = sum(each.score + each.detail / _DEEPER for each in inner)
    return Fit(score, detail, is_open, all(each.score >= EVIDENT for each in inner))


def _refuses_lambdas(wanted: Symbol) -> bool:
    return wanted.kind == "interface" and not language_in(wanted.file).calling.takes_lambda(wanted)


def _is_evident(value: Value) -> bool:
    """Whether its type is known by name."""
    if isinstance(value, Foreign):
        is_member = value.subject is not None and value.name != FUNCTION
        return value.sure and bool(value.name) and not is_member and value is not NULL
    return value.sure and isinstance(value, Instance)


def _by_usual_name(value: Value, library: Library) -> Value:
    if isinstance(value, Foreign) and value.name in library.synonyms:
        return structs.replace(value, name=library.synonyms[value.name])
    return value


def _are_strangers(one: Value, other: Value) -> bool:
    """Whether they are known to come from two different outside packages."""
    return isinstance(one, Foreign) and isinstance(other, Foreign) and "" != one.module != other.module != ""


def _is_closed(value: Value, library: Library) -> bool:
    """Whether all conversions from and to its type are known."""
    return isinstance(value, Foreign) and (value.name in library.conversions or value.name == LIST)


def _is_top(value: Value, library: Library) -> bool:
    return isinstance(value, Foreign) and value.name == library.top and _is_evident(value)


def _is_primitive(value: Value, library: Library) -> bool:
    name = value.name if isinstance(value, Foreign) else ""
    return name in library.conversions and name.islower() and name != library.string
