"""A paper's way to its verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..pipeline.capacity import worker_count
from ..pipeline.workers import Pool, solvers_for
from ..report.paper import LemmaResult, PaperResult, PaperStep
from .argument import Part, Step
from .cache import PaperCache
from .corrections import Corrections
from .opening import OpenPaper, Source
from .run import Progress, Run
from .trial import Trial

Alarm = Callable[[PaperStep], None]  # is told of each suspect step, as soon as it is found


@dataclass(frozen=True)
class Settings:
    timeout: float
    jobs: int | None
    only: Sequence[str] = ()
    cache: Path | None = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what was found until then."""

    def __init__(self, found: PaperResult) -> None:
        self.found = found


def check_paper(
    source: Source, settings: Settings, progress: Progress = lambda *_: None, alarm: Alarm = lambda _: None
) -> PaperResult:
    worker_count(settings.timeout, settings.jobs)  # bad options are refused before any work
    return checked(OpenPaper(source), settings, progress, alarm)[0]


def checked(
    paper: OpenPaper, settings: Settings, progress: Progress = lambda *_: None, alarm: Alarm = lambda _: None
) -> tuple[PaperResult, Run]:
    steps, corrections = paper.steps(settings.only), paper.corrections
    cache, is_interrupted = PaperCache(settings.cache, paper.main), False

    def suspect(step: Step) -> None:
        if (result := corrections.amended(step, run)).verdict == "suspect":
            alarm(result)

    preload = [Trial.__module__, *solvers_for(len(steps) if cache.is_empty else 0)]
    with Pool(worker_count(settings.timeout, settings.jobs), preload) as pool:
        run = Run(paper.questions, pool, cache, settings.timeout, progress)
        try:
            run.check(steps, paper.argument.steps, suspect)
        except KeyboardInterrupt:
            steps, is_interrupted = [step for step in steps if step in run.results], True
    cache.save(is_whole=not settings.only and not is_interrupted)
    results = {step: corrections.amended(step, run) for step in run.results}
    parts: dict[Part, list[Step]] = {part: [] for part in paper.argument.parts}
    for step in steps:
        parts[step.part].append(step)
    found = PaperResult(
        paper.file,
        tuple(results[step] for step in steps),
        tuple(_lemma(part, own, results, run, corrections) for part, own in parts.items() if part.is_result and own),
        (*paper.outline.notices, *corrections.notices(paper.questions, results)),
        paper.outline,
    )
    if is_interrupted:
        raise Interrupted(found)
    return found, run


def _lemma(
    part: Part, steps: list[Step], results: dict[Step, PaperStep], run: Run, corrections: Corrections
) -> LemmaResult:
    """It is proved if its statement follows, and so does every step that this uses."""

    def holds(step: Step) -> bool:
        result = results.get(step)
        if result is None or not (result.verdict == "proved" or (result.verdict == "assumed" and not result.uses)):
            return False
        added = (corrections.hypotheses.get(use.location) for use in result.uses)
        is_granted = all(hypothesis is None or hypothesis.is_granted for hypothesis in added)
        return is_granted and not any(offer.fact.standing == "remark" for offer in run.used.get(step, ()))

    pending = [step for step in steps if step.is_conclusion]
    needed, is_proved = dict.fromkeys(pending), bool(pending)
    while pending and is_proved:
        is_proved = holds(step := pending.pop())
        more = dict.fromkeys(x for offer in run.used.get(step, ()) for x in offer.fact.steps if x not in needed)
        needed |= more
        pending += more
    given = {use.location for step in needed if is_proved for use in results[step].uses if use.is_comment}
    own = tuple(results[step] for step in steps)
    return LemmaResult(part.title, part.location, is_proved, own, tuple(sorted(given, key=lambda x: (x.file, x.line))))
