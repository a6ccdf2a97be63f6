"""What must hold of any edit of any symbol. The tests try these on small projects, and a benchmark on real ones.

Each check makes its edit in memory, as a worker does before it writes. It returns what went wrong, and raises
`SymhiveError` where the edit is refused.
"""

import re

from symhive.base.text import decode
from symhive.features.rename.messages import Edit
from symhive.features.rename.places import is_in_anonymous_class, is_key_of_type
from symhive.features.rename.rename import plan_rename
from symhive.model.parsed.reading import receiver_end
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of
from symhive_workers.editing.revision import revise
from tests.support.views import content_of


def _after(file, change):
    return revise("sample", file.path, file.content.source, change, file.content.shard).after


def replacing_with_own_source(view, symbol):
    """The added line end keeps the text from being recognised as unchanged, so it is really laid out again."""
    after = _after(symbol.file, [Edit(symbol.id, "replace", decode(symbol.source) + "\n")])
    return [] if after == symbol.file.content.source else ["the file changed"]


def deleting(view, symbol):
    """Judged by the bytes alone, since the guard has already judged by the outline."""
    after, gone = _after(symbol.file, [Edit(symbol.id, "delete")]), symbol.definition
    others = [
        each
        for each in symbol.file.symbols()
        if each.kind != "route" and (each.definition.end <= gone.start or each.definition.start >= gone.end)
    ]
    return [f"{each.id} is not as it was" for each in others if each.source not in after]


def renaming(view, symbol):
    """The renamed project is resolved afresh, so a use that was left behind no longer belongs to anything."""
    plan = plan_rename(view, symbol.id, re.sub(r"(?=[?!]?$)", "Anew", symbol.name, count=1))
    changed = {path: content_of(path, _after(view.files[path], patch)) for path, patch in plan.patches.items()}
    after, reported = view.overlaid(changed), {(each.path, each.line) for each in plan.uncertain + plan.mentions}
    graph, name = Graph(after), symbol.name.encode()
    word = re.compile(rb"(?<![\w\x80-\xff])%b(?![\w\x80-\xff])" % re.escape(name))
    return _unbound(graph, changed, name + b"Anew") + [
        f"{path}:{line} {decode(file.content.lines(line, line)).strip()[:120]}"
        for path, file in after.files.items()
        if name in file.content.source
        for found in word.finditer(file.content.source)
        if (path, (line := file.content.line_at(found.start()))) not in reported
        and not _belongs_to_another(graph, file, found, plan)
        and not _is_out_of_reach(symbol, file, found.start())
    ]


def _unbound(graph, paths, name):
    """Where the new name was written, it must not have come to mean a library's, or nothing."""
    return [
        f"{path}:{each.line} has the new name, which nothing there defines"
        for path in paths
        for each in graph.resolver.binder.accounted(graph.view.files[path], decode(name))
        if each.usage == "call" and not each.targets
    ]


def _is_out_of_reach(symbol, file, start):
    """Other code cannot name what is local or not exported, and a keyword, a label or a type's key is no variable."""
    language = language_in(symbol.file)
    if language_in(file).kin != language.kin or syntax_of(file).prose.covering(start):
        return False
    if symbol.name in edit_rules(language.name).keywords and receiver_end(syntax_of(file), start) is None:
        return True
    is_nested = symbol.kind == "function" and symbol.parent and symbol.parent.kind in CALLABLE_KINDS
    if (
        is_nested
        and file.path != symbol.path
        and not (language.scoping.nested_functions_escape or is_in_anonymous_class(symbol))
    ):
        return True
    if language.importing.package_files and language.visibility(symbol) == "package":
        return folder_of(file.path) != folder_of(symbol.path)
    return symbol.kind not in ("method", "field") and (
        is_key_of_type(file, start, symbol.name) or _is_label(file, start, symbol.name)
    )


def _is_label(file, start, name):
    """A table's key or an attribute's name. The text must agree with the query, so that `[name] = 1` is none."""
    is_assigned = re.match(rb"\s*[=:]", file.content.source[start + len(name.encode()) :][:100])
    return bool(is_assigned and syntax_of(file).within("label", (start, start + 1)))


def _belongs_to_another(graph, file, found, plan):
    if not language_in(file).is_code or not file.content.shard.syntax:
        return False
    kept = (each.text.encode() for each in plan.patches[file.path].splices) if file.path in plan.patches else ()
    if any(file.content.source.startswith(each, found.start()) for each in kept):  # the key that a shorthand keeps
        return True
    if syntax_of(file).prose.covering(found.start()) and found.start() not in syntax_of(file).calls:
        reference = graph.resolver.binder.occurrence(file, found.span())
        return reference is not None and reference.confidence == "high"
    meanings = {each.start: each for each in graph.resolver.binder.accounted(file, decode(found[0]))}
    if found.start() not in meanings:  # a local variable, a module, or part of a longer name
        return True
    is_keyword = language_in(file).assignments_declare and re.match(rb"=(?!=)", file.content.source[found.end() :][:2])
    return meanings[found.start()].confidence == "high" or bool(is_keyword)


PROPERTIES = (renaming, replacing_with_own_source, deleting)
