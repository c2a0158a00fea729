"""An order in which to draw the unknowns so that samples meet the givens, instead of being rejected by them.

Each given limits the last of its unknowns, and hands on to earlier ones what it needs of them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from random import Random

from .graph import RELATIONS, UNSOLVED, Graph, Node, Truth, reachable
from .instance import CELLS, FUNCTIONS, SCALARS, WEIGHTS, Instance
from .solving import Constraint, Limits, Solver


def relations(graph: Graph, truth: Truth, rng: Random, wanted: bool = True) -> Iterator[Node]:
    """Relations that go some way to give `truth` the wanted value. Among alternatives, one is chosen at random."""
    if isinstance(truth, bool) or truth.op == "number" or truth.value == UNSOLVED:
        return
    if truth.op == "not":
        yield from relations(graph, truth.args[0], rng, not wanted)
    elif truth.op not in RELATIONS:
        for part in truth.args if (truth.op == "or") != wanted else [rng.choice(truth.args)]:
            yield from relations(graph, part, rng, wanted)
    elif wanted:
        yield truth
    elif truth.op != "eq":
        gap = graph.lift(graph.compute("neg", truth.args[0]))
        yield graph.node("lt" if truth.op == "le" else "le", (gap, *truth.args[1:]))


def definitions(relation: Node) -> list[tuple[Node, Node]]:
    """The readings of an equation as a definition of an unknown, the one with the highest index first."""
    if relation.op != "eq" or (gap := relation.args[0]).op != "add":
        return []
    sides = [side.args[0] if side.op == "neg" else side for side in reversed(gap.args)]
    readings = [(x, y) for x, y in (sides, sides[::-1]) if x.op == "unknown"]
    return sorted(readings, key=lambda reading: reading[0].value.at, reverse=True)


def _order(instance: Instance, givens: list[Node], rng: Random, is_shuffled: bool) -> list[Node]:
    names = {name: rng.random() for name in dict.fromkeys(node.value.name for node in instance.unknowns)}
    late = {name for name in names if is_shuffled and rng.random() < 0.25}

    def key(node: Node) -> tuple[object, ...]:
        unknown = node.value
        is_late = unknown.stage == SCALARS and unknown.name in late and not unknown.is_integer
        stage = CELLS + 1 if is_late else unknown.stage
        turn = names[unknown.name] if is_shuffled and stage not in (WEIGHTS, FUNCTIONS) else 0
        return stage, unknown.at[:1], not unknown.is_integer, turn, node.serial

    defined: dict[Node, Node] = {}
    if not is_shuffled or len(instance.unknowns) > 12 or rng.random() < 0.7:
        for given in givens:
            defined.update([(x, y) for x, y in definitions(given) if x not in defined][:1])
    return _with_definitions(sorted(instance.unknowns, key=key), defined)


def _with_definitions(unknowns: list[Node], defined: dict[Node, Node]) -> list[Node]:
    """A defined unknown comes straight after those in its definition, unless definitions go round in a circle."""
    order: list[Node] = []
    place: dict[Node, int] = {}
    pending = [(node, False) for node in reversed(unknowns)]
    while pending:
        node, is_ready = pending.pop()
        needed = [defined[node]] if node in defined else node.args[::-1]
        if is_ready:
            is_free = node.op == "unknown" and node not in defined
            place[node] = len(order) if is_free else max([place[arg] for arg in needed], default=-1)
            if node.op == "unknown":
                order.append(node)
        elif node not in place:
            place[node] = len(order)
            pending += [(node, True), *((arg, False) for arg in needed)]
    return sorted(order, key=place.__getitem__)


class Plan:
    """The first variant follows the order of the statement. `extra` relations are met like the givens."""

    def __init__(self, instance: Instance, variant: int, extra: tuple[Node, ...] = ()) -> None:
        self.instance, self.variant, self.extra, rng = instance, variant, extra, Random(variant)
        found = (x for given in (*instance.givens, *extra) for x in relations(instance.graph, given, rng))
        self.relations = list(dict.fromkeys(found))
        self.order = _order(instance, self.relations, rng, variant > 0)
        self.work = 0
        self.unsolved = 0  # equations left to chance
        self._last = {unknown: rank for rank, unknown in enumerate(self.order)}
        self._waiting: dict[int, dict[Constraint, None]] = defaultdict(dict)
        for relation in self.relations:
            self._post(Constraint(relation.op, relation.args[0]))
        self.limits = [self._eliminate(rank) for rank in reversed(range(len(self.order)))][::-1]

    @property
    def has_alternatives(self) -> bool:
        return any(node.op == "or" for node in reachable(map(self.instance.graph.lift, self.instance.givens)))

    def _last_rank(self, node: Node) -> int:
        if node not in self._last:
            for part in reachable([node], self._last):
                self._last[part] = max([self._last[arg] for arg in part.args], default=-1)
        return self._last[node]

    def _post(self, constraint: Constraint) -> None:
        self._waiting[self._last_rank(constraint.gap)][constraint] = None

    def _eliminate(self, rank: int) -> Limits:
        graph, constraints = self.instance.graph, sorted(self._waiting.pop(rank, ()), key=lambda x: x.op != "eq")
        solver = Solver(graph, self.order[rank], lambda node: self._last_rank(node) == rank)
        limits, allowance = solver.limits, 1500 + 2 * self.instance.work

        def can_afford(op: str) -> bool:
            return self.work < allowance * (4 if op == "eq" else 1)

        for op, gap in constraints:
            if len(limits.roots) == 1:
                if can_afford(op) and isinstance(rest := solver.substitute(gap, limits.roots[0]), Node):
                    solver.demands.append(Constraint(op, rest))
            elif op != "eq" or not limits.roots:
                solver.solve(op, gap)
                self.unsolved += op == "eq" and not limits.roots
            else:
                self.unsolved += 1
        if len(limits.lows) * len(limits.highs) <= 6:
            for (low, is_open), (high, is_high_open) in product(limits.lows, limits.highs):
                if "when" not in (low.op, high.op) and isinstance(room := graph.minus(high, low), Node):
                    solver.demands.append(Constraint("lt" if is_open or is_high_open else "le", room))
        for demand in (demand for demand in solver.demands if can_afford(demand.op)):
            self._post(demand)
        self.work += solver.work
        return limits
