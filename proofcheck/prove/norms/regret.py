"""Regret bounds: state what one step of mirror descent achieves, and leave the sum to the provers for sequences."""

from collections.abc import Callable, Iterator
from itertools import chain, product
from typing import NamedTuple

from ...kernel.axioms import coordinate, inner, log, value
from ...kernel.normal import components, expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import DIMENSION, ONE, ORIGIN, TRUE, ZERO, Term, make, ordered, substitute, subterms
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at
from ..engine.equations import solutions
from ..engine.instances import conjuncts, instances_of, range_ends
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.shapes import atoms, constant, is_vector_equation, occurrences
from ..engine.spelled_out import is_about_all
from ..logic.ranges import at_effort, for_each_index, in_terms_of, series, throughout, within
from .entries import has_a_coordinate, is_about_vectors
from .entropy import comparators, row, runs
from .gauges import Gauge, as_size, by_coefficient, sums_over_time
from .least import asserted, linear_part
from .scalars import as_numbers
from .weights import Run, against, loss

Geometry = tuple[Term, Gauge, Term]


class Progress(NamedTuple):
    """For `t` from `low` to `high`, as `inside` assumes: eta*inner(g, x - u) is at most the fall of a potential,
    plus an error. `about` says what else is known of the potential."""

    t: Term
    low: Term
    high: Term
    inside: Context
    lemma: Theorem
    eta: Term
    linear: Term  # inner(g, x - u)
    about: list[Theorem]


def _everywhere(
    context: Context, low: Term, high: Term, prove: Callable[[Context, Term], Theorem | None]
) -> list[Theorem]:
    t, inside = within(context, low, high)
    proof = prove(inside, t)
    return [for_each_index(t, low, high, proof.conclusion, proof)] if proof else []


def _of_weights(context: Context, run: Run, comparator: Term, goal: Term) -> Progress | None:
    step, t = run.step, run.t
    inside = context.extend(*run.known)
    if not (moved := against(inside, step, comparator)):
        return None
    lost, logarithm = loss(inside, step, goal), normal(log(step.values[-1]))
    gap, drift = lost.conclusion.args[1], moved.conclusion.args[0]
    lemma = combine(gap - (slope(gap, logarithm) or ZERO) / (slope(drift, logarithm) or ONE) * drift >= 0, lost, moved)
    point = in_terms_of(step.p, t)
    first, is_index = normal(point(run.low)), comparator.sort == INT

    def signed(known: Context, s: Term) -> Theorem | None:
        known = known.extend(*instances_of(known, run.always, [s], TRUE))
        if is_index:
            return Lemma("log_of_probability")(known, point(s), comparator)
        found = row(known, "pinsker", comparator, normal(point(s)))
        return found and conjuncts(found)[0]

    start = context.extend(*instances_of(context, run.always, [run.low], TRUE))
    uniform = (
        row(start, "log_of_uniform", first, comparator) if is_index else row(start, "kl_to_uniform", comparator, first)
    )
    about = [
        *_everywhere(context, run.low, normal(run.high + 1), signed),
        *(conjuncts(uniform)[-1:] if uniform else []),
    ]
    target = coordinate(step.g, comparator) if is_index else inner(step.g, comparator)
    return Progress(t, run.low, run.high, inside, lemma, step.eta, inner(step.g, step.p) - target, about)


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
                curved, height = slope(claim.args[1], sizes[0][0], 2), slope(claim.args[1], value(psi, base))
                if curved and height and (constant(height) or 0) < 0:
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


def _mirror_step(
    context: Context, geometry: Geometry, x: Term, ahead: Term, eta: Term, g: Term, u: Term
) -> Theorem | None:
    """The three-point inequality, strong convexity, and Fenchel and Young's inequality."""
    psi, gauge, mu = geometry
    fall = make("bregman", psi, u, x) - make("bregman", psi, u, ahead)
    moved = make("bregman", psi, ahead, x)
    name = f"fenchel_young_{gauge.name}"
    young = Lemma(name)(context, g, normal(x - ahead), eta, mu, *gauge.parameters)
    curved = young and context.prove(moved >= mu * gauge(x - ahead) ** 2 / 2, 0)
    optimal = curved and context.prove(eta * inner(g, ahead - u) <= fall - moved, 0)
    if not (young and curved and optimal):
        return None
    return combine(eta * inner(g, x - u) <= fall + eta**2 * gauge.dual(g) ** 2 / (2 * mu), young, curved, optimal)


