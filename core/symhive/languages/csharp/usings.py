"""The namespaces that are open at a place."""

import re

from symhive.model.facts import GLOBAL
from symhive.model.identifiers import Path, words_in
from symhive.model.shard import NO_PARENT
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.project import Project, folders_above, join
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.snapshot.symbol import File

_USING = re.compile(r'<Using\s+Include="([\w.]+)"(?![^>]*\bAlias=)')


def project_usings(project: Project, path: str) -> list[Path]:
    found = []
    for folder in folders_above(path):
        projects = [each for each in project.files_in(folder) if each.endswith(".csproj")]
        for manifest in (*projects, join(folder, "Directory.Build.props")):
            found += [words_in(each) for each in _USING.findall(project.text(manifest))]
    return found


def opened_at(ask: Questions, file: File, at: int) -> tuple[frozenset[Path], ...]:
    """The namespaces, and the classes of `using static`, in the groups in which they are searched: innermost first."""
    return _opened_in(ask, file, _namespace_at(file, at))


@remembered(())
def _opened_in(ask: Questions, file: File, namespace: Path) -> tuple[frozenset[Path], ...]:
    shared = (each for other in ask.with_global_imports(file) for each in syntax_of(other).imports)
    used: dict[Path, set[Path]] = {(): {words_in(each.module) for each in shared if GLOBAL in each.tags}}
    used[()].update(ask.project.remember(project_usings, file.path))
    for each in syntax_of(file).imports:
        if each.alias == "*":  # inside `namespace A`, `using B` may mean `A.B`
            around = _namespace_at(file, each.start)
            used.setdefault(around, set()).update(outer + words_in(each.module) for outer in _outwards(around))
    return tuple(frozenset(group) for each in _outwards(namespace) for group in ([each], used.get(each, ())))


def _outwards(namespace: Path) -> list[Path]:
    return [namespace[:depth] for depth in range(len(namespace), -1, -1)]


def _namespace_at(file: File, at: int) -> Path:
    syntax = syntax_of(file)
    indexes = (scope.index for scope in scopes_of(file).at(at).outwards() if scope.index >= 0)
    return syntax.paths[next((each for each in indexes if syntax.definitions[each].kind == "module"), NO_PARENT)]
