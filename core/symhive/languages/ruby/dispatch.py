"""Which method a Ruby call means.

Ruby declares no types, and a class can gain methods at run time. So a call is `sure` only where the receiver's class
is known and `ancestors.py` finds the method in it. A method that is not found there is never certain to be foreign.
Calls without a receiver then try a few customs, such as a mixin's host, and those give guesses.
"""

import re

from symhive.languages.ruby.access import visibility
from symhive.languages.ruby.ancestors import Side, first_defined, lookup_order, method_of
from symhive.languages.ruby.frameworks.active_record import columns
from symhive.languages.ruby.library import LIBRARY
from symhive.languages.ruby.selves import is_made_by_macro, method_at, selves
from symhive.model.facts import Fact
from symhive.model.parsed.reading import receiver_end, receiver_word
from symhive.model.parsed.scopes import Scope
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.limits import MAX_NAMESAKES
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, doubted, either, symbols_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

_OF_OBJECTS = ("Object", "Kernel", "BasicObject")
_OF_CLASSES = (*_OF_OBJECTS, "Module", "Class")
_GROUPS = ("describe", "context", "feature", "shared_examples", "shared_examples_for", "shared_context")
_MIXED_BY_LIBRARY = rb"\w\s*\.\s*(?:extend|include)[\s(]+(?:\w*::\s*)*%b\b"
_MIXED_AT_TOP_LEVEL = rb"(?m)^(?:self\s*\.\s*)?(?:extend|include)[\s(]+(?:\w*::\s*)*%b\b"


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    name, at = syntax_of(file).text(call.span), call.span[0]
    if "construct" in call.settings:
        return None
    if name == "super":
        return _overridden(ask, file, at)
    if is_local(file, call, name):
        return Foreign(name)
    receiver = ask.receiver(file, call)
    if call.settings.get("on") == "elements":
        receiver = ask.fill("E", receiver or UNKNOWN, file)
    sent = f"{name}=" if "assigns" in call.settings else name
    if receiver is None or receiver_word(syntax_of(file), at) == "self":
        return _sent_to_self(ask, file, call, sent)
    if name == "new" and isinstance(receiver, Named) and not receiver.indirect:
        # In `Ticket.new` the constant is the call, unless the class has a `new` of its own.
        return method_of(ask, receiver, name) or Foreign(name)
    found = either(_sent_to(ask, file, each, sent) for each in receiver.options)
    return found if symbols_of(found) else _of_extended_object(ask, file, sent) or found


def special_spellings(ask: Questions, symbol: Symbol) -> dict[str, set[str] | None]:
    """`super` calls the method of the same name, and `a.b = 1` calls `b=`."""
    if symbol.kind != "method":
        return {}
    return {symbol.name.removesuffix("="): None, "super": set(ask.view.defining[symbol.name])}


def is_local(file: File, call: Fact, name: str) -> bool:
    if "alone" not in call.settings:
        return False
    scopes, at = scopes_of(file), call.span[0]
    declared = scopes.declared(name)
    for scope in scopes.at(at).outwards():
        bindings = declared[scope].bindings if scope in declared else []
        if any(each.at < at and each.fact.form != "definition" for each in bindings):
            return True
        if scope.index >= 0 and not is_made_by_macro(Symbol(file, scope.index)):
            break  # only blocks see the locals around them
    return False


def _sent_to(ask: Questions, file: File, receiver: Value, name: str) -> Value:
    if method := method_of(ask, receiver, name):
        return method
    if isinstance(receiver, Named) and name == "new":
        return Named(receiver.symbols[:1], indirect=True)
    if found := ask.framework_member(file, receiver, name, Want.CALL):
        return found
    if isinstance(receiver, Instance | Named):
        return Foreign(name, sure=False)
    if receiver is UNKNOWN and not _may_be_sent(ask, name):
        return Foreign(name, sure=False)
    return ask.member(receiver, name, Want.CALL)


def _of_extended_object(ask: Questions, file: File, name: str) -> Value | None:
    """After `list.extend(Search)`, some object in this file has that module's methods."""
    if name in LIBRARY.common_methods or len(ask.view.defining[name]) != 1:
        return None
    syntax = syntax_of(file)
    extensions = (each for each in syntax.calls_named("extend") if receiver_end(syntax, each.span[0]) is not None)
    modules = (ask.written_type(file, given) for each in extensions for given in ask.arguments(file, each))
    return next((doubted(method) for each in modules if (method := method_of(ask, each, name))), None)


def _may_be_sent(ask: Questions, name: str) -> bool:
    """Whether a call on an unknown receiver is worth a guess. It is not if the name is a database column's."""
    if name in ask.project.remember(columns):
        return False
    paths = ask.view.defining[name]
    if len(paths) > 1:
        paths = [path for path in paths if not is_test_path(path)]
    return len(paths) != 1 or any(map(_takes_any_receiver, ask.view.files[paths[0]].named(name)))


def _takes_any_receiver(method: Symbol) -> bool:
    """False for methods that are not called on a variable: private ones, actions, and a module's own."""
    if (holder := method.parent) is None:
        return True
    is_of_module = holder.kind == "module" and "static" in method.definition.tags
    return not (is_of_module or holder.name.endswith("Controller") or visibility(method) == "private")


