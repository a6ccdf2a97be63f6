from symhive.languages.java.accessors import accessed_field, accessor_names, accessor_result
from symhive.languages.java.frameworks.lombok import LOMBOK
from symhive.languages.java.frameworks.spring import SPRING
from symhive.languages.java.library import JAVA_LIBRARY, SHARED_ROOTS
from symhive.languages.java.syntax import JAVA
from symhive.model.language import words
from symhive.resolve.customs import Customs
from symhive.resolve.language import Calling, Hooks, LanguageRules, Scoping, visibility_by_keyword

JAVA_RULES = LanguageRules(
    language=JAVA,
    visibility=visibility_by_keyword("package"),
    library=JAVA_LIBRARY,
    scoping=Scoping(class_scope="methods", fields_apart=True, locals_shadow_calls=False),
    calling=Calling(
        overloads=True,
        exact_arguments=True,
        names_arguments=False,
        infers_from_result=True,
        marks_static=True,
        package_access=True,
    ),
    hooks=Hooks(special_callee=accessed_field, special_call=accessor_result, respell=accessor_names),
    frameworks=(LOMBOK, SPRING),
    customs=Customs(
        shared_roots=SHARED_ROOTS,
        runtime_names=words("""
            main toString finalize readObject writeObject readResolve writeReplace readObjectNoData premain
            agentmain
        """),
        duck_methods=words("equals hashCode clone"),
    ),
)
