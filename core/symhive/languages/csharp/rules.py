"""What C# finds by rules of its own."""

from symhive.languages.csharp.attributes import attribute_class, short_names
from symhive.languages.csharp.extension_methods import extension_method
from symhive.languages.csharp.library import LIBRARY, STRUCTS
from symhive.languages.csharp.syntax import CSHARP
from symhive.languages.csharp.usings import project_usings
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.reading import chain_start, follows, receiver_end
from symhive.model.parsed.syntax import holds
from symhive.model.written_type import LIST, ROOT
from symhive.resolve.customs import Customs
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.language import (
    Calling,
    Hooks,
    Importing,
    LanguageRules,
    Scoping,
    Typing,
    Visibility,
    visibility_by_keyword,
)
from symhive.resolve.limits import CONSTRUCT_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Namespace, TypeParameter, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_OF_STRING = {"AsSpan": "ReadOnlySpan", "AsMemory": "ReadOnlyMemory", "ToCharArray": LIST}
_GIVE_TYPE_ARGUMENT = words("""
    GetService GetRequiredService GetRequiredKeyedService Resolve GetComponent AddComponent
    GetComponentInChildren GetComponentInParent FindObjectOfType CreateInstance Deserialize
    DeserializeObject Map IsType IsAssignableFrom
""")


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    if name == "global":
        return Namespace("csharp", ())
    for path in ask.project.remember(project_usings, file.path) if ask.view.defining[name] else ():
        opened = ask.lookup_path(file, (ROOT, *path), at, Want.TYPE)
        if found := ask.our_member(opened, name, Want.VALUE):
            return found
    return None


def static_method(ask: Questions, file: File, call: Fact) -> Value | None:
    """`Result.Fail()` and `Result<T>.Fail()` are methods of two classes."""
    syntax, holder = syntax_of(file), None if call.settings else ask.receiver(file, call)
    end = receiver_end(syntax, call.span[0])
    if not end or not isinstance(holder, Named) or not holder.symbols[0].definition.is_type:
        return None
    meant = ask.written_type(file, (max(chain_start(syntax, end), 0), end))
    if not isinstance(meant, Instance) or meant.symbol.name != holder.symbols[0].name:
        return None
    holder = Named((meant.symbol,), arguments=meant.arguments, sure=meant.sure)
    return ask.our_member(holder, syntax.text(call.span), Want.CALL)


def past_type(ask: Questions, file: File, call: Fact) -> Value | None:
    """A type is called only after `new`, so a nested class `Text` hides no method `Text()` from further out."""
    syntax, at = syntax_of(file), call.span[0]
    name = syntax.text(call.span)
    if call.settings or name in ("this", "base") or receiver_end(syntax, at) is not None:
        return None
    outside = (scope.start - 1 for scope in scopes_of(file).at(at).outwards() if scope.is_type)
    for place in (at, *outside):
        found = ask.lookup(file, name, place, Want.CALL)
        if not any(each.definition.is_type for each in symbols_of(found)):
            return None if place == at else found
    return None


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    rules = attribute_class, extension_method, static_method, past_type
    return next(filter(None, (rule(ask, file, call) for rule in rules)), None)


def out_variable(ask: Questions, file: File, fact: Fact) -> Value | None:
    """`out var x` has its parameter's type. A library's collection gives one of its values."""
    if "out" not in fact.settings:
        return _in_initializer(ask, file, fact)
    receiver = ask.held(file, fact.value) if fact.value else UNKNOWN
    if isinstance(receiver, Foreign) and receiver.arguments:
        return ask.fill("V", receiver, file)
    return ask.expected(file, fact.span)


def _in_initializer(ask: Questions, file: File, parameter: Fact) -> Value | None:
    """In `new Rules { each => ... }`, the lambda is handed to the `Add` of `Rules`."""
    scopes, syntax = scopes_of(file), syntax_of(file)
    function = scopes.at(parameter.span[0]).fact
    if function is None or not follows(syntax, function.span[0], b"{", b",") or ask.call_taking(file, function.span):
        return None
    before = syntax.within("typed", (max(function.span[0] - CONSTRUCT_BYTES, 0), function.span[0]))
    made = next((each for each in reversed(before) if holds(each.span, function.span[0])), None)
    add = made and ask.our_member(ask.written_type(file, made.type), "Add", Want.CALL)
    listed = [each.span for each in scopes.parameters(function.arguments)]
    if not isinstance(add, Named) or parameter.span not in listed:
        return None
    return ask.passed_by(add, listed.index(parameter.span))


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    """`GetService<A>()` of a library gives an `A`, and an `Action` gives nothing."""
    called = None if call.settings else ask.settle(ask.callee(file, call))
    if isinstance(called, Foreign) and called.subject is None and called.name in LIBRARY.procedures:
        return Foreign(LIBRARY.procedures[called.name])
    if isinstance(called, Foreign) and called.name in _OF_STRING and called.subject == Foreign("string"):
        return Foreign(_OF_STRING[called.name], (Foreign("char"),))
    if call.generics is None or syntax_of(file).text(call.span) not in _GIVE_TYPE_ARGUMENT:
        return None
    is_ours = symbols_of(ask.callee(file, call))
    return None if is_ours else next(reversed(ask.type_arguments(file, call)), None)


def is_struct(value: Value) -> bool:
    """Whether it is known to be a value type. Only of those is `A?` a type of its own."""
    if isinstance(value, Instance):
        return value.symbol.kind == "enum" or "struct" in value.symbol.modifiers
    if isinstance(value, TypeParameter):
        return "struct" in value.constraints
    return isinstance(value, Foreign) and value.name in STRUCTS


def meets(value: Value, constraints: frozenset[str]) -> bool:
    name = value.name if isinstance(value, Foreign) else ""
    if name in ("Span", "ReadOnlySpan"):  # they live on the stack, so they are no type arguments
        return False
    if "struct" in constraints:
        is_unseen = name not in ("", "object", *LIBRARY.conversions, *LIBRARY.supertypes)
        return is_unseen or is_struct(value)
    return "class" not in constraints or not is_struct(value)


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
    typing=Typing(overloads_types=True, optional_differs=lambda value, is_inner: is_struct(value)),
    calling=Calling(
        overloads=True,
        exact_arguments=True,
        generics_are_exact=True,
        meets=meets,
        marks_static=True,
        takes_lambda=lambda interface: False,
    ),
    importing=Importing(sees_outer_namespaces=True),
    hooks=Hooks(
        special_name=special_name,
        special_callee=special_callee,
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
