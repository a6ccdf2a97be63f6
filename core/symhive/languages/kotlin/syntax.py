from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import structs

from symhive.languages.kotlin.mending import context_parameters, hidden_strings, prepare
from symhive.model.facts import Import
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words


def expand_import(each: Import) -> Iterator[Import]:
    """Splits `import a.b.C` into the package `a.b` and the name `C`."""
    package, _, name = each.module.rpartition(".")
    if each.alias == "*" or not package:
        yield each
    else:
        name = name.strip()
        name_start = each.name_start + len(each.module.encode()) - len(name.encode())
        yield structs.replace(each, module=package.strip(), name=name, alias=each.alias or name, name_start=name_start)


KOTLIN = Language(
    name="kotlin",
    family="jvm",
    global_names=True,
    recognition=Recognition(extensions=(".kt", ".kts")),
    parsing=Parsing(
        queries=("kotlin/query.scm",),
        prepare=prepare,
        expand_import=expand_import,
        readers={"hidden_strings": hidden_strings, "context_parameters": context_parameters},
    ),
    notation=Notation(
        name_marks=b"`",
        sigils=b"$",  # in a string
        type_noise=re.compile(r"@[\w.]+|\b(?:suspend|out|in)\b"),
    ),
    keywords=Keywords(null_names=words("null"), implicit_parameters=("it",)),
)
