"""Every place where a symbol's name is written, and whether a rename may change it.

A place is changed only where it is certain to be the symbol, and passed over only where it is proven to be something
else. All other places are listed. So a shape of code that no rule here knows ends up in the answer, not forgotten.
"""

import re
from collections.abc import Iterator

from symhive.base.notebooks import is_notebook
from symhive.features.rename.places import is_key_of_type, is_shorthand, occurrences
from symhive.features.rename.subject import Place, RenameSite, Subject, Verdict
from symhive.features.rename.ties import tie_to
from symhive.features.rename.variables import calls_a_variable, is_assigned_again, is_own_alias
from symhive.model.parsed.reading import follows, receiver_end
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import language_in, parameters_of, syntax_of
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance, Literal
from symhive.snapshot.symbol import File, Symbol

_SIGILS = "$@%#"
_ASSIGNS = re.compile(rb"=(?!=)")
_DESTRUCTOR = re.compile(rb"~\w+\s*\(")


def sites_of(subject: Subject) -> Iterator[RenameSite]:
    """Sorted by path and offset. An alias that an import gives the symbol stays, so it is no site."""
    for file, start in sorted(set(_places(subject)), key=lambda place: (place[0].path, place[1])):
        if verdict := _verdict(subject, file, start):
            if verdict is Verdict.CERTAIN and is_notebook(file.path) and (file, start) not in subject.definitions:
                verdict = Verdict.UNCERTAIN  # a notebook cannot be edited, so its uses are listed
            yield RenameSite(file, start, subject.name, verdict)


def _places(subject: Subject) -> Iterator[Place]:
    name = subject.name
    yield from subject.definitions
    yield from subject.doubts
    yield from (place for place, each in subject.references.items() if each.name == name)
    for file in subject.graph.view.naming(name):
        yield from ((file, start) for start in occurrences(file, name))
    if name[0] in _SIGILS:  # the sigil can change with the use: an item of `@list` is `$list[0]`
        for file in subject.by_file:
            starts = (start - 1 for start in occurrences(file, name[1:]))
            yield from ((file, start) for start in starts if chr(file.content.source[start]) in _SIGILS)


def _verdict(subject: Subject, file: File, start: int) -> Verdict | None:
    """`None`: it is another thing of the same name."""
    if (file, start) in subject.definitions:
        return Verdict.CERTAIN
    if language_in(file).kin != subject.language.kin:
        return subject.by_doubt(file, start) or Verdict.PROSE
    if not file.content.shard.syntax:  # minified, or too large to parse
        return Verdict.UNCERTAIN
    if (around := file.symbol_at(start)) and around.name == subject.name and _restates(around, start):
        if around in subject.members:
            return Verdict.CERTAIN
        # One name can define a function and call its namesake, as a delegation does.
        return Verdict.UNCERTAIN if start in syntax_of(file).calls else None
    if subject.is_member and is_shorthand(file, start):
        return Verdict.UNCERTAIN
    if _is_destructor(subject, file, start):
        return Verdict.CERTAIN
    reference = subject.references.get((file, start))
    if _is_prose(subject, file, start, reference):
        return _in_prose(subject, file, start)
    if not subject.is_member and (is_key_of_type(file, start, subject.name) or _reads_a_key(subject, file, start)):
        return None
    if reference is None or calls_a_variable(subject, file, start):
        return tie_to(subject, file, start) or subject.by_doubt(file, start)
    return _as_reference(subject, reference)


def _is_prose(subject: Subject, file: File, start: int, reference: Reference | None) -> bool:
    """A string can be code too, as a quoted type is. But the one in `Options["name"]` is a key."""
    if reference is None or subject.language.objects.literal_types:
        return syntax_of(file).prose.covering(start) is not None
    return reference.usage == "text"


def _in_prose(subject: Subject, file: File, start: int) -> Verdict:
    if edit_rules(file.content.language).declares(subject.graph.meanings, subject.family, file, start):
        return Verdict.CERTAIN
    return subject.by_doubt(file, start) or Verdict.PROSE


def _as_reference(subject: Subject, reference: Reference) -> Verdict | None:
    file, start = reference.file, reference.start
    is_label = bool(syntax_of(file).within("label", (start, start + 1)))  # such as a key, or an attribute's name
    if _is_parameter_or_module(reference) or (not is_label and is_own_alias(subject, file, start)):
        return None
    if is_label and not (subject.is_member or reference.targets):
        return None
    if _is_keyword_argument(subject, file, start):
        return _as_keyword_argument(subject, reference)
    return Verdict.CERTAIN if is_assigned_again(subject, file, start) else _by_confidence(subject, reference)


def _by_confidence(subject: Subject, reference: Reference) -> Verdict:
    # A field's call also names the function that the field may hold, which need not be renamed with it.
    held = reference.undecided if reference.targets and reference.targets[0].kind in VALUE_KINDS else ()
    named = (each for each in reference.targets if each.name == subject.name and each not in held)
    is_ours = subject.members.issuperset(named)
    return Verdict.CERTAIN if reference.confidence == "high" and is_ours else Verdict.UNCERTAIN


def _restates(symbol: Symbol, start: int) -> bool:
    """Whether one of the symbol's overload signatures or clauses repeats its name here."""
    found = symbol.definition
    end = found.end if "clause" in found.tags else found.head_start
    return found.start <= start < end and start in syntax_of(symbol.file).headers


def _is_destructor(subject: Subject, file: File, start: int) -> bool:
    if not subject.language.calling.overloads or not _DESTRUCTOR.match(file.content.source, max(start - 1, 0)):
        return False
    around = file.symbol_at(start)
    return bool(around and subject.members & {around, subject.graph.meanings.container_of(around)})


def _reads_a_key(subject: Subject, file: File, start: int) -> bool:
    """After `tools = { run }`, `tools.run` is the function, but the name is the key's."""
    if not subject.language.objects.literals or (end := receiver_end(syntax_of(file), start)) is None:
        return False
    holder = subject.graph.meanings.held_by_chain(file, end)
    return isinstance(holder, Literal) or (isinstance(holder, Instance) and holder.symbol.kind in VALUE_KINDS)


def _is_parameter_or_module(reference: Reference) -> bool:
    """Whether what looks like a use is a parameter, as in `f(name: int)`, or a module, as in `from name import a`."""
    syntax, start = syntax_of(reference.file), reference.start
    if not reference.targets:
        return bool(syntax.within("parameter", (start, start + 1)))
    is_in_import = any(each.start <= start < each.end for each in syntax.imports)
    return is_in_import and reference.usage != "import" and edit_rules(syntax.language.name).imports_spell_modules


def _is_keyword_argument(subject: Subject, file: File, start: int) -> bool:
    syntax = syntax_of(file)
    is_label = _ASSIGNS.match(syntax.source, subject.end_of(start)) and follows(syntax, start, b"(", b",")
    return bool(is_label) and subject.language.assignments_declare


def _as_keyword_argument(subject: Subject, reference: Reference) -> Verdict | None:
    """`Point(x=1)` is sure to name a field only if the class has no constructor of its own."""
    meanings = subject.graph.meanings
    holders = filter(None, map(meanings.container_of, reference.targets or subject.family))
    constructors = [each for holder in holders for each in meanings.all_constructors(Instance(holder))]
    parameters = {
        syntax_of(each.file).text(own.name or own.span) for each in constructors for own in parameters_of(each)
    }
    if not subject.is_member or (reference.targets and subject.name in parameters):
        return None
    return Verdict.UNCERTAIN if constructors else _by_confidence(subject, reference)