def _sent_to_self(ask: Questions, file: File, call: Fact, name: str) -> Value:
    if found := _defined_in_block(ask, file, name, call.span[0]):
        return found
    receivers = selves(ask, file, call)
    for own in receivers:
        if isinstance(method := _sent_to(ask, file, own, name), Named):
            return method
    if not 0 < len(ask.view.defining[name]) <= MAX_NAMESAKES:
        return Foreign(name, sure=False)
    found = _global_function(ask, file, name)
    if not found and receivers and isinstance(own := receivers[0], Instance):
        found = _of_heirs(ask, own.symbol, name)
    found = found or _of_every_object(ask, file, name, receivers)
    return found or _of_loose_mixin(ask, file, name) or Foreign(name, sure=False)


def _defined_in_block(ask: Questions, file: File, name: str, at: int) -> Named | None:
    """A spec's `let` or helper: the one of the innermost block. A group's own code calls only a `def self.helper`."""
    scopes = scopes_of(file)
    loose = [each for each in file.named(name) if each.kind in ("function", "method") and not each.definition.owner]
    by_block = {(scopes.around(each.index).key, "static" in each.definition.tags): each for each in loose}
    blocks = [each for each in scopes.at(at).outwards() if each.fact] if loose else []
    is_in_group = bool(blocks) and _is_group(ask, file, scopes.at(at))
    found = (by_block.get((each.key, is_in_group)) for each in blocks)
    return next((Named((each,)) for each in found if each), None)


def _is_group(ask: Questions, file: File, scope: Scope) -> bool:
    call = ask.call_taking(file, scope.fact.span) if scope.fact else None
    return call is not None and syntax_of(file).text(call.span) in _GROUPS


def _global_function(ask: Questions, file: File, name: str) -> Named | None:
    """A `def` outside any class or block. Where no `require` leads to it, its name must be telling."""
    loaded = ask.included(file.path)
    functions = [
        each
        for each in ask.view.named(name)
        if each.kind == "function"
        and each.file.content.language == "ruby"
        and ("_" in name or each.path in loaded)
        and scopes_of(each.file).around(each.index).parent is None
    ]
    paths = ask.nearest_paths(file, functions)
    nearest = tuple(each for each in functions if each.path in paths)
    return Named(nearest, sure=len(nearest) == 1 and paths[0] in loaded) if nearest else None


def _of_heirs(ask: Questions, base: Symbol, name: str) -> Named | None:
    """A template method, or one that a mixin expects of its host."""
    if name in LIBRARY.common_methods:
        return None
    orders = (lookup_order(ask, each) for each in ask.descendants(base))
    found = dict.fromkeys(each for order in orders for each in first_defined(ask, order, name))
    return Named(tuple(found), sure=False) if found else None


def _of_every_object(ask: Questions, file: File, name: str, receivers: list[Value]) -> Named | None:
    """A method that is added to `Object` or to `Module`, or whose module is mixed into the top level."""
    roots = _OF_CLASSES if any(isinstance(each, Named) for each in receivers) else _OF_OBJECTS

    def is_everywhere(holder: Symbol) -> bool:
        if holder.name in roots:
            return holder.parent is None
        mixed = _MIXED_AT_TOP_LEVEL % re.escape(holder.name.encode())
        return not receivers and any(re.search(mixed, each.content.source) for each in (file, holder.file))

    methods = (each for each in ask.view.named(name) if each.kind == "method" and "static" not in each.definition.tags)
    found = tuple(each for each in methods if each.parent and is_everywhere(each.parent))
    return Named(found, sure=False) if found else None


def _of_loose_mixin(ask: Questions, file: File, name: str) -> Named | None:
    """A module that no class includes is mixed in by a library, as by RSpec's `config.include`."""
    methods = [each for each in ask.view.named(name) if each.file.content.language == "ruby"]
    if len(methods) != 1 or name in LIBRARY.common_methods:
        return None
    [method] = methods
    module = method.parent
    if method.kind != "method" or "static" in method.definition.tags or module is None or module.kind != "module":
        return None
    is_near = is_test_path(file.path) == is_test_path(method.path)
    is_told = "_" in name or _is_configured(ask, module)
    return Named((method,), sure=False) if is_near and is_told and not ask.descendants(module) else None


@remembered(False)
def _is_configured(ask: Questions, module: Symbol) -> bool:
    written = re.compile(_MIXED_BY_LIBRARY % re.escape(module.name.encode()))
    return any(written.search(ask.view.files[path].content.source) for path in ask.view.calling["configure"])


def _overridden(ask: Questions, file: File, at: int) -> Value:
    method = method_at(file, at)
    if method is None or method.parent is None:
        return Foreign("super")
    side = Side(ask.principal(method.parent), "static" in method.definition.tags)
    order = lookup_order(ask, *side)
    found = first_defined(ask, order[order.index(side) + 1 :] if order else [], method.name)
    return Named(found, indirect=True) if found else Foreign("super")
