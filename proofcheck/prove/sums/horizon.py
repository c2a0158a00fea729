"""A comparison by induction on its horizon, strengthened where it is not inductive as it stands."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import FOLDS, INT
from ...kernel.terms import ONE, Term, all_of, ordered, substitute, subterms
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import by_cases
from ..engine.equations import refold, unfold, unfold_theorem
from ..engine.instances import approach, instances
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, comparison, constant, occurrences
from ..logic.connectives import distinguish
from ..logic.induction import from_some_start, strongly_up_to, up_to
from ..logic.ranges import Attempt, Body
from .attempts import directly, isolated_sums, within_reach
from .polynomials import Reduction, by_factors, eliminating, is_nested, kind_and_gap, part_without, subtracting
from .recurrences import recursive_cells, recursive_means
from .strengthening import rates, strengthened
from .unrolling import stepped_sizes, unrolled

MAX_GIVENS = 2  # that are chained in one step
MAX_CELLS = 3  # on which they are tried


class Attempts(NamedTuple):
    """How the subgoals of an induction are proved."""

    effort: int
    subgoal: Attempt


def horizons(context: Context, goal: Term) -> list[Term]:
    """The integer variables that end a range, index a recursive sequence, or are exponents."""
    ends = [end for atom in occurrences(goal, "sum", "product") for end in atom.args[1:]]
    ends += [cell.position for cell in recursive_cells(context, goal)]
    ends += recursive_means(context, goal)
    ends += [atom.args[1] for atom in occurrences(goal, "pow") if atom.args[1].sort == INT]
    return list(dict.fromkeys(name for end in ends[::-1] for name in ordered(end.free) if name.sort == INT))


def _after(first: Reduction, fact: Theorem, second: Reduction | None) -> Reduction | None:
    if second is None:
        return None

    def back(proof: Theorem, known: Theorem) -> Theorem | None:
        stepped = second.back(proof, known)
        return stepped and first.back(stepped, fact)

    return Reduction(second.goal, back)


def _without_hypothesis(context: Context, goal: Term, hypothesis: Term, n: Term) -> Iterator[Reduction | None]:
    """The goal less such multiples of the hypothesis as cancel something."""
    shared = [atom for atom in atoms(hypothesis) if n in atom.free and atom is not n and atom.op != "inv"]
    for atom in sorted(shared, key=lambda atom: (atom.op not in (*FOLDS, "apply"), -atom.depth)):
        yield eliminating(context, goal, hypothesis, atom)


def _through_givens(context: Context, goal: Term, hypothesis: Term, n: Term, depth: int) -> Iterator[Reduction | None]:
    """The same, after the givens have cancelled up to so many cells that the hypothesis does not have."""
    yield from _without_hypothesis(context, goal, hypothesis, n)
    cells = (atom for atom in atoms(goal) if atom.op in ("apply", "expectation"))
    new = [atom for atom in cells if n in atom.free and atom not in atoms(hypothesis)]
    for cell in new[:MAX_CELLS] if depth else ():
        for fact in dict.fromkeys([*context.by_atom.get(cell, ()), *instances(context, cell)]):
            linking = sum(n in atom.free for atom in atoms(fact.conclusion)) > 1 or depth < MAX_GIVENS
            if linking and (stepped := eliminating(context, goal, fact.conclusion, cell)):
                for reduction in _through_givens(context, stepped.goal, hypothesis, n, depth - 1):
                    yield _after(stepped, fact, reduction)


def _residuals(context: Context, goal: Term, hypothesis: Term, n: Term) -> Iterator[Reduction | None]:
    """Goals from which, with the hypothesis, this one follows."""
    if comparison(goal) and comparison(hypothesis):
        yield from _through_givens(context, goal, hypothesis, n, MAX_GIVENS)
        for rate in (ONE, *rates(context, goal)):
            yield subtracting(context, goal, hypothesis, ONE, rate)


def _is_exhaustive(context: Context, goal: Term, hypothesis: Term) -> bool:
    """Whether the hypothesis is all that is known of a sum, so that the residual without that sum has to hold."""
    return any(eliminating(context, goal, hypothesis, atom) for atom in isolated_sums(context, hypothesis))


def step(context: Context, claim: Body, n: Term, attempts: Attempts) -> Theorem | None:
    """The claim at n + 1, in a context that assumes it at n."""
    goal, hypothesis = normal(claim(n + 1)), normal(claim(n))
    before = context.parent if context.parent and hypothesis not in context.parent.known else context
    known = unrolled(before, goal, n)
    known += stepped_sizes(before, unfold(goal, known), hypothesis)
    target = unfold(goal, known)
    givens = [fact for cell in occurrences(target, "apply") if n in cell.free for fact in instances(before, cell)]
    rewritten = [unfold_theorem(fact, known) for fact in givens if occurrences(fact.conclusion, "sum", "product")]
    before, context = before.extend(*rewritten), context.extend(*rewritten)
    options = (reduction for reduction in _residuals(before, target, hypothesis, n) if reduction)
    residuals = {reduction.goal: reduction for reduction in options if plausible(before, reduction.goal)}
    ranked = sorted(residuals, key=lambda residual: (not within_reach(before, residual), _clutter(residual, n)))
    # Of a recursive cell that stays in the residual, the hypothesis may still have something to say.
    recursive = {cell.term for cell in recursive_cells(context, hypothesis)}
    held = {cell for cell in atoms(hypothesis) if cell in recursive and n in cell.free}
    entangled = any(goal.op == "eq" or is_nested(ranked[0], cell) for cell in subterms(*ranked[:1]) if cell in held)
    proof = directly(attempts.effort)(context, target) if entangled else None
    for residual in ranked[: 1 + min(attempts.effort, 1)]:
        reachable = within_reach(before, residual)
        if proof or not (attempts.effort or reachable):
            break
        attempt = directly(attempts.effort) if reachable else attempts.subgoal
        if found := by_factors(before, residual) or attempt(before, residual):
            proof = residuals[residual].back(found, assume(hypothesis))
    if not proof and not _is_exhaustive(before, target, hypothesis) and (attempts.effort or not ranked):
        proof = directly(attempts.effort)(context, target)
    return proof and refold(goal, known, proof)


def _clutter(residual: Term, n: Term) -> tuple[int, int]:
    growing = [part for part in occurrences(residual, "sum", "product", "pow") if n in part.args[-1].free]
    return len(growing), len(atoms(residual))


def _from(context: Context, goal: Term, name: Term, start: Term, attempts: Attempts, plain: bool) -> Theorem | None:
    def as_it_stands(n: Term) -> Term:
        return substitute(goal, {name: n})

    def induction(claim: Body, first: Term) -> Theorem | None:
        return up_to(context, claim, first, name, attempts.subgoal, lambda inner, n: step(inner, claim, n, attempts))

    if plain:
        return induction(as_it_stands, start)
    for claim, first in strengthened(context, goal, name, start):
        if (proof := induction(claim, first)) and (found := _weakened(context, goal, proof, attempts)):
            return found
    return _unless_evident(context, goal, name, start, attempts) or _strongly(context, goal, name, attempts)


def _strongly(context: Context, goal: Term, name: Term, attempts: Attempts) -> Theorem | None:
    """For a cell whose recurrence looks further back than one index."""
    for _, _, index, recurrence in recursive_cells(context, goal):
        offset = normal(index - name)
        if recurrence.defined_from is not normal(recurrence.first + 1) and name not in offset.free:
            start, regular = normal(recurrence.first - offset), normal(recurrence.defined_from - offset)
            one_case = partial(_early_or_late, start, regular, attempts.effort)
            return strongly_up_to(context, lambda n: substitute(goal, {name: n}), start, name, one_case)
    return None


def _early_or_late(start: Term, regular: Term, effort: int, context: Context, k: Term, goal: Term) -> Theorem | None:
    """One case of a strong induction: among the starting values, or after them."""
    count = constant(regular - start)
    cases = [k < regular] if count is None else [k <= start + j for j in range(int(count))]

    def one_case(inner: Context) -> Theorem | None:
        recurrence = instances(inner, goal)
        approach(inner, all_of(*(fact.conclusion for fact in recurrence)))
        earlier = [known for fact in recurrence for known in instances(inner, fact.conclusion)]
        return directly(effort)(inner.extend(*recurrence, *earlier), goal)

    return distinguish(context, goal, cases, one_case)


def _unless_evident(context: Context, goal: Term, name: Term, start: Term, attempts: Attempts) -> Theorem | None:
    """Where the part of the goal without the horizon settles it if nonnegative, assume that it is not."""
    kind, p = kind_and_gap(goal)
    fixed = part_without(p, {name})
    case = normal(fixed >= 0)
    if kind != "le" or not any(recursive_cells(context, goal)) or not (rest := context.quick(p - fixed >= 0)):
        return None
    if plausible(context, case) or plausible(context, ~case):
        return None
    harder = _from(context.assume(~case), goal, name, start, attempts, plain=False)
    return harder and by_cases(goal, [(case, combine(goal, rest, assume(case))), (~case, harder)])


def _weakened(context: Context, goal: Term, stronger: Theorem, attempts: Attempts) -> Theorem | None:
    for atom in sorted(atoms(goal), key=lambda atom: (atom.op not in ("sum", "product"), -atom.depth)):
        reduction = eliminating(context, goal, stronger.conclusion, atom)
        if reduction and (proof := directly(attempts.effort)(context, reduction.goal)):
            return reduction.back(proof, stronger)
    return directly(attempts.effort)(context.extend(stronger), goal)


def on_horizon(context: Context, goal: Term, name: Term, attempts: Attempts, plain: bool) -> Theorem | None:
    """The goal by induction on `name`: as it stands if `plain`, else strengthened."""
    return from_some_start(
        context, goal, name, attempts.effort, lambda inner, start: _from(inner, goal, name, start, attempts, plain)
    )
