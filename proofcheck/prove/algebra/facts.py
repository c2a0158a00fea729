"""Case distinctions that only the polynomial provers can settle."""

from collections.abc import Iterator, Sequence

from ...kernel.rules import Theorem
from ...kernel.terms import Term, equal
from ..engine.context import Context
from ..engine.derive import axiom


def doubtful_inverses(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """A denominator that is not evidently nonzero is zero, or else cancels."""
    for atom in present:
        if atom.op == "inv" and not context.quick(~equal(atom.args[0], 0)):
            yield axiom("inverse", atom.args[0])
