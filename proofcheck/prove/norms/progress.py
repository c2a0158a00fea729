"""What one step of gradient descent, mirror descent or exponential weights achieves against a comparator."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ...kernel.axioms import coordinate, inner, log, norm, value
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, ORIGIN, TRUE, ZERO, Term, make, ordered, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, at, congruence
from ..engine.equations import solutions
from ..engine.instances import instances_of, range_ends
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.shapes import atoms, is_vector_equation, occurrences
from ..engine.spelled_out import is_about_all
from ..logic.ranges import in_terms_of, within
from ..sums.polynomials import constant_slope, tidied
from .entropy import by_row_once, comparators, runs
from .gauges import Gauge, as_size, by_coefficient
from .least import asserted, linear_part
from .weights import Run, against, loss_bound

Geometry = tuple[Term, Gauge, Term]


class Progress(NamedTuple):
    """For `t` from `low` to `high`, as `inside` assumes, the lemma says that eta*linear is at most the fall of the
    potential plus eta**2*error. `ends` says what is known of the first potential and of the last."""

    t: Term
    low: Term
    high: Term
    inside: Context
    eta: Term
    linear: Term  # inner(g, x - u)
    potential: Term
    error: Term
    size: Term  # the norm of g that the error may be made of
    lemma: Theorem
    ends: tuple[Theorem, ...] = ()
    distance: Term = ZERO  # the norm that the potential may be made of


def _of_weights(context: Context, run: Run, u: Term, goal: Term) -> Progress | None:
    step, t, inside = run.step, run.t, context.extend(*run.known)
    if not (moved := against(inside, step, u)):
        return None
    lost, logarithm = loss_bound(inside, step, goal), normal(log(step.values[-1]))
    gap = lost.conclusion.args[1] / (slope(lost.conclusion.args[1], logarithm) or ONE)
    error = tidied((gap - logarithm + step.eta * inner(step.g, step.p)) / step.eta**2)
    first, last = (normal(in_terms_of(step.p, t)(end)) for end in (run.low, run.high + 1))
    known = context.extend(*instances_of(context, run.always, [run.low, normal(run.high + 1)], TRUE))
    if u.sort == INT:
        potential, target = -log(coordinate(step.p, u)), coordinate(step.g, u)
        ends = [by_row_once(known, "log_of_uniform", first, u), by_row_once(known, "log_of_probability", last, u)]
    else:
        potential, target = make("kl", u, step.p), inner(step.g, u)
        ends = [by_row_once(known, "kl_to_uniform", u, first), by_row_once(known, "pinsker", u, last)]
    linear, fall = inner(step.g, step.p) - target, potential - substitute(potential, {t: t + 1})
    lemma = combine(step.eta * linear <= fall + step.eta**2 * error, lost, moved)
    facts, size = tuple(filter(None, ends)), Gauge("loo")(step.g)
    return Progress(t, run.low, run.high, inside, step.eta, linear, potential, error, size, lemma, facts)


def _geometry(context: Context) -> Iterator[Geometry]:
    """Each function that is given to be strongly convex in a norm, with that norm and its modulus."""
    for fact in context.facts("strongly_convex"):
        yield fact.conclusion.args[0], Gauge("l2"), fact.conclusion.args[1]
    u, v = fresh("u", VECTOR), fresh("v", VECTOR)
    for fact in context.facts("forall"):
        if is_about_all(fact.conclusion) and is_about_all(at(fact, u).conclusion):
            claim = asserted(at(fact, u, v).conclusion)
            sizes = [(atom, size) for atom in atoms(claim) if (size := as_size(atom))]
            slopes = occurrences(claim, "grad")
            if claim.op == "le" and len(sizes) == len(slopes) == 1:
                psi, base = slopes[0].args
                curved, height = slope(claim.args[1], sizes[0][0], 2), constant_slope(claim.args[1], value(psi, base))
                if curved and height < 0:
                    yield psi, sizes[0][1].gauge, normal(2 * curved / height)


def _direction(fact: Theorem, psi: Term) -> tuple[Term, Term] | None:
    """The point x and the vector eta*g, if the fact is a mirror step from x."""
    formula = fact.conclusion
    if is_about_all(formula):
        v = fresh("v", VECTOR)
        claim = asserted(at(fact, v).conclusion)
        weight = slope(claim.args[1], value(psi, v)) if claim.op == "le" else None
        pull = normal(linear_part(claim.args[1], v) / weight) if weight else ORIGIN
    elif is_vector_equation(formula) and (options := solutions(formula)):
        ahead = [pair for pair in options if pair[0].op == "grad" and pair[0].args[0] is psi]
        pull = normal(-ahead[0][1]) if ahead else ORIGIN
    else:
        return None
    here = [x for x in components(pull) if x.op == "grad" and x.args[0] is psi]
    return (here[0].args[1], normal(pull + here[0])) if len(here) == 1 and len(components(pull)) > 1 else None


def _steps(context: Context) -> Iterator[tuple[Term, Term, Term, Context, Theorem]]:
    """Each thing that is given throughout a range: an index, the ends, the context inside, and the fact there."""
    for fact in context.facts("forall"):
        lows, highs = range_ends(fact.conclusion)
        if len(lows) == len(highs) == 1:
            t, inside = within(context, lows[0], highs[0])
            yield from ((t, lows[0], highs[0], inside, each) for each in instances_of(inside, fact, [t], TRUE))


def _of_mirror_descent(context: Context, points: list[Term]) -> Iterator[Progress]:
    """By the three-point inequality, strong convexity, and Fenchel and Young's inequality."""
    for (psi, gauge, mu), (t, low, high, inside, fact), u in product(_geometry(context), _steps(context), points):
        x, direction = _direction(fact, psi) or (ORIGIN, ORIGIN)
        if len(parts := list(by_coefficient(direction))) != 1:
            continue
        [(eta, g)], ahead = parts, substitute(x, {t: t + 1})
        potential, moved = make("bregman", psi, u, x), make("bregman", psi, ahead, x)
        fall, error = potential - make("bregman", psi, u, ahead), gauge.dual(g) ** 2 / (2 * mu)
        young = Lemma(f"fenchel_young_{gauge.name}")(inside, g, normal(x - ahead), eta, mu, *gauge.parameters)
        curved = young and inside.prove(moved >= mu * gauge(x - ahead) ** 2 / 2, 0)
        if young and curved and (optimal := inside.prove(eta * inner(g, ahead - u) <= fall - moved, 0)):
            lemma = combine(eta * inner(g, x - u) <= fall + eta**2 * error, young, curved, optimal)
            yield Progress(t, low, high, inside, eta, inner(g, x - u), potential, error, gauge.dual(g), lemma)


