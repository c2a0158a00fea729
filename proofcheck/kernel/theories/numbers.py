"""The reals as an ordered field that holds the integers, with powers and roots. Arrays share `+`, `-`, `*` and `/`."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from flint import arb

from .. import balls, exact
from ..axioms import absolute, floor
from ..evaluation import Bound, Evaluator
from ..printing import ATOM, POWER, PRODUCT, SIGN, SUM, Printer, Text, is_turned
from ..sorts import BOOL, INT, MATRIX, REAL, VECTOR, Sort, alike, join, one_of, takes
from ..terms import ONE, TRUE, ZERO, Term, all_of, equal, implies, is_natural, make
from ..theory import Theory
from .logic import relation

theory = Theory("numbers")


def _negated(term: Term) -> Term | None:
    """What `term` is the negative of, if it starts with a minus sign."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "number" and term.value < 0:
        return Term("number", (), -term.value)
    if term.op == "mul" and term.args[0].op == "number" and (size := _negated(term.args[0])) is not None:
        factors = term.args[1:] if size is ONE else (size, *term.args[1:])
        return make("mul", *factors) if len(factors) > 1 else factors[0]
    return None


def _sum(show: Printer, term: Term) -> Text:
    written = show.at(term.args[0], PRODUCT)
    for part in term.args[1:]:
        size = _negated(part)
        written += f" + {show.at(part, PRODUCT)}" if size is None else f" - {show.at(size, PRODUCT)}"
    return written, SUM


theory.operation(
    "add",
    alike(INT, REAL, VECTOR, MATRIX),
    exact=exact.add,
    ball=lambda *parts: reduce(operator.add, parts),
    written=_sum,
    is_borel=True,
)
theory.operation(
    "neg",
    alike(INT, REAL, VECTOR, MATRIX, count=1),
    exact=exact.neg,
    ball=operator.neg,
    written=lambda show, term: (f"-{show.at(term.args[0], POWER)}", SIGN),
    is_borel=True,
)


def _scaling(sorts: tuple[Sort, ...]) -> Sort | None:
    arrays = [sort for sort in sorts if sort in (VECTOR, MATRIX)]
    scalars = join([sort for sort in sorts if sort not in arrays])
    if len(sorts) < 2 or len(arrays) > 1 or scalars not in (INT, REAL):
        return None
    return arrays[0] if arrays else scalars


def _product(show: Printer, term: Term) -> Text:
    first, *rest = term.args
    tail = "".join(f"/{show.at(x.args[0], POWER)}" if x.op == "inv" else f"*{show.at(x, POWER)}" for x in rest)
    if _negated(first) is ONE and tail.startswith("*"):
        return f"-{tail[1:]}", PRODUCT
    return show.at(first, SIGN if first.op == "mul" else PRODUCT) + tail, PRODUCT


theory.operation(
    "mul", _scaling, exact=exact.mul, ball=lambda *parts: reduce(balls.multiply, parts), written=_product, is_borel=True
)
theory.operation(
    "inv",
    takes(REAL, gives=REAL),
    domain=lambda x: ~equal(x, 0),
    exact=partial(exact.div, exact.ONE),
    ball=balls.inverse,
    written=lambda show, term: (f"1/{show.at(term.args[0], POWER)}", PRODUCT),
    is_borel=True,
)
theory.operation(
    "div",
    one_of(*(takes(sort, REAL, gives=sort) for sort in (REAL, VECTOR, MATRIX))),
    domain=lambda _, y: ~equal(y, 0),
    exact=exact.div,
    ball=lambda x, y: balls.enclose("mul", x, balls.inverse(y)),
    written=lambda show, term: (f"{show.at(term.args[0], PRODUCT)}/{show.at(term.args[1], POWER)}", PRODUCT),
    is_borel=True,
)


def _has_power(x: Term, y: Term) -> Term:
    if is_natural(y):
        return TRUE
    integral = TRUE if y.sort == INT else equal(floor(y), y)
    return (x > 0) | ((x >= 0) & (y >= 0)) | all_of(x < 0, integral)


theory.operation(
    "pow",
    takes(REAL, REAL, gives=REAL),  # `terms` narrows it for an integer to the power of a natural numeral
    domain=_has_power,
    exact=exact.power,
    ball=balls.power,
    written=lambda show, term: ("**".join(show.at(x, ATOM) for x in term.args), POWER),
    is_borel=True,
)


def _is_below(at: Evaluator, term: Term, bound: Bound) -> Any:
    return at.relation(term.op, at.value(term.args[0], bound), at.value(term.args[1], bound))


def _comparison(show: Printer, term: Term) -> Text:
    (x, y), or_equal = term.args, "=" if term.op == "le" else ""
    return relation(show, ">" + or_equal, y, x) if is_turned(term) else relation(show, "<" + or_equal, x, y)


theory.operation("le", takes(REAL, REAL, gives=BOOL), value=_is_below, written=_comparison, is_borel=True)
theory.operation("lt", takes(REAL, REAL, gives=BOOL), value=_is_below, written=_comparison, is_borel=True)

# The next three are not definitions, since their sorts also say that they keep integers whole.
theory.operation(
    "abs",
    alike(INT, REAL, count=1),
    exact=lambda x: x if exact.sign(x) >= 0 else exact.neg(x),
    ball=balls.absolute,
    is_borel=True,
)
theory.operation(
    "min",
    alike(INT, REAL, count=2),
    exact=lambda x, y: x if exact.compare(x, y) <= 0 else y,
    ball=arb.min,
    is_borel=True,
)
theory.operation(
    "max",
    alike(INT, REAL, count=2),
    exact=lambda x, y: x if exact.compare(x, y) >= 0 else y,
    ball=arb.max,
    is_borel=True,
)
theory.operation(
    "floor",
    takes(REAL, gives=INT),
    exact=exact.floor,
    ball=lambda x: balls.between(x.lower().floor(), x.upper().floor()),
    is_borel=True,
)

theory.define(
    "ceiling",
    [REAL],
    lambda x: -floor(-x),
    exact=lambda x: -exact.floor(exact.neg(x)),
    ball=lambda x: balls.between(x.lower().ceil(), x.upper().ceil()),
)
theory.define(
    "sqrt",
    [REAL],
    lambda x: x**exact.HALF,
    domain=lambda x: x >= 0,
    exact=lambda x: exact.power(x, exact.HALF),
    ball=balls.sqrt,
)


theory.define("sign", [REAL], lambda x: make("if", x > 0, 1, make("if", x < 0, -1, 0)))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "inverse": lambda x: equal(x, 0) | equal(x * (1 / x), 1),
    "abs": lambda x: implies(x >= 0, equal(absolute(x), x)) & implies(x <= 0, equal(absolute(x), -x)),
    "max": lambda x, y: equal(2 * make("max", x, y), x + y + absolute(x - y)),
    "min": lambda x, y: equal(2 * make("min", x, y), x + y - absolute(x - y)),
    "floor": lambda x: (floor(x) <= x) & (x < floor(x) + 1),
    "power_of_zero": lambda y: implies(y > 0, equal(ZERO**y, 0)),
    "power_step": lambda x, n: implies((n >= 0) | ~equal(x, 0), equal(x ** (n + 1), x**n * x)),
    "root": lambda x, n: implies((x >= 0) & (n >= 1), (x ** (1 / n) >= 0) & equal((x ** (1 / n)) ** n, x)),
}
theory.axioms(_AXIOMS)
