"""The net under the resolver: every line that holds a symbol's name is accounted for.

The resolver knows only some shapes of code, so its silence proves nothing. This module starts from the text
instead. It finds each place where a name is written, in files of any type, and asks the resolver about each. A place
is dropped only where it is *proven* to mean something else: another definition, a module or a local variable. It
is a reference where it binds to the symbol. All the rest is left over, and tools report it. So a shape that the
resolver does not know, or a limit that it reaches, costs precision but never hides a use.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.aliases import spellings
from symhive.resolve.files import is_readable, language_in
from symhive.resolve.findings import Findings
from symhive.resolve.modules import DEFAULT
from symhive.resolve.project import folder_of
from symhive.resolve.reference import DOUBTS, Leftover, Reference
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Named, symbols_of
from symhive.snapshot.components import name_of_file
from symhive.snapshot.origin import is_document, is_vendored
from symhive.snapshot.symbol import File, Symbol

_WORD = re.compile(r"\w")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_AFTER_A_WORD = re.compile(rb"(?<=[a-z,] )")
_BEFORE_A_WORD = re.compile(rb"[,.]? [A-Za-z]|[,.]?\r?\n|\.?[\"<]")
_ESCAPES = (b"\\n", b"\\t")  # in a notebook's JSON, a line of code can start right after one


class Account(NamedTuple):
    references: list[Reference]  # bound to the symbol, its definition included
    leftovers: list[Leftover]
    unread: Mapping[str, str]  # files that could not be searched, each with the reason

    @property
    def is_settled(self) -> bool:
        """Only then may an answer say that there is no other use."""
        return not self.leftovers and not self.unread

    def lacking(self, skipped: Iterable[str]) -> "Account":
        """The same, with the admission that these files were not searched."""
        return self._replace(unread={**self.unread, **dict.fromkeys(skipped, "time ran out")})


class _Spelling(NamedTuple):
    name: str
    paths: frozenset[str] | None  # where it can mean the symbol. `None`: anywhere


class Ledger:
    """Puts together, for one symbol, what was found under its names in each file.

    Methods that take `skipped` stop searching when the question's time is up, and note there which files are left.
    Such a partial result is never kept.
    """

    def __init__(self, resolver: Resolver, findings: Findings) -> None:
        self._resolver, self._view, self._findings = resolver, resolver.view, findings
        self._kept = resolver.memory

    def account(self, symbol: Symbol, in_time: bool = False) -> Account:
        account: Account | None = self._kept.entries.get(key := ("account", symbol))
        if account is None:
            skipped: set[str] | None = set() if in_time else None
            account = self._account(symbol, skipped)
            if skipped:
                return account.lacking(skipped)
            self._kept.keep(key, account, _size_of(len(account.references) + len(account.leftovers)))
        return account

    def unbound(self, gone: Symbol) -> list[Leftover]:
        """The places that still hold the name of a symbol that is no longer defined."""
        return [
            Leftover(each.file, each.start, each.name, each.doubt)
            for each in self._occurrences(_Spelling(gone.name, None), gone, None)
            if isinstance(each, Leftover) or each.confidence != "high"
        ]

    def written(self, symbol: Symbol, calls_only: bool = False, skipped: set[str] | None = None) -> list[Reference]:
        """Where the code that can call the symbol means it, or has its name with no known meaning."""
        found: list[Reference] | None = self._kept.entries.get(key := ("written", symbol, calls_only))
        if found is None:
            same = self._resolver.binder.same_as(symbol)
            found = in_order(
                each.towards(symbol)
                for spelling in self._spellings(symbol)
                for each in self._resolved(spelling, symbol, calls_only, skipped)
                if (each.usage == "call" or not calls_only)
                and (not same.isdisjoint(each.targets) if each.targets else each.name == symbol.name)
            )
            if not skipped:
                self._kept.keep(key, found, _size_of(len(found)))
        return found

    def _account(self, symbol: Symbol, skipped: set[str] | None) -> Account:
        same = self._resolver.binder.same_as(symbol)
        # Whoever is handed a class may call its constructor.
        constructed = self._resolver.members.container_of(symbol) if "constructor" in symbol.definition.tags else None
        searched = self._spellings(symbol)
        if symbol.name == DEFAULT:  # its importers name it as they like, but have to name its file
            searched.append(_Spelling(name_of_file(symbol.path), None))
        if constructed and symbol.name != constructed.name:
            # Every class has an `__init__`, so that name says something only beside this class or an heir.
            classes = (constructed, *self._resolver.hierarchy.descendants(constructed))
            files = frozenset(file.path for each in classes for file in self._view.naming(each.name))
            searched = [_Spelling(name, files if name == symbol.name else paths) for name, paths in searched]
        references, leftovers = [], []
        for each in (each for spelling in searched for each in self._occurrences(spelling, symbol, skipped)):
            if isinstance(each, Leftover):
                leftovers.append(each)
            elif not same.isdisjoint(each.targets):
                references.append(each.towards(symbol))
            elif each.usage == "use" and constructed in each.targets:
                leftovers.append(each.left_over("value"))
            elif self._calls_its_holder(each, symbol):
                leftovers.append(each.left_over("unresolved"))
            elif each.confidence != "high" and not _is_about_itself(each, symbol):
                leftovers.append(each.left_over(each.doubt))
        unread = {} if self._reach_of(symbol) == [symbol.path] else self._view.unread
        return Account(in_order(references), leftovers, unread)

    def _calls_its_holder(self, call: Reference, symbol: Symbol) -> bool:
        """After `self.send = send`, `self.send()` binds to the field, but runs the function."""
        if call.usage != "call" or not call.targets or not is_readable(call.targets[0]):
            return False
        return symbol in symbols_of(self._resolver.variables.settle(Named(call.targets)))

    def _spellings(self, symbol: Symbol) -> list[_Spelling]:
        found = spellings(self._resolver, symbol)
        return [_Spelling(name, None if paths is None else frozenset(paths)) for name, paths in found.items()]

    def _resolved(
        self, spelling: _Spelling, symbol: Symbol, calls_only: bool, skipped: set[str] | None
    ) -> list[Reference]:
        """What the resolver makes of a name in the code that can call the symbol, whatever it means there."""
        name, kin = spelling.name, language_in(symbol.file).kin
        calls_only = calls_only or _is_keyword(name, symbol)
        binder = self._resolver.binder
        search = binder.calls_of if calls_only else binder.occurrences_of

        def find(file: File) -> Iterable[Reference]:
            return search(file, name) if _can_call(file, kin) else ()

        files = self._files(spelling, symbol, calls_only)
        return self._findings.in_files(files, ("resolved", name, kin, calls_only), find, skipped)

    def _occurrences(
        self, spelling: _Spelling, symbol: Symbol, skipped: set[str] | None
    ) -> Sequence[Reference | Leftover]:
        name, kin, is_member = spelling.name, language_in(symbol.file).kin, symbol.kind in ("method", "field")
        if _is_keyword(name, symbol):
            calls = self._resolved(spelling, symbol, True, skipped)
            return [each for each in calls if each.targets or name == symbol.name]

        def find(file: File) -> Sequence[Reference | Leftover]:
            if _can_call(file, kin):
                return self._resolver.binder.accounted(file, name)
            return self._in_other_file(file, name, is_member)

        files = self._files(spelling, symbol, calls_only=False)
        return self._findings.in_files(files, ("accounted", name, kin, is_member), find, skipped)

    def _files(self, spelling: _Spelling, symbol: Symbol, calls_only: bool) -> list[File]:
        view, name = self._view, spelling.name
        files = [view.files[path] for path in sorted(view.calling[name])] if calls_only else view.naming(name)
        if "file_private" in symbol.definition.tags:  # a file with a namesake of its own means that one
            others = set(view.defining[name]) - {symbol.path}
            files = [file for file in files if file.path not in others]
        for paths in (spelling.paths, self._reach_of(symbol)):
            if paths is not None:
                allowed = frozenset(paths)
                files = [file for file in files if file.path in allowed]
        return files

    def _reach_of(self, symbol: Symbol) -> Sequence[str] | None:
        """The only files that can name it, where those are few."""
        language = language_in(symbol.file)
        if language.importing.package_files and language.visibility(symbol) == "package":
            return self._resolver.project.files_in(folder_of(symbol.path))
        is_nested = symbol.kind == "function" and any(each.kind in CALLABLE_KINDS for each in _ancestors(symbol))
        can_leave = language.scoping.nested_functions_escape or "escapes" in symbol.definition.tags
        return [symbol.path] if is_nested and not can_leave else None

    def _in_other_file(self, file: File, name: str, is_member: bool) -> list[Leftover]:
        """A template, a notebook, a document, code in another language, or code that has no facts."""
        source = file.content.source
        starts = list(whole_words(source, name))
        if language_in(file).is_code and file.content.shard.syntax:
            # Another language reaches a function through a foreign interface, but hardly ever a member.
            is_called = not is_member and not is_vendored(file.path) and file.path in self._view.calling[name]
            calls = self._resolver.binder.accounted(file, name) if is_called else ()
            likely = {each.start for each in calls if each.usage == "call" and not each.targets}
        elif is_document(file.path) or is_vendored(file.path):
            likely = set()
        else:
            likely = {at for at in starts if not _is_in_sentence(source, at, name)}
        return [Leftover(file, at, name, "other_file" if at in likely else "mention") for at in starts]


def _size_of(places: int) -> int:
    """In bytes. The places themselves count, since the list keeps them alive."""
    return 500 + 150 * places


def _can_call(file: File, kin: str) -> bool:
    return language_in(file).kin == kin and bool(file.content.shard.syntax)


def _is_keyword(name: str, symbol: Symbol) -> bool:
    """Such a name, like an operator, stands everywhere. Only its calls can be uses."""
    language = language_in(symbol.file)
    keywords = (
        language.keywords.self_names,
        language.keywords.super_names,
        language.keywords.self_types,
        language.keywords.class_names,
    )
    return not _WORD.search(name) or (name != symbol.name and any(name in each for each in keywords))


def _is_in_sentence(source: bytes, start: int, name: str) -> bool:
    end = start + len(name.encode())
    return bool(_AFTER_A_WORD.match(source, start) and _BEFORE_A_WORD.match(source, end))


def _is_about_itself(mention: Reference, symbol: Symbol) -> bool:
    """Its own comment, docstring and messages go when it goes."""
    definition = symbol.definition
    start = min(definition.start, definition.doc_start if definition.doc_end else definition.start)
    return mention.doubt == "mention" and mention.file is symbol.file and start <= mention.start < definition.end


def _ancestors(symbol: Symbol) -> Iterator[Symbol]:
    while (parent := symbol.parent) is not None:
        yield (symbol := parent)


def whole_words(source: bytes, name: str) -> Iterator[int]:
    """Where the name stands in a text of any kind."""
    word, start = name.encode(), -1
    while (start := source.find(word, start + 1)) >= 0:
        end = start + len(word)
        starts_here = start == 0 or source[start - 1] not in _WORD_BYTES or source.endswith(_ESCAPES, 0, start)
        if starts_here and (end == len(source) or source[end] not in _WORD_BYTES):
            yield start


def in_order(references: Iterable[Reference]) -> list[Reference]:
    """By file and place. Of `A.B` and the `B` in it, the whole name counts."""
    ordered = sorted(references, key=lambda each: (each.file.path, each.start))
    ends = {(each.file, each.start + len(each.name.encode())): each for each in reversed(ordered)}
    return [*ends.values()][::-1]


def by_line(leftovers: Iterable[Leftover], listed: Iterable[Reference] = ()) -> list[Leftover]:
    """One for each line that is not `listed` already, the likeliest to be a use first."""
    lines = {_line_of(each) for each in listed}
    found = []
    for each in sorted(leftovers, key=lambda each: (DOUBTS.index(each.doubt), each.file.path, each.start)):
        if (line := _line_of(each)) not in lines:
            lines.add(line)
            found.append(each)
    return found


def _line_of(place: Reference | Leftover) -> tuple[File, int]:
    """Told by where the line starts, which spares numbering the lines of files that are only counted."""
    return place.file, place.file.content.source.rfind(b"\n", 0, place.start)
