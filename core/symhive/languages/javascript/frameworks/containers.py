"""Dependency containers, such as those of NestJS, tsyringe, TypeDI and Inversify."""

from symhive.languages.containers import asked_for_class
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Value
from symhive.snapshot.symbol import File

_METHODS = words("get getAsync resolve make")
_PACKAGES = ("@nestjs/core", "@nestjs/testing", "@nestjs/common", "tsyringe", "typedi", "inversify", "awilix")
_by_class = asked_for_class(_METHODS)


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    """Asked for a token, as in `get<Mailer>(MAILER)`, a container gives the type that the call names."""
    if isinstance(callee, Foreign) and callee.subject and callee.subject.name == "Promise":
        return None  # `Promise.resolve(Mailer)` gives the class
    is_container = isinstance(callee, Foreign) and callee.name in _METHODS and callee.module in _PACKAGES
    named = ask.type_arguments(file, call) if is_container else ()
    return named[0] if named else _by_class(ask, file, call, callee)


CONTAINERS = Framework(result=result)
