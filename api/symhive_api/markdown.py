"""Light Markdown as a tree, which the dashboard turns into nodes. No HTML is ever made, or passed through."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_DEPTH = 30  # deeper markup is dropped, and its text kept


class Element(Struct, omit_defaults=True):
    tag: str
    children: list["Element | str"]
    href: str = ""
    start: int = 0  # of a numbered list


def tree_of(text: str) -> list[Element | str]:
    root = Element("", [])
    _add(_parser().parse(text), [root])
    return root.children


def text_of(tree: list[Element | str]) -> str:
    return "".join(each if isinstance(each, str) else text_of(each.children) for each in tree)


def _add(tokens: Iterable["Token"], open_elements: list[Element]) -> None:
    for token in tokens:
        siblings = open_elements[:MAX_DEPTH][-1].children
        if token.hidden:  # the paragraph inside an item of a tight list
            continue
        if token.nesting == 1:
            element = Element(token.tag, [], str(token.attrs.get("href", "")), int(token.attrs.get("start", 0)))
            siblings += [element] * (len(open_elements) < MAX_DEPTH)
            open_elements.append(element)
        elif token.nesting == -1:
            open_elements.pop()
        elif token.type == "inline":
            _add(token.children or (), open_elements)
        elif token.tag:
            siblings.append(Element("pre" if token.block and token.tag == "code" else token.tag, [token.content]))
        else:
            siblings.append(token.content)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class WebLinksOnly(MarkdownIt):
        def validateLink(self, url: str) -> bool:  # noqa: N802
            return url.lower().startswith(("http://", "https://"))

    # An image would make the browser fetch an address of the agent's choice.
    return WebLinksOnly("js-default", {"html": False}).disable("image")
