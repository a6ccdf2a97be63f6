"""Rewrites the TypeScript that the grammar misreads, keeping every offset and line number."""

import re

from symhive.languages.javascript.jsx import hide_ampersands

_OPENS_GENERICS = re.compile(rb"\n[ \t]+<(?=[A-Z\r\n]|const )")
# What follows the `<` of a call signature, unlike that of an element: `T extends U>(`, over any number of lines.
_SIGNATURE_HEAD = re.compile(rb"\s*(?:const )?\w+\s*(?:,|extends\b|=\s|>\()")
_SIGNATURE_END = re.compile(rb"(?:[\]}]|(?<!=)>|\)(?:: .*[\w'\"`])?|^[|&] .*\w|\w: [\w.| ]+)\Z")
_IMPORT_TYPE = re.compile(rb"""(?<=typeof )import\(["'][^"'\n]*["']\)(?=\s*>\()""")
_EXPORT_ALL_TYPES = re.compile(rb"export type(?= +\*)")
_LOOKBACK = 2000


def prepare_typescript(source: bytes) -> bytes:
    source = _EXPORT_ALL_TYPES.sub(b"export     ", source)
    if b"typeof import(" in source:  # as in `f<typeof import("a")>()`
        source = _IMPORT_TYPE.sub(lambda found: b"_" * len(found[0]), source)
    return _separate_signatures(source)


def prepare_tsx(source: bytes) -> bytes:
    return hide_ampersands(prepare_typescript(source))


def _separate_signatures(source: bytes) -> bytes:
    """Without a semicolon before it, the grammar takes the `<T>` of a call signature for type arguments."""
    mended = bytearray(source)
    for found in _OPENS_GENERICS.finditer(source):
        if _SIGNATURE_HEAD.match(source, found.end()):
            above = map(bytes.strip, source[max(found.start() - _LOOKBACK, 0) : found.start()].splitlines()[::-1])
            code = next((line for line in above if line and not line.startswith((b"/", b"*"))), b"")
            if _SIGNATURE_END.search(code.partition(b" //")[0].rstrip()):
                mended[found.end() - 2] = ord(";")
    return bytes(mended)
