from symhive.languages.swift.inference import special_callee
from symhive.languages.swift.library import LIBRARY
from symhive.languages.swift.syntax import SWIFT
from symhive.languages.swift.targets import locate, sees
from symhive.model.language import words
from symhive.resolve.customs import Customs
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing, visibility_by_keyword

SWIFT_RULES = LanguageRules(
    language=SWIFT,
    visibility=visibility_by_keyword("package"),
    library=LIBRARY,
    scoping=Scoping(class_scope="methods", fields_apart=True),
    typing=Typing(extends_any_type=True),
    calling=Calling(overloads=True, exact_arguments=True, labels_arguments=True),
    importing=Importing(locate=locate),
    hooks=Hooks(sees=sees, special_callee=special_callee, search_bodies=True),
    customs=Customs(runtime_names=words("init deinit")),
)
