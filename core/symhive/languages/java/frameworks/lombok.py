"""The builders and the chained setters that Lombok writes. Its getters are in `accessors.py`, with Kotlin's."""

import re

from symhive.languages.declarations import as_instance, called_name
from symhive.model.facts import Fact
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_MODULE = "lombok"
_BUILDER = re.compile(r"@(?:lombok\.(?:experimental\.)?)?(?:Super)?Builder\b")
_CHAINED = re.compile(r"@Accessors\s*\([^)]*\b(?:chain|fluent)\s*=\s*true")
_FLUENT = re.compile(r"@Accessors\s*\([^)]*\bfluent\s*=\s*true")


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    """A builder has a method for each field, which counts as a use of that field."""
    built = _built_by(receiver) if want is Want.CALL else None
    fields = [each for each in symbols_of(built and ask.our_member(built, name, Want.VALUE)) if each.kind == "field"]
    return Named(tuple(fields), receiver) if fields else None


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    name = called_name(file, call)
    subject = callee.subject if isinstance(callee, Named | Foreign) else None
    if subject and (built := _built_by(subject)):
        return built if name == "build" else subject
    if isinstance(callee, Named):
        return _of_accessor(ask, file, call, callee) if callee.symbols[0].kind == "field" else None
    made = as_instance(ask.receiver(file, call)) if name in ("builder", "toBuilder") else None
    return Foreign("Builder", (made,), module=_MODULE) if made and _has_builder(made.symbol) else None


def _of_accessor(ask: Questions, file: File, call: Fact, field: Named) -> Value | None:
    """`withTotal` gives a copy, and a setter gives its object where the class asks for that."""
    holder, name = field.symbols[0].parent, called_name(file, call)
    if holder is None or not isinstance(field.subject, Instance):
        return None
    marks = holder.decorators + field.symbols[0].decorators
    if not ask.arguments(file, call):
        return ask.settle(field) if name == field.symbols[0].name and _FLUENT.search(marks) else None
    return field.subject if name.startswith("with") or _CHAINED.search(marks) else None


def _built_by(builder: Value) -> Value | None:
    return (
        builder.arguments[0]
        if isinstance(builder, Foreign) and builder.module == _MODULE and builder.arguments
        else None
    )


def _has_builder(holder: Symbol) -> bool:
    """The annotation stands on the class or on a constructor."""
    marked = (holder, *(each for each in holder.children if "constructor" in each.definition.tags))
    return any(_BUILDER.search(each.decorators) for each in marked)


LOMBOK = Framework(member=member, result=result)
