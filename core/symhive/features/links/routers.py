"""Which router an expression is, and under which prefixes it serves."""

import re
from typing import NamedTuple

from symhive.features.links.constants import UNKNOWN, Constants
from symhive.features.links.frameworks import Framework
from symhive.features.links.sites import Blocks, FrameworkCall, list_items, site_ending, sites_named
from symhive.model.facts import Fact, Import, Span
from symhive.model.parsed.reading import Form, chain_start, last_step
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import header_of, language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Module, Want, symbols_of
from symhive.snapshot.symbol import File

WHOLE_FILE = -1


class Router(NamedTuple):
    """Known by where it arises: the call that makes it, or the name of a parameter, field or list."""

    file: File
    at: int
    is_sure: bool = True  # otherwise only its name suggests it


class Routers(Constants):
    def under(self, framework: Framework, site: FrameworkCall) -> Router | None:
        """The router on which a call registers."""
        end = site.receiver_end
        if end is not None:
            return self.ending_at(framework, site.file, end)
        return self._around(framework, site.file, site.start) if framework.blocks else None

    @remembered(None)
    def ending_at(self, framework: Framework, file: File, end: int) -> Router | None:
        if site := site_ending(file, end):
            return self._result(framework, site)
        step = last_step(syntax_of(file), end)
        if step.form is not Form.NAME:
            return None
        name = syntax_of(file).text((step.start, end))
        if name == "urls" and step.previous and (router := self.ending_at(framework, file, step.previous)):
            return router
        is_customary = re.fullmatch(framework.customary, name) is not None
        if bound := self.binding(file, end):
            return self._bound(framework, *bound, is_customary)
        value = self.resolver.expressions.denoted(file, (step.start, end), Want.VALUE)
        if isinstance(value, Module):
            return self._exported(framework, value)
        if not is_customary or (isinstance(value, Foreign) and re.match(framework.packages, value.module)):
            return None
        return self._around(framework, file, step.start) if framework.blocks else Router(file, step.start, False)

    def _bound(self, framework: Framework, file: File, fact: Fact, is_customary: bool) -> Router | None:
        syntax, at = syntax_of(file), (fact.name or fact.span)[0]
        if fact.value and (router := self.ending_at(framework, file, fact.value[1])):
            return router
        if framework.blocks and fact.form == "parameter":
            return self._around(framework, file, at) if is_customary else None
        is_list = bool(framework.blocks and fact.value and list_items(file, fact.value))
        is_sure = is_list or bool(fact.type and re.search(framework.makers, syntax.text(fact.type)))
        return Router(file, at, is_sure) if is_sure or is_customary else None

    def _result(self, framework: Framework, site: FrameworkCall) -> Router | None:
        file = site.file
        callee = site.text((max(chain_start(site.syntax, site.call.span[1]), site.start - 40, 0), site.call.span[1]))
        if re.search(framework.makers, callee) or is_group(framework, site):
            return Router(file, site.start)
        if site.name in framework.loaders and site.positional:
            return self._loaded(framework, file, site.positional[0])
        # Whatever else is called on a router gives it back, for chaining.
        return self._returned(framework, site) or (self.under(framework, site) if site.receiver_end else None)

    def _returned(self, framework: Framework, site: FrameworkCall) -> Router | None:
        function = next(iter(symbols_of(self.resolver.calls.callee(site.file, site.call))), None)
        if function is None or function.kind not in CALLABLE_KINDS:
            return None
        # A function that builds a router ends by returning it.
        end = function.definition.start + len(function.source.removesuffix(b"}").rstrip(b"; \t\r\n"))
        return self.ending_at(framework, function.file, end)

    def _loaded(self, framework: Framework, file: File, argument: Span) -> Router | None:
        if file.content.source.startswith(b"(", argument[0]):  # `include((patterns, "app"))`
            argument = (list_items(file, argument) or [argument])[0]
        spelled, project = self.string(file, argument), self.resolver.project
        if spelled.startswith(UNKNOWN):
            return self.ending_at(framework, file, argument[1])
        statement = Import(spelled, "", "", *argument, argument[0], -1)
        paths = language_in(file).importing.locate(statement, file.path, project) or project.ending(spelled)
        return self._exported(framework, Module(frozenset(paths)))

    def _exported(self, framework: Framework, module: Module) -> Router | None:
        for symbol in symbols_of(self.resolver.modules.in_module(module, DEFAULT, Want.VALUE)):
            if router := self._bound(framework, symbol.file, header_of(symbol), False):
                return router
        return next(
            (Router(self.view.files[path], WHOLE_FILE) for path in module.paths if path in self.view.files), None
        )

    def _around(self, framework: Framework, file: File, at: int) -> Router:
        """Where routes belong to what they are written in: a block, a list, or the file."""
        if blocks := self.blocks(framework, file).around(at):
            return Router(file, blocks[-1].start)
        variable = file.symbol_at(at)
        is_list = variable is not None and variable.kind in VALUE_KINDS
        return Router(file, variable.definition.name_start if variable and is_list else WHOLE_FILE)

    @remembered(Blocks([]))
    def blocks(self, framework: Framework, file: File) -> Blocks:
        return Blocks(sites_named(file, framework.blocks))


def is_group(framework: Framework, site: FrameworkCall) -> bool:
    """Hono's `route(prefix, app)` mounts, where Express's `route(path)` groups."""
    return site.name in framework.groups and (site.name not in framework.mounts or len(site.positional) == 1)
