"""Givens about all pairs of points, such as a Lipschitz condition or the definition of a class written out."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import value
from ...kernel.rules import Theorem
from ...kernel.terms import Term, subterms, total
from ..engine.context import Context
from ..engine.instances import candidates, instances_of, slots
from ..engine.spelled_out import as_class, is_about_all

MAX_USES = 8  # of functions, whose points are paired


def at_pairs_of_points(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    general = (fact for fact in context.facts("forall") if is_about_all(fact.conclusion) and not as_class(fact))
    for fact in (fact for fact in general if any(map(is_about_all, subterms(fact.conclusion.args[0])))):
        used = [atom for atom in present if atom.op in ("value", "grad")][:MAX_USES]
        together = total(*(value(*atom.args) for atom in used))
        yield from instances_of(context, fact, candidates(fact.conclusion, slots(together)), together)
