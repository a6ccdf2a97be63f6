"""Routes that are annotations on the methods of a controller, under the annotation of its class."""

import posixpath
from collections.abc import Collection, Iterator

from symhive.extract.routes.declaration import Address, Declaration
from symhive.extract.routes.framework import ANY
from symhive.extract.routes.paths import joined, methods_in
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.source import Defined, SourceFile
from symhive.extract.routes.written import FrameworkCall, annotations_of
from symhive.model.facts import Span
from symhive.model.shard import TYPE_KINDS


class AnnotatedRoutes(RouteReader):
    @classmethod
    def may_declare(cls, called: set[str]) -> bool:
        return True  # annotations are not among a file's calls

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        outermost = self._global_prefix(file)
        methods: dict[int, list[Defined]] = {}
        for number, each in enumerate(file.content.definitions):
            if each.kind == "method" and each.parent >= 0:
                methods.setdefault(each.parent, []).append(Defined(file, number))
        for number in sorted(methods):
            controller = Defined(file, number)
            if controller.definition.kind in TYPE_KINDS and not _annotated(controller, self.framework.clients):
                prefixes = self._class_prefixes(controller)
                for method in methods[number]:
                    yield from self._routes(controller, method, outermost, prefixes)

    def _routes(
        self, controller: Defined, handler: Defined, outermost: str, prefixes: list[str]
    ) -> Iterator[Declaration]:
        names = controller.definition.name, handler.definition.name
        for site, methods, path in self._mappings(handler):
            paths = [
                joined(
                    (outermost, version, *(self.framework.fill(part, *names) for part in self._parts(prefix, path))),
                    self.framework.keeps_last_slash,
                )
                for prefix in prefixes
                for version in self._versions(controller, handler)
            ]
            named = self._names(controller, handler, site)
            for method in methods:
                yield Declaration(site, method, [Address(each, named) for each in paths], handler)

    def _versions(self, controller: Defined, handler: Defined) -> list[str]:
        """What stands between the global prefix and the controller's."""
        return [""]

    def _names(self, controller: Defined, handler: Defined, site: FrameworkCall) -> tuple[str, ...]:
        """A name that the class's annotation gives stands before those of its routes."""
        given, spell = self.framework.naming.given, self._prefixes.string
        name = given(site, spell)
        outer = "".join(given(each, spell) for each in _annotated(controller, self.framework.prefixes)) if name else ""
        return (outer + name,) if name else ()

    def _mappings(self, handler: Defined) -> Iterator[tuple[FrameworkCall, list[str], str]]:
        """In `[HttpGet] [Route("a")]`, one annotation gives the method and another the path."""
        verbs = {name: str(method) for name, method in self.framework.verbs.items()}
        sites = _annotated(handler, verbs)
        pathless = [each for each in sites if _path_of(each) is None and verbs[each.name] != ANY]
        is_lent = any(verbs[each.name] == ANY for each in sites)
        for site in sites:
            if not (is_lent and site in pathless):
                lent = [verbs[each.name] for each in pathless if verbs[site.name] == ANY]
                methods = methods_in(site.text(site.labelled("method", "methods"))) or lent or [verbs[site.name]]
                yield from ((site, methods, path) for path in self._prefixes.strings(site.file, _path_of(site)))

    def _parts(self, prefix: str, path: str) -> tuple[str, ...]:
        if mark := next(filter(path.startswith, self.framework.absolute_marks), None):
            return ("/" + path.removeprefix(mark),)
        return (prefix, path) if prefix or path else (self.framework.default_path,)

    def _class_prefixes(self, controller: Defined) -> list[str]:
        """The controller's own prefixes, or else those of the nearest base class that has any."""
        for each in (controller, *self._prefixes.lookups.ancestors(controller)):
            if sites := _annotated(each, self.framework.prefixes):
                return [path for site in sites for path in self._prefixes.strings(site.file, _path_of(site))]
        return [""]

    def _global_prefix(self, file: SourceFile) -> str:
        site = self._setting(file, self.framework.mounts)
        return self._prefixes.string(site.file, _path_of(site)) if site else ""

    def _setting(self, file: SourceFile, names: frozenset[str]) -> FrameworkCall | None:
        """The call of the application that a file belongs to: that in the nearest folder above it."""
        sites = [
            each
            for each in self._prefixes.calling(self.framework, names)
            if f"/{file.path}".startswith(_folder_of(each)) and not self._prefixes.lookups.is_test(each.file)
        ]
        return max(sites, key=lambda each: len(_folder_of(each)), default=None)


def _annotated(symbol: Defined, names: Collection[str]) -> list[FrameworkCall]:
    return [each for each in annotations_of(symbol) if each.name in names]


def _path_of(site: FrameworkCall) -> Span | None:
    return site.labelled("value", "path", "template") or next(iter(site.positional), None)


def _folder_of(site: FrameworkCall) -> str:
    """With a slash at each end."""
    return posixpath.join("/", posixpath.dirname(site.file.path), "")
