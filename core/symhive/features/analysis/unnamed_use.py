"""The ways in which a definition is used without its name being written."""

import re
from functools import cache, partial

from symhive.features.links.boundaries import Links
from symhive.features.links.index import Routes
from symhive.model.language import words
from symhive.model.parsed.syntax import call_end
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.registry import all_rules, rules_of
from symhive.resolve.values import Instance
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol

_CALLED_BY_THE_RUNTIME = {name for each in all_rules().values() for name in each.customs.runtime_names}
_DUCK_METHODS = {name for each in all_rules().values() for name in each.customs.duck_methods}
_HOOK_NAME = re.compile(r"__\w+__$|_[a-z]\w*[a-z]_$|Test|Benchmark|Example|Fuzz|pytest_|ShouldSerialize")
_ACCESSOR = re.compile(r"(?:get|set|is|has)[a-z]?[A-Z]")  # serialisers and templates say `name` for `getName`
_HARMLESS_DECORATORS = re.compile(r"@(?:staticmethod|classmethod)|#\[inline(?:\(\w+\))?\]|\s+")
_UNNAMED_MODIFIERS = words("override implicit given extension operator actual native extern __attribute__ __declspec")
_DIRECTIVE = re.compile(rb"^//(?:export |go:)|^\s*\* @[A-Z]", re.MULTILINE)  # cgo's, and PHP's annotations
_LOADED_BY_PATH = re.compile(
    r"(?:^|/)(?:plugins?|hooks|migrations|addons|extensions)/"
    r"|(?:^|[/._])(?:conf|config|hooks|mix|tasks|dodo|(?:fab|nox|conan|gulp|locust|[Gg]runt)file)\.\w+$"
)
# A file that looks its own definitions up by a computed name.
_REFLECTS = re.compile(
    rb"\b(?:globals|locals|vars)\(\)\s*(?:\[|\.(?:get|items|values)\b)"
    rb"""|\bgetattr\((?:self|cls|sys\.modules\[\w+\]),(?!\s*["']\w+["']\s*[,)])"""
    rb"|\b(?:getmembers|dir)\((?:self|cls|sys\.modules)|\b(?:this|window|_G)\[\w+\]\(|\$this->[${]\S*\("
    rb"|(?<![.\w])(?:public_)?send\(\w+[,)]\s*\*|\bgetDeclaredMethods?\((?!\")"
)
_KEPT_IN_A_VARIABLE = re.compile(rb"\s*(?:(?:const|let|var|local) )?((?:self\.|this\.)?\w+) = (?:new )?[\w.]*\Z")
# A variable that is passed, assigned, put in a collection or returned.
_HANDED_ON = re.compile(
    rb"(?:[(,=\[:]|\breturn|\byield)\s*((?:self\.|this\.)?\w+|\$this)\s*(?=[,)\]};]|$)", re.MULTILINE
)


def has_special_name(symbol: Symbol, word: str) -> bool:
    is_duck = symbol.kind == "method" and word in _DUCK_METHODS
    return is_duck or word in _CALLED_BY_THE_RUNTIME or bool(_HOOK_NAME.match(word))


def is_called_implicitly(graph: Graph, symbol: Symbol) -> bool:
    """Whether its name, its decorators or a base from outside suggest a caller that never writes its name."""
    if symbol.kind not in CALLABLE_KINDS or "constructor" in symbol.definition.tags:
        return False
    if has_special_name(symbol, symbol.name) or not symbol.name.strip("#").isidentifier() or is_marked(symbol):
        return True
    if symbol.kind != "method" or language_in(symbol.file).visibility(symbol) in ("private", "package"):
        return False
    container = graph.meanings.container_of(symbol)
    return container is not None and has_foreign_base(graph, container)


