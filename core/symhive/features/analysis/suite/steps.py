"""What may make a piece of code run: the steps from a change back to the tests.

To leave out a test that would fail is far worse than to name one too many, and in dynamic code the resolver proves
too few calls. So these steps go by names. Two things keep them from leading everywhere. A top-level name counts only
where the imports allow that it is meant (`visible.py`). And a method runs only in a test that reaches both a use of
its name and its class, which is known as rapid type analysis.
"""

import math
import re
from collections.abc import Iterator, Sequence, Set
from functools import cache

from symhive.base.allowance import Cache
from symhive.base.lazy import lazy
from symhive.base.limits import MB
from symhive.features.analysis.suite.files import FileSteps
from symhive.features.analysis.suite.mentions import SUPER, Mentions, allowance
from symhive.features.analysis.suite.names import MemberUses, Names
from symhive.features.analysis.suite.nodes import (
    ASSUMED,
    BYTES_PER_STEP,
    GUESSED,
    LINKED,
    NAMED,
    Below,
    Both,
    Following,
    Key,
    Member,
    Node,
    Place,
    Step,
)
from symhive.features.analysis.suite.runners import Suite
from symhive.features.analysis.unnamed_use import has_foreign_base, has_special_name, is_marked
from symhive.features.analysis.uses import only_points
from symhive.features.links.boundaries import BOUNDARIES
from symhive.features.links.boundary import Boundary
from symhive.features.links.http.boundary import HttpLinks
from symhive.features.links.index import Routes
from symhive.features.links.templates.links import TemplateLinks
from symhive.model.shard import CALLABLE_KINDS, TEST, VALUE_KINDS
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_SOURCE_BYTES = 6 * MB  # that one walk reads
LARGE_SUITE, MOST_TESTS = 20, 0.75  # test files, and a share of them
REDIRECT_LINES = 6  # how soon after a URL is made a redirect is taken to lead there
_CALLS = [each for each in BOUNDARIES if each is not TemplateLinks]
_USED_BY_NAME = re.compile(r"@[\w.]*(?:property|\.setter|\.getter|\.deleter|abstractmethod|[Oo]verride)\b")
_REDIRECT, _FOLLOWS = re.compile(rb"(?i)redirect"), re.compile(rb"(?i)follow|redirects")


