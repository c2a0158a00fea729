"""The kernel's ball arithmetic, with its work counted."""

from flint import arb

from ...kernel import boxes
from ...kernel.boxes import Values
from ...kernel.terms import Term
from ..engine import budget


def ball(term: Term, point: Values) -> arb:
    """The point remembers the values of subterms, so only those that are new to it are work."""
    known = len(point)
    value = boxes.ball(term, point)
    budget.check(1 + 3 * (len(point) - known))
    return value


def holds_at(formula: Term, point: Values) -> bool:
    known = len(point)
    is_certain = boxes.certain(formula, {}, 0, point)
    budget.check(2 + 2 * (len(point) - known))
    return is_certain
