"""Works out which router an expression refers to."""

import re
from typing import NamedTuple

from symhive.extract.routes.constants import UNKNOWN, Constants
from symhive.extract.routes.framework import Framework
from symhive.extract.routes.lookups import FromLibrary, OurModule
from symhive.extract.routes.recursion import once
from symhive.extract.routes.source import SourceFile, defined_at, scopes_in, syntax_in
from symhive.extract.routes.written import Blocks, FrameworkCall, list_items, site_ending, sites_named
from symhive.model.facts import Fact, Span
from symhive.model.identifiers import compact
from symhive.model.parsed.reading import Form, last_step
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS

WHOLE_FILE = -1  # the `Router.at` of a router that is a whole file
_STRIDE = 10  # the calls of a chain that are passed in one step


class Router(NamedTuple):
    """A router is known by the place where it arises: the call that makes it, or a parameter, field or list."""

    file: SourceFile
    at: int
    is_sure: bool = True  # False if only its name suggests that it is a router


class Routers(Constants):
    def under(self, framework: Framework, site: FrameworkCall) -> Router | None:
        """The router on which a call registers."""
        end = site.receiver_end
        if end is not None:
            return self.ending_at(framework, site.file, end)
        return self._around(framework, site.file, site.start) if framework.blocks else None

    @once(None)
    def ending_at(self, framework: Framework, file: SourceFile, end: int) -> Router | None:
        if site := site_ending(file, end):
            return self._result(framework, site)
        step = last_step(syntax_in(file), end)
        if step.form is not Form.NAME:
            return None
        name = syntax_in(file).text((step.start, end))
        is_attribute = name in framework.router_attributes
        if is_attribute and step.previous and (router := self.ending_at(framework, file, step.previous)):
            return router
        is_customary = re.fullmatch(framework.customary, name) is not None
        if bound := self.binding(file, end):
            return self._bound(framework, *bound, is_customary)
        value = self.lookups.meaning(file, (step.start, end))
        if isinstance(value, OurModule):
            return self._exported(framework, value)
        if not is_customary or (isinstance(value, FromLibrary) and re.match(framework.packages, value.module)):
            return None
        return self._around(framework, file, step.start) if framework.blocks else Router(file, step.start, False)

    def _bound(self, framework: Framework, file: SourceFile, fact: Fact, is_customary: bool) -> Router | None:
        syntax, at = syntax_in(file), (fact.name or fact.span)[0]
        if fact.value and (router := self.ending_at(framework, file, fact.value[1])):
            return router
        if framework.blocks and fact.form == "parameter":
            return self._around(framework, file, at) if is_customary else None
        is_list = bool(framework.blocks and fact.value and list_items(file, fact.value))
        is_sure = is_list or bool(fact.type and re.search(framework.makers, compact(syntax.text(fact.type))))
        return Router(file, at, is_sure) if is_sure or is_customary else None

    def _result(self, framework: Framework, site: FrameworkCall) -> Router | None:
        """A chain may hold all of an application's routes, which is too many to follow by recursion alone."""
        for _ in range(_STRIDE):
            if re.search(framework.makers, site.callee) or is_group(framework, site):
                return Router(site.file, site.start)
            if site.name in framework.loaders and site.positional:
                return self._loaded(framework, site.file, site.positional[0])
            if (returned := self._returned(framework, site)) or not (end := site.receiver_end):
                return returned
            # Whatever else is called on a router gives it back, for chaining.
            if (earlier := site_ending(site.file, end)) is None:
                break
            site = earlier
        return self.ending_at(framework, site.file, end) if end else None

    def _returned(self, framework: Framework, site: FrameworkCall) -> Router | None:
        function = self.lookups.callee(site)
        if function is None or function.definition.kind not in CALLABLE_KINDS:
            return None
        # A function that builds a router ends by returning it.
        start = function.definition.start
        source = syntax_in(function.file).code[start : function.definition.end]
        end = start + len(source.removesuffix(b"}").rstrip(b"; \t\r\n"))
        return self.ending_at(framework, function.file, end)

    def _loaded(self, framework: Framework, file: SourceFile, argument: Span) -> Router | None:
        if file.content.source.startswith(b"(", argument[0]):  # `include((patterns, "app"))`
            argument = (list_items(file, argument) or [argument])[0]
        spelled = self.string(file, argument)
        if spelled.startswith(UNKNOWN):
            return self.ending_at(framework, file, argument[1])
        return self._exported(framework, self.lookups.module_named(file, spelled, argument))

    def _exported(self, framework: Framework, module: OurModule) -> Router | None:
        for each in module.defaults:
            if router := self._bound(framework, each.file, syntax_in(each.file).header_of(each.definition), False):
                return router
        return Router(module.file, WHOLE_FILE) if module.file else None

    def _around(self, framework: Framework, file: SourceFile, at: int) -> Router:
        """The block, list, extension or file around a place.

        In some frameworks, that is the router of the routes written there.
        """
        if blocks := self.blocks(framework, file).around(at):
            return Router(file, blocks[-1].start)
        around = defined_at(file, at)
        is_router = around and (around.definition.kind in VALUE_KINDS or around.definition.owner in framework.extended)
        return Router(file, around.definition.name_start if around and is_router else WHOLE_FILE)

    @once(None)
    def given_to(self, framework: Framework, file: SourceFile, function: Span) -> Router | None:
        """The router that is the first parameter of the function that is passed here."""
        syntax = syntax_in(file)
        if (inline := syntax.expressions.get(function)) and inline.form == "lambda":
            return _first_of(file, syntax.within("parameter", function))
        if site := site_ending(file, function[1]):  # `require("./users")`, or a wrapper such as `plugin(users)`
            if not site.positional:
                return None
            if site.name not in framework.loaders:
                return self.given_to(framework, file, site.positional[0])
            named = self.lookups.module_named(file, self.string(file, site.positional[0]), site.positional[0]).defaults
        else:
            name = last_step(syntax, function[1]).start, function[1]
            module = self.lookups.meaning(file, name)
            found = None if isinstance(module, OurModule) else self.lookups.definition_named(file, name)
            named = module.defaults if isinstance(module, OurModule) else [found] if found else []
        for each in named:
            if each.definition.kind in CALLABLE_KINDS:
                parameters = scopes_in(each.file).filled_by_arguments(each.definition)
                around = each.definition.start, each.definition.end
                return _first_of(each.file, parameters or syntax_in(each.file).within("parameter", around))
            if value := syntax_in(each.file).header_of(each.definition).value:
                return self.given_to(framework, each.file, value)
        return None

    @once(Blocks([]))
    def blocks(self, framework: Framework, file: SourceFile) -> Blocks:
        return Blocks(sites_named(file, framework.blocks))


def _first_of(file: SourceFile, parameters: list[Fact]) -> Router | None:
    return Router(file, (parameters[0].name or parameters[0].span)[0]) if parameters else None


def is_group(framework: Framework, site: FrameworkCall) -> bool:
    """Whether the call makes a group. One name may do both: `route(path)` groups, and `route(prefix, app)` mounts."""
    return site.name in framework.groups and (site.name not in framework.mounts or len(site.positional) == 1)
