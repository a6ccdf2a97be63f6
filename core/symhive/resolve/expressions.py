"""The value of an expression.

No syntax tree is kept, so an expression is read from its text, from right to left. In `a.b().c`, the last step is the
name `c`, whose receiver is the chain that ends before the dot, and so on back to `a`. What text alone cannot tell,
such as a cast or a lambda, the language's query has marked as a fact. Any other shape is `UNKNOWN`.
"""

import re

from msgspec import structs

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import (
    MAX_CHAIN,
    NOWHERE,
    Form,
    Step,
    before_cascade,
    chain_start,
    code_before,
    follows,
    is_string,
    items,
    labelled,
    last_step,
    receiver_end,
    trimmed,
)
from symhive.model.parsed.syntax import Syntax, call_end
from symhive.model.written_type import LIST, MAP, TUPLE
from symhive.resolve.files import header_of, is_readable, language_in, syntax_of
from symhive.resolve.limits import CONSTRUCT_BYTES, MAX_ITEMS, NEARBY_BYTES
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.types import read_type
from symhive.resolve.values import (
    NULL,
    OPAQUE,
    UNKNOWN,
    Foreign,
    Instance,
    Lambda,
    Literal,
    Named,
    Namespace,
    Value,
    Want,
    doubted,
    either,
)
from symhive.snapshot.symbol import File

# Prefixes that do not change a chain's type. A word before `*` or `&` is an operand instead, as in `out * 2`.
_PREFIXES = re.compile(
    rb"(?:[&*\\\s]|::|(?:await|try[?!]?|mut)(?!\w)|(?:new|ref|in|out|move|const|clone)\b(?!\s*[&*<])|<-)*"
)
_NUMBER = re.compile(
    rb"""[-+]?\s*(?:0x[\da-f_']+|0[bo][\d_']+
    |(?=\.?\d)[\d_']*(?P<fraction>\.(?:\d[\d_']*)?)?(?P<exponent>e[-+]?[\d_]+)?(?P<mark>[fdm]?))
    (?P<suffix>[ul]*|[iuf](?:\d+|size))""",
    re.VERBOSE | re.IGNORECASE,
)
# A branch that gives no value, as in `order ?: return`.
_LEAVES = re.compile(rb"[{\s]*(?:(?:return|throw|raise|break|continue)\b|(?:panic|unreachable|todo)!|error\()")
_STATEMENT_STARTS = re.compile(rb"""(?:[\w)\]}"'?!;]\s*\n|\bthen|\belse|;)\s*\Z""")
_KEY = re.compile(rb"""(?:'[^']*'|"[^"]*"|[\w$:\\]+)\s*=>\s*""")
_ASSIGNS = re.compile(rb"[\w$@.]+\s*=(?![=~>])\s*")
_BOOLEANS = ("true", "false", "True", "False")


