"""Which method a message reaches.

A symbol has only the first word of its selector for a name, so namesakes are told apart here by the whole selector.
A method is declared in an interface and defined in an implementation, and a message binds to the definition.
"""

import re
from collections.abc import Iterable, Mapping

from symhive.languages.c.rules import left_to_includer, of_system
from symhive.languages.objc.syntax import OBJC, PROTOCOL
from symhive.model.facts import Fact
from symhive.model.language import words
from symhive.model.parsed.syntax import Syntax
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Variants
from symhive.resolve.questions import Questions
from symhive.resolve.values import (
    OPAQUE,
    UNKNOWN,
    Foreign,
    Instance,
    Named,
    Super,
    Value,
    Want,
    either,
    following,
    symbols_of,
)
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol

# Foundation has these, so one definition of ours is no evidence.
_FOUNDATION = words("""
    objectForKey: setObject:forKey: removeObjectForKey: removeAllObjects valueForKey: setValue:forKey: addObject:
    removeObject: containsObject: objectAtIndex: objectForKeyedSubscript: setObject:forKeyedSubscript: isEqual:
    copyWithZone: initWithFrame: initWithCoder: initWithData: initWithURL: encodeWithCoder: respondsToSelector:
    isKindOfClass: sharedInstance isCancelled isFinished isExecuting
""")
_SEVERAL_WORDS = re.compile(r"[a-z][A-Z_]|:\w")
_MAKES_INSTANCE = re.compile(r"(?:alloc|new|init|copy|retain|autorelease)(?:With\w+)?")


def _selectors(content: Content) -> Mapping[int, str]:
    """Each selector of a file, by where it starts."""
    syntax, found = content.derived(Syntax), dict[int, str]()
    for part in syntax.facts("keyword"):
        start = (part.name or part.span)[0]
        found[start] = found.get(start, "") + "".join(syntax.text(part.span).split())
    return found


def _selector_of(member: Symbol) -> str:
    return member.file.content.derived(_selectors).get(member.definition.name_start, member.name)


def _is_objc(symbol: Symbol) -> bool:
    return symbol.file.content.language == OBJC.name


def _receiver(ask: Questions, file: File, call: Fact) -> Value:
    if call.value is None:  # a `@selector`
        return UNKNOWN
    start, end = call.value
    if syntax_of(file).code.endswith(b".class", start, end):
        return _class_of(ask.held(file, (start, end - len(".class"))))
    return ask.held(file, call.value)


def _class_of(value: Value) -> Value:
    return Named((value.symbol,), indirect=True, sure=value.sure) if isinstance(value, Instance) else value


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    if "message" not in call.settings:
        return of_system(ask, file, call)
    name = syntax_of(file).text(call.span)
    if not ask.view.defining[name]:
        return Foreign(name, sure=False)
    selector = file.content.derived(_selectors).get(call.span[0], name)
    receiver = _receiver(ask, file, call)
    return either(following(each, _sent_to(ask, each, name, selector)) for each in receiver.options)


def _sent_to(ask: Questions, receiver: Value, name: str, selector: str) -> Value:
    methods = [each for each in ask.view.named(name) if each.kind in ("method", "field")]
    methods = [each for each in methods if _is_objc(each) and _selector_of(each) == selector]
    if not methods:
        return Foreign(name)
    holders: list[Value] = [receiver]
    if isinstance(receiver, Super):
        holders = [*ask.ancestry(receiver.of)]
    else:
        is_class = isinstance(receiver, Named)
        instance = Instance(receiver.symbols[0]) if isinstance(receiver, Named) else receiver
        if isinstance(instance, Instance):
            holders = [instance, *ask.ancestry(instance)]
            methods = [each for each in methods if ("static" in each.definition.tags) == is_class] or methods
    for holder in holders:
        if found := [each for each in methods if _belongs_to(ask, each, holder)]:
            return _named(found, receiver.of if isinstance(receiver, Super) else receiver)
    # We do not know the frameworks' classes, so a category on one may hold for any object that descends from them.
    if receiver is not UNKNOWN:
        is_open = any(isinstance(each, Foreign) for each in holders)
        methods = [each for each in methods if is_open and ask.container_of(each) is None]
        if not methods and all(isinstance(each, Foreign) and each.sure for each in holders):
            return Foreign(name)
    return _guessed(ask, methods, selector)


