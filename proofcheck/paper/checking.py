"""A paper's way to its verdicts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..language.document.reading import read_outline
from ..language.errors import InputError, Location
from ..pipeline.capacity import worker_count
from ..pipeline.workers import Pool
from ..report.paper import LemmaResult, PaperResult, PaperStep
from .argument import Part, Step
from .cache import PaperCache
from .questions import Questions
from .run import PRELOAD, Progress, Run
from .walk import read_argument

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
    path: Path, settings: Settings, progress: Progress = lambda *_: None, alarm: Alarm = lambda _: None
) -> PaperResult:
    workers, outline = worker_count(settings.timeout, settings.jobs), read_outline(path)
    spans, paper = [_span(lines, outline.files) for lines in settings.only], read_argument(outline)
    steps = [
        step
        for step in paper.argument.steps
        if not spans or any(step.location.file == file and step.location.line in lines for file, lines in spans)
    ]
    if spans and not steps:
        raise InputError(f"no step is on the lines of --only {', '.join(settings.only)}")
    cache, is_interrupted = PaperCache(settings.cache, path), False
    with Pool(workers, PRELOAD) as pool:
        run = Run(Questions(paper), pool, cache, settings.timeout, progress)
        try:
            run.check(steps, paper.argument.steps, lambda step: alarm(run.results[step]))
        except KeyboardInterrupt:
            steps, is_interrupted = [step for step in steps if step in run.results], True
    cache.save(is_whole=not spans and not is_interrupted)
    parts = [part for part in paper.argument.parts if part.is_result and any(x.part is part for x in steps)]
    lemmas = tuple(_lemma(part, steps, run) for part in parts)
    results = tuple(replace(run.results[step], latex=step.latex) for step in steps)
    found = PaperResult(str(Location(str(path))), results, lemmas, outline.notices, outline)
    if is_interrupted:
        raise Interrupted(found)
    return found


def _span(lines: str, files: Sequence[Path]) -> tuple[str, range]:
    if not (found := re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", lines)):
        raise InputError(f"for a paper, --only takes FILE:FIRST-LAST or FILE:LINE, and not {lines!r}")
    wanted = Path(found[1])
    matches = {file for file in files if file.resolve() == wanted.resolve()}
    matches = matches or {file for file in files if file.parts[-len(wanted.parts) :] == wanted.parts}
    if len(matches) != 1:
        raise InputError(f"the paper loads {'several files' if matches else 'no file'} called {wanted}")
    return str(matches.pop()), range(int(found[2]), int(found[3] or found[2]) + 1)


def _lemma(part: Part, steps: list[Step], run: Run) -> LemmaResult:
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
