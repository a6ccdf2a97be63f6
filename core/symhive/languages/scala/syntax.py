import re

from symhive.languages.conditionals import blank
from symhive.languages.interpolation import text_of_string
from symhive.languages.scala.imports import expand_import
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

_ENUM_MODIFIER = re.compile(rb"(?:private|protected)(?:\[\w+\])?(?= enum )")  # unknown to the grammar


SCALA = Language(
    name="scala",
    family="jvm",
    global_names=True,
    recognition=Recognition(extensions=(".scala", ".sc", ".sbt")),
    parsing=Parsing(
        queries=("scala/query.scm",),
        prepare=lambda source: _ENUM_MODIFIER.sub(lambda found: blank(found[0]), source),
        readers={"text": text_of_string},
        expand_import=expand_import,
    ),
    notation=Notation(
        separators=(b".",),
        sigils=b"$",  # in a string
        type_noise=re.compile(r"@[\w.]+|^=>|\.type\b"),
    ),
    keywords=Keywords(null_names=words("null None Nil")),
)
