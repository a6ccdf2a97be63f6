"""What the names in a template mean.

A variable is sought in the template's own loops and assignments, then in the templates that include it, and then in
the code that renders those, where the resolver knows its type. Templates may include one another in a circle, which
`once` cuts short. The invariant is the resolver's: whatever is read from a guess is in doubt too.
"""

from collections.abc import Iterator

from symhive.base.deadline import checkpoint
from symhive.extract.routes.recursion import Recursive, once
from symhive.features.links.templates.classes import camel, instance_of
from symhive.features.links.templates.context import passed_by
from symhive.features.links.templates.engine import Engine, Imported
from symhive.features.links.templates.expressions import SUBJECT, Read, Role
from symhive.features.links.templates.guesses import named_after_classes, only_member
from symhive.features.links.templates.registered import Registered
from symhive.features.links.templates.rendering import Renderings
from symhive.features.links.templates.template import Given, Template
from symhive.model.facts import Import
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import parse_type
from symhive.resolve.files import is_readable
from symhive.resolve.graph import Graph
from symhive.resolve.registry import rules_of
from symhive.resolve.values import (
    NULL,
    UNKNOWN,
    Foreign,
    Instance,
    Named,
    Value,
    Want,
    doubted,
    either,
    following,
    gathered,
    symbols_of,
)
from symhive.snapshot.symbol import File


class Context(Value, frozen=True):
    """All that is passed to a template, as one object whose members are the variables."""

    file: File
    template: Template


