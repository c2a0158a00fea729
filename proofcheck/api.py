"""Checking claims and papers from Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from .language.errors import InputError
from .language.problem import Problem
from .language.sources import load
from .limits import DEFAULT_TIMEOUT, SHARPEST_TIMEOUT
from .report.result import Result

if TYPE_CHECKING:
    from .constants.auditing import Audit
    from .constants.bracketing import Bracket
    from .language.claim import Claim
    from .paper.checking import Settings
    from .paper.extraction import ClaimFile
    from .paper.opening import Source
    from .pipeline.run import Inquiry
    from .report.inferences import PaperReading
    from .report.paper import PaperResult

T = TypeVar("T")


def _problem(claim: Claim | Problem, function: str) -> Problem:
    if isinstance(claim, Problem):
        return claim
    if not hasattr(claim, "problem"):
        raise InputError(f"{function} takes one Claim; to check several, or files and packages, use check_all")
    return claim.problem


def _answers(
    problems: list[Problem], inquire: Callable[[Problem], Inquiry[T]], timeout: float, jobs: int | None
) -> list[T]:
    from .pipeline.run import answers  # which loads the searches

    with closing(answers(problems, inquire, timeout=timeout, jobs=jobs)) as run:
        found = dict(run)
    return [found[problem] for problem in problems]


def check(claim: Claim | Problem, *, timeout: float = DEFAULT_TIMEOUT, jobs: int | None = None) -> Result:
    """The verdict on one claim. `timeout` is in seconds, for the claim or for each of its steps."""
    _problem(claim, "check")
    return check_all([claim], timeout=timeout, jobs=jobs)[0]


def check_all(
    targets: Iterable[Claim | Problem | str | Path] | str | Path,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
) -> list[Result]:
    """The verdicts, in order, on claims and on those in files, folders and packages."""
    from .pipeline.run import verdict

    problems: list[Problem] = []
    for target in [targets] if isinstance(targets, str | Path) else targets:
        problems += load([target]) if isinstance(target, str | Path) else [_problem(target, "check_all")]
    return _answers(problems, verdict, timeout, jobs)


def _source(path: str | Path, main: str | None, corrections: str | Path | None, ignore_comments: bool) -> Source:
    from .paper.opening import Source

    return Source(Path(path), main, Path(corrections) if corrections else None, not ignore_comments)


def _settings(only: Sequence[str] | str, timeout: float, jobs: int | None, cache: str | Path | None) -> Settings:
    from .paper.checking import Settings

    return Settings(timeout, jobs, [only] if isinstance(only, str) else only, Path(cache) if cache else None)


def check_paper(
    path: str | Path,
    *,
    only: Sequence[str] | str = (),
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    cache: str | Path | None = None,
    main: str | None = None,
    corrections: str | Path | None = None,
    ignore_comments: bool = False,
) -> PaperResult:
    """The verdict on each step of a paper: a .tex file, a folder or an archive.

    `only` has lines, as FILE:FIRST-LAST, or results. `cache` is a folder in which to keep proofs for later calls.
    """
    from .paper import checking

    source = _source(path, main, corrections, ignore_comments)
    return checking.check_paper(source, _settings(only, timeout, jobs, cache))


def read_paper(
    path: str | Path, *, main: str | None = None, corrections: str | Path | None = None, ignore_comments: bool = False
) -> PaperReading:
    """What each symbol and each assumption of a paper is taken to be."""
    from .paper.inferences import reading_of
    from .paper.opening import OpenPaper

    return reading_of(OpenPaper(_source(path, main, corrections, ignore_comments)))


def extract_claims(
    path: str | Path,
    only: Sequence[str] | str,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    cache: str | Path | None = None,
    main: str | None = None,
    corrections: str | Path | None = None,
    ignore_comments: bool = False,
) -> ClaimFile:
    """Some steps or results of a paper, as the text of a claim file."""
    from .paper.extraction import extract
    from .paper.opening import OpenPaper

    return extract(OpenPaper(_source(path, main, corrections, ignore_comments)), _settings(only, timeout, jobs, cache))


def sharpest(claim: Claim | Problem, constant: object = None, *, timeout: float = SHARPEST_TIMEOUT) -> Bracket:
    """The best value of a constant, between one that is proved and one that is refuted. `timeout` is for all of it."""
    from .constants.bracketing import best_constant

    problem = _problem(claim, "sharpest")
    problem = problem if constant is None else replace(problem, constant=str(constant))
    return _answers([problem], lambda problem: best_constant(problem, timeout), timeout, None)[0]


def audit(claim: Claim | Problem, *, givens: bool = True, only: str = "", timeout: float = DEFAULT_TIMEOUT) -> Audit:
    """Whether each of the claim's constants is tight and, if asked, each given needed. `timeout` is for each.

    With `only`, just the constants of the terms that are printed with that text in them are examined.
    """
    from .constants.auditing import examine

    problem = _problem(claim, "audit")
    return _answers([problem], lambda problem: examine(problem, timeout, givens, only), timeout, None)[0]
