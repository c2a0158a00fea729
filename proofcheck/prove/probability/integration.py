"""Comparisons of means, by finding a pointwise inequality and integrating it."""

from collections.abc import Iterator, Sequence
from functools import partial

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, MATRIX, VECTOR
from ...kernel.terms import EVENTS, ONE, ZERO, Term, equal, make
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, conclude
from ..engine.rows import Lemma
from ..engine.scope import function
from ..engine.search import QUICK
from ..engine.shapes import atoms, comparison, mentions, occurrences, relation
from ..logic.outcomes import (
    W,
    as_function,
    at_outcome,
    integrated,
    is_random,
    is_single_step,
    outside,
    pointwise,
    sure,
    surely,
)
from .envelopes import finite_integrands
from .integrability import linearised
from .means import PLAIN, Linear, Mean, mean_in
from .measurability import stated_conditionals
from .reading import at_w
from .sums import mean_of_sum
from .unfolding import unfoldings

SPLITTING_SECONDS = 0.6  # for showing that each monomial of one integrand has a finite mean


def _of_value(kind: str, linear: Linear, fact: Theorem) -> Theorem:
    """That the value of a mean compares with zero as the theorem says that the mean itself does."""
    compared = combine(relation(kind, linear.value), at_outcome(fact), at_outcome(linear.equation))
    return integrated(compared, fact, linear.equation)


def integral_of(linear: Linear, sign: Theorem) -> Theorem:
    """That the value of a plain mean is nonnegative, as its term is almost surely."""
    return _of_value("le", linear, PLAIN.nonnegative(linear.term, sign))


def sign_facts(context: Context, atom: Term) -> list[Theorem]:
    outer = outside(context)
    return outer.remember(("mean's sign", atom), lambda: list(_sign_facts(outer, atom)))


def _sign_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    term = mean_in(atom)[1]
    for signed in (term, normal(-term)) if atom.sort not in (VECTOR, MATRIX) else ():
        if weak := surely(context, signed >= 0, QUICK):
            strong = surely(context, signed > 0, QUICK)
            finite = context.quick(PLAIN.finite(signed)) if strong or signed is not term else None
            if strong and finite:
                yield conclude(PLAIN.of(signed) > 0, Lemma("positive_mean").at(as_function(signed)), finite, strong)
            else:
                yield PLAIN.nonnegative(signed, weak)
            if signed is not term and finite:
                yield PLAIN.scaled(-ONE, TRIVIAL, PLAIN.itself(signed, finite)).equation
            return


def linearity_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """Each expectation in terms of those of its monomials, and so on for the expectations within these."""
    means = [atom for atom in present if atom.op == "expectation"]
    for atom in means:
        outer = outside(context)
        for fact in outer.remember(("linearised", atom), partial(_equations, outer, atom)):
            means += [other for other in occurrences(fact.conclusion, "expectation") if other not in means]
            yield fact


def _equations(context: Context, atom: Term) -> list[Theorem]:
    term = mean_in(atom)[1]
    if term.op == "conditional" and (finite := context.quick(PLAIN.finite(inner := mean_in(term)[1]))):
        return [conclude(equal(atom, PLAIN.of(inner)), axiom("tower", *term.args[:2]), finite)]
    for other, finite in finite_integrands(context, PLAIN, term):
        rest = _beside(term, other) if other is not term else None
        if rest and (linear := linearised(context, PLAIN, rest)):
            return [PLAIN.added(PLAIN.itself(other, finite), linear).equation]
    linear = budget.within(SPLITTING_SECONDS, lambda: linearised(context, PLAIN, term))
    return [linear.equation] if linear else []


def _beside(term: Term, part: Term) -> Term | None:
    """term - part, if the part is several of the term's own monomials, which need not have finite means alone."""
    whole, some = expand(term), expand(part)
    return normal(term - part) if len(some) > 1 and some.items() <= whole.items() else None


def mean_behind(atom: Term) -> Mean | None:
    """For a mean, a sum of means, or the inner product of one mean with something else, which mean it is."""
    if atom.op == "inner":
        means = [mean for arg in atom.args if (mean := mean_behind(arg))]
        return means[0] if len(means) == 1 else None
    if atom.op == "sum":
        atom = atom.args[0].args[0]
    if atom.op == "expectation":
        return PLAIN
    return Mean(atom.args[1]) if atom.op == "conditional" and not atom.args[1].loose else None


def _as_mean(context: Context, mean: Mean, atom: Term) -> Linear | None:
    if atom.op == "inner":
        fixed, inside = atom.args[::-1] if mean_behind(atom.args[0]) else atom.args
        known = mean.known(context, fixed)
        part = _as_mean(context, mean, inside) if known else None
        return mean.scaled(fixed, known, part) if known and part else None
    if atom.op == "sum":
        cells = function(INT, lambda t: mean_in(normal(atom.args[0](t)))[1])
        return mean_of_sum(context, mean, make("sum", cells, *atom.args[1:]))
    finite = context.quick(mean.finite(integrand := mean_in(atom)[1]))
    return mean.itself(integrand, finite) if finite else None


