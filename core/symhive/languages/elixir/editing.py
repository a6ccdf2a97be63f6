import re

from symhive.languages.editing import EditRules, comment_opening
from symhive.languages.language import words

ELIXIR = EditRules(
    ("elixir",),
    directive=comment_opening(r"credo:disable-for-(?:next|lines) | sobelow_skip"),
    free_directive=comment_opening(r"credo:disable-for-this-file | coveralls-ignore-st"),
    keywords=words("after and catch do else end false fn in nil not or rescue true when"),
    plain_word=lambda symbol, name: re.sub(r"[?!]$", "", name),
)
