"""What one template says, read by the patterns of its engine. It knows no other file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from symhive.base.lazy import lazy
from symhive.features.links.templates.blocks import Block, Blocks
from symhive.features.links.templates.engine import Binder, Engine, Imported
from symhive.features.links.templates.expressions import SUBJECT, Read, Role, read_expression
from symhive.features.links.templates.patterns import as_name, as_text, compiled
from symhive.model.facts import Span
from symhive.model.parsed.syntax import Ranges, holds
from symhive.snapshot.symbol import File

_BYTES_PER_BYTE = 8  # of source, for the text and all that is read from it


class Given(NamedTuple):
    """What a variable is given. With neither a value nor a type, nothing is known of it."""

    value: Read | None = None
    is_element: bool = False
    type: str = ""


class Binding(NamedTuple):
    scope: Span
    written: Span  # its value, which still sees what the name meant before
    given: Given


class Included(NamedTuple):
    template: str
    at: int
    passed: dict[str, Given]


class Template:
    def __init__(self, file: File, engine: Engine) -> None:
        self.engine = engine
        whole, parts, at = as_text(file.content.source), [], 0
        for start, end in engine.markup(file.path, whole):
            parts += [" " * (start - at), whole[start:end]]
            at = end
        self.text = compiled(engine.ignored).sub(lambda found: " " * len(found[0]), "".join(parts))
        self._blocks: dict[Blocks, list[Block]] = {}
        file.content.share.charge(_BYTES_PER_BYTE * file.content.size)

    @lazy
    def reads(self) -> dict[str, list[Read]]:
        """By name, in reading order."""
        engine, found = self.engine, dict[int, Read]()
        for patterns, on_subject in ((engine.code, False), (engine.subject_code, True)):
            for span in self._captured(patterns):
                reads = read_expression(self.text, span, engine.notation, on_subject).reads
                found |= {each.start: each for each in reads}
        for start, end in self._captured(engine.tags):
            found[start] = Read(start, as_name(self.text[start:end]), Role.TAG, is_call=True)
        by_name: dict[str, list[Read]] = {}
        statements = Ranges({each.statement for each in self.imports.values()})
        for start, read in sorted(found.items()):
            if not statements.covering(start):
                by_name.setdefault(read.name, []).append(read)
        return by_name

    @lazy
    def imports(self) -> dict[str, Imported]:
        return {each.alias: each for each in self.engine.imports(self.text)}

    @lazy
    def included(self) -> list[Included]:
        found = []
        for inclusion in self.engine.inclusions:
            for match in compiled(inclusion.pattern).finditer(self.text):
                name = as_name(match["template"])
                passed = {variable: given for variable, _, given in self._pairs(match)}
                if _group(match, "value"):
                    passed[self.engine.passed_as(name)] = Given(self._whole(match.span("value")), inclusion.is_loop)
                found.append(Included(name, match.start(), passed))
        return found

    def given_to(self, name: str, at: int) -> Given | None:
        """What the template itself has given to a variable that is read here. The innermost and latest counts."""
        around = [
            each for each in self._bindings.get(name, ()) if holds(each.scope, at) and not holds(each.written, at)
        ]
        return max(reversed(around), key=lambda each: each.scope[0]).given if around else None

    @lazy
    def _bindings(self) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = {}
        for binder in self.engine.binders:
            for match in compiled(binder.pattern).finditer(self.text):
                scope = self._scope(binder, match)
                for name, written, given in self._bound(binder, match):
                    found.setdefault(name, []).append(Binding(scope, written, given))
        return found

    def _bound(self, binder: Binder, match: re.Match[str]) -> Iterator[tuple[str, Span, Given]]:
        if "pairs" in match.re.groupindex:
            yield from self._pairs(match)
            return
        written = match.span("value") if _group(match, "value") else match.span()
        value = self._whole(written) if _group(match, "value") else None
        if "subject" in match.re.groupindex:
            value = Read(match.start(), SUBJECT, Role.NAME)
        if _group(match, "tag"):
            value = Read(match.start("tag"), match["tag"], Role.TAG, is_call=True)
        given = Given(value, binder.is_loop, as_name(_group(match, "type")))
        names = re.findall(r"[\w$\x80-\xff]+", _group(match, "name")) if "name" in match.re.groupindex else [SUBJECT]
        sigil = self.engine.sigil
        yield from (
            (sigil + as_name(name).removeprefix(sigil), written, given if len(names) == 1 else Given())
            for name in names
        )

    def _pairs(self, match: re.Match[str]) -> Iterator[tuple[str, Span, Given]]:
        if _group(match, "pairs"):
            for pair in compiled(self.engine.pair).finditer(self.text, *match.span("pairs")):
                value = pair.span("value" if pair["value"].strip() else "name")  # `user:` is short for `user: user`
                yield self.engine.sigil + as_name(pair["name"]), value, Given(self._whole(value))

    def _scope(self, binder: Binder, match: re.Match[str]) -> Span:
        if binder.blocks is None:
            return match.start(), len(self.text)
        if binder.blocks not in self._blocks:
            self._blocks[binder.blocks] = binder.blocks(self.text)
        blocks = self._blocks[binder.blocks]
        own = bisect_right(blocks, match.start(), key=lambda each: each.head_end)
        return (min(blocks[own].start, match.start()), blocks[own].end) if own < len(blocks) else match.span()

    def _whole(self, span: Span) -> Read | None:
        return read_expression(self.text, span, self.engine.notation).whole

    def _captured(self, patterns: tuple[str, ...]) -> Iterator[Span]:
        matches = (match for pattern in patterns for match in compiled(pattern).finditer(self.text))
        return (match.span(match.lastindex) for match in matches if match.lastindex)


def _group(match: re.Match[str], name: str) -> str:
    return (match[name] or "") if name in match.re.groupindex else ""
