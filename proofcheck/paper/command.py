"""`proofcheck check`, for papers."""

import argparse
import json
import os
import sys
from pathlib import Path

from ..interrupts import INTERRUPTED
from ..language.errors import InputError
from ..report import terminal
from ..report.paper import PaperResult, PaperStep, describe, describe_step, paper_status
from ..report.safe import printable
from .checking import Interrupted, Settings, check_paper


def check_papers(options: argparse.Namespace, cache: Path | None) -> int:
    if others := [target for target in options.targets if Path(target).suffix.lower() not in (".tex", ".ltx")]:
        raise InputError(f"{others[0]} is not a .tex file; check papers and claims in separate runs")
    for flag in ("html", "certificates", "explain"):
        if getattr(options, flag):
            raise InputError(f"--{flag} is for claims, and not yet for papers")
    settings = Settings(options.timeout, options.jobs, options.only or (), cache)
    papers: list[PaperResult] = []
    errors: list[InputError] = []
    is_interrupted = False
    for target in dict.fromkeys(options.targets):
        try:
            paper, is_interrupted = _checked(Path(target), settings, options)
        except InputError as error:
            errors.append(error)
            continue
        papers.append(paper)
        if is_interrupted:
            print(f"interrupted after {len(paper.steps)} steps of {printable(paper.file)}", file=sys.stderr)
            break
    for unreadable in errors[: None if papers else -1]:
        print(f"proofcheck: error: {printable(str(unreadable))}", file=sys.stderr)
    if not papers:
        raise errors[-1]
    if options.json:
        print(json.dumps({"papers": [paper.to_json() for paper in papers]}, indent=1))
    return INTERRUPTED if is_interrupted else paper_status(papers)


def _checked(path: Path, settings: Settings, options: argparse.Namespace) -> tuple[PaperResult, bool]:
    """Also whether Ctrl-C cut it short. Suspect steps are printed as they are found, and the rest at the end."""
    colour = terminal.is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    printed: list[PaperStep] = []

    def show(done: int, total: int, place: str) -> None:
        terminal.Progress(sys.stderr, total).show(done, [place])

    def alarm(step: PaperStep) -> None:
        if not options.json and not options.verbose:
            terminal.Progress(sys.stderr, 0).clear()
            print(*describe_step(step, colour=colour), sep="\n", flush=True)
            printed.append(step)

    try:
        paper, is_interrupted = check_paper(path, settings, show, alarm), False
    except Interrupted as interruption:
        paper, is_interrupted = interruption.found, True
    finally:
        terminal.Progress(sys.stderr, 0).clear()
    if not options.json:
        print(*describe(paper, verbose=options.verbose, colour=colour, printed=printed), sep="\n", flush=True)
    return paper, is_interrupted
