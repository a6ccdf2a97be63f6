"""The shape of a repository: its import graph and its layers."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from symhive.base.wording import counted
from symhive.features.analysis.imports import cycles_in, grouped, imports_in
from symhive.features.analysis.layers import Component, components_in
from symhive.features.analysis.traffic import Flow, Service, traffic_in
from symhive.features.search.filters import Filters
from symhive.resolve.project import folder_of
from symhive.runtime.answer import Detail, Listing, Page
from symhive.snapshot.view import View
from symhive.tools.mermaid import Arrow, mermaid_lines
from symhive.tools.registry import tool

Format = Literal["summary", "adjacency", "dot", "mermaid", "cycles"]
LEADERS = 10
MAX_CYCLES = 50


class Node(Struct):
    node: str
    imports: list[str]
    imported_by: int


class CycleRow(Struct):
    size: int
    example: list[str]
    members: list[str]


class ImportGraph(Listing, kw_only=True):
    ROWS = "nodes"
    format: Format
    nodes: list[Node]
    node_count: int
    edge_count: int
    cycles: list[CycleRow]
    cycle_count: int
    external: dict[str, int]
    diagram: str = ""

    def render(self, detail: Detail) -> Iterator[str]:
        if self.format in ("dot", "mermaid"):
            yield from _diagram(self.format, self.nodes)
            return
        yield ", ".join(map(counted, (self.node_count, self.edge_count, self.cycle_count), ("node", "import", "cycle")))
        for row in self.nodes:
            if self.format == "summary":
                yield f"{row.node}: imported by {row.imported_by}, imports {len(row.imports)}"
            else:
                yield f"{row.node} -> {', '.join(row.imports) if detail > Detail.NAME else len(row.imports)}"
        for cycle in self.cycles if self.format == "cycles" else self.cycles[:3]:
            more = f" (among {cycle.size})" if cycle.size > len(cycle.example) else ""
            yield f"cycle: {' -> '.join([*cycle.example, cycle.example[0]])}{more}"
        if self.format == "summary" and self.external:
            yield f"external: {', '.join(f'{name} {count}' for name, count in self.external.items())}"


def _diagram(style: Format, nodes: list[Node]) -> Iterator[str]:
    edges = [(row.node, target) for row in nodes for target in row.imports]
    if style == "dot":
        yield "digraph imports {"
        yield from (f" {_quoted(source)} -> {_quoted(target)};" for source, target in edges)
        yield "}"
        return
    yield from mermaid_lines("LR", [Arrow(*edge) for edge in edges])


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


@tool("architecture", max_results=200)
def get_import_graph(
    view: View,
    page: Page,
    format: Format = "summary",
    level: Literal["file", "folder"] = "file",
    file_pattern: str = "",
) -> ImportGraph:
    """Which files or folders import which: as a summary, an adjacency list, DOT, Mermaid, or the cycles.

    Cycles count only imports that run when a file loads, not those inside functions or for types alone.
    """
    imports = imports_in(view)
    scope = Filters.of(view, file_pattern=file_pattern)
    kept = {path for path in imports.files if scope.has_file(view.files[path])}
    node_of = str if level == "file" else lambda path: folder_of(path) or "."
    edges = sorted(grouped((edge for edge in imports.edges if edge[0] in kept), node_of))
    eager = (edge for edge, is_eager in imports.edges.items() if is_eager and edge[0] in kept)
    cycles = cycles_in(grouped(eager, node_of))
    targets = {source: [target for _, target in run] for source, run in groupby(edges, lambda edge: edge[0])}
    fan_in = Counter(target for _, target in edges)
    names = [name for name, _ in fan_in.most_common(LEADERS)] if format == "summary" else [*targets]
    names = [] if format == "cycles" else names
    rows = [Node(name, targets.get(name, []), fan_in[name]) for name in page.cut(names)]
    return ImportGraph(
        format=format,
        nodes=rows,
        total=len(names),
        node_count=len(set(map(node_of, kept))),
        edge_count=len(edges),
        cycles=[CycleRow(len(each.members), each.example, each.members) for each in cycles[:MAX_CYCLES]],
        cycle_count=len(cycles),
        external=dict(imports.external.most_common(LEADERS)),
        diagram="\n".join(_diagram(format, rows)) if format in ("dot", "mermaid") else "",
    )


TRAFFIC_SHOWN = {Detail.SOURCE: 100, Detail.SIGNATURE: 60, Detail.NAME: 15}


class ArchitectureMap(Listing, kw_only=True):
    ROWS = "components"
    components: list[Component]
    services: list[Service]
    flows: list[Flow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield from self._traffic_lines(detail)
        yield f"{counted(self.total, 'component')}, from the top level down"
        for row in self.components:
            evidence = f" ({'; '.join(row.evidence)})" if detail is Detail.SOURCE else ""
            yield f"L{row.level} {row.component}: {row.layer}, {counted(row.files, 'file')}{evidence}"
            downward = [each for each in row.depends_on if each not in row.against_the_grain]
            if detail > Detail.NAME and downward:
                yield f" uses {', '.join(downward[:5])}{f' +{len(downward) - 5}' if len(downward) > 5 else ''}"
            if detail > Detail.NAME and row.against_the_grain:
                yield f" imports upward: {', '.join(row.against_the_grain)}"

    def _traffic_lines(self, detail: Detail) -> Iterator[str]:
        most = TRAFFIC_SHOWN[detail]
        if self.services:
            yield counted(len(self.services), "service") + f" ({most} shown)" * (len(self.services) > most)
        for each in self.services[:most]:
            serves = ", ".join(f"{count} {via}" for via, count in each.serves.items())
            yield f" {each.service} ({each.language})" + f" serves {serves}" * bool(serves)
        if self.flows:
            yield counted(len(self.flows), "flow") + f" ({most} shown)" * (len(self.flows) > most)
        for flow in self.flows[:most]:
            names = f": {', '.join(flow.names[:3])}{', …' * (len(flow.names) > 3)}" * (detail is Detail.SOURCE)
            yield f" {flow.source} -> {flow.target}, {flow.calls} {flow.via}{names}"


@tool("architecture", max_results=100)
def get_architecture_map(view: View, page: Page) -> ArchitectureMap:
    """The repository's components in layers, from its imports, routes and paths, with the evidence.

    Each level imports the levels below it; imports that run the other way are named. Services come first, with the
    requests, RPCs, tasks and events that pass between them.
    """
    found, (services, flows) = components_in(view), traffic_in(view)
    return ArchitectureMap(components=page.cut(found), total=len(found), services=services, flows=flows)
