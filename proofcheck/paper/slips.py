"""Evidence that a step is a slip. A point that breaks it is not enough, since a reason may stand in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.printing import Printer
from ..kernel.sorts import VECTOR
from ..kernel.terms import TRUE, Term, equal, substitute, subterms
from .abstraction import has_wholes
from .edits import Edit, edits, turned
from .matching import Instance
from .parts import cells, head, is_parameter, pointwise
from .proving import prove
from .questions import Question
from .selection import Selection
from .testing import is_opaque

MAX_EDITS = 150  # for one side
_KINDS = ("constant", "sign", "exponent")  # from the likeliest


@dataclass(frozen=True)
class Slip:
    reason: str
    repair: str
    side: int | None = None  # of the goal, that the repair changes


def _unfolded(term: Term, definitions: Sequence[Instance]) -> Term:
    for definition in definitions:
        if definition.formula.op == "eq" and definition.formula.args[0].sort == definition.formula.args[1].sort:
            term = substitute(term, {definition.formula.args[0]: definition.formula.args[1]})
    return term


def _repair(goal: Term, definitions: Sequence[Instance]) -> tuple[Edit, int] | None:
    """One edit after which the two sides are the same."""
    gap = cells(normal(pointwise(_unfolded(equal(*goal.args), definitions))))
    if not gap and normal(pointwise(_unfolded(equal(*goal.args), definitions))) is TRUE:
        return None

    def may_hold_slip(term: Term) -> bool:
        return gap <= cells(normal(pointwise(_unfolded(term, definitions))))

    found = []
    for side in (1, 0):
        other = pointwise(_unfolded(goal.args[1 - side], definitions))
        for edit in islice(edits(goal.args[side], may_hold_slip), MAX_EDITS):
            if normal(equal(pointwise(_unfolded(edit.whole, definitions)), other)) is TRUE:
                found.append((edit, side))
    return min(found, key=lambda pair: (-pair[1], _KINDS.index(pair[0].kind), pair[0].old.size), default=None)


def _described(edit: Edit, goal: Term) -> str:
    show = Printer([goal, edit.old, edit.new])
    return f"{show(edit.new)} for {show(edit.old)}"


def find_slip(question: Question, selection: Selection, given: Sequence[Term], work: float) -> Slip | None:
    """For a step that some point breaks, under all that was found to bear on it."""
    goal = question.goal
    changed = normal(pointwise(goal))
    if goal.op not in ("eq", "le", "lt") or any(map(is_opaque, subterms(changed))):
        return None
    try:
        found = _repair(goal, ()) or (_repair(goal, selection.definitions) if selection.definitions else None)
    except KernelError:
        return None
    if goal.op == "eq":
        if found is None or (found[0].kind == "exponent" and _is_doubted(found[0].old, question)):
            return None
        if found[0].kind == "sign" and found[0].old.sort == VECTOR and has_wholes(goal):
            return None  # a cross term may add up to nothing
        return Slip(
            f"the two sides differ, and agree once one {found[0].kind} is changed", _described(found[0], goal), found[1]
        )
    # An inequality may rest on a sign or a bound that was not read, unless it is the opposite one that holds.
    shared = cells(goal.args[0]) & cells(goal.args[1])
    if question.is_in_case or not any(not is_parameter(cell) for cell in shared):
        return None
    if prove(turned(goal), [*given, *(x.formula for x in selection.definitions)], work)[0] is None:
        return None
    if found and found[0].kind != "exponent":
        return Slip(
            f"the opposite inequality holds, and one {found[0].kind} explains it", _described(found[0], goal), found[1]
        )
    return Slip("the opposite inequality holds", "the opposite inequality")


def _is_doubted(term: Term, question: Question) -> bool:
    return any(head(cell) in question.doubted for cell in cells(term))


def exceeds_grant(question: Question, selection: Selection, needs: Sequence[Term]) -> Term | None:
    """The bound that the paper sets on the parameters of which the step needs more, if it sets one and no other."""
    names = frozenset().union(*(cells(need) for need in needs))
    bounds = [x for x in selection.parameters if x.body.op in ("le", "lt") and len(x.cells & names) > 1]
    is_complete = not any(_is_doubted(need, question) for need in needs) and not question.is_in_case
    is_granted = [x for x in bounds if question.premises[x.source].is_hypothesis and x.cells == names]
    return is_granted[0].body if is_complete and len(is_granted) == len(bounds) == 1 else None
