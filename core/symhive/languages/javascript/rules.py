"""What JavaScript and TypeScript do in a way of their own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.graph.values import Foreign, Module, Value

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver
    from symhive.parsing.facts import Fact
    from symhive.view.symbol import File

_GENERIC_SIGNATURE = re.compile(rb"\n[ \t]+<(?=[A-Z\r\n]|const )")
_SIGNATURE_END = re.compile(rb"(?:[\]}]|[^=]>|\): [\w.| ]+)\Z")
_LOOKBACK = 2000


def separate_signatures(source: bytes) -> bytes:
    """Without a semicolon before it, the grammar takes the `<T>` of a call signature for type arguments."""
    mended = bytearray(source)
    for found in _GENERIC_SIGNATURE.finditer(source):
        above = map(bytes.strip, source[max(found.start() - _LOOKBACK, 0) : found.start()].splitlines()[::-1])
        code = next((line for line in above if line and not line.startswith((b"/", b"*"))), b"")
        if _SIGNATURE_END.search(code):
            mended[found.end() - 2] = ord(";")
    return bytes(mended)


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """`require("./a")` and `import("./a")` give the module."""
    syntax = resolver.syntax_of(file)
    if (name := syntax.text(call.span)) not in ("require", "import"):
        return None
    statement = next((each for each in syntax.imports if each.start <= call.span[0] < each.end), None)
    if not statement or not (paths := resolver.modules.located(file, statement)):
        return None
    module = Module(frozenset(paths))
    return module if name == "require" else Foreign("Promise", (module,))
