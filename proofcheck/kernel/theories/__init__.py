"""One file for each theory: its operations, its definitions and its axioms. Each imports only those before it."""

from collections.abc import Collection

# isort: off
from . import logic, numbers, exponentials, trigonometry, ranges, counting, suprema, series
from . import vectors, functions, integrals, sets, nonsmooth, operators, norms, simplex, matrices
from . import measure, expectation, conditioning, independence, sampling

# isort: on
THEORIES = tuple(
    module.theory.name
    for module in (
        *(logic, numbers, exponentials, trigonometry, ranges, counting, suprema, series),
        *(vectors, functions, integrals, sets, nonsmooth, operators, norms, simplex, matrices),
        *(measure, expectation, conditioning, independence, sampling),
    )
)


def in_order(names: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=THEORIES.index))
