"""Static methods with a `this` parameter, which are called where the receiver has no method of its own that fits."""

from symhive.languages.csharp.library import LIBRARY, OWN_METHODS
from symhive.languages.csharp.usings import opened_at
from symhive.model.facts import Fact
from symhive.model.identifiers import Path
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol


def extension_method(ask: Questions, file: File, call: Fact) -> Value | None:
    """Those that may fit, from the innermost namespace out to the first in which one surely does."""
    name = syntax_of(file).text(call.span)
    named = [(path, each) for path, each in _extensions(ask, name) if ask.accepts(each, file, call)]
    receiver = ask.receiver(file, call) if named else None
    if receiver is None or isinstance(receiver, Named | Namespace):
        return None

    def takes(method: Symbol) -> bool:
        return ask.may_take(method, Named((method,), receiver), file, call)

    if any(each.kind == "field" or takes(each) for each in symbols_of(ask.our_member(receiver, name, Want.CALL))):
        return None
    if isinstance(receiver, Foreign) and name in OWN_METHODS.get(receiver.name, ()):
        return None
    scopes = opened_at(ask, file, call.span[0])
    groups = [[each for path, each in named if path in opened or path[:-1] in opened] for opened in scopes]
    possible: list[Symbol] = []
    for taking in filter(None, (list(filter(takes, group)) for group in groups)):
        possible += (each for each in taking if each not in possible)
        if any(ask.surely_takes(each, Named((each,), receiver), file, call, wholly=True) for each in taking):
            break
    is_sure = any(ask.surely_extends(each, receiver, file) for each in possible)
    is_likely = is_sure or (possible and name not in LIBRARY.common_methods)
    return Named(tuple(possible), receiver, sure=is_sure) if is_likely else None


@remembered(())
def _extensions(ask: Questions, name: str) -> tuple[tuple[Path, Symbol], ...]:
    """Each with the path of its class."""
    found = (each for each in ask.view.named(name) if "takes_receiver" in each.definition.tags)
    return tuple((syntax_of(each.file).paths.get(each.definition.parent, ()), each) for each in found)
