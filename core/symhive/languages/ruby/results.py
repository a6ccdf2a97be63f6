"""What a Ruby call gives where no method body says so: `new`, readers, and RSpec's `described_class` and `subject`."""

import re

from symhive.languages.ruby.dispatch import is_local
from symhive.languages.ruby.selves import is_made_by_macro, selves
from symhive.model.facts import Fact
from symhive.model.parsed.syntax import holds
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, doubted, either, symbols_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File

_GIVE_RECEIVER = ("dup", "clone", "freeze", "tap", "itself", "reload")
_GIVE_ERROR = ("assert_raises", "assert_raise")
_HAND_RECEIVER = ("tap", "then", "yield_self")
_HAVE_BODIES = (["define_method"], ["let"], ["subject"])
_DESCRIBED = re.compile(rb"\bdescribe[\s(]+([A-Z:][\w:]*)")


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    if is_local(file, call, name):
        return ask.lookup(file, name, call.span[0], Want.VALUE)
    if name == "described_class":
        return _class_of(_described(ask, file, call))
    if name in _GIVE_ERROR and (expected := ask.arguments(file, call)) and expected[0] != call.body:
        return doubted(ask.written_type(file, expected[0]))
    callee = ask.callee(file, call)
    if "construct" in call.settings:
        return callee
    receiver = ask.receiver(file, call) or either(selves(ask, file, call)[:1])
    methods = symbols_of(callee)
    if name == "subject" and "alone" in call.settings and not methods and is_test_path(file.path):
        return _subject(ask, file, call)
    if name == "new" and isinstance(receiver, Foreign) and receiver.name == "Class" and call.arguments:
        return doubted(either(ask.held(file, each) for each in ask.arguments(file, call)))  # a nameless heir
    if not methods or name == "new":
        return _of_builtin(receiver, name)
    method = methods[0]
    if method.parent and is_made_by_macro(method) and method.modifiers[:1] not in _HAVE_BODIES:
        return ask.our_member(Instance(method.parent), f"@{method.name}", Want.VALUE) or UNKNOWN
    return ask.invoke(callee, file, call)


def tapped(ask: Questions, file: File, parameter: Fact) -> Value | None:
    """The parameter of a block that is handed the receiver itself."""
    block = scopes_of(file).at(parameter.span[0]).fact
    call = ask.call_taking(file, block.span) if block else None
    return ask.receiver(file, call) if call and syntax_of(file).text(call.span) in _HAND_RECEIVER else None


def _described(ask: Questions, file: File, call: Fact) -> Value:
    described = [*_DESCRIBED.finditer(syntax_of(file).code, 0, call.span[0])]
    return ask.written_type(file, described[-1].span(1)) if described else UNKNOWN


def _subject(ask: Questions, file: File, call: Fact) -> Value:
    """What the innermost `subject { ... }` gives, or else an instance of the described class."""
    scopes, at = scopes_of(file), call.span[0]
    blocks = {scopes.at(each.span[0]).key: each.body for each in syntax_of(file).calls_named("subject") if each.body}
    for scope in scopes.at(at).outwards():
        if (block := blocks.get(scope.key)) and not holds(block, at):
            body = syntax_of(file).expressions[block].body
            return doubted(ask.held(file, body)) if body else UNKNOWN
    return doubted(_described(ask, file, call))


def _class_of(value: Value) -> Value:
    return Named((value.symbol,), indirect=True) if isinstance(value, Instance) else UNKNOWN


def _of_builtin(receiver: Value, name: str) -> Value | None:
    if len(receiver.options) > 1:
        return either(_of_builtin(each, name) or UNKNOWN for each in receiver.options)
    if isinstance(receiver, Named):
        return Instance(receiver.symbols[0], sure=receiver.sure) if name == "new" else UNKNOWN
    if isinstance(receiver, Instance):
        return _class_of(receiver) if name == "class" else receiver if name in _GIVE_RECEIVER else UNKNOWN
    if isinstance(receiver, Foreign):
        return receiver if name == "new" and not receiver.arguments else None
    return UNKNOWN
