"""A save that only rewrites the insides of functions. What was read from the rest of its file has merely moved."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from symhive.model.facts import Span
from symhive.model.parsed.syntax import holds
from symhive.resolve.files import syntax_of
from symhive.resolve.interface import function_bodies, keeps_interfaces, outside_of
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change


class Edit:
    """Two versions of a file of code that have the same interface."""

    def __init__(self, before: File, after: File) -> None:
        self.before, self.after = before, after
        old, new = syntax_of(before), syntax_of(after)
        were, are = function_bodies(before), function_bodies(after)
        changed = [index for index in were if old.source[slice(*were[index])] != new.source[slice(*are[index])]]
        self.names = {old.definitions[index].name for index in changed}
        self.old_bodies, self.new_bodies = [were[index] for index in changed], [are[index] for index in changed]
        stretches = zip([*outside_of(old, were), *were.values()], [*outside_of(new, are), *are.values()], strict=True)
        self._starts = sorted((one[0], other[0]) for one, other in stretches)

    def rewrites(self, old_offset: int) -> bool:
        return any(holds(body, old_offset) for body in self.old_bodies)

    def moved(self, old_offset: int) -> int:
        """Where a place that was not rewritten is now."""
        old, new = self._starts[bisect_right(self._starts, old_offset, key=itemgetter(0)) - 1]
        return old_offset - old + new

    def moved_span(self, span: Span) -> Span:
        return self.moved(span[0]), self.moved(span[1] - 1) + 1

    def called(self) -> set[str]:
        """The names that the rewritten functions call or used to call."""
        versions = (syntax_of(self.before), self.old_bodies), (syntax_of(self.after), self.new_bodies)
        return {
            syntax.text(call.span)
            for syntax, bodies in versions
            for each in bodies
            for call in syntax.within("call", each)
        }


def edits_in(changes: Iterable[Change]) -> dict[str, Edit]:
    """By path. There are none if any file came, went or changed its interface."""
    changes = list(changes)
    if not keeps_interfaces(changes):
        return {}
    first = {before.path: before for before, _ in reversed(changes) if before}
    last = {after.path: after for _, after in changes if after}
    return {path: Edit(first[path], file) for path, file in last.items() if file.content.shard.syntax}
