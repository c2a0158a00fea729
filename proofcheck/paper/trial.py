"""The work on one step, in a worker: a proof from as few premises as will do, or else a condition or a slip."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .. import clock
from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.printing import Printer
from ..kernel.terms import FALSE, TRUE, Term
from ..pipeline.tasks import Finding
from .abstraction import has_wholes
from .conditions import conditions
from .matching import Instance
from .proving import prove, prove_by_algebra
from .questions import Question
from .selection import Selection, select
from .slips import Slip, exceeds_grant, find_slip
from .testing import TESTING, counterexample, is_false

WORK_SHARE = 0.1  # nominal seconds for each second of the time limit

Method = Callable[[Term, Sequence[Term], float], tuple[list[Term] | None, float]]


@dataclass
class Outcome(Finding):
    verdict: str = "unchecked"
    reason: str = "no proof was found"
    uses: list[tuple[int, str]] = field(default_factory=list)  # the position of a premise, and its instance
    conventions: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    slip: Slip | None = None
    counterexample: dict[str, Any] | None = None


@dataclass(frozen=True)
class Trial:
    question: Question
    seconds: float

    def run(self) -> Iterator[Finding]:
        outcome = Outcome()
        with clock.stopping_after(0.97 * self.seconds) as stop:
            try:
                _Attempts(self.question, outcome, WORK_SHARE * self.seconds).run()
            except (KernelError, RecursionError) as error:
                outcome.reason = f"the search stopped: {error}"
        outcome.cut_short = stop.has_interfered
        yield outcome


def _rounds(selection: Selection) -> Iterator[list[Instance]]:
    """Fewer premises make a faster search and a clearer answer."""
    basic, definitions, facts = [*selection.signs, *selection.parameters], selection.definitions, selection.facts
    yield from (selection.signs, basic, [*basic, *definitions], [*basic, *facts[:1]], [*basic, *facts[:3]])
    yield from ([*basic, *definitions, *facts[:2]], selection.everything)


class _Attempts:
    def __init__(self, question: Question, outcome: Outcome, work: float) -> None:
        self._question, self._outcome, self._work = question, outcome, work
        self._selection, self._spent = select(question), 0.0

    def _given(self, premises: Sequence[Instance]) -> list[Term]:
        return [*self._question.given, *self._selection.conventions, *(x.formula for x in premises)]

    def run(self) -> None:
        goal, selection = self._question.goal, self._selection
        if normal(goal) is TRUE and self._attempt([], []):
            return
        everything = selection.everything
        if self._is_false(everything, selection.guesses):
            self._outcome.reason = "it does not follow from the facts that were found"
            self._explain(everything)
            return
        rounds = [*dict.fromkeys(map(tuple, _rounds(selection)))]
        for premises in rounds[-4:] if has_wholes(goal) else ():
            if self._spent < 0.3 * self._work and self._attempt(premises, selection.guesses, prove_by_algebra):
                return
        self._spent = 0.0
        for premises in rounds:
            is_last = len(premises) == len(everything)
            if self._spent > self._work * (1 if is_last else 0.7) or (
                not is_last and self._is_false(premises, selection.guesses)
            ):
                continue
            if self._attempt(premises, selection.guesses):
                return

    def _is_false(self, premises: Sequence[Instance], needs: Sequence[Term]) -> bool:
        return is_false(self._question.goal, [*self._given(premises), *needs])

    def _attempt(self, premises: Sequence[Instance], needs: Sequence[Term], method: Method = prove) -> bool:
        goal, given = self._question.goal, self._given(premises)
        used, work = method(goal, [*given, *needs], 0.3 * self._work)
        self._spent += work
        if used is not None and not set(used) <= set(given) and not self._is_false(premises, ()):
            without = method(goal, given, 2 * work + 0.02)[0]
            used = used if without is None else without
        if used is not None:
            self._conclude(used, premises, [x for x in used if x not in given], work)
        return used is not None

    def _conclude(self, used: list[Term], premises: Sequence[Instance], needs: list[Term], work: float) -> None:
        outcome, question = self._outcome, self._question
        sources = dict.fromkeys(question.given, -1) | {x.formula: x.source for x in premises}
        if any(normal(need) is normal(question.goal) for need in needs):
            return
        if any(x in sources or x in needs for x in used) and prove(FALSE, used, work + 0.03)[0] is not None:
            outcome.reason = "the facts that it would follow from contradict each other"
            return
        show = Printer([question.goal, *used])
        outcome.verdict, outcome.reason = "conditional" if needs else "proved", ""
        outcome.uses = [(sources[x], show(x)) for x in used if x in sources]
        outcome.conventions = [show(x) for x in used if x not in sources and x not in needs]
        outcome.needs = [*map(show, needs)]

    def _explain(self, everything: list[Instance]) -> None:
        """Why a step that some point breaks may be wrong, or what more it needs."""
        question, selection, outcome = self._question, self._selection, self._outcome
        slip = (
            find_slip(question, selection, self._given([*selection.signs, *selection.parameters]), 0.1 * self._work)
            if question.is_asserted
            else None
        )
        for needs in conditions(question.goal) if slip is None else ():
            if not self._is_false(
                [*selection.signs, *selection.parameters], [*selection.guesses, *needs]
            ) and self._attempt([*selection.signs, *selection.parameters], [*selection.guesses, *needs]):
                granted = exceeds_grant(question, selection, needs) if outcome.verdict == "conditional" else None
                if granted is not None and question.is_asserted:
                    show = Printer([granted, *needs])
                    wanted = " and ".join(map(show, needs))
                    slip = Slip(f"it needs {wanted}, but only {show(granted)} is granted", f"assume {wanted}")
                break
        point = slip and counterexample(
            question.goal, [*self._given(everything), *selection.guesses], 4 * TESTING, simplify=True
        )
        if point:
            outcome.verdict, outcome.reason, outcome.slip = "suspect", slip.reason if slip else "", slip
            outcome.counterexample, outcome.uses, outcome.conventions = point.counterexample, [], []
