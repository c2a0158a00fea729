"""Evidence that a step is a slip. A point that breaks it is not enough, since a reason may stand in words."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from flint import fmpq

from ..kernel.errors import KernelError
from ..kernel.normal import difference, normal
from ..kernel.polynomial import Monomial
from ..kernel.sorts import INT, REAL, VECTOR
from ..kernel.terms import OMEGA, Term, make, rebuild, subterms
from .abstraction import has_wholes
from .attempts import Attempts, Derivation
from .conditions import conditions
from .edits import KINDS, Edit, differences, edits, turned
from .naming import PaperPrinter, untagged
from .parts import MEANS, cells, has_mean, head, is_parameter, pointwise, quantities
from .questions import Question
from .testing import THOROUGH, Points, counterexample, is_opaque

MAX_EDITS = 300  # for one side
MAX_TESTED, MAX_PROVED = 12, 2  # repairs that get a search for a point, and for a proof
_SLACK = fmpq(1, 16)  # of the way from a repair back to the slip


@dataclass(frozen=True)
class Slip:
    reason: str
    repair: str
    point: dict[str, Any] | None
    side: int | None = None  # of the goal, that the repair changes


@dataclass(frozen=True)
class Likely:
    """The goal as other lines of the proof would have it."""

    goal: Term
    reason: str


@dataclass(frozen=True)
class _Repair:
    edit: Edit
    side: int
    goal: Term  # with the change made
    cancels: bool  # the changed term is then on the other side too

    def rank(self, known: Set[tuple[Term, ...]]) -> tuple[bool, int, int, int, int]:
        """A likely one leaves few terms that no fact speaks of, and no norm that is not squared."""
        strange = sum(1 + any(x.op == "norm" for x in term) for term in quantities(self.goal) - known)
        return not self.cancels, strange, KINDS.index(self.edit.kind), -self.side, self.edit.old.size


def _described(side: Term, repaired: Term, goal: Term) -> str:
    """By the smallest part that a reader can find in the line."""
    show, pairs = PaperPrinter([goal, repaired]), [*differences(side, repaired)]
    old, new = next((pair for pair in pairs if pair[0].free and show(side).count(show(pair[0])) == 1), pairs[-1])
    return f"{show(new)} for {show(old)}"


def _gap(left: Term, right: Term) -> set[Monomial]:
    return set(difference(pointwise(left), pointwise(right)))


def _repairs(goal: Term) -> Iterator[_Repair]:
    for position, side in enumerate(goal.args):
        other = goal.args[1 - position]
        for edit in islice(edits(side), MAX_EDITS):
            with suppress(KernelError):
                changed = _gap(side, edit.whole)
                leaves_a_term = not changed.isdisjoint(_gap(edit.whole, 0 * side))  # and does not just delete one
                adds_and_subtracts = edit.kind == "sign" and (goal.op == "eq" or edit.old.sort == VECTOR)
                if leaves_a_term or adds_and_subtracts or (edit.kind == "expectation" and has_mean(other)):
                    repaired = rebuild(goal, (other, edit.whole) if position else (edit.whole, other))
                    cancels = bool(changed) and changed.isdisjoint(_gap(edit.whole, other))
                    yield _Repair(edit, position, repaired, cancels)


def _is_doubted(term: Term, question: Question) -> bool:
    return any(head(cell) in question.doubted for cell in cells(term))


def _has_opaque(term: Term) -> bool:
    return any(map(is_opaque, subterms(normal(pointwise(term)))))


def _summands(term: Term) -> list[Term]:
    inside = term.args[0](OMEGA) if term.op in MEANS else term
    return [x for part in inside.args for x in _summands(part)] if inside.op == "add" else [term]


def _changed_summands(goal: Term) -> list[dict[Term, Term]]:
    """Of each side, those that the other lacks, by their normal forms."""
    left, right = ({normal(pointwise(x)): x for x in _summands(side)} for side in goal.args)
    return [{key: x for key, x in own.items() if key not in other} for own, other in ((left, right), (right, left))]


def _may_need_a_bound(question: Question) -> bool:
    """On its constants and step sizes, of which words may say more."""
    needs = (cells(need) for found in conditions(question.goal) for need in found)
    return any(all(not cell.args or head(cell) in question.positive for cell in need) for need in needs)


def _may_be_meant(repair: _Repair, question: Question) -> bool:
    """Whether the step as it stands may be the author's use of a fact that was not read."""
    edit, goal = repair.edit, question.goal
    if edit.kind == "expectation" or edit.squares_a_norm:
        return False
    if not any(_changed_summands(repair.goal)):
        # The change is then all that the step does: a sequence decreases, a term is positive, or a number is small.
        may_vanish = edit.kind == "sign" and edit.old.sort == VECTOR and has_wholes(goal)  # a cross term in a sum
        is_unknown = _has_opaque(goal) or (edit.kind != "sign" and _is_doubted(edit.old, question))
        return goal.op != "eq" or edit.kind == "index" or may_vanish or is_unknown
    if goal.op == "eq":
        return False
    if repair.cancels:  # a bound on the next term by the last one, as in a recurrence, has another index on purpose
        return edit.kind == "index" or (_has_opaque(goal) and edit.kind in ("constant", "factor"))
    is_on_parameters = all(map(is_parameter, cells(goal))) or _may_need_a_bound(question)
    is_shrunk = edit.kind == "factor" and not (repair.side and edit.new.op == "mul")  # as orthogonality would allow
    is_small = edit.kind == "exponent"  # as a step size is, so that its square is less
    return is_small or is_shrunk or is_on_parameters or _has_opaque(edit.old)


