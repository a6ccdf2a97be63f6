"""Clients that are declared rather than written: an annotation makes a method of an interface a request."""

import re
from collections.abc import Iterator

from symhive.extract.routes.framework import ANY
from symhive.extract.routes.paths import joined, methods_in
from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import FrameworkCall, annotations_of, list_items
from symhive.features.links.http.clients import clients_for
from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.request import Request, address_of, hole
from symhive.features.links.http.things import Expression, texts_in
from symhive.snapshot.symbol import File, Symbol

_PREFIXING = ("RequestMapping", "HttpExchange")


def annotated_requests(file: File, evaluator: Evaluator) -> Iterator[Request]:
    def text(annotation: FrameworkCall, *labels: str, or_first: bool = True) -> str:
        span = annotation.labelled(*labels) or next(iter(annotation.positional if or_first else ()), None)
        span = next(iter(list_items(file, span)), span) if span else None
        evaluator.work.start_request()
        return next(iter(texts_in(evaluator.of(Expression(file, span) if span else None))), "")

    clients = [each for each in clients_for(file.content.language) if each.annotations]
    clients = [each for each in clients if re.search(each.hint, file.content.source)]
    for holder in (each for each in file.symbols() if clients and each.kind == "interface"):
        outer = _annotations(holder)
        prefixes = [text(each, "value", "path", "url") for each in outer if each.name in _PREFIXING]
        for client in clients:
            marks = [each for each in outer if each.name in client.marks]
            if client.marks and not marks:
                continue
            # A mark names the service, and may give a prefix.
            service = "".join(text(each, "name", "value") or text(each, "url") for each in marks)
            parts = [*(text(each, "path", or_first=False) for each in marks), *prefixes]
            for annotation in (each for member in holder.children for each in _annotations(member)):
                if method := client.annotations.get(annotation.name):
                    written, _, path = text(annotation, "value", "path", "url").rpartition(" ")
                    listed = methods_in(f"{written} {annotation.text(annotation.labelled('method'))}")
                    address = address_of(hole(service.strip("${}")) + joined([*parts, path]))
                    for each in listed or ["GET" if method == ANY else method]:
                        yield Request(file, annotation.start, annotation.name, each, address)


def _annotations(symbol: Symbol) -> list[FrameworkCall]:
    return list(annotations_of(Defined(symbol.file, symbol.index)))
