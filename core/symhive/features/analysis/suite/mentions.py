"""Which definitions write a name, and how. It reads text and outlines, and resolves nothing.

What one file says of one name depends on that file alone, so it outlives every save of another file.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from symhive.base.allowance import Allowance, Cache
from symhive.base.limits import MB
from symhive.base.text import decode
from symhive.model.facts import Span, unpack_facts
from symhive.model.parsed.syntax import Ranges
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.accounting import whole_words
from symhive.resolve.files import language_in, syntax_of
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_document, is_vendored
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import Change, View

NOT_IMPORTED = -1
SUPER = "super"
MAX_SAVES = 200  # after which it starts over, so that the list of them stays short
_LOOK_BACK, _KEY_LOOK_BACK = 120, 2000  # bytes
_BYTES_PER_NAME, _BYTES_PER_FILE, _BYTES_PER_MENTION = 500, 100, 130
_QUOTES = (b'"', b"'", b"`")
_PATH = re.compile(rb"[\w./\\:@#-]*")
_KEY = re.compile(rb"""["'](\w+)["']\s*(?::|=>)""")
_TEMPLATE_CODE = re.compile(rb"\{[{%!]|<%|[$@#*]\{|@|[)\]]=\"")
_INLINE_TEMPLATE = re.compile(rb"\{[{%][^}\n]*\Z")
# These are matched against the reversed text before a name: see `_behind`.
_QUALIFIER = re.compile(rb"\s*(?:\.(?!\.\.)[?!&]?|>-\??|::)\s*([\w$]*)(\)\(repus\b)?")
_TAG_OR_FILTER = re.compile(rb" *(?:\||-?%\{)")
_ITEM_START = re.compile(rb"[\w.]*\s*[,{]")
_TYPE_TEST = re.compile(rb"[\w.]* (?:foecnatsni|si|tpecxe) |[\w.,\s|]*\(?\s*,[^()\n]*\((?:ecnatsnisi|ssalcbussi)")

allowance = Allowance(40 * MB)  # for all that the choice of tests keeps


class Form(Enum):
    BARE = auto()  # total
    MEMBER = auto()  # order.total
    QUOTED = auto()  # "total", or "shop.orders.total"
    TEMPLATE = auto()  # {{ order.total }}
    IMPORT = auto()


class Role(Enum):
    CALLED = auto()
    COMPARED = auto()  # as a key, a type hint or in a test of a type, none of which makes an object of a class
    OTHER = auto()


class Mention(NamedTuple):
    user: int  # the index of the definition around it, or -1
    form: Form
    before: str  # the word before the dot, or outside code the path before the name
    imported: int = NOT_IMPORTED  # the import that binds the name, or else the word before the dot
    role: Role = Role.OTHER
    key: str = ""  # of a quoted path in a table, as `csv` is in `{"csv": "shop.export.Csv"}`


class _Entry(NamedTuple):
    saves: int  # how many of them it takes into account
    files: frozenset[File]  # that may hold the name
    read: Mapping[File, Sequence[Mention]] | None  # `None` until somebody asks


class Mentions:
    """`view.derived(Mentions)`. It searches the code of one kin of languages, and the files that are not code."""

    def __init__(self, view: View) -> None:
        self._cache = Cache(allowance)
        self._saves: Sequence[Change] = ()

    def after(self, view: View, changes: list[Change]) -> "Mentions":
        following = Mentions(view)
        if len(self._saves) + len(changes) <= MAX_SAVES:
            size, following._cache.entries = self._cache.share.take_over(), self._cache.entries.copy()
            following._cache.share.charge(size)
            following._saves = [*self._saves, *changes]
        return following

    def files(self, view: View, name: str, kin: str) -> frozenset[File]:
        """Those that `of` would have to read."""
        return self._entry(view, name, kin).files

    def of(self, view: View, name: str, kin: str) -> Mapping[File, Sequence[Mention]]:
        """Each file that writes the name outside comments and sentences."""
        entry = self._entry(view, name, kin)
        if entry.read is not None:
            return entry.read
        read = {file: inside for file in fetched(entry.files) if (inside := _mentions(file, name))}
        size = sum(_BYTES_PER_FILE + len(inside) * _BYTES_PER_MENTION for inside in read.values())
        self._cache.keep((name, kin), entry._replace(read=read), size)
        return read

    def _entry(self, view: View, name: str, kin: str) -> _Entry:
        entry: _Entry | None = self._cache.entries.get((name, kin))
        if entry is None:
            files = frozenset(file for file in view.index.naming(name) if _may_run(file, kin))
            entry = _Entry(len(self._saves), files, None)
            self._cache.keep((name, kin), entry, _BYTES_PER_NAME + len(files) * _BYTES_PER_FILE)
        elif entry.saves < len(self._saves):
            entry = self._cache.entries[name, kin] = self._caught_up(view, entry, name, kin)
        return entry

    def _caught_up(self, view: View, entry: _Entry, name: str, kin: str) -> _Entry:
        saved = {file for change in self._saves[entry.saves :] for file in change if file}
        current = (file for file in saved if view.files.get(file.path) is file and _may_run(file, kin))
        naming = {file for file in current if name.encode() in file.content.source}
        files, read = entry.files, entry.read
        if naming or not files.isdisjoint(saved):
            files = (files - saved) | naming
            if read is not None:
                read = {file: inside for file, inside in read.items() if file not in saved}
                read |= {file: inside for file in naming if (inside := _mentions(file, name))}
        return _Entry(len(self._saves), files, read)


def _may_run(file: File, kin: str) -> bool:
    """An empty `kin` stands for any."""
    language = language_in(file)
    is_other_code = language.is_code and kin not in ("", language.kin)
    return not (is_other_code or is_document(file.path) or is_vendored(file.path))


def _mentions(file: File, name: str) -> Sequence[Mention]:
    starts = list(whole_words(file.content.source, name))
    is_parsed = starts and language_in(file).is_code and file.content.shard.syntax
    return tuple(dict.fromkeys(_in_code(file, name, starts) if is_parsed else _in_text(file, name, starts)))


def _in_text(file: File, name: str, starts: list[int]) -> Iterator[Mention]:
    source = file.content.source
    for start in starts:
        line = _behind(source, start).partition(b"\n")[0]
        before = decode(path[0][::-1]) if (path := _PATH.match(line)) else ""
        if _TEMPLATE_CODE.search(line[::-1]):
            is_called = _TAG_OR_FILTER.match(line) or source.startswith(b"(", start + len(name.encode()))
            yield Mention(-1, Form.TEMPLATE, before, role=Role.CALLED if is_called else Role.OTHER)
        elif before:
            yield Mention(-1, Form.QUOTED, before)


def _in_code(file: File, name: str, starts: list[int]) -> Iterator[Mention]:
    syntax, content, size = syntax_of(file), file.content, len(name.encode())
    defined = {content.definitions[index].name_start for index in content.indexes_by_name.get(name, ())}
    by_alias, statements = content.derived(_imports)
    for start in starts:
        if start in defined:
            continue
        user, span = content.definition_at(start), (start, start + size)
        if statements.covering(start):
            within = (at for at, each in enumerate(syntax.imports) if each.start <= start < each.end)
            yield from (Mention(user, Form.IMPORT, "", at) for at in within)
        elif prose := syntax.prose.covering(start):
            if prose in syntax.comments:
                continue
            if quoted := _in_string(file, user, prose, span):
                yield quoted
            elif _INLINE_TEMPLATE.search(syntax.source, max(prose[0], start - _LOOK_BACK), start):
                yield from (each._replace(user=user) for each in _in_text(file, name, [start]))
        elif qualifier := _QUALIFIER.match(_behind(syntax.source, start)):
            word = SUPER if qualifier[2] else decode(qualifier[1][::-1])
            yield Mention(user, Form.MEMBER, word, by_alias.get(word, NOT_IMPORTED), _role(file, user, span))
        else:
            yield Mention(user, Form.BARE, "", by_alias.get(name, NOT_IMPORTED), _role(file, user, span))


def _imports(content: Content) -> tuple[dict[str, int], Ranges]:
    """The index of the import that binds each name, and where the imports stand."""
    imports = [(at, each) for at, each in enumerate(unpack_facts(content.shard.syntax).imports) if each.module]
    return {each.alias: at for at, each in imports}, Ranges.outermost((each.start, each.end) for _, each in imports)


def _behind(source: bytes, start: int) -> bytes:
    """The text before a place, reversed, so that a pattern can be matched from the place outwards."""
    return source[max(start - _LOOK_BACK, 0) : start][::-1]


def _role(file: File, user: int, span: Span) -> Role:
    syntax, (start, end) = syntax_of(file), span
    if syntax.source.startswith(b"(", end):
        return Role.CALLED
    if _is_key(syntax.source, span) or _TYPE_TEST.match(_behind(syntax.source, start)):
        return Role.COMPARED
    # A library may make objects of a field's type, and a typed language of any type that is named.
    is_in_function = user >= 0 and syntax.definitions[user].kind in CALLABLE_KINDS
    is_hint = is_in_function and not language_in(file).typing.is_typed and syntax.types.covering(start)
    return Role.COMPARED if is_hint else Role.CALLED if start in syntax.calls else Role.OTHER


def _is_key(source: bytes, span: Span) -> bool:
    return source.startswith(b": ", span[1]) and _ITEM_START.match(_behind(source, span[0])) is not None


def _in_string(file: File, user: int, string: Span, span: Span) -> Mention | None:
    """`None`: the string is a sentence, and not one name or path."""
    source, (start, end) = file.content.source, span
    if start - string[0] > _LOOK_BACK or (end < string[1] and not source.startswith((*_QUOTES, b".", b"/"), end)):
        return None
    before = source[string[0] : start].lstrip(b"".join(_QUOTES))
    if not _PATH.fullmatch(before):
        return None
    role = Role.COMPARED if _is_key(source, (start - len(before) - 1, end + 1)) else Role.OTHER
    keys = []
    if b"." in before and user >= 0 and (around := file.content.definitions[user]).kind in VALUE_KINDS:
        keys = _KEY.findall(source, max(around.start, start - _KEY_LOOK_BACK), start)
    return Mention(user, Form.QUOTED, decode(before), NOT_IMPORTED, role, decode(keys[-1]) if keys else "")
