"""In `paint(.named())`, the constructor or static method is one of the type that the place expects."""

from symhive.languages.dart.syntax import opens_expression
from symhive.languages.expected_types import expected_type
from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Named, Value, Want
from symhive.snapshot.symbol import File, Symbol


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    syntax, dot = syntax_of(file), call.span[0] - 1
    if not syntax.source.startswith(b".", dot) or syntax.source.startswith(b"?", dot - 1):
        return None
    if not opens_expression(syntax.source, dot):
        return None
    name, expected = syntax.text(call.span), expected_type(ask, file, dot)
    if not isinstance(expected, Instance):
        return Foreign(name, sure=False)
    whole = Named((expected.symbol,), indirect=True)
    return whole if name == "new" else ask.our_member(whole, name, Want.CALL) or Foreign(name, sure=False)


def special_spellings(ask: Questions, symbol: Symbol) -> dict[str, set[str] | None]:
    """`.new()` calls the constructor that has no name."""
    return {"new": set(ask.view.calling["new"])} if symbol.kind == "class" and ask.view.calling["new"] else {}
