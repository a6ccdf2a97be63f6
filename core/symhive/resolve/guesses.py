"""What a method call may mean when its receiver's type is unknown. The answer is never `high`.

A wrong guess invents a caller, so a guess needs evidence: the receiver is named after the class, or the method is the
only one of its name and that name is unlikely to be a library's. Without evidence the call stays unresolved.
"""

import re

from symhive.model.facts import Fact
from symhive.model.parsed.reading import Form, last_step
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.files import files_of, language_in, scopes_of, syntax_of
from symhive.resolve.limits import MAX_HEIRS, MAX_NAMESAKES, MAX_OPTIONS, MIN_GUESSED_NAME_LENGTH
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import Instance, Named, Super, Value, Want, either
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

_TWO_WORDS = re.compile(r"_[a-z]|[a-z][A-Z]")


class Guesses(Part):
    def method(self, file: File, call: Fact, receiver_end: int) -> tuple[Symbol, ...]:
        """The one method that the name can mean, or the one whose class the receiver is named after."""
        syntax = syntax_of(file)
        name, language = syntax.text(call.span), language_in(file)
        if name in language.library.common_methods or len(self.view.defining[name]) > MAX_NAMESAKES:
            return ()
        methods = self._methods(name, language.kin, is_test_path(file.path))
        if language.calling.overloads:
            methods = tuple(each for each in methods if self.resolver.overloads.accepts(each, file, call))
        step = last_step(syntax, receiver_end)
        # `def close(self): self.socket.close()` far more often wraps another object's method than calls itself.
        # So does the method of a lone object, which has no other instance to call.
        around = file.symbol_at(call.span[0])
        holder = self.resolver.members.container_of(around) if around and around.name == name else None
        wrapper = around if step.previous is not None or (holder and holder.kind in VALUE_KINDS) else None
        methods = tuple(each for each in methods if each != wrapper and _may_leave(each, file))
        methods = tuple(each for each in methods if self.holds_at(each, file, call.span[0]))
        receiver = _plain(syntax.text((step.start, receiver_end))) if step.form is Form.NAME else None
        named = tuple(each for each in methods if _plain(_class_name(each)) == receiver)
        if len(named) == 1:
            return named
        is_only = len(methods) == 1 and not self._has_rival_on_strings(methods[0])
        return methods if is_only and _is_telling(methods[0], file) else ()

    def holds_at(self, method: Symbol, file: File, at: int) -> bool:
        """A method that one test puts on a library's object, as `console.error = ...`, is not there for other code."""
        if not (method.definition.owner and language_in(method.file).objects.literals and is_test_path(method.path)):
            return True
        around = scopes_of(method.file).around(method.index).outwards()
        test = next((each for each in around if each.is_function), None)
        return test is None or (file is method.file and test.start <= at < test.end)

    @remembered(())
    def on_strings(self, name: str) -> tuple[Symbol, ...]:
        """The places where the repository reopens the class of strings to define this name, even under a condition."""
        return tuple(
            each.parent
            for each in (self.view.named(name) if len(self.view.defining[name]) <= MAX_NAMESAKES else ())
            if each.parent and each.parent.name == (language := language_in(each.file)).library.string
            if language.typing.reopens_types and not language.typing.is_typed and each.parent.parent is None
        )

    def is_only_method(self, method: Symbol, caller: File) -> bool:
        """Whether no other method has its name, and the caller could hold its object."""
        is_only = self._methods(method.name, language_in(caller).kin, False) == (method,)
        return is_only and _may_leave(method, caller) and not self._has_rival_on_strings(method)

    def _has_rival_on_strings(self, method: Symbol) -> bool:
        return any(each != method.parent for each in self.on_strings(method.name))

    def shared_base(self, methods: list[Symbol]) -> list[Symbol]:
        """Several overrides of one method mean that method, as they would to a compiler."""
        lines = [(each, *self.resolver.hierarchy.overridden(each)) for each in methods]
        shared = [each for each in lines[0] if all(each in line for line in lines)] if lines else []
        return shared[:1] or methods

    def of_heirs(self, base: Symbol, name: str) -> tuple[Symbol, ...]:
        """The one method of this name that a subtype of `base` adds."""
        language = language_in(base.file)
        ancestors, holder_of = self.resolver.hierarchy.ancestors, self.resolver.members.holder_of
        if name in language.library.common_methods or len(self.view.defining[name]) > MAX_NAMESAKES:
            return ()
        methods = self._methods(name, language.kin, is_test_path(base.path))
        found = tuple(each for each in methods if base in ancestors(holder_of(each)))
        return found if len(found) == 1 else ()

    def in_heirs(self, file: File, receiver: Value, name: str, want: Want) -> Value | None:
        """A member that the receiver's class lacks, as its heirs have it: a mixin's `self` is one of its hosts."""
        if not self.view.defining[name]:
            return None
        is_test, options = is_test_path(file.path), receiver.options
        found = [self._in_heirs(each, name, want, is_test) for each in options if isinstance(each, Instance | Super)]
        return either(filter(None, found)) if any(found) else None

    @remembered(None)
    def _in_heirs(self, receiver: Instance | Super, name: str, want: Want, with_tests: bool) -> Value | None:
        hierarchy, members = self.resolver.hierarchy, self.resolver.members
        own = receiver.of if isinstance(receiver, Super) else receiver
        if hierarchy.foreign_ancestors(own) and name in language_in(own.symbol.file).library.common_methods:
            return None
        if len(self.view.extending[own.symbol.name]) > MAX_NAMESAKES:
            return None
        found: dict[Symbol, None] = {}
        for heir in hierarchy.descendants(own.symbol)[:MAX_HEIRS]:
            if with_tests or not is_test_path(heir.path):
                order = [heir, *hierarchy.ancestors(Instance(heir))]
                if isinstance(receiver, Super) and own.symbol in order:
                    order = order[order.index(own.symbol) + 1 :]
                found |= dict.fromkeys(next(filter(None, (members.own(each, name) for each in order)), ()))
        roots = [each for each in found if found.keys().isdisjoint(hierarchy.overridden(each))]
        return either(Named((each,), own, sure=False) for each in roots) if 0 < len(roots) <= MAX_OPTIONS else None

    @remembered(())
    def _methods(self, name: str, kin: str, with_tests: bool) -> tuple[Symbol, ...]:
        """The methods of this name. Overrides are left out, so that a whole family counts as its base's method."""
        paths = [path for path in self.view.defining[name] if with_tests or not is_test_path(path)]
        methods = [
            each for file in files_of(self.view, paths, kin) for each in file.named(name) if each.kind == "method"
        ]
        methods = implemented(methods)
        if len(methods) == 1 or (methods and language_in(methods[0].file).typing.structural_interfaces):
            return tuple(methods)
        return tuple(each for each in methods if not self.resolver.hierarchy.overridden(each))


