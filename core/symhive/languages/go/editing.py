import re
from collections.abc import Sequence

from symhive.model.language import giving, words
from symhive.resolve.edit_rules import EditRules, Slot, comment_opening
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Want
from symhive.snapshot.symbol import Symbol

# The methods of the standard library's interfaces, as their signatures end.
_STANDARD_METHOD = re.compile(
    r"\) (?:(?:String|GoString|Error)\(\) string|Unwrap\(\) (?:\[\])?error|Flush\(\)"
    r"|(?:Read|Write)\(\w* ?\[\]byte\) \((?:\w+ )?int, (?:\w+ )?error\)|WriteHeader\(\w* ?int\)"
    r"|Header\(\) http\.Header|(?:ServeHTTP|RoundTrip|Hijack|ReadFrom|WriteTo)\(.*\b(?:http|net|io)\..*"
    r"|(?:Unm|M)arshal(?:JSON|Text|Binary|XML|YAML)\(.*)$"
)
_NUMBERS = "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 byte rune float32 float64 double"
_STANDARD_SETS = (words("Len Less Swap"), words("Read Close"), words("Write Close"), words("Len Less Swap Push Pop"))


def fills_standard_interface(ask: Questions, method: Symbol, bases: Sequence[Foreign]) -> bool:
    if method.kind != "method" or (holder := ask.container_of(method)) is None or holder.kind == "interface":
        return False
    sets = (each for each in _STANDARD_SETS if method.name in each)
    is_in_set = any(all(ask.our_member(Instance(holder), name, Want.VALUE) for name in each) for each in sets)
    return is_in_set or bool(_STANDARD_METHOD.search(method.signature))


def slots(ask: Questions, built: Symbol) -> list[Slot]:
    """A literal with keys may leave out any field, and one without them none."""
    return [Slot(each.name, False, is_required_in_order=True) for each in built.children if each.kind == "field"]


GO = EditRules(
    ("go",),
    # Go's own rule for a directive is `//tool:name` with no space. Kubernetes' generators read `// +name`.
    directive=re.compile(rb"//(?P<kind>[a-z\d]+:[a-z\d]\w*|(?:export|extern|nolint)\b| ?\+[a-z][\w:-]*| ?#nosec)"),
    free_directive=comment_opening(
        r"go:(?:build|generate|debug|cgo_) | (?<=//)(?:line|sys|sysnb)\s | \+build | lint:file-ignore"
        r" | revive:(?:disable|enable)(?!-) | Code\ generated\ "
    ),
    keywords=words("""
        break case chan const continue default defer else fallthrough for func go goto if import interface map
        package range return select struct switch type var _ init
    """),
    is_special=lambda symbol: symbol.name == "_",
    is_required=fills_standard_interface,
    builtins=words("any clear comparable max min"),  # those that code for older versions defined for itself
    scalars=giving({"number": _NUMBERS, "text": "string", "truth": "bool boolean"}),
    spread=None,
    slots=slots,
)
