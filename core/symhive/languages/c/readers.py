"""Takes apart what a query cannot: declarators, qualified names and the bodies of macros."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from symhive.model.facts import piece
from symhive.model.language import Reader

if TYPE_CHECKING:
    from tree_sitter import Node

    from symhive.model.language import Captures

_NAMES = frozenset({
    "identifier", "field_identifier", "type_identifier", "primitive_type", "operator_name", "destructor_name",
    "structured_binding_declarator",
})  # fmt: skip
_TEMPLATES = frozenset({"template_function", "template_method", "template_type"})
_POINTERS = frozenset({"pointer_declarator", "reference_declarator", "pointer_type_declarator"})
_ITERATORS = re.compile(rb"(?:\b(?:const_)?|reverse_)iterator\Z")
_MACRO_NAME = re.compile(rb"_*[A-Z][A-Z\d]*_[A-Z\d_]*|TEST")
_CAPITALS = re.compile(rb"[A-Z][A-Z\d]{2,}")
_MACRO_HEAD = re.compile(
    rb"(?:static\s+)?([A-Z][A-Z\d_]{3,})\(\s*"
    rb'(?:(\w+)\s*,\s*(?=\w+\s*\)))?(\w++|"[^"]*")(?:[^(){;"]|"[^"]*")*+\)\s*(?=\{)'
)
_UNPARSED_TOKEN = re.compile(
    rb"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|#\s*\w+|(\w++)(?:\s*\()?|[()]"""
)
_DEFINE = re.compile(rb"(?:#d|//)efine\s+\w+")
_NOT_CALLED = re.compile(rb"if|for|while|switch|return|sizeof|typeof|defined|void|int|char|volatile|asm|__\w+__|\d\w*")


def _unwind(captures: Captures) -> bool:
    """Narrows `@name` from a declarator to its name, and adds what lay on the way. False: it has no name."""
    node: Node | None = captures["name"][0]
    start = -1
    while node is not None and (kind := node.type) not in _NAMES:
        inner = node.child_by_field_name("declarator")
        if kind == "function_declarator":
            captures["arguments"] = node.children_by_field_name("parameters")
            if (last := node.named_children[-1]).type == "trailing_return_type":
                captures["type"] = last.named_children
        elif kind in _POINTERS:  # the parameters so far were those of a function pointer
            captures.pop("arguments", None)
        elif kind == "init_declarator":
            captures["value"] = node.children_by_field_name("value")
        elif kind == "operator_cast" and inner is not None:
            captures["arguments"] = [inner]
            node = piece(node.start_byte, inner.start_byte)[0]
            break
        elif kind == "qualified_identifier":
            inner = node.child_by_field_name("name")
            start = node.start_byte if start < 0 else start
            if scope := node.child_by_field_name("scope"):
                captures["owner"] = piece(start, scope.end_byte)
        node = inner or _first_part(node)
    if node is None:
        return False
    captures["name"] = [node]
    return True


def _first_part(node: Node) -> Node | None:
    return next((each for each in node.named_children if each.type not in ("ms_call_modifier", "comment")), None)


def name(captures: Captures, _source: bytes) -> Iterator[Captures]:
    if _unwind(captures):
        yield captures


def function(captures: Captures, source: bytes) -> Iterator[Captures]:
    if _unwind(captures) and "arguments" in captures and not _is_macro(captures, source):
        _name_type(captures)
        _mend_conversion(captures, source)
        yield captures


def _is_macro(captures: Captures, source: bytes) -> bool:
    """As in `DISALLOW_COPY(Table);`, which looks like a constructor."""
    if "type" in captures or "owner" in captures:
        return False
    node: Node | None = captures["name"][0]
    written = source[slice(*captures["name"][0].byte_range)]
    if _MACRO_NAME.fullmatch(written):
        return True
    if not _CAPITALS.fullmatch(written):
        return False
    # `REGISTER(a)` is a macro, but `URL(a)` in `class URL` is a constructor.
    while node is not None and node.type not in ("class_specifier", "struct_specifier", "ERROR"):
        node = node.parent
    return node is None or (
        node.type != "ERROR" and source.find(written, node.start_byte, node.children[-1].start_byte) < 0
    )


