"""All frameworks, and the places in one file at which their rules apply."""

from collections.abc import Sequence
from typing import NamedTuple

from symhive.extract.routes.written import FrameworkCall
from symhive.features.links.messages.framework import Framework, Rule
from symhive.features.links.messages.places import Found, receiver_text
from symhive.model.identifiers import words_in
from symhive.model.registry import LANGUAGES, language_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File


class Clue(NamedTuple):
    framework: Framework
    rule: Rule
    found: Found
    literal: str  # the key, where it is written out
    words: frozenset[str]  # among which is the name of any handler that it is given

    @classmethod
    def of(cls, framework: Framework, rule: Rule, file: File, found: Found) -> "Clue":
        call = FrameworkCall(file, found.call)
        words = set(words_in(call.text((call.start, call.end)))) if rule.is_elsewhere else set()
        if words:
            words.update(words_in(receiver_text(call.syntax, call.start)))
            words.update([each.name for each in call.syntax.imports if each.alias in words])
        return cls(framework, rule, found, rule.key.literal(call), frozenset(words))


class Catalogue:
    def __init__(self, frameworks: Sequence[Framework]) -> None:
        self.frameworks = frameworks
        # By language, the rules by which one file makes a handler of what another defines.
        self.registering = {
            language: [
                (each, [rule for rule in each.rules if rule.is_elsewhere])
                for each in frameworks
                if not each.languages or language in each.languages
            ]
            for language in LANGUAGES
            if language_of(language).is_code
        }
        self.named_by_class = {name for each in frameworks for rule in each.rules for name in rule.by_class.split()}
        # All that the frameworks look for in the text of a whole view.
        self.words = {hint for each in frameworks for hint in each.hints}
        self.words.update(word for each in frameworks for rule in each.rules for word in rule.place.words)

    def clues(self, file: File, of_senders: bool) -> list[Clue]:
        """They depend on the file's content alone, so they outlive saves."""
        if file.content.language not in self.registering:
            return []
        return file.content.noted(self._sending if of_senders else self._handling)

    def _sending(self, content: Content) -> list[Clue]:
        return self._find(content, of_senders=True)

    def _handling(self, content: Content) -> list[Clue]:
        return self._find(content, of_senders=False)

    def _find(self, content: Content, of_senders: bool) -> list[Clue]:
        file, source = File("", content), content.source
        lowered, called = source.lower(), set(content.summary().called)
        return [
            Clue.of(framework, rule, file, found)
            for framework in self.frameworks
            if framework.may_be_in(content.language, lowered)
            for rule in framework.rules
            if (rule.side == "sends") == of_senders and rule.place.may_be_in(source, called)
            for found in rule.place.find(file)
        ]