class UnnamedUses:
    """The definitions that may be used by a test runner, a framework, the compiler or a base that we cannot see.

    What holds for a whole type is worked out once, and not again for each of its methods.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._escapes = cache(partial(_escapes, graph))
        self._has_foreign_base = cache(partial(has_foreign_base, graph))
        self._is_open = cache(self._is_open_to_outsiders)

    def include(self, symbol: Symbol) -> bool:
        if is_test(symbol) or is_marked(symbol) or _is_handed_over(symbol) or _is_looked_up(symbol):
            return True
        view = self._graph.view
        if view.derived(Routes).handled_by(symbol) or view.derived(Links).into(symbol):
            return True
        if symbol.kind in TYPE_KINDS:
            is_nested = symbol.parent is not None and symbol.parent.kind in TYPE_KINDS  # as a `Meta` is
            has_hooks = any(
                each.decorators or each.name in ("main", "Main") or _extends(each) for each in symbol.children
            )
            is_handler = any(map(view.derived(Links).into, symbol.children))
            return is_nested or has_hooks or is_handler or bool(self._graph.hierarchy.bases(Instance(symbol)))
        return symbol.kind == "method" and self._may_be_required(symbol)

    def _may_be_required(self, method: Symbol) -> bool:
        language, container = language_in(method.file), self._graph.meanings.container_of(method)
        if container is None or container.kind not in TYPE_KINDS or container.kind == "interface":
            return True
        is_public = language.visibility(method) == "public"
        if is_public and (language.typing.structural_interfaces or _ACCESSOR.match(method.name)):
            return True
        return self._is_open(container, is_public)

    def _is_open_to_outsiders(self, container: Symbol, is_public: bool) -> bool:
        """Whether code that we cannot see may call the type's public methods, or its other ones."""
        language = language_in(container.file)
        if _HARMLESS_DECORATORS.sub("", container.decorators) and not language.typing.is_typed:
            return True
        if any("native" in each.modifiers for each in container.children):  # native code may call back by name
            return True
        heirs = (container, *self._graph.hierarchy.descendants(container))  # a mixin gets its bases from its heirs
        is_duck_typed = language.objects.structural_types or not language.typing.is_typed
        if is_duck_typed and is_public and any(map(self._escapes, heirs)):
            return True
        return any(map(self._has_foreign_base, heirs))


def is_marked(symbol: Symbol) -> bool:
    found = symbol.definition
    if _HARMLESS_DECORATORS.sub("", symbol.decorators) or not _UNNAMED_MODIFIERS.isdisjoint(symbol.modifiers):
        return True
    return bool(_DIRECTIVE.search(symbol.file.content.source[found.doc_start : found.doc_end]))


def _extends(member: Symbol) -> bool:
    """An extension is called on a value of another type, so the type that holds it is never named."""
    is_implicit = not {"implicit", "given"}.isdisjoint(member.modifiers)
    return is_implicit or bool(member.definition.owner) or "takes_receiver" in member.definition.tags


def _is_handed_over(symbol: Symbol) -> bool:
    """A named function expression, such as a callback, is used where it stands."""
    before = symbol.file.content.source[max(symbol.definition.start - 80, 0) : symbol.definition.start]
    return before.rstrip().endswith((b"(", b",", b"=", b"return", b"[", b"?", b"|", b"&", b"!", b"default")) or (
        before.rstrip(b" ").endswith(b":") or "hidden" in symbol.definition.tags
    )


def _is_looked_up(symbol: Symbol) -> bool:
    """Whether the tool that loads its file, or the file itself, may find it by a computed name."""
    language, content = language_in(symbol.file), symbol.file.content
    if symbol.parent is not None and symbol.parent.kind in ("function", "method"):
        return False
    if not language.typing.is_typed and language.visibility(symbol) == "public" and _LOADED_BY_PATH.search(symbol.path):
        return True
    return content.noted(_reflects) or (content.noted(_has_callbacks) and language.customs.may_be_callback(symbol))


def _reflects(content: Content) -> bool:
    return _REFLECTS.search(content.source) is not None


def _has_callbacks(content: Content) -> bool:
    pattern = rules_of(content.language).customs.has_callbacks
    return bool(pattern and pattern.search(content.source))


def has_foreign_base(graph: Graph, holder: Symbol) -> bool:
    above = graph.hierarchy.foreign_ancestors(Instance(holder))
    return any(each.name not in ("object", "ABC", "Generic") for each in above)


def _escapes(graph: Graph, holder: Symbol) -> bool:
    """Whether the class or one of its objects is handed on. A library may then call any method."""
    members = (each.source[each.definition.body_start - each.definition.start :] for each in holder.children)
    if any(name in (b"self", b"this", b"$this") for body in members for name in _HANDED_ON.findall(body)):
        return True
    account = graph.account(holder)
    if any(each.doubt != "mention" for each in account.leftovers):  # such as a dotted path in the settings
        return True
    return any(_is_let_go(each) for each in account.references if each.usage in ("call", "use"))


def _is_let_go(reference: Reference) -> bool:
    """Whether this use of a class gives it, or a new object of it, to other code."""
    syntax, start = syntax_of(reference.file), reference.start
    source, call = syntax.source, syntax.calls.get(start)
    end = call_end(call) if call else start + len(reference.name.encode())
    if source.startswith(b".", end) and not source.startswith(b".new", end):
        return False
    line_start = source.rfind(b"\n", 0, start) + 1
    kept = call and _KEPT_IN_A_VARIABLE.match(source, line_start, start)
    return not kept or kept[1] in reference.file.content.derived(_handed_on)


def _handed_on(content: Content) -> frozenset[bytes]:
    return frozenset(_HANDED_ON.findall(content.source))
