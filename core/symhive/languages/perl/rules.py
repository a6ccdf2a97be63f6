import re
from collections.abc import Sequence

from symhive.languages.perl.dispatch import special_call, special_callee, special_spellings
from symhive.languages.perl.syntax import PERL
from symhive.model.facts import Import
from symhive.model.language import words
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.language import Hooks, Importing, LanguageRules, Typing, visibility_by_underscore
from symhive.resolve.project import Project, folder_of, join, nearest
from symhive.resolve.standard_library import Library

_HAS_BASE = re.compile(rb"^\s*(?:extends|with|use (?:parent|base|Mojo::Base|\w+::Role))\b|@ISA\b", re.MULTILINE)
# A key of a hash.
_MERE_WORD = re.compile(rb"\0\s*=>|\{\s*\0\s*\}")


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    """Only `require "file.pl"` names a file. A package is found by its name."""
    if "." not in each.module:
        return None
    tail = each.module.rpartition("$")[2].partition("/")[2] if "$" in each.module else each.module
    return project.first(join(folder_of(importer), tail)) or nearest(project.ending(join(tail)), importer)


PERL_RULES = LanguageRules(
    language=PERL,
    visibility=visibility_by_underscore,
    library=Library(
        common_methods=words("""
            add all as_string can clear clone
            close connect content count delete DOES error execute fetch find finish first
            flush get header import isa name new next open param parse path prepare print read remove reset
            search send set size start stop type update value VERSION write
        """)
    ),
    typing=Typing(is_typed=False, reopens_types=True),
    importing=Importing(absolute_paths=True, locate=locate),
    hooks=Hooks(
        mere_word=_MERE_WORD,
        special_callee=special_callee,
        special_call=special_call,
        special_spellings=special_spellings,
        search_bodies=True,
    ),
    customs=Customs(
        branches=r"if|elsif|unless|for|foreach|while|until|and|or|&&|\|\||(?<= )\?(?= )",
        line_comment="#",
        has_callbacks=_HAS_BASE,
        manifests=(Manifest("Makefile.PL", rb"WriteMakefile|^name "), Manifest("dist.ini", rb"^name ")),
        runtime_names=words("DESTROY AUTOLOAD import unimport BUILD BUILDARGS DEMOLISH"),
    ),
)
