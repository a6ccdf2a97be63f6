"""The value of an expression."""

import re

from symhive.graph.files import language_in, syntax_of
from symhive.graph.limits import CONSTRUCT_BYTES, MAX_ITEMS
from symhive.graph.memory import Part, remembered
from symhive.graph.reading import (
    NOWHERE,
    Form,
    Step,
    before_cascade,
    call_spanning,
    chain_start,
    items,
    last_step,
    receiver_end,
    trimmed,
)
from symhive.graph.types import read_type
from symhive.graph.values import (
    OPAQUE,
    UNKNOWN,
    Foreign,
    Lambda,
    Literal,
    Named,
    Namespace,
    Value,
    Want,
    doubted,
    either,
)
from symhive.parsing.facts import Fact, Span
from symhive.parsing.written_type import LIST, MAP, TUPLE
from symhive.view.symbol import File

_PREFIXES = re.compile(rb"(?:[&*\\\s]|::|(?:new|await|try[?!]?|mut|ref|in|out|move|const|clone|yield)\b|<-)*")
_LABEL = re.compile(rb"[\w$]+\s*(?::(?!:)|=(?![=>]))\s*")
_NUMBER = re.compile(rb"-?\.?\d[\w.']*")
_SLICE = re.compile(rb"\.\.|(?<!:):(?!:)")
# A branch that gives no value, as in `order ?: return`.
_LEAVES = re.compile(rb"[{\s]*(?:(?:return|throw|raise|break|continue)\b|(?:panic|unreachable|todo)!|error\()")
_BOOLEANS = ("true", "false", "True", "False")


