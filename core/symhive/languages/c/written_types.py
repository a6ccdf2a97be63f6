"""Rewrites the C++ types that would be misread."""

import re

_MACRO = re.compile(r"\b(_*[A-Z][A-Z\d_]{2,}\s*)\(((?:[^()]|\([^()]*\))*)\)")
_TRAIT = re.compile(
    r"\b(decay|remove_(?:reference|cv|cvref|const|pointer)|add_const)(\s*<.*>)\s*::\s*type\b", re.DOTALL
)


def macros_as_templates(written: str) -> str:
    """`WRAP(A, B)` becomes `WRAP<A, B>`, of the same length."""
    return _MACRO.sub(r"\1<\2>", written)


def plain_type(written: str) -> str:
    written = macros_as_templates(written) if "(" in written else written
    return _TRAIT.sub(r"\1_t\2", written) if "type" in written else written
