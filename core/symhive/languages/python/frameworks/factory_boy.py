"""A factory of factory_boy makes the model that its `Meta` names, and never an object of its own class."""

from symhive.languages.declarations import as_instance, called_name, library_bases
from symhive.model.facts import Fact
from symhive.model.written_type import LIST
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Named, Value, Want
from symhive.snapshot.symbol import File


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    name = called_name(file, call)
    factory = ask.receiver(file, call) if name.removesuffix("_batch") in ("create", "build") else callee
    if not isinstance(factory, Named) or not factory.symbols[0].name.endswith("Factory"):
        return None
    if not any(each.module.partition(".")[0] == "factory" for each in library_bases(ask, factory)):
        return None
    declared = ask.member(ask.member(factory, "Meta", Want.VALUE), "model", Want.VALUE)
    model = as_instance(ask.settle(declared)) or UNKNOWN
    return Foreign(LIST, (model,)) if name.endswith("_batch") else model


FACTORY_BOY = Framework(result=result)
