"""A letter in place of a term. What is proved of any such letter holds of the term."""

from collections.abc import Callable
from functools import lru_cache, reduce

from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.sorts import BOOL, INT, OUTCOME, REAL, Sort
from ..kernel.terms import OMEGA, ZERO, Term, abstract, fresh, ordered, rebuild, substitute, variable
from ..language.errors import excerpt
from ..report.paper import legible
from .naming import printed
from .parts import offset

_MAX_TITLE = 60  # characters


def _is_indexed(term: Term) -> bool:
    return term.op == "apply" and term.args[1].sort == INT and not term.args[1].loose


def _indexed(term: Term) -> list[Term]:
    """Its cells, but for those inside an index."""
    return [*_indexed(term.args[0]), term] if _is_indexed(term) else [x for arg in term.args for x in _indexed(arg)]


def _with_places(term: Term) -> tuple[Term, list[Term]]:
    """With one place for all indices that differ by numbers, and the earliest index at each place."""
    groups: dict[Term, list[Term]] = {}
    for cell in _indexed(term):
        groups.setdefault(normal(cell.args[1] - offset(cell.args[1])), []).append(cell)
    rows = sorted(groups.values(), key=lambda cells: sorted({(str(x.sort), _name(x)) for x in cells}))
    earliest = [min((x.args[1] for x in cells), key=offset) for cells in rows]
    moved = {
        cell.args[1]: variable(f"#{place}", INT) + (offset(cell.args[1]) - offset(earliest[place]))
        for place, cells in enumerate(rows)
        for cell in cells
    }

    def placed(part: Term) -> Term:
        if _is_indexed(part):
            return rebuild(part, (placed(part.args[0]), moved[part.args[1]]))
        return rebuild(part, tuple(map(placed, part.args))) if part.args else part

    return placed(term), earliest


def _name(cell: Term) -> str:
    return _name(cell.args[0]) if cell.op == "apply" else str(cell.value)


def _title(shape: Term) -> str:
    """What a counterexample calls it. The tag keeps it apart from all other names."""
    places = sorted((name for name in shape.free if name.sort == INT), key=lambda name: name.value[0])
    shown = substitute(shape, {name: variable(letter, INT) for name, letter in zip(places, "ijklmn", strict=False)})
    return f"{excerpt(legible(printed(shown)), _MAX_TITLE)}#{shape.order.hex()}"


@lru_cache(maxsize=5_000)
def as_cell(term: Term) -> Term:
    """A sequence of its own for each shape, so that it still moves with every integer in the term."""
    term = normal(term)
    shape, places = _with_places(term)
    others = [x for x in ordered(shape.free & term.free) if x.sort == INT]
    shape = normal(substitute(shape, {x: variable(f"#{n}", INT) for n, x in enumerate(others, len(places))}))
    places += others
    is_random = OMEGA in term.free
    image: Sort = REAL if term.sort == BOOL else term.sort
    sort = reduce(lambda later, _: (INT, later), places, (OUTCOME, image) if is_random else image)
    cell = variable(_title(shape), sort)(*places, *[OMEGA] * is_random)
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
