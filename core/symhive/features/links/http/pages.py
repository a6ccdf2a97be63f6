"""The requests of templates and JSX: links, forms, and the tags and helpers that give a route's URL."""

import re
from collections.abc import Iterator
from functools import cache

from symhive.base.text import decode
from symhive.extract.routes.framework import ANY
from symhive.extract.routes.paths import methods_in
from symhive.features.links.http.client import Client
from symhive.features.links.http.clients import CLIENTS
from symhive.features.links.http.clients.markup import MARKUP, WITH_MARKUP
from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.reading import closer_after
from symhive.features.links.http.request import ROUTE_NAME, Address, Request, address_of, hole
from symhive.features.links.http.things import Expression, texts_in
from symhive.model.parsed.reading import trimmed
from symhive.model.parsed.syntax import Ranges
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import File

MAX_TAG_BYTES = 1500

# What a template engine replaces before a browser sees the page.
ENGINE_CODE = re.compile(rb"(?s)\{\{.{0,400}?\}\}|\{%.{0,400}?%\}|<%.{0,400}?%>|<\?.{0,400}?\?>|\{!!.{0,400}?!!\}")
COMMENT = re.compile(
    rb"(?s)<!--.*?(?:-->|\Z)|\{%\s*comment\b.*?(?:endcomment|\Z)|\{\{--.*?(?:--\}\}|\Z)|<%#.*?(?:%>|\Z)"
    rb"|\{#[^\n]{0,400}?#\}|\{\{-? ?/\*.*?(?:\}\}|\Z)"
)
_ATTRIBUTE = re.compile(
    rb"""\s(?:v-bind)?(:|th:|\[|data-)?(href|(?:form)?[aA]ction|src|hx-(?:get|post|put|patch|delete))\]?="""
    rb"""(?:(?P<quote>["'])(?P<text>(?:%b|(?!(?P=quote))[^\0]){0,600}+)(?P=quote)|\{)""" % ENGINE_CODE.pattern[4:]
)
_CONTROL = re.compile(rb"\{%-?\s*(?:end|if|el)")
_OTHER_CODE = re.compile(r"(?:__)?[$*#]\{([^{}]*)\}(?:__)?|(?<=/)@\(?([\w.]+)\)?|\{?\$(\w+)(?:->\w+)*\}?")
_TERM = re.compile(r"""(["'`])(.*?)\1|[^\s"'`+.][^"'`+]*""")
_METHOD = re.compile(rb"""(?i)(?<![a-z])method\s*(?:=>|[=:])\s*[{:]?["']?(\w+)""")
_OVERRIDE = re.compile(rb"""(?i)(?:@method|method_field)\(["'](\w+)|name=["']_method["']\s+value=["'](\w+)""")
_LAST_LINE_END = re.compile(rb"(?<![,\r])\r?\n")  # after a comma, the arguments go on
_TAG_START = re.compile(rb"(?s).*(<[A-Za-z])")
_TAG_END = re.compile(rb"(?<![-=%?])>")


def page_requests(file: File, evaluator: Evaluator) -> Iterator[Request]:
    source, is_markup = file.content.source, file.path.endswith(MARKUP)
    skipped = Ranges.outermost(each.span() for each in COMMENT.finditer(source)) if is_markup else syntax_of(file).prose
    tags = {start: (method, url) for start, method, url in _tags(file) if not skipped.covering(start)}
    for attribute in _ATTRIBUTE.finditer(source) if is_markup or file.path.endswith(WITH_MARKUP) else ():
        if not skipped.covering(attribute.start(2)) and not source.endswith(b"<base", 0, attribute.start()):
            inner = [tags.pop(at)[1] for at in range(*attribute.span()) if at in tags] if tags else []
            for url in inner or _urls(file, attribute, evaluator):
                yield from _link(file, attribute.start(2), decode(attribute[2]), _method(source, attribute), url)
    for start, (method, url) in tags.items():
        yield from _link(file, start, url.strip("${=}"), method, url)
    for implied in (each.implied for each in CLIENTS if each.implied and file.path.endswith(each.templates)):
        for start, written, method, name, is_sure in implied(file.path, source):
            if not skipped.covering(start):
                yield Request(file, start, written, method, Address(route_name=name), "link", is_sure)


