from symhive.languages.python.inference import implicit_generics, special_call, special_parameter
from symhive.languages.python.library import LIBRARY
from symhive.languages.python.modules import locate, submodule
from symhive.languages.python.syntax import PYTHON
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing, Visibility
from symhive.snapshot.symbol import Symbol


def visibility(symbol: Symbol) -> Visibility:
    return "private" if symbol.name.startswith("_") and not symbol.name.endswith("__") else "public"


PYTHON_RULES = LanguageRules(
    language=PYTHON,
    visibility=visibility,
    library=LIBRARY,
    scoping=Scoping(class_scope="body", receiver_is_parameter=True, hoists=True),
    typing=Typing(is_typed=False),
    calling=Calling(super_is_constructor=False),
    importing=Importing(imports_are_exported=True, locate=locate, submodule=submodule),
    hooks=Hooks(implicit_generics=implicit_generics, special_call=special_call, special_parameter=special_parameter),
)
