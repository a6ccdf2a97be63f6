"""What C# finds by rules of its own: extension methods, and the usings of a project file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.languages.csharp.attributes import attribute_class, short_names
from symhive.languages.csharp.library import LIBRARY
from symhive.languages.csharp.syntax import CSHARP
from symhive.model.facts import GLOBAL, Fact
from symhive.model.identifiers import Path, words_in
from symhive.model.language import words
from symhive.model.written_type import ROOT
from symhive.resolve.language import (
    Calling,
    Hooks,
    Importing,
    LanguageRules,
    Scoping,
    Visibility,
    visibility_by_keyword,
)
from symhive.resolve.project import Project, folders_above, join
from symhive.resolve.remembering import remembered
from symhive.resolve.values import (
    CONVERTS,
    EVIDENT,
    IMPOSSIBLE,
    UNKNOWN,
    Foreign,
    Named,
    Namespace,
    Value,
    Want,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

_USING = re.compile(r'<Using\s+Include="([\w.]+)"(?![^>]*\bAlias=)')
_GIVE_TYPE_ARGUMENT = words("""
    GetService GetRequiredService GetRequiredKeyedService Resolve GetComponent AddComponent
    GetComponentInChildren GetComponentInParent FindObjectOfType CreateInstance Deserialize
    DeserializeObject Map IsType IsAssignableFrom
""")


def special_name(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    if name == "global":
        return Namespace("csharp", ())
    for path in resolver.project.remember(_project_usings, file.path) if resolver.view.defining[name] else ():
        opened = resolver.names.path(file, (ROOT, *path), at, Want.TYPE)
        if found := resolver.members.ours(opened, name, Want.VALUE):
            return found
    return None


def _project_usings(project: Project, path: str) -> list[Path]:
    found = []
    for folder in folders_above(path):
        projects = [each for each in project.files_in(folder) if each.endswith(".csproj")]
        for manifest in (*projects, join(folder, "Directory.Build.props")):
            found += [words_in(each) for each in _USING.findall(project.text(manifest))]
    return found


def extension_method(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A static method with a `this` parameter, where the receiver has no method of its own that fits."""
    name, overloads = resolver.syntax_of(file).text(call.span), resolver.overloads
    named = [each for each in _extensions(resolver, name) if overloads.accepts(each, file, call)]
    receiver = resolver.calls.receiver(file, call) if named else None
    if receiver is None or isinstance(receiver, Named | Namespace):
        return None
    own = symbols_of(resolver.members.ours(receiver, name, Want.CALL))
    if any(each.kind == "field" or overloads.may_take(each, Named((each,), receiver), file, call) for each in own):
        return None
    opened = _opened_namespaces(resolver, file)
    scores = {each: _fit(resolver, receiver, each) for each in named if _namespace_of(resolver, each) in opened}
    top = max(scores.values(), default=IMPOSSIBLE)
    is_sure = top >= EVIDENT
    if top == IMPOSSIBLE or (not is_sure and name in LIBRARY.common_methods):
        return None
    least = EVIDENT if is_sure else 0
    return Named(tuple(each for each, score in scores.items() if score >= least), receiver, sure=is_sure)


@remembered(())
def _extensions(resolver: Resolver, name: str) -> tuple[Symbol, ...]:
    return tuple(each for each in resolver.view.named(name) if "takes_receiver" in each.definition.tags)


def _fit(resolver: Resolver, receiver: Value, method: Symbol) -> int:
    head = method.definition.name_start, method.definition.body_start
    parameters = resolver.syntax_of(method.file).within("parameter", head)
    expected = resolver.types.written(method.file, parameters[0].type if parameters else None)
    if expected is UNKNOWN and method.name not in LIBRARY.common_methods:  # `object`, or a type parameter
        return CONVERTS
    return max(resolver.overloads.suits(a, b, LIBRARY) for a in receiver.options for b in expected.options)


def _namespace_of(resolver: Resolver, method: Symbol) -> Path:
    return resolver.syntax_of(method.file).paths.get(method.definition.parent, ())[:-1]


@remembered(frozenset())
def _opened_namespaces(resolver: Resolver, file: File) -> frozenset[Path]:
    syntax, others = resolver.syntax_of(file), resolver.modules.with_global_imports(file)
    around = {path[:depth] for path in syntax.paths.values() for depth in range(len(path) + 1)}
    shared = [each for other in others for each in resolver.syntax_of(other).imports if GLOBAL in each.tags]
    used = {words_in(each.module) for each in (*syntax.imports, *shared)}
    return frozenset(around | used).union(resolver.project.remember(_project_usings, file.path))


def out_variable(resolver: Resolver, file: File, fact: Fact) -> Value | None:
    """`out var x` has its parameter's type. A library's collection gives one of its values."""
    if "out" not in fact.settings:
        return None
    receiver = resolver.expressions.held(file, fact.value) if fact.value else UNKNOWN
    if isinstance(receiver, Foreign) and receiver.arguments:
        return resolver.libraries.fill("V", receiver, file)
    return resolver.callbacks.expected(file, fact.span)


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """`GetService<A>()` of a library gives an `A`."""
    if call.generics is None or resolver.syntax_of(file).text(call.span) not in _GIVE_TYPE_ARGUMENT:
        return None
    is_ours = symbols_of(resolver.calls.callee(file, call))
    return None if is_ours else next(reversed(resolver.calls.type_arguments(file, call)), None)


def visibility(symbol: Symbol) -> Visibility:
    parent = symbol.parent
    if parent is None or parent.kind == "module":
        return "public" if symbol.kind == "module" else visibility_by_keyword("package")(symbol)
    is_open = parent.kind == "enum" or "explicit" in symbol.definition.tags
    is_positional = "record" in parent.modifiers and symbol.definition.start < parent.definition.body_start
    return "public" if is_open or is_positional else visibility_by_keyword("private")(symbol)


CSHARP_RULES = LanguageRules(
    language=CSHARP,
    visibility=visibility,
    library=LIBRARY,
    scoping=Scoping(class_scope="methods"),
    calling=Calling(overloads=True, exact_arguments=True),
    importing=Importing(sees_outer_namespaces=True),
    hooks=Hooks(
        special_name=special_name,
        special_callee=lambda *call: attribute_class(*call) or extension_method(*call),
        respell=short_names,
        special_parameter=out_variable,
        special_call=special_call,
    ),
)
