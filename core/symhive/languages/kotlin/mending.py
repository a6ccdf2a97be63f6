"""Rewrites what the grammar misreads, keeping every offset and line number."""

import re
from collections.abc import Iterator

from symhive.languages.conditionals import blank
from symhive.model.facts import piece
from symhive.model.language import Captures

# `class A : B by b { }`, whose body would be a lambda passed to `b`.
_DELEGATE = re.compile(rb"((?:\)|class|object)[\w<> ]{0,80}:[\w.,<>()?\s]{1,200}? )(by [\w.]+(?:\(\))?)(?=\s*\{)")
# A primary constructor that starts on a line after its class's name.
_LATE_CONSTRUCTOR = re.compile(
    rb"(class \w+(?:<[^\n]{1,200}>)?)"
    rb"(\r?\n(?:\s++|//[^\n]*+|/\*(?s:.{0,2000}?)\*/|@[\w.]++(?:\([^()]*\))?"
    rb"|internal|private|protected|public|actual)*+constructor)\("
)
# `actual val` among a constructor's parameters, and an `in` that opens a branch of `when`.
_UNREAD = re.compile(rb"actual(?= va[lr] )|  !?in (?=[^\n]{1,200} ->)")
# Arguments make the annotation of a top-level declaration, and the declaration, read as an expression.
_ANNOTATION = re.compile(rb'(@(?<![^\n]@)[\w.]++)(\((?:[^()"]++|"[^"]*+"|\((?:[^()"]++|"[^"]*+")*+\)){1,500}+\))')
# So does a modifier after it, as if `private fun f()` were an infix call.
_ANNOTATED_MODIFIERS = re.compile(
    rb"(@(?<![^\n]@)[\w.]++(?:/\*@\s*+\*/)?\s++)"
    rb"((?:(?:private|internal|public|annotation|data|open|abstract|sealed|suspend|inline) )++)"
)
# `context(journal: Journal)` before a declaration.
_CONTEXT = re.compile(
    rb"context(?<![\w.]context)\((?=\s*+\w++\s*+:\s*+[\w(])(?:[^()/]++|\([^()/]*+\))++\)(?=\s++[@a-z])"
)
# `context(Journal)` before a function type, or before a declaration in the older style.
_NAMELESS_CONTEXT = re.compile(
    rb"context(?<![\w.]context)\([A-Z][\w.<>?, ]*+\)(?=[ ]++[(A-Z]|\s++(?:fun|val|private)\b)"
)
_TAKE_CONTEXT = ("function_declaration", "property_declaration")
_CONTEXT_PARAMETER = re.compile(rb"(\w++)\s*+:\s*+((?:[^,<>()]|<[^()]*?>+)++)")
_STRING_OR_COMMENT = re.compile(rb'"((?:[^"\\]++|\\.)*+)"|//.*|/\*(?s:.*?)\*/')
_EMPTY_COMMENT = len(b"/*@*/")
# The last member of a class on one line needs a `;`.
_ONE_LINE_CLASS = re.compile(rb"((?:class|object|interface) [^\n{]{0,200}\{ [^\n]{1,300}) \}(?=\r?\n|\Z)")
_REPLACED = (
    (re.compile(rb"!(?<!!!)(?=i[sn]\w)"), b" "),  # `!isEmpty()` would be `!is Empty()`
    (re.compile(rb"[ec](?=(?:num|onst)[(<])"), b"_"),  # a call of a function that is named like a modifier
    (re.compile(rb"0b(?<!\w0b)"), b"0x"),
    # Newer syntax: `0..<n`, `$$"text"`, and a last comma or a guard before a branch's arrow.
    (re.compile(rb"\.\.<"), b".. "),
    (re.compile(rb'\$\$(?<=[ (]\$\$)(?=")'), b"  "),
    (re.compile(rb",(?=\s+->)"), b" "),
    (re.compile(rb"(is (?<=  is )[\w.<>*]++) if (?=[^\n]{1,200} ->)"), rb"\1,   "),
)


def _as_comment(annotation: re.Match[bytes]) -> bytes:
    """The query knows this comment by its `@`."""
    name, arguments = annotation.groups()
    line_ends, room = b"\n" * arguments.count(b"\n"), len(arguments) - _EMPTY_COMMENT
    return name + (b"/*@%b*/" % line_ends.ljust(room) if room >= len(line_ends) else blank(arguments))


def hidden_strings(captures: Captures, source: bytes) -> Iterator[Captures]:
    """The strings among the arguments that `_as_comment` hid."""
    for found in _STRING_OR_COMMENT.finditer(source, *captures["string"][0].byte_range):
        yield {"string": piece(*found.span(found.lastindex or 0))}


def context_parameters(captures: Captures, source: bytes) -> Iterator[Captures]:
    """Those that `prepare` made a comment of. They are locals of the declaration after it."""
    comment = node = captures["local"][0]
    # The grammar hangs a comment on what stands before it, or among the declaration's modifiers.
    while node.type not in _TAKE_CONTEXT or node.end_byte <= comment.end_byte:
        if (following := node.next_named_sibling or node.parent) is None:
            return
        node = following
    for found in _CONTEXT_PARAMETER.finditer(source, *comment.byte_range):
        yield {"local": piece(*found.span(1)), "type": piece(*found.span(2)), "body": node.children[-1:]}


def prepare(source: bytes) -> bytes:
    source = _CONTEXT.sub(lambda found: b"/*@(" + blank(found[0][4:-2]) + b"*/", source)
    source = _NAMELESS_CONTEXT.sub(lambda found: blank(found[0]), source)
    for pattern, replacement in _REPLACED:
        source = pattern.sub(replacement, source)
    source = _ANNOTATION.sub(_as_comment, source)
    for pattern in (_DELEGATE, _ANNOTATED_MODIFIERS):
        source = pattern.sub(lambda found: found[1] + blank(found[2]), source)
    source = _LATE_CONSTRUCTOR.sub(lambda found: found[1] + b"(" + blank(found[2]), source)
    return _ONE_LINE_CLASS.sub(rb"\1;}", _UNREAD.sub(lambda found: blank(found[0]), source))
