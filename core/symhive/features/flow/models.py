"""The types that an application stores: `view.derived(Models)`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symhive.base.lazy import lazy
from symhive.base.text import decode
from symhive.features.flow.stores import MODEL_MARKS, ModelMark
from symhive.indexes.cover import cover_of
from symhive.indexes.standing import is_example
from symhive.indexes.text import Needs
from symhive.model.shard import TYPE_KINDS
from symhive.resolve.files import syntax_of
from symhive.snapshot.origin import is_document, is_test_path, is_vendored
from symhive.snapshot.symbol import File, Symbol, texts_of
from symhive.snapshot.view import Change, View


class Model(NamedTuple):
    name: str
    path: str
    line: int


class Models:
    """Each file is read alone, so a save costs reading that file."""

    def __init__(self, view: View) -> None:
        present, cover = {"." + path.rpartition(".")[2] for path in view.files}, cover_of(view)
        marks = [each for each in MODEL_MARKS if not present.isdisjoint(each.endings.split())]
        hinted = ((mark, file) for mark in marks for file in cover.holding(Needs((f" {mark.hint} ",))))
        self._by_path = _read({file for mark, file in hinted if _suits(mark, file)})

    def after(self, view: View, changes: list[Change]) -> "Models":
        changed = {file.path for change in changes for file in change if file}
        following = Models.__new__(Models)
        following._by_path = {path: found for path, found in self._by_path.items() if path not in changed}
        following._by_path |= _read(view.files[path] for path in changed if path in view.files)
        return following

    @lazy
    def all(self) -> list[Model]:
        return [each for _, found in sorted(self._by_path.items()) for each in found]

    @lazy
    def names(self) -> frozenset[str]:
        return frozenset(each.name for each in self.all)


def is_of_the_product(path: str) -> bool:
    return not (is_test_path(path) or is_example(path) or is_vendored(path) or is_document(path))


def _suits(mark: ModelMark, file: File) -> bool:
    return file.path.endswith(tuple(mark.endings.split()))


def _read(files: Iterable[File]) -> dict[str, list[Model]]:
    texts = texts_of(file for file in files if is_of_the_product(file.path))
    found = ((file.path, {each.name: each for each in _marked(file, text)}) for file, text in texts)
    return {path: sorted(models.values(), key=lambda each: each.line) for path, models in found if models}


def _marked(file: File, text: bytes) -> Iterator[Model]:
    marks = (each for each in MODEL_MARKS if _suits(each, file) and each.hint.encode() in text)
    for mark in (found for each in marks for found in re.finditer(each.pattern, text, re.MULTILINE)):
        if file.content.shard.syntax and syntax_of(file).prose.covering(mark.start()) in syntax_of(file).comments:
            continue
        if name := mark.groupdict().get("name"):
            yield Model(decode(name), file.path, file.content.line_at(mark.start()))
        elif holder := _type_at(file, mark.start()):
            yield Model(holder.name, file.path, holder.definition.line)


def _type_at(file: File, offset: int) -> Symbol | None:
    """Only where the mark is in the type's head or its fields, and not in its doc or a method."""
    symbol = file.symbol_at(offset)
    if symbol and symbol.kind == "field":
        symbol = symbol.parent
    if symbol is None or symbol.definition.doc_start <= offset < symbol.definition.doc_end:
        return None
    return symbol if symbol.kind in (*TYPE_KINDS, "module") else None
