"""Real square matrices of the size of the dimension. They share `+`, `-`, and `*` and `/` by a number."""

from functools import partial
from typing import Unpack

from .. import entries, exact
from ..axioms import every_vector, inner
from ..evaluation import Value, of_values
from ..printing import ATOM, POWER, PRODUCT, Printer, Text, spelled
from ..sorts import INT, MATRIX, REAL, VECTOR, Sort, takes
from ..terms import ORIGIN, TRUE, ZERO_MATRIX, Term, equal, make
from ..theory import Row, Theory

theory = Theory("matrices")

image, compose, transpose = (partial(make, op) for op in ("matrix_vector", "matrix_matrix", "transpose"))
symmetric = partial(make, "symmetric")


def _product(show: Printer, term: Term) -> Text:
    return f"{show.at(term.args[0], PRODUCT)} @ {show.at(term.args[1], POWER)}", PRODUCT


def _operation(op: str, of: list[Sort], gives: Sort, at_a_point: Value, **row: Unpack[Row]) -> None:
    theory.operation(op, takes(*of, gives=gives), **(Row(name=op, value=at_a_point, is_borel=True) | row))


theory.constant(ZERO_MATRIX, value=of_values(lambda at: entries.scalar(at, exact.ZERO)), written=spelled("0"))
_operation("identity", [], MATRIX, of_values(lambda at: entries.scalar(at, exact.ONE)))
_operation("matrix_vector", [MATRIX, VECTOR], VECTOR, of_values(entries.image), name="@", written=_product)
_operation("matrix_matrix", [MATRIX, MATRIX], MATRIX, of_values(entries.product), name="@", written=_product)
_operation(
    "matrix_power",
    [MATRIX, INT],
    MATRIX,
    entries.power,
    name="**",
    domain=lambda _, k: k >= 0,
    written=lambda show, term: ("**".join(show.at(x, ATOM) for x in term.args), POWER),
)
_operation("transpose", [MATRIX], MATRIX, of_values(entries.transpose))
_operation("outer", [VECTOR, VECTOR], MATRIX, of_values(entries.outer))
_operation("diag", [VECTOR], MATRIX, of_values(entries.diagonal))
_operation("trace", [MATRIX], REAL, of_values(entries.trace))
_operation("det", [MATRIX], REAL, of_values(entries.determinant))
_operation(
    "matrix_inverse",
    [MATRIX],
    MATRIX,
    entries.where(entries.is_regular, entries.inverse),
    name="inverse",
    domain=lambda M: ~equal(make("det", M), 0),
)

theory.define("symmetric", [MATRIX], lambda M: equal(transpose(M), M), value=of_values(entries.is_symmetric))
theory.define(
    "psd",
    [MATRIX],
    lambda M: symmetric(M) & every_vector(lambda u: inner(u, image(M, u)) >= 0),
    is_atom=True,
    value=of_values(entries.is_semidefinite),
)
theory.define(
    "pd",
    [MATRIX],
    lambda M: symmetric(M) & every_vector(lambda u: equal(u, ORIGIN) | (inner(u, image(M, u)) > 0)),
    is_atom=True,
    value=of_values(entries.is_definite),
)
theory.define(
    "frobenius", [MATRIX], lambda M: make("sqrt", make("trace", compose(transpose(M), M))), domain=lambda _: TRUE
)

_operation("spectral_norm", [MATRIX], REAL, of_values(entries.spectral_norm), name="norm")
for _side, _op in enumerate(("lambda_max", "lambda_min")):
    _operation(
        _op, [MATRIX], REAL, entries.where(entries.is_symmetric, partial(entries.eigenvalue, _side)), domain=symmetric
    )
_operation(
    "matrix_root",
    [MATRIX],
    MATRIX,
    entries.where(entries.is_semidefinite, entries.root),
    name="sqrt",
    domain=partial(make, "psd"),
)