class Expressions(Part):
    @remembered(UNKNOWN)
    def of(self, file: File, span: Span) -> Value:
        """What the expression in a span means. For a variable that is the variable itself; `held` gives its value."""
        syntax = syntax_of(file)
        if syntax.code[span[0] : span[0] + 1].isspace() and syntax.code[span[0] : span[1]].isspace():
            return NULL  # a query captured a comment as an operand
        start, end = span = trimmed(syntax, *span)
        if (fact := syntax.expressions.get(span)) is not None:
            return self._described(file, fact)
        if language_in(file).scoping.branches_give_values and (ends := _branch_values(syntax, span)):
            return either((self.held(file, each) if each else UNKNOWN for each in ends), MAX_ITEMS)
        if not language_in(file).typing.is_typed and (assigned := _ASSIGNS.match(syntax.code, start, end)):
            return self.of(file, (assigned.end(), end))
        end = before_cascade(syntax, span)
        if number := _NUMBER.fullmatch(syntax.code, start, end):
            return Foreign(_number_type(number))
        first = chain_start(syntax, end) if start < end else -1
        if first == start:
            return self.ending_at(file, end)
        if first > start and (prefix := _PREFIXES.fullmatch(syntax.code, start, first)):
            return self._prefixed(file, prefix[0], self.ending_at(file, end))
        calling = language_in(file).calling
        if (calling.calls_without_brackets or calling.has_infix_calls) and (call := _call_spanning(syntax, span)):
            return self.resolver.calls.result(file, call)
        if len(parts := items(syntax, span)) > 1:
            if any(syntax.code.startswith(b"*", part[0]) for part in parts) and not language_in(file).typing.is_typed:
                return OPAQUE  # what is unpacked into it moves the other items to unknown places
            return Foreign(TUPLE, tuple(self.held(file, part) for part in parts[:MAX_ITEMS]))
        if first > start and (result := self._operated(file, start, code_before(syntax, first))):
            return result
        operation = language_in(file).hooks.operation if first > start else None
        if operation and (value := operation(self.resolver.questions, file, (start, end))):
            return value
        if start < end and syntax.code[start] in b"&*":
            return self.of(file, (start + 1, end))
        return self.ending_at(file, end) if first > start and is_string(syntax, (start, first)) else UNKNOWN

    def held(self, file: File, span: Span) -> Value:
        """The value of an expression, where a variable or property stands for what it holds."""
        return self.resolver.variables.settle(self.of(file, span))

    def argument(self, file: File, span: Span) -> Value:
        """The value of an argument, without its label."""
        return self.held(file, labelled(syntax_of(file), span)[1])

    def _operated(self, file: File, start: int, end: int) -> Value | None:
        """What the operator that ends here gives, if it is a method of ours. A guess: precedence is ignored."""
        code = syntax_of(file).code
        operator = next((each for each in language_in(file).library.operators if code.endswith(each, start, end)), b"")
        name, left = operator.decode(), (start, end - len(operator))
        if not operator or left[0] == left[1] or not self.view.defining[name]:
            return None
        results = (self.resolver.calls.method_result(each, (name,), file) for each in self.held(file, left).options)
        return doubted(either(filter(None, results)))

    def _prefixed(self, file: File, prefix: bytes, value: Value) -> Value:
        if b"await" in prefix:
            return self.resolver.libraries.awaited(self.resolver.variables.settle(value), file)
        if b"*" in prefix and language_in(file).library.pointers:
            return self.resolver.libraries.pointee(value, file)
        if b"<-" in prefix:
            return self.resolver.libraries.fill("V", self.resolver.variables.settle(value), file)
        return value

    def _described(self, file: File, fact: Fact) -> Value:
        """The value of an expression that the query has marked."""
        if fact.form == "lambda":
            return Lambda(file, fact.span)
        if "promotes" in fact.settings:
            return self._promoted(file, fact)
        if fact.form == "either":
            branches = [
                each
                for each in syntax_of(file).within("either", (fact.span[0], fact.span[0] + 1))
                if each.span == fact.span
            ]
            spans = [span for each in branches for span in (each.value, each.body) if span]
            kept = [span for span in spans if not _LEAVES.match(syntax_of(file).code, *span)]
            value = either((self.held(file, span) for span in kept), MAX_ITEMS)
            return structs.replace(value, is_optional=False) if value.is_optional and kept != spans else value
        if "labelled" in fact.settings and fact.type:
            return self.resolver.names.own_labelled(file, syntax_of(file).text(fact.type), fact.span[0])
        if "property" in fact.settings and fact.name:
            return self._property(file, fact, syntax_of(file).text(fact.name))
        if fact.body and (own := self._queried(file, fact.body)):
            return own
        value = (
            self.held(file, fact.value)
            if fact.value and not fact.type
            else self.resolver.types.written(file, fact.type)
        )
        if "is" in fact.settings:
            return self.resolver.libraries.fill(fact.settings["is"], value, file)
        return Foreign(LIST, (value,)) if "array" in fact.settings else value

    def _property(self, file: File, reference: Fact, name: str) -> Value:
        """`Order::total` is an object that knows its class and the type of its property."""
        holder = self.resolver.types.written(file, reference.type)
        member = self.resolver.members.ours(holder, name, Want.VALUE)
        if not isinstance(member, Named) or not is_readable(read := member.symbols[0]):
            return UNKNOWN
        types, given = self.resolver.types, dict(self.resolver.types.given_to(read, holder))
        written = types.parsed(read.file, header_of(read).type)
        held = types.evaluate(written, read.file, read.definition.name_start, given, is_inner=True)
        return Foreign(reference.settings["property"], (holder, held))

    def _queried(self, file: File, source: Span) -> Value | None:
        """A query over a type of ours that is no collection runs that type's methods, which usually give it again."""
        value = self.held(file, source)
        if not isinstance(value, Instance) or self.resolver.libraries.fill("E", value, file) is not UNKNOWN:
            return None
        return Instance(value.symbol, sure=False)

    def _promoted(self, file: File, operation: Fact) -> Value:
        """The type of an operation such as `a + b`: the narrowest listed type that all operands convert to.

        If any operand has the last listed type, so has the result, as when a string is added to anything.
        """
        *narrower, widest = operation.settings["promotes"].split()
        conversions = language_in(file).library.conversions
        operands = [self.held(file, span) for span in (operation.value, operation.body) if span]
        names = [each.name if isinstance(each, Foreign) and each.sure else "" for each in operands]
        fitting = (each for each in narrower if all(each in (name, *conversions.get(name, ())) for name in names))
        result = widest if widest in names else next(fitting, None)
        return Foreign(result) if result else UNKNOWN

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
            named = self.denoted(file, (step.start, end), Want.VALUE)
            return self.resolver.variables.held_at(file, named, step.start) if step.previous is None else named
        if step.form is Form.BRACKETS:
            return self._bracketed(file, step, end)
        if step.form is Form.UNWRAP:
            inner = self.resolver.variables.settle(self.ending_at(file, code_before(syntax, step.start)))
            return self.resolver.libraries.unwrapped(inner, file)
        if step.form is Form.STRING:
            library = language_in(file).library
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
        if name[0] == "$" and follows(syntax, span[0], b"::"):  # a static field, which is defined without its mark
            name = name[1:]
        if name == "await" and language_in(file).library.awaitables:
            return self.resolver.libraries.awaited(self.resolver.variables.settle(receiver), file)
        found = self.resolver.extensions.member(file, receiver, name, want)
        found = self._in_force(file, found, span[0])
        if want is Want.VALUE and isinstance(found, Foreign) and name in language_in(file).library.methods:
            return self.resolver.libraries.result(found, file, None)  # a property, as in `items.first`
        return self.resolver.linkage.nearest_to(file, found)

    def _in_force(self, file: File, found: Value, at: int) -> Value:
        """Leaves out what another test puts on a library's object."""
        if not (isinstance(found, Named) and isinstance(found.subject, Foreign)):
            return found
        kept = tuple(each for each in found.symbols if self.resolver.guesses.holds_at(each, file, at))
        return structs.replace(found, symbols=kept) if kept else Foreign(found.symbols[0].name, sure=False)

    def _receiver(self, file: File, end: int, name_start: int) -> Value:
        syntax = syntax_of(file)
        if self.memory.is_deep:
            self._from_the_left(file, end)
        if (
            end != NOWHERE
            and follows(syntax, name_start, b"::")
            and not language_in(file).calling.calls_without_brackets
        ):
            step = last_step(syntax, end)
            if step.form is Form.NAME and language_in(file).scoping.path_is_type:
                return self.denoted(file, (step.start, end), Want.TYPE)
        if language_in(file).library.pointers and follows(syntax, name_start, b"->"):
            return self.resolver.libraries.pointee(self.ending_at(file, end), file)
        return self.ending_at(file, end)

    def _from_the_left(self, file: File, end: int) -> None:
        """Works out the earlier steps of a long chain first, so that none has to wait for all the others.

        Otherwise the chain would reach `MAX_DEPTH` or not, depending on which of its calls were asked about before.
        """
        ends = [end]
        while len(ends) < MAX_CHAIN and (previous := last_step(syntax_of(file), ends[-1]).previous or 0) > 0:
            ends.append(previous)
        for each in reversed(ends[1:]):
            self.ending_at(file, each)

    def _bracketed(self, file: File, step: Step, end: int) -> Value:
        """The value of a bracketed step: a literal, or a call, index or type arguments applied to what precedes it."""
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
        applied = syntax.applied.get(step.start)
        if isinstance(subject, Named) and (maker := self._class_index(subject, file)):
            return resolver.calls.invoke(maker, file, None)
        if isinstance(subject, Named) or (applied and "slice" in applied.settings):
            return subject
        written = syntax.code[inner[0] : inner[1]]
        return resolver.libraries.item(subject, int(written) if written.isdigit() and len(written) < 4 else None, file)

    def _class_index(self, subject: Named, file: File) -> Value | None:
        """The method behind `Set[1, 2]`. Without one, brackets after a class hold type arguments."""
        library = language_in(file).library
        found = library.class_index and self.resolver.members.ours(subject, library.class_index, Want.CALL)
        return found or None

    def _literal(self, file: File, bracket: bytes, inner: Span) -> Value:
        syntax = syntax_of(file)
        if bracket == b"(":
            return self.of(file, inner)
        if bracket == b"<":  # `<T as Trait>::name`
            written = read_type(syntax.text(inner).partition(" as ")[0], file)
            return self.resolver.types.evaluate(written, file, inner[0], {})
        if bracket == b"[":
            head = (inner[0], min(inner[1], inner[0] + CONSTRUCT_BYTES))
            element = either((self.held(file, _without_key(syntax, part)) for part in items(syntax, head)), MAX_ITEMS)
            return Foreign(LIST, (element if head == inner else doubted(element),))
        return Literal(file, inner) if language_in(file).objects.literals else Foreign(MAP, (UNKNOWN, UNKNOWN))

    @remembered(None)
    def property_of(self, literal: Literal, name: str) -> Value | None:
        """The member of an object literal. Of several with one name, the last wins, as it does at run time."""
        file, written = literal.file, re.escape(name.encode())
        source, defined = syntax_of(file).code, {each.definition.name_start: each for each in file.named(name)}
        key = re.compile(rb"""(?:(?:async|get)\s+)?["']?(%b)["']?\s*(?::\s*|(?=[(<])|$)""" % written)
        for start, end in reversed(items(syntax_of(file), literal.span)):
            if source.startswith(b"...", start):
                value = self.resolver.members.ours(self.held(file, (start + 3, end)), name, Want.VALUE)
            elif not (found := key.match(source, start, end)):
                continue
            elif found.start(1) in defined:
                value = Named((defined[found.start(1)],))
            else:
                value = self.of(file, (found.end(), end) if found.end() < end else found.span(1))
            if value:
                return doubted(value) if self.may_be_overwritten(literal, start, name) else value
        return None

    def may_be_overwritten(self, literal: Literal, at: int, name: str) -> bool:
        """Whether an object that is spread into the literal after this place may have a member of this name."""
        file, syntax = literal.file, syntax_of(literal.file)
        if syntax.code.find(b"...", at + 1, literal.span[1]) < 0:
            return False
        later = (each for each in items(syntax, literal.span) if each[0] > at)
        spread = (self.held(file, (start + 3, end)) for start, end in later if syntax.code.startswith(b"...", start))
        return any(
            not (option.sure and isinstance(option, Literal | Instance))
            or self.resolver.members.ours(option, name, Want.VALUE)
            for each in spread
            for option in each.options
        )


