import re

from symhive.languages.solidity.readers import READERS
from symhive.model.language import Keywords, Language, Notation, Parsing, Recognition

_MAPPING = re.compile(r"\bmapping\s*\(\s*([\w.]+)[\w\s]*=>")
_VALUE_NAME = re.compile(r"(?<=[\w\])])\s+\w+\s*(?=\))")


def plain_type(written: str) -> str:
    """Writes `mapping(address owner => Lot lot)` as `mapping<address, Lot>`."""
    return _MAPPING.sub(r"mapping<\1,", _VALUE_NAME.sub("", written)).replace(")", ">") if "=>" in written else written


SOLIDITY = Language(
    name="solidity",
    recognition=Recognition(extensions=(".sol",)),
    parsing=Parsing(queries=("solidity/query.scm",), readers=READERS),
    notation=Notation(
        separators=(b".",),
        type_noise=re.compile(r"\bpayable\b|(?<=\[)[^\]]*"),
        plain_type=plain_type,
        call_context="function f() { %s; }",
    ),
    keywords=Keywords(null_names=frozenset()),
)
