"""Changes a file's spaces, line breaks and comments at random, and compares the resolver's answers.

A change is kept only if the grammar still gives the same tree, so the program means what it meant.
"""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

from symhive.extract.grammar import grammar_of
from symhive.model.registry import LANGUAGES, detect_language
from symhive.resolve.graph import Graph
from tests.support.views import view_of

_HASH = (b"#", None)
_COMMENTS = {"python": _HASH, "ruby": _HASH, "perl": _HASH, "elixir": _HASH, "bash": _HASH}
_COMMENTS["lua"] = (b"--", b"--[=[ %b ]=]")
_SLASHES = (b"//", b"/* %b */")
_REMARKS = (b"%b, b", b"see %b(a, [b", b"it's %b) }", b'"%b: x = y', b"a.%b <c, d")
# Text, and what a language reads as one token although the grammar gives it parts.
_WHOLE = re.compile(
    r"string|comment|regex|heredoc|sigil|char|jsx_text|preproc|quoted|symbol|number|^text|^pod$|token_tree"
    r"|^(?:variable_name|qualified_name|namespace_name|namespace_use_declaration|scalar|array_var|hash_var|lifetime"
    r"|label|concatenation|word|expansion|simple_expansion|shebang.*|hash_bang_line)$"
)
_COMMENT_NODE = re.compile(r" (?:\w+: )?\(\w*comment\b(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
_SIGIL = re.compile(rb"[$@%#][\w{]|\w[?!]")
_WORDS_MEET = re.compile(rb"[\w$][\w$@%\\]")  # a sigil or a backslash counts as part of its name
_SCRIPT = re.compile(rb"<script[^>]*>(.*?)</script>", re.DOTALL)
_NAME = re.compile(rb"[A-Za-z_]\w*")


class Change(NamedTuple):
    start: int
    end: int
    text: bytes


class Difference(NamedTuple):
    path: str
    line: str  # as changed
    before: object
    after: object


def applied(source, changes):
    parts, at = [], 0
    for start, end, text in changes:
        parts += [source[at:start], text]
        at = end
    return b"".join([*parts, source[at:]])


def _tokens(root):
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count and not _WHOLE.search(node.type):
            pending += reversed(node.children)
        elif node.end_byte > node.start_byte:
            yield node


def _proposals(source, root, language, random):
    """One for each gap between two tokens."""
    line_mark, block = _COMMENTS.get(language, _SLASHES)
    names = _NAME.findall(source) or [b"a"]
    is_component = language in ("vue", "svelte")
    code = [each.span(1) for each in _SCRIPT.finditer(source)] if is_component else [(0, len(source))]
    for left, right in pairwise(_tokens(root)):
        start, end = left.end_byte, right.start_byte
        gap, remark = source[start:end], random.choice(_REMARKS) % random.choice(names)
        is_one_word = not gap and (_SIGIL.match(source, start - 1) or _WORDS_MEET.match(source, start - 1))
        if is_one_word or not any(first < start and end < last for first, last in code):
            continue
        if gap.strip() or "comment" in left.type or "comment" in right.type or "preproc" in left.type:
            continue
        trailing = b"  %b %b" % (line_mark, remark)
        if b"\n" in gap:
            choices = [trailing + gap, b"\n" + gap, gap + trailing.strip() + gap]
            choices += [b" "] if left.type in ("(", "[", ",") else []
        else:
            choices = [gap + b" "]
            choices += [b""] if gap and not _WORDS_MEET.fullmatch(left.text[-1:] + right.text[:1]) else []
            choices += [b" %b " % (block % remark)] if block else []
            is_open = left.type in ("(", "[") or (left.type == "," and left.parent.text[-1:] in b")]}")
            choices += [b"\n" + b" " * 40, trailing + b"\n" + b" " * 40] if is_open else []
        yield Change(start, end, random.choice(choices))


def changes_for(path, source, random, count):
    """Up to `count` changes that leave the tree as it is. None for a file that does not parse."""
    language = language_of(path, source)
    grammar = grammar_of(language)
    root = grammar.parse(source).root_node
    if root.has_error:
        return []
    shape, kept = _COMMENT_NODE.sub("", str(root)), []

    def keep(changes):
        changed = applied(source, kept + changes)
        tried = grammar.parse(changed).root_node
        # Whether a header is C or C++ is guessed from its text, before there is a tree.
        if (
            not tried.has_error
            and _COMMENT_NODE.sub("", str(tried)) == shape
            and language_of(path, changed) == language
        ):
            kept.extend(changes)
        elif len(changes) > 1:
            keep(changes[: len(changes) // 2])
            keep(changes[len(changes) // 2 :])

    proposals = list(_proposals(source, root, language, random))
    keep(sorted(random.sample(proposals, min(count, len(proposals) // 3))))
    return kept


def _mover(changes):
    """From an offset in the original to that in the changed text."""
    ends = [each.end for each in changes]
    shifts = [0, *accumulate(len(each.text) - (each.end - each.start) for each in changes)]
    return lambda offset: offset + shifts[bisect_right(ends, offset)]


def _named(symbol):
    return f"{symbol.path}:{symbol.qualified_name}#{symbol.index}"


def _answers(view, path, move=lambda offset: offset):
    """Every definition, call and reference of a file, by offset."""
    file, graph = view.files[path], view.derived(Graph)
    found = {
        move(each.start): (each.usage, each.confidence, sorted(map(_named, each.targets)))
        for each in (*graph.uses_in(file), *graph.calls_in(file))
    }
    return found | {move(each.definition.name_start): (each.kind, each.qualified_name) for each in file.symbols()}


def language_of(path, source):
    """Empty for what is not code."""
    language = detect_language(path, source)
    return language if language and LANGUAGES[language].is_code else ""


def compare(files, random, count, paths=None):
    """Changes the code among `{path: bytes}`. Counts the changes and the answers, and lists those that differ."""
    code = [path for path in sorted(files if paths is None else paths) if language_of(path, files[path])]
    changes = {path: changes_for(path, files[path], random, count) for path in code}
    changed = {path: applied(source, changes.get(path, [])) for path, source in files.items()}
    old, new, compared, differences = view_of(files), view_of(changed), 0, []
    for path, made in changes.items():
        before, after = _answers(old, path, _mover(made)), _answers(new, path)
        compared += len(before)
        for at in sorted(before.keys() | after.keys()):
            if before.get(at) != after.get(at):
                text = changed[path][max(at - 150, 0) : at] + "▶".encode() + changed[path][at : at + 90]
                line = re.sub(r" {3,}", "  ", text.decode(errors="replace"))
                differences.append(Difference(path, line, before.get(at), after.get(at)))
    return sum(map(len, changes.values())), compared, differences
