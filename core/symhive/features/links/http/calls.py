"""The requests that one file's calls send, directly or through the project's own wrappers.

A wrapper is known by what it does: a request inside it has a URL that ends in one of its parameters. Such a request is
*open*. A call of the wrapper is then read by working out that same request again, with the call's arguments.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.extract.routes.framework import ANY, METHODS
from symhive.extract.routes.paths import methods_in
from symhive.extract.routes.written import FrameworkCall, following, site_ending
from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.client import IN_CHAIN, IN_OPTIONS, Client, Sends
from symhive.features.links.http.clients import CLIENTS, clients_for
from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.request import (
    HOLE,
    ROUTE_NAME,
    Kind,
    Request,
    address_of,
    hole,
    spelled_part,
    without_query,
)
from symhive.features.links.http.things import Expression, Function, Ours, Outside, Record, Things, merged, texts_in
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import code_before, last_step, receiver_end
from symhive.model.parsed.syntax import call_end, holds
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.resolve.values import Want
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File

MAX_WRAPPERS = 6  # one inside the other

_URL_OPTIONS = ("url", "uri", "path", "endpoint")
_METHOD_OPTIONS = ("method", "type")
_IMITATIONS = re.compile("|".join(each.imitations for each in CLIENTS))
_ENDS_IN_PARAMETER = re.compile(r"(.?)\$\{@([^{}]*)\}(?:\$\{[^{}]*\}|/)*$")
_ANY_PARAMETER = re.compile(r"\$\{@")
_IDENTIFIES = re.compile(r"(?i:^|[._])(?:id|pk|uuid|slug|code|key|name|token)s?$|[a-z](?:I[dD]|Name|Key)s?$")
_LOCATES = re.compile(r"(?i)(?:ur[li]|path|endpoint|route|resource|href)$")
_HOLDER = re.compile(rb"([\w$]+)\s*(?::[^=:;\n]*)?[:=]\s*(?:await\s+)?(?:[\w.$]+\s*\(\s*)?(?:async\s*)?$")
_WORD = re.compile(rb"[A-Za-z_$][\w$]*")
_WORD_WITHOUT_SLASH = re.compile(rb"""(["'])[^/"']*\1""")


class Sent(NamedTuple):
    """A request whose URL is still a text."""

    method: str
    url: str
    kind: Kind = "call"
    is_sure: bool = True
    stays_inside: bool = False
    through: Request | None = None

    @property
    def is_open(self) -> bool:
        url = without_query(self.url)
        last = _ENDS_IN_PARAMETER.search(url)
        if not spelled_part(url).strip("/"):
            return _ANY_PARAMETER.search(url) is not None or url.startswith("${=@")
        return last is not None and not _IDENTIFIES.search(last[2])

    @property
    def is_handed(self) -> bool:
        """`/users/${id}` holds its URL, and `/api${path}` does not."""
        last = _ENDS_IN_PARAMETER.search(without_query(self.url))
        is_glued = last is not None and last[1] != "/" and _LOCATES.search(last[2]) is not None
        return self.is_open and (is_glued or not address_of(self.url).is_known)

    def at(self, file: File, span: Span, name: str) -> Request:
        address = address_of(self.url)
        is_handed = self.is_handed
        address = address._replace(path="") if is_handed else address
        return Request(
            file,
            span[0],
            name,
            self.method,
            address,
            self.kind,
            self.is_sure,
            self.stays_inside,
            is_handed,
            self.through,
        )


class Calls:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.evaluator = Evaluator(graph)
        self.wrapper_names: set[str] = set()  # of the functions and clients that other files may call to send
        self._open_calls: dict[tuple[str, Span], list[tuple[Fact, list[Sent]]]] = {}

    def requests_in(self, file: File, names: Collection[str], shown_as: File | None = None) -> list[Request]:
        """Those of the calls with these names. `shown_as` is the template that the code was taken from."""
        syntax = syntax_of(file)
        found: list[Request] = []
        aliases = {each.alias for each in syntax.imports if each.name in names or each.name == DEFAULT}
        endings = tuple(each for client in clients_for(file.content.language) for each in client.helper_endings)
        enclosing: Span | None = None
        for _, call in checked(sorted(syntax.calls.items())):
            name = syntax.text(call.span)
            if not (name in names or name in aliases or name.endswith(endings)):
                continue
            self.evaluator.start_anew()
            sent = self._sent(Expression(file, call.span), call, 0)
            # In `client.post(reverse("users"))` the request says more than the name: it has a method.
            sent = [each for each in sent if each.kind != "name" or not holds(enclosing, call.span[0])]
            if any(each.kind != "name" and address_of(each.url).route_name for each in sent):
                enclosing = (call.span[0], call_end(call))
            if any(each.is_open for each in sent):
                self._note_wrappers(file, call)
            found += dict.fromkeys(each.at(shown_as or file, call.span, name) for each in sent if _is_own(each))
        return found

    def _sent(self, place: Expression, call: Fact, depth: int) -> list[Sent]:
        """What a call sends. `place` is its name."""
        syntax, arguments = syntax_of(place.file), Arguments(place, call)
        name, receiver = syntax.text(call.span), _receiver_name(place.file, call)
        if name.lower() == "get" and _is_lookup(place, arguments, receiver):
            return []
        callees = self.evaluator.named(place, Want.CALL)
        functions = [each for each in callees if isinstance(each, Function)]
        wrapped = [each for function in functions for each in self._through(function, arguments, depth)]
        if any(address_of(each.url).is_known or each.is_open for each in wrapped):
            return wrapped
        for client in clients_for(place.file.content.language):
            if functions and not client.is_guess:
                continue
            if (helper := re.fullmatch(client.helpers, name)) and not any(isinstance(each, Ours) for each in callees):
                return [Sent(ANY, hole(ROUTE_NAME + helper[1]), "name", stays_inside=True)]
            if found := self._library_call(client, place.file, name, receiver, callees):
                if sent := list(self._described(client, *found, place, call, arguments)):
                    return sent
            elif name in client.makers and any(_comes_from(client, each) for each in _origins(callees)):
                self._note_holder(place.file, call.span[0])
        return wrapped

    # Libraries.

    def _library_call(
        self, client: Client, file: File, name: str, receiver: str | None, callees: Things
    ) -> tuple[Sends, tuple[str, ...]] | None:
        """How the call sends and from which base URLs, if it is this client's."""
        outside = [each for each in callees if isinstance(each, Outside)]
        if any(_IMITATIONS.search(each.origin) for each in outside):
            return None
        for origin, bases in outside:
            owner, _, member = origin.rpartition(".")
            if (
                member in client.calls
                and _comes_from(client, owner)
                and (is_test_path(file.path) or not client.only_in_tests)
            ):
                return client.calls[member], bases
            is_instance = member in client.makers and member != name
            if (
                is_instance or (member not in client.makers and name in client.calls and receiver is None)
            ) and _comes_from(client, origin):
                return client.calls.get(name, Sends()) if not is_instance else Sends(), bases
        if name not in client.calls or (client.only_in_tests and not is_test_path(file.path)):
            return None
        if receiver is None:
            is_imported = any("." in each.origin for each in outside) and not client.is_guess
            fits = client.bare and not is_imported
        else:
            fits = re.fullmatch(client.customary, receiver) is not None
        if not fits or not re.search(client.hint, file.content.source):
            return None
        return client.calls[name], next((each.bases for each in outside), ())

    def _described(
        self, client: Client, sends: Sends, bases: tuple[str, ...], place: Expression, call: Fact, arguments: Arguments
    ) -> Iterator[Sent]:
        urls, methods = self._urls_and_methods(sends, place, call, arguments)
        for url in texts_in(urls):
            is_name = sends.takes == "name" or (sends.takes == "url or name" and re.fullmatch(r"[\w:.-]+", url))
            if is_name and (parameter := HOLE.fullmatch(url)):
                if _ANY_PARAMETER.match(url):
                    yield Sent(ANY, hole(ROUTE_NAME + parameter[1]), "name", stays_inside=True)
            elif is_name:
                if not HOLE.search(url):
                    yield Sent(
                        (sends.method == "GET" and "GET") or ANY, hole(ROUTE_NAME + url), "name", stays_inside=True
                    )
            elif not client.is_guess or _looks_like_url(url):
                for whole in (f"{base}/{url}" for base in bases) if bases and "://" not in url else [url]:
                    for method in methods:
                        kind: Kind = "link" if sends.is_link else "call"
                        yield Sent(method, whole, kind, not client.is_guess, client.stays_inside)

    def _urls_and_methods(
        self, sends: Sends, place: Expression, call: Fact, arguments: Arguments
    ) -> tuple[Things, list[str]]:
        of, position = self.evaluator.of, sends.url
        if position == -1 and sends.method != IN_OPTIONS:  # a connection comes first, unless it is piped in
            position = 0 if "piped" in call.settings else 1
        urls, method, options = of(arguments.at(position)), sends.method, arguments.positional[position + 1 :][:1]
        if method == IN_OPTIONS and len(urls) == 1 and urls[0] in METHODS:  # `request("POST", url)`
            urls, method = of(arguments.at(position + 1)), position
        if not urls or any(isinstance(each, Record) for each in urls):
            options = arguments.positional[position:][:1]
            urls = self.evaluator.option(arguments, (*_URL_OPTIONS, "viewname"), options)
        urls = tuple(each for each in urls if isinstance(each, str) or _may_be_text(each))
        if isinstance(method, int):
            return urls, _methods(of(arguments.at(method) or arguments.labelled.get("method")))
        if method == IN_CHAIN:
            return urls, self._chained_methods(place, call)
        if method != IN_OPTIONS:
            return urls, [method]
        named = self.evaluator.option(arguments, _METHOD_OPTIONS, options)
        is_hidden = any(not isinstance(each, Record | Function) for option in options for each in of(option))
        return urls, _methods(named) if named or is_hidden else ["GET"]

    def _chained_methods(self, place: Expression, call: Fact) -> list[str]:
        before = after = FrameworkCall(place.file, call)
        chain = []
        while earlier := site_ending(place.file, before.receiver_end):
            chain.append(before := earlier)
        while later := following(after):
            chain.append(after := later)
        for each in chain:
            if each.name.upper() in METHODS:
                return [each.name.upper()]
            if each.name == "method" and each.positional:
                return _methods(self.evaluator.of(place.at(each.positional[0])))
        return ["GET"] if chain else [ANY]

    # Wrappers.

    def _through(self, function: Function, arguments: Arguments, depth: int) -> Iterator[Sent]:
        if depth >= MAX_WRAPPERS:
            return
        body = function.body._replace(frame=arguments.passed_to(function))
        for call, opened in self._open_calls_in(function, depth):
            name = syntax_of(body.file).text(call.span)
            inner = opened[0].at(body.file, call.span, name)
            for each in self._sent(body.at(call.span), call, depth + 1):
                yield each._replace(through=each.through if each.through and not each.through.is_handed else inner)

    def _open_calls_in(self, function: Function, depth: int) -> list[tuple[Fact, list[Sent]]]:
        file, body, _ = function.body
        self.evaluator.paths_read.add(file.path)
        if (file.path, body) not in self._open_calls:
            self._open_calls[file.path, body] = found = []  # at once, which ends a recursion
            for call in _calls_using_parameters(function):
                if opened := [
                    each for each in self._sent(Expression(file, call.span), call, depth + 1) if each.is_open
                ]:
                    found.append((call, opened))
        return self._open_calls[file.path, body]

    def _note_wrappers(self, file: File, call: Fact) -> None:
        """Any function around the call may be the one whose parameter it uses."""
        for scope in scopes_of(file).at(call.span[0]).outwards():
            if scope.is_function:
                self._note_holder(file, scope.start, scope.index)

    def _note_holder(self, file: File, start: int, index: int = -1) -> None:
        """Notes the name that is given to what starts here."""
        syntax = syntax_of(file)
        if index >= 0:
            name = syntax.definitions[index].name
        elif written := _HOLDER.search(
            syntax.code[max(start - 200, 0) : start].rstrip(b".").rstrip(b" ")
        ) or _HOLDER.search(re.sub(rb"[\w$.]+$", b"", syntax.code[max(start - 200, 0) : start])):
            name = written[1].decode()
        else:
            return
        self.wrapper_names.add(name)
        for symbol in file.named(name):
            if symbol.parent is None:
                self.wrapper_names.update(self._graph.meanings.spellings(symbol))


def _is_own(sent: Sent) -> bool:
    """A call of a wrapper that holds its URL is no request of its own, unless it spells more of the path."""
    inner = sent.through
    if inner is None or inner.is_handed:
        return True
    return spelled_part(address_of(sent.url).path) != spelled_part(inner.address.path)


def _calls_using_parameters(function: Function) -> list[Fact]:
    """The calls in a function whose arguments hold a parameter, a variable made from one, or a field."""
    file, body, _ = function.body
    syntax = syntax_of(file)
    names = {word for each in function.parameters for word in _WORD.findall(syntax.written(each.name or each.span))}
    names |= {each.encode() for each in syntax.language.keywords.self_names}
    made = [each for form in ("definition", "local", "assignment") for each in syntax.within(form, body) if each.value]
    for each in sorted(made, key=lambda fact: fact.span):
        if each.value and not names.isdisjoint(_WORD.findall(syntax.code, *each.value)):
            names.update(_WORD.findall(syntax.written(each.name or each.span)))
    calls = [each for each in syntax.within("call", body) if syntax.calls.get(each.span[0]) is each]
    return [
        each for each in calls if each.arguments and not names.isdisjoint(_WORD.findall(syntax.code, *each.arguments))
    ]


def _receiver_name(file: File, call: Fact) -> str | None:
    """The last name before the dot, as in `client.get`, `api().get` and `(own ?? client).get`."""
    syntax = syntax_of(file)
    end = receiver_end(syntax, call.span[0])
    if not end or end < 0:
        return None
    step = last_step(syntax, end)
    if step.fact and step.fact.form == "call":
        return syntax.text(step.fact.span)
    end = code_before(syntax, end - 1) if syntax.code[end - 1] in b")!?" else end
    return syntax.text((last_step(syntax, end).start, end))


def _is_lookup(place: Expression, arguments: Arguments, receiver: str | None) -> bool:
    """Most calls of `get` read a key from a map, and telling that from the text spares resolving them."""
    first = arguments.at(0)
    if first is None:
        return not arguments.labelled.keys() & {*_URL_OPTIONS}
    is_key = _WORD_WITHOUT_SLASH.fullmatch(syntax_of(place.file).code, *first.span) is not None
    customs = (each.customary for each in clients_for(place.file.content.language))
    return is_key and receiver is not None and not any(re.fullmatch(each, receiver) for each in customs)


def _origins(things: Things) -> list[str]:
    return [each.origin for each in things if isinstance(each, Outside)]


def _comes_from(client: Client, origin: str) -> bool:
    return re.search(rf"(?:^|[./])(?:{client.origins})$", origin) is not None


def _may_be_text(thing: object) -> bool:
    """A request that is built elsewhere and passed on is counted where it is built."""
    return isinstance(thing, Outside) and not re.search(r"Request(?:Entity|Message)?\b", thing.origin)


def _looks_like_url(text: str) -> bool:
    is_parameter = HOLE.fullmatch(text) is not None and _LOCATES.search(text[:-1]) is not None
    return is_parameter or "/" in spelled_part(text) or "${=" in text


def _methods(things: Things) -> list[str]:
    """A library's constant, such as `HttpMethod.POST`, names one too."""
    written = (each.origin if isinstance(each, Outside) else spelled_part(texts_in((each,))[0]) for each in things)
    return [each for each in merged(methods_in(text) or [ANY] for text in written) if isinstance(each, str)] or [ANY]
