"""Swift's own rule for calls: in `.make()` the type is the one that the place expects."""

from symhive.languages.expected_types import expected_type
from symhive.model.facts import Fact
from symhive.model.parsed.reading import code_before
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Named, Value, Want
from symhive.snapshot.symbol import File, Symbol

_STANDARD_CASES = ("success", "failure", "some")


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    if "inferred" not in call.settings:
        return None
    name = syntax_of(file).text(call.span)
    expected = expected_type(ask, file, code_before(syntax_of(file), call.span[0]) - 1)
    if isinstance(expected, Instance):
        whole = Named((expected.symbol,), indirect=True)
        if found := whole if name == "init" else ask.our_member(whole, name, Want.CALL):
            return found
    statics = tuple(
        each
        for each in ask.view.named(name)
        if "static" in each.definition.tags
        and each.file.content.language == file.content.language
        and ask.reaches(file, each)
    )
    is_evident = len(statics) == 1 and expected is None and _is_telling(statics[0], file)
    return Named(statics, sure=False) if is_evident else Foreign(name, sure=False)


def _is_telling(member: Symbol, caller: File) -> bool:
    """Whether being the only static member of its name is evidence. Libraries use plain words such as `.string` too."""
    holder = member.definition.owner or (member.parent.name if member.parent else "")
    is_mentioned = holder.encode() in caller.content.source and member.name not in _STANDARD_CASES
    return is_mentioned or not member.name.islower()
