"""The spellings that a language derives from a name, such as `getTotal` for a field `total`."""

from collections.abc import Iterator
from itertools import zip_longest

from symhive.editing.places import occurrences
from symhive.editing.subject import Site, Subject, Verdict
from symhive.graph.files import language_in, syntax_of
from symhive.languages.editing import Spelling, edit_rules
from symhive.search.naming import Naming
from symhive.view.origin import is_document
from symhive.view.symbol import File


def derived_sites(subject: Subject, new_name: str) -> dict[Site, str]:
    """Each with the spelling that the new name has there."""
    found: dict[Site, str] = {}
    for member in subject.family:
        spellings = edit_rules(member.file.content.language).spellings
        for old, new in zip_longest(spellings(member, subject.name), spellings(member, new_name)):
            if old and (old.text != subject.name or old.is_only_listed):
                found |= dict.fromkeys(_sites(subject, old, can_change=new is not None), new.text if new else "")
    return found


def _sites(subject: Subject, spelling: Spelling, can_change: bool) -> Iterator[Site]:
    for file in subject.graph.view.derived(Naming).files(spelling.text):
        for start in occurrences(file, spelling.text):
            if spelling.fits(file, start) and (verdict := _verdict(subject, spelling, file, start)):
                is_left = verdict is Verdict.CERTAIN and not can_change
                yield Site(file, start, spelling.text, Verdict.UNCERTAIN if is_left else verdict)


def _verdict(subject: Subject, spelling: Spelling, file: File, start: int) -> Verdict | None:
    if file.content.source.startswith(b"$", start + len(spelling.text.encode())):  # a longer name
        return None
    if is_document(file.path):
        return Verdict.PROSE
    if spelling.is_only_listed or not file.content.shard.syntax:
        return Verdict.UNCERTAIN
    if language_in(file).kin != subject.language.kin:
        return None
    span = (start, start + len(spelling.text.encode()))
    reference = subject.graph.resolver.binder.occurrence(file, span)
    if reference is None or reference.confidence != "high":
        return Verdict.PROSE if syntax_of(file).prose.covering(start) else Verdict.UNCERTAIN
    return None if subject.members.isdisjoint(reference.targets) else Verdict.CERTAIN
