"""The command: `python -m stress run` and `python -m stress unsound`."""

import argparse
import os
import re
import sys
from pathlib import Path

from proofcheck.limits import use_one_thread


def _run(options: argparse.Namespace) -> int:
    from .batches import batches, run
    from .tally import Tally

    os.environ["PROOFCHECK_DEBUG"] = "1"  # a step that the kernel refuses is then a trouble, and not passed over
    tally, decided = Tally(), []
    work = batches(options.seed, options.claims, options.certificates, options.only)
    for done in run(work, options.jobs, options.log):
        tally.add(done.tally)
        decided.append(done.decided)
        print(f"{done.name}: {len(done.tally.faults)} faults", file=sys.stderr)
    if options.export:
        options.export.write_text("\n".join(decided), encoding="utf-8")
    print("\n".join(tally.report()))
    return 1 if tally.faults else 0


def _unsound(options: argparse.Namespace) -> int:
    from .unsound import CHANGES, failing_test

    changes, caught = [change for change in CHANGES if re.search(options.only, f"{change.file}: {change.name}")], 0
    if failure := failing_test(None):
        print(f"{failure} fails without any change", file=sys.stderr)
        return 2
    for change in changes:
        test = failing_test(change)
        caught += test is not None
        print(f"{'caught' if test else 'SURVIVED':<10}{change.file}: {change.name}", flush=True)
        if test:
            print(f"{'':<10}by {test}")
    print(f"{caught} of {len(changes)} caught")
    return 0 if caught == len(changes) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m stress", description="Try to get a wrong verdict.")
    commands = parser.add_subparsers(required=True)
    run = commands.add_parser("run", help="judge generated claims, and replay altered certificates")
    run.add_argument("--claims", type=int, default=100_000, metavar="N", help="default: %(default)s")
    run.add_argument("--certificates", type=int, default=100_000, metavar="N", help="default: %(default)s")
    run.add_argument("--only", default="", metavar="REGEX", help="the families whose name matches")
    run.add_argument("--seed", type=int, default=0, help="give each machine its own")
    run.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: one for each core")
    run.add_argument("--log", type=Path, metavar="FILE", help="keep each finished batch here, and resume from it")
    run.add_argument("--export", type=Path, metavar="FILE", help="write the decided claims as a claim file")
    run.set_defaults(command=_run)
    unsound = commands.add_parser("unsound", help="check that the tests catch unsound changes to the kernel")
    unsound.add_argument("--only", default="", metavar="REGEX", help="the changes whose file or name matches")
    unsound.set_defaults(command=_unsound)
    return parser


if __name__ == "__main__":
    arguments = _parser().parse_args()
    use_one_thread()
    sys.exit(arguments.command(arguments))
