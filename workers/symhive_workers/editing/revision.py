"""One file's bytes after an edit, once they have passed every check. It runs in the parser child."""

from collections.abc import Iterable
from typing import NamedTuple

from symhive.base.errors import ConflictError, InvalidError, TooLargeError
from symhive.base.limits import MAX_PARSED_BYTES, MB
from symhive.base.privacy import masked
from symhive.base.text import blob_id_of
from symhive.features.rename.messages import Edit, EditedFile, EditProblem, Patch, Splice
from symhive.model.facts import Span
from symhive.model.shard import Shard
from symhive.snapshot.symbol import File
from symhive_workers.editing.diff import diff_of
from symhive_workers.editing.guard import check_others_named, check_others_unchanged
from symhive_workers.editing.operations import Editor
from symhive_workers.editing.saving import check_splice, saved_after
from symhive_workers.editing.splicing import spliced
from symhive_workers.editing.syntax import problems_in
from symhive_workers.editing.views import outlined, view_of


class Revision(NamedTuple):
    after: bytes
    diff: str
    counts: EditedFile
    notes: list[str]
    splices: list[Splice]


def revise(repo: str, path: str, saved: bytes, change: list[Edit] | Patch, shard: Shard | None = None) -> Revision:
    """Applies the change to the masked text, so that no diff, `find` or error message gives a secret away."""
    text = masked(path, saved)
    if isinstance(change, Patch) and blob_id_of(text.indexed) != change.blob_id:
        raise ConflictError(f"{path} changed while the edit was worked out. Ask again.")
    view = view_of(repo, [(path, text.indexed, shard)])
    before = view.files[path]
    if isinstance(change, Patch):
        splices, notes, targets = change.splices, [], []
    else:
        editor = Editor(view, before, change)
        splices, notes, targets = editor.splices(), editor.notes, editor.targets
    for splice in splices:
        check_splice(path, text, splice)
    after = _parsed_after(before, splices)
    if targets:
        check_others_unchanged(before, after, targets)
    else:
        check_others_named(before, after, splices)
    data, shown = saved_after(path, saved, text, splices) if after is not before else (saved, text.indexed)
    return Revision(data, *diff_of(path, text.indexed, shown), notes, splices)


def _parsed_after(before: File, splices: list[Splice]) -> File:
    path, source, language = before.path, before.content.source, before.content.language
    after, edited = spliced(path, source, splices)
    if after == source:
        return before
    if len(after) > MAX_PARSED_BYTES:
        raise TooLargeError(f"{path} would be over {MAX_PARSED_BYTES // MB} MB, too large to check.")
    if problem := _new_problem(path, language, source, after, splices, edited):
        raise InvalidError(
            f"The edit would leave a syntax error at {path}:{problem.line}:{problem.column} "
            f"(line {problem.line}, column {problem.column}: {problem.message}). Nothing was written."
        )
    return outlined(path, after, language)


def _new_problem(
    path: str, language: str, before: bytes, after: bytes, splices: list[Splice], edited: list[Span]
) -> EditProblem | None:
    """A syntax error that the edit adds, if any. A file that is already broken can be edited, but not made worse."""
    new = problems_in(path, after, language)
    if not new:
        return None
    old = problems_in(path, before, language)
    inside = _within(new, after, edited)
    if len(inside) > len(_within(old, before, [(each.start, each.end) for each in splices])):
        return inside[0]
    known = {each.message for each in old}
    return next((each for each in new if each.message not in known), new[-1]) if len(new) > len(old) else None


def _within(problems: list[EditProblem], source: bytes, spans: Iterable[Span]) -> list[EditProblem]:
    lines: set[int] = set()
    at, line = 0, 1
    for start, end in sorted(spans):
        at, line = start, line + source.count(b"\n", at, start)
        lines.update(range(line, line + source.count(b"\n", start, end) + 1))
    return [each for each in problems if each.line in lines]
