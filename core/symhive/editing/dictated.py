"""Names that the language or a library dictates, and that a rename must leave."""

import re
from collections.abc import Iterator
from importlib import import_module

from symhive.editing.family import related_types
from symhive.editing.sites import occurrences
from symhive.errors import InvalidError
from symhive.graph.files import header_of, language_in, scopes_of, syntax_of
from symhive.graph.graph import Graph
from symhive.graph.reading import chain_start, receiver_end
from symhive.graph.values import Foreign, Instance, Want
from symhive.languages.language import words
from symhive.parsing.shard import VALUE_KINDS
from symhive.view.symbol import Symbol

_OVERRIDES = re.compile(r"\b[Oo]verride\b")
_SPECIAL = re.compile(r"__\w+__|__(?:construct|destruct|get|set|call|invoke|toString)|default")
# Methods that every object has, or that the language looks for, with no base to say so.
_OF_ANY_OBJECT = {
    "javascript": words("toString valueOf toJSON toLocaleString"),
    "jvm": words("toString equals hashCode finalize"),
    "ruby": words("to_s inspect hash eql? method_missing respond_to_missing?"),
}
_EVENT_HANDLER = re.compile(r"on[a-z]+")
# Only these are ever imported to look at a base class, whatever a repository names.
_PYTHON_MODULES = words("""
    builtins argparse ast asyncio cmd code collections collections.abc html.parser http.server io json
    logging socketserver string textwrap threading typing unittest
""")
# The methods of Go's standard interfaces, as their signatures end.
_GO_STANDARD = re.compile(
    r"\) (?:(?:String|GoString|Error)\(\) string|Unwrap\(\) (?:\[\])?error|Flush\(\)"
    r"|(?:Read|Write)\(\w* ?\[\]byte\) \((?:\w+ )?int, (?:\w+ )?error\)|WriteHeader\(\w* ?int\)"
    r"|Header\(\) http\.Header|(?:ServeHTTP|RoundTrip|Hijack|ReadFrom|WriteTo)\(.*\b(?:http|net|io)\..*"
    r"|(?:Unm|M)arshal(?:JSON|Text|Binary|XML|YAML)\(.*)$"
)
_GO_TOGETHER = (words("Len Less Swap"), words("Read Close"), words("Write Close"), words("Len Less Swap Push Pop"))


def check_owned(graph: Graph, family: list[Symbol]) -> Iterator[str]:
    """Refuses a name that is known to be dictated, and yields a warning where it may be."""
    symbol, language = family[0], language_in(family[0].file)
    is_constructor = all("constructor" in each.definition.tags for each in family)
    is_blank = symbol.name == "_" and language.name in ("go", "rust")
    is_universal = symbol.kind == "method" and symbol.name in _OF_ANY_OBJECT.get(language.kin, ())
    if is_constructor or is_blank or is_universal or _SPECIAL.fullmatch(symbol.name):
        raise InvalidError(f"{language.name} gives the name {symbol.name} its meaning, so it must stay.")
    if symbol.kind not in ("method", "field"):
        return
    holders = list(filter(None, map(graph.resolver.members.container_of, family)))
    heirs = [heir for each in holders for heir in graph.hierarchy.descendants(each)]  # a mixin gets its bases there
    foreign = [base for each in holders + heirs for base in graph.hierarchy.foreign_ancestors(Instance(each))]
    is_set_on_foreign = _is_set_on_foreign(graph, symbol)
    if (
        all(map(_says_it_overrides, family))
        or (foreign and all(map(_is_read_before_it_is_set, family)))
        or (foreign and any(_extends_a_foreign_method(graph, each) for each in family))
        or (language.name == "python" and any(_python_class_has(base, symbol.name) for base in foreign))
        or (language.name == "go" and any(_fills_go_interface(graph, each) for each in family))
        or (is_set_on_foreign and _EVENT_HANDLER.fullmatch(symbol.name))
    ):
        raise InvalidError(f"{symbol.id} takes its name from a type outside this repository, so it must stay.")
    if foreign:
        names = ", ".join(sorted({base.name for base in foreign}))
        yield f"Check that {symbol.name} is not required by a base from outside: {names}."
    elif is_set_on_foreign:
        yield f"Check that {symbol.name} is not required by {symbol.definition.owner}, which comes from outside."
    elif not holders and language.object_literals:
        yield f"Check that {symbol.name} is not required by whatever its object is handed to."
    elif language.structural_interfaces and symbol.kind == "method" and symbol.name[0].isupper():
        yield f"Check that no interface from outside this repository requires {symbol.name}."


