"""Which language a header is in."""

import re

_CPP_LINE = re.compile(
    rb"""\n[ \t]*+(?:
        namespace\b[\w: ]*+\s*[{=] | template\s*< | (?:enum\ )?class\ \w[\w ]*+\s*[:{;] | using\ [\w: ]++[=;]
        | (?:public|protected|private):\s | \#\ ?include\ ?(?:<[A-Za-z_]++>|.\S*\.hpp)
        | (?:virtual|constexpr|explicit)\ [\w~].*[;{] | struct\ \w++\s*:\s*\w
        | (?=\w)[\w (),*]*+(?<=\w)::\w | \w[\w *]*+\((?:[\w *]++,\ )*+const\ \w++\ ?&
        | (?:struct\ \w++\ \{\ |(?<=[ \t]))(?!else)\w++\ \w++\([\w ,*&]*+\)(?:\ const;|(?:\ const)?\ \{)
    )""",
    re.VERBOSE,
)


def is_header(path: str) -> bool:
    return path.endswith(".cuh") or not path.rpartition(".")[2].lower().startswith("c")


def is_cpp_header(path: str, data: bytes) -> bool:
    return path.endswith(".C") or (path.endswith(".h") and bool(_CPP_LINE.search(b"\n" + data)))
