"""Which words can be a symbol's new name."""

import keyword

from symhive.errors import InvalidError
from symhive.graph.files import language_in
from symhive.languages.language import words
from symhive.view.symbol import Symbol

MAX_LENGTH = 200

_FLOW = "break continue do else for if return while "
_BRACES = _FLOW + "case const default enum switch "
_CLASSES = _BRACES + "catch class false finally new null this throw true try void "
_C = _BRACES + "char double extern float goto int long short sizeof static struct typedef union unsigned void"
# Grammars read most keywords as names wherever the keyword itself cannot stand.
_KEYWORDS = {
    "python": " ".join(keyword.kwlist),
    "javascript": _CLASSES + "await debugger delete export extends function import in instanceof let "
    "super typeof var with yield",
    "go": "break case chan const continue default defer else fallthrough for func go goto if import "
    "interface map package range return select struct switch type var _ init",
    "rust": _FLOW + "as async await const crate dyn enum extern false fn impl in let loop match mod move "
    "mut pub ref self Self static struct super trait true type unsafe use where _",
    "java": _CLASSES + "abstract assert boolean byte char double extends final float goto implements import "
    "instanceof int interface long native package private protected public short static super "
    "synchronized throws transient volatile _",
    "csharp": _CLASSES + "abstract as base bool byte char decimal delegate double event fixed float foreach "
    "goto in int interface internal is lock long namespace object operator out override params private "
    "protected public readonly ref sealed short static string struct typeof using virtual",
    "c": _C,
    "cpp": _C + " auto bool catch class delete false friend namespace new operator private protected public "
    "template this throw true try typename using virtual",
    "php": _FLOW + "array case catch class clone const default echo empty foreach function global include "
    "isset list match namespace new print require static switch throw try unset use",
    "kotlin": _FLOW + "as class false fun in interface is null object package super this throw true try "
    "typealias val var when",
    "scala": "abstract case catch class def do else extends false final finally for if implicit import lazy "
    "match new null object override package private return sealed this throw trait true try type val var "
    "while with yield",
    "swift": _FLOW + "as case catch class default defer enum extension false func guard import in init is "
    "let nil private protocol public repeat self static struct super switch throw true try var where",
    "dart": _CLASSES + "assert extends final in is rethrow super var with",
    "elixir": "after and catch do else end false fn in nil not or rescue true when",
    "bash": "case do done elif else esac fi for function if in select then time until while",
    "ruby": "alias and begin break case class def do else elsif end ensure false for if in module next nil "
    "not or redo rescue retry return self super then true undef unless until when while yield",
    "lua": "and break do else elseif end false for function goto if in local nil not or repeat return then "
    "true until while",
}
_TAKES_ANY_MEMBER_NAME = words("javascript php")
_ENDS_IN_A_MARK = words("ruby elixir")  # `empty?`, `save!`


def check_name(symbol: Symbol, name: str) -> None:
    language = language_in(symbol.file)
    marks = language.name_marks.decode() + "$"
    sigil = symbol.name[: len(symbol.name) - len(symbol.name.lstrip(marks))]
    word = name.removeprefix(sigil)
    if language.name in _ENDS_IN_A_MARK and word.endswith(("?", "!")):
        word = word[:-1]
    if language.kin == "javascript":
        word = word.replace("$", "_")
    elif language.name == "bash" and symbol.kind == "function":
        word = word[:1] + word[1:].replace("-", "_").replace(":", "_")
    if not word.isidentifier() or len(name) > MAX_LENGTH:
        raise InvalidError(f"{name!r} is not a {language.name} name. Give one bare name, such as new_total.")
    if not name.startswith(sigil) and (sigil != "$" or language.kin != "javascript"):
        raise InvalidError(f"The {sigil} is part of how {symbol.name} works. Rename it to {sigil}{name}.")
    is_free = symbol.kind in ("method", "field") and language.kin in _TAKES_ANY_MEMBER_NAME
    if not is_free and name in _KEYWORDS.get(language.name, _KEYWORDS.get(language.kin, _FLOW)).split():
        raise InvalidError(f"{name!r} is reserved in {language.name}. Choose another name.")
    if name == symbol.name:
        raise InvalidError(f"{symbol.id} already has that name. Give the new one.")
