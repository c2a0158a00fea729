"""Real square matrices of the size of the dimension. They share `+`, `-`, and `*` and `/` by a number."""

from functools import partial

from ..axioms import every_vector, inner
from ..printing import ATOM, POWER, PRODUCT, Printer, Text, spelled
from ..sorts import INT, MATRIX, REAL, VECTOR, takes
from ..terms import ORIGIN, TRUE, ZERO_MATRIX, Term, equal, make
from ..theory import Theory

theory = Theory("matrices")

image, compose, transpose = (partial(make, op) for op in ("matrix_vector", "matrix_matrix", "transpose"))
symmetric = partial(make, "symmetric")


def _product(show: Printer, term: Term) -> Text:
    return f"{show.at(term.args[0], PRODUCT)} @ {show.at(term.args[1], POWER)}", PRODUCT


theory.constant(ZERO_MATRIX, written=spelled("0"))
theory.operation("identity", takes(gives=MATRIX), name="identity")
theory.operation("matrix_vector", takes(MATRIX, VECTOR, gives=VECTOR), name="@", written=_product, is_borel=True)
theory.operation("matrix_matrix", takes(MATRIX, MATRIX, gives=MATRIX), name="@", written=_product, is_borel=True)
theory.operation(
    "matrix_power",
    takes(MATRIX, INT, gives=MATRIX),
    name="**",
    domain=lambda _, k: k >= 0,
    written=lambda show, term: ("**".join(show.at(x, ATOM) for x in term.args), POWER),
    is_borel=True,
)
theory.operation("transpose", takes(MATRIX, gives=MATRIX), name="transpose", is_borel=True)
theory.operation("outer", takes(VECTOR, VECTOR, gives=MATRIX), name="outer", is_borel=True)
theory.operation("diag", takes(VECTOR, gives=MATRIX), name="diag", is_borel=True)
theory.operation("trace", takes(MATRIX, gives=REAL), name="trace", is_borel=True)
theory.operation("det", takes(MATRIX, gives=REAL), name="det", is_borel=True)
theory.operation(
    "matrix_inverse",
    takes(MATRIX, gives=MATRIX),
    name="inverse",
    domain=lambda M: ~equal(make("det", M), 0),
    is_borel=True,
)

theory.define("symmetric", [MATRIX], lambda M: equal(transpose(M), M))
theory.define(
    "psd", [MATRIX], lambda M: symmetric(M) & every_vector(lambda u: inner(u, image(M, u)) >= 0), is_atom=True
)
theory.define(
    "pd",
    [MATRIX],
    lambda M: symmetric(M) & every_vector(lambda u: equal(u, ORIGIN) | (inner(u, image(M, u)) > 0)),
    is_atom=True,
)
theory.define(
    "frobenius", [MATRIX], lambda M: make("sqrt", make("trace", compose(transpose(M), M))), domain=lambda _: TRUE
)

theory.operation("spectral_norm", takes(MATRIX, gives=REAL), name="norm", is_borel=True)
theory.operation("lambda_min", takes(MATRIX, gives=REAL), name="lambda_min", domain=symmetric, is_borel=True)
theory.operation("lambda_max", takes(MATRIX, gives=REAL), name="lambda_max", domain=symmetric, is_borel=True)
theory.operation("matrix_root", takes(MATRIX, gives=MATRIX), name="sqrt", domain=partial(make, "psd"), is_borel=True)
