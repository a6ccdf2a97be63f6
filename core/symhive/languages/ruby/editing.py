import re

from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, comment_opening

_OF_ANY_OBJECT = words("to_s inspect hash eql? method_missing respond_to_missing?")

RUBY = EditRules(
    ("ruby",),
    directive=comment_opening(r":(?:nodoc|reek): | @rbs\b"),
    free_directive=comment_opening(
        r"frozen_string_literal: | (?:en)?coding[:=] | typed: | shareable_constant_value: | warn_indent:"
        r" | (?:rubocop|standard):(?:disable|enable|todo) | :(?:nocov|stopdoc|startdoc):"
    ),
    keywords=words("""
        alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo
        rescue retry return self super then true undef unless until when while yield
    """),
    plain_word=lambda symbol, name: re.sub(r"[?!]$", "", name),
    is_special=lambda symbol: symbol.kind == "method" and symbol.name in _OF_ANY_OBJECT,
)
