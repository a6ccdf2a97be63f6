import re

from symhive.languages.python.inference import implicit_generics, special_call, special_parameter
from symhive.languages.python.library import LIBRARY
from symhive.languages.python.modules import locate, submodule
from symhive.model.language import Language, Visibility, words
from symhive.snapshot.symbol import Symbol


def visibility(symbol: Symbol) -> Visibility:
    return "private" if symbol.name.startswith("_") and not symbol.name.endswith("__") else "public"


PYTHON = Language(
    name="python",
    queries=("python/query.scm",),
    extensions=(".py", ".pyi", ".pyw"),
    interpreters=("python", "pypy", "uv"),
    aliases=("python3",),
    visibility=visibility,
    separators=(b".",),
    type_noise=re.compile(r"""\bLiteral\[[^\]]*\]|["']|#.*"""),
    null_names=words("None"),
    self_names=frozenset(),
    class_names=words("cls"),
    self_types=words("Self"),
    super_is_constructor=False,
    constructor_names=words("__init__"),
    class_scope="body",
    receiver_is_parameter=True,
    colon_labels=False,
    hoists=True,
    assignments_declare=True,
    is_typed=False,
    imports_are_exported=True,
    library=LIBRARY,
    locate=locate,
    submodule=submodule,
    implicit_generics=implicit_generics,
    special_call=special_call,
    special_parameter=special_parameter,
)
