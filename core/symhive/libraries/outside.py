"""Where a name leads when it leaves the repository: `view.derived(OutsideCode)`.

There are two sources. The project's own resolver tells which import a name came through, and that needs nothing
installed. Where packages are installed, the wide resolver finds the definition itself. If the host does not answer,
the first source is used alone, and `failure` says so.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec import Struct, structs

from symhive.base.deadline import in_time
from symhive.base.errors import UnavailableError
from symhive.libraries.ecosystem import Locked, Package, ecosystems
from symhive.libraries.host import current_visit
from symhive.libraries.installed import Installations
from symhive.libraries.meanings import declaring_variable, guessed_callee, meaning_at, unaliased, value_named
from symhive.libraries.names import OutsideName, name_of
from symhive.libraries.wide import WideResolver
from symhive.model.facts import Span
from symhive.model.parsed.reading import receiver_end
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph, calls_within
from symhive.resolve.reference import Reference
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Named, Value, Want, either, following, symbols_of
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

T = TypeVar("T")


class Outside(Struct, frozen=True):
    """Something of a library's. It has a name, a definition, or both."""

    kin: str
    importer: str  # the path of a file that uses it, which decides the version
    name: OutsideName | None
    symbols: tuple[Symbol, ...] = ()  # several are overloads, or else only possibilities
    package: Package | None = None  # the installed one that has the symbols
    sure: bool = True
    member: str = ""  # if it is no symbol itself, but is declared inside the type of this variable

    @property
    def written(self) -> str:
        """In a form that `symbol_id` takes."""
        ecosystem = ecosystems().get(self.kin)
        if self.name and not (self.name.is_member and self.symbols):
            return self.name.written(ecosystem.separator if ecosystem else ".")
        inside = ".".join(filter(None, (self.symbols[0].qualified_name, self.member)))
        return f"{self.package.name if self.package else ''}::{inside}"