def _belongs_to(ask: Questions, member: Symbol, holder: Value) -> bool:
    if isinstance(holder, Instance):
        return ask.container_of(member) == holder.symbol
    return isinstance(holder, Foreign) and holder.sure and member.definition.owner == holder.name != ""


def _named(members: list[Symbol], subject: Value | None) -> Named:
    """The definitions among them, or else the declarations. A getter that is written out comes before its property."""
    defined = [each for each in members if each.kind == "method" and "declaration" not in each.definition.tags]
    return Named(tuple(defined or members[:1]), subject)


def _guessed(ask: Questions, methods: list[Symbol], selector: str) -> Value:
    """The only class or protocol that has an unusual selector, apart from those that inherit it."""
    first = [each for each in methods if each.kind == "method" and not ask.overridden(each)]
    holders = {ask.container_of(each) or each.definition.owner for each in first}
    if len(holders) != 1 or selector in _FOUNDATION or not _SEVERAL_WORDS.search(selector):
        return OPAQUE
    return Named(_named(first, None).symbols, sure=False)


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    """What the messages of `NSObject` give: `[[Cart alloc] init]` is a `Cart`, and `[cart class]` its class."""
    if "message" not in call.settings or call.value is None:
        return None
    name, receiver = syntax_of(file).text(call.span), _receiver(ask, file, call)
    if name == "class":
        return _class_of(receiver)
    if _MAKES_INSTANCE.fullmatch(name):
        if isinstance(receiver, Named):
            return Instance(receiver.symbols[0], sure=receiver.sure)
        return receiver.of if isinstance(receiver, Super) else receiver
    callee = ask.callee(file, call)
    if not (members := symbols_of(callee)):
        return OPAQUE
    return ask.settle(callee) if members[0].kind == "field" else None


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A protocol, an instance variable, or the variable that the compiler makes for a property: `_total`."""
    namesakes = ask.view.named(name.removeprefix(PROTOCOL))
    if protocols := tuple(each for each in namesakes if each.kind == "interface" and _is_objc(each)):
        return ask.nearest_to(file, Named(protocols))
    own = ask.this(file, at, as_type=True)
    for written in (name, name[1:]) if name.startswith("_") else (name,):
        field = ask.our_member(own, written, Want.VALUE) if isinstance(own, Instance) else None
        if fields := tuple(each for each in symbols_of(field) if each.kind == "field"):
            return Named(fields[:1], own, indirect=written != name)
    return left_to_includer(ask, file, name, at)


def accessor_uses(symbol: Symbol) -> Variants | None:
    """`a.total = 1` runs `setTotal:`, and a property `total` is also written as `setTotal:` and `_total`."""
    name = symbol.name
    if symbol.kind == "field":
        return Variants((f"set{name}", f"_{name}"), _other_spellings, "property")
    is_setter = symbol.kind == "method" and re.match(r"set[A-Z]", name)
    return Variants((f".{name[3:]}",), _other_spellings, "setter") if is_setter else None


def _other_spellings(source: bytes, name: bytes, kind: str) -> Iterable[int]:
    if kind == "setter":
        pattern = rb"\.(?=(?i:%b)\s*[-+*/|&]?=(?!=))" % re.escape(name[3:])
    else:
        pattern = rb"\b(?:_%b\b|set%b\s*:)" % (re.escape(name), re.escape(name[:1].upper() + name[1:]))
    return (each.start() for each in re.finditer(pattern, source))
