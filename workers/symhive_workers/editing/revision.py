"""One file's bytes after an edit, once they have passed every check. It runs in the parser child."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from symhive.editing.messages import ChangedFile, Edit, Patch, Problem, Splice
from symhive.errors import ConflictError, InvalidError, TooLargeError
from symhive.languages.registry import detect_language
from symhive.limits import MAX_PARSED_BYTES, MB
from symhive.parsing.extract import extract
from symhive.parsing.facts import Span
from symhive.parsing.shard import Shard
from symhive.privacy import MASK, MaskedText, SkippedError, holds_mask, masked, storable
from symhive.saved_text import SavedText
from symhive.store.contents import NO_SHARD, blob_id_of
from symhive.text import compress, decode
from symhive.view.content import Content
from symhive.view.view import View
from symhive_workers.editing.diff import diff_of
from symhive_workers.editing.operations import Editor
from symhive_workers.editing.syntax import problems_in

Parsed = tuple[str, bytes, Shard | None]  # a path, its bytes, and their shard if one is stored


class Revision(NamedTuple):
    after: bytes
    diff: str
    counts: ChangedFile
    notes: list[str]


def view_of(repo: str, files: Iterable[Parsed]) -> View:
    view, contents = View(repo), {}
    for path, data, shard in files:
        language = detect_language(path, data)
        if shard is None:
            shard = extract(data, language) if language and len(data) <= MAX_PARSED_BYTES else NO_SHARD
        contents[path] = Content(blob_id_of(data), language, len(data), compress(data), shard)
    view.apply(contents, 1)
    return view


def revise(repo: str, path: str, saved: bytes, change: list[Edit] | Patch, shard: Shard | None = None) -> Revision:
    """Works on the bytes that may be shown, so that neither a diff nor a `find` gives a secret away."""
    file = masked(path, saved)
    before, shown = file.text.utf8, file.indexed
    language, notes = detect_language(path, shown), []
    if isinstance(change, Patch):
        if blob_id_of(shown) != change.blob_id:
            raise ConflictError(f"{path} changed while the edit was worked out. Ask again.")
        splices = change.splices
    else:
        editor = Editor(view_of(repo, [(path, shown, shard)]), path)
        splices, notes = [splice for edit in change for splice in editor.splices(edit)], editor.notes
    splices = [_unmasked(path, file, splice) for splice in splices]
    after, edited = _spliced(path, before, splices)
    if len(after) > MAX_PARSED_BYTES:
        raise TooLargeError(f"{path} would be over {MAX_PARSED_BYTES // MB} MB, too large to check.")
    if problem := _new_problem(path, language, before, after, splices, edited):
        raise InvalidError(
            f"The edit would leave a syntax error at {path}:{problem.line}:{problem.column} "
            f"(line {problem.line}, column {problem.column}: {problem.message}). Nothing was written."
        )
    after = _as_saved(path, saved, file.text, after)
    try:
        return Revision(after, *diff_of(path, shown, storable(path, after)), notes)
    except SkippedError as reason:
        raise InvalidError(f"{path} would be left out of the index ({reason}). Check the new text.") from None


def _unmasked(path: str, file: MaskedText, splice: Splice) -> Splice:
    """The same splice in the text that has its secrets."""
    if file.touches_mask(splice.start, splice.end):
        raise InvalidError(f"The edit covers a hidden secret in {path}. Change the code around it instead.")
    if holds_mask(splice.text) and not holds_mask(file.text.utf8):
        raise InvalidError(f"The new text holds {MASK.decode()}, which only stands for a secret. Leave that part out.")
    old = file.indexed[splice.start : splice.end]
    if "\ufffd" in splice.text and decode(old).encode() != old:
        raise InvalidError(
            f"The edit would turn bytes of {path} that are not UTF-8 into U+FFFD. "
            "Change the text around them with edit_within_symbol."
        )
    return structs.replace(splice, start=file.unmasked_offset(splice.start), end=file.unmasked_offset(splice.end))


def _as_saved(path: str, saved: bytes, text: SavedText, after: bytes) -> bytes:
    """The edited text in the file's own encoding."""
    with suppress(UnicodeError):
        if text.saved(text.utf8) == saved:
            return text.saved(after)
    raise InvalidError(
        f"{path} is saved as {text.encoding}, which this edit could not keep. "
        "Write new characters as escapes, or save the file as UTF-8."
    )


def _spliced(path: str, source: bytes, splices: list[Splice]) -> tuple[bytes, list[Span]]:
    """The new bytes, and where the new texts stand in them."""
    result, edited, at, was_removal = bytearray(), [], 0, True
    for splice in sorted(splices, key=lambda each: (each.start, each.end)):
        if splice.start < at and (splice.text or not was_removal):  # removals may share blank lines
            line = source.count(b"\n", 0, splice.start) + 1
            raise ConflictError(f"Two edits overlap at {path}:{line}. Merge them, or send one after the other.")
        result += source[at : splice.start]
        edited.append((len(result), len(result) + len(splice.text.encode())))
        result += splice.text.encode()
        at, was_removal = max(at, splice.end), not splice.text
    return bytes(result + source[at:]), edited


def _new_problem(
    path: str, language: str, before: bytes, after: bytes, splices: list[Splice], edited: list[Span]
) -> Problem | None:
    """A file that is broken already can be edited, and mended, but not broken further."""
    new = problems_in(path, after, language) if after != before else []
    if not new:
        return None
    old = problems_in(path, before, language)
    inside = _within(new, after, edited)
    if len(inside) > len(_within(old, before, [(each.start, each.end) for each in splices])):
        return inside[0]
    known = {each.message for each in old}
    return next((each for each in new if each.message not in known), new[-1]) if len(new) > len(old) else None


def _within(problems: list[Problem], source: bytes, spans: Iterable[Span]) -> list[Problem]:
    lines: set[int] = set()
    at, line = 0, 1
    for start, end in sorted(spans):
        at, line = start, line + source.count(b"\n", at, start)
        lines.update(range(line, line + source.count(b"\n", start, end) + 1))
    return [each for each in problems if each.line in lines]
