"""All frameworks, and the places in one file at which their rules apply."""

from collections.abc import Sequence
from typing import NamedTuple

from symhive.extract.routes.written import FrameworkCall
from symhive.features.links.messages.framework import Framework, Rule
from symhive.features.links.messages.places import Found
from symhive.model.registry import LANGUAGES, language_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File


class Clue(NamedTuple):
    framework: Framework
    rule: Rule
    found: Found
    literal: str  # the key, where it is written out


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

    def clues(self, file: File, of_senders: bool) -> list[Clue]:
        """They depend on the file's content alone, so they outlive saves."""
        if file.content.language not in self.registering:
            return []
        return file.content.derived(self._sending if of_senders else self._handling)

    def _sending(self, content: Content) -> list[Clue]:
        return self._find(content, of_senders=True)

    def _handling(self, content: Content) -> list[Clue]:
        return self._find(content, of_senders=False)

    def _find(self, content: Content, of_senders: bool) -> list[Clue]:
        file, source = File("", content), content.source
        lowered = source.lower()
        return [
            Clue(framework, rule, found, rule.key.literal(FrameworkCall(file, found.call)))
            for framework in self.frameworks
            if framework.may_be_in(content.language, lowered)
            for rule in framework.rules
            if (rule.side == "sends") == of_senders and rule.place.may_be_in(source)
            for found in rule.place.find(file)
        ]
