"""Absolutely convergent series of reals."""

from collections.abc import Callable

from ..axioms import Body, Sum, absolute, binder, every, every_from, exp, some
from ..printing import ATOM, Printer, Text
from ..sorts import INT, REAL, takes
from ..terms import ONE, Operand, Term, equal, implies, make
from ..theory import Theory

theory = Theory("series")

summable, Series = binder("summable", INT), binder("series", INT)


def tends_to(r: Body, limit: Operand) -> Term:
    return binder("forall", REAL, "c")(
        lambda c: implies(c > 0, some(lambda n: every_from(lambda t: absolute(make("add", r(t), -limit)) <= c, n)))
    )


def _is_summable(r: Term, m: Term) -> Term:
    return binder("exists", REAL, "c")(lambda c: every(lambda n: Sum(lambda t: absolute(r(t)), m, n) <= c))


def _summable(show: Printer, term: Term) -> Text:
    name, inside = show.open(term.args[0])
    return f"summable({inside}, {name if term.args[1] is ONE else f'({name}, {show(term.args[1])}, oo)'})", ATOM


def _series(show: Printer, term: Term) -> Text:
    name, inside = show.open(term.args[0])
    return f"Sum({inside}, ({name}, {show(term.args[1])}, oo))", ATOM


theory.define(
    "summable",
    [(INT, REAL), INT],
    _is_summable,
    is_atom=True,
    reach=lambda t, m: m <= t,
    written=_summable,
    is_binder=True,
)
theory.operation(
    "series",
    takes((INT, REAL), INT, gives=REAL),
    domain=lambda r, m: make("summable", r, m),
    reach=lambda t, m: m <= t,
    written=_series,
    called=("Sum",),
    is_binder=True,
)


def _exponential(x: Term) -> Body:
    return lambda t: x**t / make("factorial", t)


_AXIOMS: dict[str, Callable[..., Term]] = {
    "series": lambda r, m: implies(summable(r, m), tends_to(lambda n: Sum(r, m, n), Series(r, m))),
    "exp_series": lambda x: summable(_exponential(x), 0) & equal(Series(_exponential(x), 0), exp(x)),
}
theory.axioms(_AXIOMS)
