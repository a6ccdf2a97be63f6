import re

from symhive.languages.elixir.dispatch import is_private, special_callee, special_name
from symhive.languages.elixir.syntax import ELIXIR
from symhive.resolve.customs import Customs
from symhive.resolve.language import Hooks, Importing, LanguageRules, Scoping, Typing

_HAS_BEHAVIOUR = re.compile(rb"^\s*(?:use|@behaviour|defimpl) |__MODULE__[,)]", re.MULTILINE)


ELIXIR_RULES = LanguageRules(
    language=ELIXIR,
    visibility=lambda symbol: "private" if is_private(symbol) else "public",
    scoping=Scoping(locals_shadow_calls=False),
    typing=Typing(is_typed=False),
    importing=Importing(absolute_paths=True),
    hooks=Hooks(
        special_callee=special_callee,
        special_name=special_name,
        special_spellings=lambda ask, symbol: {symbol.name.rpartition(".")[2]: None},  # under an alias
        search_bodies=True,
    ),
    customs=Customs(
        branches=r"if|unless|for|with|and|or|&&|\|\||(?<= )->(?=\s)",
        line_comment="#",
        has_callbacks=_HAS_BEHAVIOUR,
        may_be_callback=lambda symbol: "defp" not in symbol.modifiers,
    ),
)
