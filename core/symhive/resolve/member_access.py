"""What `value.name` means.

A member is looked for in the value's own type, then in its bases in the language's order. If none of ours has it, the
answer says why: it is `Foreign` where the type or a base comes from outside, and `UNKNOWN` where anything could have
been added at run time. A foreign answer is `sure` only if the name cannot be ours.
"""

from functools import cache

from msgspec import structs

from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.files import best, fits, header_of, language_in, syntax_of
from symhive.resolve.members import Members
from symhive.resolve.modules import DEFAULT
from symhive.resolve.registry import all_rules
from symhive.resolve.remembering import remembered
from symhive.resolve.values import (
    NULL,
    UNKNOWN,
    Either,
    Foreign,
    InlineType,
    Instance,
    Lambda,
    Literal,
    Module,
    Named,
    Namespace,
    Super,
    Value,
    Want,
    doubted,
    either,
    following,
    symbols_of,
)
from symhive.snapshot.symbol import Symbol


@cache
def _common_methods() -> frozenset[str]:
    return frozenset[str]().union(*(each.library.common_methods for each in all_rules().values()))


class MemberAccess(Members):
    """Adds the lookup through bases, modules and literals to what `Members` knows of one type."""

    def find(self, value: Value, name: str, want: Want) -> Value:
        """The member, whether ours, foreign or unknown. For a union, the members of the types that have one."""
        if isinstance(value, Named):
            value = self.resolver.variables.settle(value)
        if isinstance(value, Either):
            having = [option for option in value.choices if not self._lacks(option, name, want)]
            return either(self.find(option, name, want) for option in having or value.choices)
        if value is UNKNOWN or value is NULL:
            return UNKNOWN
        if name.isdecimal() and len(name) < 4:
            return self.resolver.libraries.item(value, int(name))
        if found := self.ours(value, name, want):
            return found
        return following(value, self._dereferenced(value, name, want) or self._missing(value, name))

    def _lacks(self, value: Value, name: str, want: Want) -> bool:
        """Whether one option of a union is ruled out by the name. In `str | Text`, only `Text` has `stylize`."""
        if not value.sure or self.ours(value, name, want):
            return False
        if isinstance(value, Instance):
            is_open = self.resolver.hierarchy.foreign_ancestors(value) and name in _common_methods()
            return not is_open and not symbols_of(self.find(value, name, want))
        if isinstance(value, Foreign):
            return bool(value.name) and not value.module and name not in _common_methods()
        return isinstance(value, Lambda | InlineType)

    @remembered(None)
    def _dereferenced(self, value: Value, name: str, want: Want) -> Value | None:
        """A member of what the value stands in for: the object that a variable was made from, or a pointer's target."""
        if not isinstance(value, Instance):
            return None
        file = value.symbol.file
        if value.symbol.kind in VALUE_KINDS and (written := header_of(value.symbol).value):
            return self.ours(self.resolver.expressions.held(file, written), name, want)
        target = self.resolver.calls.method_result(value, language_in(file).library.dereference, file)
        return None if target is None else self.find(target, name, want)

    def ours(self, value: Value, name: str, want: Want) -> Value | None:
        """The member, if this repository defines or imports it."""
        found = self._defined(value, name, want)
        return found if found is None or isinstance(value, Foreign) else following(value, found)

    def _defined(self, value: Value, name: str, want: Want) -> Value | None:
        match value:
            case Instance():
                value = Instance(self.principal(value.symbol), value.arguments)
                member = self._inherited(value, value, name, want)
                return doubted(member) if member and self._may_be_overwritten(value.symbol, member) else member
            case Named():
                first, *others = dict.fromkeys(map(_singleton_beside, value.symbols))
                first = self.principal(first)
                twins = set(self.twins(first) if others else ())  # other parts of `first`, which already covers them
                holders = (first, *(each for each in others if each not in twins))
                found = [each for symbol in holders if (each := self.in_container(symbol, name, want, value.arguments))]
                return either(found) if found else None
            case Super():
                return self._inherited(value.of, value, name, want)
            case Module():
                return self._in_module(value, name, want)
            case Namespace():
                return self.resolver.modules.in_namespace(value, name, want)
            case InlineType():
                return dict(value.fields).get(name)
            case Literal():
                return self.resolver.expressions.property_of(value, name)
            case Foreign():
                return self.resolver.extensions.of_foreign(value, name, want)
        return None

    def _may_be_overwritten(self, holder: Symbol, member: Value) -> bool:
        """As `run` may be in `const tools = { run() {}, ...others }`."""
        file = holder.file
        if holder.kind not in VALUE_KINDS or not language_in(file).objects.literals:
            return False
        written, expressions = header_of(holder).value, self.resolver.expressions
        if not written or not isinstance(literal := expressions.of(file, written), Literal):
            return False
        inside = (each for each in symbols_of(member) if each.parent == holder)
        return any(expressions.may_be_overwritten(literal, each.definition.start, each.name) for each in inside)

    def implicit(self, own: Value, name: str, want: Want) -> Value | None:
        """A member that is named without a receiver. It only counts if its kind suits how the name is used."""
        found = self.ours(own, name, want)
        symbols = symbols_of(found)
        if symbols and not fits(symbols[0], want):
            language = language_in(symbols[0].file)
            if want is Want.TYPE or not (
                language.scoping.locals_shadow_calls or language.calling.calls_without_brackets
            ):
                return None
        return found

    def _in_module(self, module: Module, name: str, want: Want) -> Value | None:
        modules = self.resolver.modules
        if found := modules.in_module(module, name, want):
            return found
        whole = modules.in_module(module, DEFAULT, Want.VALUE)  # as in `module.exports = thing`
        return self.ours(self.resolver.variables.settle(whole), name, want) if whole and name != DEFAULT else None

    def _missing(self, value: Value, name: str) -> Value:
        """What to say of a member that nothing in the repository defines."""
        if isinstance(value, Super):
            value = value.of
        if isinstance(value, Named) and name in language_in(value.symbols[0].file).library.itself:
            return structs.replace(value, indirect=True)
        if isinstance(value, Named) and value.symbols[0].kind in TYPE_KINDS:
            value = Instance(value.symbols[0])
        if isinstance(value, InlineType | Literal):
            return UNKNOWN
        if isinstance(value, Foreign):
            return Foreign(name, sure=value.sure, subject=value, module=value.module)
        if not isinstance(value, Instance):  # a name that the root namespace lacks is a builtin
            return Foreign(name, sure=isinstance(value, Namespace) and not value.path)
        language = language_in(value.symbol.file)
        if name in language.library.copy:
            return Foreign(FUNCTION, (value,))
        above = (*self.resolver.hierarchy.ancestry(value), self.resolver.types.underlying(value))
        bases = sorted((each for each in above if isinstance(each, Foreign)), key=lambda each: not each.arguments)
        if not bases and not language.typing.is_typed:
            return UNKNOWN
        # The code may have tested for a subclass in a way that we do not follow.
        heirs = self.resolver.guesses.of_heirs(value.symbol, name)
        return Named(heirs, sure=False) if heirs else Foreign(name, sure=False, subject=next(iter(bases), None))

    def in_container(self, symbol: Symbol, name: str, want: Want, arguments: tuple[Value, ...] = ()) -> Value | None:
        """A member read from a class or module itself."""
        language, modules = language_in(symbol.file), self.resolver.modules
        if "alias" in symbol.definition.tags:
            meant = self.resolver.types.instantiate(Named((symbol,)), (), symbol.file)
            symbol = meant.symbol if isinstance(meant, Instance) else symbol
        is_namespace, holder = "namespace" in symbol.definition.tags, Named((symbol,), arguments=arguments)
        if not is_namespace and (found := self._inherited(Instance(symbol), holder, name, want)):
            return found
        if language.typing.overloads_types and symbol.definition.is_type:
            return None  # its path is also that of its namesakes with other type parameters
        if language.global_names:
            path = syntax_of(symbol.file).paths.get(symbol.index)
            return modules.in_namespace(Namespace(language.kin, path), name, want) if path else None
        if symbol.kind != "module":
            return None
        passed = modules.exported(symbol.file, symbol.index, name, want, wildcards=True)
        return either(passed) if passed else None

    @remembered(None)
    def _inherited(self, instance: Instance, subject: Value, name: str, want: Want) -> Value | None:
        """The member in a type or its nearest base that has one. With overloads, those of all bases count."""
        if not self.view.defining[name]:
            return None
        language = language_in(instance.symbol.file)
        found: list[Symbol] = []
        unfit: list[Symbol] = []
        sure = True
        for holder in self._holders(instance, skip_own=isinstance(subject, Super)):
            if isinstance(holder, Foreign):
                if not language.typing.is_typed and name in language.library.common_methods:
                    if holder.name.islower():
                        break
                    sure = False  # a library's base class comes first, and may have this method
                symbols = symbols_of(self.resolver.extensions.of_foreign(holder, name, want))
            else:
                symbols = list(self.own(holder.symbol, name))
            if not symbols:
                continue
            unfit = unfit or symbols
            symbols = [each for each in symbols if fits(each, want) or not language.scoping.fields_apart]
            found += [each for each in symbols if not any(self.overrides(heir, each) for heir in found)]
            if found and not (language.calling.overloads and found[0].kind in CALLABLE_KINDS):
                break
            if found and language.calling.hides_overloads and isinstance(holder, Instance) and _hides(holder, name):
                break
        found = [*dict.fromkeys(map(self.principal, found or unfit))]
        if len(found) > 1 and not language.calling.overloads:
            on_class = isinstance(subject, Named)
            found = [each for each in found if ("static" in each.definition.tags) == on_class] or found
        subject = subject.of if isinstance(subject, Super) else subject
        return Named(best(found, want), subject, sure=sure) if found else None


def _hides(holder: Instance, name: str) -> bool:
    """Whether it lacks a line such as `using Base::name`."""
    definition, imports = holder.symbol.definition, syntax_of(holder.symbol.file).imports
    return not any(each.name == name and definition.start < each.start < definition.end for each in imports)


def _singleton_beside(symbol: Symbol) -> Symbol:
    """Where an object shares a class's name, `Name.member` is read from the object."""
    namesakes = (each for each in symbol.file.named(symbol.name) if each.parent == symbol.parent)
    return next((each for each in namesakes if "singleton" in each.definition.tags), symbol)
