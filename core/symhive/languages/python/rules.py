import re
from pathlib import PurePosixPath

from symhive.languages.python.frameworks import alembic
from symhive.languages.python.frameworks.containers import CONTAINERS
from symhive.languages.python.frameworks.django import DJANGO
from symhive.languages.python.frameworks.factory_boy import FACTORY_BOY
from symhive.languages.python.frameworks.sqlalchemy import SQLALCHEMY
from symhive.languages.python.inference import implicit_generics, special_call, special_parameter
from symhive.languages.python.library import LIBRARY
from symhive.languages.python.modules import locate, submodule
from symhive.languages.python.syntax import PYTHON
from symhive.model.language import words
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing, Visibility
from symhive.snapshot.symbol import Symbol

_SEARCHED_MODULE = re.compile(rb"""(?:getattr|getmembers|dir|vars)\((?:\w+\.)*(\w+)(?:\)|,(?!\s*["']\w+["']\s*[,)]))""")
_PUBLISHES = rb"\[build-system\]|setup\(|package =|^name "


def visibility(symbol: Symbol) -> Visibility:
    return "private" if symbol.name.startswith("_") and not symbol.name.endswith("__") else "public"


def is_only_for_types(source: bytes, start: int) -> bool:
    """Whether the import here is under `if TYPE_CHECKING:`."""
    guard = source.rfind(b"\nif ", 0, start) if source[start - 1 : start] in (b" ", b"\t") else -1
    return guard >= 0 and b"TYPE_CHECKING" in source[guard : source.find(b"\n", guard + 1)]


def indented_body(example: Symbol, doc: str) -> list[str]:
    docstring = ['"""{}"""'.format(doc.replace('"', "'"))] if doc else []
    return [*docstring, "pass" if example.kind == "class" else "raise NotImplementedError"]


PYTHON_RULES = LanguageRules(
    language=PYTHON,
    visibility=visibility,
    library=LIBRARY,
    scoping=Scoping(class_scope="body", hoists=True),
    typing=Typing(is_typed=False),
    calling=Calling(super_is_constructor=False),
    importing=Importing(imports_are_exported=True, locate=locate, submodule=submodule),
    hooks=Hooks(implicit_generics=implicit_generics, special_call=special_call, special_parameter=special_parameter),
    frameworks=(DJANGO, SQLALCHEMY, FACTORY_BOY, CONTAINERS),
    customs=Customs(
        branches=r"if|elif|for|while|except|and|or|(?<=  )case(?= .*:)",
        optional_return_types=True,
        line_comment="#",
        indented_body=indented_body,
        searched_module=_SEARCHED_MODULE,
        module_name=lambda path: PurePosixPath(path.removesuffix("/__init__.py")).stem,
        manifests=(Manifest("setup.py", _PUBLISHES), Manifest("pyproject.toml", _PUBLISHES)),
        runtime_names=words("setup handler lambda_handler load_tests load_ipython_extension"),
        duck_methods=words("""
            read readline readlines readinto write writelines flush close seek tell fileno isatty readable writable
            seekable truncate keys items find_spec find_module load_module create_module exec_module get_source
            invalidate_caches
        """),
        has_callbacks=alembic.REVISION,
        may_be_callback=alembic.is_step,
        defers_import=is_only_for_types,
    ),
)
