"""Whether some differentiable function of the classes named really passes through the rows of a table.

The conditions are those of Taylor, Hendrickx and Glineur, and of Drori and Shamir for a nonconvex minimum.
A Lipschitz function is sought among the convex ones, where the gradients can be kept in the hull of those listed.
"""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import permutations
from typing import Any

from .evaluation import Evaluator
from .exact import HALF, ZERO, Undecided
from .point import Row
from .terms import Term

CLASSES = frozenset({"convex", "strongly_convex", "smooth", "lipschitz", "minimizer"})


def curvatures(at: Evaluator, function: Term) -> tuple[Any, Any]:
    """The least and the greatest curvature that the classes allow; None where there is no limit."""
    limits = [(op, limit) for op, name, limit in at.classes if name is function]
    upper = [limit for op, limit in limits if op == "smooth"]
    lower = [limit for op, limit in limits if op in ("convex", "strongly_convex")]
    lower += [ZERO for op, _ in limits if op == "lipschitz"]
    high = reduce(partial(at.compute, "min"), upper) if upper else None
    if not lower:
        return (at.compute("neg", high) if upper else None), high
    return reduce(partial(at.compute, "max"), lower), high


def slopes(at: Evaluator, function: Term, rows: list[Row]) -> Iterator[Any]:
    """What each Lipschitz constant asks of a convex table."""
    for op, name, limit in at.classes:
        if op == "lipschitz" and name is function:
            yield at.relation("le", ZERO, limit)
            yield at.relation("le", curvatures(at, function)[0], ZERO)  # or the slope would grow without end
            yield from (
                at.relation("le", at.inner(row.grad, row.grad), at.compute("mul", limit, limit)) for row in rows
            )


def conditions(at: Evaluator, function: Term, rows: list[Row]) -> Iterator[Any]:
    """Truths that together are enough. They include the row of each minimizer, which `rows` must hold."""
    low, high = curvatures(at, function)
    ops = {op for op, name, _ in at.classes if name is function}
    if high is not None:
        yield at.relation("le", low, high)
        yield at.relation("le", at.compute("neg", high), low)
    yield from slopes(at, function, rows)
    at.spend(len(rows) ** 2)
    for p, q in permutations(rows, 2):
        yield from _pair(at, p, q, low, high)
    for op, name, x in at.classes:
        if op == "minimizer" and name is function:
            lowest = at.row(function, x)
            yield at.equal(lowest.grad, (ZERO,) * len(x))
            if ops & {"convex", "strongly_convex", "lipschitz"}:
                yield at.relation("le", ZERO, low)
            else:
                yield from (_above(at, row.grad, at.minus(row.value, lowest.value), high) for row in rows)


def _pair(at: Evaluator, p: Row, q: Row, low: Any, high: Any) -> Iterator[Any]:
    if low is None:
        same = at.equal((p.value, *p.grad), (q.value, *q.grad))
        yield at.connect("or", [at.negate(at.equal(p.x, q.x)), same])
        return
    # The function less low*norm(x)**2/2 is convex, with curvature up to high - low.
    step = at.minus(p.x, q.x)
    bend = at.arithmetic("mul", low, step)
    predicted = at.inner(at.total([q.grad, at.arithmetic("mul", HALF, bend)]), step)
    excess = at.minus(at.minus(p.value, q.value), predicted)
    yield _above(at, at.minus(at.minus(p.grad, q.grad), bend), excess, None if high is None else at.minus(high, low))


def _above(at: Evaluator, slope: Any, excess: Any, curvature: Any) -> Any:
    """That norm(slope)**2/2 <= curvature*excess, with some finite curvature if none is named."""
    drop = at.compute("mul", HALF, at.inner(slope, slope))
    if curvature is None:
        enough = at.connect("or", (at.relation("lt", ZERO, excess), at.relation("le", drop, ZERO)))
    else:
        enough = at.relation("le", drop, at.compute("mul", curvature, excess))
    return at.connect("and", [at.relation("le", ZERO, excess), enough])


def require_functions(at: Evaluator) -> None:
    """Raises `Undecided` unless every table extends to a function for which the classes that `at` met are true."""
    if not {op for op, _, _ in at.classes} <= CLASSES:
        raise Undecided("no condition is known under which a table extends to a function of the class")
    for function in {name for _, name, _ in at.classes} | set(at.point.tables):
        if not all(conditions(at, function, at.point.tables.get(function, []))):
            raise Undecided("no function of the class is known to pass through the table")
