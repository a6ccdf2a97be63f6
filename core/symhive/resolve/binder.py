"""From a name in a file to its definitions."""

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from symhive.base.deadline import checked
from symhive.base.text import decode
from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import (
    BRACKET_BYTES,
    NOWHERE,
    code_after,
    follows,
    is_name_byte,
    labelled,
    last_step,
    receiver_end,
)
from symhive.model.parsed.syntax import Ranges, Syntax, holds
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from symhive.resolve.files import is_readable, language_in, scopes_of, syntax_of
from symhive.resolve.findings import Findings
from symhive.resolve.language import Variants
from symhive.resolve.limits import MAX_OPTIONS, NEARBY_BYTES, SENTENCE_BYTES
from symhive.resolve.placement import named_at
from symhive.resolve.reference import Confidence, Doubt, Leftover, Reference, Usage
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Lambda, Module, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol

_NAME = re.compile(rb"(?<![\w$])[A-Za-z_$\x80-\xff][\w$\x80-\xff]*")
_LONGER_PATH = re.compile(rb"::(?:[A-Z]\w*+(?!\s*\()|\w++(?=::|\s*->))")  # `A::B::C` has nothing to do with `A::B`
_CASE_LIST = re.compile(rb"\bcase\s[^:(){};=]*,\s*\Z")
_INITIALISES = re.compile(rb"[({]|\s*=\s*(\w+)")
_ASSIGNED = re.compile(rb"\b(\w++) *= *(?:[^=]*\.)?\Z")
_ENDS_A_VALUE = rb"(?:\.bind\(|[ \t]*(?:[;,#\r\n]|//|\Z))"
_MARKUP = re.compile(rb"""\{[{%]|[$#]\{|<%|</|=["']""")


