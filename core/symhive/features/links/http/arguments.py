"""The arguments of one call, by position, by label and by the parameter that they fill."""

from symhive.features.links.http.reading import entries, keyed, tag_of
from symhive.features.links.http.things import Expression, Frame, Function
from symhive.model.facts import Fact
from symhive.model.parsed.reading import arguments_of
from symhive.resolve.files import syntax_of


class Arguments:
    def __init__(self, place: Expression, call: Fact) -> None:
        syntax = syntax_of(place.file)
        if not call.arguments and (tag := tag_of(syntax, call)):  # a component is passed its attributes as one object
            written = [("", tag)]
        elif call.arguments and syntax.code.startswith(b"{", call.arguments[0]) and "bare" not in call.settings:
            written = entries(syntax, call.arguments)
        else:
            written = [keyed(syntax, each) for each in arguments_of(syntax, call)]
        self.positional = [place.at(value) for label, value in written if not label]
        self.labelled = {label: place.at(value) for label, value in written if label}

    def at(self, position: int) -> Expression | None:
        return self.positional[position] if -len(self.positional) <= position < len(self.positional) else None

    def passed_to(self, function: Function) -> Frame:
        file, outer = function.body.file, function.body.frame
        syntax, filled = syntax_of(file), dict(outer.arguments)
        for position, parameter in enumerate(function.parameters):
            name = syntax.text(parameter.name or parameter.span).lstrip("$")
            given = self.labelled.get(name) or (
                None if parameter.settings.get("variadic") == "map" else self.at(position)
            )
            filled[file.path, (parameter.name or parameter.span)[0]] = given
        return Frame(filled, outer.this)
