"""The imports of a template that is partly a JavaScript module."""

from collections.abc import Iterator

from symhive.features.links.templates.engine import Imported
from symhive.features.links.templates.patterns import NAME, as_name, compiled
from symhive.resolve.modules import DEFAULT

_IMPORT = r"""^[\x20\t]*import\s (?:type\s)?(?P<names>[^;"'()]{1,2000}?)\bfrom ["'](?P<module>[^"'\n]+)["']"""
_ITEM = rf"(?:type\s )?(?P<name>{NAME}|\*)(?: as\s (?P<alias>{NAME}))?"


def imports_in(text: str) -> Iterator[Imported]:
    for statement in compiled(_IMPORT).finditer(text):
        whole, _, listed = statement["names"].partition("{")
        for names, is_listed in ((whole, False), (listed, True)):
            for item in compiled(_ITEM).finditer(names):
                name = as_name(item["name"]) if is_listed or item["name"] == "*" else DEFAULT
                yield Imported(
                    as_name(item["alias"] or item["name"]), name, as_name(statement["module"]), statement.span()
                )
