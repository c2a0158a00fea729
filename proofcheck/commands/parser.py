"""The subcommands and their options."""

import argparse
from pathlib import Path

from .. import __version__
from ..limits import DEFAULT_TIMEOUT, REPLAY_TIMEOUT, SHARPEST_TIMEOUT
from . import claims, papers

_PAPER = "a .tex file, a folder, a zip or a tarball"


def _check(options: argparse.Namespace) -> int:
    if options.watch:
        from .watching import watch

        return watch(options)
    return papers.check(options) if papers.are_named(options) else claims.check(options)


def _add_paper_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("for a paper").add_argument
    add("--main", metavar="FILE", help="the main file in a folder or an archive (default: it is found)")
    add("--corrections", type=Path, metavar="FILE", help="also read this file of comments")
    add("--ignore-comments", action="store_true", help="leave out `%% proofcheck:` comments and .proofcheck files")


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="proofcheck", description="Checks the proofs in optimization papers.")
    whole.add_argument("--version", action="version", version=f"proofcheck {__version__}")
    commands = whole.add_subparsers(required=True, metavar="COMMAND")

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
        add, also = command.add_argument, f"; or a paper: {_PAPER}" * (name == "check")
        add("targets", nargs="+", metavar="TARGET", help=f"a claim file, Python file, folder or package{also}")
        add(
            "--only",
            action="append",
            metavar="NAME",
            help="take just this claim (a glob), or in a paper a result or the lines FILE:FIRST-LAST; may be repeated",
        )
        return command

    statuses = "0 all as expected, 1 a suspect step or a verdict against `expect`, 2 bad input, 3 something undecided"
    check = on_claims(
        "check", "check each step of a paper, or prove or refute claims", statuses, DEFAULT_TIMEOUT, "claim or step"
    )
    check.set_defaults(command=_check)
    check.add_argument(
        "-v", "--verbose", action="store_true", help="also show proved claims, and every step of a paper"
    )
    add = check.add_argument
    add("--sarif", type=Path, metavar="FILE", help="also write the findings as SARIF 2.1.0")
    add("--fail-on", choices=("undecided", "suspect"), help="with `suspect`, what is undecided gives status 0")
    add("--watch", action="store_true", help="check again whenever a file is saved, until Ctrl-C")
    _add_paper_options(check)

    summary, statuses = "show what a paper's symbols and assumptions were taken to be", "0 done, 2 bad input"
    read = commands.add_parser("read", help=summary, epilog=f"exit status: {statuses}")
    read.set_defaults(command=papers.read)
    read.add_argument("target", metavar="PAPER", help=_PAPER)
    read.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
    _add_paper_options(read)

    statuses = "0 done, 2 bad input, 3 a step was left out or gets another answer as a claim"
    extract = with_workers("extract", "write steps of a paper as a claim file", statuses, DEFAULT_TIMEOUT, "step")
    extract.set_defaults(command=papers.extract)
    add = extract.add_argument
    add("target", metavar="PAPER", help=_PAPER)
    add("only", nargs="+", metavar="PART", help='FILE:LINE, FILE:FIRST-LAST, a result such as "Lemma 2", or its label')
    add("-o", "--output", type=Path, metavar="FILE", help="a new .toml file (default: print it)")
    _add_paper_options(extract)
    for add in (check.add_argument, extract.add_argument):
        add("--no-cache", action="store_true", help="search afresh, and keep no proofs for later runs")

    statuses = "0 proved, 1 refuted, undefined or vacuous, 2 bad input, 3 undecided"
    prove = searching("prove", "prove or refute one statement", statuses, DEFAULT_TIMEOUT, "step")
    prove.set_defaults(command=claims.prove, no_cache=True, verbose=True, sarif=None, fail_on=None)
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
    sharpest.set_defaults(command=claims.sharpest)

    summary, statuses = (
        "say which constants are tight and which givens needed",
        "0 done, 2 bad input, 3 a claim unproved",
    )
    on_claims("audit", summary, statuses, DEFAULT_TIMEOUT, "constant or given").set_defaults(command=claims.audit)

    statuses = "0 all replayed, 1 a certificate rejected, 2 bad input"
    replay = with_workers("replay", "recheck certificates, without any search", statuses, REPLAY_TIMEOUT, "claim")
    replay.set_defaults(command=claims.replay)
    replay.add_argument("paths", nargs="+", type=Path, metavar="DIR", help="a folder of certificates, or one of them")
    return whole