class Expressions(Part):
    @remembered(UNKNOWN)
    def of(self, file: File, span: Span) -> Value:
        syntax = syntax_of(file)
        if (fact := syntax.expressions.get(span)) is not None:
            return self._described(file, fact)
        start, end = span[0], before_cascade(syntax, span)
        if _NUMBER.fullmatch(syntax.source, start, end):
            return Foreign(_number_type(syntax.source[start:end]))
        first = chain_start(syntax, end) if start < end else -1
        if first == start:
            return self.ending_at(file, end)
        if first > start and (prefix := _PREFIXES.fullmatch(syntax.source, start, first)):
            return self._prefixed(file, prefix[0], self.ending_at(file, end))
        if syntax.language.calls_without_brackets and (call := call_spanning(syntax, span)):
            return self.resolver.calls.result(file, call)
        if len(parts := items(syntax, span)) > 1:
            return Foreign(TUPLE, tuple(self.held(file, part) for part in parts[:MAX_ITEMS]))
        if syntax.source[start : start + 1] in (b"&", b"*"):
            return self.of(file, trimmed(syntax, start + 1, end))
        is_string = syntax.source[start : start + 3].lstrip(b"rbfuRBFU@$")[:1] in (b'"', b"'", b"`")
        return self.ending_at(file, end) if is_string and first >= 0 else UNKNOWN

    def held(self, file: File, span: Span) -> Value:
        return self.resolver.variables.settle(self.of(file, span))

    def argument(self, file: File, span: Span) -> Value:
        label = _LABEL.match(file.content.source, *span)
        return self.held(file, (label.end(), span[1]) if label else span)

    def _prefixed(self, file: File, prefix: bytes, value: Value) -> Value:
        if b"await" in prefix:
            return self.resolver.libraries.awaited(self.resolver.variables.settle(value), file)
        if b"*" in prefix and language_in(file).library.pointers:
            return self.resolver.libraries.pointee(value, file)
        if b"<-" in prefix:
            return self.resolver.libraries.fill("V", self.resolver.variables.settle(value), file)
        return value

    def _described(self, file: File, fact: Fact) -> Value:
        if fact.form == "lambda":
            return Lambda(file, fact.span)
        if fact.form == "either":
            branches = [
                each
                for each in syntax_of(file).within("either", (fact.span[0], fact.span[0] + 1))
                if each.span == fact.span
            ]
            spans = [span for each in branches for span in (each.value, each.body) if span]
            spans = [span for span in spans if not _LEAVES.match(file.content.source, *span)]
            return either((self.held(file, span) for span in spans), MAX_ITEMS)
        value = (
            self.held(file, fact.value)
            if fact.value and not fact.type
            else self.resolver.types.written(file, fact.type)
        )
        if "is" in fact.settings:
            return self.resolver.libraries.fill(fact.settings["is"], value, file)
        return Foreign(LIST, (value,)) if "array" in fact.settings else value

    @remembered(UNKNOWN)
    def ending_at(self, file: File, end: int) -> Value:
        """The value of the chain that ends here."""
        syntax = syntax_of(file)
        if end == NOWHERE:
            return Namespace(syntax.language.kin, ()) if syntax.language.global_names else OPAQUE
        step = last_step(syntax, end)
        if step.fact is not None:
            is_call = step.fact.form == "call"
            return self.resolver.calls.result(file, step.fact) if is_call else self._described(file, step.fact)
        if step.form is Form.NAME:
            return self.denoted(file, (step.start, end), Want.VALUE)
        if step.form is Form.BRACKETS:
            return self._bracketed(file, step, end)
        if step.form is Form.UNWRAP:
            inner = self.resolver.variables.settle(self.ending_at(file, step.start))
            return self.resolver.libraries.unwrapped(inner, file)
        if step.form is Form.STRING:
            library = syntax.language.library
            return Foreign(
                library.character if library.character and syntax.source[end - 1] == ord("'") else library.string
            )
        return UNKNOWN

    def denoted(self, file: File, span: Span, want: Want) -> Value:
        """What the name written here means, after whatever receiver it has."""
        syntax = syntax_of(file)
        name, before = syntax.text(span), receiver_end(syntax, span[0])
        if before is None:
            if name in _BOOLEANS:
                return Foreign("boolean")
            if name[0].isdigit():
                return Foreign("int")
            return self.resolver.extensions.bare(file, self.resolver.names.lookup(file, name, span[0], want), span[0])
        receiver = self._receiver(file, before, span[0])
        if syntax.source.startswith(b"::$", before):  # a static field, which is defined without its mark
            name = name[1:]
        if name == "await" and syntax.language.library.awaitables:
            return self.resolver.libraries.awaited(self.resolver.variables.settle(receiver), file)
        found = self.resolver.extensions.member(file, receiver, name, want)
        if want is Want.VALUE and isinstance(found, Foreign) and name in syntax.language.library.methods:
            return self.resolver.libraries.result(found, file, None)  # a property, as in `items.first`
        return self.resolver.linkage.nearest_to(file, found)

    def _receiver(self, file: File, end: int, name_start: int) -> Value:
        syntax = syntax_of(file)
        if (
            end != NOWHERE
            and syntax.source.startswith(b"::", end, name_start)
            and not syntax.language.calls_without_brackets
        ):
            step = last_step(syntax, end)
            if step.form is Form.NAME and syntax.language.path_is_type:
                return self.denoted(file, (step.start, end), Want.TYPE)
        if syntax.language.library.pointers and syntax.source.endswith(b"->", 0, name_start):
            return self.resolver.libraries.pointee(self.ending_at(file, end), file)
        return self.ending_at(file, end)

    def _bracketed(self, file: File, step: Step, end: int) -> Value:
        resolver, syntax = self.resolver, syntax_of(file)
        bracket, inner = syntax.source[step.start : step.start + 1], trimmed(syntax, step.start + 1, end - 1)
        if step.previous is None:
            return self._literal(file, bracket, inner)
        subject = self.ending_at(file, step.previous)
        if bracket == b"<":
            return subject
        if bracket == b"(":
            return resolver.calls.invoke(subject, file, None)
        subject = resolver.variables.settle(subject)
        if isinstance(subject, Named) or (
            _SLICE.search(syntax.source, *inner) and not syntax.prose.covering(inner[1] - 2)
        ):
            return subject
        written = syntax.source[inner[0] : inner[1]]
        return resolver.libraries.item(subject, int(written) if written.isdigit() and len(written) < 4 else None, file)

    def _literal(self, file: File, bracket: bytes, inner: Span) -> Value:
        syntax = syntax_of(file)
        if bracket == b"(":
            return self.of(file, inner)
        if bracket == b"<":  # `<T as Trait>::name`
            written = read_type(syntax.text(inner).partition(" as ")[0], file)
            return self.resolver.types.evaluate(written, file, inner[0], {})
        if bracket == b"[":
            head = (inner[0], min(inner[1], inner[0] + CONSTRUCT_BYTES))
            element = either((self.held(file, part) for part in items(syntax, head)), MAX_ITEMS)
            return Foreign(LIST, (element if head == inner else doubted(element),))
        return Literal(file, inner) if syntax.language.object_literals else Foreign(MAP, (UNKNOWN, UNKNOWN))

    @remembered(None)
    def property_of(self, literal: Literal, name: str) -> Value | None:
        file, written = literal.file, re.escape(name.encode())
        source, defined = file.content.source, {each.definition.name_start: each for each in file.named(name)}
        key = re.compile(rb"""(?:(?:async|get)\s+)?["']?(%b)["']?\s*(?::\s*|(?=[(<])|$)""" % written)
        for start, end in reversed(items(syntax_of(file), literal.span)):
            if source.startswith(b"...", start):
                if spread := self.resolver.members.ours(self.held(file, (start + 3, end)), name, Want.VALUE):
                    return spread
            elif found := key.match(source, start, end):
                if found.start(1) in defined:
                    return Named((defined[found.start(1)],))
                return self.of(file, (found.end(), end) if found.end() < end else found.span(1))
        return None


def _number_type(written: bytes) -> str:
    lowered = written.lower()
    if lowered.endswith(b"l"):
        return "long"
    if lowered.startswith(b"0x") or not (b"." in lowered or lowered.endswith((b"f", b"d"))):
        return "int"
    return "float" if lowered.endswith(b"f") else "double"
