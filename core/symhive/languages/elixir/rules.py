from symhive.languages.elixir.dispatch import is_private, special_callee, special_name
from symhive.languages.elixir.syntax import ELIXIR
from symhive.resolve.language import Hooks, Importing, LanguageRules, Scoping, Typing

ELIXIR_RULES = LanguageRules(
    language=ELIXIR,
    visibility=lambda symbol: "private" if is_private(symbol) else "public",
    scoping=Scoping(locals_shadow_calls=False),
    typing=Typing(is_typed=False),
    importing=Importing(absolute_paths=True),
    hooks=Hooks(
        special_callee=special_callee,
        special_name=special_name,
        special_spellings=lambda resolver, symbol: {symbol.name.rpartition(".")[2]: None},  # under an alias
        search_bodies=True,
    ),
)
