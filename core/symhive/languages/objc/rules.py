from collections.abc import Sequence
from dataclasses import replace

from symhive.languages.c import rules as c
from symhive.languages.objc.messages import accessor_uses, special_call, special_callee, special_name
from symhive.languages.objc.syntax import OBJC
from symhive.model.facts import Import
from symhive.model.language import words
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.language import Calling, LanguageRules
from symhive.resolve.project import Project, nearest


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    """`<Kit/Cart.h>` names a framework's header, which may lie in any folder of that framework."""
    framework, _, header = each.module.partition("/")
    found = c.C_RULES.importing.locate(each, importer, project)
    return found or nearest([path for path in project.ending(header) if framework in path.split("/")], importer)


OBJC_RULES: LanguageRules = replace(
    c.C_RULES,
    language=OBJC,
    library=replace(c.C_RULES.library, anything=words("id Class"), string="NSString"),
    # Methods that share their first word are overloads, which their labels tell apart.
    calling=Calling(overloads=True, labels_arguments=True, names_arguments=False),
    importing=replace(c.C_RULES.importing, locate=locate),
    hooks=replace(
        c.C_RULES.hooks,
        special_name=special_name,
        special_callee=special_callee,
        special_call=special_call,
        variants=accessor_uses,
    ),
    customs=Customs(
        glued_names=c.pasted_names, runtime_names=words("main dealloc"), manifests=(Manifest("*.podspec", rb"Spec"),)
    ),
)
