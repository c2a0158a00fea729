"""The rules about integrals that look inside the integrand. An interval is given by its two ends, or by its first."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from flint import arb

from .axioms import BOREL, absolute, binder, convex
from .balls import at_precision, between
from .boxes import NotSmooth, ball, coefficients
from .calculus import derivative, outer_function
from .errors import KernelError
from .normal import normal
from .rules import Theorem
from .sorts import INT, REAL
from .terms import TRUE, Term, abstract, all_of, equal, implies, is_natural, make
from .theories.integrals import has_integral, integral, throughout
from .theories.series import tends_to

ORDER = 6  # of the Taylor polynomials in a quadrature; it must be even
PRECISION = 64

_CONTINUOUS = frozenset({"add", "mul", "abs", "min", "max", "exp", "sin", "cos", "inner", "norm"})


def _integrand(term: Term, name: Term, ends: Sequence[Term]) -> Term:
    if name.op != "variable" or name.sort != REAL or any(name in end.free or end.loose for end in ends):
        raise KernelError("an integral is over a real variable, between whole terms that do not mention it")
    if len(ends) not in (1, 2):
        raise KernelError("an interval has one end or two")
    return abstract(name, term)


def approach(ends: Sequence[Term], side: int, t: Term) -> Term:
    """Points of the interval that tend to its first (0) or its second (1) end as the integer t grows."""
    if side == len(ends):
        return t
    return ends[side] + (ends[1 - side] - ends[side] if len(ends) == 2 else 1) / t


def fundamental(primitive: Term, term: Term, name: Term, ends: Sequence[Term], values: Sequence[Term]) -> Theorem:
    """The integral of a derivative is the difference of the primitive's values, or limits, at the ends.

    The derivative must be integrable or nonnegative: see Rudin, "Real and complex analysis", theorem 7.21.
    """
    phi, (slope, smooth, closed) = _integrand(term, name, ends), derivative(primitive, name)
    if len(values) != 2 or any(value.loose for value in values):
        raise KernelError("a primitive has a value at each end")
    at, is_closed = abstract(name, primitive), abstract(name, closed)

    def is_reached(side: int) -> Term:
        limit = tends_to(lambda t: at(approach(ends, side, t)), values[side])
        return limit | (is_closed(ends[side]) & equal(at(ends[side]), values[side])) if side < len(ends) else limit

    premises = all_of(
        *map(is_reached, (0, 1)),
        throughout(abstract(name, smooth & equal(slope, term)), *ends),
        has_integral(phi, *ends) | throughout(lambda s: phi(s) >= 0, *ends),
    )
    formula = implies(premises, has_integral(phi, *ends) & equal(integral(phi, *ends), values[1] - values[0]))
    return Theorem(frozenset(), normal(formula), "fundamental", (primitive, term, name, ends, values))


def continuity(part: Term, name: Term) -> Term:
    """A condition on the variable. A normal term is continuous on any set where it holds."""
    if part is name or name not in part.free:
        return TRUE
    match part.op, part.args:
        case op, _ if op in _CONTINUOUS:
            own = TRUE
        case "value" | "convex_value", (f, _) if name not in f.free:
            own = TRUE
        case "grad", (f, _) if name not in f.free:
            own = convex(f) | binder("exists", REAL, "L")(lambda L: make("smooth", f, L))
        case "inv", (x,):
            own = ~equal(x, 0)
        case "log", (x,):
            own = x > 0
        case "pow", (x, y):
            own = TRUE if is_natural(y) else (x > 0) | ((x >= 0) & (y > 0))
        case _, (_, x) if (phi := outer_function(part, name)) is not None:
            own = make("has_derivative", phi, x)
        case _:
            raise KernelError(f"{part.op} is not known to be continuous")
    return all_of(*dict.fromkeys(continuity(arg, name) for arg in part.args), own)


def continuous(term: Term, name: Term, low: Term, high: Term) -> Theorem:
    """What is continuous on a closed interval has an integral."""
    phi, holds = _integrand(term, name, [low, high]), abstract(name, continuity(normal(term), name))
    formula = implies(all_of(holds(low), holds(high), throughout(holds, low, high)), has_integral(phi, low, high))
    return Theorem(frozenset(), normal(formula), "continuous", (term, name, low, high))


def irregular_parts(part: Term, name: Term) -> list[Term]:
    """The numbers of which a normal term is a Borel function, apart from the variable."""
    if part is name or name not in part.free:
        return []
    is_cell = part.op == "apply" and name not in part.args[0].free and part.args[1].sort == INT
    if part.op in BOREL or is_cell:
        return list(dict.fromkeys(found for arg in part.args for found in irregular_parts(arg, name)))
    if part.sort not in (INT, REAL):
        raise KernelError(f"{part.op} is not known to be measurable")
    return [part]


def dominated(term: Term, bound: Term, name: Term, ends: Sequence[Term]) -> Theorem:
    """What is measurable has an integral if a bound on its size has. A part is measurable if it has an integral."""
    phi = _integrand(term, name, ends)
    premises = [has_integral(abstract(name, x), *ends) for x in (bound, *irregular_parts(normal(term), name))]
    below = throughout(abstract(name, absolute(term) <= bound), *ends)
    formula = implies(all_of(*premises, below), has_integral(phi, *ends))
    return Theorem(frozenset(), normal(formula), "dominated", (term, bound, name, ends))


def panel(term: Term, name: Term, start: Term, stop: Term) -> arb:
    """A ball that holds the integral of a normal term. If it is finite, the term is bounded there."""
    low, high = ball(start, {}), ball(stop, {})
    whole, half = between(low, high), (high - low) / 2
    crude = 2 * half * ball(term, {name: whole})
    try:
        middle = coefficients(term, {name: low + half}, name, ORDER)
        last = coefficients(term, {name: whole}, name, ORDER + 1)[ORDER]
    except NotSmooth:
        return crude
    found, moment = arb(0), 2 * half
    for k, coefficient in [*enumerate([*middle, last])][::2]:  # the odd powers cancel
        found, moment = found + coefficient * moment / (k + 1), moment * half * half
    return found if found.rad() < crude.rad() else crude


def quadrature(term: Term, name: Term, cuts: Sequence[Term], least: Term, most: Term) -> Theorem:
    """Bounds on an integral from the first cut to the last, by ball arithmetic between each cut and the next."""
    if len(cuts) < 2 or any(cut.free or cut.loose for cut in (*cuts, least, most)):
        raise KernelError("a quadrature runs between constants")
    ends = cuts[0], cuts[-1]
    phi = _integrand(term, name, ends)
    with at_precision(PRECISION):
        found = sum((panel(normal(term), name, *pair) for pair in pairwise(cuts)), arb(0))
        if not (found.is_finite() and ball(least, {}) <= found <= ball(most, {})):
            raise KernelError("ball arithmetic does not show these bounds on the integral")
    formula = all_of(has_integral(phi, *ends), least <= integral(phi, *ends), integral(phi, *ends) <= most)
    return Theorem(frozenset(), normal(formula), "quadrature", (term, name, cuts, least, most))


INTEGRATION: dict[str, Callable[..., Theorem]] = {
    rule.__name__: rule for rule in (fundamental, continuous, dominated, quadrature)
}
