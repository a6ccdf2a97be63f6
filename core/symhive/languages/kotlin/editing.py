from symhive.languages.java.accessors import accessor_names
from symhive.languages.java.editing import is_of_any_object
from symhive.model.language import words
from symhive.resolve.edit_rules import FLOW_KEYWORDS, EditRules, Spelling, comment_opening

KOTLIN = EditRules(
    ("kotlin",),
    directive=comment_opening(r"language="),
    free_directive=comment_opening(r"ktlint-(?:disable|enable) | spotless:o"),
    keywords=FLOW_KEYWORDS
    | words("as class false fun in interface is null object package super this throw true try typealias val var when"),
    is_special=lambda symbol: is_of_any_object(symbol) or "operator" in symbol.modifiers,
    spellings=lambda symbol, name: map(Spelling, accessor_names(symbol, name)),
)
