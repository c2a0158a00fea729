"""One file for each theory: its operations, its definitions and its axioms. Each imports only those before it."""

from collections.abc import Collection

# isort: off
from . import logic, numbers, exponentials, trigonometry, ranges, vectors, functions
from . import measure, expectation, conditioning, sampling

# isort: on
THEORIES = tuple(
    module.theory.name
    for module in (
        *(logic, numbers, exponentials, trigonometry, ranges, vectors, functions),
        *(measure, expectation, conditioning, sampling),
    )
)


def in_order(names: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=THEORIES.index))
