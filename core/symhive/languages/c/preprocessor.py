"""Rewrites what only a preprocessor would understand into what the grammar does, keeping every offset.

Macros are not expanded. They are known by their shape, and by the names that custom gives to annotations.
Each expression starts with a literal, which keeps the search for it quick.
"""

import re
from collections.abc import Callable
from functools import cache

from symhive.base.text import BOM
from symhive.languages.c.written_types import macros_as_templates
from symhive.languages.conditionals import blank, join_branches

Rule = tuple[Callable[[bytes], bytes], bytes]  # rewrites the last group that the expression matched

_PARTS = {
    b"<line>": rb"\n[ \t]*+",
    b"<macro>": rb"_*[A-Z][A-Z\d_]{2,}+(?![a-z])",
    b"<specifier>": rb"(?:[A-Z]++_)+(?:(?:FORCE)?INLINE|API|EXPORT|CONSTEXPR\w*|NODISCARD|DEPRECATED)",
    b"<marker>": rb"(?:asmlinkage|noinline\w*|notrace|noinstr|nokprobe_inline)",
    b"<arguments>": rb"""\((?:[^()"'/;{}#\\]|"[^"\n/]*+"|\([^()'/;{}#\\]*+\))*+\)""",
    b"<numbers>": rb"\(\d++(?:,\s*+\d++)*+\)",
    b"<template>": rb"(?:template[ ]?<.*>[ ])?",
    b"<specifiers>": rb"(?:(?:static|extern|inline|virtual|explicit|constexpr|typedef|const(?=[ ]{2}))\s+)*+",
    b"<annotation>": rb"""(?:
        (?:(?:dev|mem|cpu|net_)?(?:init|exit)(?:data|const|_or_module)?(?:_memblock)?|user|kernel|iomem|rcu
          |percpu|force|bitwise|private|ref|refdata|sched|weak|cold|pure|used|(?:maybe_|always_)?unused
          |must_check|always_inline|noreturn|noclone|visible|packed|deprecated|malloc|nonstring|read_mostly
          |ro_after_init|(?:__)?cacheline_\w*aligned\w*|page_aligned_\w+|latent_entropy|randomize_layout|nocfi
          |no_\w+|notrace_\w+|attribute_const__|kprobes|lockfunc|irq_entry|bpf_kfunc|THROW|wur
          |data_racy|init_or_\w+)\b(?!\s*\()
        |attribute__[ ]?\(<arguments>\)
        |(?:aligned|declspec|section|printf|scanf|(?:cond_)?acquires|releases|must_hold|counted_by\w*|nonnull
          |(?:re)?alloc_size|compiletime_\w+)[ ]?<arguments>
        |free\(\w+\)(?=\s*=))""",
}


def _qualifier(macro: bytes) -> bytes:
    """Replaces a macro by `const`. Spaces would leave it outside the definition that it belongs to."""
    blanked = blank(macro)
    return b"const" + blanked[5:] if len(macro.rstrip()) >= 5 and blanked.startswith(b"     ") else blanked


def _unwrapped(macro: bytes) -> bytes:
    name, _, head = macro[:-1].partition(b"(")
    return _qualifier(name) + b" " + (head if b"(" in head else head.replace(b",", b" ")) + b" "


def _as_keyword(macro: bytes) -> bytes:
    if b"_IF_" not in macro.partition(b"(")[0]:
        return blank(macro)
    return (b"if" if macro.endswith(b"EXPR") else b"if (1)").rjust(len(macro))


def _declared(arguments: bytes) -> bytes:
    name = arguments[1:-1].partition(b",")[0]
    return b" " + name + blank(arguments[len(name) + 1 :])


def _as_name(written: bytes) -> bytes:
    return re.sub(rb"struct |unsigned |\*", lambda part: blank(part[0]), written)


def _ended(arguments: bytes) -> bytes:
    """Makes a statement of a macro that needs no semicolon, unless that would hide a call."""
    if b"(" in arguments[1:] or not blank(arguments).startswith(b"   "):
        return arguments
    return b"();" + blank(arguments[3:])


