import re
from dataclasses import replace

from symhive.languages.c.headers import is_cpp_header
from symhive.languages.c.preprocessor import prepare_c, prepare_cpp, prepare_cuda
from symhive.languages.c.readers import READERS
from symhive.languages.c.written_types import plain_type
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition, words

FAMILY = "c"


C = Language(
    name="c",
    family=FAMILY,
    global_names=True,
    recognition=Recognition(extensions=(".c", ".h")),
    parsing=Parsing(queries=("c/common.scm", "c/c.scm"), preload="at_launch", prepare=prepare_c, readers=READERS),
    notation=Notation(
        separators=(b"->", b"."),
        call_context="void f() { %s; }",
        type_noise=re.compile(
            r"\b(?:const|volatile|struct|union|enum|class|typename|template|(?:un)?signed(?= \w)"
            r"|public|protected|private)\b"
            r"|(?<=[>*\s])\w+(?=\s*\[)|(?<=\[)[^\]]*"
        ),
    ),
    keywords=Keywords(null_names=words("NULL nullptr"), self_names=frozenset(), super_names=frozenset()),
)
CPP = replace(
    C,
    name="cpp",
    recognition=replace(
        C.recognition,
        extensions=tuple(words(".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp .inl .tpp .cppm .ixx .ino")),
        aliases=("c++",),
        claims=is_cpp_header,
    ),
    parsing=replace(C.parsing, queries=("c/common.scm", "c/cpp.scm"), prepare=prepare_cpp, preload="when_idle"),
    notation=replace(C.notation, separators=(b"->", b"::", b"."), plain_type=plain_type),
    keywords=replace(C.keywords, self_names=words("this")),
)
CUDA = replace(
    CPP,
    name="cuda",
    recognition=Recognition(extensions=(".cu", ".cuh")),
    parsing=replace(CPP.parsing, grammar="cpp", queries=("c/cuda.scm", *CPP.parsing.queries), prepare=prepare_cuda),
)
