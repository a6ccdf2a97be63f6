"""The stages and settings of a Dockerfile, and the targets and variables of a Makefile."""

import re
from collections.abc import Iterator

from symhive.base.text import BOM, blanked
from symhive.model.language import ScannedDefinition

_DOCKERFILE = re.compile(r"(?:Docker|Container)file[.-](?:[\w-]{4,}|dev|ci|gpu|cpu|arm|api|web|app|db)")
_NO_DOCKERFILE = (".dockerignore", ".json", ".yaml", ".toml", ".html", ".java", ".swift", ".scala", ".dart")
# The rest of a line, with those that a backslash joins to it.
_REST = rb"(?:[^\\\r\n]++|\\[ \t]*+\r?\n(?:[ \t]*+(?:\#.*+)?\r?\n)*+|\\)*+"
_INSTRUCTION = re.compile(rb"^[ \t]*+(?P<what>[A-Za-z]++)[ \t]++(?P<rest>%b)" % _REST, re.MULTILINE)
_HEREDOC = re.compile(rb"""^[^#\n]*?<<-?["']?(\w++)["']?.*+\n((?s:.*?)^\t*+\1)\r?$""", re.MULTILINE)
_STAGE = re.compile(rb"(?:--\S++[\s\\]++)*+(?P<image>\S++)(?:[\s\\]++as[\s\\]++(?P<name>\S++))?", re.IGNORECASE)
_SETTING = re.compile(rb"""\#.*+|(?P<name>[A-Za-z_][\w.]*+)(?:=(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|[^\s\\])*+)?""")

_MAKE_REST = rb"(?:[^\\\r\n]++|\\\r?\n|\\)*+"
_WORD = rb"(?:\$\([^()\n]*+\)|[^\s:=#$]|\$(?!\())++"
_STATEMENT = re.compile(
    rb"""^(?:
        [ ]*+(?:(?:export|override)[ ]++)*+(?:
            define[ ]++(?P<macro>[^\s:=]++)(?s:.*?)^[ ]*+endef
            | (?P<variable>[\w.-]++)[ \t]*+(?:[?!]|:{1,3})?=%(rest)b)
        | (?!\.[A-Z]|[ ]*+(?:ifn?eq|ifn?def|else|-?include|vpath)\b)[ ]*+
          (?P<targets>%(word)b(?:(?:[ \t]|\\\r?\n)++%(word)b)*+)[ \t]*+::?+(?!=|[ \t]*+(?:export[ ])?\w++[ \t]*+[:+?]?=)
          %(rest)b(?:(?:\r?\n(?:[ ]*+(?:\#|ifn?eq|ifn?def|else\b|endif\b)[^\r\n]*+)?)+?(?<=\n)\t%(rest)b)*+
        | %(rest)b)"""
    % {b"rest": _MAKE_REST, b"word": _WORD},
    re.MULTILINE | re.VERBOSE,
)
_TARGET = re.compile(rb"(?!\\)%b" % _WORD)


def is_dockerfile_variant(path: str, data: bytes) -> bool:
    """As `Dockerfile.prod` is, but not `Dockerfile.md`."""
    name = path.rpartition("/")[2]
    return bool(_DOCKERFILE.fullmatch(name)) and not name.endswith(_NO_DOCKERFILE)


def scan_dockerfile(source: bytes) -> Iterator[ScannedDefinition]:
    """A stage without a name goes by its image."""
    code = _without_bom(source)
    code = blanked(code, (each.span(2) for each in _HEREDOC.finditer(code))) if b"<<" in code else code
    end = _end_of_code(source, len(source))
    for each in reversed(list(_INSTRUCTION.finditer(code))):
        what = each["what"].upper()
        if what == b"FROM" and (stage := _STAGE.match(code, *each.span("rest"))):
            name = "name" if stage["name"] else "image"
            yield ScannedDefinition(stage[name], "key", each.start("what"), stage.start(name), each.end(), end)
            end = _end_of_code(source, each.start())
        elif what in (b"ARG", b"ENV"):
            settings = [one for one in _SETTING.finditer(code, *each.span("rest")) if one["name"]]
            # In `ENV NAME some value`, the other words are no names.
            for one in settings if settings and b"=" in settings[0][0] else settings[:1]:
                yield ScannedDefinition(one["name"], "key", one.start(), one.start(), one.end(), one.end())


def _end_of_code(source: bytes, end: int) -> int:
    """Goes back over empty lines and comments."""
    while end > 0:
        start = source.rfind(b"\n", 0, end) + 1
        if source[start:end].strip()[:1] not in (b"", b"#"):
            return start + len(source[start:end].rstrip())
        end = start - 1
    return 0


def scan_makefile(source: bytes) -> Iterator[ScannedDefinition]:
    """Targets are keys, so that no analysis takes them for functions that nothing calls."""
    code = _without_bom(source)
    for each in _STATEMENT.finditer(code):
        if each["targets"]:
            names = list(_TARGET.finditer(code, *each.span("targets")))
            for name in names:  # the last of several holds the recipe
                end = each.end() if name is names[-1] else name.end()
                yield ScannedDefinition(name[0], "key", name.start(), name.start(), name.end(), end)
        elif each.lastgroup:
            start, end = each.span(each.lastgroup)
            yield ScannedDefinition(code[start:end], "key", start, start, end, each.end())


def _without_bom(source: bytes) -> bytes:
    return b" " * len(BOM) + source[len(BOM) :] if source.startswith(BOM) else source
