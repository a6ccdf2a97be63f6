"""The requests of templates and JSX: links, forms, the tags that name routes, and the calls in embedded code."""

import re
from collections.abc import Iterator

from symhive.base.text import decode
from symhive.extract.routes.framework import ANY
from symhive.extract.routes.paths import methods_in
from symhive.features.links.http.clients import CLIENTS
from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.reading import closer_after
from symhive.features.links.http.request import Address, Request, address_of, hole
from symhive.features.links.http.things import Expression, texts_in
from symhive.model.facts import Span
from symhive.model.parsed.reading import trimmed
from symhive.model.parsed.syntax import Ranges, holds
from symhive.resolve.files import syntax_of
from symhive.snapshot.symbol import File

MAX_TAG_BYTES = 1500

# The extensions of the files that are markup throughout, and of those that are code with markup in it.
MARKUP = (
    ".html", ".htm", ".xhtml", ".jinja", ".jinja2", ".j2", ".njk", ".twig", ".liquid", ".erb", ".haml", ".slim", ".ejs",
    ".hbs", ".handlebars", ".mustache", ".blade.php", ".cshtml", ".razor", ".tmpl", ".gohtml", ".tpl", ".templ", ".jsp",
    ".ftl", ".ftlh", ".heex", ".eex", ".vue", ".svelte", ".astro",
)  # fmt: skip
WITH_MARKUP = (".jsx", ".tsx", ".js", ".php")

# What a template engine replaces before a browser sees the page.
ENGINE_CODE = re.compile(rb"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>|\{!!.*?!!\}", re.DOTALL)
COMMENT = re.compile(
    rb"<!--.*?-->|\{#[^\n]*?#\}|\{%\s*comment\b.*?endcomment\s*%\}|\{\{--.*?--\}\}|<%#.*?%>|\{\{-? ?/\*.*?\}\}",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(
    rb"""(?<=\s)(?:v-bind(?=:))?(:|th:|\[|data-)?(href|(?:form)?[aA]ction|src|hx-(?:get|post|put|patch|delete))\]?="""
    rb"""(?:(?P<quote>["'])(?P<text>(?:\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>|(?!(?P=quote))[^\0]){0,600}+)(?P=quote)|\{)"""
)
_OTHER_CODE = re.compile(r"(?:__)?[$*#]\{([^{}]*)\}(?:__)?|(?<=/)@\(?([\w.]+)\)?")
_METHOD = re.compile(rb"""(?i)\b(?:data-(?:turbo-)?)?method=\{?["']?(\w+)""")
_OVERRIDE = re.compile(rb"""(?i)@method\(["'](\w+)|name=["']_method["']\s+value=["'](\w+)""")


def page_requests(file: File, evaluator: Evaluator) -> Iterator[Request]:
    source = file.content.source
    skipped = Ranges.outermost(each.span() for each in COMMENT.finditer(source))
    names = {start: name for start, name in _route_names(file) if not skipped.covering(start)}
    is_markup = file.path.endswith(MARKUP)
    for attribute in _ATTRIBUTE.finditer(source) if is_markup or file.path.endswith(WITH_MARKUP) else ():
        start = attribute.start()
        if skipped.covering(start) or (
            not is_markup and syntax_of(file).prose.covering(start) and file.content.language != "php"
        ):
            continue
        method = _method(source, attribute)
        inner = [at for at in names if holds(attribute.span(), at)]
        for at in inner:
            yield _link(file, at, attribute[2], method, Address(route_name=names.pop(at)))
        for url in () if inner else _urls(file, attribute, evaluator):
            address = address_of(url)
            is_relative = not url.startswith(("/", "${", "http"))
            if address.is_known and not is_relative:
                yield _link(file, start, attribute[2], method, address)
    for start, name in names.items():
        yield Request(file, start, name, ANY, Address(route_name=name), "name", stays_inside=True)


def _link(file: File, start: int, attribute: bytes, method: str, address: Address) -> Request:
    return Request(file, start, decode(attribute), method, address, "name" if address.route_name else "link")


def _route_names(file: File) -> Iterator[tuple[int, str]]:
    source = file.content.source
    for client in CLIENTS:
        if not file.path.endswith(client.templates):
            continue
        calls = "|".join(name for name, sends in client.calls.items() if sends.takes == "name")
        patterns = [client.tags, rb"(?<![\w@$])%b\b" % client.helpers.encode()]
        if client.bare and calls:
            patterns.append(rb"""\b(?:%b)\(\s*["']([\w.:-]+)["']""" % calls.encode())
        for pattern in patterns:
            yield from ((each.start(), decode(each[1])) for each in re.finditer(pattern, source))


def _method(source: bytes, attribute: re.Match[bytes]) -> str:
    name = attribute[2].lower()
    if name.startswith(b"hx-"):
        return decode(name[3:]).upper()
    if name == b"formaction":
        return ANY
    start, end = _tag_around(source, attribute)
    written = _METHOD.search(source, start, end)
    if name == b"action" and (override := _OVERRIDE.search(source, end, max(source.find(b"</form", end), end))):
        written = override
    return next(iter(methods_in(decode(written[written.lastindex or 0]))), ANY) if written else "GET"


def _tag_around(source: bytes, attribute: re.Match[bytes]) -> Span:
    first = max(attribute.start() - MAX_TAG_BYTES, 0)
    openers = [each.start() for each in re.compile(rb"<[A-Za-z]").finditer(source, first, attribute.start())]
    closer = re.compile(rb"(?<![-=%?])>").search(source, attribute.end(), attribute.end() + MAX_TAG_BYTES)
    return (openers or [first])[-1], closer.end() if closer else attribute.end()


def _urls(file: File, attribute: re.Match[bytes], evaluator: Evaluator) -> list[str]:
    if attribute["text"] is None:
        if not syntax_of(file).calls and not syntax_of(file).forms:
            return []
        syntax, start = syntax_of(file), attribute.end()
        evaluator.start_anew()
        value = trimmed(syntax, start, closer_after(syntax, start, min(start + MAX_TAG_BYTES, len(syntax.code))))
        return texts_in(evaluator.of(Expression(file, value)))
    text = rendered(attribute["text"])
    if attribute[1] == b"th:":
        inner = re.fullmatch(r"@\{(.*?)(?:\(.*\))?\}", text, re.DOTALL)
        text = inner[1].strip("|") if inner else ""
    is_sum = attribute[1] in (b":", b"[") or text.startswith("'")
    return [(_sum(text) if is_sum else text).removeprefix("~")]


def _sum(code: str) -> str:
    """An attribute whose value is code, as in `:href="'/users/' + id"`."""
    terms = [each.strip() for each in code.split("+")]
    return "".join(term[1:-1] if re.fullmatch(r"(['`]).*\1", term) else hole() for term in terms)


def rendered(text: bytes) -> str:
    """With a hole for each part that the template engine fills in."""

    def named(code: str) -> str:
        return hole(next(iter(re.findall(r"[\w.]*\w", code)[-1:]), "").lstrip("."))

    plain = decode(
        ENGINE_CODE.sub(
            lambda code: (
                b""
                if code[0][:2] == b"{%" and re.match(rb"\{%-?\s*(?:end|if|else)", code[0])
                else named(decode(code[0])).encode()
            ),
            text,
        )
    )
    return _OTHER_CODE.sub(lambda code: named(code[1] or code[2] or ""), plain)
