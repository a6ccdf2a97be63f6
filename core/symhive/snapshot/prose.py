"""The words of a comment or docstring, without the syntax around them."""

import inspect
import re

_STRING = re.compile(r"""(?:@\w+\s+)?(?:~[sS]|[a-zA-Z]{0,2})("{3}|'{3}|"|')(.*)\1""", re.DOTALL)
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*[*!]*|//[/!]*|#+|--+|\*(?!/))[ \t]?|[ \t]*\*+/[ \t]*$", re.MULTILINE)
_XML_MARKS = re.compile(r'</?(?:summary|remarks|para|c)>|<(?:see|paramref|typeparamref) \w+="([^"]*)" ?/>')


def prose_of(written: str) -> str:
    written = written.replace("\r\n", "\n").strip()
    if string := _STRING.fullmatch(written):
        return inspect.cleandoc(string[2]).strip()
    return _XML_MARKS.sub(r"\1", _COMMENT_MARKS.sub("", written)).strip()
