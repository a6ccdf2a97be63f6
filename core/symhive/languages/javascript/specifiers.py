"""Reads the names between the braces of an import or an export.

A query could match each of them, but it would have to hold every match open until the `from` that follows. That takes
cubic time, and a package's entry may list thousands of names.
"""

from collections.abc import Iterator

from symhive.model.language import Captures


def specifiers(captures: Captures, source: bytes) -> Iterator[Captures]:
    for each in captures["name"][0].named_children:
        if name := each.child_by_field_name("name"):
            alias = each.child_by_field_name("alias")
            yield {**captures, "name": [name], **({"alias": [alias]} if alias else {})}
