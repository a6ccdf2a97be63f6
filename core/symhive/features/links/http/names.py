"""What a name stands for while a URL is worked out: a variable, a member or a definition."""

import re
from collections.abc import Callable
from itertools import pairwise

from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.inference import Inference
from symhive.features.links.http.reading import entries
from symhive.features.links.http.request import HOLE, PARAMETER, hole, spelled_part
from symhive.features.links.http.things import (
    UNCALLED,
    UNKNOWN,
    Expression,
    Frame,
    Function,
    Ours,
    Outside,
    Record,
    Thing,
    Things,
    merged,
)
from symhive.features.links.http.variables import Variables, is_own, is_this
from symhive.features.links.http.work import Work
from symhive.model.parsed.reading import Form, chain_start, last_step, receiver_end
from symhive.model.parsed.syntax import call_end, holds
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import header_of, language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import NULL, Foreign, InlineType, Instance, Lambda, Named, Value, Want
from symhive.snapshot.symbol import File, Symbol

MAX_SPREAD = 50  # objects that are looked into for one key

_RECORD_KEY = re.compile(r"[iI]d|ID|pk|uuid|slug|\w+_id")
_NOTHING = frozenset({"undefined", "None", "null", "nil"})


class Names:
    """The resolver says which definition a name means. Its value comes from the two functions that are passed in."""

    def __init__(
        self,
        graph: Graph,
        work: Work,
        of: Callable[[Expression | None], Things],
        returned: Callable[[Function], Things],
    ) -> None:
        self._meanings, self._work, self._of, self._returned = graph.meanings, work, of, returned
        self._variables = Variables(of, self.member)
        self._inference = graph.view.derived(Inference)

    def receiver(self, place: Expression) -> Things | None:
        """What the name that is written here is read from. `None`: it stands alone."""
        syntax = syntax_of(place.file)
        end = receiver_end(syntax, place.span[0])
        if not end or end < 0:
            return None
        start = chain_start(syntax, end)
        if last_step(syntax, end).form is Form.STRING or syntax.code[start] in b"\"'`":
            start = _string_start(place.file, end)
        if not 0 <= start < end:
            return UNKNOWN
        found = self._of(place.at((start, end)))
        is_unknown = all(isinstance(each, str) and not spelled_part(each) for each in found)
        if is_unknown or all(isinstance(each, Outside) for each in found):  # a library may hand back one of ours
            typed = self.typed(place.at((start, end)))
            typed = tuple(each for each in typed if isinstance(each, Ours) or (is_unknown and typed != UNKNOWN))
            return found if all(map(_is_plain_data, typed)) else typed
        return found

    def is_read_from_container(self, place: Expression) -> bool:
        """In typed code, whether the name's receiver is a list, a map or the like. A type costs less than a value."""
        file, syntax = place.file, syntax_of(place.file)
        end = receiver_end(syntax, place.span[0]) if language_in(file).typing.is_typed else None
        if not end or not 0 <= (start := chain_start(syntax, end)) < end:
            return False
        value = self._type_of(place.at((start, end)))
        return isinstance(value, Foreign) and (bool(value.arguments) or value.name in language_in(file).library.maps)

    def named(self, place: Expression, want: Want = Want.VALUE) -> Things:
        """What the name that is written here stands for, after whatever receiver it has."""
        syntax = syntax_of(place.file)
        name = syntax.text(place.span)
        if want is Want.VALUE and _RECORD_KEY.fullmatch(name) and receiver_end(syntax, place.span[0]):
            return (hole(name),)  # it only fills a route's parameter, so where it comes from is not worth the work
        if (receivers := self.receiver(place)) is not None:
            return merged(self.member(each, name, want, place) for each in receivers)
        if name in _NOTHING:
            return ()
        if is_this(place.file, place.span):
            if place.frame.this:
                return (place.frame.this,)
            return self._things(self._meanings.held(place.file, place.span), place.frame) or UNKNOWN
        if (local := self._variables.local(place, name)) is not None:
            return local
        self._work.basis.names.update([name, *(each.name for each in syntax.imports if each.alias == name)])
        return self._things(self._meanings.denoted(place.file, place.span, want), place.frame, place) or (hole(name),)

    def member(self, holder: Thing, name: str, want: Want = Want.VALUE, use: Expression | None = None) -> Things:
        match holder:
            case Record(brackets):
                return self._entry(brackets, name, want, set())
            case Outside(origin, bases):
                return (Outside(f"{origin}.{name}", bases),)
            case Ours():
                return self._our_member(holder, name, want, use)
        if isinstance(holder, str) and want is Want.VALUE and "/" in spelled_part(holder):  # a URL as an object
            return (holder,) if name in ("href", "pathname", "path", "value") else ()
        unknown = HOLE.fullmatch(holder) if isinstance(holder, str) else None
        return (hole(f"{unknown[1]}.{name}".replace("@.", "@").lstrip("….") if unknown else name),)

    def _our_member(self, holder: Ours, name: str, want: Want, use: Expression | None) -> Things:
        value, frame = holder
        if given := frame.arguments.get((name, -1)):
            return self._of(given)
        self._work.basis.names.add(name)
        self._note_lineage(value)
        this = holder if isinstance(value, Instance) else None
        own = value if isinstance(value, Instance) and use and is_own(use) else None  # as in `this.name`
        if own and want is Want.VALUE:
            frame = self._with_base_arguments(own, frame)
        member = self._meanings.member(value, name, want)
        found = self._things(member, self._work.shared(Frame(frame.arguments, this)), use)
        is_unset = want is Want.VALUE and found in ((), ("",), (hole(name),))
        is_abstract = want is Want.CALL and found and all(map(_is_abstract, found))
        if own and (is_unset or is_abstract):
            found = self._in_heirs(own, name, frame) or found
        return found or (hole(name),)

    def _note_lineage(self, value: Value) -> None:
        """Which member a name means depends on every base of the class."""
        if isinstance(value, Instance):
            for each in (value, *self._meanings.ancestry(value)):
                if isinstance(each, Instance | Foreign):
                    self._work.basis.names.add(each.symbol.name if isinstance(each, Instance) else each.name)

    def constructor(self, instance: Instance) -> Function | None:
        self._note_lineage(instance)
        self._work.basis.names.update(syntax_of(instance.symbol.file).language.keywords.constructor_names)
        found = merged(self.defined(each, UNCALLED) for each in self._meanings.all_constructors(instance)[:1])
        return next((each for each in found if isinstance(each, Function)), None)

    def _with_base_arguments(self, instance: Instance, frame: Frame) -> Frame:
        """Adds what each constructor passes to its base's, as in `super("/users")`."""
        lineage = [instance, *(each for each in self._meanings.ancestry(instance) if isinstance(each, Instance))]
        constructors = list(dict.fromkeys(filter(None, map(self.constructor, lineage)))) if len(lineage) > 1 else []
        for own, inherited in pairwise(constructors):
            syntax = syntax_of(own.body.file)
            words = syntax.language.keywords.super_names | syntax.language.keywords.constructor_names
            calls = [each for each in syntax.within("call", own.body.span) if syntax.text(each.span) in words]
            if call := max(calls, key=call_end, default=None):
                arguments = Arguments(own.body._replace(frame=frame), call)
                frame = arguments.passed_to(inherited._replace(body=inherited.body._replace(frame=frame)))
        return frame

    def _in_heirs(self, base: Instance, name: str, frame: Frame) -> Things:
        """What the subclasses give a field that their base leaves open."""
        heirs = self._meanings.descendants(base.symbol)
        self._work.basis.places.update((each.path, name) for each in heirs)
        fields = [(heir, each) for heir in heirs for each in self._meanings.own_members(heir, name)]
        frames = {heir: self._work.shared(Frame(frame.arguments, Ours(Instance(heir)))) for heir, _ in fields}
        return merged(self.defined(each, frames[heir]) for heir, each in fields)

    def _entry(self, brackets: Expression, name: str, want: Want, seen: set[Expression]) -> Things:
        """The last entry with the key. An unknown object that is spread over it may have one too."""
        if brackets in seen or len(seen) > MAX_SPREAD:  # objects may be spread into each other
            return ()
        seen.add(brackets)
        syntax = syntax_of(brackets.file)
        unknown: Things = ()
        for key, span in reversed(entries(syntax, brackets.span)):
            if key == name or (not key and syntax.code[span[0] : span[1]] == name.encode()):
                return merged([self._of(brackets.at(span)), (each for each in unknown if PARAMETER not in str(each))])
            if syntax.code.startswith((b"...", b"**"), span[0]):
                spread = self._of(brackets.at(span))
                records = (each.brackets for each in spread if isinstance(each, Record))
                if known := merged(self._entry(each, name, want, seen) for each in records):
                    return known
                unknown += merged(self.member(each, name) for each in spread if isinstance(each, str | Outside))
        methods = [each for each in brackets.file.named(name) if holds(brackets.span, each.definition.start)]
        return self.defined(methods[0], brackets.frame) if methods and methods[0].kind == "method" else unknown

    def typed(self, place: Expression) -> Things:
        """Where no value is known, its type may still be."""
        return self._things(self._type_of(place), UNCALLED) or UNKNOWN

    def _type_of(self, place: Expression) -> Value:
        value = self._inference.held(place.file, place.span)
        self._work.basis.note_type(place.file, place.span, value)
        return value

    def _things(self, value: Value, frame: Frame, use: Expression | None = None) -> Things:
        found: list[Things] = []
        for each in value.options:
            if isinstance(each, Named):
                found += [self.defined(symbol, frame, use) for symbol in each.symbols]
            elif isinstance(each, Foreign):
                found.append((Outside(_origin(each)),) if each.name and each is not NULL else ())
            elif isinstance(each, Lambda):
                found.append(self._of(Expression(each.file, each.span, frame)))
            elif type(each) is not Value:
                found.append((Ours(each, frame),))
        return merged(found)

    def defined(self, symbol: Symbol, frame: Frame, use: Expression | None = None) -> Things:
        definition, header = symbol.definition, header_of(symbol)
        self._work.basis.places.add((symbol.path, symbol.name))
        self._work.basis.names.add(symbol.name)
        if symbol.kind in VALUE_KINDS:
            return self._variables.defined(symbol, frame, use)
        if symbol.kind not in CALLABLE_KINDS:
            return (Ours(Named((symbol,))),)
        body = Expression(symbol.file, header.body or (definition.body_start, definition.end), frame)
        function = Function(body, tuple(scopes_of(symbol.file).filled_by_arguments(definition)))
        return self._returned(function) if "property" in definition.tags else (function,)


def _is_abstract(thing: Thing) -> bool:
    return isinstance(thing, Function) and thing.body.span[0] >= thing.body.span[1]


def _origin(value: Foreign) -> str:
    if value.subject:
        return f"{_origin(value.subject)}.{value.name}"
    module = re.sub(r"\\|::", ".", value.module)
    return module if re.split(r"[./]", module)[-1] == value.name else f"{module}.{value.name}".lstrip(".")


def _is_plain_data(thing: Thing) -> bool:
    """The type of a text or an options object says less than the name of the parameter that holds it."""
    if isinstance(thing, Ours):
        return isinstance(thing.value, InlineType)
    return isinstance(thing, Outside) and thing.origin.lower() in ("str", "string", "any", "object", "dict")


def _string_start(file: File, end: int) -> int:
    """Where the literal begins that a chain such as `"/a/{}".format(b).strip()` starts with."""
    syntax = syntax_of(file)
    while (step := last_step(syntax, end)).previous:
        end = step.previous
    text = syntax.prose.covering(end - 2)
    return -1 if text is None else text[0] - (text[1] < end)