def as_one_mean(context: Context, mean: Mean, term: Term) -> Linear | None:
    """The term, which is linear in means with known coefficients, as the mean of one variable."""
    parts = []
    for monomial, coefficient in (expand(term) or {(): fmpq(0)}).items():
        means = [base for base, _ in monomial if mean_behind(base) == mean]
        rest = tuple((base, n - (base in means[:1])) for base, n in monomial if n > 1 or base not in means[:1])
        factor = monomial_term(rest, coefficient)
        if not (known := mean.known(context, factor)):
            return None
        if not means:
            parts.append(mean.constant(factor, known))
        elif part := _as_mean(context, mean, means[0]):
            parts.append(mean.scaled(factor, known, part))
        else:
            return None
    return mean.total(parts)


def _fields(context: Context, term: Term) -> list[Term]:
    """The fields on which the givens condition what the term mentions, and the pasts of its uniform variables."""
    forms = [term, *(value for value, _ in unfoldings(context, PLAIN, term))]
    given = [atom.args[1] for atom in stated_conditionals(context, term)]
    draws = [draw.args[0] for form in forms for draw in occurrences(form, "uniform")]
    fields = list(dict.fromkeys([*given, *(normal(make("history", index - 1)) for index in draws)]))[:3]
    return sorted(fields, key=_lag)


def _lag(field: Term) -> fmpq:
    """For F[t - 2] it is 2. The latest field is the likeliest to help."""
    index = field.args[-1] if field.args else ZERO
    return -expand(index).get((), fmpq(0)) if index.sort == INT else fmpq(0)


def _compared_with_zero(context: Context, mean: Mean, kind: str, term: Term, pointwise_fact: Theorem) -> Theorem:
    """That the mean of a term is nonnegative ("le") or zero ("eq"), as the term is almost surely."""
    if kind == "le":
        return mean.nonnegative(term, pointwise_fact)
    return mean.version(term, pointwise_fact, mean.constant(ZERO, mean.known(context, ZERO) or TRIVIAL)).equation


def _by_tower(context: Context, kind: str, linear: Linear, effort: int) -> Theorem | None:
    """Compare the mean of a term with zero, through its mean given some field."""
    term = linear.term
    for mean in map(Mean, _fields(context, term)):
        if mean.known(context, term):
            continue
        tower, given = axiom("tower", as_function(term), mean.field or EVENTS), mean.of(term)
        informed = context.extend(conclude(mean.finite(term), tower, linear.finite))
        if fact := informed.prove(sure(normal(relation(kind, given))), effort):
            same = conclude(equal(PLAIN.of(given), PLAIN.of(term)), tower, linear.finite)
            return combine(relation(kind, PLAIN.of(term)), same, _compared_with_zero(context, PLAIN, kind, given, fact))
    return None


def _has_mean_inside(goal: Term) -> bool:
    """Under a root, say. Such a mean stays in the pointwise inequality as a constant, and that rarely holds."""
    return any(mentions(atom, "expectation") and not mean_behind(atom) for atom in atoms(goal))


def _has_only_sums_of_means(goal: Term) -> bool:
    """Those are mostly compared term by term."""
    return all(atom.op == "sum" for atom in atoms(at_w(goal)) if mean_behind(atom))


def _is_unlikely(goal: Term) -> bool:
    return _has_mean_inside(goal) or _has_only_sums_of_means(goal)


def integrate_first(context: Context, goal: Term, effort: int) -> Theorem | None:
    return None if _is_unlikely(goal) else integrate(context, goal, effort)


def integrate_later(context: Context, goal: Term, effort: int) -> Theorem | None:
    return integrate(context, goal, effort) if _is_unlikely(goal) else None


def integrate(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A goal that is linear in means, conditional or not, as the mean of a variable that is nonnegative or zero."""
    formula = at_w(goal)
    kind, p = comparison(formula) or ("", {})
    if kind not in ("le", "eq") or (formula is goal and W in goal.free):
        return None
    if kind == "le" and is_single_step(context, goal):
        return None  # `by_multipliers` starts with the same inequality
    means = [mean for atom in atoms(formula) if (mean := mean_behind(atom)) and (mean == PLAIN) == (formula is goal)]
    context = outside(context)
    stated_sums = (x for fact in pointwise(context).facts("le", "eq") for x in occurrences(fact.conclusion, "sum"))
    if _has_only_sums_of_means(goal) and not any(map(is_random, stated_sums)):
        return None
    for mean in dict.fromkeys(means):
        if not (linear := as_one_mean(context, mean, as_term(p))):
            continue
        fact = _by_tower(context, kind, linear, effort) if mean == PLAIN else None
        if not fact and (below := context.prove(sure(normal(relation(kind, linear.term))), effort)):
            fact = _compared_with_zero(context, mean, kind, linear.term, below)
        if fact:
            return conclude(goal, _of_value(kind, linear, fact))
    return None
