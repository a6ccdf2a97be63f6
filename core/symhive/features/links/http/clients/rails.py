"""Rails' request tests and route helpers, and Capybara."""

import re
from collections.abc import Iterator

from symhive.extract.routes.paths import plural
from symhive.features.links.http.client import Client, Implied, Sends, sending
from symhive.model.language import words

_FORM = re.compile(rb"\b(\w*form_(?:with|for))\b[( ]\s*((?:[^%\n]|(?<=,)\n|(?<=,\r)\n){0,600})")
_RECORD = re.compile(r"(?:^|\bmodel:\s*)(?:\[([\w@:,\s]+)\]|(@?[a-z_]+)(?![\w.:(]))")


def _forms_of_records(path: str, source: bytes) -> Iterator[Implied]:
    """`form_with model: @tag` creates or updates a tag. That the variable is named after its class is a guess."""
    page = path.rpartition("/")[2].partition(".")[0]
    for form in _FORM.finditer(source):
        arguments = form[2].decode(errors="replace")
        if (record := _RECORD.search(arguments)) and not re.search(r"\burl(?::| =>)", arguments):
            name = "_".join(re.findall(r"\w+", record[1] or record[2]))
            if page not in ("edit", "show"):
                yield Implied(form.start(), form[1].decode(), "POST", plural(name), is_sure=False)
            if page != "new":
                yield Implied(form.start(), form[1].decode(), "PATCH", name, is_sure=False)


REQUEST_TESTS = Client(
    words("ruby"),
    calls=sending(visit=Sends("GET")),
    bare=True,
    only_in_tests=True,
    stays_inside=True,
    tests_of_controllers=r"(?:^|/)(?:controllers|functional)/([\w/]+)_controller_(?:test|spec)\.rb$",
)
HELPERS = Client(
    words("ruby"),
    helpers=r"(\w+)_(?:path|url)",
    helper_endings=("_path", "_url"),
    tags=(rb"""\b(?:link_to|button_to|form_tag|form_with)\b[^\n]{0,200}?(?P<path>["']/[^\n"']*["'])""",),
    forms=rb"\b(?:button_to|form_tag|form_with|form_for)\b",
    implied=_forms_of_records,
    templates=(".erb", ".haml", ".slim", ".jbuilder", ".builder"),
    stays_inside=True,
)
