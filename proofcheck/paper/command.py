"""`proofcheck check`, for papers."""

import argparse
import json
import os
import sys
from pathlib import Path

from ..language.errors import InputError
from ..report import terminal
from ..report.paper import PaperResult, describe, paper_status
from ..report.safe import printable
from .checking import check_paper


def check_papers(options: argparse.Namespace) -> int:
    if others := [target for target in options.targets if Path(target).suffix.lower() not in (".tex", ".ltx")]:
        raise InputError(f"{others[0]} is not a .tex file; check papers and claims in separate runs")
    for flag in ("html", "certificates", "explain"):
        if getattr(options, flag):
            raise InputError(f"--{flag} is for claims, and not yet for papers")
    colour = terminal.is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    papers: list[PaperResult] = []
    errors: list[InputError] = []
    for target in dict.fromkeys(options.targets):
        try:
            papers.append(_checked(Path(target), options))
        except InputError as error:
            errors.append(error)
            continue
        if not options.json:
            print(*describe(papers[-1], verbose=options.verbose, colour=colour), sep="\n", flush=True)
    for unreadable in errors[: None if papers else -1]:
        print(f"proofcheck: error: {printable(str(unreadable))}", file=sys.stderr)
    if not papers:
        raise errors[-1]
    if options.json:
        print(json.dumps({"papers": [paper.to_json() for paper in papers]}, indent=1))
    return paper_status(papers)


def _checked(path: Path, options: argparse.Namespace) -> PaperResult:
    def show(done: int, total: int, place: str) -> None:
        terminal.Progress(sys.stderr, total).show(done, [place])

    try:
        return check_paper(path, timeout=options.timeout, jobs=options.jobs, only=options.only or (), progress=show)
    finally:
        terminal.Progress(sys.stderr, 0).clear()
