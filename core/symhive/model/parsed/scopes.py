"""One file's scopes, and what each declares."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator

from msgspec import Struct

from symhive.base.lazy import lazy
from symhive.model.facts import Fact, Import, Span
from symhive.model.parsed.reading import follows
from symhive.model.parsed.syntax import Parsed, Syntax, holds
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS, Definition

_BINDING_FORMS = ("parameter", "generic", "outer", "narrow", "local", "definition", "assignment")
_WORD = re.compile(rb"[$@%]?[\w$\x80-\xff]+")
# After a word in a pattern, these make it a key, a constructor or part of a path.
_NOT_BOUND = re.compile(rb"\s*[(\[{.:]")


class Scope(Struct, eq=False, gc=False):
    start: int
    end: int
    index: int = -1  # of the definition that opens it
    fact: Fact | None = None  # or the lambda or extension that does
    parent: "Scope | None" = None
    is_function: bool = False
    is_type: bool = False

    @property
    def key(self) -> Hashable:
        """Tells scopes apart even if the file was forgotten and decoded again between two looks at it."""
        return self.start, self.end, self.index, self.is_function, self.is_type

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
    def __init__(self, content: Parsed) -> None:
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

    def functions(self) -> Iterator[Scope]:
        return (scope for scope in self._all if scope.is_function)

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

    def parameters_of(self, function: Definition) -> list[Fact]:
        header = self._syntax.header_of(function)
        value = self._syntax.expressions.get(header.value) if header.value else None
        return self.parameters(header.arguments or (value or header).arguments)

    def filled_by_arguments(self, function: Definition) -> list[Fact]:
        """The function's parameters, without one that takes the receiver."""
        parameters, syntax = self.parameters_of(function), self._syntax
        if "takes_receiver" in function.tags:
            return parameters[1:]
        takes_receiver = function.kind == "method" and syntax.language.receiver_is_parameter
        is_static = b"staticmethod" in syntax.source[function.start : function.head_start]
        return parameters[1:] if takes_receiver and not is_static else parameters

    @lazy
    def wildcards(self) -> dict[Scope, list[int]]:
        found: dict[Scope, list[int]] = {}
        for index in self._imports.get("*", ()):
            found.setdefault(self.at(self._syntax.imports[index].start), []).append(index)
        return found

    def declared(self, name: str) -> dict[Scope, Declared]:
        if name not in self._declared:
            self._declared.setdefault(name, self._collect(name))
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
        for binding in self._bindings_of(name):
            if binding.fact.form == "narrow" or binding.at not in taken:
                if binding.fact.form != "narrow":
                    taken.add(binding.at)
                if (home := self._scope_of(binding, found)) is not None:
                    found.setdefault(home, Declared()).bindings.append(binding)
        _pass_outwards(found)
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
        declares = self._syntax.language.assignments_declare
        for each in scope.outwards():
            if each in found:
                return each
            if declares and each.is_function and each.index >= 0:  # only a lambda shares the variables around it
                break
        return scope if declares else None

    @lazy
    def _imports(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, each in enumerate(self._syntax.imports):
            if is_visible_here(each):
                found.setdefault(each.alias, []).append(index)
        return found

    def _bindings_of(self, name: str) -> list[Binding]:
        """In the order of `_BINDING_FORMS`, so that a declaration comes before an assignment."""
        (facts, texts, joined), wanted, found = self._binders, name.encode(), []
        at = position = counted = 0
        while wanted and (at := joined.find(wanted, at)) >= 0:
            position += joined.count(b"\0", counted, at)
            fact, text = facts[position], texts[position]
            start = (fact.name or fact.span)[0]
            if text == wanted and "pattern" not in fact.settings:
                found.append(Binding(fact, start))
            elif text == wanted or _is_pattern(fact, text):
                found += [Binding(fact, offset) for offset in self._bound_at(fact, text, name)]
            at = counted = joined.index(b"\0", at)
        return found

    def _bound_at(self, fact: Fact, pattern: bytes, name: str) -> Iterator[int]:
        """The offsets where a pattern binds the name.

        Its uses as a key, in a path, a default or a string do not count.
        """
        syntax, span = self._syntax, fact.name or fact.span
        if "pattern" in fact.settings and name[0].isupper():
            return
        for word in _WORD.finditer(pattern):
            at = span[0] + word.start()
            if word[0] != name.encode() or _NOT_BOUND.match(pattern, word.end()):
                continue
            is_member = word.start() and follows(syntax, at, b"::", b".") and not follows(syntax, at, b"..")
            is_evaluated = any(holds(each.span, at) for each in syntax.within("evaluated", span))
            if not (is_member or is_evaluated or syntax.prose.covering(at)):
                yield at

    @lazy
    def _binders(self) -> tuple[list[Fact], list[bytes], bytes]:
        """Every binding fact, its text, and all the texts joined, so that one search finds a name among them."""
        syntax = self._syntax
        facts = [fact for form in _BINDING_FORMS for fact in syntax.facts(form)]
        facts = [each for each in facts if each.name or each.form != "definition"]  # a nameless one binds nothing
        code, spans = syntax.code, [each.name or each.span for each in facts]
        texts = [code[start:end] for start, end in spans]
        if b"\0" in code or any(map(bytes.isspace, texts)):  # rare, and `written` is several times slower
            texts = [syntax.written(span).replace(b"\0", b" ") for span in spans]
        return facts, texts, b"\0".join([*texts, b""])


def _pass_outwards(found: dict[Scope, Declared]) -> None:
    """After `global x`, what a function assigns to `x` goes to the scope that declares it."""
    passing = [scope for scope, each in found.items() if any(one.fact.form == "outer" for one in each.bindings)]
    for scope in passing:
        if home := next((each for each in scope.outwards() if each in found and each not in passing), None):
            found[home].bindings += [
                each for each in found[scope].bindings if each.fact.form not in ("outer", "narrow")
            ]


def _is_pattern(fact: Fact, text: bytes) -> bool:
    """Whether the text is a destructuring pattern. A quoted or computed key is not, and binds none of its words."""
    is_key = fact.form == "definition" and text.startswith((b'"', b"'", b"["))
    return not is_key and not text.replace(b"_", b"").isalnum()


def is_visible_here(each: Import) -> bool:
    """`export { a as b }` gives `b` to importers only."""
    return "export" not in each.tags or "here" in each.tags
