"""Graphs as Mermaid flowcharts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple


class Arrow(NamedTuple):
    source: str
    target: str
    label: str = ""
    is_dotted: bool = False


def mermaid_lines(
    direction: Literal["LR", "TD"], arrows: Sequence[Arrow], label_of: Callable[[str], str] = str
) -> Iterator[str]:
    nodes = dict.fromkeys(node for arrow in arrows for node in (arrow.source, arrow.target))
    numbers = {node: number for number, node in enumerate(nodes)}
    yield f"graph {direction}"
    yield from (f" n{number}[{_quoted(label_of(node))}]" for node, number in numbers.items())
    for source, target, label, is_dotted in arrows:
        line = ("-.->" if is_dotted else "-->") + (label and f"|{_quoted(label)}|")
        yield f" n{numbers[source]} {line} n{numbers[target]}"


def _quoted(text: str) -> str:
    """Any other character could end the label, or be read as markup."""
    return '"' + "".join(each if each.isalnum() or each in "/._- " else f"#{ord(each)};" for each in text) + '"'
