"""The work on one step, in a worker: a proof, or else a condition or a slip."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .. import clock
from ..kernel.errors import KernelError
from ..kernel.sorts import CONVEX, SET, Sort
from ..kernel.terms import TRUE, Term
from ..pipeline.cache import digest
from ..pipeline.tasks import Finding
from .attempts import Attempts, Derivation
from .conditions import conditions
from .naming import PaperPrinter
from .questions import Question
from .recall import Answers, recalling
from .slips import Likely, Slip, exceeds_grant, find_slip

WORK_SHARE = 0.1  # nominal seconds for each second of the time limit
_SHAPES: dict[Sort, str] = {SET: "a closed convex set", CONVEX: "convex"}


@dataclass
class Outcome(Finding):
    verdict: str = "unchecked"
    reason: str = "no proof was found"
    uses: list[tuple[int, str]] = field(default_factory=list)  # the position of a premise, and its instance
    conventions: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)  # all that the proof assumes
    slip: Slip | None = None
    answers: Answers = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    question: Question
    seconds: float
    likely: Likely | None = None
    earlier: Answers = field(default_factory=dict)

    @cached_property
    def identity(self) -> str:
        """Changes with all that could change how it goes."""
        return digest(self.question, self.likely, float(self.seconds))

    def run(self) -> Iterator[Finding]:
        outcome = Outcome()
        with clock.stopping_after(0.97 * self.seconds) as stop, recalling(self.earlier) as answers:
            try:
                outcome = self._outcome()
            except (KernelError, RecursionError) as error:
                outcome.reason = f"the search stopped: {error}"
        outcome.cut_short, outcome.answers = stop.has_interfered, answers
        yield outcome

    def _outcome(self) -> Outcome:
        question, work = self.question, WORK_SHARE * self.seconds
        attempts = Attempts(question, work)
        if derivation := attempts.derivation():
            return self._derived(derivation)
        if attempts.has_contradiction:
            return Outcome(reason="the facts that it would follow from contradict each other")
        slip = find_slip(attempts, self.likely, 0.3 * work)
        is_broken = attempts.points.break_(question.goal)
        for needs in conditions(question.goal) if is_broken and slip is None else ():
            if derivation := attempts.under(needs):
                slip = exceeds_grant(attempts, needs) if derivation.needs and question.is_asserted else None
                break
        if slip:
            return Outcome(verdict="suspect", reason=slip.reason, slip=slip)
        if derivation:
            return self._derived(derivation)
        return Outcome(reason="it does not follow from the facts that were found") if is_broken else Outcome()

    def _derived(self, found: Derivation) -> Outcome:
        show = PaperPrinter([self.question.goal, *found.uses, *found.conventions, *found.needs])
        names = frozenset().union(*(x.free for x in (self.question.goal, *found.uses)))
        kinds = [  # what the kind of a name says, with no formula
            (source, f"{show(premise.subject)} is {_SHAPES[premise.subject.sort]}")
            for source, premise in enumerate(self.question.premises)
            if premise.formula is TRUE and premise.subject is not None
            if premise.subject.sort in _SHAPES and premise.subject.free & names
        ]
        return Outcome(
            verdict="conditional" if found.needs else "proved",
            reason="",
            uses=[(source, show(formula)) for formula, source in found.uses.items()] + kinds,
            conventions=[*map(show, found.conventions)],
            needs=[*map(show, found.needs)],
            terms=[*found.uses, *found.conventions, *found.needs],
        )
