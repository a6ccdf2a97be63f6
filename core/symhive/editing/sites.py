"""Every place where a symbol's name is written, and whether a rename may change it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from symhive.graph.files import language_in, scopes_of, syntax_of
from symhive.graph.graph import Graph
from symhive.graph.reading import receiver_end
from symhive.graph.reference import Reference
from symhive.graph.syntax import holds
from symhive.graph.values import Instance, Want, symbols_of
from symhive.search.sieve import Needs, Sieve
from symhive.view.symbol import File, Symbol

_STARTS_ARGUMENT = re.compile(rb"[(,]\s*\Z")
_ASSIGNS = re.compile(rb"=(?!=)")
_DESTRUCTOR = re.compile(rb"~\w+\s*\(")
_INTO_LIST = re.compile(rb"""[^=\n(]*(?:=\s*[\[({]|\(\[?)[^\])}]*["']""")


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
    written = re.escape(name.encode())
    return [
        each.start() for each in re.finditer(rb"%b(?<!\w%b)(?!\w)" % (written, written), file.content.source)
    ]


def is_shorthand(file: File, start: int) -> bool:
    """As in `{ name }`, which is a key and a variable at once."""
    return bool(syntax_of(file).within("shorthand", (start, start + 1)))


class Sites:
    def __init__(self, graph: Graph, family: list[Symbol]) -> None:
        self._graph = graph
        self._family = frozenset(family)
        self._name = family[0].name
        self._language = language_in(family[0].file)
        self._is_member = family[0].kind in ("method", "field")
        self._references = {
            (each.file, each.start): each for member in family for each in graph.references_to(member)
        }
        self._by_file: dict[File, list[Symbol]] = {}
        for member in family:
            self._by_file.setdefault(member.file, []).append(member)
        self._definitions = {(each.file, each.definition.name_start) for each in family}

    def all(self) -> Iterator[Site]:
        """In order. A name under which the symbol is imported elsewhere stays, and is no site."""
        name, view = self._name, self._graph.view
        known = {place for place, each in self._references.items() if each.name == name} | self._definitions
        holding = view.derived(Sieve).holding(Needs((f" {name} ",)))
        places = known | {(file, start) for file in holding for start in occurrences(file, name)}
        for file, start in sorted(places, key=lambda place: (place[0].path, place[1])):
            if verdict := self._verdict(file, start):
                yield Site(file, start, name, verdict)

    def _verdict(self, file: File, start: int) -> Verdict | None:
        """`None`: it is another thing of the same name."""
        if (file, start) in self._definitions:
            return Verdict.CERTAIN
        if language_in(file).kin != self._language.kin:
            return Verdict.PROSE
        if not file.content.shard.syntax:  # minified, or too large to parse
            return Verdict.UNCERTAIN
        if any(_restates(each, start) for each in self._by_file.get(file, ())):
            return Verdict.CERTAIN
        if self._is_member and is_shorthand(file, start):
            return Verdict.UNCERTAIN
        if self._is_destructor(file, start):
            return Verdict.CERTAIN
        if (reference := self._references.get((file, start))) is None:
            return self._unreferenced(file, start)
        if reference.usage == "text":
            return Verdict.CERTAIN if self._is_declared_by_string(file, start) else Verdict.PROSE
        if self._is_parameter(reference):
            return None
        is_ours = self._family.issuperset(each for each in reference.targets if each.name == self._name)
        return Verdict.CERTAIN if reference.confidence == "high" and is_ours else Verdict.UNCERTAIN

    def _unreferenced(self, file: File, start: int) -> Verdict | None:
        """The resolver takes it for something else. In these cases it is tied to the symbol all the same."""
        if self._is_same_variable(file, start):
            return Verdict.CERTAIN
        if is_shorthand(file, start) and any(
            holds(each.span, start) for each in syntax_of(file).facts("local")
        ):
            return Verdict.UNCERTAIN  # `const { name } = module`
        namesakes = [each for each in file.named(self._name) if each.definition.name_start == start]
        return Verdict.UNCERTAIN if self._is_member and any(map(self._may_match, namesakes)) else None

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

    def _imports_it(self, file: File, start: int) -> bool:
        reference = self._references.get((file, start))
        return reference is not None and reference.confidence == "high" and reference.name == self._name

    def _is_destructor(self, file: File, start: int) -> bool:
        if not self._language.overloads or not _DESTRUCTOR.match(file.content.source, max(start - 1, 0)):
            return False
        around = file.symbol_at(start)
        return bool(around and self._family & {around, self._graph.resolver.members.container_of(around)})

    def _may_match(self, namesake: Symbol) -> bool:
        """Types that match by shape tie members together without saying so."""
        language = self._language
        if namesake.kind not in ("method", "field") or (language.is_typed and not language.object_literals):
            return False
        return self._is_shape(namesake) or any(map(self._is_shape, self._family))

    def _is_shape(self, member: Symbol) -> bool:
        holder = member.parent
        if holder is None or holder.kind != "class":
            return True
        bases = self._graph.hierarchy.bases(Instance(holder))
        return any(getattr(base, "name", "") == "Protocol" for base in bases)

    def _is_declared_by_string(self, file: File, start: int) -> bool:
        """In `__all__` or `__slots__`."""
        source = file.content.source
        listing = source.rfind(b"__slots__" if self._is_member else b"__all__", 0, start)
        if listing < 0 or not _INTO_LIST.fullmatch(source, listing, start):
            return False
        if not source.startswith(self._name.encode() + source[start - 1 : start], start):
            return False
        if self._is_member:
            return any(
                each.parent and holds(_extent(each.parent), start) for each in self._by_file.get(file, ())
            )
        meant = self._graph.resolver.names.lookup(file, self._name, len(source), Want.VALUE)
        return not self._family.isdisjoint(symbols_of(meant))

    def _is_parameter(self, reference: Reference) -> bool:
        """Or its label. `Point(x=1)` names a field only if the class has no constructor of its own."""
        syntax, start = syntax_of(reference.file), reference.start
        if not reference.targets and syntax.within("parameter", (start, start + 1)):
            return True
        source, end = syntax.source, start + len(self._name.encode())
        if not (_ASSIGNS.match(source, end) and _STARTS_ARGUMENT.search(source, max(start - 200, 0), start)):
            return False
        members = self._graph.resolver.members
        holders = [
            holder for each in reference.targets or self._family if (holder := members.container_of(each))
        ]
        return self._language.assignments_declare and all(
            members.constructors(Instance(each)) for each in holders
        )


def _extent(symbol: Symbol) -> tuple[int, int]:
    return symbol.definition.start, symbol.definition.end


def _restates(symbol: Symbol, start: int) -> bool:
    """Overload signatures and clauses are part of one definition, and each has the name."""
    found = symbol.definition
    end = found.end if "clause" in found.tags else found.head_start
    return found.start <= start < end and start in syntax_of(symbol.file).headers
