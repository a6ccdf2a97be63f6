"""One file's scopes, and what each declares."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from symhive.graph.syntax import Syntax
from symhive.parsing.facts import Fact, Import, Span
from symhive.parsing.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.view.content import Content

_BINDING_FORMS = ("parameter", "generic", "outer", "narrow", "local", "definition", "assignment")
# A word in a pattern, unless it is a key, a default, a constructor or part of a path.
_BOUND_WORD = re.compile(r"(?<![\w$])(?<!::)(?<![^.]\.)(?<!= )[$@%]?(?!\d)[\w$]++(?!\s*[(\[{.:])")


class Scope(Struct, eq=False, gc=False):
    start: int
    end: int
    index: int = -1  # of the definition that opens it
    fact: Fact | None = None  # or the lambda or extension
    parent: "Scope | None" = None
    is_function: bool = False
    is_type: bool = False

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Declared(Struct, gc=False):
    """What one scope declares under one name."""

    definitions: list[int] = []
    imports: list[int] = []
    bindings: list["Binding"] = []


class Binding(Struct, gc=False):
    fact: Fact
    at: int  # where its name is written


class Scopes:
    def __init__(self, content: Content) -> None:
        self._syntax = syntax = content.derived(Syntax)
        self._indexes_by_name = content.indexes_by_name
        self.root = Scope(0, len(syntax.source) + 1)
        self._all = [self.root, *sorted(self._opened(), key=lambda scope: (scope.start, -scope.end))]
        self._starts = [scope.start for scope in self._all]
        self._declared: dict[str, dict[Scope, Declared]] = {}
        around = self.root
        for scope in self._all[1:]:
            while around.end <= scope.start and around.parent is not None:
                around = around.parent
            scope.parent, around = around, scope

    def _opened(self) -> Iterator[Scope]:
        syntax, module_bodies = self._syntax, set()
        for index, each in enumerate(syntax.definitions):
            if each.kind not in VALUE_KINDS and each.kind != "route":
                is_function = each.kind in CALLABLE_KINDS
                yield Scope(each.head_start, each.end, index, is_function=is_function, is_type=each.is_type)
                if each.kind == "module":
                    module_bodies.add(each.body_start)
        for fact in syntax.facts("extension"):
            yield Scope(*fact.span, fact=fact, is_type=True)
        for fact in syntax.facts("lambda"):
            yield Scope(*fact.span, fact=fact, is_function=True)
        for fact in syntax.facts("scope"):
            if fact.span[0] not in module_bodies:
                yield Scope(*fact.span)

    def at(self, offset: int) -> Scope:
        scope = self._all[bisect_right(self._starts, offset) - 1]
        while scope.end <= offset and scope.parent is not None:
            scope = scope.parent
        return scope

    def around(self, index: int) -> Scope:
        """The scope in which a definition's name is declared."""
        inner = self.at(self._syntax.definitions[index].name_start)
        own = next((scope for scope in inner.outwards() if scope.index == index), None)
        return inner if own is None or own.parent is None else own.parent

    def parameters(self, span: Span | None) -> list[Fact]:
        """Those of one parameter list, without the parameters of function types inside it."""
        if span is None:
            return []
        scope = self.at(span[0])
        listed = {each.name or each.span: each for each in self._syntax.within("parameter", span)[::-1]}
        return [each for at, each in sorted(listed.items()) if self.at(at[0]) is scope]

    @cached_property
    def wildcards(self) -> dict[Scope, list[int]]:
        found: dict[Scope, list[int]] = {}
        for index in self._imports.get("*", ()):
            found.setdefault(self.at(self._syntax.imports[index].start), []).append(index)
        return found

    def declared(self, name: str) -> dict[Scope, Declared]:
        if name not in self._declared:
            self._declared[name] = self._collect(name)
        return self._declared[name]

    def _collect(self, name: str) -> dict[Scope, Declared]:
        syntax = self._syntax
        found: dict[Scope, Declared] = {}
        taken = set()
        for index in self._indexes_by_name.get(name, ()):
            each = syntax.definitions[index]
            if "parameter" not in each.tags:
                taken.add(each.name_start)
            if not each.owner and each.kind not in ("method", "field") and "hidden" not in each.tags:
                scope = self.around(index)
                if "outer" in each.tags and scope.is_type and scope.parent:
                    scope = scope.parent
                found.setdefault(scope, Declared()).definitions.append(index)
        for index in self._imports.get(name, ()):
            imported = syntax.imports[index]
            taken.update((imported.name_start, imported.alias_start))
            found.setdefault(self.at(imported.start), Declared()).imports.append(index)
        for binding in self._bindings.get(name, ()):
            if binding.fact.form == "narrow" or binding.at not in taken:
                if binding.fact.form != "narrow":
                    taken.add(binding.at)
                if (home := self._scope_of(binding, found)) is not None:
                    found.setdefault(home, Declared()).bindings.append(binding)
        for declared in found.values():
            declared.bindings.sort(key=lambda binding: binding.at)
        return found

    def _scope_of(self, binding: Binding, found: dict[Scope, Declared]) -> Scope | None:
        fact = binding.fact
        if fact.form == "definition":
            return None if "assigned" in fact.settings.get("tags", "") else self.at(binding.at)
        if fact.body is not None:
            return next(scope for scope in self.at(fact.body[0]).outwards() if scope.end >= fact.body[1])
        scope = self.at(binding.at)
        if fact.form != "assignment":
            return scope
        declaring = next((each for each in scope.outwards() if each in found), None)
        return declaring or (scope if self._syntax.language.assignments_declare else None)

    @cached_property
    def _imports(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, each in enumerate(self._syntax.imports):
            if is_visible_here(each):
                found.setdefault(each.alias, []).append(index)
        return found

    @cached_property
    def _bindings(self) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = {}
        text = self._syntax.text
        for form in _BINDING_FORMS:
            for fact in self._syntax.facts(form):
                span = fact.name or fact.span
                written = text(span)
                if written.isidentifier() and "pattern" not in fact.settings:
                    found.setdefault(written, []).append(Binding(fact, span[0]))
                    continue
                for word in _BOUND_WORD.finditer(written):
                    if not ("pattern" in fact.settings and word[0][0].isupper()):
                        at = span[0] + len(written[: word.start()].encode())
                        found.setdefault(word[0], []).append(Binding(fact, at))
        return found


def is_visible_here(each: Import) -> bool:
    """`export { a as b }` gives `b` to importers only."""
    return "export" not in each.tags or "here" in each.tags
