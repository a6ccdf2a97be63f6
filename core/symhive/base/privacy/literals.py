"""Tells a real secret from a placeholder or a reference to one."""

import re

# Code that fetches a value, or the place for one in a template.
_REFERENCE = re.compile(
    rb"""^\$[A-Za-z_(][\w.:)]*$ | \$\{ | \$\( | \{\{ | \#\{ | <% | \\\( | \{[\w.\[\]()!:]*\} | %\(\w+\)
    | %[sv]\b | ^%\w+%$ | ^<.*>$ | ^\[.*\]$ | ^@[\w./]+@?$ | ^\$(?:\d$|[A-Z_]{2})
    | ^(?:var|local|each|module|data)\. | ^[a-z_]+(?:\.[a-z_][\w\[\]-]*){2,}$ | ^[a-z_]\w*\(""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    rb"""(?:(?:my|your|the|some|test|example|fake|dummy|new|old|db|api|access|auth)[\W_]?)*
         (?:pass(?:word|wd)?|pwd?|secret|token|key|[\W_])*(?:here)?
    | [x*.\#-]+ | change[\W_]?(?:me|this|it) | example | test | redacted | string
    | null | none | true | false | required""",
    re.VERBOSE | re.IGNORECASE,
)
_PATH_OR_VERSION = re.compile(rb"(?:\.{0,2}|~)(?:/[a-z_.][\w.-]*)+|\w+://.*|[~^<>=v]*\d+(?:\.[\dx]+)+.*")
_INTERPOLATION = re.compile(rb"[$#{]\{|\{[\w.]+\}|^\$\(")
_PASSWORD_NAME = re.compile(rb"(?i)pass\w*$")
# These names often stand for something harmless, such as a lexer's token or a Kubernetes resource.
_VAGUE_NAME = re.compile(rb"(?i)(?:auth|salt|pwd|token|^secret|(?:existing|pull|tls)_?secret(?:_?key)?)$(?<!api.token)")
_LETTERS_AND_DIGITS = re.compile(rb"(?=.*\d)(?=.*[A-Za-z])\S{6,}")
_MAX_PLACEHOLDER_BYTES, _MIN_PASSWORD_BYTES = 60, 6
_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+|\d+")
_MIN_RANDOM_BYTES, _MAX_RANDOM_PIECE = 16, 3.0


def looks_random(value: bytes) -> bool:
    """Whether it looks generated. Words have long runs of letters in one case, and random text has short ones."""
    pieces = _PIECE.findall(value)
    length = sum(map(len, pieces))
    if length < _MIN_RANDOM_BYTES or not value.isascii():
        return False
    is_phrase = value.count(b" ") > length // _MIN_RANDOM_BYTES
    return length / len(pieces) < _MAX_RANDOM_PIECE and not is_phrase


def is_literal(value: bytes) -> bool:
    """False for a reference such as `${PASSWORD}`, and for a placeholder such as `changeme`."""
    return not (len(value) < _MAX_PLACEHOLDER_BYTES and _PLACEHOLDER.fullmatch(value)) and not _REFERENCE.search(value)


def is_secret_named(name: bytes, value: bytes, *, in_settings: bool) -> bool:
    """Whether the value of a name that ends in a word such as `password` or `token` is a secret.

    The more surely the name means a secret, the less the value has to look like one.
    """
    if _PATH_OR_VERSION.fullmatch(value):
        return False
    if looks_random(value) and not _INTERPOLATION.search(value):
        return True  # a generated key may hold any punctuation
    if not is_literal(value) or _VAGUE_NAME.search(name):
        return False
    if name.lower() == b"pass":  # also a test's result, or a compiler's stage
        return bool(_LETTERS_AND_DIGITS.fullmatch(value))
    if in_settings:
        return bool(_PASSWORD_NAME.search(name)) or not (value.isdigit() or b" " in value)
    # In code, a string under such a name is mostly a label, a message, or a constant that spells its own name.
    if not value.isascii() or b" " in value:
        return False
    repeats_name = any(word.upper() in name for word in re.findall(rb"[A-Za-z][a-z]{2,}|[A-Z]{3,}", value))
    return bool(_LETTERS_AND_DIGITS.fullmatch(value)) or (
        name.isupper() and len(value) >= _MIN_PASSWORD_BYTES and not repeats_name
    )