def _of_mirror_descent(context: Context, goal: Term) -> Iterator[Progress]:
    for (psi, gauge, mu), fact in product(_geometry(context), context.facts("forall")):
        lows, highs = range_ends(fact.conclusion)
        if len(lows) != 1 or len(highs) != 1:
            continue
        t, inside = within(context, lows[0], highs[0])
        for x, direction in filter(None, (_direction(each, psi) for each in instances_of(inside, fact, [t], TRUE))):
            (eta, g), *others = by_coefficient(direction)
            for u in (name for name in ordered(goal.free) if name.sort == VECTOR and not others):
                distance = in_terms_of(make("bregman", psi, u, x), t)
                if lemma := _mirror_step(inside, (psi, gauge, mu), x, substitute(x, {t: t + 1}), eta, g, u):
                    signs = throughout(context, lambda s: distance(s) >= 0, lows[0], highs[0] + 1, at_effort(0))  # noqa: B023
                    about = [signs] if signs else []
                    yield Progress(t, lows[0], highs[0], inside, lemma, eta, inner(g, x - u), about)


def _in_values(progress: Progress, goal: Term, effort: int) -> Theorem | None:
    """The lemma with the gap of a convex function in place of the linear one, if the goal adds up such gaps."""
    sums = map(series, sums_over_time(goal))
    moving = [x for whole in sums for x in occurrences(whole.at(progress.t), "value", "apply") if x.sort == REAL]
    heights = [x for x in dict.fromkeys(moving) if x.args[1].sort == VECTOR and progress.t in x.args[1].free]
    comparator = [x for x in ordered(progress.linear.free) if x.sort == VECTOR]
    if not heights or not comparator:
        return None
    gap = heights[0] - substitute(heights[0], {heights[0].args[1]: comparator[0]})
    lemma, inside = progress.lemma, progress.inside
    below, signed = inside.prove(gap <= progress.linear, effort), inside.quick(progress.eta >= 0)
    product = atoms(progress.linear)[0]
    stated, plain = slope(lemma.conclusion.args[1], product), slope(progress.eta * progress.linear, product)
    if not (below and signed and stated and plain):
        return None
    scale = next(iter(expand(stated).values())) / next(iter(expand(plain).values()))
    return combine(
        lemma.conclusion.args[1] + scale * progress.eta * (gap - progress.linear) >= 0, lemma, [below, signed]
    )


def _facts(context: Context, progress: Progress, goal: Term, effort: int) -> list[Theorem]:
    """The lemma at all times, what is known of the potential, and the givens that are inequalities or about numbers."""
    t, low, high = progress[:3]
    lemma = _in_values(progress, goal, effort) or progress.lemma
    signs = [size.gauge.row("nonnegative", size.vector) for x in atoms(lemma.conclusion) if (size := as_size(x))]
    each = [for_each_index(t, low, high, fact.conclusion, fact) for fact in (lemma, *signs)]
    given = context.facts("le", "lt", "eq", "not", "or", "forall")
    plain = [fact for fact in given if not is_about_vectors(fact.conclusion) or _is_bound(fact.conclusion)]
    return [*each, *progress.about, *plain, has_a_coordinate(context)]


def _is_bound(formula: Term) -> bool:
    inner = [part for part in subterms(formula) if part.op in ("forall", "eq")]
    return all(part is formula for part in inner) and formula.op != "eq" and not _is_about_each_coordinate(formula)


def _is_about_each_coordinate(formula: Term) -> bool:
    return formula.op == "forall" and DIMENSION in range_ends(formula)[1]


def by_regret(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt") or not sums_over_time(goal):
        return None
    weighted = (_of_weights(context, run, x, goal) for run in runs(context) for x in comparators(context, goal))
    for progress in chain(filter(None, weighted), _of_mirror_descent(context, goal)):
        if proof := as_numbers(context, goal, _facts(context, progress, goal, effort), DIMENSION, effort):
            return proof
    return None
