"""A path or a flow, as rows, as text and as a diagram."""

from collections.abc import Iterator
from typing import Self

from msgspec import Struct

from symhive.base.text import decode
from symhive.features.flow.flows import STORAGE, Flow
from symhive.features.flow.steps import How, Place, Step
from symhive.resolve.reference import Confidence, Via
from symhive.runtime.answer import Detail
from symhive.snapshot.symbol import Symbol
from symhive.tools.mermaid import Arrow, mermaid_lines
from symhive.tools.sites import MARKS, legend, short_name

LINE_LENGTH = 110


class Hop(Struct, omit_defaults=True):
    path: str
    line: int
    text: str  # of that line
    from_symbol: str | None  # `None` in a template, or in a file's top-level code
    to_symbol: str | None  # `None` at storage
    how: How
    confidence: Confidence
    depth: int
    via: Via | None = None

    @classmethod
    def of(cls, step: Step, depth: int) -> Self:
        text = decode(step.file.content.lines(step.line, step.line)).strip()
        text = text if len(text) <= LINE_LENGTH else text[:LINE_LENGTH] + "…"
        source = step.source.id if isinstance(step.source, Symbol) else None
        target = step.target.id if step.target else None
        return cls(step.file.path, step.line, text, source, target, step.how, step.confidence, depth, step.via)

    @property
    def manner(self) -> str:
        return f"via {self.via}" if self.via else "" if self.how in ("call", "storage") else self.how


class FlowRows(Struct):
    start: str
    end: str
    hops: list[Hop]  # empty if no way was found
    notes: list[str]  # where it breaks, and what it leaves out
    mermaid: str | None = None

    @classmethod
    def of(cls, flow: Flow, with_diagram: bool) -> Self:
        depths: dict[Place | None, int] = {}
        hops = []
        for step in flow.steps:
            depths[step.target] = depths.setdefault(step.source, 0) + 1
            hops.append(Hop.of(step, depths[step.source]))
        return cls(flow.start, flow.end, hops, list(flow.notes), _diagram(hops) if with_diagram and hops else None)

    def lines(self, detail: Detail) -> Iterator[str]:
        ends = f"from {self.start} to {self.end}"
        yield f"Path {ends}:" if self.hops else f"No path was found {ends}."
        for hop in self.hops:
            source = short_name(hop.from_symbol) if hop.from_symbol else ""
            target = short_name(hop.to_symbol) if hop.to_symbol else STORAGE
            parts = (
                f"{hop.path}:{hop.line}{MARKS[hop.confidence]}",
                source,
                "→",
                target,
                hop.manner and f"({hop.manner})",
            )
            yield " " * (hop.depth + 1) + " ".join(filter(None, parts)) + f": {hop.text}" * (detail is Detail.SOURCE)
        yield from legend(hop.confidence for hop in self.hops)
        yield from self.notes
        if self.mermaid:
            yield f"```mermaid\n{self.mermaid}\n```"


def _diagram(hops: list[Hop]) -> str:
    labels = {each: short_name(each) for hop in hops for each in (hop.from_symbol, hop.to_symbol) if each}
    arrows = [
        Arrow(hop.from_symbol or hop.path, hop.to_symbol or STORAGE, hop.manner, hop.confidence != "high")
        for hop in hops
    ]
    return "\n".join(mermaid_lines("TD", list(dict.fromkeys(arrows)), lambda node: labels.get(node, node)))
