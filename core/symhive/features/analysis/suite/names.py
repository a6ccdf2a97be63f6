"""The places that may use a definition, a member's name or a key."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import NamedTuple

from symhive.base.allowance import Cache
from symhive.features.analysis.suite.mentions import Form, Mention, Mentions, Role, allowance
from symhive.features.analysis.suite.nodes import (
    ASSUMED,
    BYTES_PER_STEP,
    GUESSED,
    NAMED,
    Below,
    Both,
    Key,
    Member,
    Node,
    Place,
    Step,
)
from symhive.features.analysis.suite.runners import Suite, is_configuration
from symhive.features.analysis.suite.visible import Clue, Visible
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.snapshot.origin import is_test, is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_SELF = ("self", "this", "$this", "cls")


class MemberUses(NamedTuple):
    anywhere: list[Place]
    on_self: Mapping[Symbol, Iterable[Place]]  # by their class. These can mean only a member of a related class
    examples: list[Place]  # two from `anywhere`, outside tests if it has such


class Names:
    """`view.derived(Names)`."""

    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self._mentions, self._suite = view.derived(Mentions), view.derived(Suite)
        self.visible, self._kept = Visible(self._graph), Cache(allowance)
        self.place, self.lookups_of = cache(self._place_at), cache(self._lookups_of)

    def place_of(self, file: File, symbol: Symbol | None) -> Place:
        return self.place(file, symbol.index if symbol else -1)

    def _place_at(self, file: File, index: int) -> Place:
        """A class's fields are set up with it. Of a test file, only what another may borrow has a place of its own."""
        if index < 0:
            return file
        symbol = Symbol(file, index)
        outer, is_in_test_file = symbol.parent, file.path in self._suite.paths
        if outer is not None and outer.kind != "module" and (is_in_test_file or symbol.kind in VALUE_KINDS):
            return self.place(file, outer.index)
        is_one_test = symbol.kind in CALLABLE_KINDS and symbol.name.lower().startswith("test")
        return file if is_in_test_file and is_one_test else symbol

    def uses_of(self, member: Member) -> MemberUses:
        uses: MemberUses | None = self._kept.entries.get(key := ("uses", member))
        if uses is None:
            anywhere: dict[Place, None] = {}
            on_self: dict[Symbol, set[Place]] = {}
            for file, mentions in self.found(member.name, member.kin).items():
                for each in mentions:
                    if each.form is Form.MEMBER and not (member.is_read or each.role is Role.CALLED):
                        continue
                    if each.before in _SELF and (its := _class_around(file, each)):
                        on_self.setdefault(its, set()).add(self.place(file, each.user))
                    elif self.visible.as_member(file, each, member.name):
                        anywhere[self.place(file, each.user)] = None
            examples = sorted(anywhere, key=lambda each: is_test_path(each.path))[:2]
            uses = MemberUses(list(anywhere), on_self, examples)
            self._kept.keep(key, uses, BYTES_PER_STEP * (2 + len(on_self)))
        return uses

    def by_name(self, symbol: Symbol) -> list[Step]:
        found: dict[Node, float] = {}
        kin = language_in(symbol.file).kin
        for file, mention in self._mentions_of(symbol, kin):
            if mention.role is not Role.COMPARED or symbol.kind != "class":
                node, length = self._step_to(file, mention, kin)
                found[node] = min(length, found.get(node, length))
        return [Step(node, length) for node, length in found.items() if node != symbol]

    def _mentions_of(self, symbol: Symbol, kin: str) -> Iterator[tuple[File, Mention]]:
        by_clue = {} if symbol.name == DEFAULT else self._by_clue(symbol.name, kin)
        for clue in self.visible.answered_by(symbol) if by_clue else ():
            yield from by_clue.get(clue, ())
        for alias, paths in self.spellings(symbol).items():
            for file, mentions in self.found(alias, kin).items() if alias not in (symbol.name, DEFAULT) else ():
                if paths is None or file.path in paths:
                    yield from ((file, each) for each in mentions if each.form in (Form.BARE, Form.MEMBER))

    def _by_clue(self, name: str, kin: str) -> Mapping[Clue, Sequence[tuple[File, Mention]]]:
        found: dict[Clue, list[tuple[File, Mention]]] | None = self._kept.entries.get(key := ("clues", name, kin))
        if found is None:
            found = {}
            for file, mentions in self.found(name, kin).items():
                for each in mentions:
                    for clue in self.visible.clues(file, each, name):
                        found.setdefault(clue, []).append((file, each))
            self._kept.keep(key, found, BYTES_PER_STEP * (2 + sum(map(len, found.values()))))
        return found

    def _step_to(self, file: File, mention: Mention, kin: str) -> Step:
        user = self.place(file, mention.user)
        if mention.form in (Form.BARE, Form.MEMBER):
            return Step(user, NAMED)
        if mention.form is Form.QUOTED and mention.before and self._is_unread_setting(user, kin):
            return Step(Below(""), ASSUMED)
        return Step(self.keyed(user, mention.key, kin), GUESSED)

    def keyed(self, user: Place, key: str, kin: str) -> Node:
        """What is loaded by a key is used only where that key is, if it is written anywhere."""
        return Both(user, Key(key, kin)) if key and self.lookups_of(Key(key, kin)) else user

    def _is_unread_setting(self, place: Place, kin: str) -> bool:
        """A setting that no code here reads is a framework's, which may read it in any test."""
        if isinstance(place, File):
            return is_configuration(place.path)
        return (
            place.kind in VALUE_KINDS
            and not is_test(place)
            and not any(
                each.form is not Form.IMPORT and each.user not in (place.index, -1)
                for file, mentions in self.found(place.name, kin).items()
                if not is_test_path(file.path)
                for each in mentions
            )
        )

    def _lookups_of(self, key: Key) -> list[Place]:
        """Another table that only lists the key does not count."""
        places = (
            self.place(file, each.user)
            for file, mentions in self.found(key.name, key.kin).items()
            for each in mentions
            if each.form in (Form.MEMBER, Form.QUOTED) and language_in(file).is_code
        )
        return [each for each in {*places} if isinstance(each, File) or each.kind not in VALUE_KINDS or is_test(each)]

    def spellings(self, symbol: Symbol) -> Mapping[str, Set[str] | None]:
        hooks = language_in(symbol.file).hooks
        if hooks.special_spellings or self._view.renaming[symbol.name]:
            return self._graph.meanings.spellings(symbol)
        return dict.fromkeys([symbol.name, *hooks.respell(symbol, symbol.name)])

    def found(self, name: str, kin: str) -> Mapping[File, Sequence[Mention]]:
        return self._mentions.of(self._view, name, kin) if name else {}


def _class_around(file: File, mention: Mention) -> Symbol | None:
    outer = Symbol(file, mention.user).parent if mention.user >= 0 and mention.form is Form.MEMBER else None
    return outer if outer and outer.kind == "class" else None
