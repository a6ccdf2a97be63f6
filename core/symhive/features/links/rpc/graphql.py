"""GraphQL's operations, which send to fields, and its schemas, which declare them. `resolvers/` has the handlers."""

from collections.abc import Iterable, Iterator

from symhive.base.deadline import checked
from symhive.features.links.messages.ends import End, Side
from symhive.features.links.messages.search import holding_any
from symhive.features.links.rpc.fields import ANY_TYPE, SYSTEM, field_key
from symhive.features.links.rpc.graphql_text import LANGUAGE, Field, Selection, fields_in, selections_in
from symhive.features.links.rpc.spelling import spellings
from symhive.resolve.project import Project
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import Change, View

HINTS = ("gql", "graphql", "typedefs")


class Schema:
    """The fields of all types, wherever they are declared. `view.derived(Schema)`."""

    def __init__(self, view: View, files: Iterable[File] | None = None) -> None:
        self.files = [file for file in fetched(_hinted(view) if files is None else files) if _declares(file)]
        self.fields: dict[str, list[tuple[File, Field]]] = {}
        declared = [(file, each) for file in self.files for each in file.content.noted(fields_in)]
        # A schema may give its roots other names.
        self.roots = {each.result: each.name.capitalize() for _, each in declared if not each.holder}
        for file, each in declared:
            self.fields.setdefault(self.key(each.holder, each.name), []).append((file, each))

    def after(self, view: View, changes: list[Change]) -> "Schema":
        paths = {file.path for change in changes for file in change if file}
        changed = [view.files[path] for path in sorted(paths) if path in view.files]
        kept = [file for file in self.files if file.path not in paths]
        return (
            self if len(kept) == len(self.files) and not any(map(_declares, changed)) else Schema(view, kept + changed)
        )

    def key(self, holder: str, field: str) -> str:
        return field_key(self.roots.get(holder, holder), field).text

    def holder_of(self, selection: Selection) -> str:
        holder = selection.holder
        for name in selection.path[:-1]:
            declared = self.fields.get(self.key(holder, name))
            holder = declared[0][1].result if declared else ANY_TYPE
        return holder


def _declares(file: File) -> bool:
    return bool(file.content.noted(fields_in))


def _hinted(view: View) -> list[File]:
    own = (
        path
        for extension in (".graphql", ".graphqls", ".gql")
        for path in view.derived(Project).with_extension(extension)
    )
    return [view.files[path] for path in sorted({*own, *holding_any(view, HINTS)})]


class GraphqlReader:
    def __init__(self, view: View) -> None:
        self._view = view

    def files(self) -> Iterable[File]:
        return _hinted(self._view)

    def ends_in(self, file: File) -> list[End]:
        declared = file.content.noted(fields_in) if file.content.language == LANGUAGE else []
        return [*(self._declared(file, each) for each in declared if each.holder), *self._selected(file)]

    def handled_by(self, symbol: Symbol) -> Iterator[End]:
        if symbol.file.content.language == LANGUAGE:
            fields = symbol.file.content.noted(fields_in)
            yield from (
                self._declared(symbol.file, each) for each in fields if each.start == symbol.definition.name_start
            )

    def opposite(self, end: End) -> Iterator[End]:
        if end.system != SYSTEM:
            return
        if end.is_sender:
            yield from (self._declared(*each) for each in self._view.derived(Schema).fields.get(end.key, ()))
            return
        names = spellings(end.label.partition(".")[2])
        files = {file.path: file for name in names for file in self._view.index.naming(name)}
        yield from (each for path in checked(sorted(files)) for each in self._selected(files[path], names))

    def _selected(self, file: File, names: tuple[str, ...] = ()) -> Iterator[End]:
        selections = file.content.noted(selections_in)
        for each in selections if selections and not is_generated(file) else ():
            if each.path[-1] in names or not (names or each.path[-1].startswith("__")):
                yield self._end("sends", self._view.derived(Schema).holder_of(each), each.path[-1], file, each.start)

    def _declared(self, file: File, field: Field) -> End:
        symbol = file.symbol_at(field.start) if file.content.language == LANGUAGE else None
        return self._end("declares", field.holder, field.name, file, field.start, symbol)

    def _end(self, side: Side, holder: str, name: str, file: File, start: int, symbol: Symbol | None = None) -> End:
        key = field_key(self._view.derived(Schema).roots.get(holder, holder), name)
        return End("rpc", SYSTEM, key.text, side, file, start, name, symbol, written_key=key.written)
