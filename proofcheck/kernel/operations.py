"""The table of operations. Each row is declared by a theory; `theory.Theory.operation` says what it holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .terms import Term, subterms


@dataclass(frozen=True)
class Operation:
    theories: frozenset[str]  # its own, and those of the operations in its meaning
    domain: Callable[..., Term] | None
    reach: Callable[..., Term] | None
    value: Callable[[Any, Term, Any], Any] | None
    written: Callable[[Any, Term], tuple[str, int] | None] | None
    called: tuple[str, ...]


OPERATIONS: dict[str, Operation] = {}
NAMED: dict[str, list[str]] = {}  # the operations that claims call by a word, or write with a sign


def theories_of(ops: Iterable[str]) -> frozenset[str]:
    """Numbers, variables and lambdas are no operations, and belong to none."""
    return frozenset().union(*(OPERATIONS[op].theories for op in set(ops) if op in OPERATIONS))


def theories_in(*terms: Term) -> frozenset[str]:
    return theories_of(part.op for part in subterms(*terms))
