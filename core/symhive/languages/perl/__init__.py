from collections.abc import Sequence

from symhive.languages.perl.dispatch import special_call, special_callee, special_spellings
from symhive.model.facts import Import
from symhive.model.language import Language, Library, visibility_by_underscore, words
from symhive.resolve.project import Project, folder_of, join, nearest


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    """Only `require "file.pl"` names a file. A package is found by its name."""
    if "." not in each.module:
        return None
    tail = each.module.rpartition("$")[2].partition("/")[2] if "$" in each.module else each.module
    return project.first(join(folder_of(importer), tail)) or nearest(project.ending(join(tail)), importer)


PERL = Language(
    name="perl",
    queries=("perl/query.scm",),
    extensions=(".pl", ".pm", ".t", ".psgi"),
    interpreters=("perl",),
    visibility=visibility_by_underscore,
    separators=(b"->", b"::"),
    name_marks=b"@%",
    null_names=words("undef"),
    self_names=words("$self $this $class $proto __PACKAGE__"),
    super_names=words("SUPER"),
    is_typed=False,
    reopens_types=True,
    global_names=True,
    absolute_paths=True,
    library=Library(
        common_methods=words("""
            add all as_string can clear clone
            close connect content count delete DOES error execute fetch find finish first
            flush get header import isa name new next open param parse path prepare print read remove reset
            search send set size start stop type update value VERSION write
        """)
    ),
    locate=locate,
    special_callee=special_callee,
    special_call=special_call,
    special_spellings=special_spellings,
)
