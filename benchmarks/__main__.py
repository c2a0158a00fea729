"""`python -m benchmarks`, with the commands `peers`, `speed` and `papers`."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import proofcheck
from proofcheck import InputError
from proofcheck.limits import use_one_thread

from .bench import Bench, MeasurementError
from .figures import HEADINGS, Figure, machine, markdown, markdown_row, rounded
from .peers import contest
from .peers.scores import Scores

MISSED, FAILED, INTERRUPTED = 1, 2, 130

# Each measurement is a function of a `Bench`, in the module beside it. Those that run in this process come last, and
# are imported late: a command's peak memory starts from that of its parent.
MEASUREMENTS = {
    **dict.fromkeys(("command", "api", "pytest", "report", "sharpest"), "interfaces"),
    "paper": "paper",
    "uploads": "uploads",
    **dict.fromkeys(("claims", "steps", "workers"), "scaling"),
    "counterexamples": "counterexamples",
    "simulations": "simulations",
}

Report = tuple[list[Figure], dict[str, Any]]  # the figures, and what else the JSON holds


def _positive(kind: type[int | float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) <= 1e6:
            raise argparse.ArgumentTypeError(f"must be above 0 and at most a million, not {text}")
        return value

    return number


def _measurement(name: str) -> str:
    if name not in MEASUREMENTS:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(MEASUREMENTS)}")
    return name


def _parser() -> argparse.ArgumentParser:
    statuses = "exit status: 0 every target met, 1 a target missed, 2 bad input or a failed measurement"
    parser = argparse.ArgumentParser("python -m benchmarks", description="Times proofcheck.", epilog=statuses)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    peers = commands.add_parser("peers", help="run proofcheck and other tools on the same claims")
    peers.set_defaults(command=_peers)
    add = peers.add_argument
    add("targets", nargs="+", type=Path, metavar="TARGET", help="a folder or file of claims, labelled by `expect`")
    add("--timeout", type=_positive(float), default=10.0, metavar="SECONDS", help="for each attempt (default: 10)")
    add("--sample", type=_positive(int), metavar="N", help="take N of the claims at random")
    add("--peer", action="append", choices=contest.PEERS, help="run just this peer; may be repeated")

    speed = commands.add_parser("speed", help="time the interfaces, their scaling, the search and the simulations")
    speed.set_defaults(command=_speed)
    add = speed.add_argument
    add("names", nargs="*", type=_measurement, metavar="NAME", help=f"{', '.join(MEASUREMENTS)} (default: all)")
    add("--scale", type=_positive(float), default=1.0, metavar="FACTOR", help="of all sizes; the targets are for 1")

    papers = commands.add_parser("papers", help="measure what is proved and found in a folder of papers, and how fast")
    papers.set_defaults(command=_papers)
    add = papers.add_argument
    add("folder", type=Path, metavar="FOLDER", help="with a folder, an archive or a .tex file for each paper")
    add("names", nargs="*", metavar="NAME", help="take just these papers")
    add("--no-scaling", action="store_true", help="leave out the run on ten times a paper")

    for add in (peers.add_argument, speed.add_argument, papers.add_argument):
        add("--jobs", type=_positive(int), default=2, metavar="N", help="processes at a time (default: 2)")
        add("--seed", type=_positive(int), default=1, metavar="N", help="of every draw (default: 1)")
        add("--json", type=Path, metavar="FILE", help="also write the results to this file")
    return parser


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _peers(options: argparse.Namespace) -> Report:
    labelled = contest.questions(options.targets)
    if not labelled:
        raise InputError("no claim is expected to be proved, vacuous, refuted or undefined")
    asked = contest.sample(labelled, options.sample or len(labelled), options.seed)
    peers = [peer for peer in contest.PEERS if peer in (options.peer or contest.PEERS)]
    scores = Scores(asked, contest.hold(asked, peers, options.timeout, options.jobs, _note), options.timeout)
    figures = scores.figures()
    print(f"{len(asked)} of {len(labelled)} claims, {options.timeout:g} s each, on {machine()}.", end="\n\n")
    print(*scores.tables(), markdown([HEADINGS, *(figure.row() for figure in figures)]), sep="\n\n")
    return figures, scores.to_json()


def _measured(bench: Bench, names: Sequence[str], failures: list[str]) -> Iterator[Figure]:
    """One failure does not cost the other measurements."""
    for name in (name for name in MEASUREMENTS if name in names):
        use_one_thread()  # as in a worker
        module = import_module(f".{MEASUREMENTS[name]}", __package__)
        try:
            yield from getattr(module, name)(bench)
        except MeasurementError as error:
            failures.append(f"{name}: {error}")
    yield bench.memory()


@contextmanager
def _bench(options: argparse.Namespace, scale: float = 1.0) -> Iterator[Bench]:
    """In a scratch folder, with proofcheck installed and the unit announced."""
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), scale, options.seed, options.jobs)
        bench.install(proofcheck)
        print(f'On {machine()}. A unit is `python -c "import sympy"`, {rounded(bench.unit)} s.', end="\n\n")
        yield bench


def _speed(options: argparse.Namespace) -> Report:
    figures: list[Figure] = []
    failures: list[str] = []
    with _bench(options, options.scale) as bench:
        if bench.scale != 1:
            print(f"Sizes are {bench.scale:g} times those that the targets are for.", end="\n\n")
        print(markdown([HEADINGS]), flush=True)
        for figure in _measured(bench, options.names or list(MEASUREMENTS), failures):
            figures.append(figure)
            print(markdown_row(figure.row()), flush=True)
    return figures, {"scale": bench.scale, "unit": bench.unit, "failures": failures}


def _papers(options: argparse.Namespace) -> Report:
    from . import corpus
    from .sources import Copy

    papers, failures = corpus.papers_in(options.folder, options.names), []
    scores: list[corpus.Score] = []
    copies: dict[str, Copy] = {}
    with _bench(options) as bench:
        print(markdown([corpus.HEADINGS]), flush=True)
        for number, (paper, file) in enumerate(papers.items()):
            try:
                if not (copy := Copy(paper, file, bench.folder / "papers" / str(number) / paper.name)).lines:
                    _note(f"skipping {paper.name}, which has no step line")
                    continue
                scores.append(corpus.score(bench, paper.name, copy))
                copies[paper.name] = copy
                print(markdown_row(scores[-1].row()), flush=True)
            except (InputError, MeasurementError) as error:
                failures.append(f"{paper.name}: {error}")
        if not scores:
            raise MeasurementError("\n".join(failures) or "no paper has a step line")
        figures = [*corpus.figures(bench, scores)]
        try:
            figures += [] if options.no_scaling else [corpus.scaling(bench, copies)]
        except MeasurementError as error:
            failures.append(f"scaling: {error}")
        figures.append(bench.memory())
    print("", markdown([HEADINGS, *(figure.row() for figure in figures)]), sep="\n")
    return figures, {"unit": bench.unit, "papers": [*map(vars, scores)], "failures": failures}


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.json and (options.json.suffix != ".json" or not options.json.parent.is_dir()):
            raise InputError("--json takes the name of a .json file in a folder that exists")  # never a claim file
        figures, details = options.command(options)
        if options.json:
            about = {"machine": machine(), "seed": options.seed, "jobs": options.jobs}
            results = about | {"figures": [figure.to_json() for figure in figures]} | details
            options.json.write_text(json.dumps(results, indent=1), encoding="utf-8")
        if details.get("failures"):
            raise MeasurementError("\n".join(details["failures"]))
    except (InputError, MeasurementError, OSError) as error:
        _note(f"benchmarks: error: {error}")
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    return MISSED if any(figure.is_met is False for figure in figures) else 0


if __name__ == "__main__":
    raise SystemExit(main())
