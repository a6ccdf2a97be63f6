"""Types from docblocks, for where the code gives no type, only says `array`, or names a base class."""

import re
from collections.abc import Iterator

from symhive.model.facts import piece
from symhive.model.language import Captures

MAX_DOCBLOCK_BYTES = 4_000
TYPE = rb"[ \t]+((?:\$this|[\w\\?(])(?:[\w\\|&?()\[\]-]|<[^\n$]*>)*)"
_RETURN = re.compile(rb"@(?:phpstan-|psalm-)?return" + TYPE)
_VAR = re.compile(rb"@(?:phpstan-|psalm-)?var" + TYPE + rb"(?:[ \t]+(\$\w+))?")
_PARAM = re.compile(rb"@(?:phpstan-|psalm-)?param" + TYPE + rb"[ \t]+&?(\$\w+)")
_CLASS = re.compile(rb"[A-Z]\w*[a-z]\w*")
_VAGUE = re.compile(rb"\??(?:array|iterable|mixed|object|(?:\w*\\)*(?:\w*Collection|Generator|Iterator|Traversable))\b")


def _block_before(source: bytes, start: int) -> tuple[int, int]:
    earliest = max(start - MAX_DOCBLOCK_BYTES, 0)
    end = source.rfind(b"*/", earliest, start)
    opening = source.rfind(b"/**", earliest, end) if end >= 0 else -1
    return (opening, end) if opening >= 0 and not source[end + 2 : start].strip() else (0, 0)


def _typed(captures: Captures, source: bytes, tag: re.Match[bytes] | None) -> Iterator[Captures]:
    is_vague = "type" not in captures or _VAGUE.match(source, captures["type"][0].start_byte)
    yield captures | {"type": piece(*tag.span(1))} if tag and (is_vague or _is_class(tag[1], source)) else captures


def _is_class(written: bytes, source: bytes) -> bool:
    """A docblock that names a class narrows the declared type. A template's name would only lose it."""
    return bool(_CLASS.fullmatch(written)) and b"@template" not in source and b"-template" not in source


def result(captures: Captures, source: bytes) -> Iterator[Captures]:
    [function] = captures.get("definition.method") or captures["definition.function"]
    return _typed(captures, source, _RETURN.search(source, *_block_before(source, function.start_byte)))


def field(captures: Captures, source: bytes) -> Iterator[Captures]:
    [node] = captures["definition.field"]
    if tag := _VAR.search(source, *_block_before(source, node.start_byte)):
        return _typed(captures, source, tag)
    return parameter(captures, source)  # a promoted one


def parameter(captures: Captures, source: bytes) -> Iterator[Captures]:
    [node] = captures.get("parameter") or captures["definition.field"]
    function = node.parent and node.parent.parent
    tags = _PARAM.finditer(source, *_block_before(source, function.start_byte)) if function else ()
    name = source[slice(*captures["name"][0].byte_range)].lstrip(b"&$")
    return _typed(captures, source, next((tag for tag in tags if tag[2][1:] == name), None))


def annotated(captures: Captures, source: bytes) -> Iterator[Captures]:
    """As in `/** @var Order $order */`."""
    [comment] = captures["local"]
    for tag in _VAR.finditer(source, *comment.byte_range):
        if tag[2]:
            yield {"local": piece(*tag.span(2)), "type": piece(*tag.span(1))}
