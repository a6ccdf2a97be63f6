"""`Result<void>` may be a class of its own, with other members than `Result<T>`."""

from msgspec import structs

from symhive.model.written_type import WrittenType
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import Named
from symhive.snapshot.symbol import Symbol


def specialized(ask: Questions, classes: Named, written: WrittenType) -> Named:
    """The one that is written with just these arguments, or else the template. A partial one leaves that in doubt."""
    special = {each: found for each in classes.symbols if (found := _arguments_of(ask, each))}
    if not special or not written.arguments:
        return classes
    full = [each for each in special if not _has_parameters(each)]
    if same := tuple(each for each in full if special[each] == written.arguments):
        return structs.replace(classes, symbols=same)
    general = tuple(each for each in classes.symbols if each not in special)
    left = general or tuple(each for each in special if each not in full) or classes.symbols
    is_only = len(special) - len(full) == (0 if general else 1)
    return structs.replace(classes, symbols=left, sure=classes.sure and is_only)


def _arguments_of(ask: Questions, symbol: Symbol) -> tuple[WrittenType, ...]:
    head = symbol.definition.name_start, symbol.definition.body_start
    return ask.parsed_type(symbol.file, head).arguments if symbol.kind == "class" else ()


def _has_parameters(symbol: Symbol) -> bool:
    head = syntax_of(symbol.file).text((symbol.definition.start, symbol.definition.name_start))
    return "<>" not in "".join(head.split())
