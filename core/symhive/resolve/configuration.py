"""Classes that settings name by a string, as in `DEFAULT_PARSERS = ["shop.parsers.JsonParser"]`.

The code that loads them does so in ways that no inference follows. So a setting that is read from an unknown object,
or that holds strings, is looked up by its name in the files that are called settings.
"""

import re

from symhive.model.facts import Import
from symhive.model.written_type import LIST
from symhive.resolve.clues import note_reading
from symhive.resolve.files import files_of, language_in, syntax_of
from symhive.resolve.limits import CONSTRUCT_BYTES, MAX_NAMESAKES
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import UNKNOWN, Foreign, Value, Want, doubted, either, is_ours
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File

_SETTING = re.compile(r"[A-Z]+(?:_[A-Z\d]+)+")
_SETTINGS_PATH = re.compile(r"settings|\bconf(?:ig)?\b|defaults")
_CLASS_PATH = re.compile(rb"""["']([\w.]+)[.:]([A-Z]\w*)["']""")
_VALUE = rb"""\b%b["']?\s*[:=]\s*(?:[\[(]([^\])]{0,%d})|([^\n]*))"""


def is_setting(name: str) -> bool:
    return bool(_SETTING.fullmatch(name))


class Configuration(Part):
    def setting(self, file: File, name: str, found: Value) -> Value | None:
        """The classes that a member stands for, if it is named like a setting. `found` is what else is known of it."""
        if not is_setting(name) or is_ours(self.resolver.variables.settle(found)):
            return None
        return self._named_by(name, language_in(file).kin)

    @remembered(None)
    def _named_by(self, name: str, kin: str) -> Value | None:
        pattern, found = re.compile(_VALUE % (name.encode(), CONSTRUCT_BYTES)), []
        for file in self._settings_files(kin):
            note_reading(file, name)
            for value in pattern.finditer(file.content.source) if name.encode() in file.content.source else ():
                listed = _CLASS_PATH.finditer(syntax_of(file).code, *value.span(value.lastindex or 0))
                classes = either(filter(is_ours, (self._class_at(file, each) for each in listed)))
                if classes is not UNKNOWN:
                    found.append(Foreign(LIST, (doubted(classes),)) if value[1] else doubted(classes))
        return either(found) if found else None

    @remembered(())
    def _settings_files(self, kin: str) -> tuple[File, ...]:
        paths = (path for path in self.view.files if _SETTINGS_PATH.search(path) and not is_test_path(path))
        return tuple(files_of(self.view, paths, kin)[:MAX_NAMESAKES])

    def _class_at(self, file: File, written: re.Match[bytes]) -> Value:
        modules = self.resolver.modules
        paths = modules.located(file, Import(written[1].decode(), "", "", *written.span(), written.start(), -1))
        return (paths and modules.in_module(modules.at(paths), written[2].decode(), Want.TYPE)) or UNKNOWN
