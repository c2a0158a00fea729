"""Sample points for a step, by which its opaque terms are taken to be free."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

from ..kernel.errors import KernelError
from ..kernel.evaluation import Evaluator
from ..kernel.sorts import BOOL, FIELD, INT, OPERATOR, OUTCOME
from ..kernel.statement import Statement, surely
from ..kernel.terms import OMEGA, ZERO, Term, bind, fresh, substitute, subterms, variable
from ..language.errors import InputError
from ..language.operations import is_filtration
from ..pipeline.obligations import search_proof
from ..refute import Refuter
from ..refute.witness import read_witness
from .letters import as_cell, rewritten
from .naming import apart
from .outcomes import at_one_outcome, have_averages
from .parts import has_mean, pointwise
from .recall import recalled

TESTING = 0.008  # nominal seconds to look for a point that shows that some premises do not suffice
THOROUGH = 12 * TESTING

FINITENESS = ("integrable", "conditionally_integrable")
_FIELDS = variable("#fields", (INT, FIELD))


def _without_indices(term: Term) -> Term:
    while term.op == "apply" and term.args[0].sort[0] in (INT, OUTCOME):
        term = term.args[0]
    return term


def is_opaque(term: Term) -> bool:
    term = _without_indices(term)
    is_shape = term.op == "variable" and not term.value[0].isidentifier() and "#" not in term.value[0]
    return is_shape or term.op == "apply"


def _described(given: Sequence[Term]) -> frozenset[Term]:
    """The operators that are said to be of some class. A letter for each of their values would not be."""
    classes = (part for part in subterms(*given) if part.sort == BOOL and part.op != "apply")
    return frozenset(x for part in classes for arg in part.args if arg.sort == OPERATOR for x in arg.free)


def _without_a_map(kept: frozenset[Term], term: Term) -> Term | None:
    if term.op == "apply" and term.args[0].sort == OPERATOR and _without_indices(term.args[0]) in kept:
        return None
    if term.sort == FIELD:
        return term if term.op == "apply" and term.args[0].op == "variable" else _FIELDS(ZERO)
    is_map = _without_indices(term).op == "apply" or (term.sort == BOOL and term.op in ("variable", "apply"))
    return as_cell(term) if is_map else None


@lru_cache(maxsize=20_000)
def _without_maps(term: Term, kept: frozenset[Term]) -> Term:
    return rewritten(term, partial(_without_a_map, kept))


@lru_cache(maxsize=20_000)
def _without_means(formula: Term) -> Term:
    if formula.op in ("forall_in", "almost_surely"):
        body, *ends = formula.args
        if formula.op == "almost_surely":
            return _without_means(body(OMEGA))
        name = fresh(*body.value)
        return bind(formula.op, name, _without_means(body(name)), *ends)
    return pointwise(formula)


def _as_claim(goal: Term, given: Sequence[Term]) -> Statement:
    given = [x for x in given if not any(part.op in FINITENESS for part in subterms(x))]
    names = apart([goal, *given])
    formulas = at_one_outcome([substitute(x, names) for x in (goal, *given)])
    kept = _described(formulas)
    show, *read = (_without_maps(x, kept) for x in formulas)
    fields = {name for formula in (show, *read) for name in formula.free if name.sort == _FIELDS.sort}
    return Statement((*map(is_filtration, sorted(fields, key=lambda name: name.order)), *read), show)


def counterexample(goal: Term, given: Sequence[Term], work: float, *, simplify: bool = False) -> dict[str, Any] | None:
    """A point at which the givens hold and the goal is false."""
    try:
        prove = search_proof if work > TESTING else None
        found = Refuter(_as_claim(goal, given), simplify=simplify, prove=prove).search(work)
    except KernelError:
        return None
    return found.counterexample if found and found.verdict == "refuted" else None


@dataclass
class _Point:
    claim: Statement
    values: dict[str, Any]
    is_fixed: bool  # whether nothing is random there

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(read_witness(self.claim, self.values))

    @cached_property
    def _operators(self) -> frozenset[Term]:
        return _described(self.claim.given)

    @cached_property
    def _has_averages(self) -> bool:
        return have_averages([self.claim.show, *self.claim.given])

    def breaks(self, goal: Term) -> bool:
        try:
            goal = _without_means(goal) if self.is_fixed else goal
            [show] = at_one_outcome([goal], beside_averages=self._has_averages)
            return not self._evaluator.value(surely(_without_maps(show, self._operators)))
        except (InputError, KernelError):
            return False


class Points:
    """Those that meet some givens. Each that has broken one goal is tried first on the next."""

    def __init__(self, given: Sequence[Term]) -> None:
        self.given = given
        self._fixed = [_without_means(x) for x in given if x.op != "measurable"]
        self._found: list[_Point] = []
        self._answers: dict[Term, bool] = {}
        self._work = TESTING

    def break_(self, goal: Term, *, is_searching: bool = True) -> bool:
        if goal not in self._answers:
            named = substitute(goal, apart([goal, *self.given])) if self._found else goal
            if any(point.breaks(named) for point in self._found):
                self._answers[goal] = True
            elif is_searching:
                self._answers[goal] = self._search(goal)
        return self._answers.get(goal, False)

    def break_thoroughly(self, goal: Term) -> bool:
        """If it takes a longer search to find a point, later goals get that too."""
        self._work, self._answers = THOROUGH, {}
        self._work = THOROUGH if self.break_(goal) else TESTING
        return self.break_(goal)

    def _search(self, goal: Term) -> bool:
        """A point at which nothing is random is the quickest to find."""
        has_means = any(map(has_mean, (goal, *self.given)))
        for is_fixed in (True, False) if has_means else (False,):
            show, given = (_without_means(goal), self._fixed) if is_fixed else (goal, self.given)
            found = recalled(partial(counterexample, show, given, self._work), "point", show, tuple(given), self._work)
            if isinstance(found, dict):
                self._found.append(_Point(_as_claim(show, given), found, is_fixed or not has_means))
                return True
        return False


def is_false(goal: Term, given: Sequence[Term]) -> bool:
    return Points(given).break_(goal)
