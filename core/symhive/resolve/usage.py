"""What an untyped variable is likely to hold, by what the code around it does with it.

A variable on which `isEmpty`, `getLines` and `push` are called is probably of the one class that has all three. One
that is given `xs.append(Order())` is probably a list of orders. The variable is told by its text, within the function
that declares it or, for a field, within its class.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from symhive.base.text import decode
from symhive.model.facts import Span
from symhive.model.parsed.reading import chain_start, is_name_byte, last_step, receiver_end
from symhive.model.parsed.syntax import call_end
from symhive.model.written_type import LIST, MAP
from symhive.resolve.clues import note_reading
from symhive.resolve.files import files_of, language_in, scopes_of, syntax_of
from symhive.resolve.guesses import implemented, is_several_words
from symhive.resolve.interface import function_bodies
from symhive.resolve.limits import MAX_ITEMS, MAX_LIKELY_TYPES, MAX_NAMESAKES, NEARBY_BYTES
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import NULL, UNKNOWN, Foreign, Instance, Value, Want, doubted, either, is_ours, symbols_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Guesser

_HEAD = re.compile(rb"[$@]*\w+")
_PART = re.compile(rb"[$@\w\x80-\xff]+|\S")
_LOOSE_SPACE = re.compile(rb"\s+(?![$@\w\x80-\xff])|(?<![\w\x80-\xff])\s+")
_NAME = rb"(\w+(?:[?!](?![.=]))?)"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ASSIGNED = re.compile(rb"\s*=(?![=~>])\s*([^\n;]+)")
_ADDED = re.compile(rb"(?:\[[^\]\n]*\] *[|?]*=(?![=~>])| *<<)\s*([^\n;]+)")  # `xs[key] = value` or `xs << value`

# How much it says for a class that it has a member. Evidence of `_ENOUGH` makes a guess.
_COMMON, _PLAIN, _SEVERAL_WORDS, _ENOUGH = 1, 2, 3, 4
_BUILTINS = ("int", "double", "boolean")


class _Use(NamedTuple):
    name: str
    start: int
    then: str  # the member that is read from this one, if any
    is_assigned: bool


def is_vague(value: Value, file: File) -> bool:
    """Whether nothing speaks against its being any of our objects."""
    builtins = (*_BUILTINS, language_in(file).library.string)
    return all(
        each is UNKNOWN
        or each is NULL
        or (isinstance(each, Foreign) and not (each.sure or each.module or each.arguments or each.name in builtins))
        for each in value.options
    )


def is_container(value: Value, file: File) -> bool:
    return isinstance(value, Foreign) and (value.name in (LIST, MAP) or value.name in language_in(file).library.maps)


class Usage(Part):
    resolver: Guesser

    def likely_type(self, file: File, end: int) -> Value | None:
        """The type of the chain that ends here, by its members. `None`: they do not tell."""
        found = _variable_at(file, end)
        return self.resolver.nearest.usage._by_members(file, *found) if found else None

    def assigned(self, file: File, end: int) -> Value | None:
        """What is assigned to the member that ends here, which nothing may declare. `None`: nothing of ours."""
        is_member = last_step(syntax_of(file), end).previous is not None
        found = _variable_at(file, end) if is_member and self.resolver.reach else None
        value = self.resolver.further.usage._assigned_to(file, *found) if found else UNKNOWN
        return None if value is UNKNOWN else value

    def filled(self, file: File, end: int, container: str) -> Value | None:
        """The list or map that ends here, with what is put into it. `None`: nothing of ours is seen to be."""
        found = _variable_at(file, end) if self.resolver.reach else None
        element = self.resolver.further.usage._added_to(file, *found) if found else UNKNOWN
        if element is UNKNOWN:
            return None
        return Foreign(container, (element,) if container == LIST else (UNKNOWN, element), sure=False)

    @remembered(())
    def mixed_into(self, symbol: Symbol) -> tuple[Value, ...]:
        """The objects whose members it is given in its own file, as by `Object.assign(app, methods)`."""
        file, calls, found = symbol.file, self.resolver.calls, list[Value]()
        note_reading(file, symbol.name)
        for name in sorted(language_in(file).library.mixers):
            for call in syntax_of(file).calls_named(name):
                given = calls.arguments(file, call)
                if given and symbol in symbols_of(self.resolver.prover.expressions.of(file, given[0])):
                    found += (doubted(self.resolver.expressions.held(file, each)) for each in given[1:])
        return tuple(found)

    @remembered(UNKNOWN)
    def _assigned_to(self, file: File, variable: bytes, region: Span) -> Value:
        spans = _stored(file, variable, region, _ASSIGNED)
        return _ours_among(self.resolver.expressions.held(file, each) for each in spans[:MAX_ITEMS])

    @remembered(UNKNOWN)
    def _added_to(self, file: File, variable: bytes, region: Span) -> Value:
        syntax, adders = syntax_of(file), language_in(file).library.adders
        added = _stored(file, variable, region, _ADDED)
        for end in _places(file, variable, region):
            for call in syntax.within("call", (end, end + len(b"?->"))):
                if syntax.text(call.span) in adders and receiver_end(syntax, call.span[0]) == end:
                    added += self.resolver.calls.arguments(file, call)[-1:]
        values = [self.resolver.expressions.held(file, span) for span in added[:MAX_ITEMS]]
        wholes = (each for each in self._assigned_to(file, variable, region).options if is_container(each, file))
        return _ours_among([*values, *(self.resolver.libraries.fill("V", each, file) for each in wholes)])

    @remembered(None)
    def _by_members(self, file: File, variable: bytes, region: Span) -> Value | None:
        uses, defining = _uses(file, variable, region), self.view.defining
        neutral = language_in(file).library.root_methods
        uses = [each for each in uses if each.name not in neutral]
        telling = [each.name for each in uses if 0 < len(defining[each.name]) <= MAX_NAMESAKES]
        if not telling or self._suits_a_string(uses, file):
            return None
        rarest = min(telling, key=lambda name: len(defining[name]))
        # Most variables cannot gather enough evidence, and telling so here spares reading each type's members.
        missing = _ENOUGH - _weight_of([(each, bool(each.then)) for each in uses], file)
        if missing > _PLAIN and not defining[decode(variable)]:
            return None
        possible = (each for each in self._having(rarest, file) if _weight_of_name(variable, each) >= missing)
        weights = {each: self._weight(each, file, variable, uses) for each in possible}
        most = max(weights.values(), default=0)
        fitting = [each for each, weight in weights.items() if weight == most >= _ENOUGH]
        ancestors = self.resolver.hierarchy.ancestors
        roots = [each for each in fitting if not any(base in fitting for base in ancestors(Instance(each)))]
        if any(self._only_wraps(each, file, uses) for each in roots):
            return None
        return doubted(either(map(Instance, roots))) if 0 < len(roots) <= MAX_LIKELY_TYPES else None

    def _suits_a_string(self, uses: list[_Use], file: File) -> bool:
        """Where the repository adds methods to strings, those are no sign of a class that has them too."""
        own = [each.name for each in uses if each.name not in language_in(file).library.common_methods]
        return bool(own) and all(map(self.resolver.guesses.on_strings, own))

    def _only_wraps(self, holder: Symbol, file: File, uses: list[_Use]) -> bool:
        """`def close(self): self.socket.close()` is no sign that the socket is of the same class."""
        return all(file.symbol_at(each.start) in self.resolver.members.own(holder, each.name) for each in uses)

    def _having(self, name: str, user: File) -> list[Symbol]:
        """The types that define a member of this name. Those of tests count only in their own file."""
        paths = [path for path in self.view.defining[name] if path == user.path or not is_test_path(path)]
        named = (each for file in files_of(self.view, paths, language_in(user).kin) for each in file.named(name))
        members = implemented([each for each in named if each.kind in ("method", "field")])
        holders = map(self.resolver.members.container_of, members)
        return list(dict.fromkeys(self.resolver.members.principal(each) for each in holders if each))

    def _weight(self, holder: Symbol, file: File, variable: bytes, uses: list[_Use]) -> int:
        """How much speaks for a type. 0: something speaks against it."""
        prover, instance, common = self.resolver.prover, Instance(holder), language_in(file).library.common_methods
        is_open = bool(prover.hierarchy.foreign_ancestors(instance))
        suited, lacking = list[tuple[_Use, bool]](), 0
        for use in uses:
            member = prover.members.ours(instance, use.name, Want.CALL)
            if member is None:
                lacking += not (use.is_assigned or (is_open and use.name not in common))
                continue
            if not self._may_be_called(member, file, use):
                return 0
            goes_on = use.then and prover.members.ours(prover.variables.settle(member), use.then, Want.CALL)
            suited.append((use, bool(goes_on)))
        weight = _weight_of(suited, file)
        if lacking * _ENOUGH * 2 > weight:  # objects do gain a few members from outside
            return 0
        return weight + _weight_of_name(variable, holder)

    def _may_be_called(self, member: Value, file: File, use: _Use) -> bool:
        call = syntax_of(file).calls.get(use.start)
        methods = [each for each in symbols_of(member) if each.kind == "method"]
        if any(each.file is not file and language_in(each.file).visibility(each) == "private" for each in methods):
            return False
        if call is None or not methods or use.is_assigned or not language_in(file).calling.counts_arguments:
            return True
        if call.body or b"*" in syntax_of(file).code[call.span[1] : call_end(call)]:
            return True
        return any(self.resolver.overloads.accepts(each, file, call) for each in methods)


def _variable_at(file: File, end: int) -> tuple[bytes, Span] | None:
    """The chain that ends here, without needless spaces, and the region in which that text means the same."""
    syntax, scopes = syntax_of(file), scopes_of(file)
    start = chain_start(syntax, end)
    if start < 0 or end - start > NEARBY_BYTES or not (head := _HEAD.match(syntax.code, start, end)):
        return None
    name, around = syntax.text(head.span()), list(scopes.at(start).outwards())
    declared = scopes.declared(name)
    home = next((each for each in around if each in declared and declared[each].bindings), None)
    language = language_in(file)
    is_member = name in language.keywords.self_names or (language.calling.calls_without_brackets and name.islower())
    if not (declared or is_member):
        return None  # one of the runtime's globals
    is_own = home is not None and home.index >= 0 and _takes_receiver(Symbol(file, home.index), name)
    if home is None or is_own:
        home = next((each for each in around if each.is_type), scopes.root)
    return _LOOSE_SPACE.sub(b"", syntax.code[start:end]), (home.start, home.end)


def _takes_receiver(function: Symbol, name: str) -> bool:
    scopes, definition = scopes_of(function.file), function.definition
    listed = scopes.parameters_of(definition)
    is_bound = len(scopes.filled_by_arguments(definition)) < len(listed)
    return is_bound and syntax_of(function.file).text(listed[0].span) == name


def _places(file: File, variable: bytes, region: Span) -> Iterator[int]:
    """Where each occurrence of the variable ends."""
    syntax = syntax_of(file)
    around = [each.index for each in scopes_of(file).at(region[0]).outwards() if each.end >= region[1]]
    functions = [syntax.definitions[index].name for index in around if index in function_bodies(file)]
    note_reading(file, functions[0] if functions else decode(variable))  # a local's name may be in many functions
    for start, end in _spelt(syntax.code, variable, region):
        is_whole = not is_name_byte(syntax, start - 1) and not is_name_byte(syntax, end)
        if is_whole and receiver_end(syntax, start) is None and not syntax.prose.covering(start):
            yield end


def _spelt(code: bytes, variable: bytes, region: Span) -> Iterator[Span]:
    """A chain may be spaced or broken over lines in any way. A single word needs no pattern, which costs more."""
    if len(parts := _PART.findall(variable)) > 1:
        yield from (each.span() for each in re.compile(rb"\s*".join(map(re.escape, parts))).finditer(code, *region))
        return
    start = region[0] - 1
    while (start := code.find(variable, start + 1, region[1])) >= 0:
        yield start, start + len(variable)


def _stored(file: File, variable: bytes, region: Span, how: re.Pattern[bytes]) -> list[Span]:
    """The values that follow the variable in this way. One ends with its line, or with a call that starts there."""
    syntax = syntax_of(file)
    lines = (found.span(1) for end in _places(file, variable, region) if (found := how.match(syntax.code, end)))
    return [(start, max([end, *map(call_end, syntax.within("call", (start, end)))])) for start, end in lines]


def _ours_among(values: Iterable[Value]) -> Value:
    return doubted(either(option for each in values for option in each.options if is_ours(option)))


def _uses(file: File, variable: bytes, region: Span) -> list[_Use]:
    """The members that are used on the variable, each once."""
    syntax, found = syntax_of(file), dict[str, _Use]()
    link = rb"\s*(?:%b)\s*%b" % (b"|".join(map(re.escape, syntax.language.notation.separators)), _NAME)
    pattern = re.compile(rb"%b(?:%b)?" % (link, link))
    for end in _places(file, variable, region):
        if use := pattern.match(syntax.code, end):
            name, then = syntax.text(use.span(1)), syntax.text(use.span(2)) if use[2] else ""
            if name not in found or (then and not found[name].then):
                found[name] = _Use(name, use.start(1), then, bool(_ASSIGNED.match(syntax.code, use.end(1))))
    return list(found.values())


def _weight_of(suited: list[tuple[_Use, bool]], file: File) -> int:
    """Of the uses that a type has members for, each with whether that member has the one that is read from it."""
    common = language_in(file).library.common_methods
    own = [use.name for use, _ in suited if use.name not in common]
    usual = min(_COMMON * (len(suited) - len(own)), _PLAIN)  # a list or a string has any number of these
    followed = sum(goes_on for _, goes_on in suited)
    return usual + _PLAIN * followed + sum(_SEVERAL_WORDS if is_several_words(name) else _PLAIN for name in own)


def _weight_of_name(variable: bytes, holder: Symbol) -> int:
    if variable == holder.name.encode():  # an object that is named as those which are made from it
        return _SEVERAL_WORDS
    return _PLAIN * _is_named_after(variable, holder)


def _is_named_after(variable: bytes, holder: Symbol) -> bool:
    """As `parser` and `self.json_parser` are after `BaseParser`."""
    own, its = (_WORD.findall(each)[-1:] for each in (decode(variable), holder.name))
    return bool(own and its) and variable[-1:].isalnum() and own[0].lower() == its[0].lower()
