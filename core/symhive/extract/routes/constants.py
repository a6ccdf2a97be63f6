"""Where a name was given its value, and the strings that an expression spells."""

import re

from symhive.extract.routes.lookups import Lookups
from symhive.extract.routes.paths import joined
from symhive.extract.routes.recursion import Recursive, once
from symhive.extract.routes.source import Defined, SourceFile, scopes_in, syntax_in
from symhive.extract.routes.written import FrameworkCall, list_items, site_ending
from symhive.model.facts import Fact, Span
from symhive.model.identifiers import compact
from symhive.model.parsed.reading import Form, chain_start, last_step, trimmed
from symhive.model.parsed.syntax import holds
from symhive.model.shard import VALUE_KINDS

MAX_LENGTH = 500
UNKNOWN = "${"  # opens a part that only the running program knows

_STRING = re.compile(rb"""([rbfuRFU@$]{0,2})(["'`])((?:(?!\2).)*)\2|:(\w+)""")
_JOINING = ("join", "Join")
_PREFIXING = re.compile(r"(?i)(?:url|path|rule|prefix|prefixed)$")
_NAME = re.compile(r"[\w.]{1,60}")
_INITIALISER = re.compile(rb"\s*=\s*([^;]+)")
_TERMS = re.compile(rb"""([\w$]+(?:\s*\.\s*[\w$]+)*(?:\s*\(\s*\))?|"[^"]*"|'[^']*')\s*\+""")
_HOLES = {
    b"`": re.compile(rb"\$\{([^{}]*)\}"),
    b"f": re.compile(rb"(?<!\{)\{([^{}]*)\}"),
    b'"': re.compile(rb"#\{([^{}]*)\}"),
    b'$"': re.compile(rb"\$(?:\{([^{}]*)\}|(\w+))"),  # where the language marks a name in a string with `$`
}


class Constants(Recursive):
    def __init__(self, lookups: Lookups) -> None:
        super().__init__()
        self.lookups = lookups

    def binding(self, file: SourceFile, end: int) -> tuple[SourceFile, Fact] | None:
        """The parameter, local, variable or field that the name ending here means."""
        syntax, scopes = syntax_in(file), scopes_in(file)
        step = last_step(syntax, end)
        if step.form is not Form.NAME:
            return None
        declarations = scopes.declared(syntax.text((step.start, end))) if step.previous is None else {}
        declared = next(filter(None, map(declarations.get, scopes.at(step.start).outwards())), None)
        for each in reversed(declared.bindings) if declared and not declared.definitions else ():
            if each.at < step.start and not holds(each.fact.value, step.start):
                return file, each.fact
        return self._defined(file, (step.start, end))

    def _defined(self, file: SourceFile, name: Span) -> tuple[SourceFile, Fact] | None:
        meant = self.lookups.meaning(file, name)
        if isinstance(meant, Defined) and meant.definition.kind in VALUE_KINDS:
            return meant.file, syntax_in(meant.file).header_of(meant.definition)
        return None

    def strings(self, file: SourceFile, span: Span | None) -> list[str]:
        """The string at `span`, or each string of a list there. A missing argument gives one empty string."""
        listed = list_items(file, span) if span else []
        return [self.string(file, each) for each in listed] or [self.string(file, span)]

    def is_path(self, file: SourceFile, span: Span) -> bool:
        spelled = self.strings(file, span)[0]
        return not spelled.startswith(UNKNOWN) or "/" in spelled

    @once("${…}")
    def string(self, file: SourceFile, span: Span | None) -> str:
        """What a literal, a constant or a sum of them spells, with `${name}` for each part that is unknown."""
        if span is None:
            return ""
        syntax, (start, end) = syntax_in(file), span
        if literal := _STRING.fullmatch(syntax.code, start, end):
            return self._literal(file, literal)[:MAX_LENGTH]
        if terms := _TERMS.match(syntax.code, start, min(end, start + MAX_LENGTH)):
            halves = terms.span(1), trimmed(syntax, terms.end(), end)
            return "".join(self.string(file, half) for half in halves)[:MAX_LENGTH]
        is_chain = chain_start(syntax, end) == start
        if is_chain and (call := site_ending(file, end)) and (made := self._made_by(call)):
            return made[:MAX_LENGTH]
        bound = self.binding(file, end) if is_chain else None
        if syntax.code.endswith(b"$", 0, start):  # a name inside a string
            bound = self._defined(file, span)
        if bound and (given := _value_of(*bound)):
            value = self.string(bound[0], given)
            if not value.startswith(UNKNOWN):
                return value
        written = compact(syntax.text((start, min(end, start + MAX_LENGTH))))
        return f"{UNKNOWN}{written if _NAME.fullmatch(written) else '…'}}}"

    def _made_by(self, call: FrameworkCall) -> str:
        """What `path.Join(prefix, "login")` gives. A helper such as `scoped_path("/login")` may add any prefix."""
        if call.name in _JOINING and len(call.positional) > 1:
            return joined([self.string(call.file, each) for each in call.positional])
        is_helper = len(call.positional) == 1 and _PREFIXING.search(call.name)
        path = self.string(call.file, call.positional[0]) if is_helper else ""
        return f"{UNKNOWN}{call.name}}}{path}" if path.startswith("/") else ""

    def _literal(self, file: SourceFile, literal: re.Match[bytes]) -> str:
        syntax = syntax_in(file)
        at, end = literal.span(literal.lastindex or 0)
        has_sigil = literal[2] == b'"' and b"$" in syntax.language.notation.sigils
        holes = _HOLES.get(b"f" if set(literal[1] or b"") & set(b"fF$") else b'$"' if has_sigil else literal[2])
        parts = []
        for hole in holes.finditer(syntax.code, at, end) if holes else ():
            parts += [
                syntax.text((at, hole.start())),
                self.string(file, trimmed(syntax, *hole.span(hole.lastindex or 0))),
            ]
            at = hole.end()
        return "".join([*parts, syntax.text((at, end))])


def _value_of(file: SourceFile, fact: Fact) -> Span | None:
    """A parameter's default is not its value. Some queries do not capture a field's value, so that is read here."""
    if fact.form != "definition" or fact.value or not fact.name:
        return None if fact.form == "parameter" else fact.value
    written = _INITIALISER.match(syntax_in(file).code, fact.name[1], fact.span[1])
    return trimmed(syntax_in(file), *written.span(1)) if written else None
