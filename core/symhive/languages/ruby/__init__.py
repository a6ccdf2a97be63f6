import re
from collections.abc import Sequence

from symhive.languages.ruby.access import visibility
from symhive.languages.ruby.dispatch import special_callee, special_spellings
from symhive.languages.ruby.library import LIBRARY
from symhive.languages.ruby.results import special_call
from symhive.model.facts import Import
from symhive.model.language import Language, words
from symhive.resolve.project import Project, folder_of, join, nearest

_LOAD_PATHS = ("lib", "spec", "test", "app", "src")
# The grammar does not know a block that is passed on without a name, where it ends a line.
_NAMELESS_BLOCK = re.compile(rb"&(?=\r?\n\s*\))")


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
    prepare=lambda source: _NAMELESS_BLOCK.sub(b"_", source),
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
