"""Which words can be a symbol's new name."""

from symhive.base.errors import InvalidError
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in
from symhive.snapshot.symbol import Symbol

MAX_LENGTH = 200


def check_name(symbol: Symbol, name: str) -> None:
    language = language_in(symbol.file)
    rules, marks = edit_rules(language.name), language.notation.name_marks.decode() + "$"
    sigil = symbol.name[: len(symbol.name) - len(symbol.name.lstrip(marks))]
    word = rules.plain_word(symbol, name.removeprefix(sigil))
    if not "".join("_" if each in rules.letters else each for each in word).isidentifier() or len(name) > MAX_LENGTH:
        raise InvalidError(f"{name!r} is not a {language.name} name. Give one bare name, such as new_total.")
    if not name.startswith(sigil) and sigil.strip(rules.letters):
        raise InvalidError(f"The {sigil} is part of how {symbol.name} works. Rename it to {sigil}{name}.")
    if name in rules.keywords and not (rules.members_take_keywords and symbol.kind in ("method", "field")):
        raise InvalidError(f"{name!r} is reserved in {language.name}. Choose another name.")
    if name == symbol.name:
        raise InvalidError(f"{symbol.id} already has that name. Give the new one.")
