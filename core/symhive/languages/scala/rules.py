from symhive.languages.java.library import SHARED_ROOTS
from symhive.languages.scala.inference import special_call, special_name, special_parameter
from symhive.languages.scala.library import LIBRARY
from symhive.languages.scala.syntax import SCALA
from symhive.resolve.customs import Customs
from symhive.resolve.language import Calling, Hooks, LanguageRules, Scoping, Typing

SCALA_RULES = LanguageRules(
    language=SCALA,
    library=LIBRARY,
    scoping=Scoping(class_scope="methods"),
    typing=Typing(extends_any_type=True),
    calling=Calling(calls_without_brackets=True, overloads=True),
    hooks=Hooks(special_name=special_name, special_call=special_call, special_parameter=special_parameter),
    customs=Customs(shared_roots=SHARED_ROOTS),
)
