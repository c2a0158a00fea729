"""The ways to replace a part of a goal by a bound on it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from ...kernel.axioms import coordinate
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import FOLDS, INT, REAL, VECTOR, fits
from ...kernel.terms import DIMENSION, ONE, Term, all_of, equal, make, substitute, subterms
from ..analysis.fractions import identity
from ..analysis.laws import log_tangent
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude, transported
from ..engine.monomials import coefficients, slope
from ..engine.plausibility import has_samples, plausible
from ..engine.shapes import atoms, occurrences, relation, root_degree
from ..engine.signs import sign
from ..logic.ranges import INDEX, Attempt, Series, in_terms_of, series, summation
from ..matching.triggers import Instance, is_possible, triggered
from ..vectors.norms import unsquare
from .attempts import directly
from .cells import accumulated, cell_estimates
from .convexity import convexity_estimates, size_bounds, squared_bounds, squared_norm_bounds, sums_at_hand
from .estimates import Estimate, closed_form, estimates, joint_estimates, ready
from .exchange import reorderings
from .polynomials import (
    Reduction,
    constant_slope,
    eliminating,
    is_nested,
    kind_and_gap,
    multiplied_out,
    put,
    subtracting,
    tidied,
    trend,
)
from .recurrences import mentions_cells, recursive_cells
from .telescoping import telescopes
from .termwise import ranges_of, recombined


class Move(NamedTuple):
    goal: Term
    back: Callable[[Theorem, Attempt], Theorem | None]  # from its proof to that of the goal before
    loss: float


def _reducing(reduction: Reduction | None, estimate: Estimate) -> Iterator[Move]:
    if reduction:

        def back(proof: Theorem, attempt: Attempt) -> Theorem | None:
            known = estimate.prove(attempt)
            return known and reduction.back(proof, known)

        yield Move(reduction.goal, back, estimate.loss)


def _sufficient(context: Context, goal: Term, simpler: Term, loss: float) -> Move:
    """To a goal from which the other techniques can go back."""
    return Move(normal(simpler), lambda proof, _: directly(1)(context.extend(proof), goal), loss)


def _replacing(context: Context, goal: Term, atom: Term, direction: int, estimate: Estimate) -> Iterator[Move]:
    kind, p = kind_and_gap(goal)
    fact = normal(direction * atom <= estimate.bound)
    if not is_nested(p, atom) and (reduction := eliminating(context, goal, fact, atom)):
        yield from _reducing(reduction, estimate)
        return

    def back(proof: Theorem, attempt: Attempt) -> Theorem | None:
        known = estimate.prove(attempt)
        return known and directly(1)(context.extend(known, proof), goal)

    smaller = put(p, atom, direction * estimate.bound)
    if plausible(context, smaller <= p):  # it is not, where the bound lies across a pole
        yield Move(normal(relation(kind, smaller)), back, estimate.loss)


def _pulled_in(atom: Term, direction: int) -> Iterator[Estimate]:
    """An inner product with a sum of vectors, as a sum."""
    for total, other in (atom.args, atom.args[::-1]):
        if total.op == "sum":
            whole = series(total)
            bound = normal(direction * whole.of(in_terms_of(make("inner", whole.body(INDEX), other), INDEX)).term)
            same = combine(direction * atom <= bound, axiom("sum_inner", *total.args, other))
            yield Estimate(bound, ready(same), 0.2)
            return


def _over_coordinates(goal: Term) -> bool:
    return any(atom.args[2] is DIMENSION for atom in occurrences(goal, *FOLDS))


def _by_coordinates(goal: Term, atom: Term, direction: int) -> Iterator[Estimate]:
    if _over_coordinates(goal):
        u, v = atom.args
        bound = normal(direction * summation(lambda i: coordinate(u, i) * coordinate(v, i), ONE, DIMENSION).term)
        meaning = conclude(equal(direction * atom, bound), axiom("coordinates", u, v))
        yield Estimate(bound, lambda _: combine(direction * atom <= bound, meaning), -2)  # its sum joins the others


def _signed(atom: Term, direction: int) -> Series:
    whole = series(atom)
    return whole.of(lambda t: direction * whole.body(t))


def _by_instance(context: Context, goal: Term, instance: Instance, attempt: Attempt) -> Theorem | None:
    known = instance.prove(context, attempt)
    return known and combine(goal, known)


def _by_rows(context: Context, goal: Term, atom: Term, direction: int) -> Iterator[Estimate]:
    """The rows that the goal triggers, where they bound this atom on the side that is wanted."""
    for instance in triggered(context, goal):
        kind, gap = kind_and_gap(instance.conclusion)
        weight = constant_slope(gap, atom) if kind in ("le", "eq") else None
        if weight and (kind == "eq" or direction * weight < 0) and is_possible(context, instance):
            bound = normal(direction * (atom - gap / weight))
            prove = partial(_by_instance, context, direction * atom <= bound, instance)
            is_exotic = bool(occurrences(bound, "pi")) and not occurrences(goal, "pi")
            yield Estimate(bound, prove, 0.5 + (kind != "eq") / 4 + 2 * is_exotic)


def _estimates(context: Context, goal: Term, atom: Term, direction: int) -> Iterator[Estimate]:
    """Upper bounds on the atom times the direction."""
    match atom.op:
        case "sum":
            whole = _signed(atom, direction)
            yield from estimates(context, whole)
            yield from _by_rows(context, goal, atom, direction)
            yield from reorderings(context, whole)
            yield from convexity_estimates(context, goal, whole)
        case "product":
            yield from _by_rows(context, goal, atom, direction)
        case "apply":
            yield from cell_estimates(context, atom, direction)
        case "abs" | "norm" if direction == 1:
            yield from size_bounds(context, atom)
        case "log" if direction == 1 and (tangent := log_tangent(context, atom.args[0], 1)):
            yield Estimate(normal(atom.args[0] - 1), lambda _: tangent, 2)
        case "inner" if direction == 1 and atom.args[0] is atom.args[1]:
            yield from squared_norm_bounds(context, atom.args[0])
        case "inner":
            yield from _pulled_in(atom, direction)


def _rewriting(context: Context, goal: Term, atom: Term) -> Iterator[Move]:
    """Where a bound in one direction will not do: those that hold in both."""

    def exact(direction: int) -> Iterator[Estimate]:
        if atom.op == "sum":
            yield from closed_form(context, _signed(atom, direction))
            yield from reorderings(context, _signed(atom, direction))
        elif atom.op == "inner":
            yield from _pulled_in(atom, direction)
            yield from _by_coordinates(goal, atom, direction)
        elif atom.op == "apply":
            yield from accumulated(context, atom, direction)

    lower = {normal(-estimate.bound): estimate for estimate in exact(-1)}
    for upper in (upper for upper in exact(1) if upper.bound in lower):
        value, same = upper.bound, normal(equal(atom, upper.bound))
        estimate = upper._replace(prove=partial(_from_both_sides, same, upper, lower[value]))
        if fits(value.sort, atom.sort):
            back = partial(_put_back, goal, atom, value)
            yield from _reducing(Reduction(normal(substitute(goal, {atom: value})), back), estimate)
        elif not is_nested(kind_and_gap(goal)[1], atom):  # an integer such as t*(t + 1)/2 does not have the sort of one
            yield from _reducing(eliminating(context, goal, same, atom), estimate)


def _from_both_sides(same: Term, upper: Estimate, lower: Estimate, attempt: Attempt) -> Theorem | None:
    below = upper.prove(attempt)
    above = below and lower.prove(attempt)
    return below and above and combine(same, below, above)


def _put_back(goal: Term, atom: Term, value: Term, proof: Theorem, same: Theorem) -> Theorem:
    return transported(goal, atom, value, same, proof)


def _targets(goal: Term) -> list[Term]:
    holders = [
        atom
        for atom in occurrences(goal, "abs", "norm", "inner", "log")
        if any(ranges_of(expand(arg)) for arg in atom.args)
    ]
    cells = [atom for atom in atoms(goal) if atom.op == "apply"]
    return [atom for atom in (*occurrences(goal, "sum", "product"), *holders, *cells) if atom.sort != VECTOR]


def _of_squares(context: Context, goal: Term, p: Term) -> Iterator[Move]:
    for atom in atoms(p):
        parts = coefficients(expand(p), atom)
        if atom.op == "sum" and set(parts) <= {0, 2}:
            for _, _, estimate in squared_bounds(context, series(atom), sums_at_hand(context, goal)):
                fact = normal(atom**2 <= estimate.bound)
                yield from _reducing(subtracting(context, goal, fact, ONE, -as_term(parts[2])), estimate)


def by_squares(context: Context, low: Term, high: Term, squares: Theorem) -> Theorem | None:
    """low <= high, from a comparison of their squares that may have been tidied."""
    gap = high * high - low * low
    same, signed = identity(context, gap, tidied(gap)), directly(0)(context, high >= 0)
    return same and signed and conclude(low <= high, unsquare(low, high), combine(gap >= 0, squares, same), signed)


def _squaring(context: Context, goal: Term, kind: str, p: Term) -> Iterator[Move]:
    """Square both sides, if one is the root or the norm of a sum."""
    roots = (atom for atom in atoms(p) if root_degree(atom) == 2 or atom.op == "norm")
    sizes = [atom for atom in roots if occurrences(atom, "sum") or (atom.op == "norm" and _over_coordinates(goal))]
    if kind == "lt" or len(sizes) != 1 or not (weight := slope(p, sizes[0])) or not (known := sign(context, weight)):
        return
    size, other = (known.direction * side for side in (weight * sizes[0], weight * sizes[0] - p))
    low, high = (other, size) if known.direction == 1 else (size, other)

    def back(proof: Theorem, _: Attempt) -> Theorem | None:
        pairs = [(low, high), (high, low)] if kind == "eq" else [(low, high)]
        each = [by_squares(context, *pair, proof) for pair in pairs]
        return combine(goal, *filter(None, each)) if all(each) else None

    yield Move(normal(relation(kind, tidied(high * high - low * low))), back, 0.5)


def _both_signs(context: Context, goal: Term, kind: str, p: Term) -> Iterator[Move]:
    """Bound a sum and its negative, for its absolute value."""
    for atom in atoms(p):
        if atom.op == "abs" and occurrences(atom, "sum") and not is_nested(p, atom) and trend(context, p, atom) == -1:
            both = all_of(*(relation(kind, put(p, atom, side * atom.args[0])) for side in (1, -1)))
            yield _sufficient(context, goal, both, 0)


def _clearing(context: Context, goal: Term, kind: str, p: Term) -> Iterator[Move]:
    """Multiply by a positive sum that divides part of the goal."""
    for atom in atoms(p):
        if atom.op == "inv" and occurrences(atom, "sum") and (known := sign(context, atom)) and known.kind == "lt":
            cleared, power = multiplied_out(p, atom)
            yield _sufficient(context, goal, relation(kind, known.direction**power * cleared), 0.3)


def _by_ground_facts(context: Context, goal: Term) -> Iterator[Move]:
    """Trade a variable for what a given compares it with, if that is a sum or a cell at the horizon."""
    for atom in atoms(goal):
        for fact in context.by_atom.get(atom, ()) if atom.op == "variable" and atom.sort == REAL else ():
            late = [part for part in occurrences(fact.conclusion, "sum", "apply") if part.args[-1].free]
            if late and not set(late) <= set(subterms(goal)):
                reduction = eliminating(context, goal, fact.conclusion, atom)
                yield from _reducing(reduction, Estimate(atom, ready(fact), 0.3))


def _counting(context: Context, goal: Term) -> Move | None:
    ones = next((atom for atom in occurrences(goal, "sum") if series(atom).at(INDEX) is ONE), None)
    if not ones or not (counted := context.quick(equal(ones, length := normal(series(ones).length)))):
        return None
    back = partial(transported, goal, ones, length, counted)
    return Move(normal(substitute(goal, {ones: length})), lambda proof, _: back(proof), 0)


def _without_accumulator(context: Context, goal: Term) -> Move | None:
    """Write a cell as the sum that it adds up, where the goal has that sum already and no other use for the cell."""
    sums = set(occurrences(goal, "sum"))
    for cell, _, index, _ in recursive_cells(context, goal) if sums else ():
        is_inside = any(cell.args[0] in subterms(atom) for atom in sums)
        for move in _rewriting(context, goal, cell) if index.free and not is_inside else ():
            if set(occurrences(move.goal, "sum")) <= sums and plausible(context, move.goal):
                return move
    return None


def moves(context: Context, goal: Term) -> Iterator[Move]:
    """Goals that would each suffice for this normal one."""
    kind, p = kind_and_gap(goal)
    if kind not in ("le", "lt", "eq"):
        return
    counts = (atom for atom in occurrences(goal, "sum") if atom.sort == INT and not mentions_cells(atom))
    closed = (move for atom in counts for move in _rewriting(context, goal, atom) if not move.loss)
    if lossless := _counting(context, goal) or next(closed, None):  # so it is done before all else
        yield lossless
        return
    if summed := _without_accumulator(context, goal):
        yield summed
    for atom in occurrences(goal, "inner") if _over_coordinates(goal) else ():
        yield from _rewriting(context, goal, atom)
    for low, high in ranges_of(expand(p)) if kind != "eq" else ():
        whole, _ = recombined(expand(-p), low, high)
        for estimate in chain(telescopes(context, whole), joint_estimates(context, whole)):
            yield from _reducing(subtracting(context, goal, normal(whole.term <= estimate.bound), ONE, ONE), estimate)
    for atom in _targets(goal):
        if direction := 0 if kind == "eq" else -trend(context, p, atom):
            for estimate in _estimates(context, goal, atom, direction):
                yield from _replacing(context, goal, atom, direction, estimate)
        if not direction or not has_samples(context):  # a few samples may agree by chance
            yield from _rewriting(context, goal, atom)
    yield from _squaring(context, goal, kind, p)
    if kind != "eq":
        yield from _of_squares(context, goal, p)
        yield from _both_signs(context, goal, kind, p)
        yield from _clearing(context, goal, kind, p)
        yield from _by_ground_facts(context, goal)
