"""What the files about frameworks have in common: reading a class's bases, a field's call and its arguments."""

from collections.abc import Iterable, Iterator

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import arguments_of, is_string, labelled
from symhive.resolve.files import files_of, header_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, either
from symhive.snapshot.symbol import File, Symbol, fetched


def as_instance(value: Value | None) -> Instance | None:
    """An object of one of our classes, given such an object or the class itself."""
    if isinstance(value, Named) and value.symbols[0].kind in ("class", "interface"):
        return Instance(value.symbols[0], sure=value.sure)
    return value if isinstance(value, Instance) else None


def holds_ours(value: Value) -> bool:
    """Whether it is one of our objects, or a library's container of them."""
    inner = [argument for each in value.options if isinstance(each, Foreign) for argument in each.arguments]
    return any(isinstance(each, Instance) for each in value.options) or any(map(holds_ours, inner))


def library_bases(ask: Questions, value: Value | None) -> list[Foreign]:
    """The bases, near and far, that a class or its object has from outside the repository."""
    instance = as_instance(value)
    above = ask.ancestry(Instance(instance.symbol)) if instance else ()
    return [each for each in above if isinstance(each, Foreign)]


def class_given(ask: Questions, file: File, span: Span | None) -> Instance | None:
    """An object of the class that an argument names."""
    meant = ask.held(file, span) if span else None
    return as_instance(meant) if isinstance(meant, Named) else None


def one_class(classes: Iterable[Symbol]) -> Value:
    """An object of the class that was looked for by its name alone. Among several, each is a guess."""
    found = list(classes)
    return either(Instance(each, sure=len(found) == 1) for each in found) if found else UNKNOWN


def called_name(file: File, call: Fact) -> str:
    return syntax_of(file).text(call.span)


def call_at(file: File, value: Span | None) -> Fact | None:
    """The call with which an expression ends."""
    last = syntax_of(file).postfixes.get(value[1]) if value else None
    return last if last and last.form == "call" else None


def initialiser_of(variable: Symbol) -> Fact | None:
    """The call that gives a field or a variable its value, as in `author = ForeignKey(User)`."""
    return call_at(variable.file, header_of(variable).value)


def fields_made_by(ask: Questions, names: frozenset[str], kin: str) -> Iterator[tuple[Symbol, Fact]]:
    """Every field of the repository whose initialiser calls one of these names."""
    # Migrations repeat each declaration, as an argument, and far outnumber the files of models.
    paths = {path for name in names for path in ask.view.calling[name] if "/migrations/" not in path}
    for file in fetched(files_of(ask.view, paths, kin)):
        for field in file.symbols():
            call = initialiser_of(field) if field.kind == "field" else None
            if call and called_name(file, call) in names:
                yield field, call


def argument(file: File, call: Fact, position: int | None = None, label: str | None = None) -> Span | None:
    """The value of the argument that has this label, or else stands at this position without one."""
    syntax = syntax_of(file)
    for at, (written, value) in enumerate(labelled(syntax, each) for each in arguments_of(syntax, call)):
        if written == label or (not written and at == position):
            return value
    return None


def quoted(file: File, span: Span | None) -> str:
    """The text of a string literal. Empty for any other expression."""
    syntax = syntax_of(file)
    return syntax.text(span).strip("\"'`") if span and is_string(syntax, span) else ""
