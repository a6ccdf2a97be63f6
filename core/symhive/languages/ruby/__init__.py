import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import cast

from symhive.graph.project import Project, folder_of, join, nearest
from symhive.languages.language import Language, Visibility, words
from symhive.languages.ruby.dispatch import special_call, special_callee, special_spellings
from symhive.languages.ruby.library import LIBRARY
from symhive.parsing.facts import Import
from symhive.view.content import Content
from symhive.view.symbol import Symbol

_ACCESS = re.compile(
    rb"^([ \t]*)(private|protected|public)\b[ \t]*((?::[\w?!=]+,?\s*)*)(?:#.*|\r)?$", re.MULTILINE
)
_LOAD_PATHS = ("lib", "spec", "test", "app", "src")


def visibility(symbol: Symbol) -> Visibility:
    """From `private def`, `private :name`, or the last bare `private` above it."""
    if symbol.kind == "field" or symbol.modifiers[:1] == ["private"]:
        return "private"
    parent, found = symbol.parent, b"public"
    if parent is None or symbol.kind != "method" or "self" in symbol.modifiers:
        return "public"
    content, start = symbol.file.content, symbol.definition.start
    indent = start - content.source.rfind(b"\n", 0, start) - 1
    statements = content.derived(_access_statements)
    for each in statements[bisect_left(statements, parent.definition.start, key=re.Match.start) :]:
        if each.start() > parent.definition.end:
            break
        is_named = symbol.name.encode() in re.findall(rb"[\w?!=]+", each[3])
        if is_named or (not each[3] and each.start() < start and len(each[1]) <= indent):
            found = each[2]
    return cast(Visibility, found.decode())


def _access_statements(content: Content) -> list[re.Match[bytes]]:
    return list(_ACCESS.finditer(content.source))


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    tail = each.module.removesuffix(".rb") + ".rb"
    if "relative" in each.tags or tail.startswith("."):
        return project.first(join(folder_of(importer), tail), join(tail))
    roots = {path: path.removesuffix(tail).rstrip("/") for path in project.ending(tail)}
    loadable = [path for path, root in roots.items() if root.rpartition("/")[2] in ("", *_LOAD_PATHS)]
    return nearest(loadable, importer)[:1]


RUBY = Language(
    name="ruby",
    queries=("ruby/query.scm",),
    extensions=(".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".thor"),
    filenames=("Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile"),
    interpreters=("ruby", "jruby"),
    visibility=visibility,
    separators=(b"&.", b".", b"::"),
    name_marks=b"@",
    self_names=words("self"),
    class_names=words("new"),
    constructor_names=words("initialize"),
    class_scope="methods",
    assignments_declare=True,
    calls_without_brackets=True,
    is_typed=False,
    reopens_types=True,
    global_names=True,
    sees_outer_namespaces=True,
    library=LIBRARY,
    locate=locate,
    special_callee=special_callee,
    special_call=special_call,
    special_spellings=special_spellings,
)
