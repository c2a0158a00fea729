"""Guesses at expressions that are nonnegative at every outcome, and whose means relate the moments present."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.sorts import REAL, VECTOR
from ...kernel.terms import ZERO, Term, make, substitute, total
from ..engine.context import Context
from ..engine.scope import fresh
from ..engine.shapes import atoms, comparison, occurrences
from ..logic.outcomes import is_random
from .means import PLAIN
from .ranges import stated_range, two_values
from .reading import is_indicator
from .slopes import cancelled, gradient

MAX_EVENTS = 4  # in one union bound


def _as_function(term: Term) -> tuple[Term, Term, Term] | None:
    """(variable, z, formula in z), if the term is that formula at one random number, a square if it can be."""
    z = fresh("z", REAL)
    cells = [part for part in occurrences(term, "apply", "inner") if is_random(part) and part.sort == REAL]
    for variable in (*(normal(cell**2) for cell in cells[:1]), *cells[:1]):
        if variable is not term and not is_random(formula := substitute(term, {variable: z})):
            return variable, z, normal(formula)
    return None


def _tangent_gap(variable: Term, z: Term, formula: Term) -> Iterator[Term]:
    line = formula + gradient(formula, z) * (variable - z)
    if not any(z in part.free for part in occurrences(formula, "abs", "min", "max", "if", "floor")):
        yield substitute(formula, {z: variable}) - substitute(line, {z: PLAIN.of(variable)})


def lines(context: Context, integrand: Term) -> Iterator[Term]:
    """A function of one variable against its tangent at the mean, and against its chords; either may be larger."""
    gaps: list[Term] = []
    if is_outermost := integrand.op in ("exp", "log"):
        gaps += _tangent_gap(integrand.args[0], z := fresh("z", REAL), make(integrand.op, z))
    if reading := _as_function(integrand):
        variable, z, formula = reading
        ends = two_values(context, variable)
        if not ends and atoms(formula) != [z]:
            gaps += () if is_outermost else _tangent_gap(*reading)
            ends = stated_range(context, variable)
        if len(ends) == 2:
            (low, high), (first, last) = ends, (substitute(formula, {z: end}) for end in ends)
            if formula.op == "inv" and z not in (rate := gradient(formula.args[0], z)).free:
                gaps.append(integrand - first + rate * first * last * (variable - low))  # of use even if low == high
            else:
                gaps.append((high - low) * integrand - (high - variable) * first - (variable - low) * last)
    yield from (side * gap for gap in gaps for side in (1, -1))


def lower_degrees(context: Context, integrand: Term) -> Iterator[Term]:
    """The square of a variable with two values is linear in it, whatever it multiplies."""
    for key in expand(integrand) if len(expand(integrand)) == 1 and len(atoms(integrand)) > 1 else ():
        for base, count in key:
            if count > 1 and (values := two_values(context, base)):
                gap = cancelled(integrand / base**2) * (base - values[0]) * (base - values[1])
                yield from (gap, -gap)


def supports(context: Context, integrand: Term, fixed: Sequence[Term]) -> Iterator[Term]:
    """What is convex in its argument against what supports it; `fixed` are the atoms present that are not random."""
    match integrand.op, integrand.args:
        case "value", (f, x) if not is_random(f):
            constants = [fact.conclusion.args[1] for fact in context.facts("smooth") if fact.conclusion.args[0] is f]
            for centre in [atom.args[1] for atom in fixed if atom.op == "value" and atom.args[0] is f] or [PLAIN.of(x)]:
                excess = integrand - make("value", f, centre) - make("inner", make("grad", f, centre), x - centre)
                yield excess
                yield from (L * make("inner", x - centre, x - centre) - 2 * excess for L in constants)
        case "norm", (x,):
            yield integrand * make("norm", PLAIN.of(x)) - make("inner", x, PLAIN.of(x))
        case "inner", (x, y) if x is y:
            yield make("inner", x - PLAIN.of(x), x - PLAIN.of(x))
        case "if", (test, yes, no) if not is_indicator(integrand):
            gap = integrand - no - (yes - no) * make("if", test, 1, 0)
            yield from (gap, -gap)
        case "abs", (x,):
            yield from (integrand - x, integrand + x)
        case "max" | "min", sides:
            yield from ((integrand - side) * (1 if integrand.op == "max" else -1) for side in sides)


def tails(context: Context, indicator: Term, present: Sequence[Term]) -> Iterator[Term]:
    """Markov's inequality for an event `random >= level` or its complement, with each function of it at hand."""
    if not is_indicator(indicator):
        return
    yield 1 - indicator
    for test, hit in ((indicator.args[0], indicator), (negate(indicator.args[0]), 1 - indicator)):
        kind, p = comparison(test) or ("", {})
        if kind not in ("le", "lt"):
            continue
        level = normal(-as_term({monomial: c for monomial, c in p.items() if not is_random(monomial_term(monomial))}))
        random = normal(as_term(p) + level)
        yield from (random**power - level**power * hit for power in (1, 2, 4) if level is not ZERO)
        centre = total(*(c * PLAIN.of(monomial) for monomial, c in PLAIN.separate(context, random).items()))
        yield (random - centre) ** 2 - (level - centre) ** 2 * hit
        for other in present:  # the second-moment method, as Paley and Zygmund use it
            if (scale := cancelled(random**2 / other)).op == "number":
                spread, excess = scale * PLAIN.of(other), centre - level
                yield spread**2 * hit - 2 * spread * excess * (random - level) + excess**2 * random**2
        if len(sizes := atoms(random)) == 1 and (slope := expand(random).get(((sizes[0], 1),))):
            [size], edge = sizes, level / slope
            inside = size.args[0] if size.op in ("abs", "norm") else size
            old, new = (normal(size**2), edge**2) if inside.sort == VECTOR else (inside, edge)
            for other in present:
                if other.op in ("exp", "pow") and not is_random(at_edge := substitute(other, {old: new, size: edge})):
                    yield other - at_edge * hit


def partial_means(indicator: Term) -> Iterator[Term]:
    """On an event, and off it, the quantity that defines it has a sign; and an indicator is its own square."""
    if is_indicator(indicator) and indicator.args[0].op in ("le", "lt"):
        margin = indicator.args[0].args[1]
        yield from (margin * indicator, margin * (indicator - 1), indicator**2 - indicator, indicator - indicator**2)


def unions(present: Sequence[Term]) -> Iterator[Term]:
    """The union bound: some of the events at hand, or their complements, may cover all outcomes."""
    indicators = list(filter(is_indicator, present))[:MAX_EVENTS]
    for count in range(2, len(indicators) + 1):
        for chosen in combinations(indicators, count):
            yield from (total(*hits) - 1 for hits in product(*((hit, 1 - hit) for hit in chosen)))
