"""Inequalities between elementary functions. Samples say which subgoals are true; the rest is trying them in order."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, deduce
from ...kernel.terms import FALSE, Term, equal, make, ordered
from ..engine import budget
from ..engine.combination import combine
from ..engine.derive import under
from ..engine.equations import unfolding
from ..engine.linear import linear
from ..engine.shapes import atoms, comparison, occurrences, whole_subterms
from ..engine.signs import sign
from ..engine.splitting import both_ways, each_part
from . import hypotheses, substitutions
from .bisection import by_bisection
from .canonical import is_transcendental, needing_signs, rewriting
from .constants import closed_formula
from .forms import Factored, Form, logarithms, quotients, squares
from .fractions import cleared
from .monotone import Move, Slice
from .pieces import PIECEWISE, by_pieces, pieces_of, renamed
from .region import Attempt, Region, is_linear

MAX_DEPTH = 36  # of open goals
FEW_PARTS, MANY_PARTS = 120, (500, 3_000, 20_000, 100_000)  # of a box: at first, and as a last resort at each effort
ALGEBRA_SECONDS = (0.15, 0.25, 0.6, 2.0)
MAX_MOVES = (2, 3, 4, 6)  # ways to differentiate that are tried on one goal, at each effort
FEW_VARIABLES = 3


def _is_algebraic(term: Term) -> bool:
    return not any(part.free and is_transcendental(part) for part in whole_subterms(term))


def _by_algebra(region: Region, goal: Term, effort: int) -> Theorem | None:
    return budget.within(ALGEBRA_SECONDS[region.workspace.effort], lambda: region.context.prove(goal, effort))


def _settle_domain(region: Region, term: Term) -> None:
    """Learn the signs of the denominators and of the arguments that need one, so that the laws apply."""
    for atom in needing_signs(term):
        inner = atom.args[0]
        if (known := sign(region.context, inner)) and known.kind == "lt":
            continue
        if direction := region.direction(inner) if atom.op == "inv" else 1:
            proof = region.prove(direction * inner > 0) or (region.prove(inner >= 0) if atom.op == "pow" else None)
            if proof:
                region.learn(proof)


def _by_pieces(region: Region, goal: Term, atom: Term) -> Theorem | None:
    """Replace abs, min or max by the value that it has throughout, or by both, or by each in its own case."""
    both = pieces_of(atom)
    chosen = [piece for piece in both if region.plausible(piece.gap >= 0)][:1]
    forms = (renamed(goal, {atom: value}) for _, value in both)
    if not chosen and not all(region.plausible(form) and region.is_defined(form.args[1]) for form in forms):
        return region.by_cases(goal, both[0].gap >= 0)
    return by_pieces(region.workspace.root, goal, atom, chosen or both, region.prove)


def _moves_in(region: Region, goal: Term, core: Form | None, name: Term) -> Iterator[Move]:
    forms = [Form(goal.args[1], lambda proof: proof)]
    forms += [core, *quotients(region, core, goal.op, name)] if core else []
    for form in {form.term: form for form in reversed(forms) if name in form.term.free}.values():
        budget.check(500)
        if move := Slice(region, goal, form, name).best_move():
            yield move


def _moves(region: Region, goal: Term, core: Form | None) -> Iterator[Attempt]:
    """The easiest first. Of many variables, one is taken at a time, starting with those that no box can hold."""
    names = sorted(ordered(goal.free), key=lambda name: len({bound.side for bound in region.bounds(name)}))
    for group in [names] if len(names) <= FEW_VARIABLES else [[name] for name in names]:
        found = [move for name in group for move in _moves_in(region, goal, core, name)]
        yield from (attempt for _, attempt in sorted(found, key=lambda move: move[0]))


def _inequality(region: Region, goal: Term) -> Iterator[Attempt]:
    """The attempts at an inequality that holds at every sample. After a step that loses nothing, there is no other."""
    workspace = region.workspace
    if goal.op == "le" and region.vanishes(goal.args[1]):
        yield lambda: (same := _identity(region, goal.args[1])) and linear(goal, [same])
    if narrower := hypotheses.narrowed(region, goal):
        yield narrower
        return
    pieces = occurrences(goal, *PIECEWISE)  # Taylor forms do not cross their kinks
    yield partial(
        by_bisection, region, goal, FEW_PARTS if pieces or len(goal.free) > 2 else MANY_PARTS[workspace.effort]
    )
    if pieces:
        yield partial(_by_pieces, region, goal, pieces[0])
        yield partial(by_bisection, region, goal, MANY_PARTS[workspace.effort])
        return
    _settle_domain(region, goal)
    if (case := hypotheses.boundary_case(region, goal)) is not None:
        yield partial(region.by_cases, goal, case)
        return
    factored = Factored(region, goal)
    core = factored.core
    if not core or not core.term.free or core.term.free < goal.free:
        yield factored.by_factors
    if not goal.free:
        return
    simplest = core.term if core else goal.args[1]
    if all(atom.op == "variable" for atom in atoms(simplest)) and len(region.names) > 1:
        yield factored.by_factors if simplest is not goal.args[1] else partial(_by_algebra, region, goal, 0)
    if is_linear(goal):
        yield from hypotheses.contrapositions(region, goal)
        yield partial(_by_algebra, region, goal, min(workspace.effort, 1))
        if len(goal.free | region.names) == 1:
            return
    yield from substitutions.without_floor(region, goal)
    yield from _by_analysis(region, goal, core)
    if core and normal(make(goal.op, 0, core.term)) is not goal:
        yield factored.by_factors
    else:
        yield from _last_resorts(region, goal)


def _by_analysis(region: Region, goal: Term, core: Form | None) -> Iterator[Attempt]:
    """Derivatives, logarithms and squares, each where it is most likely to help."""
    workspace = region.workspace
    best = islice(_moves(region, goal, core), MAX_MOVES[workspace.effort])
    moves = (partial(workspace.sparingly, move) for move in best)
    logs = logarithms(region, goal, core, promising=True) if core else iter(())
    squarings = squares(region, goal.op, core) if core else iter(())
    ends = (atom for name in ordered(goal.free) for bound in region.bounds(name) for atom in atoms(bound.end))
    if any(atom.free and atom.op not in ("variable", "inv") for atom in ends):
        yield from chain(logs, islice(moves, 1))  # a change of variables would tangle such a bound
    yield from chain(substitutions.fewer_variables(region, goal), logs)
    if any(occurrences(atom.args[0], "sin", "cos") for atom in occurrences(goal, "sin", "cos", "exp", "log")):
        yield from substitutions.without_waves(region, goal)
    if core and not _is_algebraic(core.term):
        yield from islice(moves, 1)
    yield from chain(squarings, moves, logarithms(region, goal, core, promising=False) if core else ())


def _last_resorts(region: Region, goal: Term) -> Iterator[Attempt]:
    workspace = region.workspace
    yield from substitutions.without_waves(region, goal)
    yield from (partial(workspace.once, "reciprocal", attempt) for attempt in substitutions.reciprocals(region, goal))
    yield partial(_by_algebra, region, goal, min(workspace.effort, 1 + _is_algebraic(goal)))
    yield from hypotheses.contrapositions(region, goal)
    yield partial(by_bisection, region, goal, MANY_PARTS[workspace.effort])


def _without_samples(region: Region, goal: Term) -> Iterator[Attempt]:
    """The attempts in a region that is empty or thin."""
    yield partial(by_bisection, region, goal, FEW_PARTS)
    yield partial(_by_algebra, region, goal, 0)
    if goal is not FALSE and len(wider := [f for f in region.facts if f.conclusion.op != "eq"]) < len(region.facts):
        yield partial(region.workspace.prove, wider, goal)
    yield from hypotheses.contrapositions(region, goal)
    if goal is not FALSE:
        yield lambda: (absurdity := region.prove(FALSE)) and deduce(goal, [absurdity])
    yield partial(by_bisection, region, goal, MANY_PARTS[region.workspace.effort])


def _disjunction(region: Region, goal: Term) -> Iterator[Attempt]:
    def attempt(part: Term, others: list[Term]) -> Theorem | None:
        proof = region.assuming(others, part)
        return proof and deduce(goal, [under(proof, *others)])

    yield from (partial(attempt, part, []) for part in goal.args if region.plausible(part))
    last = max(goal.args, key=lambda part: len(whole_subterms(part)))
    yield partial(attempt, last, [negate(part) for part in goal.args if part is not last])


def _identity(region: Region, gap: Term) -> Theorem | None:
    _settle_domain(region, gap)
    canonical, steps = rewriting(region.context, gap)
    remainder, _, reasons = cleared(region.context, canonical)
    return None if remainder else combine(equal(gap, 0), unfolding(gap, steps), *reasons)


def _disequation(region: Region, goal: Term) -> Iterator[Attempt]:
    gap = goal.args[0].args[0]
    yield partial(by_bisection, region, goal, FEW_PARTS)
    if direction := region.direction(gap):
        yield lambda: (strict := region.prove(direction * gap > 0)) and linear(goal, [strict])


def _attempts(region: Region, goal: Term) -> Iterator[Attempt]:
    if eliminations := list(islice(hypotheses.eliminations(region, goal), 2)):
        yield from eliminations
    elif region.points(goal) and not region.plausible(goal):
        return
    elif goal.op == "and":
        yield partial(each_part, goal, region.prove)
    elif choices := [fact for fact in region.facts if fact.conclusion.op == "or"]:
        yield partial(region.workspace.prove, [fact for fact in region.facts if fact not in choices], goal)
        yield partial(hypotheses.by_disjunction, region, goal, choices[0])
    elif goal.op == "or":
        yield from _disjunction(region, goal)
    elif not region.points(goal):
        yield from _without_samples(region, goal)
    elif goal.op == "eq":
        yield partial(_identity, region, goal.args[0])
        yield partial(both_ways, goal.args[0], region.prove)
    elif comparison(goal):
        yield from (_disequation if goal.op == "not" else _inequality)(region, goal)


def solve(region: Region, goal: Term) -> Theorem | None:
    """A proof of a normal formula from the region's hypotheses."""
    workspace, key = region.workspace, (region, goal)
    if found := (closed_formula(goal) if not goal.free else None) or region.context.quick(goal):
        return found
    if key in workspace.path or len(workspace.path) > MAX_DEPTH or workspace.failed.get(key, -1) >= workspace.effort:
        return None
    workspace.path.append(key)
    try:
        for attempt in _attempts(region, goal):
            if found := attempt():
                return region.context.keep(found)
    finally:
        workspace.path.pop()
    workspace.failed[key] = workspace.effort
    return None
