"""Recognise steps of exponential weights, in closed form or as an argmin, and say what they achieve."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from ...kernel.axioms import Sum, coordinate, every_in, exp
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import DIMENSION, ONE, ORIGIN, TRUE, Term, equal, implies, make, number, substitute, subterms
from ..engine.context import Context
from ..engine.derive import at, certainly, conclude, under
from ..engine.equations import solutions
from ..engine.instances import conjuncts, instances, instances_of, range_ends
from ..engine.monomials import slope
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import fresh, function
from ..engine.shapes import atoms, mentions, parts
from ..engine.spelled_out import is_about_all
from ..logic.induction import induct
from ..logic.ranges import INDEX, at_effort, for_each_index, in_terms_of, within
from ..matching.triggers import Instance
from ..sums.laws import by_row
from ..sums.polynomials import constant_slope
from .entries import at_coordinate
from .gauges import by_coefficient, with_coordinates
from .least import asserted, linear_part


class Step(NamedTuple):
    """q is p, with each coordinate multiplied by exp(-eta*g) and by c. An argmin does not say what c is."""

    p: Term
    q: Term
    g: Term
    eta: Term
    c: Term | None

    def weight(self, i: Term) -> Term:
        return coordinate(self.p, i) * exp(-self.eta * coordinate(self.g, i))

    @property
    def total(self) -> Term:
        return normal(Sum(self.weight, 1, DIMENSION))

    @property
    def values(self) -> tuple[Term, ...]:
        """As the rows take them."""
        return (*self[:4], normal(1 / self.total) if self.c is None else self.c)


def is_inside(p: Term) -> Term:
    return normal(make("simplex", p) & every_in(lambda i: coordinate(p, i) > 0, 1, DIMENSION))


def _step(p: Term, q: Term, direction: Term, c: Term | None) -> Step:
    (eta, g), *others = by_coefficient(direction)
    return Step(p, q, direction, ONE, c) if others else Step(p, q, g, eta, c)


def _closed_form(context: Context, fact: Theorem) -> Step | None:
    i, inside = within(context, ONE, DIMENSION)
    for equation in (x.conclusion for x in at_coordinate(inside, fact, i) if x.conclusion.op == "eq"):
        for entry, value in solutions(equation):
            moving = {atom.op: atom for atom in atoms(value) if i in atom.free}
            if entry.op == "coordinate" and moving.keys() == {"coordinate", "exp"}:
                direction = with_coordinates(normal(-substitute(moving["exp"].args[0], {i: INDEX})))
                c = normal(substitute(value, dict.fromkeys(moving.values(), ONE)))
                if direction is not None and i not in c.free:
                    return _step(moving["coordinate"].args[0], entry.args[0], direction, c)
    return None


def _argmin(fact: Theorem) -> Step | None:
    v = fresh("v", VECTOR)
    claim = asserted(at(fact, v).conclusion)
    ends = sorted((atom for atom in atoms(claim) if atom.op == "kl"), key=lambda atom: atom.args[0] is not v)
    if claim.op != "le" or len(ends) != 2 or ends[0].args != (v, ends[1].args[1]):
        return None
    weight, direction = slope(claim.args[1], ends[0]), linear_part(claim.args[1], v)
    if not weight or direction is ORIGIN:
        return None
    return _step(ends[1].args[1], ends[1].args[0], normal(direction / weight), None)


def as_step(context: Context, fact: Theorem) -> Step | None:
    if is_about_all(fact.conclusion):
        # The row's own proof has such a given, and must do without the row.
        return _argmin(fact) if mentions(fact.conclusion, "kl") and "weights_from_argmin" in LIBRARY.index else None
    return _closed_form(context, fact) if mentions(fact.conclusion, "exp") else None


def _in_closed_form(context: Context, fact: Theorem, step: Step) -> Theorem | None:
    """From an argmin, whose objective may be a multiple of the row's."""
    row = Instance(LIBRARY.row("weights_from_argmin"), step[:4])
    least = next(premise for premise in row.premises if is_about_all(premise))
    v = context.variable(least, VECTOR)
    inside = context.assume(member := normal(make("simplex", v)))
    stated = conclude(asserted(at(fact, v).conclusion), at(fact, v), assume(member))
    if not (proof := inside.extend(stated).prove(parts("or", normal(least.args[0](v)))[-1], 0)):
        return None
    general = generalise(conclude(least.args[0](v), under(proof, member)), v)
    return row.prove(context.extend(general), at_effort(0))


