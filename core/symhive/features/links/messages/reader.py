"""Finds the ends of the frameworks that are described as rules.

It works in two steps, so that a question costs little even just after a save. The places where rules apply depend on
one file alone, and the catalogue keeps them with its content. What their keys and handlers mean depends on other files,
so each view works that out anew, but only for the places that may matter to the question.
"""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from symhive.base.deadline import checked
from symhive.base.lazy import lazy
from symhive.extract.routes.written import FrameworkCall
from symhive.features.links.http.services import service_of
from symhive.features.links.messages.catalogue import Catalogue, Clue
from symhive.features.links.messages.ends import End
from symhive.features.links.messages.framework import Framework, Key, Rule, Site
from symhive.features.links.messages.keys import Topic
from symhive.features.links.messages.matcher import keys_meet
from symhive.features.links.messages.search import holding_any
from symhive.features.links.messages.wrappers import Wrapper, wrappers_in
from symhive.model.registry import language_of
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Leftover
from symhive.snapshot.ids import split_id
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

Placed = tuple[File, Clue]


class FrameworkReader:
    def __init__(self, view: View, catalogue: Catalogue) -> None:
        self._view, self._graph, self._catalogue = view, view.derived(Graph), catalogue
        self._ends: dict[tuple[File, Rule, int], list[End]] = {}
        self._paths: dict[Rule, frozenset[str]] = {}
        self._registrars: dict[str, frozenset[str]] = {}
        self._by_name: dict[tuple[str, str], list[File]] = {}
        self._by_text: dict[tuple[str, bool], dict[str, list[Placed]]] = {}

    def files(self) -> Iterator[File]:
        for framework in self._catalogue.frameworks:
            yield from self._files_for(framework, framework.rules)
        yield from (self._view.files[path] for each in self._wrappers for path in self._paths_of(each.rule))

    def ends_in(self, file: File) -> list[End]:
        return [end for side in (True, False) for clue in self._clues(file, side) for end in self._read(file, clue)]

    def handled_by(self, symbol: Symbol) -> Iterator[End]:
        language, definition = symbol.file.content.language, symbol.definition
        if language not in self._catalogue.registering or definition.kind not in CALLABLE_KINDS | VALUE_KINDS:
            return
        holder = symbol.parent.name if symbol.parent else definition.owner
        names = [symbol.name, *([holder] if holder and symbol.name in self._catalogue.named_by_class else [])]
        for file in dict.fromkeys(
            [symbol.file, *(each for name in names for each in self._registering(language, name))]
        ):
            for clue in self._clues(file, of_senders=False):
                if _may_lead_to(symbol, names, file, clue):
                    yield from self._read(file, clue)

    def _registering(self, language: str, name: str) -> list[File]:
        """The files that hold a name, and a call that takes handlers."""
        if language not in self._registrars:
            files = (file.path for each in self._catalogue.registering[language] for file in self._files_for(*each))
            self._registrars[language] = frozenset(files).union(*(self._paths_of(each.rule) for each in self._wrappers))
        if not (paths := self._registrars[language]):
            return []
        if (language, name) not in self._by_name:
            kin = language_of(language).kin
            found = (file for file in self._view.index.naming(name) if file.path in paths)
            self._by_name[language, name] = [file for file in found if language_of(file.content.language).kin == kin]
        return self._by_name[language, name]

    def opposite(self, end: End) -> Iterator[End]:
        by_text = self._written_out(end.system, not end.is_sender)
        keys = [key for key in by_text if keys_meet(key, end.key)] if "*" in end.key else (end.key, "*")
        placed = [*(each for key in keys for each in by_text.get(key, ())), *self._named(end)]
        return (each for file, clue in checked(placed) for each in self._read(file, clue))

    def unknown_topics(self, system: str) -> Iterator[Leftover]:
        """The places that send to a topic whose name could not be worked out. A wrapper's callers stand for it."""
        wrappers = {each.function for each in self._wrappers}
        for file, clue in self._written_out(system, of_senders=True).get("", ()):
            span = clue.found.call.span
            is_topic = isinstance(clue.rule.key, Topic) and clue.rule.key.handed_in(
                FrameworkCall(file, clue.found.call)
            )
            if is_topic and file.symbol_at(span[0]) not in wrappers and not is_generated(file):
                yield Leftover(file, span[0], syntax_of(file).text(span), "unresolved")

    def _written_out(self, system: str, of_senders: bool) -> dict[str, list[Placed]]:
        """The places whose keys are strings, by key. All patterns are under `*`, and unknown keys under none."""
        if (system, of_senders) not in self._by_text:
            files = {file for each in self._rules(system, of_senders, is_name=False) for file in self._files_for(*each)}
            wrappers = (each for each in self._wrappers if each.framework.system == system)
            files.update(self._view.files[path] for each in wrappers for path in self._paths_of(each.rule))
            found: dict[str, list[Placed]] = {}
            for file, clue in self._placed(files, system, of_senders, is_name=False):
                for key in [clue.literal] if clue.literal else {each.key for each in self._read(file, clue)} or [""]:
                    found.setdefault("*" if "*" in key else key, []).append((file, clue))
            self._by_text[system, of_senders] = found
        return self._by_text[system, of_senders]

    def _named(self, end: End) -> Iterable[Placed]:
        """The places whose keys are definitions, in the files that name the key. A sender may name only an heir."""
        described = self._rules(end.system, not end.is_sender, is_name=True)
        paths = frozenset().union(*(self._paths_of(rule) for _, rules in described for rule in rules))
        if not paths:
            return ()
        types = [] if end.is_sender else [each for each in self._view.named(end.key) if each.definition.is_type]
        names = {end.key, *(heir.name for each in types for heir in self._graph.hierarchy.descendants(each))}
        files = {file for name in names for file in self._view.index.naming(name) if file.path in paths}
        files.update(self._view.files[path] for path in self._view.defining[end.key])
        return self._placed(files, end.system, not end.is_sender, is_name=True)

    def _rules(self, system: str, of_senders: bool, is_name: bool) -> list[tuple[Framework, list[Rule]]]:
        return [
            (each, [rule for rule in each.rules if (rule.side == "sends", rule.key.is_name) == (of_senders, is_name)])
            for each in self._catalogue.frameworks
            if each.system == system
        ]

    def _placed(self, files: set[File], system: str, of_senders: bool, is_name: bool) -> Iterator[Placed]:
        for file in checked(sorted(files, key=attrgetter("path"))):
            for clue in self._clues(file, of_senders):
                if clue.framework.system == system and clue.rule.key.is_name == is_name:
                    yield file, clue

    def _clues(self, file: File, of_senders: bool) -> list[Clue]:
        wrappers = [each for each in self._wrappers if (each.rule.side == "sends") == of_senders]
        called = (each for each in wrappers if file.path in self._paths_of(each.rule))
        return [
            *self._catalogue.clues(file, of_senders),
            *(clue for each in called for clue in each.clues_in(self._graph, file)),
        ]

    @lazy
    def _wrappers(self) -> list[Wrapper]:
        brokers = (
            (each, [rule for rule in each.rules if isinstance(rule.key, Topic)]) for each in self._catalogue.frameworks
        )
        files = {file for each in brokers for file in self._files_for(*each)}
        return wrappers_in(self._catalogue, sorted(files, key=attrgetter("path")))

    def _paths_of(self, rule: Rule) -> frozenset[str]:
        if rule not in self._paths:
            self._paths[rule] = frozenset(rule.place.paths(self._view))
        return self._paths[rule]

    def _files_for(self, framework: Framework, rules: Iterable[Rule]) -> list[File]:
        """The files in which any of a framework's rules may apply."""
        hinted = holding_any(self._view, framework.hints) if rules and framework.hints else None
        if hinted is not None and not hinted:
            return []
        paths = frozenset().union(*map(self._paths_of, rules))
        files = map(self._view.files.__getitem__, paths if hinted is None else paths & hinted)
        return [file for file in files if not framework.languages or file.content.language in framework.languages]

    def _read(self, file: File, clue: Clue) -> list[End]:
        framework, rule, found = clue.framework, clue.rule, clue.found
        if (known := self._ends.get(place := (file, rule, found.call.span[0]))) is not None:
            return known
        site = Site(self._graph, file, found)
        keys = [] if is_generated(file) else list(dict.fromkeys(rule.key.read(site)))
        handlers: list[Symbol | None] = [*rule.handler(site)] if keys else []
        around = file.symbol_at(site.call.start) if rule.or_around and not handlers else None
        if around and around.kind in CALLABLE_KINDS:
            handlers, keys = [around], [key.guessed() for key in keys]
        if framework.copies_classes:
            keys = [key._replace(channel=key.channel._replace(service=self._home_of(key, file))) for key in keys]
        where = rule.side, file, site.call.start, site.call.name
        ends = self._ends[place] = [
            End(framework.via, framework.system, key.text, *where, key.handler or symbol, key.channel, key.written)
            for key in keys
            for symbol in handlers or [None]
        ]
        return ends

    def _home_of(self, key: Key, file: File) -> str:
        """The service that declares the key's class."""
        return service_of(self._graph.project, split_id(key.channel.holder)[0] if key.channel.holder else file.path)


def _may_lead_to(symbol: Symbol, names: list[str], file: File, clue: Clue) -> bool:
    """Tells from the text alone, so that an ordinary function beside many handlers has none of them resolved."""
    call, definition = clue.found.call, symbol.definition
    if file is symbol.file:
        is_marked = clue.found.subject >= 0 and clue.found.subject in (symbol.index, definition.parent)
        if is_marked or definition.start <= call.span[0] < definition.end:
            return True
    return not clue.words.isdisjoint(names)
