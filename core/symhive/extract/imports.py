"""Turns `@import` matches into imports."""

from symhive.base.text import decode
from symhive.extract.matches import Matches
from symhive.model.facts import Import
from symhive.model.identifiers import unspaced
from symhive.model.language import Captures, Language


def imports_of(matches: Matches, source: bytes, language: Language) -> list[Import]:
    def written(captures: Captures, role: str) -> tuple[str, int]:
        if role not in captures:
            return "", -1
        span = captures[role][0].byte_range
        return decode(matches.written(source, span)), span[0]

    found: dict[tuple[int, int], Import] = {}
    for pattern, span, captures in matches.of("import"):
        module, module_start = written(captures, "module")
        name, name_start = written(captures, "name")
        alias, alias_start = written(captures, "alias")
        name = pattern.settings.get("name", name)
        alias = pattern.settings.get("alias", alias or name)
        name_start = module_start if name_start < 0 else name_start
        each = Import(module.strip("\"'`<>"), name, alias, *span, name_start, alias_start, pattern.tags)
        found.setdefault((name_start, alias_start), each)
    # A match that binds no name is a fallback, kept only for a statement that no other pattern matched.
    explained = {(each.end, each.module) for each in found.values() if each.alias}
    kept = [each for each in found.values() if each.alias or (each.end, each.module) not in explained]
    kept.sort(key=_position)
    plain = [one for each in kept for one in language.parsing.expand_import(each)]
    for each in plain:
        each.module = unspaced(each.module)
    return plain


def _position(each: Import) -> tuple[int, int]:
    return each.name_start, each.alias_start
