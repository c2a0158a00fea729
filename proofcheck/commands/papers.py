"""The subcommands that are about papers."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..interrupts import INTERRUPTED
from ..language.errors import InputError, InputErrors
from ..report.safe import printable
from . import outputs

if TYPE_CHECKING:
    from ..paper.checking import Settings
    from ..paper.opening import Source
    from ..report.paper import PaperResult, PaperStep


def are_named(options: argparse.Namespace) -> bool:
    """Whether the targets of `check` are papers. Raises `InputError` if only some are."""
    if options.main or options.corrections:
        return True
    if all(target.endswith((".toml", ".py")) for target in options.targets):
        return False
    from ..language.document.uploads import is_paper

    others = [target for target in options.targets if not is_paper(Path(target))]
    if 0 < len(others) < len(options.targets):
        raise InputError(f"{others[0]} is not a paper; check papers and claims in separate runs")
    return not others


def _source(target: str, options: argparse.Namespace) -> Source:
    from ..paper.opening import Source

    return Source(Path(target), options.main, options.corrections, not options.ignore_comments)


def _settings(options: argparse.Namespace) -> Settings:
    from ..paper.checking import Settings

    return Settings(options.timeout, options.jobs, options.only or (), outputs.cache(options))


def check(options: argparse.Namespace) -> int:
    from ..report.paper import paper_status

    for flag in ("certificates", "explain"):
        if getattr(options, flag):
            raise InputError(f"--{flag} is for claims; `proofcheck extract` writes steps of a paper as claims")
    outputs.check_names(options)
    papers: list[PaperResult] = []
    errors: list[InputError] = []
    is_interrupted = False
    for target in dict.fromkeys(options.targets):
        try:
            paper, is_interrupted = _checked(_source(target, options), options)
        except InputError as error:
            errors += error.errors
            continue
        papers.append(paper)
        if is_interrupted:
            print(f"interrupted after {len(paper.steps)} steps of {printable(paper.file)}", file=sys.stderr)
            break
    if not papers:
        raise InputErrors(*errors)
    for unreadable in errors:
        outputs.complain(unreadable)
    _write(papers, options, is_interrupted=is_interrupted, is_complete=not errors and not is_interrupted)
    if is_interrupted:
        return INTERRUPTED
    status = paper_status(papers)
    # A paper that was not read must not pass in CI.
    return max(status, outputs.UNDECIDED) if errors and status != 1 else outputs.status(status, options)


def _checked(source: Source, options: argparse.Namespace) -> tuple[PaperResult, bool]:
    """Also whether Ctrl-C cut it short. Suspect steps are printed as they are found, and the rest at the end."""
    from ..paper.checking import Interrupted, check_paper
    from ..report.paper import describe, describe_step
    from ..report.terminal import Progress

    colour = outputs.has_colour()
    printed: list[PaperStep] = []

    def show(done: int, total: int, place: str) -> None:
        Progress(sys.stderr, total).show(done, [place])

    def alarm(step: PaperStep) -> None:
        if not options.json and not options.verbose:
            Progress(sys.stderr, 0).clear()
            print(*describe_step(step, colour=colour), sep="\n", flush=True)
            printed.append(step)

    try:
        paper, is_interrupted = check_paper(source, _settings(options), show, alarm), False
    except Interrupted as interruption:
        paper, is_interrupted = interruption.found, True
    finally:
        Progress(sys.stderr, 0).clear()
    if not options.json:
        print(*describe(paper, verbose=options.verbose, colour=colour, printed=printed), sep="\n", flush=True)
    return paper, is_interrupted


def _write(papers: list[PaperResult], options: argparse.Namespace, *, is_interrupted: bool, is_complete: bool) -> None:
    from ..certificates import write_atomically

    if options.json:
        print(json.dumps({"papers": [paper.to_json() for paper in papers]}, indent=1))
    if options.sarif:
        from ..report.sarif import of_papers

        write_atomically(options.sarif, of_papers(papers, verbose=options.verbose, is_complete=is_complete))
    if options.html:
        from ..report.html import paper_page

        write_atomically(options.html, paper_page(papers, interrupted=is_interrupted))


def read(options: argparse.Namespace) -> int:
    from ..paper.inferences import reading_of
    from ..paper.opening import OpenPaper

    reading = reading_of(OpenPaper(_source(options.target, options)))
    print(json.dumps(reading.to_json(), indent=1) if options.json else reading)
    return 0


def extract(options: argparse.Namespace) -> int:
    from ..certificates import write_atomically
    from ..paper import extraction
    from ..paper.opening import OpenPaper

    outputs.check_names(options)
    if options.output and options.output.exists():  # a claim file is there to be edited
        raise InputError(f"{options.output} exists; remove it, or choose another name")
    claims = extraction.extract(OpenPaper(_source(options.target, options)), _settings(options))
    if options.output:
        write_atomically(options.output, claims.text)
    else:
        print(claims.text, end="")
    for location, text in claims.notices:
        print(printable(f"{location}: note: {text}"), file=sys.stderr)
    return outputs.UNDECIDED if claims.notices else 0