class Binder(Part):
    def call(self, file: File, call: Fact) -> Reference | None:
        """`None`: it is certain to call nothing of this repository. In untyped code, what is left open is guessed."""
        found = self.proven_call(file, call)
        if found is None or (found.targets and not found.is_guess) or language_in(file).typing.is_typed:
            return found
        if not self.view.defining[found.name]:
            return found
        targets = self.view.derived(Findings).guess(file, found.start, lambda: self._guessed(file, call, found))
        if targets:
            return Reference(file, found.start, found.name, "call", targets, "medium", is_guess=True)
        return structs.replace(found, targets=(), confidence="low")

    def _guessed(self, file: File, call: Fact, by_name: Reference) -> Sequence[Symbol]:
        # Most calls of a name such as `get` are a library's, and there are many, so less is spent on each.
        name = by_name.name
        is_common = name in language_in(file).library.common_methods or len(self.view.defining[name]) > MAX_OPTIONS
        guesser = self.resolver.guesser.nearer if is_common else self.resolver.guesser
        try:
            return guesser.verdicts.on(file, call, by_name.targets)
        except RecursionError:  # each guesser has a limit of depth, but together they may exceed Python's
            return by_name.targets

    @remembered(None)
    def proven_call(self, file: File, call: Fact) -> Reference | None:
        """What interfaces alone say of a call, so that no edit inside another file's function can change it."""
        resolver, syntax = self.resolver, syntax_of(file)
        name, start = syntax.text(call.span), call.span[0]
        callee = resolver.calls.callee(file, call)
        if (
            isinstance(callee, Named)
            and callee.indirect
            and not callee.sure
            and language_in(file).typing.types_name_values
        ):
            return Reference(file, start, name, "call", (), "low")  # `typeof f` is the type of its stand-ins too
        invoked = language_in(file).hooks.invoked
        if invoked and (method := invoked(resolver.questions, file, call, callee)):
            both = (*symbols_of(callee), *symbols_of(method))
            return Reference(file, start, name, "call", both, "high" if method.sure else "medium")
        if targets := symbols_of(callee):
            is_read = call.settings.keys() - {"read"} == {"reference"} and targets[0].kind not in CALLABLE_KINDS
            undecided: tuple[Symbol, ...] = ()
            for each in [each for each in targets if each.kind in TYPE_KINDS and not is_read]:
                targets += (constructors := resolver.overloads.constructor(Instance(each), file, call))
                undecided += tuple(one for one in constructors if one != each and len(constructors) > 1)
            for each in [each for each in targets if each.kind in VALUE_KINDS and not is_read]:
                if wrapped := resolver.frameworks.wrapped(each):
                    targets += symbols_of(wrapped)
                    undecided += () if wrapped.sure else tuple(symbols_of(wrapped))
                else:  # anything may assign to it again
                    targets += (held := resolver.variables.functions_in(each))
                    undecided += tuple(held)
            named = {(each.symbols, each.sure) for each in callee.options if isinstance(each, Named)}
            is_sure = [sure for _, sure in named] == [True]
            usage: Usage = "use" if is_read else "call"
            confidence: Confidence = "high" if is_sure else "medium"
            return Reference(file, start, name, usage, tuple(dict.fromkeys(targets)), confidence, undecided=undecided)
        receiver = call.value[1] if call.value else receiver_end(syntax, start)
        if callee is UNKNOWN and receiver is not None and receiver != NOWHERE:
            guessed = resolver.guesses.method(file, call, receiver)
            return Reference(file, start, name, "call", guessed, "medium" if guessed else "low", is_guess=True)
        return Reference(file, start, name, "call", (), "low") if _is_unsure(callee) else None

    def occurrence(self, file: File, span: Span) -> Reference | None:
        """Any name, wherever it stands. `None`: it is certain to be nothing that we define."""
        syntax, start = syntax_of(file), span[0]
        name = syntax.text(span)
        if (call := syntax.calls.get(start)) is not None and call.span == span:
            return self.call(file, call)
        if defined := _defined_at(file, name, start):
            return Reference(file, start, name, "definition", defined, "high")
        if _starts_a_longer_path(file, span):
            return None
        usage, value = self._meaning(file, span, name)
        named = [each for each in value.options if isinstance(each, Named) and not each.indirect]
        if named and usage == "use" and named[0].symbols[0].kind in CALLABLE_KINDS and _may_be_mere_word(file, span):
            return Reference(file, start, name, usage, (), "low")
        if named:
            is_sure = len(value.options) == 1 and named[0].sure
            return Reference(file, start, name, usage, tuple(symbols_of(value)), "high" if is_sure else "medium")
        is_member = receiver_end(syntax, start) is not None
        if usage == "text" or (value is UNKNOWN and is_member) or _is_unsure(value):
            return Reference(file, start, name, usage, (), "low")
        return None

    def _meaning(self, file: File, span: Span, name: str) -> tuple[Usage, Value]:
        resolver, syntax, start = self.resolver, syntax_of(file), span[0]
        imports = [(index, each) for index, each in enumerate(syntax.imports) if each.start <= start < each.end]
        for index, each in imports:
            if start in (each.name_start, each.alias_start):
                return "import", resolver.modules.imported(file, index, Want.VALUE)
        prose = syntax.prose.covering(start)
        if prose and prose[1] in syntax.comment_starts:
            return "text", UNKNOWN
        is_type = syntax.types.covering(start) is not None
        if prose and not is_type:  # a string may be a quoted type
            return "text", UNKNOWN
        naming = (each for _, each in imports if name in words_in(each.module))
        if any(resolver.modules.located(file, each) is not None for each in naming):
            return "import", Foreign(name)  # part of a file's name
        if self._is_label(file, span):
            return "use", self._labelled(file, start, name)
        want = Want.TYPE if is_type else Want.VALUE
        is_base = is_type and file.content.derived(_bases).covering(start) is not None
        return "inherit" if is_base else "use", resolver.expressions.denoted(file, span, want)

    def _is_label(self, file: File, span: Span) -> bool:
        """As in `f(name=1)` and `{name: 1}`."""
        syntax, (start, end) = syntax_of(file), span
        if syntax.within("label", span):
            return True
        if not labelled(syntax, (start, len(syntax.code)))[0] or follows(syntax, start, b"${"):
            return False
        if not follows(syntax, start, b"(", b"{", b","):
            return False
        mark = code_after(syntax, end)
        if syntax.code.startswith(b"=", mark):  # elsewhere it assigns
            argument = (
                self.resolver.callbacks.argument_around(file, start)
                if language_in(file).calling.names_arguments
                else None
            )
            return argument is not None and argument[0] == start and not syntax.within("assignment", span)
        is_case = _CASE_LIST.search(syntax.code, max(start - NEARBY_BYTES, 0), start)
        return not (syntax.code.startswith(b":=", mark) or is_case or _is_key(syntax, start))

    def _labelled(self, file: File, start: int, name: str) -> Value:
        """A label in a constructor's arguments, or in an initialiser, names a field."""
        resolver, syntax = self.resolver, syntax_of(file)
        if marked := syntax.within("label", (start, start + 1)):  # the query gives the type, if it is written
            field = resolver.members.ours(resolver.types.written(file, marked[0].type), name, Want.VALUE)
            return field or Foreign(name, sure=False)
        for call in reversed(syntax.within("call", (max(start - BRACKET_BYTES, 0), start))):
            if holds(call.arguments, start):
                types = [each for each in symbols_of(resolver.calls.callee(file, call)) if each.kind in TYPE_KINDS]
                field = resolver.members.ours(Instance(types[0]), name, Want.VALUE) if types else None
                if field is not None and all(map(is_readable, symbols_of(field))):
                    return field
                break
        return Foreign(name, sure=False)

    def calls_of(self, file: File, name: str) -> Iterator[Reference]:
        return filter(None, (self.call(file, call) for call in syntax_of(file).calls_named(name)))

    def occurrences_of(self, file: File, name: str) -> Iterator[Reference]:
        return filter(None, (self.occurrence(file, span) for span in _spans_of(syntax_of(file), name)))

    def accounted(self, file: File, name: str) -> tuple[Reference, ...]:
        """Each occurrence of a name, but those that are proven to be a local variable or a module."""
        if (defined := self._only_defined(file, name)) is not None:
            return defined
        found = []
        for span in checked(_spans_of(syntax_of(file), name)):
            if _is_plain_variable(file, span[0], name) and self._is_local(file, span, name):
                continue
            reference = self.occurrence(file, span) or self._unbound(file, span, name)
            if reference and reference.usage == "text":
                found.append(structs.replace(reference, doubt=_kind_of_prose(file, span[0])))
            elif reference and (reference.targets or not self._is_local(file, span, name)):
                found.append(reference)
        return (*found, *self._through_aliases(file, name))

    def _through_aliases(self, file: File, name: str) -> Iterator[Reference]:
        """After `write = stream.send`, a call of `write` is a use of `send`: it runs it, but does not name it."""
        for alias in sorted(_aliases_of(file, name) - {name}):
            for each in self.calls_of(file, alias):
                if any(target.name == name and target.kind in CALLABLE_KINDS for target in each.targets):
                    yield structs.replace(each, usage="use")

    def variants_in(self, file: File, name: str, variants: Variants) -> Iterator[Leftover]:
        """The places of a name's variants, but for those that are sure to mean a definition as they stand."""
        source, written = file.content.source, name.encode()
        for start in checked(variants.find(source, written, variants.kind)):
            syntax, span = syntax_of(file), (start, start + len(written))
            meant = self.occurrence(file, span) if _is_whole_name(syntax, span) else None
            if meant is None or meant.confidence != "high":
                doubt = _kind_of_prose(file, start) if syntax.prose.covering(start) else "unresolved"
                yield Leftover(file, start, decode(source[slice(*span)]), doubt)

    def _only_defined(self, file: File, name: str) -> tuple[Reference, ...] | None:
        """A file often holds a function's name just once, where it defines it. That is told without its facts."""
        defined, source, written = file.named(name), file.content.source, name.encode()
        if len(defined) != 1 or defined[0].kind not in ("function", "method") or file.path in self.view.calling[name]:
            return None
        start = defined[0].definition.name_start
        is_alone = source.startswith(written, start) and source.count(written) == 1
        return (Reference(file, start, name, "definition", tuple(defined), "high"),) if is_alone else None

    def _unbound(self, file: File, span: Span, name: str) -> Reference | None:
        """An occurrence that binds to nothing of ours. That is no proof that it is not ours."""
        syntax = syntax_of(file)
        call = syntax.calls.get(span[0])
        usage: Usage
        if call is not None and call.span == span:
            usage, value = "call", self.resolver.calls.callee(file, call)
        elif _starts_a_longer_path(file, span):
            return None
        else:
            usage, value = self._meaning(file, span, name)
        if all(isinstance(each, Module | Namespace | Lambda) for each in value.options):
            return None
        is_foreign = all(isinstance(each, Foreign) for each in value.options)
        return Reference(file, span[0], name, usage, (), "low", "outside" if is_foreign else "unresolved")

    def _is_local(self, file: File, span: Span, name: str) -> bool:
        """A variable that is called, or is unpacked from an object by its name, may hold that name's function.

        A parameter is left out of that: whatever it holds was handed to it on a line that is reported.
        """
        syntax, scopes, start = syntax_of(file), scopes_of(file), span[0]
        call = syntax.calls.get(start)
        if (call and call.value) or receiver_end(syntax, start) is not None or _is_marked_as_member(syntax, start):
            return False
        declared = scopes.declared(name)
        nearest = next((declared[scope] for scope in scopes.at(start).outwards() if scope in declared), None)
        if nearest is None or not nearest.bindings or nearest.imports:
            return False
        unpacked = [each.at for each in nearest.bindings if "{" in syntax.text(each.fact.name or each.fact.span)]
        if call:
            is_parameter = all(each.fact.form == "parameter" for each in nearest.bindings)
            return is_parameter and language_in(file).scoping.locals_shadow_calls and not unpacked
        if any(each.at == start for each in nearest.bindings):
            return start not in unpacked
        if all(holds(each.fact.value, start) for each in nearest.bindings):  # as in `local name = name`
            return False
        return not (self._is_label(file, span) or _is_initialised(syntax, span))

    def uses_in(self, file: File, span: Span) -> Iterator[Reference]:
        """The names in a range that are known to mean something that we define."""
        return filter(None, (_as_use(self.occurrence(file, each)) for each in self._defined_names(file, span)))

    def plain_uses_in(self, file: File, span: Span) -> Iterator[Reference]:
        """Without the guesses of `call`. Only the first use of a name is looked at, alone and after each receiver."""
        syntax, first = syntax_of(file), dict[tuple[bytes, bytes], Span]()
        for start, end in self._defined_names(file, span):
            if not syntax.prose.covering(start) or syntax.types.covering(start):
                before = receiver_end(syntax, start)
                receiver = syntax.code[last_step(syntax, before).start : before] if before and before > 0 else b""
                first.setdefault((receiver, syntax.code[start:end]), (start, end))
        for each in first.values():
            call = syntax.calls.get(each[0])
            if use := _as_use(self.proven_call(file, call) if call else self.occurrence(file, each)):
                yield use

    def _defined_names(self, file: File, span: Span) -> Iterator[Span]:
        """The words in a range that some file defines, or that this one imports."""
        syntax, defining = syntax_of(file), self.view.defining
        aliases = {each.alias for each in syntax.imports if each.alias}
        for word in checked(_NAME.finditer(file.content.source, *span)):
            start, end = syntax.function_names.covering(word.start()) or word.span()
            if start != word.start():
                continue
            start += syntax.source[start] in syntax.language.notation.sigils
            start -= is_name_byte(syntax, start - 1) and syntax.source[start - 1] in syntax.language.notation.name_marks
            if (name := syntax.text((start, end))) and (defining[name] or name in aliases):
                yield start, end

    def same_as(self, symbol: Symbol) -> frozenset[Symbol]:
        """The symbol with its other parts: a type's other halves, a function's prototypes."""
        resolver = self.resolver
        return frozenset((*resolver.members.twins(symbol), *resolver.linkage.counterparts(symbol)))


