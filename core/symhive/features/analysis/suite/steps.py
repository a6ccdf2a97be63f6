"""What may make a piece of code run: the steps from a change back to the tests.

To leave out a test that would fail is far worse than to name one too many, and in dynamic code the resolver proves
too few calls. So these steps go by names. Two things keep them from leading everywhere. A top-level name counts only
where the imports allow that it is meant (`visible.py`). And a method runs only in a test that reaches both a use of
its name and its class, which is known as rapid type analysis.
"""

import math
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from symhive.base.allowance import Cache
from symhive.features.analysis.suite.mentions import SUPER, Form, Mention, Mentions, Role, allowance
from symhive.features.analysis.suite.runners import Suite, is_configuration, is_setup_file
from symhive.features.analysis.suite.visible import Clue, Visible
from symhive.features.analysis.unnamed_use import has_foreign_base, has_special_name, is_marked
from symhive.features.analysis.uses import only_points
from symhive.features.links.boundaries import BOUNDARIES
from symhive.features.links.boundary import Boundary
from symhive.features.links.index import Routes
from symhive.features.links.templates.links import TemplateLinks
from symhive.model.shard import CALLABLE_KINDS, TEST, VALUE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of, nearest
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance
from symhive.snapshot.components import name_of_file
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_test, is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

# How long each kind of step is. The nearer a test, the likelier.
LINKED, NAMED, GUESSED, ASSUMED = 0.7, 1.0, 3.0, 8.0
LARGE_SUITE, MOST_TESTS = 20, 0.75  # test files, and a share of them
REDIRECT_LINES = 6  # how soon after a URL is made a redirect is taken to lead there
_BYTES_PER_STEP = 150
_CALLS = [each for each in BOUNDARIES if each is not TemplateLinks]
_SELF = ("self", "this", "$this", "cls")
_USED_BY_NAME = re.compile(r"@[\w.]*(?:property|\.setter|\.getter|\.deleter|abstractmethod|[Oo]verride)\b")
_REDIRECT, _FOLLOWS = re.compile(rb"(?i)redirect"), re.compile(rb"(?i)follow|redirects")

# A symbol is a function that runs, or a type or variable that is used. A file stands for its top-level code, for a
# template, or for all that a test file runs.
Place = Symbol | File


class Member(Struct, frozen=True, gc=False):
    """Any use of a member of this name. All the namesakes share its steps."""

    name: str
    kin: str
    is_read: bool  # a use that does not call it counts too


class Key(Struct, frozen=True, gc=False):
    """Any code that may look this key up."""

    name: str
    kin: str


class Following(Struct, frozen=True, gc=False):
    """The tests that follow redirects."""


class Below(Struct, frozen=True, gc=False):
    """Every test in and below a folder."""

    folder: str


class Both(Struct, frozen=True, gc=False):
    """A test reaches this only if it reaches both. Every other node needs only one of its steps."""

    way: Place | Member
    condition: Symbol | Key | Following


Node = Place | Member | Key | Following | Below | Both


class Step(NamedTuple):
    node: Node
    length: float


class _MemberUses(NamedTuple):
    anywhere: list[Place]
    on_self: Mapping[Symbol, Iterable[Place]]  # by their class. These can mean only a member of a related class
    examples: list[Place]  # two from `anywhere`, outside tests if it has such


