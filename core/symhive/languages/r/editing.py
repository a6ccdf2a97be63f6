from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, comment_opening

R = EditRules(
    ("r",),
    free_directive=comment_opening(r"nolint\ (?:start|end) | nocov\ (?:start|end) | styler:\ o"),
    keywords=words("break else FALSE for function if in Inf NA NaN next NULL repeat TRUE while"),
    letters=".",
    is_special=lambda symbol: symbol.kind == "method" and symbol.name in ("initialize", "finalize"),
    takes_any_arguments=True,
)
