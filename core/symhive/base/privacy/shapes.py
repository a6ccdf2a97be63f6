"""Secrets in ordinary files, told by their shape or by the name that they are given.

Every file is searched, and most hold nothing. So one RE2 pattern of all the rules reads the file once, and the
rules run one by one only where it matches. A rule's pattern finds candidates, and its function looks closer.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from symhive.base.lazy import lazy
from symhive.base.limits import MB
from symhive.base.privacy.literals import is_literal, is_secret_named, looks_random
from symhive.base.privacy.masks import Secret
from symhive.base.privacy.tokens import TOKENS
from symhive.base.privacy.values import of_lines

Match = Any  # RE2's match object, which has no type stubs

# RE2 builds its automaton as it reads, and starts over when that outgrows this. Its default of 8 MB is too little for
# a large repository.
_MAX_AUTOMATON_BYTES = 16 * MB


class _Rule(NamedTuple):
    pattern: str
    find: Callable[[Match], Iterator[Secret]]


class Rules:
    def __init__(self, *rules: _Rule) -> None:
        self._rules = rules

    @lazy
    def _any_rule(self) -> Any:
        return _compiled("|".join(rule.pattern for rule in self._rules), never_capture=True)

    @lazy
    def _each_rule(self) -> list[Any]:
        return [_compiled(rule.pattern) for rule in self._rules]

    def secrets_in(self, text: bytes) -> Iterator[Secret]:
        if first := self._any_rule.search(text):
            for pattern, rule in zip(self._each_rule, self._rules, strict=True):
                for match in pattern.finditer(text, first.start()):
                    yield from rule.find(match)


def _compiled(pattern: str, *, never_capture: bool = False) -> Any:
    import re2  # imported late, so that commands which read no file start faster

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # match bytes, so that invalid UTF-8 does not end a match
    options.never_capture = never_capture
    options.max_mem = _MAX_AUTOMATON_BYTES
    return re2.compile(pattern.encode(), options)


def _hidden_if(is_secret: Callable[[bytes], bool]) -> Callable[[Match], Iterator[Secret]]:
    def find(match: Match) -> Iterator[Secret]:
        if is_secret(match[1]):
            yield Secret(*match.span(1))

    return find


_always, _if_literal, _if_random = map(_hidden_if, (bool, is_literal, looks_random))

_LOGIN = re.compile(rb"://([^/:\[(\\]*+):((?:(?!://).)++)")
_AFTER_PORT = re.compile(rb"(?:\d{1,5}|\$\w+)[/?#,]")
_SURE_HOST = re.compile(rb"@(?:[\w-]++(?:\.[\w-]++)++|[\w-]++(?=:\d)|localhost)(?::\d+)?(?:[/?,;]|$)")


def _url_password(match: Match) -> Iterator[Secret]:
    """People leave `/`, `#` and even `@` unescaped in a password, so it ends at the first `@` before a clear host."""
    for url in _LOGIN.finditer(match.string, *match.span()):  # a list of URLs may have no spaces
        user, rest = url.groups()
        host = _SURE_HOST.search(rest)
        password = rest[: host.start()] if host else rest.rpartition(b"@")[0]
        if password != user and is_literal(password) and not _AFTER_PORT.match(password):
            yield Secret(url.start(2), url.start(2) + len(password))


_KEY_MATERIAL = re.compile(rb"(?<!\\)[A-Za-z0-9+/=]{8,}")


def _private_key(match: Match) -> Iterator[Secret]:
    """Masks only the base64, and keeps the quotes and escapes. Code that merely names the header is left alone."""
    if re.search(rb"[A-Za-z0-9+/]{32}", match[1]):
        yield from (Secret(*run.span()) for run in _KEY_MATERIAL.finditer(match.string, *match.span(1)))


_LONGEST_NAME = 60


def _named(is_secret: Callable[[bytes, bytes], bool]) -> Callable[[Match], Iterator[Secret]]:
    """Makes a finder for a pattern whose first group ends a name, and whose last matching group is the value."""

    def find(match: Match) -> Iterator[Secret]:
        before = match.string[max(match.start(1) - _LONGEST_NAME, 0) : match.end(1)]
        name = re.split(rb"[^\w-]", before)[-1]
        value = max(group for group in range(2, len(match.groups()) + 1) if match[group] is not None)
        start, end = match.span(value)
        if match.string[start - 1] not in b"\"'>":  # punctuation after an unquoted value is syntax
            end = start + len(match[value].rstrip(b",;)]}"))
        if start < end and is_secret(name, match.string[start:end]):
            yield Secret(start, end)

    return find


def _block_below(match: Match) -> Iterator[Secret]:
    """Masks a YAML block scalar (`password: |`). The first group is the name's indentation."""
    indented_further = re.compile(rb"(?:[ ]{%d}[^\n]*+\n?|\r?\n)++" % (len(match[1]) + 1))
    block = indented_further.match(match.string, match.end())
    if block and is_literal(block[0].strip()):
        yield from of_lines(match.string, *block.span())


_in_settings = _named(lambda name, value: is_secret_named(name, value, in_settings=True))
_in_code = _named(lambda name, value: is_secret_named(name, value, in_settings=False))
_if_random_constant = _named(lambda name, value: name.isupper() and looks_random(value) and is_literal(value))

