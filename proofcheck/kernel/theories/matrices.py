"""Real square matrices of the size of the dimension. They share `+`, `-`, and `*` and `/` by a number."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from .. import entries, exact
from ..axioms import Product, Sum, binder, coordinate, every_vector, inner
from ..evaluation import Value, of_values
from ..printing import ATOM, POWER, PRODUCT, Printer, Text, spelled
from ..sorts import INT, MATRIX, REAL, VECTOR, Sort, takes
from ..terms import DIMENSION, ONE, ORIGIN, TRUE, ZERO_MATRIX, Term, all_of, equal, implies, make
from ..theory import Row, Theory
from ..words import compose, image, outer, transpose

theory = Theory("matrices")

symmetric, psd, pd, trace, det, diag = (partial(make, op) for op in ("symmetric", "psd", "pd", "trace", "det", "diag"))
inverse, root, power = (partial(make, f"matrix_{op}") for op in ("inverse", "root", "power"))
eigenvalue, eigenvector = partial(make, "eigenvalue"), partial(make, "eigenvector")


def _product(show: Printer, term: Term) -> Text:
    return f"{show.at(term.args[0], PRODUCT)} @ {show.at(term.args[1], POWER)}", PRODUCT


def _operation(op: str, of: list[Sort], gives: Sort, at_a_point: Value, **row: Unpack[Row]) -> None:
    theory.operation(op, takes(*of, gives=gives), **(Row(name=op, value=at_a_point, is_borel=True) | row))


theory.constant(ZERO_MATRIX, value=of_values(lambda at: entries.scalar(at, exact.ZERO)), written=spelled("0"))
_operation("identity", [], MATRIX, of_values(lambda at: entries.scalar(at, exact.ONE)))
IDENTITY = make("identity")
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
    domain=lambda M: ~equal(det(M), 0),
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
theory.define("matrix_inner", [MATRIX, MATRIX], lambda M, N: trace(compose(transpose(M), N)), name="inner")
theory.define(
    "frobenius",
    [MATRIX],
    lambda M: make("sqrt", make("matrix_inner", M, M)),
    is_atom=True,
    domain=lambda _: TRUE,
    is_borel=True,
)


def _is_place(M: Term, k: Term) -> Term:
    return all_of(symmetric(M), k >= 1, k <= DIMENSION)


# The k-th largest eigenvalue, and one of an orthonormal basis of eigenvectors. Which basis it is, is left open.
theory.operation("eigenvalue", takes(MATRIX, INT, gives=REAL), name="eigenvalue", domain=_is_place, is_borel=True)
theory.operation("eigenvector", takes(MATRIX, INT, gives=VECTOR), name="eigenvector", domain=_is_place)
for _side, (_op, _place) in enumerate({"lambda_max": ONE, "lambda_min": DIMENSION}.items()):
    theory.define(
        _op,
        [MATRIX],
        partial(lambda k, M: eigenvalue(M, k), _place),
        is_atom=True,
        domain=symmetric,
        value=entries.where(entries.is_symmetric, partial(entries.eigenvalue, _side)),
        is_borel=True,
    )
theory.define(
    "spectral_norm",
    [MATRIX],
    lambda M: make("sqrt", make("lambda_max", compose(transpose(M), M))),
    is_atom=True,
    name="norm",
    domain=lambda _: TRUE,
    value=of_values(entries.spectral_norm),
    is_borel=True,
)
_operation(
    "matrix_root",
    [MATRIX],
    MATRIX,
    entries.where(entries.is_semidefinite, entries.root),
    name="sqrt",
    domain=psd,
)


# Where they are undefined, an inverse and a root are 0, a power is the identity, and the eigenvalues and eigenvectors
# are those of the symmetric part.
_AXIOMS: dict[str, Callable[..., Term]] = {
    "adjoint": lambda M, u, v: equal(inner(image(M, u), v), inner(u, image(transpose(M), v))),
    "matrix_extensional": lambda M: implies(every_vector(lambda u: equal(image(M, u), ORIGIN)), equal(M, ZERO_MATRIX)),
    "matrix_power_step": lambda M, k: implies(k >= 0, equal(power(M, k + 1), compose(M, power(M, k)))),
    "matrix_inverse": lambda M: (
        equal(det(M), 0) | (equal(compose(M, inverse(M)), IDENTITY) & equal(compose(inverse(M), M), IDENTITY))
    ),
    "matrix_root": lambda M: implies(psd(M), psd(root(M)) & equal(compose(root(M), root(M)), M)),
    "diag": lambda u, v: equal(image(diag(u), v), binder("vector", INT)(lambda i: coordinate(u, i) * coordinate(v, i))),
    "trace_diag": lambda u: equal(trace(diag(u)), Sum(lambda i: coordinate(u, i), 1, DIMENSION)),
    "det_product": lambda M1, M2: equal(det(compose(M1, M2)), det(M1) * det(M2)) & equal(det(transpose(M1)), det(M1)),
    "det_diag": lambda u: equal(det(diag(u)), Product(lambda i: coordinate(u, i), 1, DIMENSION)),
    "det_scaled": lambda c, M: equal(det(c * M), c**DIMENSION * det(M)),
    "det_rank_one": lambda u, v: equal(det(IDENTITY + outer(u, v)), 1 + inner(u, v)),
    # The spectral theorem.
    "eigenvector": lambda M, k: implies(
        _is_place(M, k),
        equal(image(M, eigenvector(M, k)), eigenvalue(M, k) * eigenvector(M, k))
        & equal(inner(eigenvector(M, k), eigenvector(M, k)), 1),
    ),
    "eigenvalues_descend": lambda M, m, n: implies(
        all_of(m >= 1, m <= n, n <= DIMENSION), eigenvalue(M, n) <= eigenvalue(M, m)
    ),
    "eigenbasis": lambda M: equal(Sum(lambda i: outer(eigenvector(M, i), eigenvector(M, i)), 1, DIMENSION), IDENTITY),
    "det_spectral": lambda M: implies(symmetric(M), equal(det(M), Product(lambda i: eigenvalue(M, i), 1, DIMENSION))),
}
theory.axioms(_AXIOMS)
