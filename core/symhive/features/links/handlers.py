"""The definition that a route's argument names."""

import re
from collections.abc import Iterable

from symhive.features.links.sites import FrameworkCall, list_items, site_ending
from symhive.model.facts import Span
from symhive.model.parsed.reading import Form, chain_start, last_step
from symhive.model.shard import TYPE_KINDS, VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.project import nearest
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import Instance, Module, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_CLASS_AND_METHOD = re.compile(r"""["'](?:[\w\\]*\\)?(\w+)@(\w+)["']""")


class Handlers(Part):
    @remembered(None)
    def named_by(self, file: File, span: Span) -> Symbol | None:
        syntax = syntax_of(file)
        if written := _CLASS_AND_METHOD.fullmatch(syntax.text(span)):
            return self.action(class_nearest(file, self.view.named(written[1])), written[2])
        if parts := list_items(file, span):
            last = syntax.text(parts[-1])
            if last.startswith(("'", '"')):  # `[UserController::class, 'show']`
                return self.action(self.named_by(file, parts[0]), last[1:-1])
            return self.named_by(file, parts[-1])
        if _is_inline(file, span):
            return None
        if site := site_ending(file, span[1]):
            return self._wrapped_by(site)
        end = span[1] - len("::class") * syntax.text(span).endswith("::class")
        step = last_step(syntax, end)
        if step.form is not Form.NAME:
            return None
        want = Want.CALL if end == span[1] else Want.TYPE
        return self._symbol(self.resolver.expressions.denoted(file, (step.start, end), want))

    def _wrapped_by(self, site: FrameworkCall) -> Symbol | None:
        """As in `login_required(view)`, `View.as_view()` and `users.list.bind(users)`; else the factory."""
        file, receiver_end = site.file, site.receiver_end
        if site.name in ("as_view", "bind") and receiver_end:
            return self.named_by(file, (max(chain_start(site.syntax, receiver_end), 0), receiver_end))
        if any(_is_inline(file, each) for each in site.positional):
            return None
        for argument in reversed(site.positional):
            # A variable that is passed to a wrapper is more likely a setting than a handler.
            if (inner := self.named_by(file, argument)) and inner.kind not in VALUE_KINDS:
                return inner
        made = self._symbol(self.resolver.calls.callee(file, site.call))
        return self._symbol(Instance(made)) if made and made.kind in TYPE_KINDS else made

    def _symbol(self, value: Value) -> Symbol | None:
        if isinstance(value, Module):
            value = self.resolver.modules.in_module(value, DEFAULT, Want.CALL) or value
        if isinstance(value, Instance):
            value = self.resolver.members.ours(value, "ServeHTTP", Want.CALL) or value
        return next(iter(symbols_of(value)), None)

    def action(self, controller: Symbol | None, name: str) -> Symbol | None:
        """A controller's method, or the controller where this repository does not give it one."""
        if controller is None or controller.kind not in TYPE_KINDS:
            return controller
        return next(iter(symbols_of(self.resolver.members.ours(Instance(controller), name, Want.CALL))), controller)


def class_nearest(file: File, namesakes: Iterable[Symbol]) -> Symbol | None:
    classes = {each.path: each for each in namesakes if each.kind == "class"}
    return classes[nearest(list(classes), file.path)[0]] if classes else None


def _is_inline(file: File, span: Span) -> bool:
    fact = syntax_of(file).expressions.get(span)
    return fact is not None and fact.form == "lambda"
