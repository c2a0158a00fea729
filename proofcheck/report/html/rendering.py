"""Fills the templates, which escape everything that is not marked as markup."""

from __future__ import annotations

import base64
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...kernel.errors import KernelError
from ...kernel.sorts import CALLED
from ...language.errors import excerpt
from ...language.problem import VERDICTS, Problem
from ..paper import PaperResult, PaperStep, counts
from ..reading import assumptions, remarks
from ..safe import printable
from ..terminal import evidence, summary
from .graph import diagrams, linked
from .places import groups, shortened
from .points import equations
from .typesetting import Typesetter

if TYPE_CHECKING:
    from ..result import Result, StepResult

_LABEL = 8  # the width of "given   ", "for all " and the like
_MAX_PROOF_LINE = 2400
_MAX_PLOTTED = 50  # claims on a page. A plot takes longer than most verdicts, and more room than most claims


def _labelled(line: str) -> tuple[str, str]:
    return line[:_LABEL].strip(), line[_LABEL:]


def _rows(lines: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each label with its texts. Givens share a row, and so do definitions, as most of them are short."""
    rows: list[tuple[str, list[str]]] = []
    for label, text in map(_labelled, lines):
        if rows and label == rows[-1][0] and label in ("given", "where"):
            rows[-1][1].append(text)
        else:
            rows.append((label, [text]))
    return rows


def _declarations(text: str) -> list[tuple[list[str], str]]:
    """The names of each kind in "a, b: real; f: function". Nothing, if a quoted name could hide a separator."""
    groups = [] if re.search("['\"]", text) else [group.rpartition(": ") for group in text.split("; ")]
    return [(names.split(", "), kind) for names, _, kind in groups]


def _typesetter(lines: Sequence[str], problem: Problem | None, steps: Sequence[StepResult] = ()) -> Typesetter:
    texts = [*lines, *(text for step in steps for text in (step.show, step.comparison, step.remaining) if text)]
    # Too many names do no harm: a call of one of them is set just as it is printed.
    functions = set(re.findall(r"(?m)^where +(\w+)[(\[]", "\n".join(lines)))
    functions |= set(re.findall(r"\((\w+), (?:\w*function\)|operator\)|\()", "\n".join(texts)))
    for label, text in map(_labelled, lines):
        for group in text.split("; ") if label == "for all" else ():
            functions.update(re.findall(r"\w+", group) if group.endswith(("function", "operator", ")")) else ())
    for step in problem.steps if problem else ():
        functions.update(name.value[0] for name in step.show.free if name.sort in CALLED)
    return Typesetter([printable(text) for text in texts], functions)


def _definition(text: str, typeset: Typesetter) -> Markup:
    sides = text.split(" := ")
    return Markup(" := ").join(map(typeset, sides)) if len(sides) == 2 else typeset(text)


def _kinds(lines: Sequence[str]) -> dict[str, str]:
    declared = (group for label, text in map(_labelled, lines) if label == "for all" for group in _declarations(text))
    return {name: kind for names, kind in declared for name in names}


def _texts(step: PaperStep) -> list[str]:
    return [printable(text) for text in (step.show, *(use.show for use in step.uses), *step.needs, *step.conventions)]


def _called(step: PaperStep) -> dict[str, str]:
    """A paper declares no kinds, but its functions show by their brackets."""
    return dict.fromkeys(re.findall(r"\w+(?=\()|(?<=grad\()\w+", step.show), "function")


def _lines(result: Result) -> list[tuple[str, StepResult]]:
    """The steps and the conclusion of a derivation, each with its label."""
    steps = [(f"step {number}", step) for number, step in enumerate(result.steps, 1)]
    return [*steps, ("conclusion", result.conclusion)] if result.conclusion else []


def _plot(result: Result, found: StepResult) -> dict[str, str] | None:
    if result.problem is None or found.verdict != "refuted" or not found.sides or found.counterexample is None:
        return None
    from .plot import data_address  # matplotlib is slow to load
    from .sweep import best_sweep

    problem = result.problem
    step = next((step for step, own in zip(problem.steps, result.steps, strict=True) if own is found), None)
    sweep = best_sweep(replace(problem.statement, show=(step or problem.conclusion).show), found.counterexample)
    return {"name": sweep.name, "address": data_address(sweep)} if sweep else None


def _proof(result: Result) -> list[str]:
    try:
        return [excerpt(line, _MAX_PROOF_LINE) for line in result.explain()]
    except (KernelError, RecursionError):
        return ["The proof is too large to write out."]


@cache
def _font() -> str:
    return base64.b64encode(files(__package__).joinpath("fonts/math.woff2").read_bytes()).decode()


def _text(value: Any) -> Any:
    """Control characters are made visible, since some would reorder the text around them."""
    return value if isinstance(value, Markup) else "\n".join(map(printable, str(value).split("\n")))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_text,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(call=lambda value, function: function(value), definition=_definition)
_TEMPLATES.globals.update(
    called=_called,
    counts=counts,
    declarations=_declarations,
    equations=equations,
    evidence=evidence,
    font=_font,
    kinds=_kinds,
    labelled=_labelled,
    lines_of=_lines,
    plot=_plot,
    proof=_proof,
    rows=_rows,
    shortened=shortened,
    step_typesetter=lambda step: Typesetter(_texts(step)),
    typesetter=_typesetter,
)


def page(results: Sequence[Result], *, interrupted: bool = False) -> str:
    """A whole document. That of an interrupted run says so, and leaves out what is slow to make."""
    nodes, names = linked(results), Counter(result.name for result in results)
    context: dict[str, Any] = {
        "nodes": nodes,
        "diagrams": diagrams(nodes),
        "summary": summary(results),
        "verdicts": VERDICTS,
    }
    unexpected_first = sorted(zip(results, nodes, strict=True), key=lambda pair: pair[0].as_expected)
    plotted = [node for result, node in unexpected_first if result.verdict == "refuted"][:_MAX_PLOTTED]
    context |= {"groups": groups(nodes), "names": names, "plotted": plotted, "interrupted": interrupted}
    return _TEMPLATES.get_template("claims.html").render(context)


def paper_page(papers: Sequence[PaperResult], *, interrupted: bool = False) -> str:
    """A whole document, with the results and proofs of each paper and a verdict beside each line."""
    from .manuscript import Manuscript  # which loads the converter of LaTeX

    manuscripts = [Manuscript(paper, f"p{number}") for number, paper in enumerate(papers, 1)]
    return _TEMPLATES.get_template("paper.html").render(manuscripts=manuscripts, interrupted=interrupted)


def fragment(result: Result) -> str:
    """One result with its styles, for a notebook."""
    return _TEMPLATES.get_template("result.html").render(node=linked([result])[0])


def statement_fragment(problem: Problem) -> str:
    """A claim that has not been checked, for a notebook."""
    notes = {"assumes": assumptions(problem.statement), "remarks": (*problem.remarks, *remarks(problem.statement))}
    return _TEMPLATES.get_template("statement.html").render(problem=problem, **notes)
