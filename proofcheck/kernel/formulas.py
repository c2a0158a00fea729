"""A map that a point gives by a formula: a sequence, a real function, an operator or a differentiable function."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .calculus import derivative
from .sorts import Sort, fits
from .terms import Term, abstract, all_of, for_all_values


def with_bound(names: Sequence[Term], term: Term) -> Term:
    """The term with the names as bound variables, the first one innermost."""
    for name in names:
        term = abstract(name, term)
    for _ in names:
        term = term.args[0]
    return term


@dataclass(frozen=True)
class Formula:
    """Operations are total, so it has a value everywhere. Evaluation uses that value only where it is defined."""

    names: tuple[Term, ...]  # of its argument, or of the first coordinates of that
    parts: tuple[Term, ...]  # its value, or the coordinates of that

    def is_map(self, domain: Sort, inputs: int, image: Sort, outputs: int) -> bool:
        """Whether it takes so many numbers of one sort to so many of another."""
        return (
            all(name.op == "variable" and name.sort == domain for name in self.names)
            and len(set(self.names)) == len(self.names) <= inputs
            and len(self.parts) == outputs
            and all(fits(x.sort, image) and x.free <= set(self.names) and not x.loose for x in self.parts)
        )

    @cached_property
    def bodies(self) -> tuple[Term, ...]:
        return tuple(with_bound(self.names, part) for part in self.parts)

    @cached_property
    def gradient(self) -> "Formula":
        return Formula(self.names, tuple(derivative(self.parts[0], name).slope for name in self.names))

    @cached_property
    def smoothness(self) -> Term:
        """Where this holds, the partial derivatives are continuous everywhere, and so are those of a gradient."""
        return for_all_values(self.names, all_of(*(derivative(self.parts[0], name).smooth for name in self.names)))
