"""`python -m lemmas`, with the commands `results`, `simulate` and `constants`."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from proofcheck import InputError

from . import constants

FORMATS = (".png", ".pdf", ".svg")
FEWEST_PATHS, MOST_PATHS = 100, 100_000  # for the normal approximation, and for a run of minutes at most


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m lemmas", description="To check the proofs: proofcheck check lemmas")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("results", help="print the paper's results as Markdown")
    simulate = commands.add_parser(
        "simulate",
        help="plot each measured error beside its bound",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    simulate.add_argument("--output", type=Path, default="simulation.png", metavar="FILE", help=", ".join(FORMATS))
    simulate.add_argument("--paths", type=int, default=4000, metavar="N", help="the number of paths of each run")
    simulate.add_argument("--seed", type=int, default=0, metavar="N", help="the seed of the uniform draws")
    audit = commands.add_parser("constants", help="audit or evaluate the constants of Theorem 3.14, or try others")
    constants.add_arguments(audit)
    options = parser.parse_args(arguments)
    if options.command == "constants":
        try:
            return constants.main(options)
        except InputError as error:
            audit.error(str(error))
    if options.command == "results":
        from .results import page

        print(page(), end="")
    else:
        _simulate(simulate, options.output, options.paths, options.seed)
    return 0


def _simulate(parser: argparse.ArgumentParser, output: Path, paths: int, seed: int) -> None:
    if not FEWEST_PATHS <= paths <= MOST_PATHS:
        parser.error(f"--paths must be from {FEWEST_PATHS} to {MOST_PATHS}, not {paths}")
    if seed < 0:
        parser.error(f"--seed must be 0 or more, not {seed}")
    if output.suffix.lower() not in FORMATS:
        parser.error(f"--output must end in one of {', '.join(FORMATS)}, and {output} does not")
    from .simulation.figure import figure

    try:
        output.open("ab").close()  # fail before the run, and keep an earlier picture until there is a new one
        figure(paths, seed).savefig(output)
    except OSError as error:
        parser.error(f"cannot write {output}: {error.strerror}")
    print(f"wrote {output}")


if __name__ == "__main__":
    try:
        status = main()
        print(end="", flush=True)
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    raise SystemExit(status)
