"""Goals that become simpler when a norm in them is bounded: that of a sum, or of a vector that is to vanish."""

from ...kernel import polynomial as poly
from ...kernel.axioms import absolute, log
from ...kernel.normal import expand
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, equal, substitute, subterms, total
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, is_vector_equation, mentions
from ..logic.ranges import INDEX, in_terms_of, nonnegative_sum, series, within
from ..sums.polynomials import needs_upper_bound
from ..sums.termwise import ranges_of, recombined
from .gauges import SIZES, Gauge, as_size, by_coefficient
from .inequalities import triangle


def _by_terms(context: Context, gauge: Gauge, vector: Term) -> tuple[Term, Theorem] | None:
    """A bound on the norm of a vector with sums in it, by a sum of norms."""
    whole, others = recombined(expand(vector), *ranges_of(expand(vector))[0])
    t, inside = within(context, whole.low, whole.high)
    coefficients, parts = zip(*by_coefficient(whole.at(t)), strict=True)
    reasons: list[Factors] = []
    terms = []
    for c, part in zip(coefficients, parts, strict=True):
        signed = ((side, inside.quick(equal(absolute(c), side))) for side in (c, -c))
        size, same = next(((side, same) for side, same in signed if same), (absolute(c), None))
        terms.append(size * gauge(part))
        reasons += [[same, gauge(part)]] if same else []
    term = total(*terms)
    slack = whole.of(in_terms_of(term - gauge(whole.body(t)), t))
    each = triangle(gauge, coefficients, parts)
    summed = nonnegative_sum(context, slack, lambda _, claim: combine(claim, each, *reasons))
    rest = poly.as_term(others, VECTOR)
    bound = whole.of(in_terms_of(term, t)).term + (gauge(rest) if others else 0)
    laws = [gauge.row("sum", whole.body, whole.low, whole.high)]
    if others:
        laws.append(gauge.row("triangle", whole.term, rest))
    return summed and (bound, combine(gauge(vector) <= bound, summed, *laws))


def by_norm_of_sum(context: Context, goal: Term, effort: int) -> Theorem | None:
    for atom in atoms(goal) if goal.op in ("le", "lt") else ():
        size = as_size(atom)
        if not size or size.gauge.name == "l2" or not ranges_of(expand(size.vector)):
            continue
        if needs_upper_bound(context, goal, atom) and (found := _by_terms(context, *size)):
            rest = substitute(goal, {atom: found[0]})
            if proof := plausible(context, rest) and context.prove(rest, effort):
                return context.extend(found[1], proof).prove(goal, effort)
    return None


def by_vanishing_norm(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Two vectors are equal when some norm that the givens speak of says so."""
    if not is_vector_equation(goal):
        return None
    stated = (x for formula in context.known for x in subterms(formula) if x.op in ("general_norm", "dual_norm"))
    for gauge in dict.fromkeys(Gauge(SIZES[x.op], x.args[1:]) for x in stated if not x.args[1].loose):
        if small := context.prove(gauge(goal.args[0]) <= 0, effort):
            return conclude(goal, gauge.row("definite", goal.args[0]), small)
    return None


def by_largest_exponent(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The logarithm of a sum of exponentials lies between the largest exponent and that plus log(dimension)."""
    for atom in atoms(goal) if goal.op in ("le", "lt") and not mentions(goal, "entropy") else ():
        if atom.op == "log" and atom.args[0].op == "sum" and (term := series(atom.args[0]).at(INDEX)).op == "exp":
            whole = series(atom.args[0]).of(in_terms_of(term.args[0], INDEX))
            largest = whole._replace(op="maximum").term
            bound = largest + log(whole.length) if needs_upper_bound(context, goal, atom) else largest
            rest, law = substitute(goal, {atom: bound}), Lemma("log_sum_exp")(context, *whole[1:])
            if law and plausible(context, rest) and (proof := context.prove(rest, effort)):
                return context.extend(law, proof).prove(goal, effort)
    return None
