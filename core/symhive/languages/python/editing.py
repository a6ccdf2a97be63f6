import builtins
import keyword
import re
from collections.abc import Sequence
from importlib import import_module

from symhive.languages.python import records, strict
from symhive.model.language import words
from symhive.resolve.edit_rules import EditRules, Spelling, comment_opening
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

# Only these are ever imported to look at a base class, whatever a repository names.
_STANDARD_MODULES = words("""
    builtins argparse ast asyncio cmd code collections collections.abc html.parser http.server io json
    logging socketserver string textwrap threading typing unittest
""")
_MODEL_FIELD = re.compile(rb"=\s*[\w.]*?(?:(?P<key>ForeignKey|OneToOneField)|Field)\(")
_LOOKUPS = sorted(
    words("""
        exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith range date year
        month day isnull regex iregex id pk
    """)
)
_INTO_LIST = re.compile(rb"""[^=\n(]*(?:=\s*[\[({]|\(\[?)[^\])}]*["']""")
_NAMES_ITSELF = re.compile(
    rb"""\w+\s*=\s*(?:\w+\.)?(?:TypeVar|TypeVarTuple|ParamSpec|NewType|TypeAliasType|TypedDict|[Nn]amed[Tt]uple"""
    rb"""|(?:Int|Str)?Enum)\(\s*["']"""
)


def is_of_a_standard_base(ask: Questions, member: Symbol, bases: Sequence[Foreign]) -> bool:
    return any(member.name in vars(each) for base in bases for each in _lineage(base))


def _lineage(base: Foreign) -> tuple[type, ...]:
    module = base.module or "builtins"
    found = getattr(import_module(module), base.name, None) if module in _STANDARD_MODULES else None
    # `typing.Mapping` and its like stand for a class without being one.
    return getattr(getattr(found, "__origin__", found), "__mro__", ()) if found else ()


def declares(ask: Questions, family: Sequence[Symbol], file: File, start: int) -> bool:
    """In `__all__` or `__slots__`, or as in `T = TypeVar("T")`."""
    source, name = file.content.source, family[0].name
    quote = source[start - 1 : start]
    if not source.startswith(name.encode() + quote, start):
        return False
    here = [each for each in family if each.file is file]
    if any(_NAMES_ITSELF.fullmatch(source, each.definition.name_start, start) for each in here):
        return True
    is_member = family[0].kind in ("method", "field")
    listing = source.rfind(b"__slots__" if is_member else b"__all__", 0, start)
    if listing < 0 or not _INTO_LIST.fullmatch(source, listing, start):
        return False
    if is_member:
        classes = [each.parent.definition for each in here if each.parent]
        return any(each.start <= start < each.end for each in classes)
    meant = ask.lookup(file, name, len(source), Want.VALUE)
    return not set(family).isdisjoint(symbols_of(meant))


def mangled(symbol: Symbol, name: str) -> list[Spelling]:
    """Outside its class, the member `__name` is written `_Class__name`."""
    holder = symbol.parent
    return [Spelling(f"_{holder.name.lstrip('_')}{name}")] if holder and name.startswith("__") else []


def spellings(symbol: Symbol, name: str) -> list[Spelling]:
    """Django's queries join a model's field to a test, as in `filter(created__gt=day)`, and add `_id` to a key."""
    made = _MODEL_FIELD.search(symbol.source) if symbol.kind == "field" else None
    names = [name, f"{name}_id"] if made and made["key"] else [name] if made else []
    written = [*names[1:], *(f"{each}__{lookup}" for each in names for lookup in _LOOKUPS)]
    return [*(Spelling(each, is_only_listed=True) for each in written), *mangled(symbol, name)]


PYTHON = EditRules(
    ("python",),
    directive=comment_opening(r"pylint:\ *disable-next | pyre-(?:fixme|ignore)\[ | fmt:\ *skip | noqa\b"),
    free_directive=comment_opening(
        r"(?:en)?coding[:=] | type:\ *ignore | pylint:(?!\ *disable-next) | fmt:\ *o | %% | (?<=\#\ ///)"
        r" | (?:mypy|pyright|ruff|flake8|isort|yapf|cython|distutils): | pyre-(?:strict|unsafe)"
    ),
    builtins=frozenset(dir(builtins)),
    simplify=strict.in_older_syntax,
    strict_check=strict.check,
    keywords=frozenset(keyword.kwlist),
    is_required=is_of_a_standard_base,
    shape_bases=words("Protocol"),
    spellings=spellings,
    declares=declares,
    imports_spell_modules=True,
    slots=records.slots,
)
