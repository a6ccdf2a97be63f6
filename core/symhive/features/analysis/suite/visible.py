"""Whether a written name may mean a definition, as far as its form and its file's imports tell."""

import posixpath
import re
from collections.abc import Iterable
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

MAX_EXTENSION = 4  # letters, as in "index.html"
_BEFORE_A_MEMBER = re.compile(r"^$|[#@:]$|\b[A-Z]\w*\.$")  # in a string: "users#show", "Order.total"
_MODULE = re.compile(r"(\w+)[.:\\]+$")

# Such as ("path", "shop/orders.py"). A thousand functions may share a name, so each looks up the uses that fit it by
# their clues, and does not go through them all.
Clue = tuple[str, str]
_ANYWHERE = ("kind", "any")


class Visible:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._view, self._suite = graph, graph.view, graph.view.derived(Suite)
        self.homes = cache(self._homes)
        self._defining = cache(lambda name: frozenset(self._view.defining[name]))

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

    def clues(self, file: File, mention: Mention, name: str) -> Iterable[Clue]:
        """Where a definition that is no member must be, for this to mean it. Any one clue is enough."""
        if mention.form is Form.IMPORT:
            return ()
        if mention.form is Form.TEMPLATE:  # a tag, a filter or a helper
            kinds = ["global", "decorated"] if mention.role is Role.CALLED else ["global"]
            return [] if mention.before else [("kind", each) for each in kinds]
        if mention.form is Form.QUOTED:
            if not mention.before:
                return ("path", file.path), ("kind", "type")
            module = _MODULE.search(mention.before)
            is_file_name = len(name) <= MAX_EXTENSION and re.fullmatch(r"(?:.*/)?[\w-]+\.", mention.before)
            return [("module", module[1])] if module and not is_file_name else []
        if mention.imported != NOT_IMPORTED:
            return self._through_import(file, mention.imported, name)
        return self._without_import(file, mention, name)

    def _through_import(self, file: File, index: int, name: str) -> Iterable[Clue]:
        homes = self.homes(file, index)
        if homes is None:
            return [_ANYWHERE]
        if homes:  # they may pass the name on, unless they define it themselves
            defining = homes & self._defining(name)
            return [("path", path) for path in defining] or [_ANYWHERE]
        # It is a library, or else settings that are not understood hide where the import leads.
        module = syntax_of(file).imports[index].module
        return [("file", posixpath.basename(module))] if "/" in module else []

    def _without_import(self, file: File, mention: Mention, name: str) -> Iterable[Clue]:
        language, is_bare = language_in(file), mention.form is Form.BARE
        if language.importing.package_files:
            return [("folder", folder_of(file.path))] if is_bare else [("module", mention.before)]
        if is_bare and any(each.parent is None for each in file.named(name)):
            return [("path", file.path)]
        if not (language.importing.imports_are_exported or language.importing.marks_exports):
            return [_ANYWHERE]
        if not is_bare:  # a whole path, as in `shop.orders.total`
            return ("kind", "nested"), _ANYWHERE if mention.before in (SUPER, "crate") else ("module", mention.before)
        if any(each.alias == "*" for each in syntax_of(file).imports):
            return [_ANYWHERE]
        return [("path", file.path), *[("kind", "fixture")] * is_test_path(file.path)]

    def answered_by(self, symbol: Symbol) -> list[Clue]:
        """The clues that fit a definition."""
        path, is_in_test_file = symbol.path, symbol.path in self._suite.paths
        kinds = {
            "global": language_in(symbol.file).global_names,
            "decorated": symbol.definition.head_start > symbol.definition.start,
            "type": symbol.definition.is_type and not is_in_test_file,
            "nested": symbol.parent is not None,
            "fixture": is_test_path(path) and not is_in_test_file,
        }
        modules = re.split(r"[/.]", path)
        if language_in(symbol.file).importing.package_files:
            modules.append(syntax_of(symbol.file).package)
        return [
            *(_ANYWHERE, ("path", path), ("folder", folder_of(path)), ("file", name_of_file(path))),
            *(("module", each) for each in modules if each),
            *(("kind", kind) for kind, holds in kinds.items() if holds),
        ]