class Steps:
    """`view.derived(Steps)`."""

    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self._mentions, self._suite = view.derived(Mentions), view.derived(Suite)
        self._names, self._files, self._kept = view.derived(Names), FileSteps(view), Cache(allowance)
        self._relatives = cache(self._relatives_of)
        self._names_a_field = cache(lambda name: any(each.kind == "field" for each in view.named(name)))

    def of(self, node: Node) -> Sequence[Step]:
        steps: Sequence[Step] | None = self._kept.entries.get(node)
        if steps is None:
            steps = list(self._of(node))
            self._kept.keep(node, steps, BYTES_PER_STEP * (2 + len(steps)))
        return steps

    def last_resort(self, symbol: Symbol) -> Step | None:
        """For a method that no test reaches. Its name may have other uses here, and yet be one that a library calls."""
        holder = self._graph.meanings.container_of(symbol) if symbol.kind == "method" else None
        return Step(holder, GUESSED) if holder and has_foreign_base(self._graph, holder) else None

    def files_for(self, node: Node) -> Set[File]:
        """About those that have to be read for its steps."""
        if isinstance(node, Symbol):
            if self._huge_suite and self._is_routed(node):
                return self._huge_suite
            return self._mentions.files(self._view, node.name, language_in(node.file).kin)
        if isinstance(node, Member | Key):
            return self._mentions.files(self._view, node.name, node.kin)
        return frozenset()

    @lazy
    def _huge_suite(self) -> Set[File]:
        """All tests, if they are too many to read. Any of them may hold a request to a handler."""
        files = {self._view.files[path] for path in self._suite.paths}
        return files if sum(file.content.size for file in files) > MAX_SOURCE_BYTES else frozenset()

    def _is_routed(self, symbol: Symbol) -> bool:
        return symbol.kind == "route" or bool(self._view.derived(Routes).handled_by(symbol))

    def _of(self, node: Node) -> Iterator[Step]:
        match node:
            case Symbol():
                yield from self._of_symbol(node)
            case File():
                yield from self._files.of(node)
            case Member():
                namesakes = math.log(len(self._view.defining[node.name]) or 1)
                yield from (Step(each, NAMED + namesakes) for each in self._names.uses_of(node).anywhere)
            case Key():
                yield from (Step(each, NAMED) for each in self._names.lookups_of(node))
            case Following():
                files = map(self._view.files.__getitem__, self._suite.paths)
                yield from (Step(file, ASSUMED) for file in files if file.content.noted(_follows_redirects))
            case Both(way, condition):
                yield from (Step(way, 0), Step(condition, ASSUMED))

    def _of_symbol(self, symbol: Symbol) -> list[Step]:
        if symbol.path in self._suite.paths:
            return self._names.by_name(symbol)
        if TEST in symbol.definition.tags:
            return []
        is_routed = self._is_routed(symbol)
        linked = [] if symbol.kind in VALUE_KINDS and not is_routed else self._linked(symbol, _CALLS)
        holder = self._graph.meanings.container_of(symbol) if symbol.kind in ("method", "field") else None
        steps = self._of_member(symbol, holder, may_be_hook=not linked) if holder else self._of_other(symbol)
        # The words of templates have been followed. Their links cost more, but know the tags with names of their own.
        if not (steps or linked or is_routed) and symbol.kind in CALLABLE_KINDS:
            steps = self._linked(symbol, [TemplateLinks])
        is_requested = any(each.length == LINKED for each in linked)
        if not is_requested and (is_routed or not steps):  # only a framework calls it
            steps += self._files.by_custom(symbol.file)
        return linked + steps + (self._unsure_requests(symbol) if is_routed else [])

    def _unsure_requests(self, handler: Symbol) -> list[Step]:
        """Those of tests whose URL is not known, or fits several routes."""
        unsure = (each for each in self._view.derived(HttpLinks).unsure(handler) if each.doubt == "request")
        places = (self._names.place_of(each.file, each.source) for each in unsure if is_test_path(each.file.path))
        return [Step(each, ASSUMED) for each in dict.fromkeys(places)]

    def _linked(self, symbol: Symbol, kinds: Sequence[type[Boundary]]) -> list[Step]:
        links = (link for kind in kinds for link in self._view.derived(kind).into(symbol))
        return list(filter(None, map(self._through, links)))

    def _through(self, link: Reference) -> Step | None:
        """A page that links to a view does not run it. A redirect does, in the tests that follow redirects."""
        user = self._names.place_of(link.file, link.source)
        if not only_points(self._view, link):  # the tests of a client seldom have the real server behind it
            is_remote = link.via in ("http", "rpc") and not is_test_path(link.file.path)
            return Step(user, ASSUMED if is_remote else LINKED)
        is_redirect = language_in(link.file).is_code and _REDIRECT.search(
            link.file.content.lines(link.line, link.line + REDIRECT_LINES)
        )
        return Step(Both(user, Following()), GUESSED) if is_redirect else None

    def _of_other(self, symbol: Symbol) -> list[Step]:
        outer, language = symbol.parent, language_in(symbol.file)
        steps = [Step(self._names.place_of(outer.file, outer), NAMED)] if outer and outer.kind != "module" else []
        if outer and outer.kind in CALLABLE_KINDS:
            return steps
        if symbol.kind == "method":  # of an object, or added to a type from outside
            return [*steps, Step(Member(symbol.name, language.kin, is_read=True), 0)]
        steps += self._names.by_name(symbol)
        if _is_default_export(symbol):
            steps += self._files.takers_of(symbol.file)
        if symbol.definition.is_type and not is_test_path(symbol.path) and self._is_in_most_tests(steps):
            return [*(each for each in steps if _is_in_tests(each.node)), Step(Below(""), ASSUMED)]
        if symbol.definition.is_type and language.typing.is_typed:
            is_injected = symbol.decorators or not steps or any(map(self._is_start_up, steps))
            bases = self._graph.hierarchy.supertypes(symbol) if is_injected else ()
            steps += [Step(each, GUESSED) for each in bases]  # a container hands it out as its base
        return steps

    def _is_in_most_tests(self, steps: list[Step]) -> bool:
        """Whether they use a class themselves or by a fixture. Its other uses are then many, and would spare few."""
        if len(self._suite.paths) < LARGE_SUITE:
            return False
        reached = [each.node for each in steps if _is_in_tests(each.node)]
        seen = set(reached)
        for node in reached:
            is_test_file = isinstance(node, File | Symbol) and node.path in self._suite.paths
            further = [] if is_test_file else [each.node for each in self.of(node) if _is_in_tests(each.node)]
            reached += [each for each in further if each not in seen]
            seen.update(further)
        paths = {each.path for each in seen if isinstance(each, File | Symbol)}
        return len(paths & self._suite.paths) > MOST_TESTS * len(self._suite.paths)

    def _is_start_up(self, step: Step) -> bool:
        node = step.node
        is_main = isinstance(node, Symbol) and node.name.lower() in ("main", "configureservices")
        return is_main or (isinstance(node, File) and not is_test_path(node.path))

    def _of_member(self, member: Symbol, holder: Symbol, may_be_hook: bool) -> list[Step]:
        if member.kind == "field" or "constructor" in member.definition.tags:
            return [Step(holder, 0)]
        if re.fullmatch(r"__\w+__", member.name) or not member.name.strip("#?!=").isidentifier():
            return [Step(holder, NAMED)]  # the language calls it
        kin, is_read = language_in(member.file).kin, self._may_be_read(member)
        names = [Member(name, kin, is_read) for name in self._names.spellings(member)]
        uses = [self._names.uses_of(each) for each in names]
        own = [user for each in uses for user in self._own_users(each, holder)]
        steps = [*(Step(Both(each, holder), 0) for each in names), *(Step(Both(each, holder), NAMED) for each in own)]
        users = [*own, *(user for each in uses for user in each.examples)]
        if may_be_hook and self._is_hook(member, holder, users):
            steps.append(Step(holder, NAMED))
        return steps

    def _may_be_read(self, method: Symbol) -> bool:
        """Whether `a.name` without a call may mean it. Where a field has the same name, it means that."""
        is_property = method.decorators or not {"get", "set"}.isdisjoint(method.modifiers)
        return bool(is_property) or not self._names_a_field(method.name)

    def _own_users(self, uses: MemberUses, holder: Symbol) -> list[Place]:
        classes = [holder] if uses.on_self.keys() <= {holder} else self._relatives(holder)
        return [user for each in classes for user in uses.on_self.get(each, ())]

    def _relatives_of(self, holder: Symbol) -> set[Symbol]:
        """The classes that are parts of one object with it."""
        hierarchy = self._graph.hierarchy
        heirs = [holder, *hierarchy.descendants(holder)]
        above = (each for heir in heirs for each in hierarchy.ancestors(Instance(heir)))
        return {part for each in (*heirs, *above) for part in self._graph.meanings.same_as(each)}

    def _is_hook(self, method: Symbol, holder: Symbol, users: list[Place]) -> bool:
        """Whether a library may call it on any object of its class."""
        if has_special_name(method, method.name):
            return True
        if not users or (is_marked(method) and not _USED_BY_NAME.search(method.decorators)):
            return True
        if any(not is_test_path(each.path) and each != method for each in users):
            own = self._names.found(method.name, language_in(method.file).kin).get(method.file, ())
            if not any(each.before == SUPER and each.user == method.index for each in own):
                return False
            if self._graph.hierarchy.overridden(method):
                return False
        return has_foreign_base(self._graph, holder)


def _is_default_export(symbol: Symbol) -> bool:
    if symbol.parent or not language_in(symbol.file).importing.marks_exports:
        return False
    exports = syntax_of(symbol.file).imports
    return symbol.name == DEFAULT or any((each.name, each.alias) == (symbol.name, DEFAULT) for each in exports)


def _is_in_tests(node: Node) -> bool:
    return isinstance(node, File | Symbol) and is_test_path(node.path)


def _follows_redirects(content: Content) -> bool:
    return _FOLLOWS.search(content.source) is not None
