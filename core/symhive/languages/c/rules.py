"""What a name means where scopes and includes do not settle it."""

import re
from dataclasses import replace

from symhive.languages.access import access_in
from symhive.languages.c.constness import qualifier_of, qualifier_of_receiver
from symhive.languages.c.headers import is_header
from symhive.languages.c.includes import locate
from symhive.languages.c.library import LIBRARY, SYSTEM_FUNCTIONS
from symhive.languages.c.macro_types import passed_through
from symhive.languages.c.operators import of_operation
from symhive.languages.c.specializations import specialized
from symhive.languages.c.syntax import CPP, CUDA, FAMILY, C
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.reading import code_before, follows, labelled
from symhive.resolve.customs import Customs
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Hooks, Importing, LanguageRules, Visibility
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.project import nearest
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Instance, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_BASE = re.compile(rb"(?:[\w\]]\s*->|\w\s*\.)\s*(\w+(?:\s*::\s*\w+)*)\s*::\Z")
# A tag, or a word in a directive.
_MERE_WORD = re.compile(rb"\b(?:struct|union|enum)\s+\0|^\s*#\s*(?:error|warning)\b")


def of_system(ask: Questions, file: File, call: Fact) -> Value | None:
    """A call of a system function such as `read` is foreign, unless the file includes a declaration of ours.

    Tests often define such functions for themselves, and must not be credited with every call.
    """
    name = syntax_of(file).text(call.span)
    if name not in SYSTEM_FUNCTIONS:
        return None
    found = symbols_of(ask.denoted(file, call.span, Want.CALL))
    is_global = bool(found) and all(each.kind == "function" and each.parent is None for each in found)
    if not is_global or any(ask.includes(file, path) for path in _declaring(ask, name)):
        return None
    return Foreign(name, sure=False)


def of_named_base(ask: Questions, file: File, call: Fact) -> Value | None:
    """In `this->Base::run()`, `Base` is a class and no member."""
    syntax = syntax_of(file)
    at = code_before(syntax, call.span[0])
    base = _BASE.search(syntax.code, max(at - NEARBY_BYTES, 0), at) if follows(syntax, at, b"::") else None
    if base is None:
        return of_system(ask, file, call)
    name = syntax_of(file).text(call.span)
    return ask.member(ask.written_type(file, base.span(1)), name, Want.CALL)


@remembered(())
def _declaring(ask: Questions, name: str) -> tuple[str, ...]:
    return tuple({each.path for each in ask.view.named(name) if each.kind == "function"})


def left_to_includer(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A guess for a name that the file's includes do not declare.

    A header or a macro may rely on what its users include, and in any other file an include may be unresolved.
    """
    found = symbols_of(ask.in_namespace(Namespace(FAMILY, ()), name, Want.CALL))
    if not (in_headers := [each for each in found if is_header(each.path)]):
        return None
    around = file.symbol_at(at)
    if is_header(file.path) or (around and around.kind == "macro"):
        paths = nearest(sorted({each.path for each in in_headers}), file.path)
        return Named(tuple(each for each in in_headers if each.path in paths), sure=False)
    return Foreign(name, sure=False)


def by_arguments(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A function is also sought in the namespaces of its arguments' types."""
    call = syntax_of(file).calls.get(at) if ask.view.defining[name] else None
    for span in ask.arguments(file, call) if call else ():
        if isinstance(value := ask.held(file, labelled(syntax_of(file), span)[1]), Instance):
            friends = [each for each in ask.own_members(value.symbol, name) if "friend" in each.definition.tags]
            if friends:
                return Named(tuple(friends), sure=value.sure)
            path = syntax_of(value.symbol.file).paths.get(value.symbol.definition.parent, ())
            found = ask.in_namespace(Namespace(FAMILY, path), name, Want.CALL)
            if found := ask.seen_from(file, found):
                return found
    return left_to_includer(ask, file, name, at)


def through_pointer(ask: Questions, file: File, call: Fact) -> Value | None:
    """A pointer to a function is recorded with the type that the function returns, also behind a `typedef`."""
    held = None if call.settings else ask.settle(ask.callee(file, call))
    if not isinstance(held, Instance) or any(isinstance(each, Foreign) for each in ask.ancestry(held)):
        return None
    return None if ask.our_member(held, "operator()", Want.CALL) else held


def visibility(symbol: Symbol) -> Visibility:
    parent = symbol.parent
    if "file_private" in symbol.definition.tags and not is_header(symbol.path):
        return "private"
    if parent is None or parent.kind != "class":
        return "public"
    if above := [word for word, label in access_in(parent) if label.span[0] < symbol.definition.start]:
        return above[-1]
    keywords = [word for word in parent.modifiers if word in ("class", "struct", "union")]
    return "private" if keywords[-1:] == ["class"] else "public"


def pasted_names(source: bytes) -> list[tuple[bytes, bytes]]:
    """The two sides of each `sys_##name` in a macro."""
    return re.findall(rb"(\w*) ?## ?(\w*)", source) if b"##" in source else []


C_RULES = LanguageRules(
    language=C,
    visibility=visibility,
    library=LIBRARY,
    importing=Importing(includes_files=True, locate=locate),
    hooks=Hooks(
        mere_word=_MERE_WORD, special_name=left_to_includer, special_callee=of_system, special_call=through_pointer
    ),
    customs=Customs(
        glued_names=pasted_names, runtime_names=words("main swap begin end to_json from_json hash_value PrintTo")
    ),
)
CPP_RULES = replace(
    C_RULES,
    language=CPP,
    scoping=replace(C_RULES.scoping, class_scope="methods"),
    calling=replace(
        C_RULES.calling, overloads=True, generics_are_exact=True, hides_overloads=True, qualifier=qualifier_of
    ),
    importing=replace(C_RULES.importing, sees_outer_namespaces=True),
    hooks=replace(
        C_RULES.hooks,
        special_name=by_arguments,
        special_callee=of_named_base,
        receiver_qualifier=qualifier_of_receiver,
        macro_type=passed_through,
        specialized=specialized,
        operation=of_operation,
    ),
)
CUDA_RULES = replace(CPP_RULES, language=CUDA)
