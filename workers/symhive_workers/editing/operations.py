"""Turns an edit of a symbol into splices of its file's bytes."""

import re
from collections.abc import Iterator

from symhive.base.errors import AmbiguousError, InvalidError, NotFoundError
from symhive.base.text import decode
from symhive.features.rename.messages import Edit, Splice
from symhive.features.rename.target import find_target
from symhive.model.shard import VALUE_KINDS
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View
from symhive_workers.editing.comments import Comments, comments_from
from symhive_workers.editing.guard import Target
from symhive_workers.editing.item import SEPARATOR, Item
from symhive_workers.editing.layout import Layout
from symhive_workers.editing.syntax import end_of_heredoc
from symhive_workers.editing.views import outlined


class Editor:
    """All edits are computed against the original bytes, so their order in a batch cannot change a symbol's id."""

    def __init__(self, view: View, file: File, edits: list[Edit]) -> None:
        content = file.content
        self._edits = [(edit, find_target(view, edit.symbol_id)) for edit in edits]
        self._targeted = {symbol for _, symbol in self._edits}
        self.targets = [Target(symbol, edit.operation.startswith("insert")) for edit, symbol in self._edits]
        self.notes: list[str] = []
        self._source, self._language = content.source, content.language
        self._layout = Layout(content.source, content.language)
        self._deleted: list[Item] = []

    def splices(self) -> list[Splice]:
        return [splice for edit, symbol in self._edits for splice in self._splices_of(edit, symbol)]

    def _splices_of(self, edit: Edit, symbol: Symbol) -> Iterator[Splice]:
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
        has_lead = Comments(symbol).start < old.head_start
        splice = self._keeping_lead(symbol, text) if has_lead else Splice(old.start, old.end, text)
        if (end := self._end_of(symbol)) > old.end and not self._opens_a_heredoc(splice):
            splice = Splice(splice.start, end, splice.text)
        yield splice

    def _end_of(self, symbol: Symbol) -> int:
        """Where the symbol ends, including the body of a heredoc, which follows the statement that opens it."""
        return end_of_heredoc(self._source, self._language, symbol.definition.end)

    def _opens_a_heredoc(self, splice: Splice) -> bool:
        head = self._source[: splice.start] + splice.text.encode()
        return end_of_heredoc(head + self._source[splice.end :], self._language, len(head)) > len(head)

    def _keeping_lead(self, symbol: Symbol, text: str) -> Splice:
        """The old doc comment, directives and decorators stay, unless the new text brings its own."""
        old, source, written = symbol.definition, self._source, text.encode()
        if (new := self._defined_by(symbol, written)) is None:
            return Splice(old.start, old.end, text)
        start, at = old.start, new.definition.start - old.start
        lead, code = decode(written[:at]), decode(written[at:])
        if old.start < old.head_start and new.definition.start == new.definition.head_start:
            self.notes.append(f"Kept what decorates {old.name}; edit_within_symbol can remove it.")
            if not lead:
                return Splice(old.head_start, old.end, text)
            code = decode(source[old.start : old.head_start]) + code
        if brought := comments_from(new, old.start):
            comments = Comments(symbol)
            start, kept = comments.start, comments.kept_beside(brought)
            if directives := [each.text for each in kept if each.kind is not None]:
                self.notes.append(f"Kept {', '.join(directives)}; edit_within_symbol can remove it.")
            # Documentation comes first, since some directives are only about the very next line.
            lines = "".join(each.text + self._line_break(old.start) for each in kept)
            lead = lines + lead if any(each.kind is None for each in kept) else lead + lines
        return Splice(start, old.end, lead + code)

    def _defined_by(self, symbol: Symbol, text: bytes) -> Symbol | None:
        """Parses the file with `text` in the symbol's place, and returns the definition found there."""
        old, source = symbol.definition, self._source
        trial = outlined(symbol.path, source[: old.start] + text + source[old.end :], self._language)
        inside = [each for each in trial.symbols() if 0 <= each.definition.start - old.start < len(text)]
        inside = [each for each in inside if each.kind != "route"]
        outermost = [each for each in inside if each.parent == inside[0].parent]  # a constructor has its class's name
        return next((each for each in outermost if each.name == old.name), inside[0] if inside else None)

    def _line_break(self, at: int) -> str:
        return self._layout.newline + self._layout.indent_at(at)

    def _edit_within(self, symbol: Symbol, edit: Edit) -> Iterator[Splice]:
        layout, found, last = self._layout, symbol.definition, self._end_of(symbol)
        pattern = re.compile(rb"\r?\n".join(map(re.escape, re.split(rb"\r?\n", edit.find.encode()))))
        # The doc comment and the indentation before it count only if the definition itself has no match.
        matches = list(pattern.finditer(self._source, found.start, last))
        top = min(found.doc_start, found.start) if found.doc_end else found.start
        matches = matches or list(pattern.finditer(self._source, layout.own_start(top), last))
        if not matches:
            raise NotFoundError(f"That text is not in {symbol.id}. Copy `find` exactly from get_symbol.")
        if len(matches) > 1 and not edit.replace_all:
            lines = ", ".join(str(symbol.file.content.line_at(each.start())) for each in matches[:10])
            raise AmbiguousError(
                f"That text is {len(matches)} times in {symbol.id} (lines {lines}). "
                "Lengthen `find`, or pass replace_all."
            )
        text = edit.replace or ""
        # Several lines that replace part of one line may be given without indentation.
        is_flush = "\n" not in edit.find and text == text.strip() and re.match(r"(?:.+\n)+\S", text)
        for match in matches if text != edit.find else ():
            start, end = match.span()
            yield Splice(start, end, layout.placed(text, start, end) if is_flush else layout.with_line_ends(text))

    def _insert(self, symbol: Symbol, content: str, after: bool) -> Iterator[Splice]:
        layout, found = self._layout, symbol.definition
        text = layout.placed(content, found.start, found.end)
        is_compact = symbol.kind in VALUE_KINDS or symbol.kind == "key"
        return Item(layout, Comments(symbol).start, self._end_of(symbol)).with_neighbour(text, after, is_compact)

    def _delete(self, symbol: Symbol) -> Iterator[Splice]:
        found, comments = symbol.definition, Comments(symbol)
        self._check_not_repeated(symbol)
        if staying := comments.outliving():
            text = self._line_break(found.start).join(each.text for each in staying)
            return iter([Splice(comments.start, self._end_of(symbol), text)])
        item = Item(self._layout, comments.start, self._end_of(symbol))
        for earlier in self._deleted:  # adjacent items are removed as one, so that no blank line or comma is left
            item = item.joined(earlier)
        self._deleted.append(item)
        return item.removal()

    def _check_not_repeated(self, symbol: Symbol) -> None:
        """Refuses to delete a constant whose value the next one repeats implicitly, as in Go's `iota` groups."""
        found = symbol.definition
        following = next((each for each in symbol.file.symbols() if each.definition.start >= found.end), None)
        if not following or "repeats" in found.tags or "repeats" not in following.definition.tags:
            return
        if following not in self._targeted:
            raise InvalidError(
                f"{following.name} takes its value from {found.name}, so nothing was written. "
                f"Give {following.name} a value of its own in the same batch_edit."
            )
