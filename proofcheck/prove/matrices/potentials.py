"""Sums along a growing sequence of matrices, bounded by what a potential of the matrix gains.

The potential is log det for an inverse, as in Hazan, Agarwal and Kale, "Logarithmic regret algorithms for online convex
optimization" (2007), and the trace of the root for an inverse root, as in Duchi, Hazan and Singer, "Adaptive
subgradient methods" (2011).
"""

from functools import partial

from ...kernel.axioms import log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import DIMENSION, ONE, ZERO, Term, number, ordered, substitute
from ...kernel.theories.matrices import det, trace
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import certainly
from ..engine.linear import linear
from ..engine.monomials import coefficients, line, slope
from ..engine.scope import function
from ..engine.shapes import atoms, gap_of, mentions, occurrences, whole_subterms
from ..logic.ranges import INDEX, Attempt, Series, in_terms_of, series, summation, within
from ..sums.laws import by_row, telescoped, telescoped_bound
from ..sums.polynomials import quotient
from .invariants import at_index, indexed, spans
from .scene import Scene


def _factors(gap: Term, weight: Term, op: str) -> list[Term]:
    """Guesses at the multiple of the potential that the goal allows for."""
    found = []
    for atom in atoms(gap):
        if atom.op == op and (share := slope(gap, atom)):
            share = share if mentions(atom, "det") or op == "trace" else quotient(share, DIMENSION) or share
            found.append(normal(share / weight))
    return list(dict.fromkeys([*found, ONE, number(2)]))


def _measure(whole: Series, goal: Term) -> tuple[Term, str] | None:
    """The potential at `INDEX`, and its operation. Without an inverse it is a trace that the goal has."""
    moving = [inverse.args[0] for inverse in occurrences(whole.at(INDEX), "matrix_inverse") if INDEX in inverse.free]
    if len(moving) == 1:
        return (trace(*moving), "trace") if moving[0].op == "matrix_root" else (log(det(*moving)), "log")
    ends = (x for x in atoms(goal) if x.op == "trace" and whole.high.op == "variable" and whole.high in x.free)
    traces = (normal(substitute(x, {whole.high: INDEX})) for x in ends)
    return next(((x, "trace") for x in traces if x.args[0] in whole_subterms(whole.at(INDEX))), None)


def by_potential(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """The goal, with the gain of a potential in place of a sum that works against it."""
    for atom in atoms(goal) if goal.op in ("le", "lt") else ():
        found = _measure(series(atom), goal) if atom.op == "sum" else None
        if not found or not (share := slope(gap_of(goal), atom)) or not (harms := context.quick(share <= 0)):
            continue
        whole, (measure, op) = series(atom), found
        for factor in (c for c in _factors(gap_of(goal), -share, op) if context.quick(c > 0)):
            for lag in (0, 1):
                potential = in_terms_of(factor * substitute(measure, {INDEX: INDEX + lag}), INDEX)
                if bounded := telescoped(context, whole, potential, 0, attempt):
                    rest = normal(substitute(goal, {atom: telescoped_bound(whole, potential, 0)}))
                    if proof := attempt(context, rest):
                        return combine(goal, proof, [bounded, harms])
    return None


def by_grown_trace(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """The goal, with the trace of the first cell and what each step adds in place of that of a later cell."""
    for atom in atoms(goal) if goal.op in ("le", "lt") else ():
        if (
            atom.op != "trace"
            or not (last := indexed(cell := atom.args[0]))
            or not (share := slope(gap_of(goal), atom))
        ):
            continue
        for first in (first for first, _ in spans(context, cell) if normal(last - first).free):
            side = next((side for side in (1, -1) if context.quick(side * share >= 0)), 0)
            t, inside = within(context, normal(first + 1), last)
            gain = Scene(inside, normal(trace(at_index(cell, t) - at_index(cell, t - 1)))).reduced.term
            if side and cell.args[0] not in gain.free:
                gains = summation(in_terms_of(side * gain, t), normal(first + 1), last)
                if bounded := telescoped(context, gains, partial(_signed_trace, side, cell), 0, attempt):
                    value = trace(at_index(cell, first)) + side * gains.term
                    if proof := attempt(context, substitute(goal, {atom: value})):
                        return combine(goal, proof, [bounded, certainly(context.quick(side * share >= 0))])
    return None


def _signed_trace(side: int, cell: Term, index: Term) -> Term:
    return side * trace(at_index(cell, index))


def by_geometric_decay(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """That something is at most a power of a rate times its first value, as each step shrinks it by that rate."""
    for power in atoms(goal) if goal.op == "le" and not occurrences(goal, "sum", "expectation") else ():
        names = ordered(power.args[1].free) if power.op == "pow" else []
        if len(names) != 1 or names[0].sort != INT or not (exponent := line(power.args[1], n := names[0])):
            continue
        (step, offset), rate = exponent, power.args[0]
        size = normal(-as_term(coefficients(expand(gap_of(goal)), power).get(0, {})))
        is_plain = offset is ZERO and step.op == "number" and n in size.free and n not in rate.free
        if not is_plain:
            continue
        sizes = function(INT, in_terms_of(size, n))
        found = by_row(context, "geometric_decay", (sizes, rate, step, n), partial(_premise, attempt))
        if proof := found and (linear(goal, [found]) or attempt(context.extend(found), goal)):
            return proof
    return None


def _premise(attempt: Attempt, context: Context, goal: Term) -> Theorem | None:
    has_sizes = occurrences(goal, "inner", "norm", "trace", "frobenius")
    return attempt(context, goal) if has_sizes else context.prove(goal, 0)
