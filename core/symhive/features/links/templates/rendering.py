"""Which code renders a template, and which templates include it: `view.derived(Renderings)`."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.base.deadline import checked
from symhive.features.links.templates.engine import Engine, Name
from symhive.features.links.templates.patterns import as_pattern, as_text, compiled
from symhive.features.links.templates.shelf import files_holding, template_in
from symhive.features.links.templates.template import Included, Template
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.project import nearest
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_LOOK_BACK = 200  # bytes before a template's name in which the call that renders it starts
_HOLE = r"[#$]?\{[^{}]*\}|%s"


class Rendering(NamedTuple):
    file: File
    start: int  # where the template is named, or where its renderer by convention is
    symbol: Symbol | None  # the function, or the class of views


class Includer(NamedTuple):
    file: File
    template: Template
    included: Included


class Users(NamedTuple):
    renderings: list[Rendering]
    includers: list[Includer]


class Renderings:
    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.derived(Graph)
        self._users: dict[File, Users] = {}

    def of(self, template: File) -> list[Rendering]:
        """The code that renders a template, be it through others that include or extend it. None for other files."""
        reached, seen = [template], {template}
        for each in checked(reached):
            outer = {includer.file for includer in self.users_of(each).includers} - seen
            reached += sorted(outer, key=lambda file: file.path)
            seen |= outer
        return list(dict.fromkeys(rendering for each in reached for rendering in self.users_of(each).renderings))

    def users_of(self, file: File) -> Users:
        """Those that name it themselves."""
        if file not in self._users:
            template = template_in(file)
            self._users[file] = self._find(file, template) if template else Users([], [])
        return self._users[file]

    def _find(self, file: File, template: Template) -> Users:
        engine, found = template.engine, Users([], [])
        found.renderings.extend(
            Rendering(each.file, each.definition.name_start, each) for each in engine.renderers(self._graph, file.path)
        )
        names = list(engine.names(file.path, template.text))
        for name in names:
            for user in self._holding(file, engine, name, name.text):
                if (outer := template_in(user)) and outer.engine.languages == engine.languages:
                    found.includers.extend(
                        Includer(user, outer, each) for each in outer.included if each.template == name.text
                    )
                found.renderings.extend(self._naming(user, engine, as_pattern(name.text)))
        if names and not any(found):
            found.renderings.extend(self._composing(file, engine, names[0]))
        return found

    def _holding(self, file: File, engine: Engine, name: Name, text: str) -> Iterator[File]:
        """Where two applications each have a template of one name, a file means the nearer."""
        namesakes = self._graph.project.ending(posixpath.basename(file.path))
        rivals = [path for path in namesakes if path == file.path or name in engine.names(path, "")]
        for user in files_holding(self._view, engine, text):
            is_ours = user.path.startswith(name.folders) and file.path in nearest(rivals, user.path)
            if is_ours and (is_test_path(file.path) or not is_test_path(user.path)):
                yield user

    def _composing(self, file: File, engine: Engine, name: Name) -> Iterator[Rendering]:
        """The code that puts the name together, as in `f"emails/{kind}.html"`."""
        folder = posixpath.dirname(name.text) + "/"
        for user in self._holding(file, engine, name, folder) if folder != "/" else ():
            composed = rf"""["'`]({as_pattern(folder)}[^"'`\n]*)"""
            for written in set(compiled(composed).findall(as_text(user.content.source))):
                parts = re.split(_HOLE, written)
                if 1 < len(parts) < 5 and re.fullmatch("[^/]+".join(map(re.escape, parts)), name.text):
                    yield from self._naming(user, engine, re.escape(written).replace("\\ ", r"\x20"))

    def _naming(self, user: File, engine: Engine, name: str) -> Iterator[Rendering]:
        if user.content.language not in engine.languages or not user.content.shard.syntax:
            return
        code = as_text(syntax_of(user).code)
        for string in compiled(rf"""["'`]{name}["'`]""").finditer(code):
            at = string.start()
            if compiled(rf"(?:{engine.before_name}) \Z").search(code, max(at - _LOOK_BACK, 0), at):
                yield from self._renderings_at(user, at)

    def _renderings_at(self, file: File, at: int) -> list[Rendering]:
        """A name that is kept in a constant is rendered where that is used, and one in a field by the field's class."""
        holder = file.symbol_at(at)
        if holder is None or holder.kind not in VALUE_KINDS:
            return [Rendering(file, at, holder)]
        if holder.kind == "field":
            return [Rendering(file, at, holder.parent)]
        uses = [each for each in self._graph.references_to(holder) if each.targets and each.usage in ("use", "call")]
        return [Rendering(each.file, each.start, each.source) for each in uses] or [Rendering(file, at, holder)]
