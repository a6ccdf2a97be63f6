"""From an edit of a symbol to splices of its file's bytes."""

import re
from collections.abc import Iterator

from symhive.editing.messages import Edit, Splice
from symhive.editing.target import find_target
from symhive.errors import AmbiguousError, InvalidError, NotFoundError
from symhive.parsing.extract import extract
from symhive.parsing.shard import VALUE_KINDS, Definition, definitions_of
from symhive.text import decode
from symhive.view.symbol import Symbol
from symhive.view.view import View
from symhive_workers.editing.item import SEPARATOR, Item
from symhive_workers.editing.layout import Layout


class Editor:
    """Every edit is worked out on the same bytes, so the order within a batch changes no symbol's id."""

    def __init__(self, view: View, path: str) -> None:
        content = view.files[path].content
        self.notes: list[str] = []
        self._view, self._source, self._language = view, content.source, content.language
        self._layout = Layout(content.source, content.language)
        self._deleted: list[Item] = []

    def splices(self, edit: Edit) -> Iterator[Splice]:
        symbol = find_target(self._view, edit.symbol_id)
        match edit.operation:
            case "replace":
                return self._replace(symbol, edit.content)
            case "edit_within":
                return self._edit_within(symbol, edit)
            case "delete":
                return self._delete(symbol)
        return self._insert(symbol, edit.content, after=edit.operation == "insert_after")

    def _replace(self, symbol: Symbol, body: str) -> Iterator[Splice]:
        old, source = symbol.definition, self._source
        if body == decode(symbol.source):
            return
        text = self._layout.placed(body, old.start, old.end)
        if (mark := SEPARATOR.match(source, old.end)) and text.endswith(decode(mark[1])):
            text = text[:-1]
        if old.doc_start > old.start and decode(source[old.doc_start : old.doc_start + 3]) not in text:
            self.notes.append(f"The new {old.name} has no docstring, and the old one had.")
        if "export" in symbol.modifiers and "export" not in text:
            self.notes.append(f"The new {old.name} is not exported, and the old one was.")
        has_lead = _top_of(old) < old.head_start
        yield self._keeping_lead(old, text.encode()) if has_lead else Splice(old.start, old.end, text)

    def _keeping_lead(self, old: Definition, text: bytes) -> Splice:
        """The old doc comment and decorators stay, unless the new text brings its own."""
        source, start = self._source, old.start
        trial = definitions_of(extract(source[:start] + text + source[old.end :], self._language))
        inside = [each for each in trial if 0 <= each.start - start < len(text) and each.kind != "route"]
        outermost = [each for each in inside if each.parent == inside[0].parent]  # a constructor has the name too
        if new := next((each for each in outermost if each.name == old.name), inside[0] if inside else None):
            lead = new.start - start
            if lead and new.doc_end > start:
                start = _top_of(old)
            if old.start < old.head_start and new.start == new.head_start:
                self.notes.append(f"Kept what decorates {old.name}; edit_within_symbol can remove it.")
                if not lead:
                    return Splice(old.head_start, old.end, decode(text))
                text = text[:lead] + source[old.start : old.head_start] + text[lead:]
        return Splice(start, old.end, decode(text))

    def _edit_within(self, symbol: Symbol, edit: Edit) -> Iterator[Splice]:
        layout, found = self._layout, symbol.definition
        pattern = re.compile(rb"\r?\n".join(map(re.escape, re.split(rb"\r?\n", edit.find.encode()))))
        # The doc comment and the indentation before it count only if the definition itself has no match.
        matches = list(pattern.finditer(self._source, found.start, found.end))
        matches = matches or list(pattern.finditer(self._source, layout.own_start(_top_of(found)), found.end))
        if not matches:
            raise NotFoundError(f"That text is not in {symbol.id}. Copy `find` exactly from get_symbol.")
        if len(matches) > 1 and not edit.replace_all:
            lines = ", ".join(str(symbol.file.content.line_at(each.start())) for each in matches[:10])
            raise AmbiguousError(
                f"That text is {len(matches)} times in {symbol.id} (lines {lines}). "
                "Lengthen `find`, or pass replace_all."
            )
        text = edit.replace or ""
        # Lines that take the place of part of one line may come flush left.
        is_flush = "\n" not in edit.find and text == text.strip() and re.match(r"(?:.+\n)+\S", text)
        for match in matches if text != edit.find else ():
            start, end = match.span()
            yield Splice(start, end, layout.placed(text, start, end) if is_flush else layout.with_line_ends(text))

    def _insert(self, symbol: Symbol, content: str, after: bool) -> Iterator[Splice]:
        layout, found = self._layout, symbol.definition
        text = layout.placed(content, found.start, found.end)
        is_compact = symbol.kind in VALUE_KINDS or symbol.kind == "key"
        return Item(layout, _top_of(found), found.end).with_neighbour(text, after, is_compact)

    def _delete(self, symbol: Symbol) -> Iterator[Splice]:
        found = symbol.definition
        for other in symbol.file.content.definitions:
            is_shared = (other.start, other.end) == (found.start, found.end)
            if is_shared and other.name != found.name and other.kind != "route":
                raise InvalidError(f"{found.name} shares its statement with {other.name}. Use edit_within_symbol.")
        item = Item(self._layout, _top_of(found), found.end)
        for earlier in self._deleted:  # neighbours go as one, so that no blank line or comma is left over
            item = item.joined(earlier)
        self._deleted.append(item)
        return item.removal()


def _top_of(found: Definition) -> int:
    """Where it starts, with the doc comment above it."""
    return min(found.doc_start, found.start) if found.doc_end else found.start