_NAME = (
    r"((?i:pass(?:word|wd|phrase)|[_.-]pass|\bpass|pwd|[_.-]pw|secret|token|\bauth|salt|key[_-](?:base|data)"
    r"|(?:api|access|secret|private|signing|encryption|master|license|app|auth|preshared)[_.-]?key))"
)
_QUOTED = r""""((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'"""
_BARE = r"""([^\s"'`#&*!|>{\[(=:,;<\\][^\s"'`]*)"""
_ASSIGNED_IN_CODE = rf"""{_NAME}(?:["']\]?)?(?:: ?&?\w+| string)?[ \t]*(?::=|=>|=|:)[ \t]*[rb]?(?:{_QUOTED})"""

_VALUE = rf"(?:{_QUOTED}|{_BARE})"
_PASSWORD_LINE = r"(?m:^)[ \t]*[\w.-]*?(?i:(password))"
_CONNECTION_FIELD = r"(?:server|host|source|database\w*|user ?\w*|uid)"
_WEBHOOK = r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|office\.com/webhookb2)"

_ANYWHERE = (
    _Rule(f"({'|'.join(TOKENS.values())})", _always),
    _Rule(r"""(?:PRIVATE KEY(?: BLOCK)?|Static key V1)-----((?:-?[\w\s+/=:,."'`#*\\])+-?)-----END""", _private_key),
    # In URLs: a password, a token as the user, a webhook's path, and the query.
    _Rule(r"""://[^\s/:\[(\\<>"'`]*:[^\s<>"'`]+@[^\s<>"'`]*""", _url_password),
    _Rule(r"://([\w-]{24,})@", _if_random),
    _Rule(rf"{_WEBHOOK}/([\w/@-]+)", _if_random),
    _Rule(r"[?&](?:sig|key|api_?[kK]ey|\w*token|\w*secret)=([\w.%+/=-]{16,})", _if_random),
    _Rule(r"""\w[?&]password=([^\s=;&"'`<>][^\s;&"'`<>]{3,})""", _if_literal),
    # In connection strings: MySQL's in Go, ADO.NET's and JDBC's, and Azure's.
    _Rule(r"""\w:([^\s:"'`]+)@(?:tcp|unix)\(""", _if_literal),
    _Rule(rf"""(?i:{_CONNECTION_FIELD}=[^"'\n]*; ?(?:password|pwd))=([^\s;"'`<]+)""", _if_literal),
    _Rule(r"(?:AccountKey|SharedAccessKey)=([\w+/]+=*)", _if_random),
    # An Authorization header, and SQL that makes a user.
    _Rule(r"(?:Bearer|Basic|Token) ([\w.~+/-]{16,}=*)", _if_random),
    _Rule(r"(?:IDENTIFIED BY|' identified by|(?i:(?:with|login|encrypted) password)) '([^'\n]+)'", _if_literal),
)

# The passwords that tests make up are part of what they test.
IN_TESTS = Rules(*_ANYWHERE, _Rule(_ASSIGNED_IN_CODE, _if_random_constant))
IN_CODE = Rules(
    *_ANYWHERE,
    _Rule(_ASSIGNED_IN_CODE, _in_code),
    # getenv("DB_PASSWORD", "a default") and define("DB_PASSWORD", "a value")
    _Rule(rf"""(PASSWORD|SECRET|_KEY|_SALT|TOKEN)["'](?:, ?(?:default=)?|\]? ?\|\| ?)(?:{_QUOTED})""", _in_code),
    # A line of a `.env` file, quoted in a document.
    _Rule(r"(PASSWORD|SECRET|_KEY|TOKEN)=([\w+/-]+=*)", _if_random_constant),
)
IN_SETTINGS = Rules(
    *_ANYWHERE,
    _Rule(rf"""{_NAME}["']?[ \t]*(?:[?:]?=|:)[ \t]*(?:{_QUOTED})""", _in_settings),
    _Rule(rf"""{_NAME}(?:[ \t]*[?:]?=[ \t]*|["']?:[ \t]+|:-){_BARE}""", _in_settings),
    # The name is itself a value: `name: DB_PASSWORD` with `value:` below, or `key="Password" value="..."`.
    _Rule(rf"""{_NAME}["']?,?\s+["']?(?:value|default)["']? ?[:=] ?{_VALUE}""", _in_settings),
    # A password that fills its line may begin with any sign, or have several words.
    _Rule(rf"""{_PASSWORD_LINE}(?:=| = )([^\s"']\S*)\r?(?m:$)""", _in_settings),
    _Rule(rf"{_PASSWORD_LINE}(?: =|:) +(\w\S*(?: +[^\s#]\S*)+)", _in_settings),
    _Rule(rf"(?m:^)([ -]*)[\w.-]*?{_NAME}: +[|>][+-]?\r?\n", _block_below),
    _Rule(rf"<[\w.-]*?{_NAME}>([^<\s]+)</", _in_settings),
    # With only a space between name and value: a Dockerfile, a command's option, and Redis's settings.
    _Rule(rf"""(?:ENV \w*?|--[\w-]*?){_NAME} +(?:{_QUOTED}|(\w[^\s"'`]*))""", _in_code),
    _Rule(rf"(requirepass) +{_VALUE}", _in_settings),
)
