"""Finds the definition that handles a route, from the clue that the route's reader left."""

import re
from collections.abc import Iterable

from symhive.extract.routes.declaration import ByCustom, HandlerClue, InModule, Passed
from symhive.extract.routes.framework import METHODS, Framework
from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import FrameworkCall, list_items, site_ending
from symhive.model.facts import Span
from symhive.model.parsed.reading import Form, chain_start, last_step
from symhive.model.shard import TYPE_KINDS, VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.project import nearest
from symhive.resolve.values import Instance, Module, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

MAX_WRAPPERS = 50  # calls and lists around a handler


class Handlers:
    """The handlers of the routes that one file declares with one framework."""

    def __init__(self, graph: Graph, framework: Framework, file: File) -> None:
        self._graph, self._framework, self._file = graph, framework, file

    def find(self, clue: HandlerClue) -> Symbol | None:
        match clue:
            case Defined(file, number):
                return Symbol(self._graph.view.files[file.path], number)
            case Passed(span, action):
                return self._action(self._named_by(span, 0), action)
            case ByCustom(path_end, name_end, action):
                files = (self._graph.view.files[path] for path in self._graph.project.ending(path_end))
                symbols = (each for file in files for each in file.symbols() if each.name.endswith(name_end))
                return self._action(self._nearest_class(symbols), action)
            case InModule(name, action):
                modules = {each.path: each for each in self._graph.view.named(name) if each.kind == "module"}
                for path in nearest(list(modules), self._file.path):
                    return next(iter(self._graph.meanings.own_members(modules[path], action)), modules[path])
        return None

    def methods_of(self, handler: Symbol, clue: HandlerClue) -> dict[str, list[Symbol]]:
        """The methods with which a class of views serves each HTTP method, those that it inherits included."""
        actions = list(clue.actions) if isinstance(clue, Passed) else []
        if not actions:
            actions = [(each, each.lower()) for each in METHODS]
            actions += [(method, action) for action, method in self._framework.view_actions.items()]
        found: dict[str, list[Symbol]] = {}
        for method, action in actions:
            if (member := self._action(handler, action)) and member != handler:
                found.setdefault(method, []).append(member)
        return found

    def _named_by(self, span: Span, depth: int) -> Symbol | None:
        file, syntax = self._file, syntax_of(self._file)
        if depth > MAX_WRAPPERS or self._is_inline(span):
            return None
        if written := re.fullmatch(self._framework.class_and_method, syntax.text(span)):
            return self._action(self._nearest_class(self._graph.view.named(written[1])), written[2])
        if parts := list_items(file, span):
            last = syntax.text(parts[-1])
            if last.startswith(("'", '"')):  # a class, and the name of its method
                return self._action(self._named_by(parts[0], depth + 1), last[1:-1])
            return self._named_by(parts[-1], depth + 1)
        if site := site_ending(file, span[1]):
            return self._wrapped_by(site, depth + 1)
        mark = self._framework.class_mark
        end, step = span[1], last_step(syntax, span[1])
        if step.previous and syntax.text((step.start, end)) == mark:
            end, step = step.previous, last_step(syntax, step.previous)
        if step.form is not Form.NAME:
            return None
        want = Want.CALL if end == span[1] else Want.TYPE
        return self._symbol(self._graph.meanings.denoted(file, (step.start, end), want))

    def _wrapped_by(self, site: FrameworkCall, depth: int) -> Symbol | None:
        """The handler inside a call such as `login_required(view)`. Without one, the function that is called."""
        receiver_end = site.receiver_end
        if receiver_end and site.name in self._framework.class_views | self._framework.binders:
            return self._named_by((max(chain_start(site.syntax, receiver_end), 0), receiver_end), depth)
        if any(map(self._is_inline, site.positional)):
            return None
        for argument in reversed(site.positional):
            # A variable that is passed to a wrapper is more likely a setting than a handler.
            if (inner := self._named_by(argument, depth)) and inner.kind not in VALUE_KINDS:
                return inner
        made = self._symbol(self._graph.meanings.callee(self._file, site.call))
        return self._symbol(Instance(made)) if made and made.kind in TYPE_KINDS else made

    def _symbol(self, value: Value) -> Symbol | None:
        if isinstance(value, Module):
            value = self._graph.meanings.default_export(value, Want.CALL) or value
        if isinstance(value, Instance) and self._framework.instance_method:
            value = self._graph.meanings.our_member(value, self._framework.instance_method, Want.CALL) or value
        return next(iter(symbols_of(value)), None)

    def _action(self, controller: Symbol | None, name: str) -> Symbol | None:
        """A controller's method, or the controller itself where this repository does not define that method."""
        if controller is None or controller.kind not in TYPE_KINDS or not name:
            return controller
        return next(
            iter(symbols_of(self._graph.meanings.our_member(Instance(controller), name, Want.CALL))), controller
        )

    def _nearest_class(self, candidates: Iterable[Symbol]) -> Symbol | None:
        classes = {each.path: each for each in candidates if each.kind == "class"}
        return classes[nearest(list(classes), self._file.path)[0]] if classes else None

    def _is_inline(self, span: Span) -> bool:
        fact = syntax_of(self._file).expressions.get(span)
        return fact is not None and fact.form == "lambda"
