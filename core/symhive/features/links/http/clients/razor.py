"""Razor's tag helpers, which name a controller's action, as in `<a asp-controller="Order" asp-action="Detail">`."""

import re
from collections.abc import Iterator

from symhive.extract.routes.framework import ANY
from symhive.features.links.http.client import Client, Implied
from symhive.model.language import words

_TAG = re.compile(rb"<(\w+)\s[^<>]{0,1500}")
_HELPER = re.compile(
    rb"""\b(?:Url\.Action\(|Html\.(BeginForm)\(|Html\.ActionLink\("[^"]*",\s*)"(\w+)"(?:,\s*"(\w+)")?"""
)
_ATTRIBUTE = re.compile(rb"""\s(asp-action|asp-controller|method)=["']([^"']*)""")
_OWN_CONTROLLER = re.compile(r"(?:^|/)Views/(?!Shared/)(\w+)/")


def _actions(path: str, source: bytes) -> Iterator[Implied]:
    """An action without a controller is of the one that names the view's folder. A shared view may have any."""
    own = folder[1] if (folder := _OWN_CONTROLLER.search(path)) else ""
    for tag in _TAG.finditer(source):
        given = {each[1]: each for each in _ATTRIBUTE.finditer(source, *tag.span())}
        if action := given.get(b"asp-action"):
            values = {key: each[2].decode(errors="replace") for key, each in given.items()}
            method = values.get(b"method", "GET" if tag[1] == b"a" else "POST").upper()
            name = f"{values.get(b'asp-controller', own)}.{values[b'asp-action']}"
            yield Implied(action.start(1), "asp-action", method, name)
    for call in _HELPER.finditer(source):
        controller, written = call[3].decode() if call[3] else own, call[2].decode()
        yield Implied(call.start(2), written, "POST" if call[1] else ANY, f"{controller}.{written}")


RAZOR = Client(words("razor"), implied=_actions, templates=(".cshtml",))
