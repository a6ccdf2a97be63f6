"""What C# finds by rules of its own: extension methods, and the usings of a project file."""

import re

from symhive.languages.csharp.attributes import attribute_class, short_names
from symhive.languages.csharp.library import LIBRARY
from symhive.languages.csharp.syntax import CSHARP
from symhive.model.facts import GLOBAL, Fact
from symhive.model.identifiers import Path, words_in
from symhive.model.language import words
from symhive.model.written_type import ROOT
from symhive.resolve.customs import Customs
from symhive.resolve.files import syntax_of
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
from symhive.resolve.questions import Questions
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

_USING = re.compile(r'<Using\s+Include="([\w.]+)"(?![^>]*\bAlias=)')
_GIVE_TYPE_ARGUMENT = words("""
    GetService GetRequiredService GetRequiredKeyedService Resolve GetComponent AddComponent
    GetComponentInChildren GetComponentInParent FindObjectOfType CreateInstance Deserialize
    DeserializeObject Map IsType IsAssignableFrom
""")


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    if name == "global":
        return Namespace("csharp", ())
    for path in ask.project.remember(_project_usings, file.path) if ask.view.defining[name] else ():
        opened = ask.lookup_path(file, (ROOT, *path), at, Want.TYPE)
        if found := ask.our_member(opened, name, Want.VALUE):
            return found
    return None


def _project_usings(project: Project, path: str) -> list[Path]:
    found = []
    for folder in folders_above(path):
        projects = [each for each in project.files_in(folder) if each.endswith(".csproj")]
        for manifest in (*projects, join(folder, "Directory.Build.props")):
            found += [words_in(each) for each in _USING.findall(project.text(manifest))]
    return found


def extension_method(ask: Questions, file: File, call: Fact) -> Value | None:
    """A static method with a `this` parameter, where the receiver has no method of its own that fits."""
    name = syntax_of(file).text(call.span)
    named = [each for each in _extensions(ask, name) if ask.accepts(each, file, call)]
    receiver = ask.receiver(file, call) if named else None
    if receiver is None or isinstance(receiver, Named | Namespace):
        return None
    own = symbols_of(ask.our_member(receiver, name, Want.CALL))
    if any(each.kind == "field" or ask.may_take(each, Named((each,), receiver), file, call) for each in own):
        return None
    opened = _opened_namespaces(ask, file)
    scores = {each: _fit(ask, receiver, each) for each in named if _namespace_of(each) in opened}
    top = max(scores.values(), default=IMPOSSIBLE)
    is_sure = top >= EVIDENT
    if top == IMPOSSIBLE or (not is_sure and name in LIBRARY.common_methods):
        return None
    least = EVIDENT if is_sure else 0
    return Named(tuple(each for each, score in scores.items() if score >= least), receiver, sure=is_sure)


@remembered(())
def _extensions(ask: Questions, name: str) -> tuple[Symbol, ...]:
    return tuple(each for each in ask.view.named(name) if "takes_receiver" in each.definition.tags)


def _fit(ask: Questions, receiver: Value, method: Symbol) -> int:
    head = method.definition.name_start, method.definition.body_start
    parameters = syntax_of(method.file).within("parameter", head)
    expected = ask.written_type(method.file, parameters[0].type if parameters else None)
    if expected is UNKNOWN and method.name not in LIBRARY.common_methods:  # `object`, or a type parameter
        return CONVERTS
    return max(ask.suits(a, b, method.file) for a in receiver.options for b in expected.options)


def _namespace_of(method: Symbol) -> Path:
    return syntax_of(method.file).paths.get(method.definition.parent, ())[:-1]


@remembered(frozenset())
def _opened_namespaces(ask: Questions, file: File) -> frozenset[Path]:
    syntax, others = syntax_of(file), ask.with_global_imports(file)
    around = {path[:depth] for path in syntax.paths.values() for depth in range(len(path) + 1)}
    shared = [each for other in others for each in syntax_of(other).imports if GLOBAL in each.tags]
    used = {words_in(each.module) for each in (*syntax.imports, *shared)}
    return frozenset(around | used).union(ask.project.remember(_project_usings, file.path))


def out_variable(ask: Questions, file: File, fact: Fact) -> Value | None:
    """`out var x` has its parameter's type. A library's collection gives one of its values."""
    if "out" not in fact.settings:
        return None
    receiver = ask.held(file, fact.value) if fact.value else UNKNOWN
    if isinstance(receiver, Foreign) and receiver.arguments:
        return ask.fill("V", receiver, file)
    return ask.expected(file, fact.span)


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    """`GetService<A>()` of a library gives an `A`."""
    if call.generics is None or syntax_of(file).text(call.span) not in _GIVE_TYPE_ARGUMENT:
        return None
    is_ours = symbols_of(ask.callee(file, call))
    return None if is_ours else next(reversed(ask.type_arguments(file, call)), None)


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
    customs=Customs(
        runtime_names=words("Main Dispose"),
        duck_methods=words("""
            Deconstruct GetEnumerator MoveNext GetAwaiter GetResult Configure ConfigureServices Invoke InvokeAsync
        """),
    ),
)
