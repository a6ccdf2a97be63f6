"""Every value of a file that holds only secrets.

These are not parsers, because such files are often templates or half written. Each keeps what is surely a name or
punctuation and hides all the rest, so that what it does not understand is hidden too. Comments are hidden, since
they often hold old values.
"""

import re
import sys
from collections.abc import Iterator

from symhive.base.privacy.literals import looks_random
from symhive.base.privacy.masks import MASK, Secret

_QUOTED_MASK = b'"%s"' % MASK
_COMMENT_MASK = b"# " + MASK

_LINE = re.compile(rb"\S(?:[^\r\n]*\S)?")
_ENV_LINE = re.compile(
    rb"""^[ \t]*(?:export[ \t]+)?(?P<name>[A-Za-z_][\w.-]*+)[ \t]*=(?!=)[ \t]*
    (?P<value>
        (?:"(?:[^"\\]|\\.)*+(?:"|\Z) | '[^']*+(?:'|\Z) | `[^`]*+(?:`|\Z)
          | -----BEGIN.*?(?:-----END|\Z) | (?:[^\n]*\\\r?\n)*)
        [^\r\n]*
    ) | (?=\S)[^\r\n]+""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_JSON_PIECE = re.compile(
    rb"""(?P<name>"(?:[^"\\\n]|\\.)*+"|[A-Za-z_]\w*+(?=\s*+:\s))(?=\s*+:) | (?:true|false|null|"")(?=[\s,\]}])
    | (?P<comment>//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z))
    | (?P<value>"(?:[^"\\]|\\(?s:.))*+"?|'[^'\n]*+'?|[^\s{}\[\],:]++)""",
    re.VERBOSE,
)
_XML_PIECE = re.compile(
    rb"""<\?xml[^>]*+> | <key>[^<]*+
    | <!--(?P<comment>.*?)(?:-->|\Z) | <!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z) | (?P<tag><(?:"[^"]*+"|'[^']*+'|[^<>])*+>)
    | (?P<text>[^<\s](?:[^<]*[^<\s])?)""",
    re.VERBOSE | re.DOTALL,
)
_XML_ATTRIBUTE = re.compile(rb"""([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_ASSIGNMENT = re.compile(
    rb"""^[ \t]*+(?:
        (?:\[\[?[\w .:/"-]++\]\]? | [\]\[{}(), \t]++ | [\w "-]++\{)[ \t]*+\r?$   # a heading, or only brackets
      | (?P<comment>[#;!]|//)[^\r\n]*+
      | (?P<name>[\w.-]++|"[^"\n]*+")[ \t]*+(?:=(?!=)|:(?=[ \t]))[ \t]*+(?:
            [\[{][ \t]*+\r?$
          | (?P<value>
              (?:"{3}.*?(?:"{3}|\Z) | '{3}.*?(?:'{3}|\Z) | <<-?(?P<end>\w++).*?(?:^[ \t]*(?P=end)|\Z)
                | -----BEGIN.*?(?:-----END|\Z) | (?:[^\n]*\\\r?\n)*)
              [^\r\n]*+
            )
        )
      | (?P<other>[^\r\n]++)
    )""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_YAML_LINE = re.compile(
    rb"""^(?P<indent>[ \t]*+)(?P<dashes>(?:-[ \t]++)*+)
    (?:(?P<name>[\w./-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+:(?=\s|\Z)[ \t]*+)?(?P<value>[^\r\n]*+)""",
    re.VERBOSE | re.MULTILINE,
)
_YAML_NO_VALUE = re.compile(rb"(?:---|\.\.\.|-|\{\}|\[\]|\"\"|''|\{\{[^{}\"]*+\}\})?\s*+")
_YAML_BLOCK = re.compile(rb"[|>][+\d-]{0,2}\s*+")
# These say what a Kubernetes object is and is called, so they stay visible. Each is (top-level key, line's key).
_YAML_LABELS = {(b"apiVersion",) * 2, (b"kind",) * 2, (b"metadata", b"name"), (b"metadata", b"namespace")}


def of_lines(text: bytes, start: int = 0, end: int = sys.maxsize) -> Iterator[Secret]:
    return (Secret(*line.span()) for line in _LINE.finditer(text, start, end))


def of_env(text: bytes) -> Iterator[Secret]:
    """A line becomes `NAME=MASK`. An empty value stays empty."""
    for line in _ENV_LINE.finditer(text):
        if _has_name(line):
            yield Secret(*line.span(), line["name"] + b"=" + (MASK if line["value"].strip() else b""))
        else:
            yield Secret(*line.span(), _COMMENT_MASK)


def of_assignments(text: bytes) -> Iterator[Secret]:
    """TOML, INI, properties and Terraform's variables."""
    for line in _ASSIGNMENT.finditer(text):
        if line["comment"]:
            yield Secret(line.start("comment"), line.end(), line["comment"] + b" " + MASK)
        elif line["other"]:  # an item of a list
            yield Secret(*line.span("other"), _QUOTED_MASK + b"," * line["other"].rstrip().endswith(b","))
        elif line["value"] is not None and not _has_name(line):
            yield Secret(line.start("name"), line.end(), _QUOTED_MASK)
        elif line["value"]:
            yield Secret(*line.span("value"), _QUOTED_MASK + b"," * line["value"].rstrip().endswith(b","))


def _has_name(line: re.Match[bytes]) -> bool:
    """Whether the line really starts with a name. Base64 that ends in `=` also looks like `NAME=`."""
    return bool(line["name"]) and (bool(line["value"].strip()) or not looks_random(line["name"]))


def of_json(text: bytes, start: int = 0, end: int = sys.maxsize) -> Iterator[Secret]:
    for piece in _JSON_PIECE.finditer(text, start, end):
        if piece["value"]:
            yield Secret(*piece.span(), _QUOTED_MASK)
        elif piece["comment"]:
            yield Secret(*piece.span(), b"/* %s */" % MASK)


def of_xml(text: bytes) -> Iterator[Secret]:
    for piece in _XML_PIECE.finditer(text):
        if piece["tag"]:
            for attribute in _XML_ATTRIBUTE.finditer(text, *piece.span()):
                if attribute[1] not in (b"name", b"key", b"id"):
                    yield Secret(*attribute.span(attribute.lastindex or 0))
        elif piece.lastgroup:
            yield Secret(*piece.span(piece.lastgroup))


def of_yaml(text: bytes, start: int = 0, end: int = sys.maxsize) -> Iterator[Secret]:
    """Lines indented below a key with a value continue that value, so they are hidden even if they look like keys."""
    value_indent, is_block, top = None, False, b""
    for line in _YAML_LINE.finditer(text, start, end):
        value, indent = line["value"], len(line["indent"])
        if not line[0].strip():
            continue
        if value_indent is not None and indent > value_indent:
            yield Secret(line.end("indent"), line.end(), MASK if is_block else b"")
            continue
        value_indent, is_block = None, bool(_YAML_BLOCK.fullmatch(value))
        top = top if indent else line["name"]
        if value.startswith(b"#"):
            yield Secret(*line.span("value"), _COMMENT_MASK)
        elif not _YAML_NO_VALUE.fullmatch(value) and (top, line["name"]) not in _YAML_LABELS:
            value_indent = indent + len(line["dashes"]) * bool(line["name"])
            if not is_block:
                yield Secret(*line.span("value"))
