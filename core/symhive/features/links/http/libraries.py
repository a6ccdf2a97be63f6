"""What a call of a client library sends. `clients/` says how each library is called."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symhive.extract.routes.framework import ANY, METHODS
from symhive.extract.routes.paths import methods_in
from symhive.extract.routes.written import FrameworkCall, chain_of
from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.client import IN_CHAIN, IN_OPTIONS, Client, Sends
from symhive.features.links.http.clients import CLIENTS, clients_for
from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.request import HOLE, PARAMETER, ROUTE_NAME, Kind, hole, spelled_part
from symhive.features.links.http.sent import Sent, names_a_url
from symhive.features.links.http.things import Expression, Function, Outside, Record, Things, merged, texts_in
from symhive.model.facts import Fact
from symhive.model.parsed.reading import code_before, last_step, receiver_end
from symhive.resolve.files import syntax_of
from symhive.snapshot.origin import is_test_path

_URL_OPTIONS = ("url", "uri", "path", "endpoint", "viewname")
_METHOD_OPTIONS = ("method", "type")
_IMITATIONS = re.compile("|".join(each.imitations for each in CLIENTS))
_KEY = re.compile(rb"""(["'])[^/"']*\1""")
_ROUTE_NAME = re.compile(r"[\w:.-]+")
_BUILT_REQUEST = re.compile(r"Request(?:Entity|Message)?\b")


class Site(NamedTuple):
    """A call as it is written."""

    place: Expression  # of the called name
    call: Fact
    name: str
    receiver: str | None  # the last name before the dot, as in `client.get`, `api().get` and `(own ?? client).get`
    arguments: Arguments

    @classmethod
    def of(cls, place: Expression, call: Fact) -> "Site":
        syntax, receiver = syntax_of(place.file), None
        if (end := receiver_end(syntax, call.span[0])) and end > 0:
            step = last_step(syntax, end)
            end = code_before(syntax, end - 1) if syntax.code[end - 1] in b")!?" else end
            is_result = step.fact is not None and step.fact.form == "call"
            receiver = syntax.text(step.fact.span if step.fact and is_result else (last_step(syntax, end).start, end))
        return cls(place, call, syntax.text(call.span), receiver, Arguments(place, call))

    @property
    def describes_request(self) -> bool:
        """As `client.get({ url: "/users" })` does."""
        first = self.arguments.at(0)
        is_object = first is not None and first.file.content.source.startswith(b"{", first.span[0])
        return is_object and self.name.upper() in METHODS

    @property
    def is_lookup(self) -> bool:
        """Most calls of `get` read a key from a map, and telling that from the text spares resolving them."""
        if self.name.lower() != "get":
            return False
        if (first := self.arguments.at(0)) is None:
            return self.arguments.labelled.keys().isdisjoint(_URL_OPTIONS)
        is_key = _KEY.fullmatch(syntax_of(first.file).code, *first.span) is not None
        return is_key and self.receiver is not None and not _is_customary(first.file.content.language, self.receiver)


def sent_by_library(evaluator: Evaluator, site: Site, callees: Things) -> list[Sent]:
    """Where the function that is called is the project's own, only its looks can make it a request."""
    file, outside = site.place.file, [each for each in callees if isinstance(each, Outside)]
    if any(_IMITATIONS.search(each.origin) for each in outside):
        return []
    # A function without a body only declares one, which a library may well provide.
    is_ours = any(isinstance(each, Function) and each.body.span[0] < each.body.span[1] for each in callees)
    for client in clients_for(file.content.language):
        if is_ours and not client.is_guess:
            continue
        if client.helper_endings and (helper := re.fullmatch(client.helpers, site.name)):
            return [Sent(ANY, hole(ROUTE_NAME + helper[1]), "name", stays_inside=True)]
        sends, bases = _recognised(client, site, outside)
        if not sends or (client.only_in_tests and not is_test_path(file.path)):
            continue
        if re.search(client.hint, file.content.source) and (sent := [*_sent(evaluator, site, client, sends, bases)]):
            return sent
    return []


def makes_client(site: Site, callees: Things) -> bool:
    """Whether the call gives an instance that can itself be called, as `axios.create()` does."""
    clients = [each for each in clients_for(site.place.file.content.language) if site.name in each.makers]
    return any(_comes_from(client, each.origin) for client in clients for each in callees if isinstance(each, Outside))


def _recognised(client: Client, site: Site, outside: list[Outside]) -> tuple[Sends | None, tuple[str, ...]]:
    """How the call sends and from which base URLs, if it is this client's."""
    for origin, bases in outside:
        owner, _, member = origin.rpartition(".")
        if member in client.calls and _comes_from(client, owner):
            return client.calls[member], bases
        is_instance = member in client.makers and member != site.name
        is_module = site.receiver is None and site.name in client.calls
        if (is_instance or is_module) and _comes_from(client, origin):
            return (Sends() if is_instance else client.calls[site.name]), bases
    if site.name not in client.calls:
        return None, ()
    if site.receiver is not None:
        fits = re.fullmatch(client.customary, site.receiver) is not None
    else:
        is_imported = any("." in each.origin for each in outside)
        fits = client.bare and (client.is_guess or bool(client.hint) or client.only_in_tests or not is_imported)
    return client.calls[site.name] if fits else None, next((each.bases for each in outside), ())


def _sent(evaluator: Evaluator, site: Site, client: Client, sends: Sends, bases: tuple[str, ...]) -> Iterator[Sent]:
    urls, methods = (_described if sends.described_by else _urls_and_methods)(evaluator, site, sends)
    kind: Kind = "link" if sends.is_link else "call"
    is_rooted = client.is_rooted or client.stays_inside or sends.is_link
    for url in texts_in(urls):
        if sends.takes == "name" or (sends.takes == "url or name" and _ROUTE_NAME.fullmatch(url)):
            name = url[2:-1] if HOLE.fullmatch(url) and url[2] == PARAMETER else url
            if not HOLE.search(name):
                yield Sent(methods[0], hole(ROUTE_NAME + name), "name", stays_inside=True)
        elif sends.is_link and hole(ROUTE_NAME)[:-1] in url:
            continue  # the use of the name is the link
        elif not client.is_guess or _looks_like_url(url):
            if url.isidentifier() and (tested := re.search(client.tests_of_controllers, site.place.file.path)):
                url = hole(f"{ROUTE_NAME}{tested[1]}.{url}")
            if client.stays_inside and not url.startswith(("/", "${", "http")):
                url = f"/{url}" if "/" in url else hole(url)  # a bare word may as well name a controller's action
            # A client may have been given a base URL where that is not seen.
            unseen = () if is_rooted or not url.startswith("/") else (hole(),)
            wholes = [f"{base}/{url}" for base in bases or unseen if "://" not in url] or [url]
            for whole in wholes:
                yield from (Sent(each, whole, kind, not client.is_guess, client.stays_inside) for each in methods)


def _urls_and_methods(evaluator: Evaluator, site: Site, sends: Sends) -> tuple[Things, list[str]]:
    of, arguments, method = evaluator.of, site.arguments, sends.method
    position = sends.url - ("piped" in site.call.settings)
    urls, options = of(arguments.at(position)), arguments.positional[position + 1 :][:1]
    if method == IN_OPTIONS and len(urls) == 1 and urls[0] in METHODS:  # `request("POST", url)`
        urls, method = of(arguments.at(position + 1)), position
    if not urls or any(isinstance(each, Record) for each in urls):
        options = arguments.positional[position:][:1]
        urls = evaluator.option(arguments, _URL_OPTIONS, options)
    # A request that is built elsewhere and passed on is read where it is built.
    urls = tuple(
        u for u in urls if isinstance(u, str) or (isinstance(u, Outside) and not _BUILT_REQUEST.search(u.origin))
    )
    if isinstance(method, int):
        return urls, _methods(of(arguments.at(method) or arguments.labelled.get("method")))
    if method == IN_CHAIN:
        return urls, _chained_methods(evaluator, site)
    if method != IN_OPTIONS:
        return urls, [method]
    named = evaluator.option(arguments, _METHOD_OPTIONS, options)
    is_hidden = any(not isinstance(each, Record | Function) for option in options for each in of(option))
    is_hidden = is_hidden or not arguments.are_all_known or "data" in arguments.labelled
    return urls, _methods(named) if named or is_hidden else ["GET"]


def _described(evaluator: Evaluator, site: Site, sends: Sends) -> tuple[Things, list[str]]:
    functions = evaluator.option(site.arguments, (sends.described_by,), site.arguments.positional[:1])
    results = merged(evaluator.returned(each) if isinstance(each, Function) else (each,) for each in functions)
    urls = merged(evaluator.names.member(each, "url") if isinstance(each, Record) else (each,) for each in results)
    methods = merged(evaluator.names.member(each, "method") for each in results if isinstance(each, Record))
    return urls, _methods(methods) if methods else ["GET"]


def _chained_methods(evaluator: Evaluator, site: Site) -> list[str]:
    chain = [each for each in chain_of(FrameworkCall(site.place.file, site.call)) if each.call is not site.call]
    for each in chain:
        if each.name.upper() in METHODS:
            return [each.name.upper()]
        if each.name == "method" and each.positional:
            return _methods(evaluator.of(site.place.at(each.positional[0])))
    # A builder that is kept in a variable may be given its method later.
    return ["GET"] if any(each.name in ("build", "body") for each in chain) else [ANY]


def _methods(things: Things) -> list[str]:
    """A library's constant, such as `HttpMethod.POST`, names one too."""
    written = [each.origin if isinstance(each, Outside) else spelled_part(texts_in((each,))[0]) for each in things]
    return list(dict.fromkeys(each for text in written or [""] for each in methods_in(text) or [ANY]))


def _looks_like_url(text: str) -> bool:
    return "/" in spelled_part(text) or "${=" in text or (text.startswith("${@") and names_a_url(text[:-1]))


@lru_cache(maxsize=20_000)
def _comes_from(client: Client, origin: str) -> bool:
    return re.search(rf"(?:^|[./])(?:{client.origins})$", origin) is not None


@lru_cache(maxsize=20_000)
def _is_customary(language: str, receiver: str) -> bool:
    return any(re.fullmatch(each.customary, receiver) for each in clients_for(language))
