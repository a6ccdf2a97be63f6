"""The arguments of one call, by position, by label and by the parameter that they fill."""

import re

from symhive.features.links.http.reading import entries, keyed, tag_of
from symhive.features.links.http.things import Expression, Frame, Function, Rest
from symhive.model.facts import Fact
from symhive.model.parsed.reading import arguments_of
from symhive.resolve.files import syntax_of

_SPREAD = re.compile(rb"(?:\.\.\.|\*\*?)\$?(\w+)|(\w+)\.\.\.")


class Arguments:
    def __init__(self, place: Expression, call: Fact) -> None:
        syntax = syntax_of(place.file)
        if not call.arguments and (tag := tag_of(syntax, call)):  # a component is passed its attributes as one object
            written = [("", tag)]
        elif call.arguments and syntax.code.startswith(b"{", call.arguments[0]) and "bare" not in call.settings:
            written = entries(syntax, call.arguments)
        else:
            written = [keyed(syntax, each) for each in arguments_of(syntax, call)]
        self.positional: list[Expression] = []
        self.labelled = {label: place.at(value) for label, value in written if label}
        self.are_all_known = True  # no unknown list is spread among them
        for span in (value for label, value in written if not label):
            spread = _SPREAD.fullmatch(syntax.code, *span)
            if spread and (rest := place.frame.rests.get(syntax.text(spread.span(spread.lastindex or 0)))):
                self.positional += rest.positional
                self.labelled.update(rest.labelled)
            else:
                self.positional.append(place.at(span))
                self.are_all_known &= not spread

    def at(self, position: int) -> Expression | None:
        return self.positional[position] if -len(self.positional) <= position < len(self.positional) else None

    def passed_to(self, function: Function) -> Frame:
        file, outer = function.body.file, function.body.frame
        syntax, filled, rests, unused = syntax_of(file), dict(outer.arguments), dict(outer.rests), dict(self.labelled)
        for position, parameter in enumerate(function.parameters):
            written = parameter.name or parameter.span
            name = syntax.text(written).lstrip("$.")
            if parameter.settings.get("variadic") == "map":
                rests[name], filled[file.path, written[0]] = Rest([], unused), None
                continue
            if "variadic" in parameter.settings or syntax.code.endswith(b"...", 0, written[0]):
                rests[name] = Rest(self.positional[position:], {})
            filled[file.path, written[0]] = unused.pop(name, None) or self.at(position)
        return Frame(filled, outer.this, rests)
