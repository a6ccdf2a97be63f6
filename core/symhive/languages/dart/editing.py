from symhive.model.language import words
from symhive.resolve.edit_rules import CLASS_KEYWORDS, EditRules, comment_opening

DART = EditRules(
    ("dart",),
    directive=comment_opening(r"ignore:"),
    free_directive=comment_opening(r"ignore_for_file: | @dart\b | dart\ format\ | coverage:"),
    keywords=CLASS_KEYWORDS | words("assert extends final in is rethrow super var with"),
)
