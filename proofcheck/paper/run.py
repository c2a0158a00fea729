"""The steps of one paper on their way through the workers."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from ..kernel.errors import KernelError
from ..kernel.terms import TRUE
from ..language.errors import InputError
from ..pipeline.workers import Pool
from ..report.paper import PaperStep, Use, legible
from .argument import Step
from .cache import PaperCache
from .chains import blamed, turning, with_turn
from .copies import Copies
from .directions import turned_readings
from .force import Offer
from .naming import printed
from .questions import Question, Questions
from .reach import OutOfReach
from .slips import Likely
from .trial import Outcome, Trial

Progress = Callable[[int, int, str], None]  # the steps that are done, all that are to be, and where the work is
Alarm = Callable[[Step], None]  # is told of each suspect step, as soon as it has its result


class Run:
    def __init__(self, questions: Questions, pool: Pool, cache: PaperCache, timeout: float, progress: Progress) -> None:
        self._questions, self._pool, self._cache = questions, pool, cache
        self._timeout, self._progress = timeout, progress
        self.results: dict[Step, PaperStep] = {}
        self.used: dict[Step, list[Offer]] = {}
        self.tried: dict[Step, tuple[Question, Outcome]] = {}
        self._suspect: set[Step] = set()
        self._sides: dict[Step, int | None] = {}  # that the repair of a suspect step changes

    def check(self, wanted: Sequence[Step], everything: Sequence[Step], alarm: Alarm) -> None:
        """A step that turns out to rest on a suspect one is checked again without it."""
        self._copies, self._turned = Copies(everything), turned_readings(everything)
        turns = [suspects for suspects in turning(everything) if not set(suspects).isdisjoint(wanted)]
        pending = [*dict.fromkeys(chain(wanted, *turns))]

        def suspect(step: Step, result: PaperStep) -> None:
            self.results[step] = result
            self._suspect.add(step)
            if result.verdict == "suspect" and step in wanted:
                alarm(step)

        while pending:
            for step in self._in_order(pending):
                if self.results[step].verdict == "suspect":
                    before = self.results.get(step.follows) if step.follows else None
                    suspect(step, blamed(step, self.results[step], self._sides[step], before))
            for suspects in turns:
                for step, result in with_turn(suspects, self.results).items():
                    suspect(step, result)
            used = {step: [x for offer in offers for x in offer.fact.steps] for step, offers in self.used.items()}
            pending = [step for step in used if not self._suspect.isdisjoint(used[step])]
            pending += dict.fromkeys(x for sources in used.values() for x in sources if x not in self.results)

    def _in_order(self, steps: list[Step]) -> Iterator[Step]:
        """Each step, once it and those before it have their results."""
        unstarted, unfinished, pool = deque(steps), deque(steps), self._pool
        for step in steps:
            self.results.pop(step, None)
        while unfinished:
            if unfinished[0] in self.results:
                yield unfinished.popleft()
            elif unstarted and pool.has_room:
                self._start(unstarted.popleft())
            else:
                self._progress(len(steps) - len(unstarted) - len(pool.busy), len(steps), str(unfinished[0].location))
                for (step, trial, offers), found in pool.collect():
                    outcome = found if isinstance(found, Outcome) else Outcome(reason="; ".join(found.troubles))
                    outcome.troubles, outcome.seconds = found.troubles, found.seconds
                    self._cache.note(trial, outcome)
                    self._finish(step, trial, offers, outcome)

    def _start(self, step: Step) -> None:
        link, place = step.link, step.location
        self.used.pop(step, None)
        title = step.part.title
        if link.syntax is None:
            is_assumed = bool(step.assumed_as) and link.is_read
            reason = step.assumed_as if is_assumed else link.reason
            self.results[step] = PaperStep(
                place, "assumed" if is_assumed else "unchecked", step.latex, title, reason, read=link.is_read
            )
            return
        try:
            if step.assumed_as:
                self.results[step] = PaperStep(
                    place, "assumed", legible(self._questions.shown(step, link.syntax)), title, step.assumed_as
                )
                return
            question, offers = self._questions.ask(step, link.syntax, self._suspect)
        except OutOfReach as error:
            self.results[step] = PaperStep(place, "unchecked", step.latex, title, str(error))
            return
        except (InputError, KernelError, RecursionError) as error:
            self.results[step] = PaperStep(
                place, "unchecked", step.latex, title, f"it was not read: {error}", read=False
            )
            return
        if question.goal is TRUE:  # a shape or a kind, which is taken as it is stated
            self.results[step] = PaperStep(place, "assumed", step.latex, title, "a declaration")
            return
        trial = Trial(question, self._timeout, self._likely(step))
        if known := self._cache.unchecked(trial):
            self._finish(step, trial, offers, known)
        else:
            self._pool.submit(replace(trial, earlier=self._cache.answers(trial)), (step, trial, offers))

    def _likely(self, step: Step) -> Likely | None:
        with suppress(InputError, KernelError, OutOfReach, RecursionError):
            if reading := self._turned.get(step) or self._copies.reading(step):
                return Likely(self._questions.ask(step, reading.syntax, self._suspect)[0].goal, reading.reason)
        return None

    def _finish(self, step: Step, trial: Trial, offers: list[Offer], found: Outcome) -> None:
        self.tried[step] = trial.question, found
        self._sides[step] = found.slip.side if found.slip else None
        self.used[step] = [offers[source] for source, _ in found.uses if source >= 0]
        uses = tuple(
            Use(offers[source].fact.location if source >= 0 else step.location, legible(show))
            for source, show in found.uses
        )
        reason = (
            "the search was cut short by the time limit"
            if found.cut_short and found.verdict == "unchecked"
            else found.reason
        )
        self.results[step] = PaperStep(
            step.location,
            found.verdict,
            legible(printed(trial.question.goal)),
            step.part.title,
            reason,
            True,
            uses,
            tuple(map(legible, found.conventions)),
            tuple(map(legible, found.needs)),
            legible(found.slip.repair) if found.slip else None,
            found.slip.point if found.slip else None,
            round(found.seconds, 3),
        )
