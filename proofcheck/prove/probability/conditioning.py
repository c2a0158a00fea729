"""Almost-sure goals, and what is known of the conditional expectations in them."""

from collections.abc import Iterator
from functools import cmp_to_key, partial
from itertools import pairwise, permutations, product

from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import FALSE, TRUE, Term, equal, make, substitute
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.equations import unfold, unfolding
from ..engine.instances import slots
from ..engine.search import QUICK
from ..engine.shapes import atoms, occurrences, whole_subterms
from ..logic.connectives import distinguish
from ..logic.outcomes import W, almost_surely, as_function, outside, pointwise, sure, surely
from .citing import by_variant
from .evaluation import by_working_out, worked_out
from .independence import as_plain_mean
from .integrability import linearised, with_known_factors
from .means import Linear, Mean, mean_in
from .measurability import stated_conditionals
from .reading import at_w, indicator
from .unfolding import unfoldings, with_branches_taken


def _threshold(test: Term, draw: Term) -> Term | None:
    """p, if the test says draw < p or its negation."""
    if test.op not in ("le", "lt") or draw not in atoms(test):
        return None
    slope = expand(test.args[1]).get(((draw, 1),))
    if slope is None or (slope < 0) != (test.op == "lt"):
        return None
    limit = normal(draw - test.args[1] / slope)
    return None if draw in whole_subterms(limit) else limit


def _by_uniform_draw(context: Context, mean: Mean, term: Term, effort: int) -> Linear | None:
    """A term that depends on the next uniform variable only through which of some known thresholds it lies below."""
    if mean.field is None or mean.field.op != "history":
        return None
    index, inner = normal(mean.field.args[0] + 1), pointwise(context)
    draw = normal(make("uniform", index, W))
    limits = list(dict.fromkeys(p for atom in occurrences(term, "if") if (p := _threshold(atom.args[0], draw))))

    def order(p: Term, q: Term) -> int:
        return -1 if inner.prove(p <= q, effort) else 1

    limits.sort(key=cmp_to_key(order))
    tests = [normal(draw < limit) for limit in limits]

    def in_region(first_true: int) -> Term:
        truth = {test: position >= first_true for position, test in enumerate(tests)}
        truth |= {negate(test): not value for test, value in truth.items()}
        return normal(substitute(term, {test: TRUE if value else FALSE for test, value in truth.items()}))

    values = [in_region(region) for region in range(len(tests) + 1)]
    if not tests or not (known := mean.known(context, values[-1])):
        return None
    parts = [mean.constant(values[-1], known)]
    for limit, test, below, above in zip(limits, tests, values, values[1:], strict=False):
        hit, jump = indicator(test), normal(below - above)
        premises = [mean.known(context, limit), surely(context, (limit >= 0) & (limit <= 1), effort)]
        known, finite = mean.known(context, jump), context.quick(mean.finite(hit))
        if not (all(premises) and known and finite):
            return None
        rule = axiom("uniform", index, as_function(limit))
        law = conclude(sure(normal(equal(mean.of(hit), limit))), rule, *filter(None, premises))
        parts.append(mean.scaled(jump, known, Linear(hit, limit, finite, law)))
    stepwise = mean.total(parts)
    ordered = inner.extend(*filter(None, (inner.prove(p <= q, effort) for p, q in pairwise(limits))))
    in_each_region = partial(with_branches_taken, normal(term - stepwise.term))
    same = distinguish(ordered, equal(term, stepwise.term), tests, in_each_region)
    return mean.version(term, almost_surely(context, same), stepwise) if same else None


def _recurs(term: Term, value: Term) -> bool:
    """Whether unfolding has put an earlier cell of some sequence in place of a later one, or cancelled it."""
    before, after = (dict.fromkeys(slots(side)).keys() for side in (term, value))
    return any(gone[0] == other[0] for gone in before - after for other in {*before, *after} - {gone})


def evaluations(context: Context, mean: Mean, term: Term, effort: int) -> Iterator[Theorem]:
    """Equations for the mean of a term."""
    if exact := worked_out(context, mean, term):
        yield exact.equation
    if mean.field is not None and (plain := as_plain_mean(context, term, mean.field)):
        yield plain
    if linear := linearised(context, mean, term):
        yield linear.equation
    known = with_known_factors(context, mean, term) if mean.field else []
    if known and (product := linearised(context, mean, unfold(term, known))):
        yield mean.version(term, almost_surely(context, unfolding(term, known)), product).equation
    if drawn := _by_uniform_draw(context, mean, term, effort):
        yield drawn.equation
        return
    for value, same in unfoldings(context, mean, term):
        drawn = _by_uniform_draw(context, mean, value, effort)
        if part := drawn or (linearised(context, mean, value) if effort or _recurs(term, value) else None):
            yield mean.version(term, almost_surely(context, same), part).equation
        if drawn:
            return


def _conditional_facts(context: Context, formula: Term, effort: int) -> list[Theorem]:
    """About the conditional expectations in the formula, and those in the givens that bear on it."""
    if not (wanted := occurrences(formula, "conditional")):
        return []
    fields, facts = {atom.args[1] for atom in wanted}, list[Theorem]()
    given = (atom for atom in stated_conditionals(context, formula) if atom.args[1] in fields)
    for atom in dict.fromkeys([*wanted, *given]):
        (mean, term), level = mean_in(atom), effort if atom in wanted else 0
        facts += context.remember(("evaluations", atom, level), partial(list, evaluations(context, mean, term, level)))
        if atom in wanted and term.sort != VECTOR and (sign := surely(context, term >= 0, QUICK)):
            facts.append(mean.nonnegative(term, sign))
    return facts


def evidently_sure(context: Context, goal: Term) -> Theorem | None:
    return surely(outside(context), goal.args[0](W), QUICK)


def _descents(context: Context, formula: Term) -> Iterator[Theorem]:
    """The descent lemma, for a smooth function under a conditional mean and at a known point."""
    for fact, atom in product(context.facts("smooth"), occurrences(formula, "conditional")):
        (f, L), (mean, term) = fact.conclusion.args, mean_in(atom)
        points = [x.args[1] for x in (*atoms(term), *atoms(formula)) if x.op == "value" and x.args[0] is f]
        for new, old in permutations(dict.fromkeys(points), 2):
            if mean.known(context, old) and not mean.known(context, new):
                yield from filter(None, [by_variant(context, "descent", mean, f, L, new, old)])


def outcome_by_outcome(context: Context, goal: Term, effort: int) -> Theorem | None:
    context, formula = outside(context), at_w(goal)
    context = context.extend(*_descents(context, formula))
    for level in range(effort + 1):
        if found := by_working_out(context, goal, level):
            return found
        informed = context.extend(*_conditional_facts(context, formula, level))
        found = surely(informed, formula, level) or _by_cases(informed, formula, level)
        if found := found or informed.search.attempt(informed, goal, level):
            return found
    return None


def _by_cases(context: Context, formula: Term, effort: int) -> Theorem | None:
    cases = context.search.cases
    proof = distinguish(pointwise(context), formula, cases, lambda case: case.prove(formula, effort)) if cases else None
    return almost_surely(context, proof) if proof else None
