"""Rewrites what the grammar misreads, keeping every offset and line number."""

import re

from symhive.languages.conditionals import blank

# `class A : B by b { }`, whose body would be a lambda passed to `b`.
_DELEGATE = re.compile(rb"((?:\)|class|object)[\w<> ]{0,80}:[\w.,<>()?\s]{1,200}? )(by [\w.]+)(?=\s*\{)")
# A primary constructor that starts on a line after its class's name.
_LATE_CONSTRUCTOR = re.compile(
    rb"(class \w+(?:<[^\n]*>)?)"
    rb"(\r?\n(?:\s++|//[^\n]*+|/\*(?s:.{0,2000}?)\*/|@[\w.]++(?:\([^()]*\))?"
    rb"|internal|private|protected|public|actual)*+constructor)\("
)
# `actual val` among a constructor's parameters, and an `in` that opens a branch of `when`.
_UNREAD = re.compile(rb"actual(?= va[lr] )|  !?in (?=[^\n]{1,200} ->)")
# The last member of a class on one line needs a `;`.
_ONE_LINE_CLASS = re.compile(rb"((?:class|object|interface) [^\n{]{0,200}\{ [^\n]{1,300}) \}(?=\r?\n|\Z)")


def prepare(source: bytes) -> bytes:
    if b" by " in source:
        source = _DELEGATE.sub(lambda found: found[1] + blank(found[2]), source)
    source = _LATE_CONSTRUCTOR.sub(lambda found: found[1] + b"(" + blank(found[2]), source)
    return _ONE_LINE_CLASS.sub(rb"\1;}", _UNREAD.sub(lambda found: blank(found[0]), source))
