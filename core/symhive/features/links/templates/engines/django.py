"""Django's templates. Jinja and Twig are described by how they differ from them."""

import re
from collections.abc import Iterator

from symhive.features.links.templates.blocks import paired
from symhive.features.links.templates.engine import Binder, Engine, Inclusion, Name, Registrar
from symhive.features.links.templates.expressions import Notation, Role
from symhive.features.links.templates.patterns import BRACKETS, NAME, STRING, between
from symhive.model.language import words
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance, Value, Want, symbols_of
from symhive.snapshot.symbol import Symbol

OPENS = r"\{%[-+~]? "
CLOSES = r" [-+~]?%\}"
UNTIL_CLOSED = r"(?:(?![-+~]?%\})(?s:.)){0,4000}+"
_WORD = rf"""(?:{STRING}|{BRACKETS}|[^\s"',%(\[{{])++"""  # an expression, which holds no spaces
_FOLDER = re.compile(r"(?:^|/)(?:templates?|jinja2|views)/")
_NAMED = r"""(?: \((?:(?:[^()]*?\bname =)? ["'](?P<name>\w+)["'])?)?"""
_LABELLED = r"""(?: \([^()]*?\bname = ["'](?P<name>\w+)["'])?"""
_PASSED = r"""\( (?:(?:name =)? ["'](?P<name>\w+)["'] , )?(?:\w+ = )?(?P<value>[\w.]+) [,)]"""

withs = paired(rf"{OPENS}with\b", rf"{OPENS}endwith\b")
loops = paired(rf"{OPENS}for\b", rf"{OPENS}endfor\b")


def names(path: str, text: str) -> Iterator[Name]:
    """Its path below a folder of templates."""
    below = [path[folder.end() :] for folder in _FOLDER.finditer(path)]
    return map(Name, below or [path.rpartition("/")[2]])


def is_in_folder(path: str, text: str) -> bool:
    return _FOLDER.search(path) is not None or "{%" in text


def _provided(graph: Graph, view: Symbol, name: str) -> Value | None:
    """What a class of views passes without saying so."""
    if view.kind != "class":
        return None

    def setting(attribute: str) -> Symbol | None:
        return next(iter(symbols_of(graph.meanings.our_member(Instance(view), attribute, Want.VALUE))), None)

    def made_by(attribute: str) -> Symbol | None:
        held = graph.meanings.settle(graph.meanings.member(Instance(view), attribute, Want.VALUE))
        return next((each for each in symbols_of(held) if each.kind == "class"), None)

    if name == "view":
        return Instance(view)
    if name == "form":
        return Instance(form) if (form := made_by("form_class")) else None
    if (model := made_by("model")) is None:
        return None
    one, many = Instance(model), Foreign("list", (Instance(model),))
    given = {"object": one, model.name.lower(): one, "object_list": many, f"{model.name.lower()}_list": many}
    chosen = setting("context_object_name")
    if chosen and re.search(rf"""["']{re.escape(name)}["']""".encode(), chosen.source):
        return many if any("List" in each.name for each in _bases(graph, view)) else one
    return given.get(name, many if name == "page_obj" else None)


def _bases(graph: Graph, view: Symbol) -> list[Symbol | Foreign]:
    return [each.symbol if isinstance(each, Instance) else each for each in graph.meanings.ancestry(Instance(view))]


DJANGO = Engine(
    words("python"),
    endings=(".html", ".htm", ".txt", ".xml", ".svg", ".djhtml", ".tpl", ".eml"),
    recognises=is_in_folder,
    is_last_resort=True,
    ignored=rf"\{{#(?s:.){{0,4000}}?#\}}|{OPENS}(comment|verbatim|raw)\b(?s:.)*?(?:{OPENS}end\1\b|\Z)",
    code=(between(r"\{\{", r"\}\}"), rf"{OPENS}(?!load\b|block\b)\w+({UNTIL_CLOSED})"),
    tags=(rf"{OPENS}(?!end)(\w+)",),
    notation=Notation(link=r"\.", filter=r"\|"),
    binders=(
        Binder(
            rf"{OPENS}for\s(?P<name>[\w\s,()\x80-\xff]+?)\sin\s(?P<value>(?s:.){{1,500}}?)(?:\s(?:reversed|recursive|if\s[^%]*))?{CLOSES}",
            loops,
            is_loop=True,
        ),
        Binder(rf"{OPENS}with\s(?P<value>{_WORD}) as\s (?P<name>{NAME})", withs),
        Binder(rf"{OPENS}with\s(?P<pairs>{UNTIL_CLOSED})", withs),
        Binder(rf"{OPENS}(?!with\b)(?P<tag>\w+)\b[^%]{{0,500}}?\sas\s (?P<name>{NAME}){CLOSES}"),
    ),
    pair=rf"(?P<name>{NAME}) = (?P<value>{_WORD})",
    names=names,
    inclusions=(
        Inclusion(rf"""{OPENS}(?:include|extends|embed) ["'](?P<template>[^"']+)["'](?P<pairs>{UNTIL_CLOSED})"""),
    ),
    provided=_provided,
    registrars=(
        Registrar(Role.FILTER, "register", rf"@ register \. filter\b{_NAMED}"),
        Registrar(Role.FILTER, "register", rf"(?<!@)\bregister \. filter {_PASSED}"),
        Registrar(Role.TAG, "register", rf"@ register \. tag\b{_NAMED}"),
        Registrar(Role.TAG, "register", rf"@ register \. (?:simple|simple_block|inclusion)_tag\b{_LABELLED}"),
        Registrar(Role.TAG, "register", rf"(?<!@)\bregister \. (?:simple_)?tag {_PASSED}"),
        # A Jinja template that shows no sign of being one is read as Django's.
        Registrar(Role.FILTER, "template_filter", rf"@ \w+ \. (?:app_)?template_filter\b{_NAMED}"),
        Registrar(
            Role.FILTER,
            "add_",
            r"""\. add_(?:app_)?template_filter \( (?P<value>[\w.]+)(?: , (?:name =)? ["'](?P<name>\w+))?""",
        ),
        Registrar(
            Role.FILTER, "filters", r"""\. filters \[ ["'](?P<name>\w+)["'] \] = (?P<value>\w+(?:\.\w+)*+)(?!\()"""
        ),
    ),
    naming_calls=True,
    results={
        **dict.fromkeys(words("all object_list slice dictsort dictsortreversed default reverse sort list"), "Self"),
        **dict.fromkeys(words("filter filter_by order_by exclude limit select reject selectattr rejectattr"), "Self"),
        **dict.fromkeys(words("first last random get"), "E"),
        "values": "list<V>",
    },
    common=words("""
        name value values items keys count errors label title user email username path data text body type kind
        status fields media initial choices instance length number first last exists date time year month days
        description message content help_text html_name field widget form attrs size code host scheme method slug
        start total required is_hidden is_active is_staff is_superuser is_authenticated is_anonymous first_name
        last_name get_full_name get_username has_next has_previous paginator object_list non_field_errors
    """),
    builtins=words("""
        if elif else for empty with block extends include load url static trans translate blocktrans blocktranslate
        csrf_token forloop loop perms set macro call not and or in is as only True False None true false none
    """),
)