class Steps:
    """`view.derived(Steps)`."""

    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self._mentions, self._suite = view.derived(Mentions), view.derived(Suite)
        self._visible, self._kept = Visible(self._graph), Cache(allowance)
        self._place, self._relatives = cache(self._place_at), cache(self._relatives_of)
        self._names_a_field = cache(lambda name: any(each.kind == "field" for each in view.named(name)))

    def of(self, node: Node) -> Sequence[Step]:
        steps: Sequence[Step] | None = self._kept.entries.get(node)
        if steps is None:
            steps = list(self._of(node))
            self._kept.keep(node, steps, _BYTES_PER_STEP * (2 + len(steps)))
        return steps

    def last_resort(self, symbol: Symbol) -> Step | None:
        """For a method that no test reaches. Its name may have other uses here, and yet be one that a library calls."""
        holder = self._graph.meanings.container_of(symbol) if symbol.kind == "method" else None
        return Step(holder, GUESSED) if holder and has_foreign_base(self._graph, holder) else None

    def files_for(self, node: Node) -> Set[File]:
        """About those that have to be read for its steps."""
        if isinstance(node, Symbol):
            return self._mentions.files(self._view, node.name, language_in(node.file).kin)
        if isinstance(node, Member | Key):
            return self._mentions.files(self._view, node.name, node.kin)
        return frozenset()

    def place_of(self, file: File, symbol: Symbol | None) -> Place:
        return self._place(file, symbol.index if symbol else -1)

    def _place_at(self, file: File, index: int) -> Place:
        """A class's fields are set up with it. Of a test file, only what another may borrow has a place of its own."""
        if index < 0:
            return file
        symbol = Symbol(file, index)
        outer, is_in_test_file = symbol.parent, file.path in self._suite.paths
        if outer is not None and outer.kind != "module" and (is_in_test_file or symbol.kind in VALUE_KINDS):
            return self._place(file, outer.index)
        is_one_test = symbol.kind in CALLABLE_KINDS and symbol.name.lower().startswith("test")
        return file if is_in_test_file and is_one_test else symbol

    def _of(self, node: Node) -> Iterator[Step]:
        match node:
            case Symbol():
                yield from self._of_symbol(node)
            case File():
                yield from self._of_file(node)
            case Member():
                namesakes = math.log(len(self._view.defining[node.name]) or 1)
                yield from (Step(each, NAMED + namesakes) for each in self._uses_of(node).anywhere)
            case Key():
                yield from (Step(each, NAMED) for each in self._lookups_of(node))
            case Following():
                files = map(self._view.files.__getitem__, self._suite.paths)
                yield from (Step(file, ASSUMED) for file in files if file.content.derived(_follows_redirects))
            case Both(way, condition):
                yield from (Step(way, 0), Step(condition, ASSUMED))

    def _of_symbol(self, symbol: Symbol) -> list[Step]:
        if symbol.path in self._suite.paths:
            return self._by_name(symbol)
        if TEST in symbol.definition.tags:
            return []
        is_routed = symbol.kind == "route" or bool(self._view.derived(Routes).handled_by(symbol))
        linked = [] if symbol.kind in VALUE_KINDS and not is_routed else self._linked(symbol, _CALLS)
        holder = self._graph.meanings.container_of(symbol) if symbol.kind in ("method", "field") else None
        steps = self._of_member(symbol, holder, may_be_hook=not linked) if holder else self._of_other(symbol)
        # The words of templates have been followed. Their links cost more, but know the tags with names of their own.
        if not (steps or linked or is_routed) and symbol.kind in CALLABLE_KINDS:
            steps = self._linked(symbol, [TemplateLinks])
        is_requested = any(each.length == LINKED for each in linked)
        if not is_requested and (is_routed or not steps):  # only a framework calls it
            steps += self._by_custom(symbol.file)
        return linked + steps

    def _linked(self, symbol: Symbol, kinds: Sequence[type[Boundary]]) -> list[Step]:
        links = (link for kind in kinds for link in self._view.derived(kind).into(symbol))
        return list(filter(None, map(self._through, links)))

    def _through(self, link: Reference) -> Step | None:
        """A page that links to a view does not run it. A redirect does, in the tests that follow redirects."""
        user = self.place_of(link.file, link.source)
        if not only_points(self._view, link):  # the tests of a client seldom have the real server behind it
            is_remote = link.via in ("http", "rpc") and not is_test_path(link.file.path)
            return Step(user, ASSUMED if is_remote else LINKED)
        is_redirect = language_in(link.file).is_code and _REDIRECT.search(
            link.file.content.lines(link.line, link.line + REDIRECT_LINES)
        )
        return Step(Both(user, Following()), GUESSED) if is_redirect else None

    def _by_custom(self, file: File) -> list[Step]:
        if is_setup_file(file.path):
            return [Step(Below(folder_of(file.path)), GUESSED)]
        named = nearest(self._suite.named_after(name_of_file(file.path)), file.path)
        return [Step(self._view.files[path], GUESSED) for path in named]

    def _of_other(self, symbol: Symbol) -> list[Step]:
        outer, language = symbol.parent, language_in(symbol.file)
        steps = [Step(self.place_of(outer.file, outer), NAMED)] if outer and outer.kind != "module" else []
        if outer and outer.kind in CALLABLE_KINDS:
            return steps
        if symbol.kind == "method":  # of an object, or added to a type from outside
            return [*steps, Step(Member(symbol.name, language.kin, is_read=True), 0)]
        steps += self._by_name(symbol)
        if symbol.definition.is_type and not is_test_path(symbol.path) and self._is_in_most_tests(steps):
            return [*(each for each in steps if _is_in_tests(each.node)), Step(Below(""), ASSUMED)]
        if symbol.definition.is_type and language.typing.is_typed:
            bases = self._graph.hierarchy.supertypes(symbol)
            is_injected = symbol.decorators or not steps or any(map(self._is_start_up, steps))
            steps += [Step(each, GUESSED) for each in bases if is_injected]  # a container hands it out as its base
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
        names = [Member(name, kin, is_read) for name in self._spellings(member)]
        uses = [self._uses_of(each) for each in names]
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

    def _own_users(self, uses: _MemberUses, holder: Symbol) -> list[Place]:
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
            own = self._found(method.name, language_in(method.file).kin).get(method.file, ())
            if not any(each.before == SUPER and each.user == method.index for each in own):
                return False
            if self._graph.hierarchy.overridden(method):
                return False
        return has_foreign_base(self._graph, holder)

    def _uses_of(self, member: Member) -> _MemberUses:
        uses: _MemberUses | None = self._kept.entries.get(key := ("uses", member))
        if uses is None:
            anywhere: dict[Place, None] = {}
            on_self: dict[Symbol, set[Place]] = {}
            for file, mentions in self._found(member.name, member.kin).items():
                for each in mentions:
                    if each.form is Form.MEMBER and not (member.is_read or each.role is Role.CALLED):
                        continue
                    if each.before in _SELF and (its := _class_around(file, each)):
                        on_self.setdefault(its, set()).add(self._place(file, each.user))
                    elif self._visible.as_member(file, each, member.name):
                        anywhere[self._place(file, each.user)] = None
            examples = sorted(anywhere, key=lambda each: is_test_path(each.path))[:2]
            uses = _MemberUses(list(anywhere), on_self, examples)
            self._kept.keep(key, uses, _BYTES_PER_STEP * (2 + len(on_self)))
        return uses

    def _by_name(self, symbol: Symbol) -> list[Step]:
        found: dict[Node, float] = {}
        kin = language_in(symbol.file).kin
        for file, mention in self._mentions_of(symbol, kin):
            if mention.role is not Role.COMPARED or symbol.kind != "class":
                node, length = self._step_to(file, mention, kin)
                found[node] = min(length, found.get(node, length))
        return [Step(node, length) for node, length in found.items() if node != symbol]

    def _mentions_of(self, symbol: Symbol, kin: str) -> Iterator[tuple[File, Mention]]:
        by_clue = self._by_clue(symbol.name, kin)
        for clue in self._visible.answered_by(symbol) if by_clue else ():
            yield from by_clue.get(clue, ())
        for alias, paths in self._spellings(symbol).items():
            for file, mentions in self._found(alias, kin).items() if alias != symbol.name else ():
                if paths is None or file.path in paths:
                    yield from ((file, each) for each in mentions if each.form in (Form.BARE, Form.MEMBER))

    def _by_clue(self, name: str, kin: str) -> Mapping[Clue, Sequence[tuple[File, Mention]]]:
        found: dict[Clue, list[tuple[File, Mention]]] | None = self._kept.entries.get(key := ("clues", name, kin))
        if found is None:
            found = {}
            for file, mentions in self._found(name, kin).items():
                for each in mentions:
                    for clue in self._visible.clues(file, each, name):
                        found.setdefault(clue, []).append((file, each))
            self._kept.keep(key, found, _BYTES_PER_STEP * (2 + sum(map(len, found.values()))))
        return found

    def _step_to(self, file: File, mention: Mention, kin: str) -> Step:
        user = self._place(file, mention.user)
        if mention.form in (Form.BARE, Form.MEMBER):
            return Step(user, NAMED)
        if mention.form is Form.QUOTED and mention.before and self._is_unread_setting(user, kin):
            return Step(Below(""), ASSUMED)
        return Step(self._keyed(user, mention.key, kin), GUESSED)

    def _keyed(self, user: Place, key: str, kin: str) -> Node:
        """What is loaded by a key is used only where that key is, if it is written anywhere."""
        return Both(user, Key(key, kin)) if key and self.of(Key(key, kin)) else user

    def _is_unread_setting(self, place: Place, kin: str) -> bool:
        """A setting that no code here reads is a framework's, which may read it in any test."""
        if isinstance(place, File):
            return is_configuration(place.path)
        return (
            place.kind in VALUE_KINDS
            and not is_test(place)
            and not any(
                each.form is not Form.IMPORT and each.user not in (place.index, -1)
                for file, mentions in self._found(place.name, kin).items()
                if not is_test_path(file.path)
                for each in mentions
            )
        )

    def _lookups_of(self, key: Key) -> list[Place]:
        """Another table that only lists the key does not count."""
        places = (
            self._place(file, each.user)
            for file, mentions in self._found(key.name, key.kin).items()
            for each in mentions
            if each.form in (Form.MEMBER, Form.QUOTED) and language_in(file).is_code
        )
        return [each for each in {*places} if isinstance(each, File) or each.kind not in VALUE_KINDS or is_test(each)]

    def _of_file(self, file: File) -> list[Step]:
        if file.path in self._suite.paths:
            return []
        steps = self._loaders_of(file) if language_in(file).is_code else self._readers_of(file)
        return steps + self._by_custom(file)

    def _loaders_of(self, file: File) -> list[Step]:
        """The tests that import a file, or name it as they would a command."""
        return [
            Step(user, GUESSED)
            for user, mentions in self._found(name_of_file(file.path), language_in(file).kin).items()
            if is_test_path(user.path) and any(self._loads(user, each, file) for each in mentions)
        ]

    def _loads(self, user: File, mention: Mention, file: File) -> bool:
        if mention.form is Form.IMPORT:
            return file.path in (self._visible.homes(user, mention.imported) or ())
        return mention.form is Form.QUOTED and not mention.before

    def _readers_of(self, file: File) -> list[Step]:
        """The code and templates that name a file, or else that make up names in its folder."""
        folder, name = posixpath.split(file.path)
        stem, folder = name.partition(".")[0], posixpath.basename(folder)
        named = [
            Step(self._place(user, each.user), NAMED)
            for user, mentions in self._found(stem, "").items()
            for each in mentions
            if each.form in (Form.QUOTED, Form.TEMPLATE) and f"/{file.path}".endswith(f"/{each.before}{name}")
            if f"{each.before}{name}".encode() in user.content.source
        ]
        if named:
            return named
        made_up = re.compile(rf"""["'`/]{re.escape(folder)}/[^"'`\s]*(?:[{{%$]|["'] *\+)""".encode())
        key = re.split("[-_]", stem)[0]
        return [
            Step(self._keyed(self._place(user, each.user), key, language_in(user).kin), GUESSED)
            for user, mentions in self._found(folder, "").items()
            if made_up.search(user.content.source)
            for each in mentions
            if each.form is Form.QUOTED
        ]

    def _spellings(self, symbol: Symbol) -> Mapping[str, Set[str] | None]:
        hooks = language_in(symbol.file).hooks
        if hooks.special_spellings or self._view.renaming[symbol.name]:
            return self._graph.meanings.spellings(symbol)
        return dict.fromkeys([symbol.name, *hooks.respell(symbol, symbol.name)])

    def _found(self, name: str, kin: str) -> Mapping[File, Sequence[Mention]]:
        return self._mentions.of(self._view, name, kin) if name else {}


def _is_in_tests(node: Node) -> bool:
    return isinstance(node, File | Symbol) and is_test_path(node.path)


def _class_around(file: File, mention: Mention) -> Symbol | None:
    outer = Symbol(file, mention.user).parent if mention.user >= 0 and mention.form is Form.MEMBER else None
    return outer if outer and outer.kind == "class" else None


def _follows_redirects(content: Content) -> bool:
    return _FOLLOWS.search(content.source) is not None
