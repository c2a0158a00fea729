"""A random term with what defines its cells put in, or with the branches that a case decides."""

from collections.abc import Iterator

from ...kernel.normal import expand, negate
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import Term, equal
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.equations import Definition, unfold, unfolding
from ..engine.shapes import occurrences, whole_subterms
from ..logic.outcomes import is_random
from .means import Mean
from .measurability import defining_equations

MAX_UNFOLDINGS = 4


def unfoldings(context: Context, mean: Mean, term: Term) -> Iterator[tuple[Term, Theorem]]:
    """The term with ever more of its unknown cells replaced by their definitions, and that it is the same at `W`."""
    current = term
    known: list[Definition] = []
    for _ in range(MAX_UNFOLDINGS):
        count = len(known)
        for cell in occurrences(current, "apply"):
            if is_random(cell) and cell.sort in (INT, REAL, VECTOR) and not mean.known(context, cell):
                for value, fact in defining_equations(context, cell, 1 if mean.field is None else 2):
                    if not any(old.atom in whole_subterms(value) for old in known):
                        known.append(Definition(cell, value, fact))
                        break
        if len(known) == count:
            return
        current = unfold(term, known)
        yield current, unfolding(term, known)


def with_branches_taken(term: Term, context: Context) -> Theorem | None:
    """term == 0, once each `if` whose test the context decides is replaced by its branch."""
    known: list[Definition] = []
    while decided := [
        (atom, branch, fact)
        for atom in occurrences(unfold(term, known), "if")
        for test, branch in ((atom.args[0], atom.args[1]), (negate(atom.args[0]), atom.args[2]))
        if (fact := context.lookup(test))
    ]:
        atom, branch, fact = decided[0]
        known.append(Definition(atom, branch, conclude(equal(atom, branch), axiom("if", *atom.args), fact)))
    return None if expand(unfold(term, known)) else unfolding(term, known)
