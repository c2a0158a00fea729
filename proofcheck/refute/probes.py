"""A quantifier over reals or vectors, tried at a few points. Only a proof shows later that it holds at all of them.

Where a comparison is tight at a vector that it mentions, as at an argmin, the first-order conditions there are added.
No other sample would meet it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from math import prod
from typing import Any, cast

import numpy as np
from flint import fmpq

from ..kernel import entries
from ..kernel.evaluation import Bound, Evaluator
from ..kernel.exact import ONE, TWO, ZERO, Undecided
from ..kernel.normal import mentions_binder, normal
from ..kernel.sorts import REAL, VECTOR, Sort
from ..kernel.terms import Term
from .batched import Scattered
from .graph import UNSOLVED, Graph, Node, Truth, conjuncts, reachable
from .program import Program
from .templates import Template, new_argument

_REALS = tuple(
    fmpq(side * top, bottom) for top, bottom in ((1, 1), (1, 2), (3, 1), (1, 100), (1000, 1)) for side in (1, -1)
)
_LENGTHS = (ONE, fmpq(1, 8), fmpq(1000))
_HUGE = fmpq(10**60)
_AROUND = (fmpq(99, 100), fmpq(101, 100), fmpq(1000))
_MAX_ANCHORS, _MAX_KINKS, _MAX_MINOR = 4, 2, 3
_POLYNOMIAL = ("add", "neg", "mul", "div", "pow")


def directions(dimension: int) -> list[tuple[fmpq, ...]]:
    """Along each axis and between each two, in both senses."""
    axes = [{i: side} for i in range(dimension) for side in (1, -1)]
    between = [
        dict(zip(pair, sides, strict=True))
        for pair in combinations(range(dimension), 2)
        for sides in product((1, -1), repeat=2)
    ]
    return [tuple(fmpq(chosen.get(i, 0)) for i in range(dimension)) for chosen in axes + between]


def _points(at: Evaluator, sort: Sort, count: int) -> list[tuple[Any, ...]]:
    """For each of so many variables. There are fewer for more, since their numbers multiply."""
    dimension = at.point.dimension
    if sort == REAL:
        return [(x,) for x in (ZERO, *_REALS[: {1: len(_REALS), 2: 6}.get(count, 3)])]
    lengths = _LENGTHS if dimension == 1 else _LENGTHS[::2]
    if count > 1:
        return [(fmpq(x),) * dimension for x in (0, 1, -4, 1000, -1000)[: 5 if dimension == 1 else 2]]
    return [(ZERO,) * dimension, *(at.arithmetic("mul", r, e) for r in lengths for e in directions(dimension))]


def _anchors(term: Term, sort: Any) -> Iterator[Term]:
    """The largest parts of that sort in which the quantified variable does not occur."""
    if term.sort == sort and not mentions_binder(term):
        if term.op != "number":
            yield term
    elif term.op != "lambda":
        yield from (anchor for arg in term.args for anchor in _anchors(arg, sort))


def _vanishes(x: Any) -> bool:
    """Whether it is zero, or undefined, whatever the unknowns."""
    if not isinstance(x, Node):
        return bool(x == 0)
    random = np.random.default_rng(0)
    inputs = [(node, random.uniform(0.3, 2, 6)) for node in reachable([x]) if node.op == "unknown"]
    return not (abs(Program([x]).run(inputs)[x]) > 1e-9).any()


def _gaps(truth: Truth) -> list[Node]:
    """Of the weak inequalities among its conjuncts."""
    return [part.args[0] for part in conjuncts(truth) if part.op == "le"]


def _first_order(graph: Graph, v: tuple[Node, ...], guard: Truth, claim: Truth, anchor: Any) -> Iterator[Truth]:
    """Along each axis the claim gains, unless the guard bars the way."""
    tight = [gap for gap in _gaps(claim) if _vanishes(Template(graph, v, (gap,))(anchor)[0])]
    if not tight:
        return
    gaps, room = Template(graph, v, tuple(tight)), Template(graph, v, tuple(_gaps(guard)))
    for axis, side in product(range(len(v)), (ONE, -ONE)):
        walls = [
            graph.connect("and", [graph.relation("lt", rate, ZERO), graph.relation("le", left, ZERO)])
            for left, rate in zip(room(anchor), room.along(axis, side)(anchor), strict=True)
        ]
        for rate in gaps.along(axis, side)(anchor):
            if not _vanishes(rate):
                yield graph.connect("or", [graph.relation("le", ZERO, rate), *walls])


def _squared(claim: Term) -> Term:
    """A bound on a length as one on its square, which may be a polynomial."""
    if claim.op != "le" or claim.args[0].op not in ("norm", "abs"):
        return claim
    length, limit = claim.args
    return (limit >= 0) & (normal(length**2) <= normal(limit**2))


def _by_minors(at: Evaluator, graph: Graph, v: tuple[Node, ...], relation: Truth, centres: list[Any]) -> Truth | None:
    """That a polynomial of degree 2 at most is nowhere negative: its matrix, bordered, is semidefinite.

    It is expanded where it vanishes, if it does, since rounding would spoil a matrix that is always singular.
    """
    if isinstance(relation, bool) or relation.op != "le":
        return None
    gap = Template(graph, v, relation.args[:1])
    if len(v) > _MAX_MINOR or any(node.op not in _POLYNOMIAL for node in gap.moving):
        return None
    bends = [gap.gradient.along(i) for i in range(len(v))]
    if any(row.moving for row in bends):
        return None
    origin = next((x for x in centres if _vanishes(gap(x)[0])), (ZERO,) * len(v))
    slopes, twice = gap.gradient(origin), at.compute("mul", TWO, gap(origin)[0])
    rows = [[bends[min(i, j)].parts[max(i, j)] for j in range(len(v))] + [slopes[i]] for i in range(len(v))]
    tidy = tuple(tuple(ZERO if _vanishes(x) else x for x in row) for row in (*rows, [*slopes, twice]))
    return cast("Truth | None", entries.is_semidefinite(at, tidy))


class _Quantified:
    """Nested quantifiers of one kind, opened at arguments."""

    def __init__(self, at: Evaluator, graph: Graph, formula: Term, bound: Bound) -> None:
        self.at, self.graph, self.op = at, graph, formula.op
        self.variables: list[tuple[Sort, tuple[Node, ...]]] = []
        self.sets: dict[int, Any] = {}  # that a guard puts a variable in, by its position
        self.guards: list[Truth] = []
        self.walls: list[Truth] = []  # those too, and the memberships
        while True:
            if formula.op == self.op and (sort := formula.args[0].sort[0]) in (REAL, VECTOR):
                v = tuple(new_argument(graph) for _ in range(at.point.dimension if sort == VECTOR else 1))
                self.variables.append((sort, v))
                formula, bound = formula.args[0].args[0], (v if sort == VECTOR else v[0], *bound)
            elif formula.op == "implies" and self.op == "forall":
                condition, formula = formula.args
                for part in condition.args if condition.op == "and" else [condition]:
                    self._guard(part, bound)
            else:
                break
        self.body, self.bound = formula, bound
        self.arguments = tuple(x for _, v in self.variables for x in v)

    def _guard(self, formula: Term, bound: Bound) -> None:
        self.walls.append(self.at.value(formula, bound))
        position = len(self.variables) - formula.args[0].reach if formula.op == "member" else -1
        if position >= 0 and formula.args[0].op == "bound" and position not in self.sets:
            self.sets[position] = self.at.value(formula.args[1], bound)
        else:
            self.guards.append(self.walls[-1])

    def points(self, position: int, anchors: list[Any]) -> list[tuple[Any, ...]]:
        """The last variable of several has all directions, as most claims about pairs are about their difference."""
        sort, count = self.variables[position][0], len(self.variables)
        if position in self.sets and count > 1:
            found = [self.at.arithmetic("mul", _LENGTHS[-1], e) for e in directions(self.at.point.dimension)[-4:]]
        elif sort == VECTOR and position == count - 1 and count > 1 and self.at.point.dimension > 1:
            found = list(directions(self.at.point.dimension))
        else:
            found = _points(self.at, sort, count) + anchors
        return [self._in_its_set(position, x) for x in found]

    def _in_its_set(self, position: int, x: tuple[Any, ...]) -> Any:
        return self.at.closed_form("project", [self.sets[position]], (VECTOR, x)) if position in self.sets else x

    def inside(self) -> tuple[Any, ...]:
        """The arguments, moved into their sets."""
        return tuple(x for position, (_, v) in enumerate(self.variables) for x in self._in_its_set(position, v))


def probed(at: Evaluator, graph: Graph, quantifier: Term, bound: Bound) -> Truth:
    """What stands for the quantifier: its body at fixed and at scattered points, and its first-order conditions."""
    opened = _Quantified(at, graph, quantifier, bound)
    v, count, (sort, last) = opened.arguments, len(opened.variables), opened.variables[-1]
    anchors = [at.value(x, opened.bound) for x in dict.fromkeys(_anchors(opened.body, sort))] if count == 1 else []
    anchors = [x if sort == VECTOR else (x,) for x in anchors[:_MAX_ANCHORS]]
    each = [opened.points(position, anchors) for position in range(count)]
    at.spend(prod(map(len, each)))
    points = [sum(chosen, ()) for chosen in product(*each)]
    guard = graph.connect("and", opened.guards)
    claim = guard is False or at.value(opened.body if opened.walls else _squared(opened.body), opened.bound)
    of_claim = Template(graph, v, (claim,))
    if quantifier.op == "exists":
        points += [(side * _HUGE,) * len(v) for side in (1, -1)]
        return graph.connect("or", (of_claim(x)[0] for x in points))
    if len(v) == 1 and not opened.sets:  # on either side of a kink, and far beyond it
        kinks = [x for x in dict.fromkeys(of_claim.kinks(0)) if isinstance(x, Node)]
        points += [(at.compute("mul", x, factor),) for x in kinks[:_MAX_KINKS] for factor in _AROUND]
    is_steep = any(node.op == "exp" for node in of_claim.moving)
    if is_steep:  # floats would overflow
        points = [x for x in points if not any(isinstance(part, fmpq) and abs(part) > 10 for part in x)]
    found: list[Truth] = []
    for anchor in [*anchors, (ZERO,) * len(v)] if is_steep else anchors:
        with suppress(Undecided):
            found += _first_order(graph, v, graph.connect("and", opened.walls), claim, anchor)
    # A plan that took up one side of each guard at random would contradict itself.
    parts = claim.args if isinstance(claim, Node) and claim.op == "and" else [claim]
    is_guarded = guard is not True or any(isinstance(part, Node) and part.op == "or" for part in parts)
    mark = UNSOLVED if found or is_steep or is_guarded else None
    tried: list[Truth] = []
    scattered: list[Truth] = []
    centres = anchors + [x for own, x in opened.variables[:-1] if own == sort]
    for part in parts:
        everywhere = None if opened.walls else _by_minors(at, graph, last, part, centres)
        guarded = graph.connect("or", [graph.negate(guard), part if everywhere is None else everywhere])
        whole = Template(graph, v, (guarded,))
        tried += (whole(x)[0] for x in points)
        if (everywhere is None or count > 1) and whole.moving:
            scattered.append(Scattered(Template(graph, v, whole(opened.inside())), anchors).node)
    checks = graph.connect("every", tried, mark), graph.connect("every", scattered, UNSOLVED)
    return graph.connect("every", [*found, *checks])