def _without_key(syntax: Syntax, item: Span) -> Span:
    """The value in `'key' => value`. A lambda may be written alike."""
    key = None if item in syntax.expressions else _KEY.match(syntax.code, *item)
    return (key.end(), item[1]) if key else item


def _branch_values(syntax: Syntax, choice: Span) -> list[Span | None]:
    """The last statement of each branch of an `if` or a `case`. `None` stands for one that is no plain chain."""
    branches, found = syntax.within("branch", choice), list[Span | None]()
    owners = {each.owner for each in branches}
    for branch in (each.span for each in branches if each.owner and trimmed(syntax, *each.owner) == choice):
        end = code_before(syntax, branch[1])
        start, line = chain_start(syntax, end), syntax.code.rfind(b"\n", 0, end) + 1
        if branch in owners:  # `elsif`
            found.append(branch)
        elif start > 0 and _STATEMENT_STARTS.search(syntax.code, max(start - NEARBY_BYTES, 0), start):
            found.append((start, end))
        elif not _LEAVES.match(syntax.code, line):
            found.append(None)
    return found


def _call_spanning(syntax: Syntax, span: Span) -> Fact | None:
    """The outer call of `a.b c.d`, which ends where its last argument does."""
    for call in syntax.within("call", span):
        if call_end(call) == span[1]:
            if call.value is not None:
                return call if call.value[0] == span[0] else None
            before = receiver_end(syntax, call.span[0])
            start = call.span[0] if before is None else chain_start(syntax, before)
            return call if start == span[0] else None
    return None


def _number_type(number: re.Match[bytes]) -> str:
    if mark := (number["mark"] or b"").lower():
        return {b"f": "float", b"d": "double", b"m": "decimal"}[mark]
    if number["fraction"] or number["exponent"]:
        return "double"
    return "long" if b"l" in number["suffix"].lower() else "int"
