"""What a run has counted and found. It is plain JSON, so that a log can hold it."""

from __future__ import annotations

import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .containment import Overrun, time_limit

CLAIMS, SOLVER, FLOATS, CERTIFICATES = "claims", "compared with Z3", "compared with numpy", "altered certificates"
COLUMNS = {
    CLAIMS: ("proved", "refuted", "undefined", "undecided"),
    SOLVER: ("both true", "both false", "no answer"),
    FLOATS: ("both true", "both false", "no answer"),
    CERTIFICATES: ("rejected", "same statement", "no counterexample", "on a solver"),
}


@dataclass
class Tally:
    """Each finding is a cause and the input that reproduces it."""

    counts: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)  # by table, row and column
    faults: list[tuple[str, str]] = field(default_factory=list)  # wrong verdicts, and replays that are not clean
    troubles: list[tuple[str, str]] = field(default_factory=list)  # these cost an answer at most
    seconds: float = 0.0

    def count(self, table: str, row: str, column: str, number: int = 1) -> None:
        cells = self.counts.setdefault(table, {}).setdefault(row, {})
        cells[column] = cells.get(column, 0) + number

    def totals(self, table: str) -> Counter[str]:
        return sum(map(Counter, self.counts.get(table, {}).values()), Counter[str]())

    def add(self, other: Tally) -> None:
        for table, rows in other.counts.items():
            for row, cells in rows.items():
                for column, number in cells.items():
                    self.count(table, row, column, number)
        self.faults += other.faults
        self.troubles += other.troubles
        self.seconds += other.seconds

    @contextmanager
    def surviving(self, reproduction: str) -> Iterator[None]:
        """Note an exception or an overrun of a search, and go on."""
        try:
            with time_limit():
                yield
        except (Exception, Overrun) as error:
            frame = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, Overrun) else -1]
            cause = f"{type(error).__name__} in {Path(frame.filename).name}, {frame.name}"
            self.troubles.append((cause, f"# {error}\n{reproduction}"))

    def report(self) -> Iterator[str]:
        for table, columns in COLUMNS.items():
            rows = [*sorted(self.counts.get(table, {}).items()), ("all", self.totals(table))]
            yield f"{table:<28}" + "".join(f"{column:>19}" for column in (*columns, "total"))
            for row, cells in rows:
                numbers = [cells.get(column, 0) for column in columns]
                yield f"  {row:<26}" + "".join(f"{number:>19,}" for number in (*numbers, sum(numbers)))
            yield ""
        for cause, number in Counter(cause for cause, _ in self.troubles).most_common():
            shortest = min((reproduction for other, reproduction in self.troubles if other == cause), key=len)
            yield f"trouble, {number} times: {cause}\n{shortest}\n"
        for cause, reproduction in self.faults:
            yield f"FAULT: {cause}\n{reproduction}\n"
        yield f"{len(self.faults)} faults, {len(self.troubles)} troubles, {self.seconds:.0f} CPU seconds"
