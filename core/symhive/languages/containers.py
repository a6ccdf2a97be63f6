"""The rule that dependency containers share in every language: asked for a class, they give an object of it."""

from collections.abc import Callable

from symhive.languages.declarations import argument, called_name, class_given
from symhive.model.facts import Fact
from symhive.resolve.files import language_in
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Named, Value, doubted
from symhive.snapshot.symbol import File


def asked_for_class(methods: frozenset[str]) -> Callable[[Questions, File, Fact, Value], Value | None]:
    """A `Framework.result` for the methods of these names, where they are not the repository's own."""

    def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
        if isinstance(callee, Named) or called_name(file, call) not in methods:
            return None
        holder = callee.subject if isinstance(callee, Foreign) else None
        if holder and (holder.arguments or holder.name in language_in(file).library.maps):
            return None  # a map whose keys are classes may hold anything
        made = class_given(ask, file, argument(file, call, 0))
        is_imported = isinstance(callee, Foreign) and callee.module
        return made if made is None or is_imported else doubted(made)

    return result