def _is_sharp(repair: _Repair, goal: Term, points: Points) -> bool:
    """Whether a point breaks the step even when it is moved nearly all the way to its repair."""
    if repair.goal.op == "eq" or repair.edit.kind == "expectation" or repair.edit.squares_a_norm:
        return True
    pairs = zip(goal.args, repair.goal.args, strict=True)
    sides = (new if new is old else _SLACK * old + (1 - _SLACK) * new for old, new in pairs)
    return points.break_(make(repair.goal.op, *sides))


def _is_convincing(repair: _Repair, found: Derivation, goal: Term) -> bool:
    """Some constant makes many an inequality true. It is the one that was meant if a fact supplies it."""
    if goal.op != "eq" and any(x.op == "probability" for x in subterms(goal)) and not any(map(has_mean, found.uses)):
        return False  # any bound above 1 will do, and the law may stand in words
    is_of_form = repair.edit.kind == "sign" or repair.edit.squares_a_norm
    return goal.op == "eq" or repair.cancels or not (found.needs or (_has_opaque(goal) and not is_of_form))


def _point(goal: Term, *facts: Sequence[Term]) -> dict[str, Any] | None:
    """One that breaks the step, in round numbers."""
    found = counterexample(goal, [*dict.fromkeys(chain(*facts))], THOROUGH, simplify=True)
    return untagged(found) if found else None


def _needs_other_facts(repair: _Repair, question: Question) -> bool:
    """A new index calls for other instances of the premises, which the points at hand need not meet."""
    sequences = {name for name in repair.edit.new.free if isinstance(name.sort, tuple)}
    return repair.edit.kind == "index" and any(sequences & premise.formula.free for premise in question.premises)


def _candidates(attempts: Attempts, points: Points) -> Iterator[_Repair]:
    """Those that no point at hand rules out."""
    goal = attempts.question.goal
    is_broken, known = points.break_(goal), cells(goal).union(*(x.cells for x in attempts.selection.everything))
    stated = frozenset().union(*(quantities(x.body) for x in attempts.selection.everything))
    for repair in sorted(_repairs(goal), key=lambda repair: repair.rank(stated)):
        if _needs_other_facts(repair, attempts.question):
            is_possible = cells(repair.edit.new) <= known
        else:
            is_possible = not points.break_(repair.goal, is_searching=False)
        if is_possible and (is_broken or repair.cancels) and not _may_be_meant(repair, attempts.question):
            yield repair


