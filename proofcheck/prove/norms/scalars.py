"""Prove a statement about coordinates as one about numbers and sequences, in a search of its own.

Each coordinate, norm or value of a function becomes a variable, with the indices that it depends on. The provers for
sums and recurrences then see nothing but what they were made for, and the proof is specialised back.
"""

from collections.abc import Iterable, Sequence

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR, Sort
from ...kernel.terms import TRUE, Term, abstract, rebuild, substitute, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import as_instance, conclude
from ..engine.plausibility import plausible
from ..engine.scope import fresh
from ..engine.search import Search
from ..logic.connectives import settled
from .absolute import by_signs
from .adaptive import (
    by_bias_correction,
    by_logarithm_of_total,
    by_online_descent,
    by_squaring_a_quotient,
    filter_bounds,
)
from .entries import is_about_vectors
from .gauges import is_over_coordinates

_COORDINATE = fresh("i", INT)


class Names:
    """The variables that stand for terms about vectors."""

    def __init__(self) -> None:
        self._holes: list[Term] = []
        self._names: dict[Term, Term] = {}
        self._done: dict[Term, Term] = {}
        self.meanings: dict[Term, Term] = {}

    def _template(self, term: Term, indices: list[Term]) -> Term:
        """The term with a hole for each index of a sequence, unless a binder of its own gives that."""
        if term.op != "apply" or term.args[1].sort != INT or term.args[1].loose:
            return rebuild(term, tuple(self._template(arg, indices) for arg in term.args))
        head, index = self._template(term.args[0], indices), term.args[1]
        if index not in indices:
            indices.append(index)
        if len(self._holes) < len(indices):
            self._holes.append(fresh("k", INT))
        return head(self._holes[indices.index(index)])

    def _cell(self, term: Term) -> Term:
        indices: list[Term] = []
        meaning = self._template(term, indices)
        sort: Sort = REAL
        for hole in reversed(self._holes[: len(indices)]):
            meaning, sort = abstract(hole, meaning), (INT, sort)
        meaning = normal(meaning)
        if meaning not in self._names:
            self._names[meaning] = fresh("a", sort)
            self.meanings[self._names[meaning]] = meaning
        return self._names[meaning](*indices) if indices else self._names[meaning]

    def _put(self, term: Term, bound: frozenset[Term]) -> Term:
        if not is_about_vectors(term):
            return term
        if term.op == "lambda":
            name = fresh(*term.value)
            return abstract(name, self._put(term(name), bound | {name}))
        if term.sort == REAL and (is_over_coordinates(term) or any(arg.sort == VECTOR for arg in term.args)):
            cell = self._cell(term)
            head = next(part for part in subterms(cell) if part in self.meanings)
            return cell if bound.isdisjoint(self.meanings[head].free) else term
        return rebuild(term, tuple(self._put(arg, bound) for arg in term.args))

    def __call__(self, formula: Term) -> Term:
        if formula not in self._done:
            budget.check(100 + 20 * formula.size)
            self._done[formula] = normal(self._put(formula, frozenset()))
        return self._done[formula]


def _prove(context: Context, goal: Term, effort: int) -> Theorem | None:
    context = context.extend(*context.remember(("filters", goal), lambda: list(filter_bounds(context, goal))))

    def attempt(known: Context, wanted: Term) -> Theorem | None:
        methods = (by_logarithm_of_total, by_bias_correction, by_online_descent, Context.prove)
        return next(filter(None, (method(known, wanted, effort) for method in methods)), None)

    return by_squaring_a_quotient(context, goal, effort) or by_signs(context, goal, effort, attempt)


def _linked(goal: Term, formulas: Iterable[Term]) -> list[Term]:
    """Those that share a variable with the goal, or with one that does, and so on."""
    names, rest, count = set(goal.free), list(formulas), -1
    while count < len(names):
        count = len(names)
        names.update(*(formula.free for formula in rest if not names.isdisjoint(formula.free)))
    return [formula for formula in rest if not formula.free or not names.isdisjoint(formula.free)]


def as_numbers(context: Context, goal: Term, facts: Sequence[Theorem], i: Term, effort: int) -> Theorem | None:
    """The goal, from these facts alone. The same question about another coordinate than i gets the same search."""
    names = context.root.remember("names for numbers", Names)
    renaming = {i: _COORDINATE} if i.op == "variable" else {}

    def plain(formula: Term) -> Term:
        return names(normal(substitute(formula, renaming)))

    if is_about_vectors(wanted := plain(goal)):
        return None
    stated = {formula: fact for fact in facts if not is_about_vectors(formula := plain(fact.conclusion))}
    formulas = [formula for formula in _linked(wanted, stated) if formula is not TRUE]

    def opened() -> Context:
        return settled(Context(Search(context.search.tools, rows=context.search.rows)).assume(*formulas))

    numbers = context.root.remember(("numbers", frozenset(formulas)), opened)
    if not (proof := plausible(numbers, wanted) and _prove(numbers, wanted, effort)):
        return None
    used = [stated[formula] for formula in formulas if formula in proof.hypotheses]
    return conclude(goal, as_instance(proof, names.meanings | {_COORDINATE: i}), *used)
