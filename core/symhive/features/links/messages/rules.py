"""The kinds of rule. They differ in how the handler is found."""

from collections.abc import Iterable
from dataclasses import replace

from symhive.features.links.messages.framework import Argument, KeyReader, Rule, Site
from symhive.features.links.messages.origins import functions_passed
from symhive.features.links.messages.places import Place
from symhive.snapshot.symbol import Symbol

LAST = Argument(-1)


def sends(place: Place, key: KeyReader) -> Rule:
    return Rule("sends", place, key)


def marks(place: Place, key: KeyReader, methods: str = "") -> Rule:
    """The handler is the function that the place marks. Of a class, it is the `methods`."""

    def handler(site: Site) -> Iterable[Symbol]:
        subject = site.subject
        if subject is None or not subject.definition.is_type:
            return [subject] if subject else []
        return [each for each in site.graph.meanings.members_of(subject) if each.name in methods.split()]

    return Rule("handles", place, key, handler)


def passes(place: Place, key: KeyReader, argument: Argument | None = LAST, methods: str = "") -> Rule:
    """The handler is an argument, or with `None` each of them. Of a class or an object, it is one of the `methods`."""
    return Rule(
        "handles", place, key, lambda site: _passed(site, argument, methods), is_elsewhere=True, by_class=methods
    )


def subscribes(place: Place, key: KeyReader, argument: Argument | None = LAST, methods: str = "") -> Rule:
    """The handler is an argument. Where none is a named function, the messages arrive in the function around it."""
    return replace(passes(place, key, argument, methods), or_around=True)


def _passed(site: Site, argument: Argument | None, methods: str) -> list[Symbol]:
    spans = filter(None, [argument.of(site.call)]) if argument else site.call.positional
    return [each for span in spans for each in functions_passed(site.graph, site.file, span, methods)]
