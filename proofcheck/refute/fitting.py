"""The member of one of the kernel's families that a formula describes, found from a few of its values."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from flint import fmpq

from ..kernel.evaluation import Evaluator
from ..kernel.exact import HALF, ONE, TWO, ZERO, Undecided
from ..kernel.families import Simple
from ..kernel.formulas import Formula
from ..kernel.sorts import CONVEX, INT, NORM, REAL, VECTOR, Sort
from ..kernel.terms import Term, subterms
from ..kernel.writing import DESCRIBED_BY
from .probes import directions

Height = Callable[[tuple[Any, ...]], Any]


def _moved(at: Evaluator, x: tuple[Any, ...], axis: int, step: int) -> tuple[Any, ...]:
    return tuple(at.compute("add", part, fmpq(step)) if i == axis else part for i, part in enumerate(x))


def _root_along(at: Evaluator, line: Height, axis: int) -> Any:
    """Where an affine function is zero on an axis."""
    origin = at.point.default(VECTOR)
    return at.compute("div", line(origin), at.minus(line(origin), line(_moved(at, origin, axis, 1))))


def kinked(at: Evaluator, height: Height, knots: tuple[Any, ...]) -> Simple:
    columns = []
    for axis in range(len(knots)):
        left, right, far = (at.minus(height(_moved(at, knots, axis, step)), height(knots)) for step in (-1, 1, 2))
        curvature = at.minus(far, at.compute("mul", TWO, right))
        halved = at.arithmetic("mul", HALF, (at.minus(right, left), at.minus(at.total([right, left]), curvature)))
        columns.append((curvature, *halved))
    curvature, tilt, kink = zip(*columns, strict=True)
    return Simple("kinked", (curvature, tilt, kink, knots, at.minus(height(knots), at.inner(tilt, knots))))


def radial(at: Evaluator, height: Height) -> Simple:
    curvature, tilt, kink, _, level = kinked(at, height, at.point.default(VECTOR)).parameters
    return Simple("radial", (curvature[0], tilt, kink[0], level))


def _height(at: Evaluator, formula: Formula, part: Term) -> Height:
    return lambda x: at.call(Formula(formula.names, (part,)), x)[0]


def _knots(at: Evaluator, formula: Formula) -> tuple[Any, ...]:
    kinks = [x for x in subterms(*formula.parts) if x.op in ("abs", "max", "min")]
    lines = [x.args[0] if x.op == "abs" else x.args[0] - x.args[1] for x in kinks]
    own = [next((x for x in lines if x.free == {name}), None) for name in formula.names]
    return tuple(ZERO if x is None else _root_along(at, _height(at, formula, x), i) for i, x in enumerate(own))


def _excess(left: Term, right: Term) -> Term:
    """Of one side over the other, or of their squares if the first is a length."""
    if left.op in ("sqrt", "abs"):
        return (left.args[0] if left.op == "sqrt" else left.args[0] ** 2) - right**2
    return left - right


def _sets(at: Evaluator, formula: Formula) -> Iterator[Simple]:
    comparisons = [x.args for x in subterms(*formula.parts) if x.op == "le"]
    origin, axes = at.point.default(VECTOR), range(len(formula.names))
    if len(comparisons) == 1:
        curvature, tilt, _, _, level = kinked(at, _height(at, formula, _excess(*comparisons[0])), origin).parameters
        if at.relation("lt", ZERO, curvature[0]):
            centre = at.arithmetic("div", at.minus(origin, tilt), curvature[0])
            square = at.minus(at.inner(centre, centre), at.compute("div", at.total([level, level]), curvature[0]))
            yield Simple("ball", (centre, at.compute("sqrt", square)))
        yield Simple("half_space", (tilt, at.compute("neg", level)))
    ends: dict[bool, dict[int, Any]] = {False: {}, True: {}}  # by whether they are upper ends
    for left, right in comparisons:
        sides = (left.args[0], -left.args[0]) if left.op == "abs" else (left,)
        for side, axis in product(sides, axes):
            if (side - right).free == {formula.names[axis]}:
                excess = _height(at, formula, _excess(side, right))
                is_rising = at.relation("lt", excess(origin), excess(_moved(at, origin, axis, 1)))
                ends[is_rising][axis] = _root_along(at, excess, axis)
    low, high = (tuple(side[axis] for axis in axes if axis in side) for side in ends.values())
    if len(low) == len(axes):
        yield Simple("box", (low, high)) if len(high) == len(axes) else Simple("orthant", (low,))


def _polarised(at: Evaluator, quarter: Height) -> tuple[tuple[Any, ...], ...]:
    """The matrix of a quadratic form, from a quarter of its values."""
    axes = [_moved(at, at.point.default(VECTOR), axis, 1) for axis in range(at.point.dimension)]
    return tuple(tuple(at.minus(quarter(at.total([u, v])), quarter(at.minus(u, v))) for v in axes) for u in axes)


def _candidates(at: Evaluator, formula: Formula, sort: Sort) -> Iterator[Simple]:
    height = _height(at, formula, formula.parts[0])
    if sort == CONVEX:
        yield kinked(at, height, _knots(at, formula))
        yield radial(at, height)
    elif sort == NORM:
        weights = tuple(height(_moved(at, at.point.default(VECTOR), axis, 1)) for axis in range(len(formula.names)))
        yield from (Simple(family, (weights,)) for family in ("l1", "loo"))
        yield Simple("ellipsoid", (_polarised(at, _height(at, formula, formula.parts[0] ** 2 / 4)),))
    else:
        yield from _sets(at, formula)


def fitted(at: Evaluator, formula: Formula, sort: Sort) -> Simple:
    """Raises `Undecided` if none agrees with it at some further points. What is reported is the member itself."""
    lengths = (fmpq(1, 3), ONE, fmpq(7, 3), fmpq(101))
    points = [at.arithmetic("mul", r, e) for r in lengths for e in directions(at.point.dimension)]
    for simple in _candidates(at, formula, sort):
        pairs = [(at.closed_form(DESCRIBED_BY[sort], [simple], (VECTOR, x)), at.call(formula, x)[0]) for x in points]
        if all(at.equal(x, y) if formula.parts[0].sort in (REAL, INT) else x == y for x, y in pairs):
            return simple
    raise Undecided("no member of a family fits the formula")
