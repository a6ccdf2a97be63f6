"""Whether a written name may mean a definition, as far as its form and its file's imports tell."""

import posixpath
import re
from functools import cache

from symhive.features.analysis.suite.mentions import NOT_IMPORTED, SUPER, Form, Mention, Role
from symhive.features.analysis.suite.runners import Suite
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of
from symhive.snapshot.components import name_of_file
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

_BEFORE_A_MEMBER = re.compile(r"^$|[#@:]$|\b[A-Z]\w*\.$")  # in a string: "users#show", "Order.total"
_MODULE = re.compile(r"(\w+)[.:\\]+$")


class Visible:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._view, self._suite = graph, graph.view, graph.view.derived(Suite)
        self.homes = cache(self._homes)

    def _homes(self, file: File, index: int) -> frozenset[str] | None:
        """The files that an import leads to first. A library has none. `None`: its language does not say."""
        statement = syntax_of(file).imports[index]
        located = self._graph.meanings.located(file, statement)
        if located is None:
            return None
        submodule, project = language_in(file).importing.submodule, self._graph.project
        below = [each for path in located if statement.name for each in submodule(path, statement.name, project)]
        return frozenset([*located, *below])

    def as_member(self, file: File, mention: Mention, name: str) -> bool:
        """Whether it may mean some class's member."""
        scope = language_in(file).scoping.class_scope
        match mention.form:
            case Form.MEMBER if mention.imported != NOT_IMPORTED:
                return self.homes(file, mention.imported) != frozenset()
            case Form.MEMBER:  # whatever reaches an override has reached the name already
                return mention.before != SUPER or mention.user not in file.content.indexes_by_name.get(name, ())
            case Form.BARE if scope == "body":
                is_in_body = mention.user >= 0 and file.content.definitions[mention.user].kind not in CALLABLE_KINDS
                return is_in_body and name in file.content.indexes_by_name
            case Form.BARE:
                return scope == "methods"
            case Form.QUOTED:
                return mention.role is not Role.COMPARED and _BEFORE_A_MEMBER.search(mention.before) is not None
        return mention.form is Form.TEMPLATE and mention.before.endswith(".")

    def as_top_level(self, file: File, mention: Mention, symbol: Symbol) -> bool:
        """Whether it may mean this definition, which is no member."""
        if mention.form is Form.IMPORT or (mention.role is Role.COMPARED and symbol.kind == "class"):
            return False
        if mention.form is Form.TEMPLATE:  # a tag, a filter or a helper
            is_registered = mention.role is Role.CALLED and bool(symbol.decorators)
            return not mention.before and (is_registered or language_in(symbol.file).global_names)
        if mention.form is Form.QUOTED:
            if mention.before:
                module = _MODULE.search(mention.before)
                return module is not None and module[1] in _parts(symbol)
            return file is symbol.file or (symbol.definition.is_type and symbol.path not in self._suite.paths)
        if mention.imported != NOT_IMPORTED:
            return self._through_import(file, mention.imported, symbol)
        return self._without_import(file, mention, symbol)

    def _through_import(self, file: File, index: int, symbol: Symbol) -> bool:
        homes = self.homes(file, index)
        if homes is None or symbol.path in homes:
            return True
        if homes:  # they may pass the name on, unless they define it themselves
            return homes.isdisjoint(self._view.defining[symbol.name])
        # It is a library, or else settings that are not understood hide where the import leads.
        module = syntax_of(file).imports[index].module
        return "/" in module and posixpath.basename(module) == name_of_file(symbol.path)

    def _without_import(self, file: File, mention: Mention, symbol: Symbol) -> bool:
        language, is_bare = language_in(file), mention.form is Form.BARE
        if file is symbol.file:
            return is_bare or language.global_names or symbol.parent is not None
        if language.importing.package_files:
            return is_bare == (folder_of(file.path) == folder_of(symbol.path))
        if is_bare and any(each.parent is None for each in file.named(symbol.name)):
            return False
        if not (language.importing.imports_are_exported or language.importing.marks_exports):
            return True
        if not is_bare:  # a whole path, as in `shop.orders.total`
            return symbol.parent is not None or mention.before in (*_parts(symbol), "", SUPER, "crate")
        is_fixture = is_test_path(file.path) and is_test_path(symbol.path) and symbol.path not in self._suite.paths
        return is_fixture or any(each.alias == "*" for each in syntax_of(file).imports)


def _parts(symbol: Symbol) -> list[str]:
    return re.split(r"[/.]", symbol.path)