def _mend_conversion(captures: Captures, source: bytes) -> None:
    """The grammar takes `inline A::operator bool()` for a function `bool` that returns an `A::operator`."""
    if "type" in captures and source.endswith(b"::operator", 0, captures["type"][0].end_byte):
        start, end = captures.pop("type")[0].byte_range
        captures["owner"] = piece(start, end - len(b"::operator"))
        captures["name"] = piece(end - len(b"operator"), captures["name"][0].end_byte)


def macro_call(captures: Captures, source: bytes) -> Iterator[Captures]:
    """A macro's call where the grammar expects a declaration."""
    if _is_macro({"name": captures["call"]}, source):
        yield captures


def constructor(captures: Captures, source: bytes) -> Iterator[Captures]:
    for each in function(captures, source):
        if not source.startswith((b"~", b"operator"), each["name"][0].start_byte):
            yield each


def generated(captures: Captures, source: bytes) -> Iterator[Captures]:
    """`TEST(Suite, Name) {` and `SYSCALL_DEFINE1(close, ...) {` are named after what tells them apart."""
    head = _MACRO_HEAD.match(source, captures["definition.function"][0].start_byte)
    if head and head.end() == captures["body"][0].start_byte:
        has_fixture = head[2] and head[1].endswith((b"_F", b"_P", b"TYPED_TEST"))
        fixture = {"owner": piece(*head.span(2))} if has_fixture else {}
        yield (captures | fixture | {"name": piece(*head.span(3))})


def prototype(captures: Captures, source: bytes) -> Iterator[Captures]:
    for each in function(captures, source):
        if not _is_initialization(each["definition.function"][0], each["arguments"][0]):
            yield each


def _is_initialization(declaration: Node, parameters: Node) -> bool:
    """`Lock guard(mutex);` parses as a prototype, whose parameters are types without names."""
    listed = parameters.named_children
    return (
        bool(listed)
        and all(_may_be_argument(each) for each in listed)
        and declaration.parent is not None
        and declaration.parent.type in ("compound_statement", "case_statement")
    )


def _may_be_argument(parameter: Node) -> bool:
    written, declarator = parameter.child_by_field_name("type"), parameter.child_by_field_name("declarator")
    is_named = declarator is not None and declarator.type in ("identifier", *_POINTERS)
    return written is not None and written.type != "primitive_type" and not is_named


def variable(captures: Captures, source: bytes) -> Iterator[Captures]:
    form = "definition.field" if "definition.field" in captures else "definition.variable"
    declarator = captures["name"]
    if declarator[0].type == "parenthesized_declarator" and _is_macro({"name": captures["type"]}, source):
        return
    if declarator[0].type != "identifier" and not _unwind(captures):
        return
    if (arguments := captures.pop("arguments", None)) and not _is_initialization(captures[form][0], arguments[0]):
        return
    if _name_type(captures):  # or the type would count as part of the variable
        captures[form] = declarator
    elif captures["type"][0].type == "qualified_identifier" and declarator[0].type == "array_declarator":
        # An array of containers. `type_noise` takes the name out.
        captures["type"] = piece(captures["type"][0].start_byte, declarator[0].end_byte)
    if values := captures[form][0].children_by_field_name("value"):  # in a condition
        captures["value"] = values
    if (
        "value" in captures
        and captures["type"][0].type == "qualified_identifier"
        and _ITERATORS.search(source, *captures["type"][0].byte_range)
    ):
        del captures["type"]  # only the value tells what it points to
    yield captures


