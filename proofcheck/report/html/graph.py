"""What cites what, laid out in columns: each claim stands to the right of all that its proof uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from statistics import fmean
from typing import TYPE_CHECKING

from ...language.problem import Problem

if TYPE_CHECKING:
    from ..result import Result

_LETTER, _PADDING, _GAP, _ROW, _MAX_LABEL = 6.7, 12, 44, 26, 32  # in pixels, and the last in characters


@dataclass(eq=False)
class Node:
    name: str
    result: Result | None = None  # None for a cited claim that is not in the report
    anchor: str = ""
    cites: list[Node] = field(default_factory=list, repr=False)
    cited_by: list[Node] = field(default_factory=list, repr=False)
    x: int = 0
    y: int = 0
    width: int = 0

    @property
    def label(self) -> str:
        return self.name if len(self.name) <= _MAX_LABEL else self.name[: _MAX_LABEL - 1] + "…"

    def is_far_from(self, user: Node) -> bool:
        """Whether the line between them passes behind other claims, which it should not seem to join."""
        return user.x > self.x + self.width + _GAP

    def curve_to(self, user: Node) -> str:
        start, bend = self.x + self.width, _GAP // 2
        return f"M{start} {self.y}C{start + bend} {self.y} {user.x - bend} {user.y} {user.x} {user.y}"


@dataclass(frozen=True)
class Diagram:
    nodes: list[Node]
    width: int
    height: int


def _cited(result: Result) -> list[Problem]:
    """The claims themselves, since one from elsewhere may have the name of one in the report."""
    steps = (*result.problem.steps, result.problem.conclusion) if result.problem else ()
    return list(dict.fromkeys(use.problem for step in steps for use in step.using if use.problem.name in result.cites))


def linked(results: Sequence[Result]) -> list[Node]:
    """A node for each result."""
    nodes = [Node(result.name, result, f"claim-{number}") for number, result in enumerate(results, 1)]
    known = {result.problem: node for result, node in zip(results, nodes, strict=True)}
    for result, node in zip(results, nodes, strict=True):
        node.cites = [known.setdefault(problem, Node(problem.name)) for problem in _cited(result)]
        node.cites += [Node(name) for name in result.cites if all(name != lemma.name for lemma in node.cites)]
        for lemma in node.cites:
            lemma.cited_by.append(node)
    return nodes


def _components(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    seen: set[Node] = set()
    for start in nodes:
        if start not in seen and start.cites:
            found = [start]
            seen.add(start)
            for node in found:
                new = [other for other in (*node.cites, *node.cited_by) if other not in seen]
                seen.update(new)
                found += new
            yield found


def _columns(nodes: list[Node]) -> list[list[Node]]:
    order = list(TopologicalSorter({node: node.cites for node in nodes}).static_order())
    depth: dict[Node, int] = {}
    for node in order:
        depth[node] = 1 + max((depth[lemma] for lemma in node.cites), default=-1)
    for node in reversed(order):  # next to its first use, which keeps the lines short
        depth[node] = min((depth[user] - 1 for user in node.cited_by), default=depth[node])
    return [[node for node in nodes if depth[node] == column] for column in range(1 + max(depth.values()))]


def _laid_out(nodes: list[Node]) -> Diagram:
    columns, x = _columns(nodes), 2
    rows = max(map(len, columns))
    for column in columns:
        width = round(_LETTER * max(len(node.label) for node in column)) + _PADDING
        for position, node in enumerate(column):
            node.x, node.y, node.width = x, position * _ROW, width
        x += width + _GAP
    for column in [*columns, *reversed(columns)] * 4:  # each node moves towards its neighbours, so that few lines cross
        wanted = {node: fmean(other.y for other in (*node.cites, *node.cited_by)) for node in column}
        column.sort(key=wanted.__getitem__)
        free = _ROW // 2
        for position, node in enumerate(column):
            node.y = min(max(round(wanted[node]), free), (rows - len(column) + position) * _ROW + _ROW // 2)
            free = node.y + _ROW
    return Diagram(nodes, x - _GAP + 2, rows * _ROW)


def diagrams(nodes: Sequence[Node]) -> list[Diagram]:
    """One for each group of claims that citations connect."""
    return [_laid_out(component) for component in _components(nodes)]