def implemented(symbols: list[Symbol]) -> list[Symbol]:
    """Untyped code may ship declarations of itself. Beside what they describe, those are no candidates."""
    real = [each for each in symbols if not each.path.endswith(language_in(each.file).importing.ambient_endings)]
    return real if any(not language_in(each.file).typing.is_typed for each in real) else symbols


def is_several_words(name: str) -> bool:
    return bool(_TWO_WORDS.search(name))


def _may_leave(method: Symbol, caller: File) -> bool:
    """Whether another file could be calling this method.

    It could not if the method's type is not exported, or if the method is in a file's default options object, which
    only a framework calls.
    """
    parent, language = method.parent, language_in(method.file)
    if parent is None or not language.importing.marks_exports:
        return True
    if parent.name == "default" and parent.kind == "variable":
        return False
    is_private = parent.kind in ("type", "interface") and language.visibility(parent) != "public"
    return not is_private or method.file is caller or method.path.endswith(language.importing.ambient_endings)


def _is_telling(method: Symbol, caller: File) -> bool:
    """Whether being the only method of its name is evidence. For a plain word it is not, as libraries use those too."""
    if len(method.name) < MIN_GUESSED_NAME_LENGTH:
        return False
    if not language_in(caller).typing.is_typed and is_several_words(method.name):
        return True
    written = re.escape(_class_name(method).encode())
    return bool(written and re.search(rb"\b%b\b" % written, syntax_of(caller).code))


def _class_name(method: Symbol) -> str:
    return method.definition.owner or (method.parent.name if method.parent else "")


def _plain(name: str) -> str:
    return name.rpartition("::")[2].lstrip("$@#").replace("_", "").lower()