def _link(file: File, start: int, name: str, method: str, url: str) -> Iterator[Request]:
    """A relative URL is none, since only the browser knows the page that it starts from."""
    address = address_of(url)
    if address.is_known and url.startswith(("/", "${", "http")):
        yield Request(file, start, name, method, address, "name" if address.route_name else "link")


def _tags(file: File) -> Iterator[tuple[int, str, str]]:
    """The place, method and URL of each."""
    source = file.content.source
    for client in (each for each in CLIENTS if file.path.endswith(each.templates)):
        for tag in (each for pattern in _patterns(client) for each in pattern.finditer(source)):
            is_path, written = tag.lastgroup == "path", decode(tag[tag.lastindex or 0])
            line_end = _LAST_LINE_END.search(source, tag.end(), tag.end() + MAX_TAG_BYTES)
            before = source[max(tag.start() - MAX_TAG_BYTES, 0) : tag.end()].rpartition(b"\n")[2]
            after = source[tag.end() : line_end.end() if line_end else tag.end()].partition(b"%>")[0]
            given = _METHOD.search(after) if client.helper_endings else None
            method = "POST" if re.search(client.forms, before) else "GET" if is_path else ANY
            url = "/" + _sum(written).lstrip("/") if is_path else hole(ROUTE_NAME + written)
            yield tag.start(), _named_method(given) if given else method, url


@cache
def _patterns(client: Client) -> list[re.Pattern[bytes]]:
    patterns = list(client.tags)
    if client.helper_endings:
        patterns.append(rb"(?<![\w@$:])%b\b(?!:)" % client.helpers.encode())
    if client.bare and (calls := "|".join(name for name, sends in client.calls.items() if sends.takes == "name")):
        patterns.append(rb"""\b(?:%b)\(\s*["']([\w.:-]+)["']""" % calls.encode())
    return [re.compile(each) for each in patterns]


def _method(source: bytes, attribute: re.Match[bytes]) -> str:
    name = attribute[2].lower()
    if name.startswith(b"hx-"):
        return decode(name[3:]).upper()
    if name == b"formaction" or attribute[1] == b"data-":
        return ANY
    opener = _TAG_START.match(source, max(attribute.start() - MAX_TAG_BYTES, 0), attribute.start())
    closer = _TAG_END.search(source, attribute.end(), attribute.end() + MAX_TAG_BYTES)
    start, end = opener.start(1) if opener else attribute.start(), closer.end() if closer else attribute.end()
    override = _OVERRIDE.search(source, end, max(source.find(b"</form", end), end)) if name == b"action" else None
    written = override or _METHOD.search(source, start, end)
    return _named_method(written) if written else "GET"


def _named_method(written: re.Match[bytes]) -> str:
    return next(iter(methods_in(decode(written[written.lastindex or 0]))), ANY)


def _urls(file: File, attribute: re.Match[bytes], evaluator: Evaluator) -> list[str]:
    if attribute["text"] is None:
        syntax, start = syntax_of(file), attribute.end()
        value = trimmed(syntax, start, closer_after(syntax, start, min(start + MAX_TAG_BYTES, len(syntax.code))))
        evaluator.work.start_request()
        is_parsed = file.path.endswith(WITH_MARKUP)
        return texts_in(evaluator.of(Expression(file, value))) if is_parsed else [_sum(syntax.text(value))]
    if attribute[1] in (b":", b"["):
        return [_sum(decode(attribute["text"]))]
    text = _with_holes(decode(ENGINE_CODE.sub(_filled_in, attribute["text"])))
    if attribute[1] == b"th:":
        inner = re.fullmatch(r"(?s)@\{(.*?)(?:\(.*\))?\}", text)
        text = inner[1].strip("|") if inner else ""
    return [(_sum(text) if text.startswith("'") else text).removeprefix("~")]


def _sum(code: str) -> str:
    """Code in a template, as in `:href="'/users/' + id"`. What is not quoted is a hole."""
    return "".join(_with_holes(each[2]) if each[1] else _hole_for(each[0]) for each in _TERM.finditer(code))


def _filled_in(code: re.Match[bytes]) -> bytes:
    return b"" if _CONTROL.match(code[0]) else _hole_for(decode(code[0])).encode()


def _with_holes(text: str) -> str:
    return _OTHER_CODE.sub(lambda code: _hole_for(code[code.lastindex or 0]), text)


def _hole_for(code: str) -> str:
    """Its last name may say what it holds."""
    return hole("".join(re.findall(r"\w[\w.]*", code)[-1:]))
