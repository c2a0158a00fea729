"""The work on one step, in a worker: a proof from as few premises as will do, or else a condition or a slip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from .. import clock
from ..kernel.certificate import replay_claim, write_claim, write_proof
from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.printing import Printer
from ..kernel.sorts import OUTCOME, Sort, is_random
from ..kernel.statement import Statement, holds
from ..kernel.terms import FALSE, OMEGA, TRUE, Term, function, substitute, variable
from ..pipeline.tasks import Finding
from ..prove import Hints, Prover
from .matching import Instance
from .questions import Question
from .selection import Selection, select
from .terms import has_mean

WORK_SHARE = 0.1  # nominal seconds for each second of the time limit


@dataclass
class Outcome(Finding):
    verdict: str = "unchecked"
    reason: str = "no proof was found"
    uses: list[tuple[int, str]] = field(default_factory=list)  # the position of a premise, and its instance
    conventions: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    repair: str | None = None
    counterexample: dict[str, Any] | None = None
    log: list[Any] = field(default_factory=list)


def _fixed_sort(sort: Sort) -> Sort:
    return sort[1] if sort[0] == OUTCOME else (sort[0], _fixed_sort(sort[1]))


@lru_cache(maxsize=5_000)
def _fixed(name: Term) -> Term:
    """A random variable that takes the same value at every outcome."""

    def lifted(value: Term, sort: Sort) -> Term:
        return function(sort[0], lambda x: value if sort[0] == OUTCOME else lifted(value(x), sort[1]))

    return lifted(variable(name.value[0], _fixed_sort(name.sort)), name.sort)


def at_one_outcome(formulas: Sequence[Term]) -> list[Term]:
    """Where nothing is averaged, a step holds outcome by outcome, and the search need not know what is random."""
    if any(has_mean(formula) or "measurable" in formula.op for formula in formulas):
        return list(formulas)
    return [substitute(x, {name: _fixed(name) for name in x.free if is_random(name.sort)}) if OMEGA in x.free else x for x in formulas]


def prove(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """The givens that a proof uses, once the kernel has replayed it; and the work that was done."""
    show, *read = at_one_outcome([goal, *given])
    statement = Statement(tuple(read), show)
    prover = Prover(statement, Hints())
    if (theorem := prover.search(work, up_to=1)) is None:
        return None, prover.work
    if replay_claim(write_claim("step", statement, write_proof(theorem)), ()).trust != "certificate":
        return None, prover.work
    hypotheses = {normal(holds(formula)): original for formula, original in reversed([*zip(read, given, strict=True)])}
    return [original for formula, original in reversed(hypotheses.items()) if formula in theorem.hypotheses], prover.work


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


class _Attempts:
    def __init__(self, question: Question, outcome: Outcome, work: float) -> None:
        self._question, self._outcome, self._work = question, outcome, work

    def run(self) -> None:
        question = self._question
        selection = self._selection = select(question)
        if not has_mean(question.goal):
            selection.basic = [x for x in selection.basic if x.body.op != "measurable"]
        for share, premises in self._rounds(selection):
            given = [*question.given, *selection.conventions, *(x.formula for x in premises)]
            used, work = prove(question.goal, [*given, *selection.guesses], share * self._work)
            self._outcome.log.append((len(premises), round(work, 3), used is not None))
            if used is not None and set(used) & set(selection.guesses):
                used = prove(question.goal, given, 2 * work + 0.02)[0] or used
            if used is not None:
                self._conclude(used, premises, work)
                return

    def _rounds(self, selection: Selection) -> Iterator[tuple[float, list[Instance]]]:
        basic, definitions, facts = selection.basic, selection.definitions, selection.facts
        if normal(self._question.goal) is TRUE:
            yield 0.1, []
        rounds = [basic, [*basic, *definitions], [*basic, *facts[:2]], [*basic, *definitions, *facts]]
        for premises in dict.fromkeys(map(tuple, rounds)):
            yield 0.25, list(premises)

    def _conclude(self, used: list[Term], premises: list[Instance], work: float) -> None:
        outcome, question, selection = self._outcome, self._question, self._selection
        sources = {x.formula: x.source for x in premises}
        needs = [x for x in used if x in selection.guesses and x not in sources and x not in selection.conventions]
        if any(normal(need) is normal(question.goal) for need in needs):
            return
        if any(x in sources or x in needs for x in used) and prove(FALSE, used, work + 0.03)[0] is not None:
            outcome.reason = "the facts that it would follow from contradict each other"
            return
        show = Printer([question.goal, *used])
        outcome.verdict, outcome.reason = "conditional" if needs else "proved", ""
        outcome.uses = [(sources.get(x, -1), show(x)) for x in used if x in sources or x in question.given]
        outcome.conventions = [show(x) for x in used if x not in sources and x not in needs and x not in question.given]
        outcome.needs = [*map(show, needs)]
