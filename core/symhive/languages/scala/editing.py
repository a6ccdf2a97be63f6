from symhive.languages.java.editing import is_of_any_object
from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, Spelling, comment_opening

SCALA = EditRules(
    ("scala",),
    free_directive=comment_opening(r">\ using | format:\ o | scala(?:fix|style):o | \$COVERAGE-O"),
    keywords=words("""
        abstract case catch class def do else extends false final finally for if implicit import lazy match new null
        object override package private return sealed this throw trait true try type val var while with yield
    """),
    is_special=is_of_any_object,
    spellings=lambda symbol, name: [Spelling(f"{name}_=")],  # the setter
)
