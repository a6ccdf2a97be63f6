"""Python's own rules for values: `self`, `cast`, `isinstance` and pytest's fixtures."""

import re

from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.project import folders_above, join
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Module, Named, Value, Want, is_ours, symbols_of
from symhive.snapshot.symbol import File, Symbol

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_FIXTURE = re.compile(r"@[\w. ]*fixture\b")
_TYPE_NAME = re.compile(r"\b_?[A-Z]\w*")
_TYPE_VARIABLE = re.compile(rb"TypeVar\s*\(")
_YIELDING_TYPES = ("Iterator", "Generator", "Iterable", "AsyncIterator", "AsyncGenerator")


def special_parameter(ask: Questions, file: File, parameter: Fact) -> Value | None:
    function = file.symbol_at(parameter.span[0])
    if function is None or function.kind not in ("function", "method"):
        return None
    syntax = syntax_of(file)
    header = syntax.headers.get(function.definition.name_start)
    listed = header.arguments if header else None
    is_first = listed is not None and syntax.code[listed[0] : parameter.span[0]].strip() == b"("
    if is_first and function.parent and function.kind == "method" and "staticmethod" not in function.decorators:
        takes_class = "static" in function.definition.tags or function.name in _IMPLICIT_CLASS_METHODS
        return Named((function.parent,)) if takes_class else Instance(function.parent)
    if function.name.startswith("test") or _FIXTURE.search(function.decorators):
        name = file.content.source[slice(*parameter.span)].decode(errors="replace")
        if fixture := _fixture(ask, function, name):
            return _provided_by(ask, fixture)
    return None


def _fixture(ask: Questions, user: Symbol, name: str) -> Symbol | None:
    """The pytest fixture of this name: from the test's class, its module, or the nearest `conftest.py` above."""
    conftests = [join(folder, "conftest.py") for folder in folders_above(user.path)]
    places: list[Value] = [Instance(user.parent)] if user.parent else []
    places += [Module(frozenset({path})) for path in (user.path, *conftests) if path in ask.project]
    found = (each for place in places for each in symbols_of(ask.our_member(place, name, Want.CALL)))
    return next((each for each in found if each != user and _FIXTURE.search(each.decorators)), None)


def _provided_by(ask: Questions, fixture: Symbol) -> Value:
    value = ask.returned(fixture)
    if isinstance(value, Foreign) and value.name in _YIELDING_TYPES and value.arguments:
        return value.arguments[0]
    return value


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    name = file.content.source[slice(*call.span)]
    if name not in (b"cast", b"type", b"__new__", b"__class__", b"import_string"):
        return None
    arguments = ask.arguments(file, call)
    if name == b"cast" and len(arguments) == 2:
        return ask.written_type(file, arguments[0])
    first = ask.held(file, arguments[0]) if arguments else UNKNOWN
    if name == b"import_string":  # only a guess takes a setting's string for the class that it names
        return first if is_ours(first) else None
    if name == b"type" and isinstance(first, Instance):
        return Named((first.symbol,), indirect=True)
    if name == b"__new__" and isinstance(first, Named):
        return Instance(first.symbols[0])
    return ask.this(file, call.span[0], as_type=True) if name == b"__class__" else None


def implicit_generics(ask: Questions, symbol: Symbol) -> tuple[str, ...]:
    """The `TypeVar`s in a class's bases or a function's result. `Generic[...]` gives their order."""
    written = syntax_of(symbol.file).text((symbol.definition.head_start, symbol.definition.body_start))
    head = "".join(written.split()).partition("[" if symbol.kind == "class" else "->")[2]
    names = dict.fromkeys(_TYPE_NAME.findall(head.partition("Generic[")[2] or head))
    meanings = {name: ask.lookup(symbol.file, name, symbol.definition.start, Want.TYPE) for name in names}
    return tuple(
        name
        for name, meaning in meanings.items()
        if any(each.kind != "class" and _TYPE_VARIABLE.search(each.source) for each in symbols_of(meaning))
    )
