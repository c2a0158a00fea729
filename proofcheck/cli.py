"""The `proofcheck` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from . import __version__
from .language.errors import InputError
from .limits import DEFAULT_TIMEOUT, RECURSION_LIMIT
from .report.safe import file_names, printable

BAD_INPUT, INTERRUPTED = 2, 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="proofcheck", description="Checks the proofs in optimization papers.")
    parser.add_argument("--version", action="version", version=f"proofcheck {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = commands.add_parser(
        "check",
        help="prove or refute claims",
        epilog="exit status: 0 all as expected, 1 a verdict against `expect`, 2 bad input, 3 a claim left undecided",
    )
    check.set_defaults(command=_check)
    check.add_argument("targets", nargs="+", metavar="TARGET", help="a claim file, Python file, folder or package")
    check.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
    check.add_argument(
        "--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS", help="for each claim or step (default: 10)"
    )
    check.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: one for each processor)")
    check.add_argument("--no-cache", action="store_true", help="search afresh, and keep no proofs for later runs")
    check.add_argument("--certificates", type=Path, metavar="DIR", help="write each proof to a file in DIR")
    check.add_argument("--only", action="append", metavar="NAME", help="check just this claim; may be a repeated glob")
    check.add_argument("-v", "--verbose", action="store_true", help="also show the statements of proved claims")
    check.add_argument("--explain", action="store_true", help="also show each proof, as lines that can be followed")

    replay = commands.add_parser("replay", help="recheck certificates with the kernel alone")
    replay.set_defaults(command=_replay)
    replay.add_argument("paths", nargs="+", type=Path, metavar="DIR", help="a folder of certificates, or one of them")
    return parser


def _check(options: argparse.Namespace) -> int:
    from .certificates import write_atomically
    from .language.problem import Problem
    from .language.sources import load, select
    from .pipeline.workers import single_threaded_libraries
    from .report import terminal
    from .report.result import Result, exit_status

    with single_threaded_libraries():  # a Python claim file may be the first to load them
        problems = select(load(options.targets), options.only)
    from .pipeline.run import results

    if options.certificates:
        options.certificates.mkdir(parents=True, exist_ok=True)
    files = dict(zip(problems, file_names(problem.name for problem in problems), strict=True))
    progress = terminal.Progress(sys.stderr, len(problems))
    colour = terminal.is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    width = min(48, max(len(problem.name) for problem in problems))
    finished: dict[Problem, Result] = {}
    unprinted = problems[::-1]

    def print_in_order(*, skip_unfinished: bool) -> None:
        progress.clear()
        while unprinted and not options.json and (skip_unfinished or unprinted[-1] in finished):
            if (result := finished.get(unprinted.pop())) is not None:
                lines = terminal.describe(
                    result, verbose=options.verbose, explain=options.explain, colour=colour, width=width
                )
                print(*lines, sep="\n", flush=True)

    cache = None if options.no_cache else Path(os.environ.get("PROOFCHECK_CACHE") or ".proofcheck_cache")
    run = results(problems, timeout=options.timeout, jobs=options.jobs, cache=cache, progress=progress.show)
    try:
        with closing(run):
            for problem, result in run:
                finished[problem] = result
                if options.certificates and (certificate := result.certificate):
                    write_atomically(options.certificates / files[problem], certificate)
                print_in_order(skip_unfinished=False)
    except KeyboardInterrupt:
        print_in_order(skip_unfinished=True)
        print(f"interrupted after {len(finished)} of {len(problems)} claims", file=sys.stderr)
    ordered = [finished[problem] for problem in problems if problem in finished]
    print(terminal.as_json(ordered, explain=options.explain) if options.json else terminal.summary(ordered))
    return exit_status(ordered) if len(ordered) == len(problems) else INTERRUPTED


def _replay(options: argparse.Namespace) -> int:
    from .certificates import Replayer, certificate_files
    from .kernel.errors import KernelError
    from .kernel.printing import statement_lines

    replayer, files, rejected = Replayer(), list(certificate_files(options.paths)), 0
    for file in files:
        try:
            proved = replayer(file)
            lines = [f"proved    {proved.name}  {proved.trust}"]
            lines += [f"    {line}" for line in statement_lines(proved.statement)]
        except KernelError as error:
            rejected += 1
            lines = [f"rejected  {file}: {error}"]
        print(*map(printable, lines), sep="\n", flush=True)
    print(f"{len(files) - rejected} replayed, {rejected} rejected")
    return 1 if rejected else 0


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(options.command(options))
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"proofcheck: error: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