def _as_use(found: Reference | None) -> Reference | None:
    return found if found and found.targets and found.usage != "definition" else None


def _aliases_of(file: File, name: str) -> set[str]:
    """The names that untyped code gives to what this name means, without calling it."""
    language, source, found = language_in(file), file.content.source, set[str]()
    if language.typing.is_typed or language.calling.calls_without_brackets:
        return found
    for use in re.finditer(re.escape(name.encode()) + _ENDS_A_VALUE, source):
        line = max(source.rfind(b"\n", 0, use.start()) + 1, use.start() - NEARBY_BYTES)
        if alias := _ASSIGNED.search(source, line, use.start()):
            found.add(alias[1].decode())
    return found


def _defined_at(file: File, name: str, start: int) -> tuple[Symbol, ...]:
    """An overload's signature defines the implementation that follows it."""
    if name not in file.content.indexes_by_name:
        return ()
    if defined := tuple(each for each in named_at(file, start) if each.name == name):
        return defined
    if start not in syntax_of(file).headers:
        return ()
    return tuple(each for each in file.named(name) if each.definition.start <= start < each.definition.name_start)


def _is_plain_variable(file: File, start: int, name: str) -> bool:
    """Whether the function around a name has already bound it, so that it needs no inference to rule it out.

    Most places of a name such as `value` are of this sort, and inferring what they hold would read other files.
    """
    syntax, scopes = syntax_of(file), scopes_of(file)
    if start in syntax.calls or syntax.prose.covering(start) or not (declared := scopes.declared(name)):
        return False
    home = next(
        (each for each in scopes.at(start).outwards() if each in declared or each.is_function or each.is_type), None
    )
    if home is None or home.is_type or (own := declared.get(home)) is None or own.definitions or not own.bindings:
        return False
    first = own.bindings[0]
    is_bound = first.at <= start and first.fact.body is None and not holds(first.fact.value, start)
    return (
        is_bound
        and first.fact.form in ("parameter", "local", "assignment")
        and not (syntax.types.covering(start) or named_at(file, start))
        and all(each.name_start != start for each in syntax.imports)
    )


