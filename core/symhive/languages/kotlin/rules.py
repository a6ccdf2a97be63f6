import re
from pathlib import PurePosixPath

from symhive.languages.java.accessors import accessor_names
from symhive.languages.java.library import SHARED_ROOTS
from symhive.languages.kotlin.dispatch import special_call, special_callee
from symhive.languages.kotlin.invoking import holders_of, invoked
from symhive.languages.kotlin.library import LIBRARY
from symhive.languages.kotlin.syntax import KOTLIN
from symhive.resolve.customs import Customs
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing
from symhive.resolve.questions import Questions
from symhive.snapshot.symbol import File, Symbol

_JVM_NAME = re.compile(rb'@file:\s*JvmName\("(\w+)"')


def sees(ask: Questions, file: File, symbol: Symbol) -> bool:
    """A top-level extension must be in the package or imported."""
    is_local = symbol.definition.owner and symbol.parent and not scopes_of(symbol.file).around(symbol.index).is_type
    if is_local or "private" in symbol.modifiers:
        return False
    package, syntax = syntax_of(symbol.file).package, syntax_of(file)
    return (
        symbol.parent is not None
        or not symbol.definition.owner
        or package == syntax.package
        or any(each.module == package and each.name in ("", symbol.name) for each in syntax.imports)
    )


def file_class(file: File) -> str:
    """The class in which Java finds a file's top-level names: `PayKt` for `Pay.kt`."""
    renamed = _JVM_NAME.search(file.content.source)
    stem = PurePosixPath(file.path).stem
    return renamed[1].decode() if renamed else f"{stem[:1].upper()}{stem[1:]}Kt"


KOTLIN_RULES = LanguageRules(
    language=KOTLIN,
    library=LIBRARY,
    scoping=Scoping(class_scope="methods", fields_apart=True),
    typing=Typing(extends_any_type=True, optional_differs=lambda value, is_inner: is_inner),
    calling=Calling(
        overloads=True,
        exact_arguments=True,
        infers_from_result=True,
        has_infix_calls=True,
        takes_lambda=lambda interface: "fun" in interface.modifiers,
    ),
    importing=Importing(file_class=file_class),
    hooks=Hooks(
        sees=sees,
        respell=accessor_names,
        special_call=special_call,
        special_callee=special_callee,
        invoked=invoked,
        special_spellings=holders_of,
    ),
    customs=Customs(branches=r"if|for|while|catch|&&|\|\||\?:|(?<!else )->(?= )", shared_roots=SHARED_ROOTS),
)
