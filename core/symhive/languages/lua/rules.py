import re
from collections.abc import Sequence

from symhive.languages.lua.syntax import LUA
from symhive.languages.lua.tables import special_call, special_callee, special_name, special_spellings
from symhive.model.facts import Import
from symhive.model.language import words
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.language import Hooks, Importing, LanguageRules, Typing, Visibility, visibility_by_underscore
from symhive.resolve.project import Guess, Project, folders_above, join, nearest
from symhive.resolve.standard_library import Library
from symhive.snapshot.symbol import Symbol

_ROOTS = ("", "lua", "src", "lib", "lualib")


def visibility(symbol: Symbol) -> Visibility:
    if symbol.modifiers[:1] != ["local"]:
        return visibility_by_underscore(symbol)
    name = re.escape(symbol.name.encode())
    passed_on = rb"(?m)^(?:return\s+(?:\{[^{}]*=\s*)?|[\w.]+\.\w+\s*=\s*)%b\b(?![.:(])" % name
    return "public" if re.search(passed_on, symbol.file.content.source) else "private"


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    """`package.path` is set at run time, so the usual roots above the importer are tried, then any other."""
    path = each.module.removesuffix(".lua").replace(".", "/").lstrip("/")
    tails = (f"{path}.lua", f"{path}/init.lua")
    usual = [join(folder, root, tail) for folder in folders_above(importer)[::-1] for root in _ROOTS for tail in tails]
    elsewhere = [found for tail in tails for found in project.ending(tail)] if "/" in path else []
    return project.first(*(each for each in usual if each != importer)) or _guessed(elsewhere, importer)


def _guessed(paths: list[str], importer: str) -> Sequence[str]:
    found = nearest(paths, importer)
    return found if len(found) < 2 else Guess(found[:1])


LUA_RULES = LanguageRules(
    language=LUA,
    visibility=visibility,
    library=Library(
        common_methods=words("""
            byte char close find flush format gmatch gsub insert len lines lower match new open read remove
            rep reverse seek send start stop sub upper write
        """)
    ),
    typing=Typing(multiple_values=True, is_typed=False),
    importing=Importing(locate=locate),
    hooks=Hooks(
        special_name=special_name,
        special_callee=special_callee,
        special_call=special_call,
        special_spellings=special_spellings,
        search_bodies=True,
    ),
    customs=Customs(
        branches=r"if|elseif|for|while|until|and|or",
        line_comment="--",
        manifests=(Manifest("*.rockspec", rb"rockspec|package ="),),
    ),
)
