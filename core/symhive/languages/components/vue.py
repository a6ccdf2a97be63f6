"""How Vue finds a tag's component and an instance's methods, where no declaration says so."""

import re

from symhive.languages.javascript import rules
from symhive.model.facts import Fact
from symhive.resolve.files import syntax_of
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.project import nearest
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Module, Named, Value, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

_THROUGH_REF = re.compile(rb"""\$refs(?:\.(\w+)|\[["']([\w-]+)["']\])\??\.\Z""")
_MIXINS = re.compile(rb"\b(?:mixins\s*:\s*\[[\w\s,]*|extends\s*:\s*\w+)")
_WORD = re.compile(rb"\w+")
_HUMP = re.compile(r"(?<=\w)(?=[A-Z])")


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A template names the methods of `export default { methods: {...} }` without `this`."""
    around = file.symbol_at(at)
    is_in_template = around and (around.name, around.kind) == ("default", "function")
    return (_method(ask, file, name) if is_in_template else None) or rules.special_name(ask, file, name, at)


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    source, start = file.content.source, call.span[0]
    name = syntax_of(file).text(call.span)
    if "reference" in call.settings and source.endswith(b"<", 0, start):
        return _component(ask, file, name, start)
    if source.endswith(b"this.", 0, start) and not file.named(name):
        return _method(ask, file, name)
    if ref := _THROUGH_REF.search(source, max(start - NEARBY_BYTES, 0), start):
        return _method_of_child(ask, file, ref[1] or ref[2], name)
    return None


def respell(component: Symbol, name: str) -> list[str]:
    """The tags that mean a component of this name. One that nothing imports goes by its file's name."""
    if component.name != "default":
        return []
    name = _pascal_case(component.path.rpartition("/")[2].removesuffix(".vue") if name == "default" else name)
    return [name, name[:1].lower() + name[1:], _HUMP.sub("-", name).lower()]


def _component(ask: Questions, file: File, tag: str, at: int) -> Value:
    name = _pascal_case(tag)
    for spelling in (name, name[:1].lower() + name[1:]):
        found = ask.lookup(file, spelling, at, Want.CALL)
        if isinstance(found, Foreign) and found.module:
            return found
        if any(spelling == tag == name or each.name in (name, "default") for each in symbols_of(found)):
            return found
    # It is registered for the whole application, or imported by the bundler.
    paths = [path for stem in {name, _HUMP.sub("-", name).lower()} for path in ask.project.ending(f"{stem}.vue")]
    paths = nearest([path for path in paths if "/components/" in f"/{path}"], file.path)
    default = ask.in_module(Module(frozenset(paths)), "default", Want.CALL) if len(paths) == 1 else None
    return Named(default.symbols, sure=False) if isinstance(default, Named) else Foreign(tag)


def _method_of_child(ask: Questions, file: File, ref: bytes, name: str) -> Value | None:
    tagged = re.compile(rb"""<([\w-]+)(?:[^<>"]|"[^"]*+")*?\sref="%b\"""" % ref)
    if not (tag := tagged.search(file.content.source)):
        return None
    children = symbols_of(_component(ask, file, tag[1].decode(), tag.start(1)))
    return (_method(ask, children[0].file, name) if children else None) or Foreign(name, sure=not children)


def _method(ask: Questions, component: File, name: str) -> Named | None:
    """A method of the component, or else of one of its mixins."""
    files = [component]
    for file in files:
        if methods := tuple(each for each in file.named(name) if each.qualified_name == f"default.{name}"):
            return Named(methods)
        mixins = [each for each in _mixins_of(ask, file) if each.file not in files]
        for mixin in reversed(mixins):
            if isinstance(found := ask.member(Named((mixin,)), name, Want.CALL), Named):
                return found
        files += dict.fromkeys(each.file for each in mixins)
    return None


def _mixins_of(ask: Questions, file: File) -> list[Symbol]:
    source = file.content.source
    words = [word for listed in _MIXINS.finditer(source) for word in [*_WORD.finditer(source, *listed.span())][1:]]
    meanings = (ask.lookup(file, word[0].decode(), word.start(), Want.VALUE) for word in words)
    return [symbol for each in meanings for symbol in symbols_of(each)]


def _pascal_case(name: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in name.split("-"))
