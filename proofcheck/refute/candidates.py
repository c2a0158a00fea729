"""Sets, norms, functions and operators with unknown parameters. The shape's `variant` chooses the family."""

from collections.abc import Callable, Iterator
from typing import Any

from flint import fmpq

from ..kernel import entries
from ..kernel.evaluation import Evaluator
from ..kernel.exact import HALF, ONE, TWO, ZERO
from ..kernel.families import FAMILIES, Simple
from ..kernel.sorts import NORM, SET, VECTOR, Sort
from .graph import Graph, Node, Truth
from .templates import Template, new_argument

Parameter = Callable[..., Node]  # from a name, and perhaps a coordinate
VARIANTS = (0, 1, 2, 3)


class Candidates:
    """For one variable, or one cell of it."""

    def __init__(self, at: Evaluator, graph: Graph, variant: int, parameter: Parameter) -> None:
        self.at, self.graph, self.variant, self.parameter = at, graph, variant, parameter
        self.dimension = at.point.dimension
        self.conditions: list[Truth] = []  # on the parameters
        self.curvatures: list[Any] = []  # all that a function has
        self.jacobians: list[entries.Matrix] = []  # all that an operator has

    def vector(self, name: str) -> tuple[Node, ...]:
        return tuple(self.parameter(name, i) for i in range(self.dimension))

    def _arguments(self, count: int) -> tuple[Node, ...]:
        return tuple(new_argument(self.graph) for _ in range(count))

    def _hinge(self, x: Any, knot: Any) -> Any:
        return self.at.compute("max", self.at.minus(x, knot), ZERO)

    def _symmetric(self) -> entries.Matrix:
        every = range(self.dimension)
        return tuple(tuple(self.parameter(f"row {min(i, j)}", max(i, j)) for j in every) for i in every)

    def simple(self, sort: Sort, is_curved: bool) -> Simple:
        zero = (ZERO,) * self.dimension
        if sort == NORM:
            if self.variant != 2 or self.dimension == 1:
                return Simple(("l1", "loo")[self.variant == 1], (self.vector("weight"),))
            return Simple("ellipsoid", (self._symmetric(),))
        if sort == SET and self.variant == 0:
            low, high = self.vector("0"), self.vector("1")
            self.conditions += [self.at.relation("lt", *ends) for ends in zip(low, high, strict=True)]  # easier to read
        if sort == SET and self.variant == 3:
            return Simple("ball", (zero, self.parameter("1")))
        if sort == SET:
            family = ("box", "half_space", "ball")[self.variant]
            makers = (self.vector if x == VECTOR else self.parameter for x in FAMILIES[family][1])
            return Simple(family, tuple(make(str(i)) for i, make in enumerate(makers)))
        if self.variant == 2 and self.dimension > 1:
            bend = self.parameter("curvature") if is_curved else ZERO
            return Simple("radial", (bend, self.vector("tilt"), self.parameter("kink"), self.parameter("level")))
        knot = self.vector("knot") if self.variant else zero
        curvature = self.vector("curvature") if is_curved else zero
        kink, level = self.vector("kink"), self.parameter("level")
        return Simple("kinked", (curvature, self.vector("tilt"), kink, knot, level))

    def function(self) -> Template:
        """In each coordinate a parabola, two that meet at a knot, or Huber's function; or a turned quadratic."""
        at, x = self.at, self._arguments(self.dimension)

        def parabola(curvature: Any, z: Any) -> Any:
            return at.compute("mul", at.compute("mul", HALF, curvature), at.compute("pow", z, TWO))

        parts, axes = [], list(x)
        if self.variant == 3 and self.dimension > 1:  # its first two axes are the diagonals
            axes[:2] = at.total(x[:2]), at.minus(*x[:2])
        for i, (z, curvature) in enumerate(zip(axes, self.vector("curvature"), strict=True)):
            parts.append(parabola(curvature, z))
            self.curvatures.append(curvature if z is x[i] else at.compute("mul", TWO, curvature))
            if self.variant == 1:
                self.curvatures.append(beyond := self.parameter("curvature", i + self.dimension))
                parts.append(parabola(at.minus(beyond, curvature), self._hinge(z, self.parameter("knot", i))))
            elif self.variant == 2:
                self.curvatures.append(ZERO)
                self.conditions.append(at.relation("lt", ZERO, knot := self.parameter("knot", i)))
                for side in (z, at.compute("neg", z)):
                    parts.append(parabola(at.compute("neg", curvature), self._hinge(side, knot)))
        return Template(self.graph, x, (at.total([*parts, at.inner(self.vector("tilt"), x), self.parameter("level")]),))

    def operator(self, is_in_class: bool) -> Template:
        """An affine map, one that turns and scales, or one with kinks across the first axis. Some may also jump."""
        at, x = self.at, self._arguments(self.dimension)
        if self.variant == 2 and not is_in_class:
            return Template(self.graph, x, self._jumping(x))
        rows: entries.Matrix
        if self.variant == 1 and self.dimension == 2:
            a, b = self.vector("row")
            rows = ((a, at.compute("neg", b)), (b, a))
        else:
            rows = tuple(self.vector(f"row {i}") for i in range(self.dimension))
        image, self.jacobians = entries.image(at, rows, x), [rows]
        if self.variant in (1 if self.dimension == 1 else 2, 3):
            column = self.vector("column")
            bend = at.minus(column, tuple(row[0] for row in rows))
            beyond = self._hinge(x[0], self.parameter("knot"))
            if self.variant == 3:  # as in clipping, the first slope returns
                self.conditions.append(at.relation("lt", ZERO, width := self.parameter("knot", 1)))
                beyond = at.compute("min", beyond, width)
            image = at.total([image, at.arithmetic("mul", bend, beyond)])
            self.jacobians.append(tuple((first, *row[1:]) for first, row in zip(column, rows, strict=True)))
        return Template(self.graph, x, at.total([image, self.vector("offset")]))

    def _jumping(self, x: tuple[Node, ...]) -> Any:
        """It scales each coordinate, by one of two factors. Thresholds and the choice of the largest are such maps."""
        at = self.at
        sizes = [at.compute("abs", z) for z in x]
        is_first = at.relation("le", sizes[1] if self.dimension > 1 else self.parameter("knot"), sizes[0])
        first, second = (at.arithmetic("mul", self.vector(name), x) for name in ("first", "second"))
        return at.choose(is_first, lambda: first, lambda: second)

    def real_function(self) -> Template:
        """A polynomial of degree 2 to 4, or a line with a kink."""
        at, [x] = self.at, self._arguments(1)
        powers = [at.compute("pow", x, fmpq(k)) for k in range((2, 3, 1, 4)[self.variant], 0, -1)]
        kinks = [self._hinge(x, self.parameter("knot"))] if self.variant == 2 else []
        basis = (*kinks, *powers, ONE)
        weights = tuple(self.parameter("coefficient", k) for k in range(len(basis)))
        return Template(self.graph, (x,), (at.inner(weights, basis),))


def class_conditions(at: Evaluator, op: str, jacobian: entries.Matrix, constant: Any) -> Iterator[Truth]:
    """That an affine map is of a class, which asks one symmetric matrix to be semidefinite."""
    turned, unit = entries.transpose(at, jacobian), entries.scalar(at, ONE)
    if op == "operator_lipschitz":
        yield at.relation("le", ZERO, constant)
        if len(jacobian) <= 2:
            yield at.relation("le", entries.spectral_norm(at, jacobian), constant)
        upper = at.arithmetic("mul", at.compute("mul", constant, constant), unit)
        lower = entries.product(at, turned, jacobian)
    else:
        upper = at.arithmetic("mul", HALF, at.total([jacobian, turned]))
        lower = at.arithmetic("mul", constant, entries.product(at, turned, jacobian) if op == "cocoercive" else unit)
    gap, every = at.minus(upper, lower), range(len(jacobian))
    yield from (at.relation("le", lower[i][i], upper[i][i]) for i in every)
    if len(jacobian) > 2 or (len(jacobian) == 2 and op != "operator_lipschitz"):
        yield entries.is_semidefinite(at, tuple(tuple(gap[min(i, j)][max(i, j)] for j in every) for i in every))
