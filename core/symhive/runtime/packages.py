"""Uses, in one repository, of a package that another publishes.

The resolver already follows imports between the packages of a monorepo. So it is shown one: the consumer's
files, with the publisher's in a folder beside them.
"""

import posixpath
from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

from cachetools import LRUCache

from symhive.base.lazy import lazy
from symhive.features.lookup import find_symbol
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.resolve.project import PUBLISHED
from symhive.runtime.answer import Listing
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_PUBLISHERS = 3  # of one symbol; more are forks or chance namesakes


class Published(NamedTuple):
    """A symbol with its repository's files."""

    version: int  # the same for symbols that can share a joined view
    prefix: str
    files: Mapping[str, File]
    symbol_id: str
    kin: str  # the languages that can import it
    names: list[str]  # one of which a use must mention

    @classmethod
    def of(cls, view: View, typed: str) -> Self:
        symbol = find_symbol(view, typed)
        # The last folder keeps its name, since it may itself be the package.
        prefix = f"{PUBLISHED}/{posixpath.basename(view.root or view.repo.partition('@')[0])}/"
        names = names_for(view.derived(Graph), symbol)
        version = hash(
            (prefix, language_in(symbol.file).kin, *((path, file.content.blob_id) for path, file in view.files.items()))
        )
        return cls(version, prefix, dict(view.files), symbol.id, language_in(symbol.file).kin, names)


def names_for(graph: Graph, symbol: Symbol) -> list[str]:
    """A use in another repository mentions one of these."""
    written = [graph.meanings.spellings(each) for each in (symbol, symbol.parent) if each]
    names = [name for each in written for name, only_in in each.items() if only_in is None]
    if DEFAULT in names:  # an importer calls a default export what it likes, but has to name the package
        return [*(set(names) - {DEFAULT}), *language_in(symbol.file).importing.package_names(graph.project)]
    return names


class _Monorepo:
    def __init__(self, consumer: View, published: Published) -> None:
        self._own = [file for file in consumer.files.values() if language_in(file).kin == published.kin]
        self.view = consumer.overlaid({published.prefix + path: file.content for path, file in published.files.items()})

    @lazy
    def is_linked(self) -> bool:
        """Without an import, a shared name is chance, even in a language whose names are global."""
        graph = self.view.derived(Graph)
        files = (file for file in fetched(self._own) if file.content.shard.syntax)
        imports = (each for file in files for each in graph.imports_of(file))
        return any(path.startswith(PUBLISHED) for each in imports for path in each.paths)


class Consumer:
    """`view.derived(Consumer)`"""

    def __init__(self, view: View) -> None:
        self._view = view
        self._joined: LRUCache[int, _Monorepo] = LRUCache(MAX_PUBLISHERS)

    def joined_with(self, published: Published) -> View | None:
        """The view of both repositories, if this one imports from the other."""
        if published.version not in self._joined:
            self._joined[published.version] = _Monorepo(self._view, published)
        joined = self._joined[published.version]
        return joined.view if joined.is_linked else None

    def uses(self, published: Published, ask: Callable[[View, str], Listing]) -> Listing | None:
        """The rows in this repository of the answer that `ask` gives about the published symbol."""
        if (joined := self.joined_with(published)) is None:
            return None
        answer = ask(joined, published.prefix + published.symbol_id)
        return answer.with_rows([row for row in answer.rows if row.path in self._view.files])
