"""A probability space, its sigma-algebras, which hold the null sets, and what is almost sure or measurable.

At a point there are finitely many outcomes, none of them null, and a sigma-algebra is a partition of them.
"""

from collections.abc import Callable
from typing import Any

from .. import exact
from ..axioms import Product, Sum, borel, coordinate, every, every_in, every_outcome, measurable, subfield, sure
from ..evaluation import Bound, Evaluator, Value, of_values
from ..printing import ATOM, Printer, Text
from ..sorts import BOOL, FIELD, MATRIX, OUTCOME, REAL, VECTOR, one_of, takes
from ..terms import DIMENSION, EVENTS, Term, all_of, equal, implies
from ..theory import Row, Theory
from .logic import at_each, compare_fields

theory = Theory("measure")


def integrand(show: Printer, body: Term) -> str:
    """The outcome goes unnamed unless the body also depends on another one."""
    return show(body) if show.is_at_outcome(body) else show.body(body, None)


def over_outcomes(word: str, value: Value) -> Row:
    """A binder of the outcome."""

    def written(show: Printer, term: Term) -> Text:
        return f"{word}({', '.join([integrand(show, term.args[0]), *map(show, term.args[1:])])})", ATOM

    return Row(value=value, written=written, called=(word,), is_binder=True)


def at_outcomes(at: Evaluator, variable: Term, bound: Bound) -> Any:
    """The value at each outcome; an event is its indicator."""
    key = ("outcomes", at.key(variable, bound))
    if key not in at.known:
        values = at.each(variable, range(len(at.point.probabilities)), bound)
        is_event = variable.sort[1] == BOOL
        at.known[key] = [at.choose(x, lambda: exact.ONE, lambda: exact.ZERO) if is_event else x for x in values]
    return at.known[key]


def _is_constant_on_blocks(at: Evaluator, term: Term, bound: Bound) -> Any:
    values, blocks = at_outcomes(at, term.args[0], bound), at.value(term.args[1], bound)
    firsts = [(i, blocks.index(block)) for i, block in enumerate(blocks)]
    return at.connect("every", (at.equal(values[i], values[j]) for i, j in firsts if i != j))


theory.constant(EVENTS, value=of_values(lambda at: tuple(range(len(at.point.probabilities)))))
theory.operation("subfield", takes(FIELD, FIELD, gives=BOOL), value=compare_fields)
theory.operation("almost_surely", takes((OUTCOME, BOOL), gives=BOOL), **over_outcomes("almost_surely", at_each))
theory.operation(
    "measurable",
    one_of(*(takes((OUTCOME, image), FIELD, gives=BOOL) for image in (BOOL, REAL, VECTOR, MATRIX))),
    **over_outcomes("measurable", _is_constant_on_blocks),
)


_AXIOMS: dict[str, Callable[..., Term]] = {
    "sure_consequence": lambda A, B: implies(sure(A) & every_outcome(lambda w: implies(A(w), B(w))), sure(B)),
    "subfield": lambda F, G, middle: all_of(
        subfield(F, F), subfield(F, EVENTS), implies(subfield(F, middle) & subfield(middle, G), subfield(F, G))
    ),
    "measurable_subfield": lambda variable, F, G: implies(
        measurable(variable, F) & subfield(F, G), measurable(variable, G)
    ),
    "measurable_borel": borel,
    "measurable_version": lambda X, Y, F: implies(
        measurable(X, F) & sure(lambda w: equal(X(w), Y(w))), measurable(Y, F)
    ),
    "measurable_sum": lambda Xs, m, n, F: implies(
        every_in(lambda t: measurable(Xs(t), F), m, n), measurable(lambda w: Sum(lambda t: Xs(t, w), m, n), F)
    ),
    "measurable_product": lambda Rs, m, n, F: implies(
        every_in(lambda t: measurable(Rs(t), F), m, n), measurable(lambda w: Product(lambda t: Rs(t, w), m, n), F)
    ),
    "measurable_countable": lambda As, F: implies(
        every(lambda t: measurable(As(t), F)), measurable(lambda w: every(lambda t: As(t, w)), F)
    ),
    "measurable_coordinates": lambda U, F: implies(
        every_in(lambda i: measurable(lambda w: coordinate(U(w), i), F), 1, DIMENSION), measurable(U, F)
    ),
}
theory.axioms(_AXIOMS)
