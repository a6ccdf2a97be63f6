"""Reads Groovy's statements from their tokens, and gives the captures that a query would.

The grammars that can be installed everywhere fail on most real files, so this stands in for one. It needs nothing but
brackets that balance: a statement of no known shape is still searched for calls. `tokens.py` lists the letters in the
expressions below, and `query.scm` gives each kind of capture its form and settings.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from symhive.languages.groovy.tokens import Token, tokens_of
from symhive.model.facts import Span

Row = list[Token]
Mark = dict[str, Span | None]  # its own span under "", and its roles

_ANNOTATION = r"@[nN](?:\.[nN])*+\(?+"
_HEAD = rf"(?P<head>(?:{_ANNOTATION}|m)*+)"
_GENERICS = r"(?:<[nN.,<>?x\[o]*>)?"
_TYPE = rf"(?:n\.)*+N(?:\.N)*+{_GENERICS}\[*+"
_CLASS = rf"{_HEAD}(?P<keyword>c)(?P<name>[nN])(?P<generics>{_GENERICS})(?P<arguments>\()?(?:x[^{{]*)?(?P<body>\{{)"
_METHOD = (
    rf"(?:{_ANNOTATION}|(?P<head>[mK]))*+{_GENERICS}(?P<declares>d?(?P<type>{_TYPE})?)(?P<name>[nNs])(?P<arguments>\()"
    r"(?:t[nN.,]+|K.*)?(?P<body>\{)?\Z"
)
_VARIABLE = rf"{_HEAD}(?P<declares>d?(?P<type>{_TYPE})?)(?P<name>[nN(])(?:(?P<mark>[=i:])(?P<value>.+)|,.*)?\Z"
_PARAMETER = rf"{_HEAD}d?(?P<type>{_TYPE}|N(?:oN)+)?(?P<variadic>o)?(?P<name>[nN])(?:=(?P<value>.+))?(?:,|\Z)"
_CONSTANTS = rf"(?:(?:{_ANNOTATION})*+[nN]\(?\{{?(?:,|\Z))+\Z"
_CALL = (
    r"(?P<new>w(?:[nN]\.)*+)?(?P<name>[nN])(?(new)" + _GENERICS + r")(?:(?P<arguments>\()(?P<body>\{)?|(?P<block>\{))"
    r"|(?<![^.=:(erA])(?P<command>n)(?=[nNs0w])|&(?P<named>n)|a(?P<cast>" + _TYPE + ")"
)
_compiled = cache(re.compile)


def _shapes(row: Row) -> str:
    return "".join(each.shape for each in row)


def _span(row: Row, found: re.Match[str] | None = None, group: str | int = 0) -> Span | None:
    """Of the row, or of the tokens that a group matched in it."""
    tokens = row[found.start(group) : found.end(group)] if found else row
    return (tokens[0].start, tokens[-1].end) if tokens else None


def _roles(row: Row, found: re.Match[str], *groups: str) -> Mark:
    return {each: _span(row, found, each) for each in groups}


def _statements(row: Row) -> Iterator[Row]:
    """A line's end closes a statement, unless the statement is incomplete there or the next line goes on with it."""
    statement: Row = []
    for token in row:
        if token.shape == ";" or (token.starts_line and statement and _is_complete(statement, token)):
            yield statement
            statement = []
        if token.shape != ";":
            statement.append(token)
    yield statement


def _is_complete(statement: Row, following: Token) -> bool:
    last = statement[-1]
    if following.shape in ".?:xt{" or last.shape in ".,=?xtw<o":
        return False
    return not (statement[0].shape in "@m" and _compiled(rf"{_HEAD}\Z").match(_shapes(statement)))