def alias(captures: Captures, source: bytes) -> Iterator[Captures]:
    declarator, written = captures["name"], captures["type"][0]
    if not _unwind(captures):
        return
    if not _name_type(captures) and written.child_by_field_name("body"):  # `PA` in `typedef struct {} A, *PA`
        captures["type"] = captures["definition.type"][0].children_by_field_name("declarator")
        captures["definition.type"] = declarator
    yield captures


def _name_type(captures: Captures) -> bool:
    """Where a named struct is defined on the spot, narrows `@type` to its name."""
    written = captures["type"][0] if "type" in captures else None
    if written and written.child_by_field_name("body") and (tag := written.children_by_field_name("name")):
        captures["type"] = tag
        return True
    return False


def parameter(captures: Captures, source: bytes) -> Iterator[Captures]:
    start, end = captures["parameter"][0].byte_range
    if "name" not in captures or not _unwind(captures):
        captures["name"] = piece(end, end)
    if end - start != len(b"void") or not source.startswith(b"void", start):
        yield captures


def outside_class(captures: Captures, _source: bytes) -> Iterator[Captures]:
    node = captures["tag.file_private"][0].parent
    while node is not None and node.type not in ("field_declaration_list", "declaration_list"):
        node = node.parent
    if node is None or node.type == "declaration_list":
        yield captures


def using(captures: Captures, source: bytes) -> Iterator[Captures]:
    """`using a::b::c;` imports `c` from `a::b`."""
    captures["name"] = captures["module"]
    if _unwind(captures) and "owner" in captures:
        yield captures | {"module": captures["owner"]}


def callee(captures: Captures, _source: bytes) -> Iterator[Captures]:
    """Narrows `@call` from an expression or a type to its last name."""
    node: Node | None = captures["call"][0]
    while node is not None and (kind := node.type) not in _NAMES:
        if kind in _TEMPLATES:
            captures["generics"] = node.children_by_field_name("arguments")
        if kind == "dependent_name":
            node = node.named_children[0]
        else:
            node = node.child_by_field_name("field" if kind == "field_expression" else "name")
    if node is not None and node.type != "primitive_type":
        captures["call"] = [node]
        yield captures


def initializer(captures: Captures, source: bytes) -> Iterator[Captures]:
    """In `A() : Base(1), size_(2)`, a name in lower case is taken for a field."""
    for each in callee(captures, source):
        start = each["call"][0].start_byte
        if source[start : start + 1].isupper():
            yield each


def made(captures: Captures, source: bytes) -> Iterator[Captures]:
    """`make_unique<A>(1)` constructs an `A`."""
    for outer in callee(captures, source):
        for written in outer["generics"][0].named_children[:1] if "generics" in outer else ():
            if inner := written.children_by_field_name("type"):
                yield from callee({"call": inner, "arguments": outer["arguments"]}, source)


def unparsed(captures: Captures, source: bytes) -> Iterator[Captures]:
    """The calls in text that the grammar leaves whole, such as a macro's body."""
    start, end = captures["call"][0].byte_range
    if source.find(b"(", start, end) < 0:
        return
    opened: list[re.Match[bytes]] = []
    for token in _UNPARSED_TOKEN.finditer(source, start, end):
        if token[0] == b"(" or (token[1] and token[0].endswith(b"(")):
            opened.append(token)
        elif token[0] == b")" and opened and (call := opened.pop())[1] and not _NOT_CALLED.fullmatch(call[1]):
            yield {"call": piece(*call.span(1)), "arguments": piece(call.end() - 1, token.end())}


def commented(captures: Captures, source: bytes) -> Iterator[Captures]:
    """The calls of a macro whose `#define` was made a comment."""
    start, end = captures["call"][0].byte_range
    if head := _DEFINE.match(source, start, end):
        yield from unparsed({"call": piece(head.end(), end)}, source)


READERS: dict[str, Reader] = {
    each.__name__: each
    for each in (
        name, function, constructor, generated, prototype, variable, alias, parameter,
        outside_class, using, callee, initializer, made, unparsed, commented, macro_call,
    )
}  # fmt: skip