def _says_it_overrides(member: Symbol) -> bool:
    if language_in(member.file).name == "rust":  # `impl Trait for Type` holds only the trait's members
        block = scopes_of(member.file).around(member.index).fact
        return bool(block and syntax_of(member.file).within("base", block.span))
    return bool(_OVERRIDES.search(" ".join([member.decorators, *member.modifiers])))


def _extends_a_foreign_method(graph: Graph, method: Symbol) -> bool:
    """It calls its namesake on `super`, and no base of ours has one."""
    holder = graph.resolver.members.container_of(method)
    if not (holder and re.search(rb"\bsuper(?:\([^()]*\))?\.%b\(" % re.escape(method.name.encode()), method.source)):
        return False
    has_foreign_base = bool(graph.hierarchy.foreign_ancestors(Instance(holder)))
    ours = (own for each in related_types(graph, method) for own in graph.resolver.members.own(each, method.name))
    return has_foreign_base and all(each == method or each in graph.hierarchy.overriders(method) for each in ours)


def _is_read_before_it_is_set(field: Symbol) -> bool:
    """As in `old = self.width; self.width = 0`, where no other method sets it. Then a base must have."""
    file, found = field.file, field.definition
    if "assigned" not in found.tags or "parameter" in found.tags:
        return False
    syntax = syntax_of(file)
    method = next((each for each in scopes_of(file).at(found.name_start).outwards() if each.is_function), None)
    assignment = re.compile(rb"%b\s*(?::[^=\n]+)?=(?!=)" % re.escape(field.name.encode()))
    receivers = tuple(each.encode() for each in (*syntax.language.self_names, "self"))
    own = [
        start
        for start in occurrences(file, field.name)
        if (end := receiver_end(syntax, start)) is not None and syntax.source.endswith(receivers, 0, end)
    ]
    if method is None or not any(method.start <= start < found.name_start for start in own):
        return False
    return all(method.start <= start < method.end for start in own if assignment.match(syntax.source, start))


def _python_class_has(base: Foreign, name: str) -> bool:
    module = base.module or "builtins"
    found = getattr(import_module(module), base.name, None) if module in _PYTHON_MODULES else None
    return found is not None and any(name in vars(each) for each in _lineage(found))


def _lineage(found: object) -> tuple[type, ...]:
    """`typing.Mapping` stands for a class, and is none."""
    return getattr(getattr(found, "__origin__", found), "__mro__", ())


def _fills_go_interface(graph: Graph, method: Symbol) -> bool:
    members = graph.resolver.members
    if method.kind != "method" or (holder := members.container_of(method)) is None or holder.kind == "interface":
        return False
    sets = (each for each in _GO_TOGETHER if method.name in each)
    is_in_set = any(all(members.ours(Instance(holder), name, Want.VALUE) for name in each) for each in sets)
    return is_in_set or bool(_GO_STANDARD.search(method.signature))


def _is_set_on_foreign(graph: Graph, member: Symbol) -> bool:
    """As in `socket.onclose = () => {}`."""
    syntax = syntax_of(member.file)
    if (end := receiver_end(syntax, member.definition.name_start)) is None:
        return False
    file, span = member.file, (chain_start(syntax, end), end)
    if holder := graph.resolver.members.container_of(member):  # a variable counts as what it was given
        if holder.kind not in VALUE_KINDS or not (value := header_of(holder).value):
            return False
        file, span = holder.file, value
    return isinstance(graph.resolver.expressions.held(file, span), Foreign)
