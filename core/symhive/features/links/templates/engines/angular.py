"""Angular's templates, in files of their own or inside a component's decorator."""

import posixpath
import re
from collections.abc import Iterator

from symhive.features.links.templates.blocks import braces, elements
from symhive.features.links.templates.engine import Binder, Engine, Name, Registrar
from symhive.features.links.templates.expressions import Notation, Role
from symhive.features.links.templates.patterns import ITEM, NAME, PARENTHESES, between
from symhive.model.language import words
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Value, Want
from symhive.snapshot.symbol import Symbol

_SIGN = re.compile(
    r"""\s(?:\*ng[A-Z]\w*|\[\(?[\w.-]+\)?\]|\([\w.]+\))=["']|@(?:if|for)\s*\(.*\)\s*\{|<(?:app|ng|router)-"""
)
_INLINE = re.compile(r"\btemplate\s*:\s*(`[^`]*`|'[^'\n]*')")
_DECORATOR = r"\( \{(?s:.){0,1000}?\b"


def _recognises(path: str, text: str) -> bool:
    if path.endswith(".ts"):
        return "@Component" in text and _INLINE.search(text) is not None
    is_beside_code = re.search(r"(?:^|/)src/app/", path) is not None and "{%" not in text
    return path.endswith(".component.html") or is_beside_code or _SIGN.search(text) is not None


def _markup(path: str, text: str) -> list[tuple[int, int]]:
    return [each.span(1) for each in _INLINE.finditer(text)] if path.endswith(".ts") else [(0, len(text))]


def _names(path: str, text: str) -> Iterator[Name]:
    folder, name = posixpath.split(path)
    if name.endswith(".html"):
        yield from (Name(each, (posixpath.join(folder, ""),)) for each in (f"./{name}", name))


def _renderers(graph: Graph, path: str) -> Iterator[Symbol]:
    classes = [each for each in graph.view.files[path].symbols() if each.kind == "class"]
    return (each for each in classes if _INLINE.search(each.decorators))


def _provided(graph: Graph, component: Symbol, name: str) -> Value | None:
    return Instance(component) if name == "this" else graph.meanings.our_member(Instance(component), name, Want.VALUE)


ANGULAR = Engine(
    words("typescript"),
    endings=(".html", ".component.ts"),
    recognises=_recognises,
    markup=_markup,
    ignored=r"<!--(?s:.)*?(?:-->|\Z)",
    code=(
        between(r"\{\{", r"\}\}"),
        r"""\s(?:\*\w+|\[\(?[\w.@%-]+\)?\]|\([\w.@:-]+\)) = (?:"([^"]*)"|'([^']*)')""",
        rf"@(?:if|else\sif|for|switch|case|defer) ({PARENTHESES})",
        r"@let\s \w+ =([^;]*)",
    ),
    tags=(r"<([a-z]\w*-[\w-]+)",),
    notation=Notation(
        link=r" [?!]?\. ",
        variable=r"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+",
        member=r"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+",
        filter=r"\|(?!\|)",
    ),
    binders=(
        Binder(rf"\s(?:#|let-)(?P<name>{NAME})"),
        Binder(rf'\*\w*For = " let\s (?P<name>{NAME})\s of\s (?P<value>[^";]*)', elements, is_loop=True),
        Binder(rf'\*ngIf = "(?P<value>[^";]*?)\sas\s (?P<name>{NAME})', elements),
        Binder(rf'\*\w*For = "[^"]*?(?:;\s let\s|\sas\s) (?P<name>{NAME})', elements),
        Binder(rf"@for \( (?P<name>{NAME})\s of\s (?P<value>{ITEM})", braces, is_loop=True),
        Binder(rf"@if \((?P<value>{ITEM}); as\s (?P<name>{NAME})", braces),
        Binder(rf"@let\s (?P<name>{NAME}) =(?P<value>[^;]*)"),
    ),
    names=_names,
    before_name="templateUrl :",
    renderers=_renderers,
    provided=_provided,
    names_code=True,
    registrars=(
        Registrar(Role.FILTER, "Pipe", rf"""@ Pipe {_DECORATOR}name : ["'](?P<name>\w+)""", member="transform"),
        Registrar(Role.TAG, "Component", rf"""@ Component {_DECORATOR}selector : ["'](?P<name>[\w-]+)"""),
    ),
    results={"async": "First", "slice": "Self"},
    common=words("""
        name value values length size target errors valid invalid touched dirty controls title type label text
        close open toggle focus click checked disabled active data status error message items count select reset
    """),
    has_plain_objects=True,
    builtins=words("$event $any $index let of as track true false null undefined async date json number slice"),
)
