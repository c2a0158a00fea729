"""The subcommands that are about claims."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..interrupts import INTERRUPTED
from ..language.errors import InputError
from ..report.safe import printable
from . import outputs

if TYPE_CHECKING:
    from ..constants.answers import Answer
    from ..language.problem import Problem
    from ..pipeline.run import Inquiry

T = TypeVar("T")


def _problems(options: argparse.Namespace) -> list[Problem]:
    from ..language.sources import load, select

    return select(load(options.targets), options.only)


def _report(
    options: argparse.Namespace,
    problems: list[Problem],
    inquire: Callable[[Problem], Inquiry[T]],
    describe: Callable[[T], list[str]],
    cache: Path | None = None,
) -> list[T]:
    """Print the answers in the claims' order as they come in. After Ctrl-C, fewer than all are returned."""
    from ..pipeline.run import answers
    from ..report.terminal import Progress

    progress, unprinted = Progress(sys.stderr, len(problems)), problems[::-1]
    finished: dict[Problem, T] = {}

    def print_in_order(*, skip_unfinished: bool) -> None:
        progress.clear()
        while unprinted and not options.json and (skip_unfinished or unprinted[-1] in finished):
            if (answer := finished.get(unprinted.pop())) is not None:
                print(*describe(answer), sep="\n", flush=True)

    run = answers(problems, inquire, timeout=options.timeout, jobs=options.jobs, cache=cache, progress=progress.show)
    try:
        with closing(run):
            for problem, answer in run:
                finished[problem] = answer
                print_in_order(skip_unfinished=False)
    except KeyboardInterrupt:
        print_in_order(skip_unfinished=True)
        print(f"interrupted after {len(finished)} of {len(problems)} claims", file=sys.stderr)
    return [finished[problem] for problem in problems if problem in finished]


def check(options: argparse.Namespace) -> int:
    return _judge(options, _problems(options))


def prove(options: argparse.Namespace) -> int:
    from ..language.one_liner import read_one_liner

    return _judge(options, [read_one_liner(options.show, options.given, options.step, options.let)])


def _judge(options: argparse.Namespace, problems: list[Problem]) -> int:
    from ..certificates import CertificateFolder, write_atomically
    from ..pipeline.run import verdict
    from ..report import terminal
    from ..report.result import Result, exit_status

    outputs.check_names(options)
    folder = CertificateFolder(options.certificates, problems) if options.certificates else None

    def inquire(problem: Problem) -> Inquiry[Result]:
        result = yield from verdict(problem)
        if folder:
            folder.update(problem, result)
        return result

    colour = outputs.has_colour()
    width = min(48, max(len(problem.name) for problem in problems))
    describe = partial(terminal.describe, verbose=options.verbose, explain=options.explain, colour=colour, width=width)
    results = _report(options, problems, inquire, describe, outputs.cache(options))
    interrupted = len(results) < len(problems)  # there is then no time to write out proofs
    explain = options.explain and not interrupted
    for result in results if not options.json else ():
        print(*(f"{line}\n" for line in terminal.findings(result)), sep="", end="")
    print(terminal.as_json(results, explain=explain) if options.json else terminal.summary(results))
    if options.html:
        from ..report.html import page

        write_atomically(options.html, page(results, interrupted=interrupted))
    if options.sarif:
        from ..report.sarif import of_claims

        write_atomically(options.sarif, of_claims(results, is_complete=not interrupted))
    return INTERRUPTED if interrupted else outputs.status(exit_status(results), options)


def _about_constants(
    options: argparse.Namespace, problems: list[Problem], inquire: Callable[[Problem], Inquiry[Answer]]
) -> int:
    found = _report(options, problems, inquire, lambda answer: list(map(printable, answer.lines())))
    if options.json:
        print(json.dumps({"claims": [answer.to_json() for answer in found]}, indent=1))
    if len(found) < len(problems):
        return INTERRUPTED
    return 0 if all(answer.is_settled for answer in found) else outputs.UNDECIDED


def sharpest(options: argparse.Namespace) -> int:
    problems = [problem for problem in _problems(options) if problem.constant is not None]
    if not problems:
        raise InputError("no claim names a `constant` to find the best value of")
    from ..constants.bracketing import best_constant, constant_of

    for problem in problems:
        constant_of(problem)  # bad input is refused before any work
    return _about_constants(options, problems, lambda problem: best_constant(problem, options.timeout))


def audit(options: argparse.Namespace) -> int:
    problems = _problems(options)
    from ..constants.auditing import examine

    return _about_constants(options, problems, lambda problem: examine(problem, options.timeout))


def replay(options: argparse.Namespace) -> int:
    from ..certificates import certificate_files
    from ..kernel.errors import KernelError
    from ..kernel.printing import statement_lines
    from ..kernel.theories import in_order
    from ..pipeline.replaying import replayed

    files, rejected = list(certificate_files(options.paths)), 0
    with closing(replayed(files, timeout=options.timeout, jobs=options.jobs)) as outcomes:
        for file, proved in zip(files, outcomes, strict=True):
            try:
                if isinstance(proved, str):
                    raise KernelError(proved)
                lines = [f"{'vacuous' if proved.is_vacuous else 'proved':9} {proved.name}  {proved.trust}"]
                lines += [f"    {line}" for line in statement_lines(proved.statement)]
                lines.append(f"    uses    {', '.join(in_order(proved.theories))}")
            except KernelError as error:
                rejected += 1
                lines = [f"rejected  {file}: {error}"]
            print(*map(printable, lines), sep="\n", flush=True)
    print(f"{len(files) - rejected} replayed, {rejected} rejected")
    return 1 if rejected else 0
