"""Which files are templates, and of which engine."""

from collections.abc import Iterable, Iterator

from symhive.features.links.templates.engine import Engine
from symhive.features.links.templates.engines import ENGINES
from symhive.features.links.templates.patterns import as_text
from symhive.features.links.templates.template import Template
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.snapshot.content import Content
from symhive.snapshot.origin import is_vendored
from symhive.snapshot.symbol import File, fetched, texts_of
from symhive.snapshot.view import Change, View

_ENDINGS = tuple({ending for engine in ENGINES for ending in engine.endings})


class EnginesInUse:
    """The engines for which a view has a file with the right ending. It spares other repositories all searching."""

    def __init__(self, view: View) -> None:
        paths = [path for path in view.files if path.endswith(_ENDINGS)]
        self.all = [engine for engine in ENGINES if any(path.endswith(engine.endings) for path in paths)]

    def after(self, view: View, changes: list[Change]) -> "EnginesInUse":
        is_kept = not any(after and not before and after.path.endswith(_ENDINGS) for before, after in changes)
        return self if is_kept else EnginesInUse(view)


class _ByPath(dict[str, Template | None]):
    """A content as a template. Its path has a say in the engine, and one content may stand at several."""

    def __init__(self, content: Content) -> None:
        super().__init__()


def template_in(file: File) -> Template | None:
    if not file.path.endswith(_ENDINGS) or is_vendored(file.path):
        return None
    known = file.content.derived(_ByPath)
    if file.path not in known:
        engine = _engine_of(file.path, as_text(file.content.source))
        known[file.path] = Template(file, engine) if engine else None
    return known[file.path]


def _engine_of(path: str, text: str) -> Engine | None:
    return next((each for each in ENGINES if path.endswith(each.endings) and each.recognises(path, text)), None)


def templates_among(files: Iterable[File]) -> Iterator[tuple[File, Template]]:
    candidates = fetched(file for file in files if file.path.endswith(_ENDINGS))
    return ((file, template) for file in candidates if (template := template_in(file)))


def files_holding(view: View, engine: Engine, *texts: str) -> list[File]:
    """The engine's templates and code that hold all the texts, in the order of their paths."""
    possible = cover_of(view).holding(Needs(texts))
    ours = [
        each for each in possible if each.content.language in engine.languages or each.path.endswith(engine.endings)
    ]
    found = [file for file, source in texts_of(ours) if all(each.encode() in source for each in texts)]
    return sorted(found, key=lambda file: file.path)
