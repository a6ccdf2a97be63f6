"""Dependency containers: FastAPI's `Depends`, and those that are asked for a class."""

from symhive.languages.containers import asked_for_class
from symhive.languages.declarations import argument, call_at, called_name
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Value
from symhive.snapshot.symbol import File


def parameter(ask: Questions, file: File, fact: Fact) -> Value | None:
    """`user=Depends(current_user)` is given what that function returns or yields."""
    call = call_at(file, fact.value) if fact.type is None else None
    if call is None or called_name(file, call) not in ("Depends", "Security"):
        return None
    provider = argument(file, call, 0, "dependency")
    made = ask.invoke(ask.held(file, provider), file, None) if provider else UNKNOWN
    is_yielded = isinstance(made, Foreign) and made.name.endswith(("Iterator", "Generator"))
    return ask.fill("First", made, file) if is_yielded else made


CONTAINERS = Framework(result=asked_for_class(words("get resolve instance")), parameter=parameter)
