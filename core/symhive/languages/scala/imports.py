"""Splits `import a.b.{c, d => e, f => _, _}, g.*` into plain imports."""

import re
from collections.abc import Iterator

from msgspec import structs

from symhive.model.facts import Import

_CLAUSE = re.compile(rb"([\w`]+(?:\s*\.\s*[\w`]+)*)\s*\.\s*(\{[^{}]*\}|[^\s,.;]+(?:\s+as\s+\w+)?)")
_SELECTOR = re.compile(rb"(?:^|[{,])\s*([^\s,{}=]+)(?:\s*(?:=>|\bas\b)\s*(\w+))?")
_WILDCARDS = (b"_", b"*")


def expand_import(statement: Import) -> Iterator[Import]:
    for clause in _CLAUSE.finditer(statement.module.encode()):
        start = statement.start + clause.start(2)
        base = structs.replace(statement, module=clause[1].decode().replace("`", "").removeprefix("_root_."))
        selectors = list(_SELECTOR.finditer(clause[2]))
        # What is renamed or dropped does not come through the wildcard.
        hidden = [f"-{each[1].decode()}" for each in selectors if each[2]]
        for each in selectors:
            if each[1] in _WILDCARDS:
                yield structs.replace(base, alias="*", tags=(*base.tags, *hidden))
            elif each[1] != b"given" and each[2] != b"_":
                yield structs.replace(
                    base,
                    name=each[1].decode(),
                    alias=(each[2] or each[1]).decode(),
                    name_start=start + each.start(1),
                    alias_start=start + each.start(2) if each[2] else -1,
                )
