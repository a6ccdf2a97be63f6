"""The boundary between templates and code."""

import re
from collections.abc import Iterable, Iterator

from symhive.base.deadline import checked
from symhive.features.links.templates.engine import Engine
from symhive.features.links.templates.expressions import Read, Role
from symhive.features.links.templates.registered import Registered
from symhive.features.links.templates.shelf import EnginesInUse, template_in, templates_among
from symhive.features.links.templates.variables import Context, Variables
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.resolve.reference import Reference, Usage
from symhive.resolve.values import Named
from symhive.snapshot.components import name_of_file
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


class TemplateLinks:
    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self._engines = view.derived(EnginesInUse).all
        self._registered = Registered(self._graph)
        self._links: dict[tuple[File, Read], Reference | None] = {}
        self._into: dict[Symbol, list[Reference]] = {}

    def into(self, symbol: Symbol) -> list[Reference]:
        engines = [each for each in self._engines if symbol.file.content.language in each.languages]
        if not engines or symbol.kind == "route":
            return []
        if symbol not in self._into:
            self._into[symbol] = [each for each in self._candidates(symbol, engines) if symbol in each.targets]
        return self._into[symbol]

    def out_of(self, file: File) -> list[Reference]:
        template = template_in(file)
        if template is None:
            return []
        reads = [each for named in template.reads.values() for each in named]
        return list(self._resolved(self._variables(), Context(file, template), reads))

    def _candidates(self, symbol: Symbol, engines: list[Engine]) -> Iterator[Reference]:
        """The links of each name by which a template could mean the symbol."""
        naming, variables = self._view.naming(symbol.name), self._variables()
        offering = [each for each in naming if each.content.language == symbol.file.content.language]
        direct = [each for each in engines if each.names_code or _is_member(symbol)]
        names = {name for engine in direct for name in engine.read_as(symbol.name)}
        names |= {tag for engine in direct for tag in engine.tags_for(symbol)}
        offered = {name for engine in engines for name in self._registered.names_of(engine, symbol, offering)}
        if not (names or offered):
            return
        words = {max(re.split(r"[^\w$]", each), key=len) for each in names | offered} - {"", symbol.name}
        if any(each.script for each in engines):  # an import names the file, and may call a default what it likes
            words |= {name_of_file(symbol.path)} if self._is_default(symbol) else set()
        files = {*naming, *(file for word in words for file in self._view.naming(word))}
        for file, template in templates_among(sorted(files, key=lambda each: each.path)):
            if template.engine in engines:
                aliases = {each.alias for each in template.imports.values() if each.name in (symbol.name, DEFAULT)}
                reads = [read for name in names | offered | aliases for read in template.reads.get(name, ())]
                possible = [
                    each for each in reads if each.name in offered | aliases or _may_mean(each, symbol, template.engine)
                ]
                yield from self._resolved(variables, Context(file, template), possible)

    def _is_default(self, symbol: Symbol) -> bool:
        return symbol.parent is None and DEFAULT.encode() in symbol.file.content.source

    def _variables(self) -> Variables:
        return Variables(self._graph, self._registered)

    def _resolved(self, variables: Variables, here: Context, reads: Iterable[Read]) -> Iterator[Reference]:
        for read in checked(reads):
            if (here.file, read) not in self._links:
                self._links[here.file, read] = _link(variables, here, read)
            if link := self._links[here.file, read]:
                yield link


def _may_mean(read: Read, symbol: Symbol, engine: Engine) -> bool:
    """Spares following the many variables and members that merely share a function's name."""
    return engine.names_code or (read.role is Role.MEMBER and _is_member(symbol))


def _is_member(symbol: Symbol) -> bool:
    return symbol.parent is not None or bool(symbol.definition.owner)


def _link(variables: Variables, here: Context, read: Read) -> Reference | None:
    template, engine = here.template, here.template.engine
    named = [each for each in variables.meaning(here, read).options if isinstance(each, Named)]
    targets = [symbol for each in named for symbol in each.symbols]
    is_offered = (
        read.role in (Role.FILTER, Role.TAG) or read.name in template.imports or variables.is_offered(here, read)
    )
    if not is_offered:  # a variable that holds a function under another name is no use of that name
        targets = [each for each in targets if read.name in engine.read_as(each.name) and _may_mean(read, each, engine)]
    if not targets:
        return None
    usage: Usage = "call" if read.is_call or targets[0].kind in CALLABLE_KINDS else "use"
    is_sure = all(each.sure for each in named)
    return Reference(
        here.file, read.start, read.name, usage, tuple(dict.fromkeys(targets)), "high" if is_sure else "medium",
        via="template",
    )  # fmt: skip
