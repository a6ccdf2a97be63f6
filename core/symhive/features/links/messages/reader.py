"""Finds the ends of the frameworks that are described as rules.

It works in two steps, so that a question costs little even just after a save. The places where rules apply depend on
one file alone, and are kept with its content. What their keys and handlers mean depends on other files, so each view
works that out anew, but only for the places that may matter to the question.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.extract.routes.written import FrameworkCall
from symhive.features.links.messages.ends import End
from symhive.features.links.messages.framework import Framework, Rule, Site
from symhive.features.links.messages.frameworks import FRAMEWORKS
from symhive.features.links.messages.matcher import keys_meet
from symhive.features.links.messages.places import Found
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.model.registry import language_of
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


class Clue(NamedTuple):
    framework: Framework
    rule: Rule
    found: Found
    literal: str  # the key, where it is written out


def _clues_of(content: Content, is_sender: bool) -> list[Clue]:
    if not language_of(content.language).is_code:
        return []
    file, source = File("", content), content.source
    lowered = source.lower()
    return [
        Clue(framework, rule, found, rule.key.literal(FrameworkCall(file, found.call)))
        for framework in FRAMEWORKS
        if framework.may_be_in(content.language, lowered)
        for rule in framework.rules
        if (rule.side == "sends") == is_sender and rule.place.may_be_in(source)
        for found in rule.place.find(file)
    ]


def _sending(content: Content) -> list[Clue]:
    return _clues_of(content, is_sender=True)


def _handling(content: Content) -> list[Clue]:
    return _clues_of(content, is_sender=False)


@cache
def _registering(language: str) -> list[Rule]:
    """The rules by which one file makes a handler of what another defines."""
    frameworks = [each for each in FRAMEWORKS if not each.languages or language in each.languages]
    return [rule for each in frameworks for rule in each.rules if rule.is_elsewhere]


@cache
def _named_by_class(language: str) -> frozenset[str]:
    return frozenset(name for rule in _registering(language) for name in rule.by_class.split())


class FrameworkReader:
    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self._ends: dict[tuple[File, Rule, int], list[End]] = {}
        self._paths: dict[Rule, frozenset[str]] = {}
        self._registrars: dict[str, frozenset[str]] = {}
        self._by_name: dict[tuple[str, str], list[File]] = {}

    def files(self) -> Iterator[File]:
        for framework in FRAMEWORKS:
            yield from self._hinted(framework, {path for rule in framework.rules for path in self._paths_of(rule)})

    def ends_in(self, file: File) -> list[End]:
        return self._read(file, [*file.content.derived(_sending), *file.content.derived(_handling)])

    def handled_by(self, symbol: Symbol) -> Iterator[End]:
        if symbol.kind not in CALLABLE_KINDS and symbol.kind not in VALUE_KINDS:
            return
        language, definition = symbol.file.content.language, symbol.definition
        holder = symbol.parent.name if symbol.parent else definition.owner
        names = [symbol.name, *([holder] if holder and symbol.name in _named_by_class(language) else [])]
        written = [name.encode() for name in names]
        for file in dict.fromkeys(
            [symbol.file, *(file for name in names for file in self._registering(language, name))]
        ):
            clues = [each for each in file.content.derived(_handling) if _may_lead_to(symbol, written, file, each)]
            yield from self._read(file, clues)

    def _registering(self, language: str, name: str) -> list[File]:
        """The files that hold a name, and a call that takes handlers."""
        if language not in self._registrars:
            paths = frozenset(path for rule in _registering(language) for path in self._paths_of(rule))
            self._registrars[language] = paths
        if not (paths := self._registrars[language]):
            return []
        if (language, name) not in self._by_name:
            kin = language_of(language).kin
            found = (file for file in self._view.index.naming(name) if file.path in paths)
            self._by_name[language, name] = [file for file in found if language_of(file.content.language).kin == kin]
        return self._by_name[language, name]

    def opposite(self, end: End) -> Iterator[End]:
        files: set[File] = set()
        for framework in (each for each in FRAMEWORKS if each.system == end.system):
            rules = [rule for rule in framework.rules if (rule.side == "sends") != end.is_sender]
            by_text = {path for rule in rules if not rule.key.is_name for path in self._paths_of(rule)}
            files.update(self._hinted(framework, by_text))
            if by_name := {path for rule in rules if rule.key.is_name for path in self._paths_of(rule)}:
                files.update(file for file in self._naming(end) if file.path in by_name)
                files.update(self._view.files[path] for path in self._view.defining[end.key])
        for file in checked(sorted(files, key=attrgetter("path"))):
            clues = file.content.derived(_handling if end.is_sender else _sending)
            alike = (each for each in clues if each.framework.system == end.system)
            yield from self._read(
                file, [each for each in alike if not each.literal or keys_meet(each.literal, end.key)]
            )

    def _naming(self, end: End) -> Iterator[File]:
        """The files that name a key. A sender may name only an heir of it."""
        types = [] if end.is_sender else [each for each in self._view.named(end.key) if each.definition.is_type]
        heirs = {heir.name for each in types for heir in self._graph.hierarchy.descendants(each)}
        return (file for name in (end.key, *heirs) for file in self._view.index.naming(name))

    def _paths_of(self, rule: Rule) -> frozenset[str]:
        if rule not in self._paths:
            self._paths[rule] = frozenset(rule.place.paths(self._view))
        return self._paths[rule]

    def _hinted(self, framework: Framework, paths: set[str]) -> Iterable[File]:
        files = [self._view.files[path] for path in paths]
        files = [file for file in files if not framework.languages or file.content.language in framework.languages]
        if not (files and framework.hints):
            return files
        needs = Needs(choices=(tuple(Needs((hint,)) for hint in framework.hints),))
        return set(cover_of(self._view).holding(needs, ignore_case=True)).intersection(files)

    def _read(self, file: File, clues: list[Clue]) -> list[End]:
        return [end for clue in clues for end in self._ends_of(file, clue)] if clues and not is_generated(file) else []

    def _ends_of(self, file: File, clue: Clue) -> list[End]:
        framework, rule, found, _ = clue
        if (known := self._ends.get(place := (file, rule, found.call.span[0]))) is not None:
            return known
        site = Site(self._graph, file, found)
        keys = list(dict.fromkeys(rule.key.read(site)))
        handlers: list[Symbol | None] = [*rule.handler(site)] if keys else []
        ends = self._ends[place] = [
            End(framework.via, framework.system, key, rule.side, file, site.call.start, site.call.name, symbol, channel)
            for key, channel in keys
            for symbol in handlers or [None]
        ]
        return ends


def _may_lead_to(symbol: Symbol, names: list[bytes], file: File, clue: Clue) -> bool:
    """Tells from the text alone, so that an ordinary function beside many handlers has none of them resolved."""
    call, definition = clue.found.call, symbol.definition
    if file is symbol.file:
        is_marked = clue.found.subject >= 0 and clue.found.subject in (symbol.index, definition.parent)
        if is_marked or definition.start <= call.span[0] < definition.end:
            return True
    start, end = (call.arguments or call.span)[0], (call.body or call.arguments or call.span)[1]
    is_named = any(file.content.source.find(name, start, end) >= 0 for name in names)
    return clue.rule.is_elsewhere and (is_named or _renames(file, symbol.name))


def _renames(file: File, name: str) -> bool:
    return any(each.name == name != each.alias for each in syntax_of(file).imports)
