"""Least upper bounds, and with them the completeness of the reals."""

from ..axioms import binder
from ..printing import ATOM, Printer, Text, kind
from ..sorts import BOOL, INT, REAL, VECTOR, one_of, takes
from ..terms import TRUE, Term, function, implies
from ..theory import Theory

theory = Theory("suprema")


def _is_bound(c: Term, values: Term, where: Term) -> Term:
    return binder("forall", where.sort[0], "x")(lambda x: implies(where(x), values(x) <= c))


def _has_supremum(values: Term, where: Term) -> Term:
    is_bounded = binder("exists", REAL, "c")(lambda c: _is_bound(c, values, where))
    return binder("exists", where.sort[0], "x")(where) & is_bounded


def _written(show: Printer, term: Term) -> Text | None:
    values, where = term.args
    if where.op != "lambda":
        return None
    name, inside, *conditions = show.open(values, *([] if where.args[0] is TRUE else [where]))
    return f"Sup({', '.join([inside, f'({name}, {kind(values.sort[0])})', *conditions])})", ATOM


theory.operation(
    "supremum",
    one_of(*(takes((sort, REAL), (sort, BOOL), gives=REAL) for sort in (INT, REAL, VECTOR))),
    domain=_has_supremum,
    reach=lambda x, where: where(x),
    written=_written,
    called=("Sup",),
    is_binder=True,
)


def _is_least_bound(values: Term, where: Term, c: Term) -> Term:
    least = binder("supremum", where.sort[0], "x")(values, function(where.sort[0], where, "x"))
    is_least = _is_bound(least, values, where) & implies(_is_bound(c, values, where), least <= c)
    return implies(_has_supremum(values, where), is_least)


theory.axioms({"supremum": _is_least_bound})
