"""The members that only a class's docblock declares, with `@property`, `@method` and `@mixin`."""

import re
from collections.abc import Iterator

from symhive.languages.declarations import as_instance, holds_ours
from symhive.languages.php.docblocks import TYPE
from symhive.model.written_type import FUNCTION
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Instance, Value, Want
from symhive.snapshot.symbol import File, Symbol

_PROPERTY = rb"@property(?:-read)?%b[ \t]+\$%b\b"
_METHOD = rb"@method(?:[ \t]+static)?%b[ \t]+%b\("
_MIXIN = re.compile(rb"@mixin" + TYPE)


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    own = as_instance(receiver)
    return own and _documented(ask, own.symbol, name, want)


def held(ask: Questions, method: Symbol, subject: Value | None) -> Value | None:
    """A documented property may share its name with a method."""
    is_method = method.kind == "method" and isinstance(subject, Instance)
    return member(ask, method.file, subject, method.name, Want.VALUE) if subject and is_method else None


@remembered(None)
def _documented(ask: Questions, holder: Symbol, name: str, want: Want) -> Value | None:
    classes = [holder, *(each.symbol for each in ask.ancestry(Instance(holder)) if isinstance(each, Instance))]
    classes = [each for each in classes if each.definition.doc_end]
    for mixin in _types_in(ask, classes, _MIXIN):
        if found := ask.our_member(mixin, name, want):
            return found
    if not any(name.encode() in _docblock(each) for each in classes):
        return None
    tag = re.compile((_METHOD if want is Want.CALL else _PROPERTY) % (TYPE, re.escape(name.encode())))
    declared = next(filter(holds_ours, _types_in(ask, classes, tag)), None)
    return declared and (Foreign(FUNCTION, (declared,), sure=False) if want is Want.CALL else declared)


def _docblock(holder: Symbol) -> bytes:
    return holder.file.content.source[holder.definition.doc_start : holder.definition.doc_end]


def _types_in(ask: Questions, classes: list[Symbol], tag: re.Pattern[bytes]) -> Iterator[Value]:
    for each in classes:
        for found in tag.finditer(each.file.content.source, each.definition.doc_start, each.definition.doc_end):
            yield ask.written_type(each.file, found.span(1), each.definition.body_start)


DOCUMENTED = Framework(member=member, held=held)
