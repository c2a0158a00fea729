"""A letter in place of a term. What is proved of any such letter holds of the term."""

from collections.abc import Callable
from functools import reduce

from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.sorts import BOOL, INT, OUTCOME, REAL, Sort
from ..kernel.terms import OMEGA, ZERO, Term, abstract, fresh, ordered, rebuild, substitute, variable


def _indices(term: Term) -> list[Term]:
    if term.op == "apply" and term.args[0].sort[0] == INT:
        return [*_indices(term.args[0]), term.args[1]]
    return [term] if term.sort == INT and term.op == "variable" else [x for arg in term.args for x in _indices(arg)]


def as_cell(term: Term) -> Term:
    """A sequence of its own for each shape, so that it still moves with every integer in the term."""
    term = normal(term)
    indices = [*dict.fromkeys(index for index in _indices(term) if not index.loose and index.free)]
    places = {index: variable(f"#{place}", INT) for place, index in enumerate(indices)}
    for name in ordered(substitute(term, places).free - {*places.values()}):
        if name.sort == INT:
            places[name] = variable(f"#{len(places)}", INT)
    shape = normal(substitute(term, places))
    is_random = OMEGA in term.free
    image: Sort = REAL if term.sort == BOOL else term.sort
    sort = reduce(lambda later, _: (INT, later), places, (OUTCOME, image) if is_random else image)
    cell = variable(f"opaque#{shape.order.hex()}", sort)(*places, *[OMEGA] * is_random)
    return cell > ZERO if term.sort == BOOL else cell


def rewritten(term: Term, change: Callable[[Term], Term | None], bound: frozenset[Term] = frozenset()) -> Term:
    """With the outermost parts replaced for which `change` has an answer.

    Raises `KernelError` if an answer forgets a bound number or vector, which no letter can move with.
    """
    if (changed := change(term)) is not None:
        if not bound & term.free <= changed.free:
            raise KernelError("a letter cannot stand for a term that has a bound variable")
        return changed

    def inside(part: Term) -> Term:
        if part.op != "lambda":
            return rewritten(part, change, bound)
        name = OMEGA if part.sort[0] == OUTCOME else fresh(*part.value)
        return abstract(name, rewritten(part(name), change, bound if name.sort in (INT, OUTCOME) else bound | {name}))

    return rebuild(term, tuple(map(inside, term.args)))