class Variables(Recursive):
    """It serves one question, and so one thread."""

    def __init__(self, graph: Graph, registered: Registered) -> None:
        super().__init__()
        self._graph, self._meanings, self._registered = graph, graph.meanings, registered
        self._renderings = graph.view.derived(Renderings)

    @once(UNKNOWN)
    def meaning(self, here: Context, read: Read) -> Value:
        """The definitions that a name stands for, or else its value."""
        engine = here.template.engine
        if read.role is Role.MEMBER and read.receiver:
            return self._member(here, read.receiver, read)
        if read.role is Role.NAME:
            return self._variable(here, read.name, read.start)
        if read.role is Role.TAG and read.name in here.template.imports:
            return self._imported(here, here.template.imports[read.name])
        if read.role is Role.TAG and (component := engine.everywhere(self._graph, read.name)):
            return component
        offered = () if read.name in engine.builtins else tuple(self._registered.under(engine, read.role, read.name))
        return Named(offered, sure=len(offered) == 1) if offered else UNKNOWN

    def is_offered(self, here: Context, read: Read) -> bool:
        """Whether code has registered a function for templates under the name that stands alone here."""
        return read.role is Role.NAME and bool(self._registered.under(here.template.engine, Role.NAME, read.name))

    def _value(self, here: Context, read: Read) -> Value:
        engine = here.template.engine
        if read.role is Role.OTHER:
            return UNKNOWN
        if read.role is Role.INDEX and read.receiver:
            return self._filled("V", self._value(here, read.receiver))
        meant = self.meaning(here, read)
        if not symbols_of(meant) and read.receiver and read.name in engine.results:
            return self._filled(engine.results[read.name], self._value(here, read.receiver))
        return either(self._result(each, read.is_call or engine.naming_calls, read) for each in meant.options)

    def _result(self, meant: Value, is_run: bool, read: Read) -> Value:
        if not isinstance(meant, Named):
            return meant
        first = meant.symbols[0]
        is_function = first.kind in CALLABLE_KINDS and not is_readable(first)
        if read.is_call or (is_function and (is_run or read.role is Role.FILTER)):
            return self._meanings.invoke(meant, first.file, None)
        return self._meanings.settle(meant)

    def _member(self, here: Context, receiver: Read, read: Read) -> Value:
        engine, holder = here.template.engine, self._value(here, receiver)
        found = gathered(self._member_of(each, engine, read) for each in holder.options)
        if symbols_of(found) or _is_known(found) or any(map(_is_known, holder.options)):
            return found
        if receiver.name in engine.builtins or (
            receiver.name == SUBJECT and not any(self._renderings.users_of(here.file))
        ):
            return UNKNOWN
        return self._guessed(engine, receiver.name, read)

    def _guessed(self, engine: Engine, receiver: str, read: Read) -> Value:
        """A model and its view often share a name, so the class that has the member is meant."""
        likely = named_after_classes(self._graph, engine, receiver)
        having = {found for each in likely if symbols_of(found := self._member_of(each, engine, read))}
        if len({symbol for each in having for symbol in symbols_of(each)[:1]}) == 1:
            return doubted(having.pop())
        # What a variable's own class lacks is more likely a library's, such as a column, than another class's.
        is_exact = any(each.symbol.name == camel(receiver.strip("@$")) for each in likely)
        return UNKNOWN if is_exact else only_member(self._graph, engine, read.name)

    def _member_of(self, holder: Value, engine: Engine, read: Read) -> Value:
        if isinstance(holder, Context):
            return self._passed(holder, read.name)
        want = Want.CALL if read.is_call else Want.VALUE
        for name in (read.name,) if read.is_call else engine.defined_as(read.name):
            found = self._meanings.member(holder, name, want)
            if any(name == read.name or each.kind == "method" for each in symbols_of(found)):
                return found
        if isinstance(holder, Instance) and (heirs := self._of_heirs(holder, engine, read)):
            return heirs
        found = self._meanings.member(holder, read.name, want)
        return found if _file_of(found) else UNKNOWN

    def _of_heirs(self, base: Instance, engine: Engine, read: Read) -> Value | None:
        """A template is not compiled, so it may read what only a subclass has."""
        only = only_member(self._graph, engine, read.name)
        holders = [self._meanings.container_of(each) for each in symbols_of(only)]
        is_heir = any(each and base.symbol in self._graph.hierarchy.ancestors(Instance(each)) for each in holders)
        return only if is_heir else None

    def _variable(self, here: Context, name: str, at: int) -> Value:
        template, engine = here.template, here.template.engine
        if given := template.given_to(name, at):
            return self._given(here, given)
        if name in template.imports:
            return self._imported(here, template.imports[name])
        if name == SUBJECT:
            return self._subject(here)
        if name in engine.subject_names:  # the subject of the whole template, whatever block this is in
            outermost = template.given_to(SUBJECT, len(template.text) - 1)
            return self._given(here, outermost) if outermost and outermost.type else self._subject(here)
        if name in engine.builtins or not name.startswith(engine.sigil):
            return UNKNOWN if name in engine.builtins else engine.everywhere(self._graph, name) or UNKNOWN
        passed = self._passed(here, name)
        if passed is not UNKNOWN:
            return passed
        offered = tuple(self._registered.under(engine, Role.NAME, name))
        return Named(offered, sure=len(offered) == 1) if offered else engine.everywhere(self._graph, name) or UNKNOWN

    @once(UNKNOWN)
    def _subject(self, here: Context) -> Value:
        """What the templates that include this one make its subject. For code that renders it, that is its context."""
        renderings, includers = self._renderings.users_of(here.file)
        return gathered([*self._from_includers(here, SUBJECT), *([here] if renderings or not includers else [])])

    @once(UNKNOWN)
    def _passed(self, here: Context, name: str) -> Value:
        checkpoint()
        engine, renderings = here.template.engine, self._renderings.users_of(here.file).renderings
        values = [value for each in renderings for value in passed_by(self._graph, engine, each, name)]
        return gathered(each for each in (*values, *self._from_includers(here, name)) if _says_something(each))

    def _from_includers(self, here: Context, name: str) -> Iterator[Value]:
        for file, template, included in self._renderings.users_of(here.file).includers:
            outer, given = Context(file, template), included.passed.get(name)
            yield self._given(outer, given) if given else self._variable(outer, name, included.at)

    def _given(self, here: Context, given: Given) -> Value:
        if given.type:
            return instance_of(self._graph, here.template.engine.languages, parse_type(given.type), here.file.path)
        value = self._value(here, given.value) if given.value else UNKNOWN
        return self._filled(here.template.engine.element, value) if given.is_element else value

    def _imported(self, here: Context, imported: Imported) -> Value:
        statement = Import(imported.module, imported.name, imported.alias, 0, 0, 0, 0)
        paths = rules_of(here.template.engine.script).importing.locate(statement, here.file.path, self._graph.project)
        if not paths:
            return Foreign(imported.name)
        module = self._meanings.module_at(paths)
        return (
            module if imported.name == "*" else self._meanings.in_module(module, imported.name, Want.VALUE) or UNKNOWN
        )

    def _filled(self, result: str, value: Value) -> Value:
        file = _file_of(value)
        return following(value, self._meanings.fill(result, value, file)) if file else UNKNOWN


def _file_of(value: Value) -> File | None:
    """A file that defines one of our types in the value, whose language says how containers behave."""
    for each in value.options:
        if isinstance(each, Instance):
            return each.symbol.file
        if isinstance(each, Foreign) and (inner := next(filter(None, map(_file_of, each.arguments)), None)):
            return inner
    return None


def _is_known(value: Value) -> bool:
    """Whether enough is known of a value that nothing should be guessed for its members."""
    return value.sure and value is not UNKNOWN and not isinstance(value, Context) and value != NULL


def _says_something(value: Value) -> bool:
    """What a library gave may be ours, and then says nothing."""
    return not isinstance(value, Foreign) or value.sure or bool(value.arguments)
