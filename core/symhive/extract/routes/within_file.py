"""Follows names as far as one file can tell, which is as far as a route's own name goes.

This is much less than the resolver does. It knows scopes, the members of the file's own types and objects, and
variables that are declared with such a type or made by calling it. Whatever else it meets is unknown, and so a
path shows `${name}` in its place.
"""

from collections.abc import Collection, Iterable, Iterator

from symhive.extract.routes.lookups import FromLibrary, Meaning, OurModule
from symhive.extract.routes.source import Defined, SourceFile, scopes_in, syntax_in
from symhive.extract.routes.written import FrameworkCall
from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import Form, last_step, receiver_end
from symhive.model.shard import VALUE_KINDS

MAX_STEPS = 12  # from a receiver through variables and calls to its type

Named = Defined | FromLibrary | None


class WithinFile:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._syntax = syntax_in(file)

    def meaning(self, file: SourceFile, name: Span) -> Meaning:
        found = self._named(name, MAX_STEPS)
        return None if isinstance(found, Fact) else found

    def definition_named(self, file: SourceFile, name: Span) -> Defined | None:
        found = self.meaning(file, name)
        return found if isinstance(found, Defined) else None

    def callee(self, call: FrameworkCall) -> Defined | None:
        found = self.meaning(call.file, call.call.span) if self._namesakes(call.name) else None
        return found if isinstance(found, Defined) else None

    def calls_of(self, function: Defined) -> Iterable[FrameworkCall]:
        calls = (FrameworkCall(self._file, each) for each in self._syntax.calls_named(function.definition.name))
        return [each for each in calls if self.callee(each) == function]

    def ancestors(self, heir: Defined) -> list[Defined]:
        line = [heir]
        for each in line:
            written = self._syntax.within("base", (each.definition.start, each.definition.body_start))
            line += [base for fact in written if (base := self._type_in(fact.span)) and base not in line]
        return line[1:]

    def module_named(self, file: SourceFile, name: str, written: Span) -> OurModule:
        return OurModule((), None)

    def files_calling(self, names: Collection[str]) -> Iterable[SourceFile]:
        return [self._file]

    def is_unique(self, name: str) -> bool:
        return len(self._namesakes(name)) == 1

    def is_test(self, file: SourceFile) -> bool:
        return False

    def _namesakes(self, name: str) -> list[Defined]:
        return [Defined(self._file, number) for number in self._file.content.indexes_by_name.get(name, ())]

    def _named(self, span: Span, steps: int) -> Named | Fact:
        """What the name refers to. For a parameter or a local variable, that is the `Fact` which binds it."""
        name, receiver = self._syntax.text(span), receiver_end(self._syntax, span[0])
        if receiver is None:
            return self._in_scopes(name, span[0])
        holder = self._holder_ending(receiver, steps - 1)
        return self._member(holder, name) if isinstance(holder, Defined) else holder

    def _in_scopes(self, name: str, at: int) -> Named | Fact:
        scopes = scopes_in(self._file)
        declarations = scopes.declared(name)
        for scope in scopes.at(at).outwards():
            if declared := declarations.get(scope):
                if declared.definitions:
                    return Defined(self._file, declared.definitions[0])
                if declared.imports:
                    return FromLibrary(self._syntax.imports[declared.imports[0]].module)
                earlier = [each.fact for each in declared.bindings if each.at < at]
                return earlier[-1] if earlier else None
            if scope.is_type and scope.index >= 0 and (member := self._member(Defined(self._file, scope.index), name)):
                return member
        return None

    def _member(self, holder: Defined, name: str) -> Defined | None:
        if namesakes := self._namesakes(name):
            for each in (holder, *self.ancestors(holder)):
                for member in namesakes:
                    if member.definition.parent == each.number or member.definition.owner == each.definition.name:
                        return member
        return None

    def _holder_ending(self, end: int, steps: int) -> Named:
        """The definition that holds the members of the expression that ends here."""
        if steps <= 0:
            return None
        step = last_step(self._syntax, end)
        span = step.fact.span if step.fact else (step.start, end)
        if step.fact and step.fact.form != "call":
            return self._type_in(step.fact.type)
        if step.form not in (Form.NAME, Form.FACT):
            return None
        keywords = self._syntax.language.keywords
        if self._syntax.text(span) in keywords.self_names | keywords.self_types:
            return self._type_around(span[0])
        found = self._named(span, steps)
        if isinstance(found, Fact):
            return self._held_by(found, steps) or self._instance_given_to(found)
        if isinstance(found, Defined) and not found.definition.is_type:
            held = self._held_by(self._syntax.header_of(found.definition), steps)
            # An object that is written in place has its members under the variable.
            return held or (found if step.form is Form.NAME or found.definition.kind in VALUE_KINDS else None)
        # A library's function may return one of our own objects, so its result is unknown.
        return None if step.fact and isinstance(found, FromLibrary) else found

    def _held_by(self, variable: Fact, steps: int) -> Named:
        if typed := self._type_in(variable.type):
            return typed
        return self._holder_ending(variable.value[1], steps - 1) if variable.value else None

    def _instance_given_to(self, variable: Fact) -> Defined | None:
        """The type around a method's first parameter, where that is the instance."""
        scopes, at = scopes_in(self._file), variable.span[0]
        index = scopes.at(at).index
        if variable.form != "parameter" or index < 0 or not self._syntax.language.receiver_is_parameter:
            return None
        return self._type_around(at) if variable in scopes.parameters_of(self._syntax.definitions[index])[:1] else None

    def _type_around(self, at: int) -> Defined | None:
        scopes = scopes_in(self._file).at(at).outwards()
        return next((Defined(self._file, each.index) for each in scopes if each.is_type and each.index >= 0), None)

    def _type_in(self, written: Span | None) -> Defined | None:
        """The file's own type that a written type names, whatever its type arguments."""
        return next(self._types_named(self._syntax.text(written).partition("<")[0]), None) if written else None

    def _types_named(self, written: str) -> Iterator[Defined]:
        return (each for word in words_in(written)[-1:] for each in self._namesakes(word) if each.definition.is_type)
