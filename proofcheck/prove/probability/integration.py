"""Comparisons of means, by finding a pointwise inequality and integrating it."""

from collections.abc import Iterator

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import OUTCOME, REAL, VECTOR
from ...kernel.terms import EVENTS, FALSE, ONE, ZERO, Term, equal, make
from ..context import Context
from ..derive import TRIVIAL, axiom, by_contradiction, conclude, lemma, under
from ..instances import instances
from ..operations import linearly
from ..search import QUICK
from ..shapes import atoms, comparison, occurrences, relation
from .conditioning import unfoldings
from .integrability import linearised
from .means import PLAIN, Linear, Mean, mean_in
from .outcomes import W, as_function, at_outcome, integrated, outside, pointwise, sure, surely


@lemma((OUTCOME, REAL))
def _positive_mean(variable: Term) -> Theorem:
    x = variable(W)
    finite, positive, denial = assume(PLAIN.finite(x)), assume(sure(normal(x > 0))), assume(PLAIN.of(x) <= 0)
    nonnegative = integrated(linearly(x >= 0, at_outcome(positive)), positive)
    zero = conclude(sure(normal(equal(x, 0))), axiom("mean_zero", variable), finite, nonnegative, denial)
    absurd = integrated(linearly(FALSE, at_outcome(positive), at_outcome(zero)), positive, zero)
    return under(by_contradiction(PLAIN.of(x) > 0, absurd), finite.conclusion, positive.conclusion)


def of_value(kind: str, linear: Linear, fact: Theorem) -> Theorem:
    """That the value of a mean compares with zero as the theorem says that the mean itself does."""
    compared = linearly(relation(kind, linear.value), at_outcome(fact), at_outcome(linear.equation))
    return integrated(compared, fact, linear.equation)


def sign_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    context, term = outside(context), mean_in(atom)[1]
    for signed in (term, -term) if atom.sort != VECTOR else ():
        if weak := surely(context, signed >= 0, QUICK):
            finite = context.quick(PLAIN.finite(signed))
            if finite and (strong := surely(context, signed > 0, QUICK)):
                fact = conclude(PLAIN.of(signed) > 0, _positive_mean(as_function(signed)), finite, strong)
            else:
                fact = PLAIN.nonnegative(signed, weak)
            yield fact
            if signed is not term and finite:
                yield PLAIN.scaled(-ONE, finite, PLAIN.itself(normal(signed), finite)).equation
            return


def linearity_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    context, term = outside(context), mean_in(atom)[1]
    if linear := context.remember(("linearised", atom), lambda: linearised(context, PLAIN, term)):
        yield linear.equation
    if term.op == "conditional" and (finite := context.quick(PLAIN.finite(inner := mean_in(term)[1]))):
        yield conclude(equal(atom, PLAIN.of(inner)), axiom("tower", *term.args[:2]), finite)


def _as_one_mean(context: Context, mean: Mean, term: Term) -> Linear | None:
    """The term, which is linear in means with known coefficients, as the mean of one variable."""
    parts = []
    for monomial, coefficient in expand(term).items():
        means = [base for base, _ in monomial if base.op in ("expectation", "conditional") and mean_in(base)[0] == mean]
        rest = tuple((base, n - (base in means[:1])) for base, n in monomial if n > 1 or base not in means[:1])
        factor = monomial_term(rest, coefficient)
        if not (known := mean.known(context, factor)):
            return None
        if not means:
            parts.append(mean.constant(factor, known))
            continue
        integrand = mean_in(means[0])[1]
        if not (finite := context.quick(mean.finite(integrand))):
            return None
        parts.append(mean.scaled(factor, known, mean.itself(integrand, finite)))
    return mean.total(parts)


def _fields(context: Context, term: Term) -> list[Term]:
    """The fields on which the givens condition what the term mentions, and the pasts of its uniform variables."""
    inner = pointwise(context)
    forms = [term, *(value for value, _ in unfoldings(context, PLAIN, term))]
    stated = [fact.conclusion for fact in (*inner.facts("le", "lt", "eq"), *instances(inner, term))]
    given = [atom.args[1] for formula in stated for atom in occurrences(formula, "conditional")]
    draws = [draw.args[0] for form in forms for draw in occurrences(form, "uniform")]
    return list(dict.fromkeys([*given, *(normal(make("history", index - 1)) for index in draws)]))[:3]


def _compared_with_zero(mean: Mean, kind: str, term: Term, pointwise_fact: Theorem, context: Context) -> Theorem:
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
            return linearly(
                relation(kind, PLAIN.of(term)), same, _compared_with_zero(PLAIN, kind, given, fact, context)
            )
    return None


def integrate(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A goal that is linear in means, conditional or not, as the mean of a variable that is nonnegative or zero."""
    formula = normal(goal.args[0](W)) if goal.op == "almost_surely" else goal
    kind, p = comparison(formula) or ("", {})
    if kind not in ("le", "eq") or (formula is goal and W in goal.free):
        return None
    wanted = "expectation" if formula is goal else "conditional"
    context = outside(context)
    for mean in dict.fromkeys(mean_in(atom)[0] for atom in atoms(formula) if atom.op == wanted):
        if not (linear := _as_one_mean(context, mean, as_term(p))):
            continue
        fact = _by_tower(context, kind, linear, effort) if mean == PLAIN else None
        if not fact and (below := context.prove(sure(normal(relation(kind, linear.term))), effort)):
            fact = _compared_with_zero(mean, kind, linear.term, below, context)
        if fact:
            return conclude(goal, of_value(kind, linear, fact))
    return None
