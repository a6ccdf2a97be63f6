"""Refuses a new name that would hide something, or be hidden by it."""

from collections.abc import Iterator

from symhive.base.errors import ConflictError
from symhive.features.rename.family import related_types
from symhive.features.rename.places import is_key_of_type, occurrences
from symhive.features.rename.subject import RenameSite
from symhive.model.parsed.reading import receiver_end
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of
from symhive.resolve.values import Foreign, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol


def check_free(graph: Graph, family: list[Symbol], sites: list[RenameSite], name: str) -> None:
    for file, offset in _rivals(graph, family, sites, name):
        raise ConflictError(
            f"{name} already means something else at {file.path}:{file.content.line_at(offset)}. Choose another name."
        )
    symbol = family[0]
    if language_in(symbol.file).typing.structural_interfaces and not name[0].isupper():
        for site in sites:
            if folder_of(site.file.path) != folder_of(symbol.path):
                raise ConflictError(f"{name} would not be visible from {site.file.path}. Capitalise it.")


def _rivals(graph: Graph, family: list[Symbol], sites: list[RenameSite], name: str) -> Iterator[tuple[File, int]]:
    for member in family:
        beside = [each for each in member.file.named(name) if _place(each) == _place(member)]
        inherited = [own for each in related_types(graph, member) for own in graph.meanings.own_members(each, name)]
        yield from ((each.file, each.definition.name_start) for each in (*beside, *inherited))
    for site in sites:
        if _is_looked_up(graph, family, site):
            yield from _hiding(graph, site, name)
    for file in {site.file for site in sites} | _sharing_names(graph, family[0]):
        yield from ((file, start) for start in _captured(graph, family, file, name))


def _place(symbol: Symbol) -> tuple[int, str]:
    return symbol.definition.parent, symbol.definition.owner


def _is_bare(file: File, start: int) -> bool:
    return receiver_end(syntax_of(file), start) is None


def _is_looked_up(graph: Graph, family: list[Symbol], site: RenameSite) -> bool:
    """Whether scopes decide what the name means there. They do not where a member is defined or used as a label."""
    if not _is_bare(site.file, site.start):
        return False
    if family[0].kind not in ("method", "field") or any("parameter" in each.definition.tags for each in family):
        return True
    want = Want.CALL if site.start in syntax_of(site.file).calls else Want.VALUE
    meant = symbols_of(graph.meanings.lookup(site.file, site.name, site.start, want))
    return site.start not in syntax_of(site.file).headers and not set(family).isdisjoint(meant)


def _hiding(graph: Graph, site: RenameSite, name: str) -> Iterator[tuple[File, int]]:
    """The definitions that the new name would already mean at this site."""
    file, imports = site.file, syntax_of(site.file).imports
    if statements := [each for each in imports if site.start in (each.name_start, each.alias_start)]:
        if all(each.alias != site.name for each in statements):
            return
        yield from ((file, each.start) for each in imports if each.alias == name)
    scopes = scopes_of(file)
    declared = scopes.declared(name)
    meant = graph.meanings.lookup(file, name, site.start, Want.VALUE)
    yield from ((each.file, each.definition.name_start) for each in symbols_of(meant))
    for scope in scopes.at(site.start).outwards():
        if scope in declared and not (scope.is_type or _defines(file, scope.index, site.start)):
            bindings = declared[scope].bindings
            yield file, bindings[0].at if bindings else site.start


def _defines(file: File, index: int, name_start: int) -> bool:
    """A function's own parameters do not hide its name where it is defined."""
    return index >= 0 and file.content.definitions[index].name_start == name_start


def _sharing_names(graph: Graph, symbol: Symbol) -> set[File]:
    package_files = language_in(symbol.file).importing.package_files
    paths = package_files(symbol.path, graph.project) if package_files else ()
    return {graph.view.files[path] for path in paths}


def _captured(graph: Graph, family: list[Symbol], file: File, name: str) -> Iterator[int]:
    """Uses of a builtin or a library's name that would come to mean the symbol."""
    meanings, syntax = graph.meanings, syntax_of(file)
    for start in occurrences(file, name):
        if start in syntax.headers or syntax.prose.covering(start) or not _is_bare(file, start):
            continue
        is_used = start in syntax.calls or (syntax.types.covering(start) and not is_key_of_type(file, start, name))
        if not (is_used and isinstance(meanings.lookup(file, name, start, Want.CALL), Foreign)):
            continue
        if set(family).intersection(symbols_of(meanings.lookup(file, family[0].name, start, Want.CALL))):
            yield start
