"""Results as lines of text: coloured, with progress, on a terminal, and plain in a pipe."""

from __future__ import annotations

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from ..language.errors import excerpt
from ..language.problem import VERDICTS
from .reading import is_routine
from .safe import printable

if TYPE_CHECKING:
    from .result import Result, StepResult

CUT_SHORT = "  cut short by the clock"

_COLOURS = {"proved": 32, "tested": 33, "unknown": 33, "vacuous": 35, "refuted": 31, "undefined": 31}
_MAX_LINE = 600


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_value(part)}" for key, part in value.items()) + "}"
    return "[" + ", ".join(map(_value, value)) + "]" if isinstance(value, list) else str(value)


def _assignments(point: dict[str, Any]) -> Iterator[str]:
    for name, value in point.items():
        if isinstance(value, dict):
            cells = ", ".join(f"{name}[{index}] = {_value(cell)}" for index, cell in value.items())
            yield excerpt(cells, _MAX_LINE // 2) or f"{name}[...] = 0"
        else:
            yield f"{name} = {_value(value)}"


def assignments(point: dict[str, Any]) -> str:
    return ", ".join(_assignments(point)) or "every point"


def evidence(found: StepResult) -> Iterator[str]:
    """Lines that each start with a label, eight characters wide."""
    if found.counterexample is not None:
        yield f"at      {assignments(found.counterexample)}"
    if found.where:
        yield f"with    {found.where}"
    if found.comparison and found.sides:
        yield f"fails   {excerpt(found.comparison, _MAX_LINE)}"
        yield "sides   left {}, right {}".format(*(excerpt(side, _MAX_LINE // 2) for side in found.sides))
    if found.undefined:
        yield f"there   {found.undefined} is undefined"
    if found.verdict == "tested":
        slack = "" if found.smallest_slack is None else f"; the smallest slack was {found.smallest_slack:.3g}"
        yield f"tested  {found.samples} samples met the givens and none broke the claim{slack}"
    if found.verdict == "vacuous":
        yield "because the givens contradict each other"
    if found.reason:
        yield f"because {found.reason}"
    if found.remaining and found.remaining != found.show:
        yield f"to show {excerpt(found.remaining, _MAX_LINE)}"


def _details(result: Result) -> Iterator[str]:
    yield from result.statement
    if result.conclusion is None and result.tex_line:
        yield f"from    {result.tex_line}"
    yield from (f"note    {remark}" for remark in result.remarks)
    if result.conclusion is None or result.verdict == "vacuous":
        yield from evidence(result)
        return
    labels = [f"step {number}" for number in range(1, len(result.steps) + 1)]
    for label, step in zip([*labels, "the conclusion"], [*result.steps, result.conclusion], strict=True):
        if step.verdict != "proved":
            state = {"refuted": "false", "undefined": "undefined"}.get(step.verdict, "unproved")
            yield f"{label}{f' ({step.location})' if step.location else ''} is {state}: {step.show}"
            repeated = f"fails   {excerpt(step.show, _MAX_LINE)}"
            yield from (f"    {line}" for line in evidence(step) if line != repeated)


def describe(
    result: Result, *, verbose: bool = False, explain: bool = False, colour: bool = False, width: int = 0
) -> list[str]:
    """A line for the claim, and its statement and evidence unless it is simply proved."""
    verdict = f"{result.verdict:9}"
    if colour:
        verdict = f"\x1b[{_COLOURS[result.verdict]}m{verdict}\x1b[0m"
    line = f"{verdict} {printable(result.name):{width}}  {result.trust or '':11} {result.seconds:6.2f} s"
    if result.expect != "proved":
        line += "  as expected" if result.as_expected else f"  expected {result.expect}"
    if result.caveat:
        line += f"  but {result.caveat}"
    if result.cut_short:
        line += CUT_SHORT
    details = [f"assumes {assumption}" for assumption in result.assumes]
    if verbose or explain or result.verdict != "proved" or not result.as_expected:
        place = ", ".join(str(part) for part in (result.location, result.source, result.origin) if part)
        details = [*([f"in      {place}"] if place else []), *_details(result), *details]
    else:
        details += [f"note    {remark}" for remark in result.remarks if not is_routine(remark)]
    if verbose and result.theories:
        details.append(f"uses    {', '.join(result.theories)}")
    if explain and (proof := result.explain()):
        details += ["proof", *(excerpt(line, 4 * _MAX_LINE) for line in proof)]
    return [line, *(f"    {printable(detail)}" for detail in details)]


def findings(result: Result) -> list[str]:
    """As `file:line: message`, which editors link."""
    return [printable(f"{place}: {message}") for place, message in result.findings() if place.line]


def summary(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    line = ", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(VERDICTS) if counts[verdict])
    surprises = sum(not result.as_expected for result in results)
    return (line or "nothing checked") + (f"; {surprises} not as expected" if surprises else "")


def as_json(results: Sequence[Result], *, explain: bool = False) -> str:
    claims = [result.to_json() | ({"explanation": result.explain()} if explain else {}) for result in results]
    return json.dumps({"claims": claims}, indent=1)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Progress:
    """One line that is rewritten in place. It writes nothing to a pipe."""

    def __init__(self, stream: TextIO, total: int) -> None:
        self._stream, self._total = stream, total

    def show(self, done: int, running: Sequence[str]) -> None:
        line = printable(f"[{done}/{self._total}] {', '.join(running)}")
        self._write(line[: shutil.get_terminal_size().columns - 1])

    def clear(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if is_terminal(self._stream):
            print(f"\r\x1b[K{line}", end="", file=self._stream, flush=True)