def _items(row: Row) -> Iterator[Row]:
    """Splits at the commas that stand outside `<...>`."""
    start = depth = 0
    for at, token in enumerate(row):
        depth += (token.shape == "<" and at > 0 and row[at - 1].shape == "N") - (token.shape == ">" and depth > 0)
        if token.shape == "," and not depth:
            yield row[start:at]
            start = at + 1
    yield row[start:]


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source, tokens = source, tokens_of(source)
        self.marks: dict[str, list[Mark]] = defaultdict(list)
        self.marks["comment"] = [{"": each} for each in tokens.comments]
        self.marks["string"] = [{"": each} for each in tokens.strings]
        for statement in _statements(tokens.top):
            if not (self._directive(statement) or self._class(statement) or self._method(statement, None)):
                self._statement(statement)

    def _mark(self, kind: str, span: Span | None, roles: Mark | None = None) -> None:
        if span:
            self.marks[kind].append({"": span, **(roles or {})})

    def _text(self, token: Token) -> bytes:
        return self._source[token.start : token.end]

    def _directive(self, row: Row) -> bool:
        shapes = _shapes(row)
        if found := _compiled(rf"{_HEAD}p(.+)").match(shapes):
            self._mark("package", _span(row, found, 2))
        elif found := _compiled(rf"{_HEAD}Im?(?P<module>.+)\.(?P<name>[nN*])(?:a(?P<alias>.))?\Z").match(shapes):
            is_wildcard = found["name"] == "*"
            roles = _roles(row, found, "module") if is_wildcard else _roles(row, found, "module", "name", "alias")
            self._mark("wildcard" if is_wildcard else "import", _span(row), roles)
        return found is not None

    def _head(self, row: Row, end: int) -> None:
        for found in _compiled(rf"{_ANNOTATION}|m").finditer(_shapes(row[:end])):
            if found[0] != "m":
                self._mark("decorator", _span(row, found))
                self._expression(row[found.end() - 1 : found.end()])
            elif self._text(row[found.start()]) == b"static":
                self._mark("static", _span(row, found))

    def _class(self, row: Row) -> bool:
        shapes = _shapes(row)
        if not (found := _compiled(_CLASS).match(shapes)):
            return False
        keyword, name = self._text(row[found.start("keyword")]), row[found.start("name")]
        kind = "enum" if keyword == b"enum" else "class" if keyword in (b"class", b"record") else "interface"
        self._mark(kind, _span(row, found), _roles(row, found, "name", "body"))
        self._head(row, found.start("keyword"))
        for generic in _compiled(r"[<,](N)").finditer(shapes, *found.span("generics")):
            self._mark("generic", _span(row, generic, 1))
        for listed in _compiled(r"x((?:<.*?>|[^x{])+)").finditer(shapes, found.end("generics"), found.end()):
            for base in _items(row[listed.start(1) : listed.end(1)]):
                self._mark("base", _span(base))
        for component in _items(row[found.start("arguments")].inside) if found["arguments"] else ():
            self._variable(component, "field")
        self._members(row[found.start("body")], self._text(name), kind == "enum")
        self._expression(row[found.end() :])
        return True

    def _members(self, body: Token, class_name: bytes, is_enum: bool = False) -> None:
        for row in _statements(body.inside):
            if is_enum and _compiled(_CONSTANTS).match(_shapes(row)) and self._text(row[0]) != class_name:
                self._constants(row)
            elif not (self._class(row) or self._method(row, class_name) or self._variable(row, "field")):
                self._expression(row)

    def _constants(self, row: Row) -> None:
        for constant in _items(row):
            if found := _compiled(rf"{_HEAD}(?P<name>[nN])(?P<arguments>\()?(?P<body>\{{)?").match(_shapes(constant)):
                self._mark("constant", _span(constant), _roles(constant, found, "name", "body"))
                self._expression(constant[found.start("arguments") : found.end("arguments")])
                if found["body"]:
                    self._members(constant[-1], b"")

    def _method(self, row: Row, class_name: bytes | None) -> bool:
        """Outside a class, `run(a) { ... }` is a call unless a type or a modifier declares it."""
        found = _compiled(_METHOD).match(_shapes(row))
        if not found or (class_name is None and not (found["body"] and (found["head"] or found["declares"]))):
            return False
        is_constructor = self._text(row[found.start("name")]) == class_name
        kind = "function" if class_name is None else "constructor" if is_constructor else "method"
        self._mark(kind, _span(row), _roles(row, found, "name", "type", "arguments", "body"))
        self._head(row, found.start("declares"))
        self._parameters(row[found.start("arguments")].inside)
        if found["body"]:
            self._block(row[-1].inside, gives_last=True)
        return True

    def _parameters(self, listed: Row) -> None:
        for row in _items(listed):
            if found := _compiled(_PARAMETER).match(_shapes(row)):
                kind = "variadic" if found["variadic"] else "parameter"
                self._mark(kind, _span(row, found, "name"), _roles(row, found, "type", "value"))
                self._expression(row[found.end("name") :])

    def _variable(self, row: Row, kind: str) -> bool:
        found = _compiled(_VARIABLE).match(_shapes(row))
        if not found or not (found["head"] or found["declares"]) or (found["type"] and found["name"] == "("):
            return False
        if kind == "field":
            self._mark(kind, _span(row), _roles(row, found, "name", "type", "value"))
            self._head(row, found.start("declares"))
        else:
            kind = "element" if found["mark"] in ("i", ":") else kind
            self._mark(kind, _span(row, found, "name"), _roles(row, found, "type", "value"))
        self._expression(row[found.end("name") :])
        return True

    def _block(self, row: Row, gives_last: bool = False) -> None:
        statements = [each for each in _statements(row) if each]
        for statement in statements:
            self._statement(statement)
        if gives_last and statements and statements[-1][0].shape != "r":
            self._mark("return", _span(statements[-1]))

    def _statement(self, row: Row) -> None:
        if label := _compiled(r"(?:K[^:A]*[:A]|n:s?(?!\.))+").match(_shapes(row)):  # a case, or a block of a Spock test
            self._expression(row[: label.end()])
            row = row[label.end() :]
        shapes = _shapes(row)
        if self._variable(row, "local"):
            return
        if shapes.startswith("n="):
            self._mark("assignment", _span(row[:1]), {"value": _span(row[2:])})
        elif (at := shapes.find("r")) >= 0:
            self._mark("return", _span(row[at + 1 :]))
        self._expression(row)

    def _expression(self, row: Row) -> None:
        shapes = _shapes(row)
        anonymous = {found.start("body") for found in _compiled(_CALL).finditer(shapes) if self._call(row, found)}
        for at, token in enumerate(row):
            before = shapes[max(at - 2, 0) : at]
            if token.shape == "{" and at in anonymous:
                self._members(token, b"")
            elif token.shape == "{" and before.endswith(("f(", "F(", "m(", "e", "m")):
                self._mark("branch", _span([token]), {"owner": _span(row)})
                self._mark("scope", _span(row[at - 1 : at + 1] if before == "F(" else [token]))
                self._block(token.inside)
            elif token.shape == "{":
                self._closure(token)
            elif token.shape == "(" and before.endswith("F"):
                self._mark("loop", _span(row))
                self._loop_head(token.inside)
            elif token.inside:
                if token.shape == "[" and before.endswith(tuple("nN([")):
                    self._mark("applied", (token.start, token.start + 1))
                self._expression(token.inside)

    def _call(self, row: Row, found: re.Match[str]) -> bool:
        """Marks a call or a cast, and says whether it makes an anonymous class."""
        if found["command"]:
            self._mark("command", _span(row, found), {"arguments": _span(row[found.end() :])})
        elif found["named"]:
            self._mark("reference", _span(row, found, "named"))
        elif found["cast"]:
            cast = row[found.string.find("=") + 1 : found.end()]
            self._mark("cast", _span(cast), {"type": _span(row, found, "cast")})
        elif found["new"]:
            self._mark("construction", _span(row, found, "name"), _roles(row, found, "arguments"))
            self._mark("anonymous", _span(row, found, "body"), {"owner": _span(row, found, "name")})
        else:
            body = _span(row, found, "body") or _span(row, found, "block")
            self._mark("call", _span(row, found, "name"), _roles(row, found, "arguments") | {"body": body})
        return bool(found["new"])

    def _loop_head(self, row: Row) -> None:
        """The brackets after `for` or `catch`."""
        shapes = _shapes(row)
        if shapes.startswith("ni"):
            self._mark("element", _span(row[:1]), {"value": _span(row[2:])})
            self._expression(row[2:])
        elif _compiled(r"(?:[nN.]*No)*[nN.]*n\Z").match(shapes):
            self._mark("local", _span(row[-1:]), {"type": _span(row[:-1])})
        else:
            self._block(row)

    def _closure(self, closure: Token) -> None:
        row = closure.inside
        arrow = _compiled(r"[nNdm.,<>?\[@=s0]*A").match(_shapes(row))
        self._mark("closure", _span([closure]), {"arguments": _span(row, arrow) if arrow else None})
        if arrow:
            self._parameters(row[: arrow.end() - 1])
        self._block(row[arrow.end() :] if arrow else row, gives_last=True)


@lru_cache(maxsize=1)
def marks_in(source: bytes) -> dict[str, list[Mark]]:
    """What a file says, by the names under which `query.scm` reads it."""
    return _Reader(source).marks
