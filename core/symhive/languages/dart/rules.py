from symhive.languages.dart.libraries import locate, sees, special_name
from symhive.languages.dart.library import LIBRARY
from symhive.languages.dart.shorthands import special_callee, special_spellings
from symhive.languages.dart.syntax import DART
from symhive.resolve.language import Hooks, Importing, LanguageRules, Scoping, Typing, visibility_by_underscore

DART_RULES = LanguageRules(
    language=DART,
    visibility=visibility_by_underscore,
    library=LIBRARY,
    scoping=Scoping(class_scope="methods"),
    typing=Typing(extends_any_type=True),
    importing=Importing(locate=locate),
    hooks=Hooks(
        sees=sees, special_name=special_name, special_callee=special_callee, special_spellings=special_spellings
    ),
)