def _squared_distance(u: Term, x: Term) -> Term:
    return inner(x - u, x - u)


def _of_gradient_descent(context: Context, points: list[Term]) -> Iterator[Progress]:
    for (t, low, high, inside, fact), u in product(_steps(context), points):
        options = solutions(fact.conclusion) if is_vector_equation(fact.conclusion) else []
        for ahead, target in (option for option in options if option[0].op == "apply"):
            x, moved = normal(substitute(ahead, {t: t - 1})), target.args[1] if target.op == "project" else target
            if x not in components(moved) or len(parts := list(by_coefficient(normal(x - moved)))) != 1:
                continue
            [(eta, g)], potential = parts, _squared_distance(u, x) / 2
            if nearer := Lemma("nearer_to_member")(inside, *target.args, u) if target.op == "project" else TRIVIAL:
                same = congruence(partial(_squared_distance, u), ahead, target, fact)
                lemma = combine(_squared_distance(u, ahead) <= _squared_distance(u, moved), same, nearer)
                terms = eta, inner(g, x - u), potential, inner(g, g) / 2, norm(g)
                yield Progress(t, low, high, inside, *terms, lemma, distance=norm(x - u))


def progress(context: Context, goal: Term) -> Iterator[Progress]:
    weighted = (_of_weights(context, run, u, goal) for run in runs(context) for u in comparators(context, goal))
    yield from filter(None, weighted)
    points = [name for name in ordered(goal.free) if name.sort == VECTOR]
    yield from _of_mirror_descent(context, points)
    yield from _of_gradient_descent(context, points)
