import re
from collections.abc import Sequence

from symhive.languages.ruby.access import visibility
from symhive.languages.ruby.dispatch import special_callee, special_spellings
from symhive.languages.ruby.evaluated import is_evaluated
from symhive.languages.ruby.frameworks.active_record import ACTIVE_RECORD
from symhive.languages.ruby.frameworks.factory_bot import FACTORY_BOT
from symhive.languages.ruby.library import LIBRARY
from symhive.languages.ruby.results import special_call, tapped
from symhive.languages.ruby.syntax import RUBY
from symhive.model.facts import Import
from symhive.model.language import words
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing
from symhive.resolve.project import Project, folder_of, join, nearest

_LOAD_PATHS = ("lib", "spec", "test", "app", "src")
# A symbol, unless it is given to one of these.
_MERE_WORD = re.compile(rb"^(?!\s*(?:p(?:rivate|rotected|ublic)|module_function|alias|undef|remove_method)).*(?<!:):\0")


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    tail = each.module.removesuffix(".rb") + ".rb"
    if "relative" in each.tags or tail.startswith("."):
        return project.first(join(folder_of(importer), tail), join(tail))
    roots = {path: path.removesuffix(tail).rstrip("/") for path in project.ending(tail)}
    loadable = [path for path, root in roots.items() if root.rpartition("/")[2] in ("", *_LOAD_PATHS)]
    return nearest(loadable, importer)[:1]


RUBY_RULES = LanguageRules(
    language=RUBY,
    visibility=visibility,
    library=LIBRARY,
    scoping=Scoping(class_scope="methods", branches_give_values=True),
    typing=Typing(is_typed=False, reopens_types=True),
    calling=Calling(calls_without_brackets=True),
    importing=Importing(sees_outer_namespaces=True, locate=locate),
    hooks=Hooks(
        mere_word=_MERE_WORD,
        is_evaluated=is_evaluated,
        special_callee=special_callee,
        special_call=special_call,
        special_spellings=special_spellings,
        special_parameter=tapped,
        search_bodies=True,
    ),
    frameworks=(FACTORY_BOT, ACTIVE_RECORD),
    customs=Customs(
        branches=r"if|elsif|unless|for|while|until|when|rescue|and|or|&&|\|\|(?!=)|(?<= )\?(?= )",
        line_comment="#",
        manifests=(Manifest("*.gemspec", rb"Gem::"),),
        runtime_names=words("""
            method_missing respond_to_missing included extended inherited prepended to_s to_str each
        """),
        duck_methods=words("""
            call coerce inspect hash eql succ initialize_copy marshal_dump marshal_load encode_with init_with
            as_json to_a to_ary to_h to_hash to_i to_int to_io to_path to_proc to_param
        """),
    ),
)
