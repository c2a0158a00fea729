"""What an author says about a step besides its statement."""

from dataclasses import dataclass

from ...kernel.statement import Statement
from ...kernel.terms import Term


@dataclass(frozen=True)
class Citation:
    """An earlier claim, with values for any of its variables. The search finds the others."""

    statement: Statement
    values: tuple[tuple[Term, Term], ...] = ()


@dataclass(frozen=True)
class Hints:
    steps: tuple[Term, ...] = ()  # earlier steps of the derivation, which the proof may assume
    citations: tuple[Citation, ...] = ()
    induction: Term | None = None  # "by induction on this integer", free or bound (then matched by name)
    cases: tuple[Term, ...] = ()  # "distinguish whether each of these holds"
    witnesses: tuple[Term, ...] = ()  # "choose these", for the conclusion's existential quantifiers in order
