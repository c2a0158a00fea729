"""Once each mean and each random value is given a name, what is left is a plain claim about numbers and vectors."""

from collections.abc import Iterator, Sequence

from ...kernel.normal import components, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, all_of, make, ordered, substitute
from ..engine.context import Context
from ..engine.derive import as_instance, conclude
from ..engine.equations import Definition, definitions, refold, unfold, unfold_theorem
from ..engine.plausibility import plausible
from ..engine.scope import fresh
from ..engine.search import Search
from ..engine.shapes import occurrences, whole_subterms
from ..engine.spelled_out import is_about_all
from ..logic.outcomes import is_random, outside
from ..vectors.laws import PREDICATES
from ..vectors.norms import nonnegative_norm, scaled_norm
from .ranges import range_facts
from .reading import cells, outer_means

GIVENS = ("le", "lt", "eq", "not", "or", "convex", "strongly_convex", "smooth", "minimizer")


def _unknowns(term: Term) -> list[Term]:
    return [*outer_means(term), *cells(term)]


def _facts_beside(context: Context, goal: Term, more: Sequence[Theorem]) -> list[Theorem]:
    facts = [*more, *context.facts(*GIVENS, *PREDICATES, "forall")]
    facts = [fact for fact in facts if fact.conclusion.op != "forall" or is_about_all(fact.conclusion)]
    means = outer_means(goal, *(fact.conclusion for fact in facts))
    return [*facts, *(fact for mean in means for fact in range_facts(outside(context), mean))]


def _scalings(goal: Term) -> Iterator[Definition]:
    """norm(c * v) as abs(c) * norm(v), where v is a random vector."""
    for size in occurrences(goal, "norm"):
        if len(parts := components(size.args[0])) == 1 and size.args[0] not in parts and is_random(size):
            [(vector, factor)] = parts.items()
            value = normal(make("abs", as_term(factor)) * make("norm", vector))
            yield Definition(size, value, scaled_norm(as_term(factor), vector))


def _lengths(goal: Term) -> list[Term]:
    """The norms of the random vectors of which nothing else matters."""
    vectors = [cell for cell in cells(goal) if cell.sort == VECTOR]
    users = {v: {part for part in whole_subterms(goal) if v in part.args} for v in vectors}
    return [make("norm", v) for v in vectors if users[v] <= {make("norm", v), make("inner", v, v)}]


class PlainClaim:
    """A goal with the givens and some more facts, in a search of its own that knows nothing of probability."""

    def __init__(self, context: Context, goal: Term, *more: Theorem) -> None:
        first, facts = context.root, _facts_beside(context, goal, more)
        self._names: dict[Term, Term] = first.remember("plain names", dict)
        stated = definitions(fact for fact in facts if fact.conclusion.op == "eq" and _unknowns(fact.conclusion))
        stated = [entry for entry in stated if entry.atom in _unknowns(entry.atom)]
        self._goal, self._rewriting = normal(goal), [*stated, *_scalings(unfold(normal(goal), stated))]
        simpler, facts = unfold(self._goal, self._rewriting), [unfold_theorem(fact, stated) for fact in facts]
        self._lengths = _lengths(all_of(simpler, *(fact.conclusion for fact in facts)))
        facts += [nonnegative_norm(length.args[0]) for length in self._lengths]
        self._facts = {self._named(fact.conclusion): fact for fact in facts}
        self._named_goal = self._named(simpler)
        self._context = first.remember("plain", lambda: Context(Search(context.search.tools))).assume(*self._facts)

    def _named(self, formula: Term) -> Term:
        unknowns = [*_unknowns(formula), *self._lengths]
        self._names |= {unknown: fresh("e", unknown.sort) for unknown in unknowns if unknown not in self._names}
        names = {unknown: self._names[unknown] for unknown in unknowns}
        return normal(substitute(formula, names | {normal(size**2): names[size] ** 2 for size in self._lengths}))

    def is_plausible(self) -> bool:
        return plausible(self._context, self._named_goal)

    def proof(self, effort: int) -> Theorem | None:
        if not (found := self._context.prove(self._named_goal, effort)):
            return None
        used = ordered(found.hypotheses)
        instance = as_instance(found, {name: unknown for unknown, name in self._names.items()})
        simpler = conclude(unfold(self._goal, self._rewriting), instance, *(self._facts[formula] for formula in used))
        return refold(self._goal, self._rewriting, simpler)


def plainly(context: Context, goal: Term) -> Theorem | None:
    claim = PlainClaim(context, goal)
    return claim.proof(0) if claim.is_plausible() else None