def _as_bases(bases: bytes) -> bytes:
    """A macro among them is written as a template, and `decltype(...)` as a name."""
    bases = re.sub(rb"(?s)decltype(\(.*\))", lambda part: b"Decltype" + blank(part[1]), bases)
    bases = re.sub(rb"(?<=\()(?:public|protected|private)\b", lambda part: blank(part[0]), bases)
    return macros_as_templates(bases.decode("latin-1")).encode("latin-1")


def _plain(macro: bytes) -> bytes:
    """Rewrites a `#define` without what the grammar cannot read there: comments, `args...` and trailing space."""
    macro = re.sub(rb"(?s)/\*(?=.*?\*/\s*\S)|//(?=.*\n)|\.(?<=\w\.)\.\.", lambda part: blank(part[0]), macro)
    return macro[:-1] + b";" if macro.endswith((b" ", b"\t")) else macro


def _as_comments(items: bytes) -> bytes:
    """Among items, a macro that was made a statement is none."""
    return items.replace(b"\n#define", b"\n//efine").replace(b"\n#undef", b"\n//ndef").replace(b"();", b"() ")


_C_RULES: tuple[Rule, ...] = (
    # __printf(1, 2) void log(char __user *text)
    (_qualifier, rb"\n(__<annotation>)(?=\s)"),
    (blank, rb"__(?<!\w__)(?<!define\s__)<annotation>"),
    # void f(_In_ int a)
    (blank, rb"_(?<!\w_)(?:In|Out|Ret|Check_return)(?:out|ptr)?_\w*+(?<=_)(?:<arguments>)?(?=\s+\w)"),
    # case 1 ... 9:
    (blank, rb"\.\.\.[ ][\w'][^:\n;()/]*+(?=:)"),
    # DEFINE_PER_CPU(int, name);
    (_unwrapped, rb"<line>(?:static[ ])?((?:DEFINE_PER_CPU\w*|_*DECLARE_FLEX_ARRAY)\([\w *]++,[ ]\w++\))"),
    # container_of(p, struct device, link)
    (_as_name, rb"\((?:struct|unsigned)[ ]\w++[ *]*+(?=,)"),
    (_as_name, rb",\s*+struct[ ]\w++[ *]*+(?=[,)])"),
    # class LIB_API Name {
    (blank, rb"""<line><template>(?:class|struct)((?:\s+<macro>(?:<arguments>)?)+)
                 \s+(?!final\b)\w[\w:]*+\s*(?:final\s*)?[:{]"""),
    # LIB_BEGIN_NAMESPACE on a line of its own, where it is no enumerator and no return type
    (blank, rb"""<line>((?=\w*_)<macro>|PyObject_HEAD|randomized_struct_\w+|Q_SIGNALS:|signals:)
                 (?=[ \t\r]*+\n(?:\s|//.*|/\*(?s:.*?)\*/|\#.*)*+(?:\Z|(?![\w:]*+[ ]?\()\w)
                   |(?:(?<=_FIELDS)|(?<=_OBJECT)|(?<=_NAMESPACE))[ \t\r]*+\n)"""),
    # int (WINAPI *name)(void)
    (blank, rb"\((<macro>)[ ]+(?=\*[ ]?\w+\)\s*\()"),
    # UNUSED(static void name(void))
    (_unwrapped, rb"\n(<macro>\(\w+[ ][\w *]++<arguments>\))"),
    # DEFINE_MUTEX(name);
    (_declared, rb"""<line>(?:static[ ])?
                     (?:DECLARE_(?:BITMAP|HASHTABLE|RWSEM|COMPLETION|WAIT_QUEUE_HEAD)|LIST_HEAD
                       |DEFINE_(?:MUTEX|\w*LOCK|ID[AR]))(\(\w++(?:,[^;(){}/]*+)?\))(?=;)"""),
    # static DEVICE_ATTR_RO(size);
    (blank, rb"<line>(static(?:[ ]const)?)[ ](?=<macro><arguments>\s*[;=])"),
    # LIB_API int name(void)
    (_qualifier, rb"""<line><template><specifiers>((?:<macro>(?:<arguments>)?[ \t]+|<marker>\s+)+)
                      (?=(?:const\s+)*+(?!operator\b|const\b)[A-Za-z_][\w:]*+
                         (?:<[^;(){}]*>|[\s*&]+[A-Za-z_~]|\s*\(\*))"""),
    # LIB_INLINE Name::Name()
    (_qualifier, rb"<line>(<specifier>)(?=[ ][\w~]++(?![ ]?[;,)=]))"),
    # int WINAPI name(void)
    (blank, rb"""<line><specifiers>(?:const[ ]|unsigned[ ]|struct[ ]|enum[ ])*+(?!else\b)[a-z][\w:]*+[ *]++
                 (<macro>(?:<arguments>)?|<marker>)\s+(?=[A-Za-z_][\w:]*+[ ]?\()"""),
    # void log(const char *format, va_list rest) printflike(1, 0);
    (blank, rb"""\n(?!else\b)[A-Za-z_]\w*+[ ][\w *]++<arguments>
                 ((?:\s++(?:<macro>(?:<arguments>)?|\w++<numbers>(?:\s++\w++(?!\())*+))++)(?=\s*;)"""),
    # void (*log)(const char *format, ...) printflike(1, 2);
    (blank, rb"\.\.\.\)(\s++\w++<numbers>)"),
    # void printflike(1, 2) log(const char *format, ...);
    (blank, rb"\n[a-z][\w *]*?[ *](\w++<numbers>)(?=\s++\w++\()"),
    # list_for_each(a, b) { and Q_PROPERTY(int size)
    (_ended, rb"""<line>(?:(?<!\n)\w*?(?:for_?each|FOR_?EACH|scoped_guard)\w*+[ ]?(<arguments>)(?=\s*[\w{(*/])
                          |<macro>[ ]*(<arguments>)(?=[ \t\r]*\n\s*+(?:[\w}/\#]|\Z)))"""),
    # SYSCALL_DEFINE1(close, int, fd) {
    (blank, rb"\n<macro>\(\w+(,[^(){};/\#]*+)\)\s*\{"),
    (_plain, rb"""\#[ \t]*define[^\n\r/.\\]*+(?:(?<=[ \t])|(?=[/.\\]))
                  (?:.*+(?:(?<=\\)|(?<=\\\r))\n)*+[^\r\n]*"""),
    # The grammar allows no directive among enumerators or an array's items, so the query finds these as comments.
    (_as_comments, rb"enum\b[\w\s]*+\{[^{}\#]*+\#[^{}]*+"),
    (_as_comments, rb"""\n(?<!\\\n)[ \t]*+(?:static|const)[ ][\w *]++\[\w*\][ ]=[ ]\{\r?\n
                        [^;\#]*+\#(?:[^;]++|(?<=[A-Z]\(\));)*+"""),
)  # fmt: skip
_CPP_RULES: tuple[Rule, ...] = (
    # int count GUARDED_BY(mutex);
    (blank, rb"""[ ](?=[A-Z]++_)(?<=[a-z_)\] ][ ])(?<!return[ ])(?<!case[ ])(?<!define[ ])(?:[A-Z]+_)*
                 (?:(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|(?:UN)?LOCK_FUNCTION|ACQUIRED_AFTER
                      |ASSERT_EXCLUSIVE_LOCK)<arguments>
                   |NOEXCEPT|NOTHROW|DECL_OVERRIDE|SAFETY_ANALYSIS|LIFETIME_BOUND)(?=\s*[;{=:]|\s+\w)"""),
    # friend LIB_INLINE Name operator+(
    (blank, rb"[ ](?=[A-Z]++_)(?<=[a-z>\]*&][ ])(?<!define[ ])<specifier>(?=\s+[\w~]++(?![ ]?[;,)=]))"),
    # template class Name<int>;
    (blank, rb"<line>(?:extern[ ])?template[ ](?:class|struct)[ ][^;{/\#]*+;"),
    # class Pool : LIB_EMPTY_BASE(Arena) {
    (_as_bases, rb"<line><template>(?:class|struct)[ ][^;{}(/\#]*?[\s>\w]:(?!:)([^;{}(/\#]*+\([^;{}/\#]*+)(?=\{)"),
    # LIB_TRY { } LIB_CATCH(...) { }, LIB_IF_CONSTEXPR(condition) { and LIB_IF_CONSTEVAL {
    (_as_keyword, rb"""[ ](?=[A-Z]++_)(?<!define[ ])[A-Z]++_
                       (?:(?:TRY|CATCH\w*+(?:<arguments>)?)(?=\s*\{)|IF_(?:NOT_)?CONSTE(?:XPR|VAL)\b)"""),
    # template <class T, LIB_ENABLE_IF(...)>
    (blank, rb",\s*[A-Z_]+_(?:ENABLE_IF|REQUIRES)<arguments>(?=>)"),
    # TEST_CASE("adds up") {
    (blank, rb'''\n<macro>\((".*")\)\s*\{'''),
    (_ended, rb'''\n[ \t]++<macro>(\(".*"\))\s*\{'''),
    # void f(Options options = {})
    (lambda _: b"0 ", rb"=[ ](\{\})(?=[,)])"),
    # emit changed(value);
    (blank, rb"[ \t](emit|Q_EMIT)(?=[ ]++[\w.>:-]++\()"),
    # SIGNAL(changed(int))
    (blank, rb"S(?:IGNAL|LOT)[ ]?\(\s*\w+\s*(\([^()]*\))"),
    # public slots:
    (blank, rb"[ ](?:slots|Q_SLOTS)(?=:)"),
    # new Node*[size]
    (blank, rb"\*(?=\[)"),
    *_C_RULES,
)  # fmt: skip
_CUDA_RULES: tuple[Rule, ...] = (
    # __global__ void __launch_bounds__(256) scale(float *__restrict__ values)
    (_qualifier, rb"\n(__(?:global|device|host|forceinline)__)(?=\s)"),
    (blank, rb"""__(?<!\w__)(?<!define\s__)(?:
                   (?:global|device|host|shared|constant|grid_constant|managed|forceinline|noinline|restrict)__\b
                   |(?:launch_bounds|align|cluster_dims|maxnreg)__[ ]?\((?:[^();]|\([^();]*+\))*+\))"""),
    # scale<<<blocks, threads>>>(values), which cuda.scm knows by the tabs
    (lambda launch: b"(\t\t" + launch[3:-3] + b"  )", rb"<<<(?!<)[^;]{1,1000}?>>>(?=\s*\()"),
    *_CPP_RULES,
)  # fmt: skip


def prepare_c(source: bytes) -> bytes:
    return _prepared(source, _C_RULES)


def prepare_cpp(source: bytes) -> bytes:
    return _prepared(source, _CPP_RULES)


def prepare_cuda(source: bytes) -> bytes:
    return _prepared(source, _CUDA_RULES)


def _prepared(source: bytes, rules: tuple[Rule, ...]) -> bytes:
    text = bytearray(join_branches(b"\n" + source.replace(BOM, b"   ", 1)))
    for rewrite, expression in rules:
        for found in list(_compiled(expression).finditer(text)):
            start, end = found.span(found.lastindex or 0)
            text[start:end] = rewrite(bytes(text[start:end]))
    return bytes(text[1:])


@cache
def _compiled(expression: bytes) -> re.Pattern[bytes]:
    for name, part in reversed(_PARTS.items()):
        expression = expression.replace(name, part)
    return re.compile(expression, re.VERBOSE)
