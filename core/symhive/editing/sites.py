"""Every place where a symbol's name is written, and whether a rename may change it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from symhive.editing.family import is_shape
from symhive.graph.files import language_in, parameters_of, scopes_of, syntax_of
from symhive.graph.graph import Graph
from symhive.graph.reading import chain_start, code_before, follows, is_name_byte, receiver_end
from symhive.graph.reference import Reference
from symhive.graph.syntax import holds
from symhive.graph.values import Foreign, Instance, Literal, Named, Want, symbols_of
from symhive.parsing.shard import VALUE_KINDS
from symhive.search.sieve import Needs, Sieve
from symhive.view.symbol import File, Symbol

_SIGILS = "$@%#"
_ASSIGNS = re.compile(rb"=(?!=)")
_DESTRUCTOR = re.compile(rb"~\w+\s*\(")
_INTO_LIST = re.compile(rb"""[^=\n(]*(?:=\s*[\[({]|\(\[?)[^\])}]*["']""")
_SEVERAL_WORDS = re.compile(r"[a-z][A-Z_]")
_ENDS_KEY = re.compile(rb"\??[:(]")
_NAMES_ITSELF = re.compile(
    rb"""\w+\s*=\s*(?:\w+\.)?(?:TypeVar|TypeVarTuple|ParamSpec|NewType|TypeAliasType|TypedDict|[Nn]amed[Tt]uple"""
    rb"""|(?:Int|Str)?Enum)\(\s*["']"""
)


class Verdict(Enum):
    CERTAIN = auto()
    UNCERTAIN = auto()
    PROSE = auto()


class Site(NamedTuple):
    file: File
    start: int
    name: str
    verdict: Verdict

    @property
    def end(self) -> int:
        return self.start + len(self.name.encode())


def occurrences(file: File, name: str) -> list[int]:
    """As a whole word, or after a sigil."""
    whole = rb"%b(?<![\w\x80-\xff]%b)(?![\w$\x80-\xff])" % ((re.escape(name.encode()),) * 2)
    return [each.start() for each in re.finditer(whole, file.content.source)]


def is_shorthand(file: File, start: int) -> bool:
    """As in `{ name }`, which is a key and a variable at once."""
    return bool(syntax_of(file).within("shorthand", (start, start + 1)))


def is_key_of_type(file: File, start: int, name: str) -> bool:
    """As in `type Options = { name?: string }`."""
    syntax = syntax_of(file)
    if not (syntax.language.object_literals and syntax.types.covering(start)):
        return False
    opens_line = b"\n" in syntax.source[code_before(syntax, start) : start] and not follows(
        syntax_of(file), start, b"?"
    )
    is_first = opens_line or follows(syntax_of(file), start, b"{", b"(", b",", b";", b"readonly")
    return is_first and bool(_ENDS_KEY.match(syntax.source, start + len(name.encode())))


class Sites:
    def __init__(self, graph: Graph, family: list[Symbol]) -> None:
        self._graph = graph
        self._family = frozenset(family)
        self._name = family[0].name
        self._language = language_in(family[0].file)
        self._is_member = family[0].kind in ("method", "field")
        self._references = {(each.file, each.start): each for member in family for each in graph.references_to(member)}
        self._by_file: dict[File, list[Symbol]] = {}
        for member in family:
            self._by_file.setdefault(member.file, []).append(member)
        self._definitions = {(each.file, each.definition.name_start) for each in family}

    def all(self) -> Iterator[Site]:
        """In order. A name under which the symbol is imported elsewhere stays, and is no site."""
        for file, start in sorted(set(self._places()), key=lambda place: (place[0].path, place[1])):
            if verdict := self._verdict(file, start):
                yield Site(file, start, self._name, verdict)

    def _places(self) -> Iterator[tuple[File, int]]:
        name = self._name
        yield from self._definitions
        yield from (place for place, each in self._references.items() if each.name == name)
        for file in self._graph.view.derived(Sieve).holding(Needs((f" {name} ",))):
            yield from ((file, start) for start in occurrences(file, name))
        if name[0] in _SIGILS:  # Perl writes an item of `@list` as `$list[0]`
            for file in self._by_file:
                starts = (start - 1 for start in occurrences(file, name[1:]))
                yield from ((file, start) for start in starts if chr(file.content.source[start]) in _SIGILS)

    def _verdict(self, file: File, start: int) -> Verdict | None:
        """`None`: it is another thing of the same name."""
        if (file, start) in self._definitions:
            return Verdict.CERTAIN
        if language_in(file).kin != self._language.kin:
            return Verdict.PROSE
        if not file.content.shard.syntax:  # minified, or too large to parse
            return Verdict.UNCERTAIN
        if (around := file.symbol_at(start)) and around.name == self._name and _restates(around, start):
            return Verdict.CERTAIN if around in self._family else None
        if self._is_member and is_shorthand(file, start):
            return Verdict.UNCERTAIN
        if self._is_destructor(file, start):
            return Verdict.CERTAIN
        if self._language.object_literals and syntax_of(file).prose.covering(start):  # `Options["name"]` too
            return Verdict.PROSE
        if not self._is_member and (is_key_of_type(file, start, self._name) or self._reads_a_key(file, start)):
            return None
        if (reference := self._references.get((file, start))) is None or self._calls_a_variable(file, start):
            return self._unreferenced(file, start)
        if reference.usage == "text":
            return Verdict.CERTAIN if self._is_declared_by_string(file, start) else Verdict.PROSE
        if self._is_parameter_or_module(reference):
            return None
        if self._is_keyword_argument(file, start):
            return self._as_keyword_argument(reference)
        if self._is_assigned_again(file, start):
            return Verdict.CERTAIN
        return self._by_confidence(reference)

    def _by_confidence(self, reference: Reference) -> Verdict:
        is_ours = self._family.issuperset(each for each in reference.targets if each.name == self._name)
        return Verdict.CERTAIN if reference.confidence == "high" and is_ours else Verdict.UNCERTAIN

    def _unreferenced(self, file: File, start: int) -> Verdict | None:
        """The resolver takes it for something else. In these cases it is tied to the symbol all the same."""
        if self._has_other_sigil(file, start):
            # It can still be the same thing, as is the `@name` behind `attr_reader :name`.
            is_stored = self._is_member or not self._name[0].isalpha()
            return Verdict.UNCERTAIN if is_stored and file in self._by_file else None
        syntax = syntax_of(file)
        other = self._graph.resolver.binder.occurrence(file, (start, start + len(self._name.encode())))
        if other and other.usage == "definition":
            return Verdict.UNCERTAIN if self._may_stand_in(other.targets[0]) else None
        if self._is_same_variable(file, start):
            around = [each for each in syntax.imports if each.start <= start < each.end]
            if not around:
                return Verdict.CERTAIN
            if any(each.alias == self._name for each in around):  # a library's, that ours stands in for
                return Verdict.UNCERTAIN
        if is_shorthand(file, start) and any(holds(each.span, start) for each in syntax.facts("local")):
            return Verdict.UNCERTAIN  # `const { name } = module`
        if is_key_of_type(file, start, self._name) and not syntax.within("parameter", (start, start + 1)):
            return Verdict.UNCERTAIN  # of a type with no name, which ours may have to match
        if self._is_value_in_type(file, start):
            return Verdict.CERTAIN
        if other is None:
            return Verdict.UNCERTAIN if self._is_undeclared(file, start) or self._may_hold_it(file, start) else None
        return Verdict.UNCERTAIN if other.confidence != "high" and other.usage != "text" else None

    def _calls_a_variable(self, file: File, start: int) -> bool:
        """After `run = self.run`, `run()` is a call of the method, but the name is the variable's."""
        call = syntax_of(file).calls.get(start)
        options = self._graph.resolver.calls.callee(file, call).options if call else ()
        return any(isinstance(each, Named) and each.indirect for each in options)

    def _reads_a_key(self, file: File, start: int) -> bool:
        """After `tools = { run }`, `tools.run` is the function, but the name is the key's."""
        syntax = syntax_of(file)
        if not self._language.object_literals or (end := receiver_end(syntax, start)) is None:
            return False
        resolver = self._graph.resolver
        holder = resolver.variables.settle(resolver.expressions.ending_at(file, end))
        return isinstance(holder, Literal) or (isinstance(holder, Instance) and holder.symbol.kind in VALUE_KINDS)

    def _is_value_in_type(self, file: File, start: int) -> bool:
        """A name is a value, even where types are expected, in `typeof name`, `[name]() {}` and `name.f = ...`."""
        syntax = syntax_of(file)
        is_owner = any(holds(each.owner, start) for each in syntax.facts("definition"))
        is_value = (is_owner and receiver_end(syntax, start) is None) or follows(
            syntax_of(file), start, b"typeof", b"["
        )
        if self._is_member or not (self._language.object_literals and is_value):
            return False
        around = file.symbol_at(start)
        if around and around.parent and around.definition.name_start == start - 1:  # `[name]() {}`
            start = around.parent.definition.start
        meant = self._graph.resolver.names.lookup(file, self._name, start, Want.VALUE)
        return isinstance(meant, Named) and meant.sure and not meant.indirect and self._family >= set(meant.symbols)

    def _may_hold_it(self, file: File, start: int) -> bool:
        """A receiver can pass for a library's: an ambient namespace, a narrowed value, a struct with no name."""
        syntax = syntax_of(file)
        if (end := receiver_end(syntax, start)) is None:
            return False
        receiver, holders = syntax.text((chain_start(syntax, end), end)), [each.parent for each in self._family]
        if any(each and (each.kind in VALUE_KINDS or each.name == receiver) for each in holders):
            return True
        if self._is_member and self._language.object_literals and _SEVERAL_WORDS.search(self._name):
            return True  # `Exclude<Ours, undefined>` is a library's type, and few libraries share so long a name
        around = file.symbol_at(start)
        checks = (f"isinstance({receiver},".encode(), f"{receiver} instanceof ".encode())
        return self._is_member and around is not None and any(each in around.source for each in checks)

    def _has_other_sigil(self, file: File, start: int) -> bool:
        syntax = syntax_of(file)
        is_marked = is_name_byte(syntax, start - 1) and syntax.source[start - 1] not in self._language.sigils
        return is_marked or not syntax.source.startswith(self._name.encode(), start)

    def _is_undeclared(self, file: File, start: int) -> bool:
        """A bare name that nothing declares may get to the symbol in a way that we do not follow."""
        needs_receiver = self._is_member and self._language.class_scope != "methods"
        if needs_receiver or receiver_end(syntax_of(file), start) is not None:
            return False
        meant = self._graph.resolver.names.lookup(file, self._name, start, Want.VALUE)
        return isinstance(meant, Foreign) and meant.name == self._name and not meant.module

    def _is_same_variable(self, file: File, start: int) -> bool:
        """The name is assigned again in its scope, or is the parameter in `constructor(private name)`."""
        scopes = scopes_of(file)
        declared = scopes.declared(self._name)
        scope = next((each for each in scopes.at(start).outwards() if each in declared), None)
        if scope is None or receiver_end(syntax_of(file), start) is not None:
            return False
        if scope.is_type and scope is not scopes.at(start):
            return False
        imported = [syntax_of(file).imports[index].name_start for index in declared[scope].imports]
        if self._language.assignments_declare and any(self._imports_it(file, at) for at in imported):
            return True
        return any(
            scope is scopes.around(each.index) and (self._language.assignments_declare or "parameter" in tags)
            for each in self._by_file.get(file, ())
            if "assigned" not in (tags := each.definition.tags) or "parameter" in tags
        )

    def _is_assigned_again(self, file: File, start: int) -> bool:
        bindings = (binding for each in scopes_of(file).declared(self._name).values() for binding in each.bindings)
        return any(each.at == start for each in bindings) and self._is_same_variable(file, start)

    def _imports_it(self, file: File, start: int) -> bool:
        reference = self._references.get((file, start))
        return reference is not None and reference.confidence == "high" and reference.name == self._name

    def _is_destructor(self, file: File, start: int) -> bool:
        if not self._language.overloads or not _DESTRUCTOR.match(file.content.source, max(start - 1, 0)):
            return False
        around = file.symbol_at(start)
        return bool(around and self._family & {around, self._graph.resolver.members.container_of(around)})

    def _may_stand_in(self, namesake: Symbol) -> bool:
        """As the fallback for an import does, or a member of a type that matches by shape."""
        language = self._language
        if namesake.kind not in ("method", "field"):
            return self._is_same_variable(namesake.file, namesake.definition.start)
        if not self._is_member:
            return False
        if language.structural_interfaces:
            return namesake.kind == "method" and not namesake.definition.owner
        has_shapes = language.object_literals or not language.is_typed
        return has_shapes and any(map(self._is_shape, (namesake, *self._family)))

    def _is_shape(self, member: Symbol) -> bool:
        holder = member.parent
        return holder is None or holder.kind != "class" or is_shape(self._graph, holder)

    def _is_declared_by_string(self, file: File, start: int) -> bool:
        """In `__all__` or `__slots__`, or as in `T = TypeVar("T")`."""
        source = file.content.source
        if not source.startswith(self._name.encode() + source[start - 1 : start], start):
            return False
        if any(
            _NAMES_ITSELF.fullmatch(source, each.definition.name_start, start) for each in self._by_file.get(file, ())
        ):
            return True
        listing = source.rfind(b"__slots__" if self._is_member else b"__all__", 0, start)
        if listing < 0 or not _INTO_LIST.fullmatch(source, listing, start):
            return False
        if self._is_member:
            return any(each.parent and holds(_extent(each.parent), start) for each in self._by_file.get(file, ()))
        meant = self._graph.resolver.names.lookup(file, self._name, len(source), Want.VALUE)
        return not self._family.isdisjoint(symbols_of(meant))

    def _is_parameter_or_module(self, reference: Reference) -> bool:
        """Both can look like a use: `f(name: int)` and `from name import a`."""
        syntax, start = syntax_of(reference.file), reference.start
        if not reference.targets:
            return bool(syntax.within("parameter", (start, start + 1)))
        is_in_import = any(each.start <= start < each.end for each in syntax.imports)
        return is_in_import and reference.usage != "import" and self._language.name == "python"

    def _is_keyword_argument(self, file: File, start: int) -> bool:
        source, end = file.content.source, start + len(self._name.encode())
        is_label = _ASSIGNS.match(source, end) and follows(syntax_of(file), start, b"(", b",")
        return bool(is_label) and self._language.assignments_declare

    def _as_keyword_argument(self, reference: Reference) -> Verdict | None:
        """`Point(x=1)` is sure to name a field only if the class has no constructor of its own."""
        members = self._graph.resolver.members
        holders = filter(None, map(members.container_of, reference.targets or self._family))
        constructors = [each for holder in holders for each in members.constructors(Instance(holder))]
        parameters = {
            syntax_of(each.file).text(own.name or own.span) for each in constructors for own in parameters_of(each)
        }
        if not self._is_member or self._name in parameters:
            return None
        return Verdict.UNCERTAIN if constructors else self._by_confidence(reference)


def _extent(symbol: Symbol) -> tuple[int, int]:
    return symbol.definition.start, symbol.definition.end


def _restates(symbol: Symbol, start: int) -> bool:
    """Overload signatures and clauses are part of one definition, and each has the name."""
    found = symbol.definition
    end = found.end if "clause" in found.tags else found.head_start
    return found.start <= start < end and start in syntax_of(symbol.file).headers
