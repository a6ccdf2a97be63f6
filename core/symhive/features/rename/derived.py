"""The spellings that a language derives from a name, such as `getTotal` for a field `total`."""

from collections.abc import Iterator
from itertools import zip_longest

from symhive.features.rename.places import occurrences
from symhive.features.rename.subject import RenameSite, Subject, Verdict
from symhive.resolve.edit_rules import Spelling, edit_rules
from symhive.resolve.files import language_in, syntax_of
from symhive.snapshot.origin import is_document
from symhive.snapshot.symbol import File


def derived_sites(subject: Subject, new_name: str) -> dict[RenameSite, str]:
    """The sites of those spellings, each with the text that takes its place."""
    found: dict[RenameSite, str] = {}
    for member in subject.family:
        spellings = edit_rules(member.file.content.language).spellings
        for old, new in zip_longest(spellings(member, subject.name), spellings(member, new_name)):
            if old and (old.text != subject.name or old.is_only_listed):
                found |= dict.fromkeys(_sites(subject, old, can_change=new is not None), new.text if new else "")
    return found


def _sites(subject: Subject, spelling: Spelling, can_change: bool) -> Iterator[RenameSite]:
    for file in subject.graph.view.naming(spelling.text):
        for start in occurrences(file, spelling.text):
            if spelling.fits(file, start) and (verdict := _verdict(subject, spelling, file, start)):
                is_left = verdict is Verdict.CERTAIN and not can_change
                yield RenameSite(file, start, spelling.text, Verdict.UNCERTAIN if is_left else verdict)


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
    reference = subject.graph.meanings.reference_at(file, span)
    if reference is None or reference.confidence != "high":
        return Verdict.PROSE if syntax_of(file).prose.covering(start) else Verdict.UNCERTAIN
    return None if subject.members.isdisjoint(reference.targets) else Verdict.CERTAIN
