import re

from symhive.languages.conditionals import blank
from symhive.languages.interpolation import text_of_string
from symhive.languages.scala.imports import expand_import
from symhive.languages.scala.inference import special_call, special_name, special_parameter
from symhive.languages.scala.library import LIBRARY
from symhive.model.language import Language, words

_ENUM_MODIFIER = re.compile(rb"(?:private|protected)(?:\[\w+\])?(?= enum )")  # unknown to the grammar

SCALA = Language(
    name="scala",
    queries=("scala/query.scm",),
    extensions=(".scala", ".sc", ".sbt"),
    family="jvm",
    prepare=lambda source: _ENUM_MODIFIER.sub(lambda found: blank(found[0]), source),
    readers={"text": text_of_string},
    expand_import=expand_import,
    separators=(b".",),
    sigils=b"$",  # in a string
    type_noise=re.compile(r"@[\w.]+|^=>|\.type\b"),
    null_names=words("null None Nil"),
    class_scope="methods",
    calls_without_brackets=True,
    overloads=True,
    global_names=True,
    extends_any_type=True,
    library=LIBRARY,
    special_name=special_name,
    special_call=special_call,
    special_parameter=special_parameter,
)
