"""`python -m benchmarks papers`: how much of other people's papers is proved, which slips are found, and how fast."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import mean, median

from proofcheck import InputError
from proofcheck.language.document.uploads import is_paper
from proofcheck.language.files import parse_toml, read_text

from .bench import Bench, MeasurementError
from .figures import Figure, rounded, time_ratio
from .sources import Copy, Line

TIMES = 10
HEADINGS = ["paper", "step lines", "read", "proved", "suspect", "slips found", "cold, s", "rerun, s"]

_ENOUGH_LINES = 30  # in the paper that is repeated, so that starting up is not most of its time

Verdicts = defaultdict[str, list[str]]  # by FILE:LINE


def papers_in(folder: Path, names: Sequence[str]) -> dict[Path, str | None]:
    """Each with its main file, if a manifest names it."""
    mains: dict[str, str | None] = {}
    if (manifest := folder / "manifest.toml").is_file():
        match parse_toml(read_text(manifest), str(manifest)).get("paper"):
            case list(tables) if all(isinstance(table, dict) and "slug" in table for table in tables):
                mains = {str(table["slug"]): table.get("main") for table in tables}
            case _:
                raise InputError(f"{manifest} needs a table [[paper]] with a `slug` for each paper")
    for name in names:
        if not (folder / name).exists():
            raise InputError(f"{folder} has no paper called {name}")
    entries = [folder / name for name in names or mains] or [*filter(is_paper, sorted(folder.iterdir()))]
    if not entries:
        raise InputError(f"there is no paper in {folder}")
    return {entry: mains.get(entry.name) for entry in entries}


@dataclass
class Score:
    name: str
    lines: int
    seconds: float
    read: int
    proved: int
    suspect: list[str]
    rerun: float | None = None  # seconds
    planted: list[str] = field(default_factory=list)
    found: list[str] = field(default_factory=list)
    still_proved: list[str] = field(default_factory=list)  # each must be true in spite of its slip

    def row(self) -> list[str]:
        counts = (self.lines, self.read, self.proved, len(self.suspect), f"{len(self.found)} of {len(self.planted)}")
        return [self.name, *map(str, counts), rounded(self.seconds), rounded(self.rerun) if self.rerun else ""]


def _run(bench: Bench, copy: Copy, main: Path, *, cache: bool) -> tuple[Verdicts, float]:
    options = ["--json", "--ignore-comments", f"--jobs={bench.jobs}", *["--no-cache"] * (not cache)]
    target = str(main.relative_to(bench.folder))
    seconds = bench.python("-m", "proofcheck", "check", target, *options, statuses=(0, 1, 3))
    verdicts: Verdicts = defaultdict(list)
    for step in json.loads(bench.output())["papers"][0]["steps"]:
        place = os.path.relpath(bench.folder / step["location"], copy.folder)
        verdicts[place].append(step["verdict"] if step["read"] else "unread")
    return verdicts, seconds


def _is_proved(verdicts: Sequence[str]) -> bool:
    return "proved" in verdicts and {*verdicts} <= {"proved", "assumed"}


def score(bench: Bench, name: str, copy: Copy) -> Score:
    shutil.rmtree(bench.folder / "cache", ignore_errors=True)
    clean, seconds = _run(bench, copy, copy.write(), cache=True)
    found = Score(
        name,
        len(copy.lines),
        seconds,
        read=sum(bool(clean[str(line)]) and "unread" not in clean[str(line)] for line in copy.lines),
        proved=sum(_is_proved(clean[str(line)]) for line in copy.lines),
        suspect=[place for place, verdicts in clean.items() if "suspect" in verdicts],
    )
    if not (slips := copy.slips(Random(f"{bench.seed} {name}"))):
        return found
    middle = [*slips][len(slips) // 2]
    found.rerun = _run(bench, copy, copy.write({middle: slips[middle][1]}), cache=True)[1]
    spoilt = _run(bench, copy, copy.write({line: text for line, (_, text) in slips.items()}), cache=True)[0]

    def is_blamed(line: Line) -> bool:
        """A changed side is also the left side of the next line."""
        near = [str(x) for x in copy.lines[copy.lines.index(line) :][:2] if x.display == line.display]
        return any("suspect" in spoilt[place] and place not in found.suspect for place in near)

    for line, (kind, _) in slips.items():
        found.planted.append(label := f"{line} {kind}")
        if is_blamed(line):
            found.found.append(label)
        elif _is_proved(spoilt[str(line)]):
            found.still_proved.append(label)
    return found


def scaling(bench: Bench, copies: dict[str, Copy]) -> Figure:
    """On a paper that is short, but not very."""
    name = min(copies, key=lambda name: abs(len(copies[name].lines) - _ENOUGH_LINES))
    copy = copies[name]
    (one, short), (many, long) = (_run(bench, copy, copy.write_repeated(n), cache=False) for n in (1, TIMES))
    few, more = (sum(map(len, verdicts.values())) for verdicts in (one, many))
    if not few or more < 0.9 * TIMES * few:
        raise MeasurementError(f"{TIMES} copies of {name} have {more} steps, and one has {few}")
    return time_ratio(f"{TIMES} times {name}, against once", long, short, most=12)


def figures(bench: Bench, scores: Sequence[Score]) -> Iterator[Figure]:
    lines, seconds = sum(x.lines for x in scores), sum(x.seconds for x in scores)
    read, proved = sum(x.read for x in scores), sum(x.proved for x in scores)
    suspect = sum(len(x.suspect) for x in scores)
    yield Figure("step lines read", 100 * read / lines, "%", f"{read} of {lines}")
    shares = 100 * mean(x.proved / x.lines for x in scores)
    yield Figure("step lines proved, mean over papers", shares, "%", f"{proved} of {lines}", least=40)
    yield Figure("suspect lines for 100 step lines", 100 * suspect / lines, "", f"{suspect} lines")
    if planted := sum(len(x.planted) for x in scores):
        found, still_proved = sum(len(x.found) for x in scores), sum(len(x.still_proved) for x in scores)
        basis = f"{found} of {planted}; {still_proved} are still proved"
        yield Figure("planted slips found", 100 * found / planted, "%", basis, least=30)
    yield bench.in_units("100 step lines, cold", 100 * seconds / lines, most=100)
    if reruns := [x.rerun for x in scores if x.rerun]:
        yield bench.in_units("rerun after a change to one line, median", median(reruns))
        yield bench.in_units("rerun after a change to one line, slowest", max(reruns), most=10)
