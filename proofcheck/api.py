"""Checking claims from Python."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from .language.errors import InputError
from .language.problem import Problem
from .language.sources import load
from .limits import DEFAULT_TIMEOUT
from .report.result import Result

if TYPE_CHECKING:
    from .language.claim import Claim


def check(claim: Claim, *, timeout: float = DEFAULT_TIMEOUT, jobs: int | None = None) -> Result:
    """The verdict on one claim. `timeout` is in seconds, for the claim or for each of its steps."""
    if not hasattr(claim, "problem"):
        raise InputError("check takes one Claim; for several, or for files and packages, use check_all")
    return check_all([claim], timeout=timeout, jobs=jobs)[0]


def check_all(
    targets: Iterable[Claim | str | Path] | str | Path, *, timeout: float = DEFAULT_TIMEOUT, jobs: int | None = None
) -> list[Result]:
    """The verdicts, in order, on claims and on those in files, folders and packages."""
    from .pipeline.run import results  # which loads the searches

    problems: list[Problem] = []
    for target in [targets] if isinstance(targets, str | Path) else targets:
        problems += load([target]) if isinstance(target, str | Path) else [target.problem]
    with closing(results(problems, timeout=timeout, jobs=jobs)) as run:
        found = dict(run)
    return [found[problem] for problem in problems]
