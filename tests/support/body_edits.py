"""Edits function bodies at random, and compares a view that lived through the edits with a fresh one."""

import re
from typing import NamedTuple

from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.graph import Graph
from symhive.resolve.interface import keeps_interfaces
from symhive.resolve.values import Named
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import Change, View
from tests.support.views import content_of

_WORD = re.compile(rb"[A-Za-z_]\w*")


def _repeat_line(lines, row, words, chance):
    lines.insert(row, lines[row])


def _drop_line(lines, row, words, chance):
    del lines[row]


def _swap_lines(lines, row, words, chance):
    lines[row - 1 : row + 1] = lines[row], lines[row - 1]


def _indent_as_above(lines, row, words, chance):
    lines[row] = re.match(rb"\s*", lines[row - 1])[0] + lines[row].lstrip()


def _change_word(lines, row, words, chance):
    if found := [*_WORD.finditer(lines[row])]:
        word = chance.choice(found)
        alike = [each for each in words if each[:1].isupper() == word[0][:1].isupper()]
        lines[row] = lines[row][: word.start()] + chance.choice(alike) + lines[row][word.end() :]


_EDITS = (_repeat_line, _drop_line, _swap_lines, _indent_as_above, _change_word, _change_word, _change_word)


def edited_body(file, chance):
    """The file with one line of one body changed. `None`: it has no body, or no try left its syntax whole."""
    bodies = [each.definition for each in file.symbols() if each.kind in CALLABLE_KINDS]
    bodies = [each for each in bodies if each.end_line > each.line]
    for _ in range(10 if bodies else 0):
        body, lines = chance.choice(bodies), file.content.source.split(b"\n")
        words = _WORD.findall(file.content.source, body.start, body.end) + _WORD.findall(file.content.source)[:200]
        chance.choice(_EDITS)(lines, chance.randrange(body.line, body.end_line), words, chance)
        content = content_of(file.path, b"\n".join(lines))
        if content.source != file.content.source and not content.shard.problem:
            return content
    return None


def afresh(view):
    """The same files, with nothing carried over."""
    return View(view.repo, view.root, view.generation, view.files, view.index)


def answers(view, symbols, files):
    """What the tools for callers, references and imports work from."""
    graph, found = view.derived(Graph), {}
    for each in symbols:
        account = graph.account(each)
        found[each.id] = account.references, account.leftovers, account.unread, account.is_settled
        found[each.id] += graph.calls_to(each), graph.references_to(each), graph.calls_through_bases(each)
    for file in files:
        imports = graph.imports_of(file)
        found[file.path] = [(each.statement.start, each.paths, each.symbols) for each in imports]
    return found


def inferred(view, file):
    """What each function of a file returns and each variable holds, as text. Other files can ask for any of it."""
    resolver = afresh(view).derived(Graph).resolver
    return [
        _plain(resolver.variables.settle(Named((each,))))
        if each.kind in VALUE_KINDS
        else _plain(resolver.calls.returned(each, ()))
        for each in file.symbols()
        if each.kind in VALUE_KINDS | CALLABLE_KINDS
    ]


def _plain(value):
    if isinstance(value, Symbol):
        return value.id
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if hasattr(value, "span"):
        return value.file.content.source[slice(*value.span)]
    if hasattr(value, "__struct_fields__"):
        return [type(value).__name__, *(_plain(getattr(value, name)) for name in value.__struct_fields__)]
    return value


class Outcome(NamedTuple):
    view: View
    is_kept: bool  # whether the edit kept the interface
    differences: list[str]


def compare_after(view, path, content, choose_symbols, files=None):
    """Asks before and after an edit. `choose_symbols(view)` must choose alike in both, or nothing is carried over."""

    def asked(view):
        return answers(view, choose_symbols(view), [view.files[each] for each in files or view.files])

    asked(view)
    following = view.overlaid({path: content})
    before, after = view.files[path], following.files[path]
    live, fresh = asked(following), asked(afresh(following))
    differences = [key for key in fresh if live[key] != fresh[key]]
    is_kept = keeps_interfaces([Change(before, after)])
    if is_kept and inferred(view, before) != inferred(following, after):
        differences.append(f"what is inferred from {path}")
    return Outcome(following, is_kept, differences)
