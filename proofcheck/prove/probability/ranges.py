"""Where a random number and its mean lie."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import dot
from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ZERO, Term, equal
from ..engine.context import Context
from ..engine.derive import TRIVIAL, conclude
from ..engine.search import QUICK
from ..engine.shapes import atoms, constant, occurrences
from ..logic.outcomes import is_random, pointwise, surely
from .envelopes import bounds
from .integrability import linearised
from .integration import as_one_mean, integral_of, sign_facts
from .means import PLAIN, mean_in
from .reading import value_in, values_in


def two_values(context: Context, variable: Term) -> list[Term]:
    """Those of which the variable is stated to take one, or nothing."""
    stated = (values_in(fact.conclusion, variable) for fact in pointwise(context).facts("or"))
    return next((values for values in stated if len(values) == 2), [])


def _by_size(context: Context, variable: Term) -> Iterator[list[Term]]:
    """The ends that a fixed bound on abs(variable - centre), or on the root of a square, gives."""
    [key] = expand(variable)
    for atom in list(pointwise(context).by_atom):
        if atom.op == "abs" and (slope := expand(atom.args[0]).get(key)):
            centre = normal(variable - atom.args[0] / slope)
            radii = [bound / abs(slope) for bound in bounds(context, atom)[1] if not is_random(bound + centre)]
            yield from ([normal(centre - radius), normal(centre + radius)] for radius in radii)
        elif atom.op in ("abs", "norm") and normal(atom**2) is variable:
            yield from ([ZERO, normal(bound**2)] for bound in bounds(context, atom)[1] if not is_random(bound))


def _ends(context: Context, variable: Term) -> Sequence[Term | None]:
    """A fixed bound on each side of a monomial. Zero is the last choice, as it often only follows from another."""
    if values := two_values(context, variable):
        gap = constant(values[1] - values[0])
        return values[:: -1 if gap is not None and gap < 0 else 1]
    fixed = [[bound for bound in side if not is_random(bound)] for side in bounds(context, variable)]
    if not all(fixed) and (ends := next(_by_size(context, variable), None)):
        return ends
    return [min(side, key=lambda bound: bound is ZERO, default=None) for side in fixed]


def lower_end(context: Context, term: Term) -> Term | None:
    if term.sort == VECTOR:
        return None
    low = _ends(context, term)[0] if atoms(term) == [term] else None
    return low or (ZERO if surely(context, term >= 0, QUICK) else None)


def stated_range(context: Context, variable: Term) -> list[Term]:
    """Fixed bounds on both sides of a monomial, or nothing."""
    low, high = _ends(context, variable)
    return [low, high] if low and high else []


def centre_of(context: Context, variable: Term) -> tuple[Term, Theorem]:
    """The value that the givens state for the variable's mean, or else the mean itself, and that the two are equal."""
    mean = PLAIN.of(variable)
    for fact in context.facts("eq"):
        if (value := value_in(fact.conclusion, mean)) is not None and not is_random(value):
            return value, conclude(equal(mean, value), fact)
    return mean, TRIVIAL


def _base_of_square(mean: Term) -> Term | None:
    """X, for the second moment of a random variable X."""
    term = mean_in(mean)[1]
    return next((cell for cell in occurrences(term, "apply") if normal(dot(cell, cell)) is term), None)


def _above_squared_mean(context: Context, variable: Term) -> Iterator[Theorem]:
    deviation = variable - PLAIN.of(variable)
    linear = linearised(context, PLAIN, square := normal(dot(deviation, deviation)))
    if linear and (sign := surely(context, square >= 0, 0)):
        yield integral_of(linear, sign)


def range_facts(context: Context, mean: Term) -> list[Theorem]:
    """A mean has the sign and the bounds of its integrand, and a second moment is at least the squared mean."""
    term = mean_in(mean)[1]

    def facts() -> Iterator[Theorem]:
        yield from sign_facts(context, mean)
        if (base := _base_of_square(mean)) is not None:
            yield from _above_squared_mean(context, base)
        is_atom = term.sort != VECTOR and (atoms(term) == [term] or base is not None)
        for side, end in zip((1, -1), _ends(context, term) if is_atom else (), strict=False):
            linear = end and as_one_mean(context, PLAIN, side * (mean - end))
            if linear and (sign := surely(context, linear.term >= 0, 0)):
                yield integral_of(linear, sign)

    return context.remember(("range", mean), lambda: list(facts()))
