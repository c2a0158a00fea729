"""The `proofcheck` command."""

from __future__ import annotations

import argparse
import io
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from . import __version__
from .interrupts import INTERRUPTED
from .language.errors import InputError
from .limits import DEFAULT_TIMEOUT, REPLAY_TIMEOUT, SHARPEST_TIMEOUT, prepare_process
from .report.safe import printable
from .watchdog import watched

if TYPE_CHECKING:
    from .constants.answers import Answer
    from .language.problem import Problem
    from .pipeline.run import Inquiry

T = TypeVar("T")

BAD_INPUT, UNDECIDED, BROKEN_PIPE = 2, 3, 141

_NEGATED = re.compile(r"-(?!-).*[<>=≤≥≠\\]")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="proofcheck", description="Checks the proofs in optimization papers.")
    parser.add_argument("--version", action="version", version=f"proofcheck {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def with_workers(name: str, summary: str, statuses: str, seconds: float, per: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, epilog=f"exit status: {statuses}")
        add = command.add_argument
        add("--timeout", type=float, default=seconds, metavar="SECONDS", help=f"for each {per} (default: {seconds:g})")
        add("--jobs", type=int, metavar="N", help="worker processes (default: as processors and memory allow)")
        return command

    def searching(name: str, summary: str, statuses: str, seconds: float, per: str) -> argparse.ArgumentParser:
        command = with_workers(name, summary, statuses, seconds, per)
        command.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
        return command

    def on_claims(name: str, summary: str, statuses: str, seconds: float, per: str) -> argparse.ArgumentParser:
        command = searching(name, summary, statuses, seconds, per)
        add = command.add_argument
        add("targets", nargs="+", metavar="TARGET", help="a claim file, Python file, folder or package; or a paper")
        add(
            "--only",
            action="append",
            metavar="NAME",
            help="take just this claim (a glob), or in a paper the lines FILE:FIRST-LAST; may be repeated",
        )
        return command

    statuses = "0 all as expected, 1 a suspect step or a verdict against `expect`, 2 bad input, 3 something undecided"
    check = on_claims(
        "check", "check each step of a paper, or prove or refute claims", statuses, DEFAULT_TIMEOUT, "claim or step"
    )
    check.set_defaults(command=_check)
    check.add_argument("--no-cache", action="store_true", help="search afresh, and keep no proofs for later runs")
    check.add_argument(
        "-v", "--verbose", action="store_true", help="also show proved claims, and every step of a paper"
    )

    statuses = "0 proved, 1 refuted, undefined or vacuous, 2 bad input, 3 undecided"
    prove = searching("prove", "prove or refute one statement", statuses, DEFAULT_TIMEOUT, "step")
    prove.set_defaults(command=_prove, no_cache=True, verbose=True)
    prove.add_argument("show", metavar="STATEMENT", help="in the notation of claim files, or LaTeX")
    for flag, metavar, summary in (
        ("--given", "STATEMENT", "a hypothesis"),
        ("--step", "STATEMENT", "a statement on the way"),
        ("--let", "NAMES:KIND", "declare names that are not real numbers, as in u,v:vector"),
    ):
        prove.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{summary}; may be repeated")

    for add in (check.add_argument, prove.add_argument):
        add("--certificates", type=Path, metavar="DIR", help="write each proof to a file in DIR")
        add("--explain", action="store_true", help="also show each proof, as lines that can be followed")
        add("--html", type=Path, metavar="FILE", help="also write the results as one self-contained page")

    statuses = "0 all settled, 2 bad input, 3 a constant left open"
    sharpest = on_claims("sharpest", "bracket each claim's best `constant`", statuses, SHARPEST_TIMEOUT, "claim")
    sharpest.set_defaults(command=_sharpest)

    summary, statuses = (
        "say which constants are tight and which givens needed",
        "0 done, 2 bad input, 3 a claim unproved",
    )
    on_claims("audit", summary, statuses, DEFAULT_TIMEOUT, "constant or given").set_defaults(command=_audit)

    statuses = "0 all replayed, 1 a certificate rejected, 2 bad input"
    replay = with_workers("replay", "recheck certificates, without any search", statuses, REPLAY_TIMEOUT, "claim")
    replay.set_defaults(command=_replay)
    replay.add_argument("paths", nargs="+", type=Path, metavar="DIR", help="a folder of certificates, or one of them")
    return parser


def _problems(options: argparse.Namespace) -> list[Problem]:
    from .language.sources import load, select

    return select(load(options.targets), options.only)


def _report(
    options: argparse.Namespace,
    problems: list[Problem],
    inquire: Callable[[Problem], Inquiry[T]],
    describe: Callable[[T], list[str]],
    cache: Path | None = None,
) -> list[T]:
    """Print the answers in the claims' order as they come in. After Ctrl-C, fewer than all are returned."""
    from .pipeline.run import answers
    from .report.terminal import Progress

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


def _cache(options: argparse.Namespace) -> Path | None:
    return None if options.no_cache else Path(os.environ.get("PROOFCHECK_CACHE") or ".proofcheck_cache")


def _check(options: argparse.Namespace) -> int:
    if any(Path(target).suffix.lower() in (".tex", ".ltx") for target in options.targets):
        from .paper.command import check_papers

        return check_papers(options, _cache(options))
    return _judge(options, _problems(options))


def _prove(options: argparse.Namespace) -> int:
    from .language.one_liner import read_one_liner

    return _judge(options, [read_one_liner(options.show, options.given, options.step, options.let)])


def _judge(options: argparse.Namespace, problems: list[Problem]) -> int:
    from .certificates import CertificateFolder, write_atomically
    from .pipeline.run import verdict
    from .report import terminal
    from .report.result import Result, exit_status

    if options.html and (options.html.suffix.lower() not in (".html", ".htm") or not options.html.parent.is_dir()):
        raise InputError("--html takes the name of an .html file in a folder that exists")  # never a claim file
    folder = CertificateFolder(options.certificates, problems) if options.certificates else None

    def inquire(problem: Problem) -> Inquiry[Result]:
        result = yield from verdict(problem)
        if folder:
            folder.update(problem, result)
        return result

    colour = terminal.is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    width = min(48, max(len(problem.name) for problem in problems))
    describe = partial(terminal.describe, verbose=options.verbose, explain=options.explain, colour=colour, width=width)
    results = _report(options, problems, inquire, describe, _cache(options))
    interrupted = len(results) < len(problems)  # there is then no time to write out proofs
    explain = options.explain and not interrupted
    print(terminal.as_json(results, explain=explain) if options.json else terminal.summary(results))
    if options.html:
        from .report.html import page

        write_atomically(options.html, page(results, interrupted=interrupted))
    return INTERRUPTED if interrupted else exit_status(results)


def _about_constants(
    options: argparse.Namespace, problems: list[Problem], inquire: Callable[[Problem], Inquiry[Answer]]
) -> int:
    found = _report(options, problems, inquire, lambda answer: list(map(printable, answer.lines())))
    if options.json:
        print(json.dumps({"claims": [answer.to_json() for answer in found]}, indent=1))
    return INTERRUPTED if len(found) < len(problems) else 0 if all(answer.is_settled for answer in found) else UNDECIDED


def _sharpest(options: argparse.Namespace) -> int:
    problems = [problem for problem in _problems(options) if problem.constant is not None]
    if not problems:
        raise InputError("no claim names a `constant` to find the best value of")
    from .constants.bracketing import best_constant, constant_of

    for problem in problems:
        constant_of(problem)  # bad input is refused before any work
    return _about_constants(options, problems, lambda problem: best_constant(problem, options.timeout))


def _audit(options: argparse.Namespace) -> int:
    problems = _problems(options)
    from .constants.auditing import examine

    return _about_constants(options, problems, lambda problem: examine(problem, options.timeout))


def _replay(options: argparse.Namespace) -> int:
    from .certificates import certificate_files
    from .kernel.errors import KernelError
    from .kernel.printing import statement_lines
    from .kernel.theories import in_order
    from .pipeline.replaying import replayed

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


def main(arguments: Sequence[str] | None = None) -> int:
    # A leading space keeps a statement such as -1<x from being taken for an option.
    words = sys.argv[1:] if arguments is None else arguments
    options = _parser().parse_args([" " + word if _NEGATED.match(word) else word for word in words])
    prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with watched():
            status = int(options.command(options))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return BROKEN_PIPE
    except (InputError, OSError) as error:
        with suppress(OSError):
            for each in error.errors if isinstance(error, InputError) else [error]:
                print(f"proofcheck: error: {printable(str(each))}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