def _by_repair(attempts: Attempts, work: float) -> Slip | None:
    question, searches = attempts.question, Counter[bool]()
    points = attempts.points if attempts.points.break_(question.goal) else attempts.narrowed() or attempts.points
    for repair in islice(_candidates(attempts, points), MAX_TESTED):
        is_blind = _needs_other_facts(repair, question)  # such repairs are many, and must not crowd out the others
        if searches[is_blind] == MAX_PROVED or (not is_blind and points.break_(repair.goal)):
            continue
        if not repair.cancels and not _is_sharp(repair, question.goal, points):
            continue
        repaired = Attempts(replace(question, goal=repair.goal), work)
        found, point = repaired.derivation(), None
        if found and _is_convincing(repair, found, question.goal):
            used = [*found.uses, *found.conventions, *found.needs]
            point = _point(question.goal, points.given, repaired.points.given if points is attempts.points else used)
        if point:
            change = (
                "an expectation is added" if repair.edit.kind == "expectation" else f"one {repair.edit.kind} is changed"
            )
            described = _described(question.goal.args[repair.side], repair.edit.whole, question.goal)
            return Slip(f"it is proved once {change}", described, point, repair.side)
        searches[is_blind] += not repaired.points.break_(repair.goal, is_searching=False)
    return None


def _by_direction(attempts: Attempts, work: float) -> Slip | None:
    """Sides that share nothing may be shown to be equal, by one inequality after the other."""
    question, goal = attempts.question, attempts.question.goal
    if goal.op == "eq" or all(map(is_parameter, cells(goal.args[0]) & cells(goal.args[1]))):
        return None
    if question.is_in_case or not attempts.points.break_(goal) or attempts.points.break_(turned(goal)):
        return None
    opposite = Attempts(replace(question, goal=turned(goal)), work)
    found = opposite.derivation()
    point = _point(goal, attempts.points.given, opposite.points.given) if found and not found.needs else None
    return Slip("the opposite inequality holds", "the opposite inequality", point) if point else None


def _by_likeness(attempts: Attempts, likely: Likely) -> Slip | None:
    """The other lines are the evidence, so it is enough that the step is no law of algebra."""
    goal = attempts.question.goal
    point = _point(goal, attempts.points.given)
    if not point and not attempts.is_false(attempts.selection.basic, attempts.selection.guesses):
        return None
    if likely.goal.args == goal.args[::-1]:
        return Slip(likely.reason, "the opposite inequality", point)
    side = int(likely.goal.args[0] is goal.args[0])
    return Slip(likely.reason, _described(goal.args[side], likely.goal.args[side], goal), point, side)


def find_slip(attempts: Attempts, likely: Likely | None, work: float) -> Slip | None:
    """For a step that was not proved."""
    goal = attempts.question.goal
    if goal.op not in ("eq", "le", "lt") or goal.args[0].sort not in (INT, REAL, VECTOR):
        return None
    if likely and (slip := _by_likeness(attempts, likely)):
        return slip
    return (_by_direction(attempts, work) or _by_repair(attempts, work)) if attempts.question.is_asserted else None


def exceeds_grant(attempts: Attempts, needs: Sequence[Term]) -> Slip | None:
    """If the paper sets one bound, and no other, on the parameters of which the step needs more."""
    question, names = attempts.question, frozenset().union(*(cells(need) for need in needs))
    bounds = [x for x in attempts.selection.parameters if x.body.op in ("le", "lt") and len(x.cells & names) > 1]
    is_complete = not any(_is_doubted(need, question) for need in needs) and not question.is_in_case
    granted = [x.body for x in bounds if question.premises[x.source].is_hypothesis and x.cells == names]
    is_only_bound = is_complete and len(granted) == len(bounds) == 1
    if not is_only_bound or not (point := _point(question.goal, attempts.points.given)):
        return None
    show = PaperPrinter([*granted, *needs])
    wanted = " and ".join(map(show, needs))
    return Slip(f"it needs {wanted}, but only {show(granted[0])} is granted", f"assume {wanted}", point)
