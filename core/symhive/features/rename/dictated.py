"""Names that the language or a library dictates, and that a rename must leave."""

import re
from collections.abc import Iterator

from symhive.base.errors import InvalidError
from symhive.features.rename.family import related_types
from symhive.features.rename.places import is_in_anonymous_class, occurrences
from symhive.model.parsed.reading import chain_start, receiver_end
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.edit_rules import edit_rules, says_it_overrides
from symhive.resolve.files import header_of, language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance
from symhive.snapshot.symbol import Symbol

_SPECIAL = re.compile(r"__\w+__|default")
_EVENT_HANDLER = re.compile(r"on[a-z]+")


def check_not_special(symbol: Symbol) -> None:
    """Needs no family, which for a name such as `__init__` is most of the repository."""
    if edit_rules(symbol.file.content.language).is_special(symbol) or _SPECIAL.fullmatch(symbol.name):
        raise _dictated_by_language(symbol)


def _dictated_by_language(symbol: Symbol) -> InvalidError:
    return InvalidError(f"{language_in(symbol.file).name} gives the name {symbol.name} its meaning, so it must stay.")


def check_owned(graph: Graph, family: list[Symbol]) -> Iterator[str]:
    """Refuses a name that is known to be dictated, and yields a warning where it may be."""
    symbol, language = family[0], language_in(family[0].file)
    rules = edit_rules(language.name)
    if all("constructor" in each.definition.tags for each in family):
        raise _dictated_by_language(symbol)
    if all(map(is_in_anonymous_class, family)):
        if says_it_overrides(symbol):
            raise InvalidError(f"{symbol.id} takes its name from the base of its class. Rename it there.")
        yield f"Check that {symbol.name} is not required by the base of its anonymous class."
    if symbol.kind not in ("method", "field"):
        return
    holders = list(filter(None, map(graph.meanings.container_of, family)))
    heirs = [heir for each in holders for heir in graph.hierarchy.descendants(each)]  # a mixin's bases are in its heirs
    foreign = [base for each in holders + heirs for base in graph.hierarchy.foreign_ancestors(Instance(each))]
    is_set_on_foreign = _is_set_on_foreign(graph, symbol)
    if (
        all(map(says_it_overrides, family))
        or (foreign and all(map(_is_read_before_it_is_set, family)))
        or (foreign and any(_extends_a_foreign_method(graph, each) for each in family))
        or any(rules.is_required(graph.meanings, each, foreign) for each in family)
        or (is_set_on_foreign and _EVENT_HANDLER.fullmatch(symbol.name))
    ):
        raise InvalidError(f"{symbol.id} takes its name from a type outside this repository, so it must stay.")
    if foreign:
        names = ", ".join(sorted({base.name for base in foreign}))
        yield f"Check that {symbol.name} is not required by a base from outside: {names}."
    elif is_set_on_foreign:
        yield f"Check that {symbol.name} is not required by {symbol.definition.owner}, which comes from outside."
    elif not holders and language.objects.literal_methods:
        yield f"Check that {symbol.name} is not required by whatever its object is handed to."
    elif language.typing.structural_interfaces and symbol.kind == "method" and symbol.name[0].isupper():
        yield f"Check that no interface from outside this repository requires {symbol.name}."


def _extends_a_foreign_method(graph: Graph, method: Symbol) -> bool:
    """Whether it calls its namesake on `super`, although no base of ours has one."""
    holder = graph.meanings.container_of(method)
    if not (holder and re.search(rb"\bsuper(?:\([^()]*\))?\.%b\(" % re.escape(method.name.encode()), method.source)):
        return False
    has_foreign_base = bool(graph.hierarchy.foreign_ancestors(Instance(holder)))
    ours = (own for each in related_types(graph, method) for own in graph.meanings.own_members(each, method.name))
    return has_foreign_base and all(each == method or each in graph.hierarchy.overriders(method) for each in ours)


def _is_read_before_it_is_set(field: Symbol) -> bool:
    """As in `old = self.width; self.width = 0`. If no other method sets the field, a base class must have set it."""
    file, found = field.file, field.definition
    if "assigned" not in found.tags or "parameter" in found.tags:
        return False
    syntax = syntax_of(file)
    method = next((each for each in scopes_of(file).at(found.name_start).outwards() if each.is_function), None)
    assignment = re.compile(rb"%b\s*(?::[^=\n]+)?=(?!=)" % re.escape(field.name.encode()))
    receivers = tuple(each.encode() for each in (*syntax.language.keywords.self_names, "self"))
    own = [
        start
        for start in occurrences(file, field.name)
        if (end := receiver_end(syntax, start)) is not None and syntax.source.endswith(receivers, 0, end)
    ]
    if method is None or not any(method.start <= start < found.name_start for start in own):
        return False
    return all(method.start <= start < method.end for start in own if assignment.match(syntax.source, start))


def _is_set_on_foreign(graph: Graph, member: Symbol) -> bool:
    """As in `socket.onclose = () => {}`."""
    syntax = syntax_of(member.file)
    if (end := receiver_end(syntax, member.definition.name_start)) is None:
        return False
    file, span = member.file, (chain_start(syntax, end), end)
    if holder := graph.meanings.container_of(member):  # a variable counts as what it was given
        if holder.kind not in VALUE_KINDS or not (value := header_of(holder).value):
            return False
        file, span = holder.file, value
    return isinstance(graph.meanings.held(file, span), Foreign)