def taken(context: Context, fact: Theorem, step: Step) -> Context | None:
    """The context with the premises of the rows about the step, if it starts inside the simplex."""
    if step.c is None:  # the divergence from p is defined at the uniform distribution, so no coordinate of p is zero
        inside = Lemma("uniform_is_inside").at()
        uniform = normal(make("vector", function(INT, lambda _: 1 / DIMENSION)))
        domains = conclude(parts("or", at(fact, uniform).conclusion)[-1], at(fact, uniform), inside)
        context = context.extend(*(x for x in (*conjuncts(domains), *conjuncts(inside)) if x.conclusion.op == "forall"))
    if not (start := context.prove(is_inside(step.p), 0)):
        return None
    context = context.extend(fact, start)
    if step.c is None:
        if not (closed := _in_closed_form(context, fact, step)):
            return None
        context = context.extend(closed)
    *_, c = step.values
    formula = every_in(lambda i: equal(coordinate(step.q, i), c * step.weight(i)), 1, DIMENSION)
    if not (stated := context.prove(formula, 0)):
        return None
    context = context.extend(stated)
    context = context.extend(Lemma("weights_total").sure(context, *step.values))
    if not (normalised := context.prove(equal(c * step.total, 1), 0)):
        return None
    context = context.extend(normalised)
    return context.extend(Lemma("weights_stay_inside").sure(context, *step.values))


def _range(context: Context, g: Term) -> tuple[Term, Term] | None:
    """The bounds that are given for all coordinates of the vector."""
    i, inside = within(context, ONE, DIMENSION)
    entry, ends = normal(coordinate(g, i)), {}
    for fact in instances(inside, entry) if entry.op == "coordinate" else ():
        rate = constant_slope(fact.conclusion.args[1], entry) if fact.conclusion.op in ("le", "lt") else 0
        if rate and i not in (end := normal(entry - fact.conclusion.args[1] / rate)).free:
            ends[rate > 0] = end
    return (ends[True], ends[False]) if len(ends) == 2 else None


def loss_bound(context: Context, step: Step, goal: Term) -> Theorem:
    """eta*inner(g, p) <= log(c) plus an error, of the kind that the goal and the givens speak of."""
    options: list[tuple[str, Sequence[Term]]] = []
    if any(part.op == "pow" and part.args[0].op == "coordinate" for part in subterms(goal)):
        options += [("weights_loss_by_variance", (share,)) for share in (number(fmpq(1, 2)), ONE)]
    if not mentions(goal, "maximum") and (ends := _range(context, step.g)):
        options.append(("weights_loss_by_range", ends))
    found = (by_row(context, name, (*step.values, *more), at_effort(0)) for name, more in options)
    return next(filter(None, found), None) or Lemma("weights_loss_by_norm").sure(context, *step.values)


def against(context: Context, step: Step, comparator: Term) -> Theorem | None:
    """What the step does to the divergence from a distribution, or to the logarithm of one coordinate."""
    return Lemma("weights_drift" if comparator.sort == INT else "weights_progress")(context, *step.values, comparator)


class Run(NamedTuple):
    """Steps for `t` from `low` to `high`. `known` is about the one at t; by `always`, no weight ever vanishes."""

    step: Step
    t: Term
    low: Term
    high: Term
    known: list[Theorem]
    always: Theorem


def added_since(context: Context, ancestor: Context) -> list[Theorem]:
    return [] if context is ancestor or not context.parent else [*added_since(context.parent, ancestor), *context.added]


def _at_time(context: Context, fact: Theorem, t: Term) -> tuple[Theorem, Step] | None:
    stated = instances_of(context, fact, [t], TRUE)
    return next(((each, step) for each in stated if (step := as_step(context, each))), None)


def as_run(context: Context, fact: Theorem) -> Run | None:
    lows, highs = range_ends(fact.conclusion)
    if len(lows) != 1 or len(highs) != 1 or highs[0] is DIMENSION:
        return None
    t, inside = within(context, lows[0], highs[0])
    if not (found := _at_time(inside, fact, t)) or normal(substitute(found[1].p, {t: t + 1})) is not found[1].q:
        return None
    stated, step = found
    if not (onward := taken(inside.assume(here := is_inside(step.p)), stated, step)):
        return None
    kept = certainly(onward.quick(is_inside(step.q)))
    each = for_each_index(t, lows[0], highs[0], implies(here, kept.conclusion), under(kept, here))
    claim = in_terms_of(here, t)

    def following(inner: Context, n: Term) -> Theorem | None:
        is_in_range = inner.quick((n >= lows[0]) & (n <= highs[0]))
        return is_in_range and conclude(claim(n + 1), at(each, n), is_in_range, assume(claim(n)))

    always = induct(context, claim, lows[0], normal(highs[0] + 1), at_effort(0), following)
    if not always:
        return None
    start = conclude(here, at(always, t), certainly(inside.quick((t >= lows[0]) & (t <= highs[0] + 1))))
    onward = taken(inside.extend(start), stated, step)
    return onward and Run(step, t, lows[0], highs[0], added_since(onward, context), always)
