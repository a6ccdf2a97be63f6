"""Pinia's stores, made by a setup function or from options. A store's arguments are the objects with its members."""

from msgspec import structs

from symhive.languages.declarations import argument
from symhive.model.facts import Fact
from symhive.model.written_type import FUNCTION
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Lambda, Named, Value, Want
from symhive.snapshot.symbol import File

_MODULE = "pinia"


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    # Nuxt imports `defineStore` by itself, so the name has to do.
    if not isinstance(callee, Foreign) or callee.name != "defineStore":
        return None
    written = argument(file, call, 1) or argument(file, call, 0)
    if written is None:
        return None
    definition = ask.held(file, written)
    if isinstance(definition, Lambda | Named):
        parts = [ask.invoke(definition, file, None)]
    else:
        parts = [ask.settle(ask.member(definition, name, Want.VALUE)) for name in ("actions", "getters")]
        parts.append(ask.invoke(ask.member(definition, "state", Want.CALL), file, None))
    return Foreign(FUNCTION, (Foreign("Store", tuple(parts), module=_MODULE),), module=_MODULE)


def member(ask: Questions, file: File, receiver: Value, name: str, want: Want) -> Value | None:
    if not isinstance(receiver, Foreign) or (receiver.name, receiver.module) != ("Store", _MODULE):
        return None
    found = next(filter(None, (ask.our_member(each, name, want) for each in receiver.arguments)), None)
    if isinstance(found, Foreign) and found.name == "Ref" and found.arguments:  # a store opens its refs
        return found.arguments[0]
    # In `return { save }`, the store's `save` is a key, which a rename of the function leaves as it is.
    is_by_key = isinstance(found, Named) and found.symbols[0].kind == "function"
    return structs.replace(found, indirect=True) if found and is_by_key else found


PINIA = Framework(member=member, result=result)
