"""That a point lies in a set: it is a projection, a convex combination of members, or an iterate that never leaves."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.axioms import inner
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import FALSE, ONE, ORIGIN, ZERO, Term, abstract, all_of, equal, make, substitute, total
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import at, conclude, transported
from ..engine.equations import solutions
from ..engine.instances import candidates, conjuncts, instances, instances_of, range_ends, slots
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import fresh, memoised
from ..engine.shapes import is_vector_equation, parts
from ..engine.spelled_out import is_about_all
from ..logic.definitions import opened
from ..logic.induction import induct
from ..logic.ranges import Attempt, throughout

member = partial(make, "member")

MAX_DEPTH = 4  # of equations and combinations, from a point to those that are given to be members
WEIGHT_SECONDS = 0.1
# Each of these says that one argument is in the set that another is: their positions.
_IMPLYING = {"minimizer_on": (1, 2), "convex_minimizer_on": (1, 2), "subgradient_on": (1, 3), "normal_cone": (1, 0)}


def stated_member(fact: Theorem) -> Theorem | None:
    """The membership that a fact is, or has in its definition."""
    formula = fact.conclusion
    if formula.op not in _IMPLYING:
        return fact if formula.op == "member" else None
    return conclude(member(*(formula.args[i] for i in _IMPLYING[formula.op])), opened(fact))


def _evidently(context: Context, goal: Term) -> Theorem | None:
    return context.quick(goal) or budget.within(WEIGHT_SECONDS, lambda: context.prove(goal, 0))


class Mean(NamedTuple):
    """The point share * Sum(weights[t] * points[t], (t, low, high)). The rows take its fields in this order."""

    weights: Term
    points: Term
    low: Term
    high: Term
    share: Term

    def premises(self, context: Context) -> list[Theorem | None]:
        """That it is a convex combination."""
        return [
            throughout(context, lambda s: self.weights(s) >= 0, self.low, self.high, Context.quick),
            context.quick(self.share >= 0),
            context.prove(equal(1, self.share * make("sum", self.weights, self.low, self.high)), 0),
        ]


def as_mean(point: Term) -> Mean | None:
    if [part.op for part in components(point)] != ["sum"]:
        return None
    [(whole, share)] = components(point).items()
    t, (body, low, high) = fresh("t", INT), whole.args
    [(vector, weight)] = components(body(t)).items()
    return Mean(abstract(t, poly.as_term(weight)), abstract(t, vector), low, high, poly.as_term(share))


def _as_combination(context: Context, point: Term, K: Term, depth: int) -> Theorem | None:
    if mean := as_mean(point):
        each = throughout(
            context, lambda s: member(mean.points(s), K), mean.low, mean.high, partial(_member, depth=depth)
        )
        premises, rule = [each, *mean.premises(context)], Lemma("mean_of_members").at(K, *mean)
        return conclude(member(point, K), rule, *filter(None, premises)) if all(premises) else None
    weights = {vector: poly.as_term(coefficient) for vector, coefficient in components(point).items()}
    if (rest := normal(1 - total(*weights.values()))) is not ZERO and context.lookup(normal(member(ORIGIN, K))):
        weights[ORIGIN] = rest
    if not 2 <= len(weights) <= 3:
        return None
    proofs = []
    goals = [*(weight >= 0 for weight in weights.values()), equal(total(*weights.values()), ONE)]
    attempts = [partial(_member, context, member(vector, K), depth) for vector in weights]
    for attempt in (*attempts, *(partial(_evidently, context, goal) for goal in goals)):
        if not (proof := attempt()):
            return None
        proofs.append(proof)
    pairs = [*weights.items(), (next(iter(weights)), ZERO)][:3]
    return LIBRARY.row("combination_of_members").applied([K, *(x for pair in pairs for x in pair)], proofs)


def _cell_index(point: Term) -> Term | None:
    indices = [index for _, index in slots(point)] if point.op == "apply" else []
    return indices[0] if len(indices) == 1 and indices[0].sort == INT else None


@memoised()
def _defined_cells(universal: Term) -> list[tuple[Term, Term, Term | None]]:
    """For each vector that a recurrence defines: the sequence, as a lambda, and the indices from the one before."""
    lows, highs = range_ends(universal)
    t, n, found = fresh("t", INT), fresh("n", INT), []
    claims = parts("and", parts("or", normal(universal.args[0](t)))[-1]) if lows else ()
    for equation in filter(is_vector_equation, claims):
        for cell, _ in solutions(equation)[:1]:
            if (index := _cell_index(cell)) and t not in (lag := normal(index - t)).free:
                cells = abstract(n, normal(substitute(cell, {t: n - lag})))
                found.append((cells, normal(lows[0] + lag - 1), normal(highs[0] + lag) if highs else None))
    return found


def _never_leaves(context: Context, cells: Term, K: Term, start: Term, end: Term | None) -> Theorem | None:
    """That the iterates are members, from the one before the recurrence begins."""

    def claim(n: Term) -> Term:
        return normal(member(cells(n), K))

    if not evident_member(context, claim(start)):
        return None
    return induct(context, claim, start, end, evident_member, lambda inner, n: evident_member(inner, claim(n + 1)))


def _invariants(context: Context, point: Term, K: Term) -> Iterator[Theorem]:
    if not (index := _cell_index(point)):
        return
    begun: set[tuple[Term, Term]] = context.root.remember("invariants under way", set)
    for recurrence in context.facts("forall"):
        for cells, start, end in _defined_cells(recurrence.conclusion):
            if normal(cells(index)) is not point or (cells, K) in begun:
                continue
            first = context
            while first.parent and recurrence.conclusion in first.parent.known:
                first = first.parent
            begun.add((cells, K))
            try:
                always = first.remember((cells, K, start), partial(_never_leaves, first, cells, K, start, end))
            finally:
                begun.remove((cells, K))
            if always:
                yield from instances_of(context, always, candidates(always.conclusion, slots(point)), point)


@memoised()
def _admits(universal: Term, K: Term) -> bool:
    """Whether it says that the vectors that meet some conditions are members."""
    v = fresh("v", VECTOR)
    body = normal(universal.args[0](v)) if is_about_all(universal) else FALSE
    return any(member(v, K) in parts("or", part) for part in parts("and", body))


def _described(context: Context, goal: Term, attempt: Attempt) -> Iterator[Theorem | None]:
    for fact in (fact for fact in context.facts("forall") if _admits(fact.conclusion, goal.args[1])):
        for rule in conjuncts(at(fact, goal.args[0])):
            if goal in (options := parts("or", rule.conclusion)):
                conditions = normal(all_of(*(~option for option in options if option is not goal)))
                met = attempt(context, conditions)
                yield met and conclude(goal, rule, met)


def _derived(context: Context, point: Term, K: Term, depth: int) -> Theorem | None:
    goal = member(point, K)
    if point.op == "project" and point.args[0] is K:
        return Lemma("projection_is_member")(context, *point.args)
    if point.op == "prox_on" and point.args[3] is K:
        return Lemma("prox_is_member")(context, *point.args)
    if point.op == "expectation":
        return Lemma("mean_is_member")(context, K, point.args[0])
    stated = [*context.facts("eq", *_IMPLYING), *instances(context, goal)]
    if found := next((x for x in map(stated_member, stated) if x and x.conclusion is goal), None):
        return found
    if not depth:
        return None
    if found := next(filter(None, _described(context, goal, Context.quick)), None):
        return found
    if point.op in ("add", "mul", "sum"):
        return _as_combination(context, point, K, depth - 1)
    for equation in (fact for fact in stated if is_vector_equation(fact.conclusion)):
        for atom, value in solutions(equation.conclusion):
            is_defined = atom is point and (atom.op == "variable" or atom is solutions(equation.conclusion)[0][0])
            if is_defined and (proof := _member(context, member(value, K), depth - 1)):
                return transported(goal, atom, value, equation, proof)
    return next((fact for fact in _invariants(context, point, K) if fact.conclusion is goal), None)


def _member(context: Context, goal: Term, depth: int) -> Theorem | None:
    budget.check(20)
    point, K = goal.args
    if found := context.lookup(member(point, K)):
        return found
    found = context.remember(("member", point, K, depth), lambda: _derived(context, point, K, depth))
    return found and context.keep(found)


def evident_member(context: Context, goal: Term) -> Theorem | None:
    return _member(context, goal, MAX_DEPTH)


def by_distance(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A point is a member if it meets the conditions of a given, or is no farther than zero from its projection."""
    if goal.op != "member":
        return None
    if found := next(filter(None, _described(context, goal, partial(Context.prove, effort=effort))), None):
        return found
    u, K = goal.args
    gap = u - make("project", K, u)
    near = context.prove(inner(gap, gap) <= 0, effort)
    return near and conclude(goal, Lemma("member_at_no_distance").at(K, u), near)
