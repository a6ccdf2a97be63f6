"""What C# finds by rules of its own: extension methods, and the usings of a project file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.graph.project import Project, folders_above, join
from symhive.graph.values import Namespace, Value, Want, symbols_of
from symhive.languages.language import words
from symhive.parsing.facts import Fact
from symhive.parsing.written_type import ROOT
from symhive.view.symbol import File

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver

_USING = re.compile(r'<Using\s+Include="([\w.]+)"(?![^>]*\bAlias=)')
_GIVE_TYPE_ARGUMENT = words("""
    GetService GetRequiredService GetRequiredKeyedService Resolve GetComponent AddComponent
    GetComponentInChildren GetComponentInParent FindObjectOfType CreateInstance Deserialize
    DeserializeObject Map IsType IsAssignableFrom
""")


def special_name(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    if name == "global":
        return Namespace("csharp", ())
    for path in resolver.project.remember(_project_usings, file.path) if resolver.view.defining[name] else ():
        if found := resolver.members.ours(
            resolver.names.path(file, (ROOT, *path), at, Want.TYPE), name, Want.VALUE
        ):
            return found
    return None


def _project_usings(project: Project, path: str) -> list[list[str]]:
    found = []
    for folder in folders_above(path):
        projects = [each for each in project.files_in(folder) if each.endswith(".csproj")]
        for manifest in (*projects, join(folder, "Directory.Build.props")):
            found += [each.split(".") for each in _USING.findall(project.text(manifest))]
    return found


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """`GetService<A>()` of a library gives an `A`."""
    if call.generics is None or resolver.syntax_of(file).text(call.span) not in _GIVE_TYPE_ARGUMENT:
        return None
    is_ours = symbols_of(resolver.calls.callee(file, call))
    return None if is_ours else resolver.calls.type_arguments(file, call)[-1]
