"""Routes that are annotations on the methods of a controller, under the annotation of its class."""

from collections.abc import Collection, Iterator

from symhive.features.links.declaration import Declaration
from symhive.features.links.frameworks import ANY, Framework
from symhive.features.links.paths import joined, methods_in
from symhive.features.links.prefixes import Prefixes
from symhive.features.links.sites import FrameworkCall, annotations_of
from symhive.model.facts import Span
from symhive.model.shard import TYPE_KINDS
from symhive.resolve.project import folder_of, folders_above
from symhive.resolve.values import Instance
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol


class Annotations:
    def __init__(self, prefixes: Prefixes, framework: Framework) -> None:
        self._prefixes = prefixes
        self._framework = framework

    def declarations(self, file: File) -> Iterator[Declaration]:
        outermost = self._global_prefix(file)
        for controller in file.symbols():
            if controller.kind in TYPE_KINDS and not _annotated(controller, self._framework.clients):
                prefixes = self._class_prefixes(controller)
                for method in controller.children:
                    if method.kind == "method":
                        yield from self._routes(controller, method, outermost, prefixes)

    def _routes(
        self, controller: Symbol, handler: Symbol, outermost: str, prefixes: list[str]
    ) -> Iterator[Declaration]:
        for site, methods, path in self._mappings(handler):
            paths = [
                joined(
                    (outermost, *(_filled(part, controller, handler) for part in self._parts(prefix, path))),
                    self._framework.keeps_last_slash,
                )
                for prefix in prefixes
            ]
            for method in methods:
                yield Declaration(site, method, paths, lambda: handler)

    def _mappings(self, handler: Symbol) -> Iterator[tuple[FrameworkCall, list[str], str]]:
        """In `[HttpGet] [Route("a")]`, one annotation gives the method and another the path."""
        verbs = {name: str(method) for name, method in self._framework.verbs.items()}
        sites = _annotated(handler, verbs)
        pathless = [each for each in sites if _path_of(each) is None and verbs[each.name] != ANY]
        is_lent = any(verbs[each.name] == ANY for each in sites)
        for site in sites:
            if not (is_lent and site in pathless):
                lent = [verbs[each.name] for each in pathless if verbs[site.name] == ANY]
                methods = methods_in(site.text(site.labelled("method"))) or lent or [verbs[site.name]]
                yield from ((site, methods, path) for path in self._prefixes.strings(site.file, _path_of(site)))

    def _parts(self, prefix: str, path: str) -> tuple[str, ...]:
        if self._framework.has_absolute_paths and path.startswith(("/", "~/")):
            return (path.removeprefix("~"),)
        return (prefix, path) if prefix or path else (self._framework.default_path,)

    def _class_prefixes(self, controller: Symbol) -> list[str]:
        """Its own, or else those of the nearest base class that has any."""
        bases = self._prefixes.resolver.hierarchy.ancestors(Instance(controller))
        for each in (controller, *bases):
            if sites := _annotated(each, self._framework.prefixes):
                return [path for site in sites for path in self._prefixes.strings(site.file, _path_of(site))]
        return [""]

    def _global_prefix(self, file: File) -> str:
        """As set by the application that starts in the nearest folder above."""
        sites = [
            each
            for each in self._prefixes.calling(self._framework, self._framework.mounts)
            if folder_of(each.file.path) in folders_above(file.path) and not is_test_path(each.file.path)
        ]
        site = max(sites, key=lambda each: len(folder_of(each.file.path)), default=None)
        return self._prefixes.string(site.file, _path_of(site)) if site else ""


def _annotated(symbol: Symbol, names: Collection[str]) -> list[FrameworkCall]:
    return [each for each in annotations_of(symbol) if each.name in names]


def _path_of(site: FrameworkCall) -> Span | None:
    return site.labelled("value", "path", "template") or next(iter(site.positional), None)


def _filled(template: str, controller: Symbol, handler: Symbol) -> str:
    template = template.replace("[controller]", controller.name.removesuffix("Controller"))
    return template.replace("[action]", handler.name.removesuffix("Async"))
