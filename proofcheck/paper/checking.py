"""A paper's way to its verdicts."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..kernel.errors import KernelError
from ..kernel.printing import text
from ..language.document.reading import read_outline
from ..language.errors import InputError, Location
from ..pipeline.capacity import worker_count
from ..pipeline.workers import Pool
from ..report.paper import LemmaResult, PaperResult, PaperStep, Use, legible
from .argument import Part, Step
from .force import Offer
from .questions import Questions
from .reach import OutOfReach
from .trial import Outcome, Trial
from .walk import read_argument

Progress = Callable[[int, int, str], None]  # the steps that are done, all that are to be, and where the work is

_PRELOAD = (Trial.__module__, "highspy", "clarabel", "scipy.sparse")


def check_paper(
    path: Path,
    *,
    timeout: float,
    jobs: int | None,
    only: Sequence[str] = (),
    progress: Progress = lambda *_: None,
) -> PaperResult:
    workers, outline = worker_count(timeout, jobs), read_outline(path)
    spans, paper = [_span(lines, outline.files) for lines in only], read_argument(outline)
    steps = [
        step
        for step in paper.argument.steps
        if not spans or any(step.location.file == file and step.location.line in lines for file, lines in spans)
    ]
    if spans and not steps:
        raise InputError(f"no step is on the lines of --only {', '.join(only)}")
    with Pool(workers, _PRELOAD) as pool:
        run = _Run(Questions(paper), pool, timeout, progress)
        run.check(steps)
    lemmas = [
        _lemma(part, steps, run)
        for part in paper.argument.parts
        if part.is_result and any(x.part is part for x in steps)
    ]
    return PaperResult(
        str(Location(str(path))), tuple(run.results[step] for step in steps), tuple(lemmas), outline.notices
    )


def _span(lines: str, files: Sequence[Path]) -> tuple[str, range]:
    if not (found := re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", lines)):
        raise InputError(f"for a paper, --only takes FILE:FIRST-LAST or FILE:LINE, and not {lines!r}")
    wanted = Path(found[1])
    matches = {file for file in files if file.resolve() == wanted.resolve()}
    matches = matches or {file for file in files if file.parts[-len(wanted.parts) :] == wanted.parts}
    if len(matches) != 1:
        raise InputError(f"the paper loads {'several files' if matches else 'no file'} called {wanted}")
    return str(matches.pop()), range(int(found[2]), int(found[3] or found[2]) + 1)


class _Run:
    def __init__(self, questions: Questions, pool: Pool, timeout: float, progress: Progress) -> None:
        self._questions, self._pool, self._timeout, self._progress = questions, pool, timeout, progress
        self.results: dict[Step, PaperStep] = {}
        self.used: dict[Step, list[Offer]] = {}
        self._suspect: set[Step] = set()

    def check(self, steps: Iterable[Step]) -> None:
        """A step that turns out to rest on a suspect one is checked again without it."""
        pending = list(steps)
        while pending:
            self._check_each(pending)
            earlier = (step for asked in pending for x in self.used.get(asked, ()) for step in x.fact.steps)
            self._check_each(unseen := [step for step in dict.fromkeys(earlier) if step not in self.results])
            pending += unseen
            self._suspect |= {step for step in pending if self.results[step].verdict == "suspect"}
            pending = [
                step
                for step, offers in self.used.items()
                if any(self._suspect.intersection(x.fact.steps) for x in offers)
            ]

    def _check_each(self, steps: list[Step]) -> None:
        unstarted, pool = deque(steps), self._pool
        while unstarted or pool.busy:
            if unstarted and pool.has_room:
                self._start(unstarted.popleft())
                continue
            self._progress(
                len(steps) - len(unstarted) - len(pool.busy), len(steps), str(pool.busy[0].owner[0].location)
            )
            for (step, shown, offers), found in pool.collect():
                self._finish(
                    step,
                    shown,
                    offers,
                    found if isinstance(found, Outcome) else Outcome(reason="; ".join(found.troubles)),
                    found.seconds,
                )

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
        self._pool.submit(Trial(question, self._timeout), (step, legible(text(question.goal)), offers))

    def _finish(self, step: Step, shown: str, offers: list[Offer], found: Outcome, seconds: float) -> None:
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
            shown,
            step.part.title,
            reason,
            True,
            uses,
            tuple(map(legible, found.conventions)),
            tuple(map(legible, found.needs)),
            legible(found.slip.repair) if found.slip else None,
            found.counterexample,
            round(seconds, 3),
        )


def _lemma(part: Part, steps: list[Step], run: _Run) -> LemmaResult:
    """It is proved if its statement follows, and so does every step that this uses."""
    conclusions = [step for step in steps if step.part is part and step.is_conclusion]
    needed, pending = set(conclusions), list(conclusions)
    is_proved = bool(conclusions)
    while pending and is_proved:
        step = pending.pop()
        offers = run.used.get(step, [])
        is_proved = (
            step in run.results
            and run.results[step].verdict in ("proved", "assumed")
            and not any(x.fact.standing == "remark" for x in offers)
        )
        more = {earlier for offer in offers for earlier in offer.fact.steps} - needed
        needed |= more
        pending += more
    return LemmaResult(
        part.title, part.location, is_proved, tuple(run.results[step] for step in steps if step.part is part)
    )
