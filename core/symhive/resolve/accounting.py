"""The net under the resolver: every line that holds a symbol's name is accounted for.

The resolver knows only some shapes of code, so its silence proves nothing. This module starts from the text
instead. It finds each place where a name is written, in files of any type, and asks the resolver about each. A place
is dropped only where it is *proven* to mean something else: another definition, a module or a local variable. It
is a reference where it binds to the symbol. All the rest is left over, and tools report it. So a shape that the
resolver does not know, or a limit that it reaches, costs precision but never hides a use.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.account import Account, Tally, out_of_time
from symhive.resolve.aliases import spellings
from symhive.resolve.files import is_readable, language_in
from symhive.resolve.findings import Findings, Search
from symhive.resolve.language import Variants
from symhive.resolve.modules import DEFAULT
from symhive.resolve.project import folder_of
from symhive.resolve.reference import DOUBTS, Leftover, Reference
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Named, symbols_of
from symhive.snapshot.components import name_of_file
from symhive.snapshot.origin import is_document, is_vendored
from symhive.snapshot.symbol import File, Symbol, in_passing

_WORD = re.compile(r"\w")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_AFTER_A_WORD = re.compile(rb"(?<=[a-z,] )")
_BEFORE_A_WORD = re.compile(rb"[,.]? [A-Za-z]|[,.]?\r?\n|\.?[\"<]")
_ESCAPES = (b"\\n", b"\\t")  # in a notebook's JSON, a line of code can start right after one


class _Spelling(NamedTuple):
    name: str
    paths: frozenset[str] | None  # where it can mean the symbol. `None`: anywhere


class _Scope(NamedTuple):
    """Where and how one name is searched for. Namesakes with equal scopes share the result."""

    name: str
    paths: frozenset[str] | None
    kin: str
    is_member: bool
    is_keyword: bool
    is_own_name: bool
    private_to: str  # the path of a symbol that other files with a namesake of their own cannot mean
    variants: Variants | None = None  # if set, these are searched for in place of the word


class Ledger:
    """Puts together, for one symbol, what was found under its names in each file.

    Methods that take `skipped` stop searching when the question's time is up, and note there which files are left.
    Such a partial result is never kept.
    """

    def __init__(self, resolver: Resolver, findings: Findings) -> None:
        self._resolver, self._view, self._findings = resolver, resolver.view, findings
        self._kept = resolver.memory

    def account(self, symbol: Symbol, in_time: bool = False) -> Account:
        return self.accounts([symbol], set() if in_time else None)[0]

    def accounts(self, symbols: Sequence[Symbol], skipped: set[str] | None = None) -> list[Account]:
        """Asking for many at once is quicker, since each file is then decoded once."""
        found: dict[Symbol, Account | None] = {each: self._kept.entries.get(("account", each)) for each in symbols}
        scopes = {each: self._scopes(each) for each, account in checked(found.items()) if account is None}
        tallies = self._tallies([scope for listed in scopes.values() for scope in listed], skipped)
        unread = {**self._view.unread, **out_of_time(skipped)} if skipped else None
        for symbol, listed in checked(scopes.items()):
            account = self._account(symbol, [tallies[scope] for scope in listed])
            if unread is None:
                self._kept.keep(("account", symbol), account, _size_of(len(account.references)))
            found[symbol] = account if unread is None else account._replace(unread=unread)
        return [each for symbol in symbols if (each := found[symbol])]

    def unbound(self, gone: Symbol) -> list[Leftover]:
        """The places that still hold the name of a symbol that is no longer defined."""
        scope = self._scope(_Spelling(gone.name, None), gone)
        return self._tallies([scope], None)[scope].doubtful

    def written(self, *symbols: Symbol, calls_only: bool = False) -> list[Reference]:
        """Where code that can call the symbols means one of them, or has its name with no known meaning."""
        found: list[Reference] | None = self._kept.entries.get(key := ("written", symbols, calls_only))
        if found is None:
            meant = {part: symbol for symbol in symbols for part in self._resolver.binder.same_as(symbol)}
            names, order = {each.name for each in symbols}, {each: number for number, each in enumerate(symbols)}
            scopes = dict.fromkeys(self._scope(each, symbol) for symbol in symbols for each in self._spellings(symbol))
            kept = []
            for each in chain.from_iterable(self._findings.of([self._resolved(scope, calls_only) for scope in scopes])):
                if each.usage != "call" and calls_only:
                    continue
                if ours := [meant[target] for target in each.targets if target in meant]:
                    kept.append(each.towards(max(ours, key=order.__getitem__)))
                elif not each.targets and each.name in names:
                    kept.append(each)
            found = in_order(kept)
            self._kept.keep(key, found, _size_of(len(found)))
        return found

    def _scopes(self, symbol: Symbol) -> list[_Scope]:
        searched, constructed = self._spellings(symbol), self._constructed_by(symbol)
        if symbol.name == DEFAULT:  # its importers name it as they like, but have to name its file
            searched.append(_Spelling(name_of_file(symbol.path), None))
        if constructed and symbol.name != constructed.name:
            # Every class has an `__init__`, so that name says something only beside this class or an heir.
            classes = (constructed, *self._resolver.hierarchy.descendants(constructed))
            files = frozenset(file.path for each in classes for file in self._naming(each.name))
            searched = [_Spelling(name, files if name == symbol.name else paths) for name, paths in searched]
        language, own = language_in(symbol.file), self._scope(_Spelling(symbol.name, None), symbol)
        hooks = filter(None, (language.hooks.variants, *(each.variants for each in language.frameworks)))
        varied = [own._replace(variants=found) for hook in hooks if (found := hook(symbol))]
        return [*(self._scope(each, symbol) for each in searched), *varied]

    def _scope(self, spelling: _Spelling, symbol: Symbol) -> _Scope:
        name, paths = spelling
        if (reach := self._reach_of(symbol)) is not None:
            paths = frozenset(reach) if paths is None else paths.intersection(reach)
        return _Scope(
            name,
            paths,
            language_in(symbol.file).kin,
            is_member=symbol.kind in ("method", "field"),
            is_keyword=_is_keyword(name, symbol),
            is_own_name=name == symbol.name,
            private_to=symbol.path if "file_private" in symbol.definition.tags else "",
        )

    def _constructed_by(self, symbol: Symbol) -> Symbol | None:
        return self._resolver.members.container_of(symbol) if "constructor" in symbol.definition.tags else None

    def _tallies(self, scopes: Iterable[_Scope], skipped: set[str] | None) -> dict[_Scope, Tally]:
        kept: dict[_Scope, Tally | None] = {scope: self._kept.entries.get(("tally", scope)) for scope in scopes}
        tallies = {scope: tally for scope, tally in kept.items() if tally is not None}
        missing = [scope for scope in kept if scope not in tallies]
        searches = [self._occurrences(scope) for scope in checked(missing)]
        for scope, places in checked(zip(missing, self._findings.of(searches, skipped), strict=True)):
            if scope.is_keyword and not scope.is_own_name:
                places = [each for each in places if each.targets]
            tallies[scope] = Tally(places, self._held_by)
            if not skipped:
                self._kept.keep(("tally", scope), tallies[scope], _size_of(len(places)))
        return tallies

    def _account(self, symbol: Symbol, tallies: Sequence[Tally]) -> Account:
        same, constructed = self._resolver.binder.same_as(symbol), self._constructed_by(symbol)
        references: list[Reference] = []
        leftovers: dict[Reference, Leftover] = {}
        explained = {}
        for tally in tallies:
            bound = dict.fromkeys(each for target in same for each in tally.bound.get(target, ()))
            own = {each: each.left_over("unresolved") for each in tally.held.get(symbol, ()) if each not in bound}
            for function in self._followed_to(symbol) if tally.bound else ():
                own |= {
                    each: each.left_over("unresolved") for each in tally.bound.get(function, ()) if each.usage == "call"
                }
            # Whoever is handed a class may call its constructor.
            for each in tally.bound.get(constructed, ()) if constructed else ():
                if each.usage == "use" and each not in bound:
                    own[each] = each.left_over("value")
            references += (each.towards(symbol) for each in bound)
            leftovers |= own
            if tally.doubtful:
                unsure = [each.left_over(each.doubt) for each in (*bound, *own) if each.confidence != "high"]
                # In a file that is not code, such as a schema, nothing else tells its definition from a use.
                defining = Leftover(symbol.file, symbol.definition.name_start, symbol.name, "other_file")
                explained[tally] = frozenset([*unsure, defining, *tally.mentions_within(symbol)])
        unread = {} if self._reach_of(symbol) == [symbol.path] else self._view.unread
        return Account(in_order(references), unread, list(leftovers.values()), explained)

    def _followed_to(self, variable: Symbol) -> list[Symbol]:
        """After `M.run = start`, a language's own rule may bind `M.run()` to the function and not to the field."""
        if not (is_readable(variable) and language_in(variable.file).hooks.special_callee):
            return []
        held = symbols_of(self._resolver.variables.settle(Named((variable,))))
        return [each for each in held if each.kind in CALLABLE_KINDS and each != variable]

    def _held_by(self, call: Reference) -> Iterable[Symbol]:
        """After `self.send = send`, `self.send()` binds to the field, but runs the function."""
        if call.usage != "call" or not call.targets or not is_readable(call.targets[0]):
            return ()
        return symbols_of(self._resolver.variables.settle(Named(call.targets)))

    def _spellings(self, symbol: Symbol) -> list[_Spelling]:
        found = spellings(self._resolver, symbol)
        return [_Spelling(name, None if paths is None else frozenset(paths)) for name, paths in found.items()]

    def _resolved(self, scope: _Scope, calls_only: bool) -> Search[Reference]:
        """What the resolver makes of a name in the code that can call the symbol, whatever it means there."""
        binder, calls_only = self._resolver.binder, calls_only or scope.is_keyword
        search = binder.calls_of if calls_only else binder.occurrences_of

        def find(file: File) -> Iterable[Reference]:
            return search(file, scope.name) if _can_call(file, scope.kin) else ()

        return Search(self._files(scope, calls_only), ("resolved", scope.name, scope.kin, calls_only), find)

    def _occurrences(self, scope: _Scope) -> Search[Reference | Leftover]:
        if scope.variants:
            files = (
                file for file in self._view.index.having(scope.variants.texts) if language_in(file).kin == scope.kin
            )
            search = partial(self._resolver.binder.variants_in, name=scope.name, variants=scope.variants)
            return Search(sorted(files, key=attrgetter("path")), (scope.name, scope.variants), search)
        if scope.is_keyword:
            return Search[Reference | Leftover](*self._resolved(scope, calls_only=True))

        def find(file: File) -> Sequence[Reference | Leftover]:
            if _can_call(file, scope.kin):
                return self._resolver.binder.accounted(file, scope.name)
            return self._in_other_file(file, scope.name, scope.is_member)

        return Search(self._files(scope, False), ("accounted", scope.name, scope.kin, scope.is_member), find)

    def _files(self, scope: _Scope, calls_only: bool) -> list[File]:
        view, name = self._view, scope.name
        files = [view.files[path] for path in sorted(view.calling[name])] if calls_only else self._naming(name)
        if scope.paths is not None:
            files = [file for file in files if file.path in scope.paths]
        if scope.private_to:
            others = set(view.defining[name]) - {scope.private_to}
            files = [file for file in files if file.path not in others]
        return files

    def _naming(self, name: str) -> list[File]:
        files: list[File] | None = self._kept.entries.get(key := ("naming", name))
        if files is None:
            files = self._view.naming(name)
            self._kept.keep(key, files, _size_of(0) + 8 * len(files))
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
        elif language_in(file).is_code:  # `import a as b` reads like a sentence
            likely = set(starts)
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
    by_file: dict[File, list[Leftover]] = defaultdict(list)
    for each in sorted(leftovers, key=_likeliest_first):
        by_file[each.file].append(each)
    listed_starts: dict[File, list[int]] = defaultdict(list)
    for reference in listed:
        listed_starts[reference.file].append(reference.start)
    found = []
    for file in in_passing(by_file):
        # A line is told by where it starts, which spares numbering the lines of files that are only counted.
        line_of = partial(file.content.source.rfind, b"\n", 0)
        lines = set(map(line_of, listed_starts[file]))
        for each in by_file[file]:
            if (line := line_of(each.start)) not in lines:
                lines.add(line)
                found.append(each)
    return sorted(found, key=_likeliest_first)


def _likeliest_first(leftover: Leftover) -> tuple[int, str, int]:
    return DOUBTS.index(leftover.doubt), leftover.file.path, leftover.start