def _starts_a_longer_path(file: File, span: Span) -> bool:
    return language_in(file).importing.absolute_paths and bool(_LONGER_PATH.match(syntax_of(file).source, span[1]))


def _spans_of(syntax: Syntax, name: str) -> Iterator[Span]:
    written, start = name.encode(), -1
    while written and (start := syntax.source.find(written, start + 1)) >= 0:
        if _is_whole_name(syntax, span := (start, start + len(written))):
            yield span


def _kind_of_prose(file: File, start: int) -> Doubt:
    """A string of one word may be a name that something looks up, and one with markup may be a template."""
    syntax = syntax_of(file)
    span = syntax.prose.covering(start)
    if span is None or span in syntax.comments:
        return "mention"
    around = file.symbol_at(start)
    if around is not None and around.definition.doc_start <= start < around.definition.doc_end:
        return "mention"
    if (is_code := language_in(file).hooks.is_evaluated) and is_code(file, start):
        return "string"
    near = syntax.source[max(span[0], start - SENTENCE_BYTES) : min(span[1], start + SENTENCE_BYTES)]
    return "string" if len(near.split()) == 1 or _MARKUP.search(near) else "mention"


def _is_whole_name(syntax: Syntax, span: Span) -> bool:
    start, end = span
    if syntax.source[end : end + 1].isalnum() and syntax.source[end - 1 : end].isalnum():
        return False  # the usual case, which needs no facts
    if around := syntax.function_names.covering(start):
        return around == span
    follows_sigil = start > 0 and syntax.source[start - 1] in syntax.language.notation.sigils
    if follows_sigil and syntax.source.endswith(b"_$", 0, start) and not syntax.prose.covering(start - 2):
        return False  # a generated name, such as `_$Point`
    return not is_name_byte(syntax, end) and (follows_sigil or not is_name_byte(syntax, start - 1))