class OutsideCode:
    def __init__(self, view: View) -> None:
        self.view = view
        self.own = view.derived(Graph).resolver
        self._wide: dict[str, WideResolver] = {}

    @property
    def failure(self) -> str:
        """Why this question could not read the installed packages, if it tried."""
        visit = current_visit.get()
        return visit.failure if visit else ""

    def with_packages(self, kin: str, work: Callable[[WideResolver], T]) -> T | None:
        """`None` if this family of languages has nothing installed, or it cannot be read."""
        visit, ecosystem = current_visit.get(), ecosystems().get(kin)
        if not (visit and ecosystem and self.view.root) or visit.failure:
            return None
        try:
            installed = self.view.derived(Installations).of(ecosystem, self.own.project, visit)
            if not installed.homes:
                return None
            if (wide := self._wide.get(kin)) is None or wide.installed is not installed:
                wide = self._wide[kin] = WideResolver(self.view, installed)
            return work(wide)
        except UnavailableError as error:
            visit.failure = f"Installed packages could not be read: {error}"
            return None

    def calls_in(self, place: File | Symbol) -> list[tuple[int, Outside]]:
        """Each call that leaves the repository through an import, with where its name starts."""
        file = place if isinstance(place, File) else place.file
        return [(call.span[0], found) for call in in_time(calls_within(place)) if (found := self.at(file, call.span))]

    def at(self, file: File, span: Span) -> Outside | None:
        """What the name that is written here means, if that is a library's."""
        return self.asked(file, lambda resolver: meaning_at(resolver, file, span), span)

    def asked(self, file: File, ask: Callable[[Resolver], Value], span: Span | None = None) -> Outside | None:
        """Puts one question about a file to both resolvers. `span` is that of the name that it is about."""
        kin, own = language_in(file).kin, ask(self.own)
        if symbols_of(own):
            return None
        names = (name_of(each, partial(self._starts_paths, file)) for each in own.options)
        name = next(filter(None, names), None)

        if name and name.is_member and span and receiver_end(syntax_of(file), span[0]) is None:
            name = None  # a variable that was unpacked from an object says little of where it is defined

        def defined(wide: WideResolver) -> Outside | None:
            by_name = following(own, value_named(wide, name, file.path)) if name else UNKNOWN
            value = ask(wide)
            if span and not symbols_of(value):
                value = self._on_own_receiver(wide, file, span)
            if span and not symbols_of(value) and (holder := declaring_variable(wide, file, span)):
                found = defined_by(wide, holder, file.path, name)
                return found and structs.replace(found, member=syntax_of(file).text(span))
            if not symbols_of(value):
                value = by_name if symbols_of(by_name) or not span else guessed_callee(wide, file, span)
            # A name that does not lead to the definition came from a wrong idea of the receiver.
            return defined_by(wide, value, file.path, name if symbols_of(by_name) else None)

        is_sure = len(own.options) == 1 and (own.sure or bool(name and self.locked_as(kin, name.module, file.path)))
        return self.with_packages(kin, defined) or (Outside(kin, file.path, name, sure=is_sure) if name else None)

    def package_of(self, file: File) -> Package | None:
        return self.with_packages(language_in(file).kin, lambda wide: wide.installed.packages.get(file.path))

    def uses_in(self, symbol: Symbol) -> list[Reference]:
        """What a library's own definition calls and names, in its package and in others."""
        span = (symbol.definition.start, symbol.definition.end)
        found = self.with_packages(
            language_in(symbol.file).kin, lambda wide: list(wide.binder.uses_in(symbol.file, span))
        )
        return [each for each in found or () if each.targets[0].path not in self.view.files]

    def leaves(self, file: File, index: int) -> bool:
        """Whether a file's import at this index names a module from outside."""
        module = self.own.modules.module_of(file, syntax_of(file).imports[index], Want.TYPE)
        return isinstance(module, Foreign)

    def _on_own_receiver(self, wide: WideResolver, file: File, span: Span) -> Value:
        """A framework's rules know types that its source does not declare, and they only work without that source."""
        syntax = syntax_of(file)
        call = syntax.calls.get(span[0])
        receiver = self.own.calls.receiver(file, call) if call else None
        options = receiver.options if receiver else ()
        return either(
            wide.members.find(each, syntax.text(span), Want.CALL) for each in options if isinstance(each, Instance)
        )

    def _starts_paths(self, file: File, name: str) -> bool:
        ecosystem = ecosystems().get(language_in(file).kin)
        if not ecosystem or ecosystem.reached_by != "path":
            return False
        return ecosystem.is_standard(name) or bool(self.locked_as(ecosystem.kin, name, file.path))

    def locked(self, outside: Outside) -> Locked | None:
        """What the repository's own files say of its package."""
        if outside.name is None:
            return None
        modules = (".".join(outside.name.words), outside.name.module)  # `a.b.c` may be in the package `a.b`
        return next(filter(None, (self.locked_as(outside.kin, each, outside.importer) for each in modules)), None)

    def locked_as(self, kin: str, module: str, importer: str) -> Locked | None:
        ecosystem = ecosystems().get(kin)
        return ecosystem.locked(self.own.project, module, importer) if ecosystem else None


def defined_by(wide: WideResolver, value: Value, importer: str, name: OutsideName | None) -> Outside | None:
    """The library's definitions among a value's."""
    named = [unaliased(wide, each) for each in value.options if isinstance(each, Named)]
    symbols = tuple(dict.fromkeys(symbol for each in named for symbol in each.symbols if wide.is_library(symbol.file)))
    if not symbols:
        return None
    symbols = tuple(each for each in symbols if each.kind != "module") or symbols  # a function's namesake
    is_sure = len(value.options) == 1 and (named[0].sure or named[0].tied)
    installed = wide.installed
    return Outside(installed.ecosystem.kin, importer, name, symbols, installed.packages[symbols[0].path], is_sure)
