"""Guess the sign and the monotonicity of a recursively given sequence, and prove them by induction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT, REAL
from ...kernel.terms import Term, is_natural, make, subterms
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import under
from ..engine.instances import instances_of
from ..engine.plausibility import ENOUGH, has_samples, plausible
from ..engine.scope import function, memoised
from ..engine.search import FULL_REACH
from ..logic.connectives import settled
from ..logic.induction import induct
from ..logic.ranges import Attempt, Body, summation
from .attempts import handed_over
from .laws import telescoped
from .recurrences import Recurrence, readings, recurrences

SECONDS = 0.6  # for the invariants of one sequence
SAMPLED_SECONDS, BLIND_SECONDS = 0.3, 0.08  # for a guess that samples support, and for one that none does
MAX_CELLS = 5  # of one sequence, that are put in order


@dataclass
class _Invariants:
    bounds: list[Theorem] = field(default_factory=list)  # universal, each about one cell
    steps: list[Theorem] = field(default_factory=list)  # universal, about a cell and the next
    direction: int = 0  # 1 if the sequence increases, -1 if it decreases
    is_complete: bool = False


@dataclass
class _Allowance:
    left: float = SECONDS
    is_running: bool = False


def _always(claim: Body, first: Term, last: Term | None) -> Term:
    body = function(INT, claim)
    return make("forall_from", body, first) if last is None else make("forall_in", body, first, last)


def _holds_always(context: Context, claim: Body, recurrence: Recurrence, attempt: Attempt) -> list[Theorem]:
    _, first, last, _ = recurrence
    proof = induct(context, claim, first, last, Context.quick, lambda inner, n: attempt(inner, claim(n + 1)))
    return [proof] if proof and proof.conclusion.op == "forall" else []


def _if_plausible(context: Context, goal: Term) -> Theorem | None:
    if (evident := context.quick(goal)) or not plausible(context, goal, ENOUGH):
        return evident
    context = settled(context)
    handed_over(context).setdefault(normal(goal), -1)
    return budget.within(SAMPLED_SECONDS if has_samples(context) else BLIND_SECONDS, lambda: context.prove(goal, 0))


def _find_sign(context: Context, a: Term, recurrence: Recurrence) -> list[Theorem]:
    """The sign alone, or else together with a bound by the first cell, as x - x**2 needs."""
    _, first, last, _ = recurrence

    def likely(*guesses: Body) -> Body | None:
        options = (guess for guess in guesses if context.quick(guess(first)))
        return next((guess for guess in options if plausible(context, _always(guess, first, last), ENOUGH)), None)

    if context.quick(a(first) > 0) and (proof := _holds_always(context, lambda t: a(t) > 0, recurrence, Context.quick)):
        return proof  # as for an accumulator, which then needs no samples
    if not (signed := likely(lambda t: a(t) > 0, lambda t: a(t) >= 0, lambda t: a(t) < 0, lambda t: a(t) <= 0)):
        return []
    if proof := _holds_always(context, signed, recurrence, _if_plausible):
        return proof
    bounded = likely(lambda t: a(t) >= a(first), lambda t: a(t) <= a(first))
    return _holds_always(context, lambda t: signed(t) & bounded(t), recurrence, _if_plausible) if bounded else []


def _find(context: Context, a: Term, recurrence: Recurrence, found: _Invariants) -> None:
    """Fill in what is still missing, so that a search that was interrupted can go on."""
    _, first, last, _ = recurrence
    found.bounds = found.bounds or _find_sign(context, a, recurrence)
    t = context.variable("monotone", INT)
    guards = [t > first, *([] if last is None else [t <= last])]
    inside = context.extend(*found.bounds).assume(*guards)
    attempt = _if_plausible if found.bounds or has_samples(context) else Context.quick
    for direction in (1, -1):
        if step := attempt(inside, direction * (a(t) - a(t - 1)) >= 0):
            found.steps, found.direction = [generalise(under(step, *guards), t)], direction
            stepping = context.extend(*found.steps)
            found.bounds += _holds_always(
                stepping, lambda k: found.direction * (a(k) - a(first)) >= 0, recurrence, Context.quick
            )
            return


def _home(context: Context, a: Term, recurrence: Recurrence) -> Context:
    """The earliest context that knows the recurrence, and the range of any other index of the sequence."""
    others = [name for name in a.free if name.sort == INT]
    while (parent := context.parent) and recurrence.fact.conclusion in parent.known:
        if any(parent.by_atom.get(name) != context.by_atom.get(name) for name in others):
            break
        context = parent
    return context


def _invariants(context: Context, a: Term, recurrence: Recurrence) -> _Invariants:
    home = _home(context, a, recurrence)
    found = home.remember(("invariants", a, recurrence.fact), _Invariants)
    # The work is counted for the sequence in all contexts, as each argument about an outcome opens a new one.
    allowance = home.root.remember(("work for invariants", a), _Allowance)
    if not found.is_complete and not allowance.is_running and allowance.left > 0:
        # A context of its own keeps apart the answers that were given while there were no invariants.
        apart = home.remember(("apart", a), lambda: Context(home.search, home))
        allowance.is_running, started = True, budget.spent()
        try:
            with home.search.with_reach(FULL_REACH):
                budget.within(allowance.left, lambda: _find(apart, a, recurrence, found))
            found.is_complete = True
        finally:
            allowance.is_running, allowance.left = False, allowance.left - (budget.spent() - started) / budget.SECOND
    return found


def _sequence_of(cell: Term) -> Term:
    while cell.op in ("apply", "coordinate"):
        cell = cell.args[0]
    return cell


@memoised()
def needing_signs(formula: Term) -> frozenset[Term]:
    """The sequences that a normal formula divides by, or takes roots, powers or logarithms of, unsquared."""
    holders = (x for x in subterms(formula) if x.op in ("inv", "log") or (x.op == "pow" and not is_natural(x.args[1])))
    factors = (factor for part in holders for monomial in expand(part.args[0]) for factor in monomial)
    return frozenset(_sequence_of(atom) for atom, count in factors if count % 2)


def _of_cell(context: Context, cell: Term) -> Iterator[tuple[Term, Term, _Invariants]]:
    search = context.search
    if cell.sort in (INT, REAL) and (known := recurrences(context)):
        for place, a, index in readings(cell):
            for recurrence in known.get(place, ())[:1]:
                if search.urgent is None or _sequence_of(cell) in search.urgent:
                    yield a, index, _invariants(context, a, recurrence)
                else:
                    search.has_put_off = True


def invariant_facts(context: Context, cell: Term) -> Iterator[Theorem]:
    for _, index, found in _of_cell(context, cell):
        for bounds in found.bounds:
            yield from instances_of(context, bounds, [index], cell)


def ordered_cells(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """The order of the cells present of each monotone sequence."""
    sequences: dict[Term, tuple[_Invariants, list[Term]]] = {}
    for cell in present:
        for a, index, found in _of_cell(context, cell) if cell.op == "apply" else ():
            if found.direction:
                sequences.setdefault(a, (found, []))[1].append(index)
    for a, (found, indices) in sequences.items():
        stepping = context.extend(*found.steps)
        for pair in combinations(indices[:MAX_CELLS], 2):
            for low, high in (pair, pair[::-1]):
                if context.quick(low <= high) and (order := _in_order(stepping, a, found.direction, low, high)):
                    yield order


def _in_order(context: Context, a: Term, direction: int, low: Term, high: Term) -> Theorem | None:
    goal = normal(direction * (a(high) - a(low)) >= 0)
    if known := context.lookup(goal):
        return known
    zeros = summation(lambda _: 0, low + 1, high)
    proof = telescoped(context, zeros, lambda t: direction * a(t), 0, Context.quick)
    return context.keep(combine(goal, proof)) if proof else None
