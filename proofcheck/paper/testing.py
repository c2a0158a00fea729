"""Sample points for a step, by which its opaque terms are taken to be free."""

from collections.abc import Sequence
from functools import lru_cache, reduce

from ..kernel.confirm import Confirmed
from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.sorts import BOOL, FIELD, INT, OUTCOME, REAL, Sort
from ..kernel.statement import Statement
from ..kernel.terms import OMEGA, ZERO, Term, bind, fresh, rebuild, substitute, subterms, variable
from ..language.operations import is_filtration
from ..refute import Refuter
from .outcomes import at_one_outcome
from .parts import pointwise
from .terms import has_mean

TESTING = 0.008  # nominal seconds to look for a point that shows that some premises do not suffice

_FINITENESS = ("integrable", "conditionally_integrable")
_FIELDS = variable("#fields", (INT, FIELD))


def _without_indices(term: Term) -> Term:
    while term.op == "apply" and term.args[0].sort[0] in (INT, OUTCOME):
        term = term.args[0]
    return term


def is_opaque(term: Term) -> bool:
    term = _without_indices(term)
    return term.op == "apply" or (
        term.op == "variable"
        and not term.value[0].partition("#")[0].isidentifier()
        and term is not OMEGA
        and "#" not in term.value[0]
    )


def _indices(term: Term) -> list[Term]:
    if term.op == "apply" and term.args[0].sort[0] == INT:
        return [*_indices(term.args[0]), term.args[1]]
    return [term] if term.sort == INT and term.op == "variable" else [x for arg in term.args for x in _indices(arg)]


def _as_cell(term: Term) -> Term:
    """A sequence of its own for each shape, so that it still moves with its indices."""
    term = normal(term)
    indices = [*dict.fromkeys(index for index in _indices(term) if not index.loose and index.free)][:3]
    shape = normal(substitute(term, {index: variable(f"#{place}", INT) for place, index in enumerate(indices)}))
    is_random = OMEGA in term.free
    image: Sort = REAL if term.sort == BOOL else term.sort
    sort = reduce(lambda later, _: (INT, later), indices, (OUTCOME, image) if is_random else image)
    cell = variable(f"opaque#{shape.order.hex()}", sort)(*indices, *[OMEGA] * is_random)
    return cell > ZERO if term.sort == BOOL else cell


@lru_cache(maxsize=20_000)
def without_maps(term: Term) -> Term:
    if term.sort == FIELD:
        return term if term.op == "apply" and term.args[0].op == "variable" else _FIELDS(ZERO)
    if _without_indices(term).op == "apply" or (term.sort == BOOL and term.op in ("variable", "apply")):
        return _as_cell(term)
    if term.args and term.args[0].op == "lambda":
        body, *rest = term.args
        name = OMEGA if body.sort[0] == OUTCOME else fresh(*body.value)
        return bind(term.op, name, without_maps(body(name)), *map(without_maps, rest))
    return rebuild(term, tuple(map(without_maps, term.args)))


def is_false(goal: Term, given: Sequence[Term]) -> bool:
    """Whether some point breaks it. One at which nothing is random is the quickest to find."""
    if any(map(has_mean, (goal, *given))):
        fixed = [_without_means(x) for x in given if x.op != "measurable"]
        if counterexample(_without_means(goal), fixed, TESTING):
            return True
    return counterexample(goal, given, TESTING) is not None


@lru_cache(maxsize=20_000)
def _without_means(formula: Term) -> Term:
    if formula.op in ("forall_in", "almost_surely"):
        body, *ends = formula.args
        if formula.op == "almost_surely":
            return _without_means(body(OMEGA))
        name = fresh(*body.value)
        return bind(formula.op, name, _without_means(body(name)), *ends)
    return pointwise(formula)


def counterexample(goal: Term, given: Sequence[Term], work: float, *, simplify: bool = False) -> Confirmed | None:
    """A point at which the givens hold and the goal is false."""
    given = [x for x in given if not any(part.op in _FINITENESS for part in subterms(x))]
    try:
        show, *read = map(without_maps, at_one_outcome([goal, *given]))
        fields = {name for formula in (show, *read) for name in formula.free if name.sort == _FIELDS.sort}
        growing = [is_filtration(name) for name in sorted(fields, key=lambda name: name.order)]
        found = Refuter(Statement((*growing, *read), show), simplify=simplify).search(work)
    except KernelError:
        return None
    return found if found and found.verdict == "refuted" else None
