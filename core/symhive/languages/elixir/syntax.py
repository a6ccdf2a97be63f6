from collections.abc import Iterator

from msgspec import structs

from symhive.model.facts import Import
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words


def expand_import(each: Import) -> Iterator[Import]:
    """`alias A.B` binds its last part."""
    if "alias" not in each.tags:
        yield each
        return
    module = f"{each.module}.{each.name}" if each.name else each.module
    yield structs.replace(each, module=module, name="", alias=module.rpartition(".")[2].strip())


ELIXIR = Language(
    name="elixir",
    global_names=True,
    recognition=Recognition(extensions=(".ex", ".exs"), interpreters=("elixir",)),
    parsing=Parsing(queries=("elixir/query.scm",), expand_import=expand_import),
    notation=Notation(separators=(b".",), name_marks=b"@"),
    keywords=Keywords(null_names=words("nil"), self_names=frozenset(), super_names=frozenset()),
)
