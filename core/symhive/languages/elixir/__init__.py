from collections.abc import Iterator

from msgspec import structs

from symhive.languages.elixir.dispatch import is_private, special_callee, special_name
from symhive.model.facts import Import
from symhive.model.language import Language, words


def expand_import(each: Import) -> Iterator[Import]:
    """`alias A.B` binds its last part."""
    if "alias" not in each.tags:
        yield each
        return
    module = f"{each.module}.{each.name}" if each.name else each.module
    yield structs.replace(each, module=module, name="", alias=module.rpartition(".")[2].strip())


ELIXIR = Language(
    name="elixir",
    queries=("elixir/query.scm",),
    extensions=(".ex", ".exs"),
    interpreters=("elixir",),
    expand_import=expand_import,
    visibility=lambda symbol: "private" if is_private(symbol) else "public",
    separators=(b".",),
    name_marks=b"@",
    null_names=words("nil"),
    self_names=frozenset(),
    super_names=frozenset(),
    locals_shadow_calls=False,
    is_typed=False,
    global_names=True,
    absolute_paths=True,
    special_callee=special_callee,
    special_name=special_name,
    special_spellings=lambda resolver, symbol: {symbol.name.rpartition(".")[2]: None},  # under an alias
)