def _is_key(syntax: Syntax, start: int) -> bool:
    """A dictionary's key is an expression. Only one of an object or a struct is a label."""
    if not syntax.language.notation.colon_labels:
        return True
    for literal in reversed(syntax.within("typed", (max(start - BRACKET_BYTES, 0), start))):
        if literal.type and literal.type[0] == literal.span[0] and holds(literal.span, start):
            before = syntax.code[literal.type[1] : start].lstrip()
            return before.count(b"{") - before.count(b"}") == 1 and before.startswith(b"{")
    return False


def _may_be_mere_word(file: File, span: Span) -> bool:
    """As `build` is in `docker build` and in `params[:build]`, though a function has that name."""
    pattern, source = language_in(file).hooks.mere_word, file.content.source
    if pattern is None:
        return False
    before = source[max(span[0] - NEARBY_BYTES, 0) : span[0]].rpartition(b"\n")[2]
    return bool(pattern.search(b"%b\0%b" % (before, source[span[1] : span[1] + SENTENCE_BYTES])))


def _is_marked_as_member(syntax: Syntax, start: int) -> bool:
    """As in `::name` and the symbol `:name`. The shorthand `{ name }` names a field as well as a variable."""
    if syntax.source.endswith((b"::", b"::$", b"&:", b" :", b"(:"), 0, start):
        return True
    return bool(syntax.within("shorthand", (start, start + 1)))


def _is_initialised(syntax: Syntax, span: Span) -> bool:
    """Whether it is the field in `: name(name)` or `{ name = name }`, which a local of that name does not hide."""
    start, end = span
    initialiser = _INITIALISES.match(syntax.code, end)
    if not initialiser or not follows(syntax, start, b":", b",", b"{"):
        return False
    return initialiser[1] is None or initialiser[1] == syntax.code[start:end]


def _is_unsure(value: Value) -> bool:
    return any(isinstance(each, Foreign) and not each.sure for each in value.options)


def _bases(content: Content) -> Ranges:
    return Ranges.outermost(each.span for each in content.derived(Syntax).facts("base"))
