"""The steps to a file as a whole: to its top-level code, its default export, or a template."""

import posixpath
import re

from symhive.features.analysis.suite.mentions import Form, Mention
from symhive.features.analysis.suite.names import Names
from symhive.features.analysis.suite.nodes import GUESSED, NAMED, Below, Place, Step
from symhive.features.analysis.suite.runners import Suite, is_setup_file
from symhive.features.links.templates.rendering import Renderings
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.project import folder_of, nearest
from symhive.snapshot.components import name_of_file
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

_DOTS = re.compile(rb"""["']\.[./]*["']""")


class FileSteps:
    def __init__(self, view: View) -> None:
        self._view, self._suite, self._names = view, view.derived(Suite), view.derived(Names)

    def of(self, file: File) -> list[Step]:
        if file.path in self._suite.paths:
            return []
        steps = self._loaders_of(file) if language_in(file).is_code else self._readers_of(file)
        return steps + self.takers_of(file) + self.by_custom(file)

    def by_custom(self, file: File) -> list[Step]:
        """For code that only a framework calls: the tests that are named after its file."""
        if is_setup_file(file.path):
            return [Step(Below(folder_of(file.path)), GUESSED)]
        named = nearest(self._suite.named_after(name_of_file(file.path)), file.path)
        return [Step(self._view.files[path], GUESSED) for path in named]

    def takers_of(self, module: File) -> list[Step]:
        """The code that takes a module's default export, or the module as a whole, under whatever name."""
        language = language_in(module)
        if not language.importing.marks_exports:
            return []
        found: dict[Place, None] = {}
        for file in self._may_import(module):
            for index, each in enumerate(syntax_of(file).imports):
                if each.name in ("", DEFAULT) and module.path in (self._names.visible.homes(file, index) or ()):
                    is_passed_on = each.alias in ("", "*", DEFAULT) or "export" in each.tags
                    uses = () if is_passed_on else self._names.found(each.alias, language.kin).get(file, ())
                    users = [use.user for use in uses if use.form is Form.BARE]
                    users += [file.content.definition_at(each.start)] * is_passed_on
                    found |= dict.fromkeys(self._names.place(file, user) for user in users)
        return [Step(each, NAMED) for each in found]

    def _may_import(self, module: File) -> set[File]:
        """Those whose imports name it. Tests often import a folder's main file by mere dots."""
        name = name_of_file(module.path)
        found = self._names.found(name, language_in(module).kin)
        files = {file for file, mentions in found.items() if any(each.form is Form.IMPORT for each in mentions)}
        if posixpath.basename(module.path).startswith("index."):
            below = (self._view.files[path] for path in self._suite.below(folder_of(module.path)))
            files.update(file for file in below if file.content.noted(_imports_by_dots))
        return files

    def _loaders_of(self, file: File) -> list[Step]:
        """The tests that import a file, or name it as they would a command."""
        return [
            Step(user, GUESSED)
            for user, mentions in self._names.found(name_of_file(file.path), language_in(file).kin).items()
            if is_test_path(user.path) and any(self._loads(user, each, file) for each in mentions)
        ]

    def _loads(self, user: File, mention: Mention, file: File) -> bool:
        if mention.form is Form.IMPORT:
            return file.path in (self._names.visible.homes(user, mention.imported) or ())
        return mention.form is Form.QUOTED and not mention.before

    def _renderers_of(self, template: File) -> list[Step]:
        """Many frameworks name a template without its extension, or find it by custom."""
        renderings, includers = self._view.derived(Renderings).users_of(template)
        places = [*(self._names.place_of(each.file, each.symbol) for each in renderings), *(e.file for e in includers)]
        return [Step(each, NAMED) for each in places]

    def _readers_of(self, file: File) -> list[Step]:
        """The code and templates that name a file, or else that make up names in its folder."""
        folder, name = posixpath.split(file.path)
        stem, folder = name.partition(".")[0], posixpath.basename(folder)
        named = [
            Step(self._names.place(user, each.user), NAMED)
            for user, mentions in self._names.found(stem, "").items()
            for each in mentions
            if each.form in (Form.QUOTED, Form.TEMPLATE) and f"/{file.path}".endswith(f"/{each.before}{name}")
            if f"{each.before}{name}".encode() in user.content.source
        ]
        if named := named or self._renderers_of(file):
            return named
        made_up = re.compile(rf"""["'`/]{re.escape(folder)}/[^"'`\s]*(?:[{{%$]|["'] *\+)""".encode())
        key = re.split("[-_]", stem)[0]
        return [
            Step(self._names.keyed(self._names.place(user, each.user), key, language_in(user).kin), GUESSED)
            for user, mentions in self._names.found(folder, "").items()
            if made_up.search(user.content.source)
            for each in mentions
            if each.form is Form.QUOTED
        ]


def _imports_by_dots(content: Content) -> bool:
    return _DOTS.search(content.source) is not None
