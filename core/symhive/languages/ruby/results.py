"""What a Ruby call gives where no method body says so: `new`, readers, and the macros of Rails and RSpec."""

import re

from symhive.languages.ruby.dispatch import is_local, is_made_by_macro, selves
from symhive.languages.ruby.library import FINDERS, QUERIES, RELATION
from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, either, symbols_of
from symhive.snapshot.symbol import File, Symbol

_GIVE_RECEIVER = ("dup", "clone", "freeze", "tap", "itself", "reload")
_CLASS_NAME = re.compile(rb"""class_name(?::|\s*=>)\s*["']([\w:]+)""")
_DESCRIBED = re.compile(rb"\bdescribe[\s(]+([A-Z:][\w:]*)")


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    name = syntax_of(file).text(call.span)
    if is_local(file, call, name):
        return ask.lookup(file, name, call.span[0], Want.VALUE)
    if name == "described_class" and (described := [*_DESCRIBED.finditer(syntax_of(file).code, 0, call.span[0])]):
        return _class_of(ask.written_type(file, described[-1].span(1)))
    callee = ask.callee(file, call)
    if "construct" in call.settings:
        return callee
    receiver = ask.receiver(file, call) or either(selves(ask, file, call)[:1])
    methods = symbols_of(callee)
    if not methods or name == "new":
        return _of_builtin(receiver, name)
    value = _of_macro(ask, methods[0]) if is_made_by_macro(methods[0]) else None
    value = value or ask.invoke(callee, file, call)
    if name in FINDERS and isinstance(receiver, Named) and not isinstance(value, Instance):
        return _of_builtin(receiver, name)  # a finder that wraps the library's
    return value


def _class_of(value: Value) -> Value:
    return Named((value.symbol,), indirect=True) if isinstance(value, Instance) else UNKNOWN


def _of_builtin(receiver: Value, name: str) -> Value | None:
    if isinstance(receiver, Named):
        made = Instance(receiver.symbols[0], sure=receiver.sure)
        if name in QUERIES:
            return Foreign(RELATION, (made,))
        return made if name == "new" or name in FINDERS else UNKNOWN
    if isinstance(receiver, Instance):
        return _class_of(receiver) if name == "class" else receiver if name in _GIVE_RECEIVER else UNKNOWN
    if isinstance(receiver, Foreign):
        return receiver if name == "new" and receiver.name != RELATION else None
    return UNKNOWN


def _of_macro(ask: Questions, method: Symbol) -> Value | None:
    macro, owner = method.modifiers[:1], method.parent
    if owner is None or macro in (["define_method"], ["let"], ["subject"]):
        return None
    if macro == ["scope"]:
        return Foreign(RELATION, (Instance(owner),))
    if macro in (["belongs_to"], ["has_one"]):
        return _model(ask, method, method.name)
    if macro in (["has_many"], ["has_and_belongs_to_many"]):
        singular = re.sub(r"(?:(?<=s[sh])|(?<=ch)|(?<=x)|(?<=us))es$|s$", "", re.sub("ies$", "y", method.name))
        return Foreign(RELATION, (_model(ask, method, singular),))
    return ask.our_member(Instance(owner), f"@{method.name}", Want.VALUE) or UNKNOWN


def _model(ask: Questions, association: Symbol, name: str) -> Value:
    written = _CLASS_NAME.search(association.source)
    path = written[1].decode().strip(":").split("::") if written else [name.title().replace("_", "")]
    found = symbols_of(ask.lookup_path(association.file, path, association.definition.start, Want.TYPE))
    return Instance(found[0]) if found and b"polymorphic" not in association.source else UNKNOWN
