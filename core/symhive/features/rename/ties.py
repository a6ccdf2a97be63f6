"""Judges the places that the resolver does not bind to the symbol. Some must be renamed with it all the same."""

from symhive.features.rename.family import is_shape
from symhive.features.rename.places import is_in_anonymous_class, is_key_of_type, is_shorthand
from symhive.features.rename.subject import Subject, Verdict
from symhive.features.rename.variables import called_variables, is_same_variable
from symhive.model.parsed.reading import follows, is_name_byte, receiver_end
from symhive.model.parsed.syntax import holds
from symhive.resolve.files import syntax_of
from symhive.resolve.values import Named, Want
from symhive.snapshot.symbol import File, Symbol


def tie_to(subject: Subject, file: File, start: int) -> Verdict | None:
    """`None`: nothing ties the place to the symbol."""
    syntax, name = syntax_of(file), subject.name
    if syntax.source.startswith(b"$", subject.end_of(start)):  # a longer name, such as `clicks$`
        return None
    if _has_other_sigil(subject, file, start):
        # It can still be the same thing, as is the `@name` behind `attr_reader :name`.
        is_stored = subject.is_member or not name[0].isalpha()
        return Verdict.UNCERTAIN if is_stored and file in subject.by_file else None
    other = subject.graph.meanings.reference_at(file, (start, subject.end_of(start)))
    if other and other.usage == "definition":
        return Verdict.UNCERTAIN if _may_stand_in(subject, other.targets[0]) else None
    is_unbound_member = receiver_end(syntax, start) is not None and not (other and other.confidence == "high")
    if is_unbound_member and is_in_anonymous_class(subject.family[0]):
        return Verdict.UNCERTAIN
    if called_variables(subject, file, start) & subject.members:
        return Verdict.CERTAIN
    if is_same_variable(subject, file, start):
        imports = [each for each in syntax.imports if each.start <= start < each.end]
        if not imports:
            return Verdict.CERTAIN
        if any(each.alias == name for each in imports):  # it imports a library's, for which ours is the fallback
            return Verdict.UNCERTAIN
    if is_shorthand(file, start) and any(holds(each.span, start) for each in syntax.facts("local")):
        return Verdict.UNCERTAIN  # `const { name } = module`
    if is_key_of_type(file, start, name) and not syntax.within("parameter", (start, start + 1)):
        return Verdict.UNCERTAIN  # of a type with no name, which ours may have to match
    return Verdict.CERTAIN if _is_value_in_type(subject, file, start) else None


def _has_other_sigil(subject: Subject, file: File, start: int) -> bool:
    syntax = syntax_of(file)
    is_marked = is_name_byte(syntax, start - 1) and syntax.source[start - 1] not in subject.language.notation.sigils
    return is_marked or not syntax.source.startswith(subject.name.encode(), start)


def _is_value_in_type(subject: Subject, file: File, start: int) -> bool:
    """A name is a value, even where types are expected, in `typeof name`, `[name]() {}` and `name.f = ...`."""
    if subject.is_member or not subject.language.objects.values_in_types:
        return False
    syntax = syntax_of(file)
    is_owner = any(holds(each.owner, start) for each in syntax.facts("definition"))
    if not ((is_owner and receiver_end(syntax, start) is None) or follows(syntax, start, b"typeof", b"[")):
        return False
    around = file.symbol_at(start)
    if around and around.parent and around.definition.name_start == start - 1:  # `[name]() {}`
        start = around.parent.definition.start
    meant = subject.graph.meanings.lookup(file, subject.name, start, Want.VALUE)
    return isinstance(meant, Named) and meant.sure and not meant.indirect and subject.members >= set(meant.symbols)


def _may_stand_in(subject: Subject, namesake: Symbol) -> bool:
    """Whether a namesake may take the symbol's place, as an import's fallback or as a member of a like type."""
    language = subject.language
    if is_in_anonymous_class(namesake) or is_in_anonymous_class(subject.family[0]):  # one may override the other
        return all(each.kind == "method" or is_in_anonymous_class(each) for each in (namesake, subject.family[0]))
    if namesake.kind not in ("method", "field"):
        return is_same_variable(subject, namesake.file, namesake.definition.start)
    if not subject.is_member:
        return False
    if language.typing.structural_interfaces:
        return namesake.kind == "method" and not namesake.definition.owner
    holders = [each.parent for each in (namesake, *subject.family)]
    has_shapes = language.objects.structural_types or not language.typing.is_typed
    return has_shapes and any(not each or each.kind != "class" or is_shape(subject.graph, each) for each in holders)
