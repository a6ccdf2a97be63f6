"""ERB, with the conventions of Rails."""

import posixpath
import re
from collections.abc import Iterator

from symhive.features.links.templates.blocks import paired
from symhive.features.links.templates.engine import Binder, Engine, Inclusion, Name
from symhive.features.links.templates.expressions import Notation
from symhive.features.links.templates.patterns import BRACKETS, NAME, PARENTHESES, STRING, between
from symhive.model.language import words
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Named, Namespace, Value, Want, symbols_of
from symhive.snapshot.symbol import Symbol

_VIEW = re.compile(r"(?P<app>.*)views/(?:(?P<folder>.+)/)?(?P<partial>_?)(?P<name>[^/.]+)\.[^/]*")
_CHAIN = rf"(?<![\w@.:])(?:@?{NAME}(?:::{NAME})*+{BRACKETS}?)(?:&?\.{NAME}[?!]?{BRACKETS}?)*"
_INSIDE = r"(?:(?!-?%>)(?s:.)){0,2000}"
_ITEM = rf"(?:(?!-?%>)(?:[^,(){{}}\n]|{PARENTHESES}))*+"
_RENDER = r"\brender\b \(? (?:(?:partial|template|layout): )?"
_LOOPS = "each|map|flat_map|select|reject|find_each|each_with_index|reverse_each|sort_by|sum"
_blocks = paired(
    rf"<%[-=]* (?:(?:if|unless|case|while|for)\b(?!{_INSIDE}?\bend -?%>)|{_INSIDE}?(?:\bdo|\{{) (?:\|[^|]*\| )?-?%>)",
    r"<%-? (?:end\b|\})",
)


def _names(path: str, text: str) -> Iterator[Name]:
    """Its own folder and controller need not say the folder."""
    if view := _VIEW.fullmatch(path):
        app, folder, _, name = view.groups("")
        yield Name(posixpath.join(folder, name))
        yield Name(name, (f"{app}views/{folder}/", f"{app}controllers/{folder}_controller.rb"))


def _renderers(graph: Graph, path: str) -> Iterator[Symbol]:
    """`views/users/show.html.erb` is rendered by `UsersController#show`. A component's class stands beside it."""
    owners, action = [path.rpartition("/")[0] + "/" + path.rpartition("/")[2].partition(".")[0] + ".rb"], ""
    if view := _VIEW.fullmatch(path):
        app, folder, partial, name = view.groups("")
        owner = name if folder == "layouts" else folder
        owners += [f"{app}controllers/{owner}_controller.rb", f"{app}mailers/{owner}.rb"]
        action = "" if partial else name
    for file in filter(None, map(graph.view.files.get, owners)):
        for holder in [each for each in file.symbols() if each.kind == "class"][:1]:
            yield from graph.meanings.own_members(holder, action)[:1] or [holder]


def _provided(graph: Graph, renderer: Symbol, name: str) -> Value | None:
    """A view sees its controller's instance variables and helper methods, and a component's sees all of it."""
    holder = renderer if renderer.kind == "class" else renderer.parent
    found = graph.meanings.our_member(Instance(holder), name, Want.VALUE) if holder else None
    if found is None or name.startswith("@"):
        return found and graph.meanings.settle(found)
    is_component = not re.search(r"(?:^|/)(?:controllers|mailers)/", renderer.path)
    return found if is_component or any(map(_is_helper, symbols_of(found))) else None


def _is_helper(method: Symbol) -> bool:
    offered = rf"\bhelper_method\b[\s(]*(?::[\w?!]+\s*,\s*)*:{re.escape(method.name)}(?![\w?!])"
    is_in_helpers = re.search(r"(?:^|/)helpers/", method.path) is not None
    return method.kind == "method" and (is_in_helpers or bool(re.search(offered.encode(), method.file.content.source)))


def _everywhere(graph: Graph, name: str) -> Value | None:
    namesakes = [each for each in graph.view.named(name) if each.file.content.language == "ruby"]
    if namesakes and name[0].isupper():
        return graph.meanings.in_namespace(Namespace(language_in(namesakes[0].file).kin, ()), name, Want.VALUE)
    helpers = tuple(filter(_is_helper, namesakes))
    return Named(helpers, sure=len(helpers) == 1) if helpers else None


ERB = Engine(
    words("ruby"),
    endings=(".erb",),
    ignored=r"<%[#%](?s:.){0,4000}?%>",
    code=(between("<%[-=]*", "-?%>"),),
    notation=Notation(
        link=r" (?:&?\.|::) ",
        variable=rf"@{{0,2}}{NAME}(?:[?!](?!=))?",
        member=rf"{NAME}(?:[?!](?!=))?",
        literal=rf""""(?:#\{{[^{{}}]*\}}|[^"\\]|\\.)*+"|{STRING}|(?<![\w:]):{NAME}[?!]?|%[wi]{BRACKETS}|#(?!\{{).*""",
        holes=r"#\{([^{}]*)\}",
    ),
    binders=(
        Binder(r"(?:\bdo|\{) \|(?P<name>[^|%]*)\|(?= -?%>)", _blocks),
        Binder(
            rf"(?P<value>{_CHAIN})&?\.(?:{_LOOPS}) (?:\bdo|\{{) \| (?P<name>{NAME})(?=[^%]*\| -?%>)",
            _blocks,
            is_loop=True,
        ),
        Binder(rf"(?:<%-?|^) (?P<name>{NAME})[\x20]*=(?![=~>]) (?P<value>(?:(?! -?%>).){{1,500}})"),
    ),
    pair=rf"(?!locals:|collection:|as:):?(?P<name>{NAME})(?::| =>) (?P<value>{_ITEM})",
    names=_names,
    inclusions=(
        Inclusion(
            rf"""{_RENDER}["'](?P<template>[\w/]+)["'] , collection: (?P<value>{_CHAIN})(?P<pairs>{_INSIDE})""",
            is_loop=True,
        ),
        Inclusion(rf"""{_RENDER}["'](?P<template>[\w/]+)["'](?! , collection:)(?P<pairs>{_INSIDE})"""),
    ),
    passed_as=lambda template: template.rpartition("/")[2],
    before_name=r"\brender(?:_to_string)?\b \(? (?:(?:partial|template|action): )?",
    renderers=_renderers,
    provided=_provided,
    everywhere=_everywhere,
    names_code=True,
    naming_calls=True,
    results={
        **dict.fromkeys(
            words("all where order includes preload joins limit sort sort_by reverse to_a uniq compact"), "Self"
        ),
        **dict.fromkeys(words("first last sample"), "E"),
    },
    common=words("""
        name title body value values keys count size length first last each errors object label submit select
        present? blank? any? empty? none? nil? to_s to_i to_param to_json created_at updated_at email user path
        status type text content description message persisted? new_record? full_messages strftime html_safe
    """),
    builtins=words("""
        if elsif else unless case when end do yield nil true false self and or not params flash request session
        cookies local_assigns
    """),
)
