"""Absolutely convergent series of reals."""

from ..axioms import Sum, absolute, binder, every
from ..printing import ATOM, Printer, Text
from ..sorts import INT, REAL, takes
from ..terms import ONE, Term, make
from ..theory import Theory

theory = Theory("series")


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
