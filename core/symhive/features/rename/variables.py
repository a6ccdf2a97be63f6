"""Places where the name is a variable's. The resolver follows values, but a rename has to follow the variable."""

from symhive.features.rename.subject import Subject
from symhive.model.parsed.reading import receiver_end
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.values import Named, Want
from symhive.snapshot.symbol import File, Symbol


def is_same_variable(subject: Subject, file: File, start: int) -> bool:
    """Whether it is the subject's variable: assigned again in its scope, or `name` in `constructor(private name)`."""
    scopes, syntax = scopes_of(file), syntax_of(file)
    declared = scopes.declared(subject.name)
    scope = next((each for each in scopes.at(start).outwards() if each in declared), None)
    if scope is None or receiver_end(syntax, start) is not None:
        return False
    if scope.is_type and scope is not scopes.at(start):  # a method does not see its class's variables
        return False
    assignments_declare = subject.language.assignments_declare
    imported = [syntax.imports[index].name_start for index in declared[scope].imports]
    if assignments_declare and any(_imports_it(subject, file, at) for at in imported):
        return True
    for member in subject.by_file.get(file, ()):
        tags = member.definition.tags
        is_variable = "parameter" in tags or (assignments_declare and "assigned" not in tags)  # not `self.name = 1`
        if is_variable and scope is scopes.around(member.index):
            return True
    return False


def is_assigned_again(subject: Subject, file: File, start: int) -> bool:
    bindings = (binding for each in scopes_of(file).declared(subject.name).values() for binding in each.bindings)
    return any(each.at == start for each in bindings) and is_same_variable(subject, file, start)


def calls_a_variable(subject: Subject, file: File, start: int) -> bool:
    """After `run = self.run`, `run()` is a call of the method, but the name is the variable's."""
    call = syntax_of(file).calls.get(start)
    options = subject.graph.meanings.callee(file, call).options if call else ()
    is_indirect = any(isinstance(each, Named) and each.indirect for each in options)
    return is_indirect or bool(called_variables(subject, file, start) - subject.members)


def called_variables(subject: Subject, file: File, start: int) -> set[Symbol]:
    """The variables or fields of the outline that a called name stands for, whatever function they hold."""
    if not (call := syntax_of(file).calls.get(start)) or call.value:
        return set()
    meant = subject.graph.meanings.denoted(file, call.span, Want.CALL)
    if not isinstance(meant, Named) or meant.indirect or not meant.sure:
        return set()
    return set(meant.symbols) if all(each.kind in VALUE_KINDS for each in meant.symbols) else set()


def is_own_alias(subject: Subject, file: File, start: int) -> bool:
    """After `const Cart = require("./cart")`, the name is the importer's choice, and only happens to be the same."""
    scopes, syntax = scopes_of(file), syntax_of(file)
    declared = scopes.declared(subject.name)
    nearest = next((declared[scope] for scope in scopes.at(start).outwards() if scope in declared), None)
    if nearest is None or nearest.definitions or not nearest.imports or receiver_end(syntax, start) is not None:
        return False
    return all(
        each.name != subject.name
        and syntax.source.startswith(subject.name.encode(), each.alias_start)
        and (file, each.alias_start) not in subject.references
        and not each.start <= start < each.end
        for each in (syntax.imports[index] for index in nearest.imports)
    )


def _imports_it(subject: Subject, file: File, start: int) -> bool:
    reference = subject.references.get((file, start))
    return reference is not None and reference.confidence == "high" and reference.name == subject.name
