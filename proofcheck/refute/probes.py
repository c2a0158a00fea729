"""A quantifier over reals or vectors, tried at a few points. Only a proof shows later that it holds at all of them.

Where a comparison is tight at a vector that it mentions, as at an argmin, the first-order conditions there are added.
No other sample would meet it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from typing import Any

import numpy as np
from flint import fmpq

from ..kernel.evaluation import Bound, Evaluator
from ..kernel.exact import ONE, ZERO, Undecided
from ..kernel.normal import mentions_binder
from ..kernel.sorts import REAL, VECTOR
from ..kernel.terms import Term, subterms
from .graph import UNSOLVED, Graph, Node, Truth, reachable
from .program import Program
from .templates import CONNECTIVES, Template, new_argument

_REALS = tuple(
    fmpq(side * top, bottom) for top, bottom in ((1, 1), (1, 2), (3, 1), (1, 100), (1000, 1)) for side in (1, -1)
)
_LENGTHS = (ONE, fmpq(1, 8), fmpq(1000))
_MAX_ANCHORS = 4


def directions(dimension: int) -> list[tuple[fmpq, ...]]:
    """Along each axis and between each two, in both senses."""
    axes = [{i: side} for i in range(dimension) for side in (1, -1)]
    between = [
        dict(zip(pair, sides, strict=True))
        for pair in combinations(range(dimension), 2)
        for sides in product((1, -1), repeat=2)
    ]
    return [tuple(fmpq(chosen.get(i, 0)) for i in range(dimension)) for chosen in axes + between]


def _points(at: Evaluator, quantifier: Term, is_inside: bool) -> list[tuple[Any, ...]]:
    """Fewer where quantifiers are nested, since their numbers multiply."""
    body, dimension = quantifier.args[0], at.point.dimension
    is_outside = any(x.op == "forall" and x.args[0].sort[0] in (REAL, VECTOR) for x in subterms(body))
    if body.sort[0] == REAL:
        return [(x,) for x in (ZERO, *_REALS[: 4 if is_outside or is_inside else None])]
    if is_outside:
        return [(fmpq(x),) * dimension for x in ((0, 4, -4, 1000, -1000) if dimension == 1 else (0, 4))]
    lengths = _LENGTHS if dimension == 1 else _LENGTHS[:1] if is_inside else _LENGTHS[::2]
    return [(ZERO,) * dimension, *(at.arithmetic("mul", r, e) for r in lengths for e in directions(dimension))]


def _anchors(term: Term, sort: Any) -> Iterator[Term]:
    """The largest parts of that sort in which the quantified variable does not occur."""
    if term.sort == sort and not mentions_binder(term):
        yield from [term] * (term.op != "number")
    elif term.op != "lambda":
        yield from (anchor for arg in term.args for anchor in _anchors(arg, sort))


def _is_nothing(x: Any) -> bool:
    """Whether it is zero, or undefined, whatever the unknowns."""
    if not isinstance(x, Node):
        return bool(x == 0)
    random = np.random.default_rng(0)
    inputs = [(node, random.uniform(0.3, 2, 6)) for node in reachable([x]) if node.op == "unknown"]
    return not (abs(Program([x]).run(inputs)[x]) > 1e-9).any()


def _relations(truth: Truth) -> list[Node]:
    if isinstance(truth, bool):
        return []
    return (
        [x for part in truth.args for x in _relations(part)]
        if truth.op in CONNECTIVES[::2]
        else [truth] * (truth.op == "le")
    )


def _first_order(graph: Graph, v: tuple[Node, ...], guard: Truth, claim: Truth, anchor: Any) -> Iterator[Truth]:
    """Along each axis the claim gains, unless the guard bars the way."""
    tight = [x.args[0] for x in _relations(claim) if _is_nothing(Template(graph, v, x.args[:1])(anchor)[0])]
    if not tight:
        return
    gaps, room = Template(graph, v, tuple(tight)), Template(graph, v, tuple(x.args[0] for x in _relations(guard)))
    for axis, side in product(range(len(v)), (ONE, -ONE)):
        walls = [
            graph.connect("and", [graph.relation("lt", rate, ZERO), graph.relation("le", left, ZERO)])
            for left, rate in zip(room(anchor), room.along(axis, side)(anchor), strict=True)
        ]
        for rate in gaps.along(axis, side)(anchor):
            if not _is_nothing(rate):
                yield graph.connect("or", [graph.relation("le", ZERO, rate), *walls])


def probed(at: Evaluator, graph: Graph, quantifier: Term, bound: Bound) -> Truth:
    sort, [body] = quantifier.args[0].sort[0], quantifier.args[0].args
    v = tuple(new_argument(graph) for _ in range(at.point.dimension if sort == VECTOR else 1))
    inside = (v if sort == VECTOR else v[0], *bound)
    is_nested = any(isinstance(x, tuple | Node) for x in bound)
    anchors = [at.value(x, inside) for x in list(dict.fromkeys(_anchors(body, sort)))[:_MAX_ANCHORS]]
    anchors = anchors if sort == VECTOR else [(x,) for x in anchors]
    points = _points(at, quantifier, is_nested) + anchors
    if quantifier.op == "exists":
        return graph.connect("or", (Template(graph, v, (at.value(body, inside),))(x)[0] for x in points))
    condition, conclusion = body.args if body.op == "implies" else (None, body)
    guard = condition is None or at.value(condition, inside)
    claim = guard is False or at.value(conclusion, inside)
    found: list[Truth] = []
    for anchor in anchors if not is_nested else ():
        with suppress(Undecided):
            found += _first_order(graph, v, guard, claim, anchor)
    for part in () if condition is None else condition.args if condition.op == "and" else [condition]:
        if part.op == "member" and part.args[0].op == "bound" and part.args[0].reach == 1:
            K = at.value(part.args[1], inside)
            points = [at.closed_form("project", [K], (VECTOR, x)) for x in points]
            guard = part is condition or guard
    whole = Template(graph, v, (graph.connect("or", [graph.negate(guard), claim]),))
    # A plan that took up one side of each guard at random would contradict itself.
    mark = UNSOLVED if found or guard is not True else None
    return graph.connect("every", [*found, graph.connect("every", (whole(x)[0] for x in points), mark)])
