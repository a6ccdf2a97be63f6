"""The data of a Kubernetes Secret, in a file of any name. The other objects of that file stay readable."""

import re
from collections.abc import Iterator

from symhive.base.privacy import values
from symhive.base.privacy.masks import Secret

_DOCUMENT = re.compile(rb"(?s).+?(?:\n---|\Z)")
_YAML_KIND = re.compile(rb"""^([ -]*+)kind: *+["']?[Ss]ecret["']? *+(?:#|\r?$)""", re.MULTILINE)
_JSON_KIND = re.compile(rb'"kind"\s*+:\s*+"Secret"')
_JSON_DATA = re.compile(rb'"(?:data|stringData)"\s*+:\s*+\{((?:"(?:[^"\\]|\\.)*+"|[^}"])*+)')
# The rest of a name's line, and the lines below it that are indented further, blank, comments or template tags.
_BELOW = rb"([^\n]*+(?:\n(?:[ ]{%d}[ -]|[ \r]*+(?:$|#|\{\{))[^\n]*+)*+)"
_GENERATOR = re.compile(rb"^secretGenerator:" + _BELOW % 0, re.MULTILINE)
_LITERAL = re.compile(rb"""^ *+- ++["']?[\w.-]++=([^\r\n]+?)["']?\r?$""", re.MULTILINE)


def secret_data(text: bytes) -> Iterator[Secret]:
    if b"ecret" not in text:
        return
    for document in _DOCUMENT.finditer(text):
        for indent in {len(kind[1]) for kind in _YAML_KIND.finditer(text, *document.span())}:
            data = re.compile(rb"^[ -]{%d}(?:data|stringData):" % indent + _BELOW % indent, re.MULTILINE)
            for found in data.finditer(text, *document.span()):
                yield from values.of_yaml(text, *found.span())
    if _JSON_KIND.search(text):  # also the copy that `kubectl apply` leaves in an annotation
        for found in _JSON_DATA.finditer(text):
            yield from values.of_json(text, *found.span(1))
    for generator in _GENERATOR.finditer(text):  # Kustomize
        yield from (Secret(*literal.span(1)) for literal in _LITERAL.finditer(text, *generator.span()))
