"""Steps of a paper as a claim file, which is checked in turn to see that it gives the same answers."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.printing import Printer
from ..kernel.terms import Term
from ..language.claim_file import claim_at
from ..language.errors import InputError, Location
from ..language.problem import Problem
from ..pipeline.run import answers, verdict
from ..report.paper import PaperStep
from ..report.safe import printable
from .argument import Step
from .attempts import Attempts
from .checking import Settings, checked
from .declarable import Declarable, declarations
from .opening import OpenPaper
from .outcomes import at_one_outcome
from .run import Run

_EXPECTED = {"proved": "proved", "conditional": "proved", "suspect": "refuted", "dismissed": "refuted"}


@dataclass(frozen=True)
class ClaimFile:
    text: str
    notices: tuple[tuple[Location, str], ...] = ()  # on the steps that are left out, or get another answer

    def __str__(self) -> str:
        return self.text


@dataclass
class _Claim:
    step: PaperStep
    name: str
    let: dict[str, str]
    given: dict[str, str]  # each with where it is from
    show: str
    expect: str | None
    remarks: list[str] = field(default_factory=list)

    def problem(self) -> Problem:
        return claim_at(
            self.step.location, {"name": self.name, "let": self.let, "given": [*self.given], "show": self.show}
        )

    def lines(self) -> Iterator[str]:
        yield from (printable(f"# {remark}") for remark in self.remarks)
        yield "[[claim]]"
        yield f"name = {_quoted(self.name)}"
        yield f"source = {_quoted(f'{self.step.within}, {self.step.location}')}"
        yield f"let = {{ {', '.join(f'{_quoted(names)} = {_quoted(kind)}' for names, kind in self.let.items())} }}"
        if self.given:
            yield "given = ["
            yield from (f"    {_quoted(text)},  # {printable(origin)}" for text, origin in self.given.items())
            yield "]"
        yield f"show = {_quoted(self.show)}"
        yield from [f"expect = {_quoted(self.expect or '')}"] * (self.expect == "refuted")


def _quoted(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)


def _givens(paper: OpenPaper, run: Run, asked: Step, step: PaperStep) -> dict[Term, str]:
    """Those that its proof used. If it has none, all that were tried."""
    question, outcome = run.tried[asked]
    if outcome.verdict in ("proved", "conditional") or asked.link.syntax is None:
        uses = len(outcome.terms) - len(step.conventions) - len(step.needs)
        origins = [str(use.location) for use in step.uses[:uses]] + ["a convention"] * len(step.conventions)
        origins += ["needed, and not found in the paper"] * len(step.needs)
        return dict(zip(outcome.terms, origins, strict=True))
    suspects = {other for other, result in run.results.items() if result.verdict == "suspect"}
    question, offers = paper.questions.ask(asked, asked.link.syntax, suspects)
    places = [offer.fact.location for offer in offers]
    selection = Attempts(question, 0.0).selection
    return {
        **dict.fromkeys(question.given, str(step.location)),
        **{x.formula: str(places[x.source] if x.source >= 0 else step.location) for x in selection.everything},
        **dict.fromkeys(selection.conventions, "a convention"),
        **dict.fromkeys(selection.guesses, "a guess"),
    }


def _written(formulas: Sequence[Term], place: Location) -> tuple[dict[str, str], list[str]]:
    """With their `let`. Raises `InputError` unless each reads back as it was."""
    let, texts = declarations(formulas), [*map(Printer(formulas), formulas)]
    read = claim_at(place, {"name": "step", "let": let, "given": texts[1:], "show": texts[0]}).statement
    if [*map(normal, (read.show, *read.given))] != [*map(normal, formulas)]:
        raise InputError("a claim file would read it in another way")
    return let, texts


def _claim(step: PaperStep, name: str, goal: Term, given: dict[Term, str], expect: str | None) -> _Claim:
    show, *formulas = at_one_outcome([goal, *given])
    declarable, remarks = Declarable(), [f"In the paper this step is {step.verdict}."]
    remarks += [f"Its repair is {step.repair}."] * bool(step.repair)
    remarks += ["These are the facts that were tried; others may be missing."] * (expect is None)
    show, kept = declarable(show), dict[Term, str]()
    for formula, origin in zip(formulas, given.values(), strict=True):
        try:
            _written([show, stated := declarable(formula)], step.location)
            kept.setdefault(stated, origin)
        except (InputError, KernelError):
            remarks.append(f"A fact from {origin} is left out, as a claim file cannot state it.")
    let, texts = _written([show, *kept], step.location)
    given_texts = dict(zip(texts[1:], kept.values(), strict=True))
    return _Claim(step, name, let, given_texts, texts[0], expect, [*dict.fromkeys(remarks)])


def extract(paper: OpenPaper, settings: Settings) -> ClaimFile:
    found, run = checked(paper, settings)
    claims: list[_Claim] = []
    notices: list[tuple[Location, str]] = []
    names: Counter[str] = Counter()
    for step, result in zip(paper.steps(settings.only), found.steps, strict=True):
        if result.verdict == "assumed" or step not in run.tried:
            notices += [(step.location, f"it is left out, as {result.reason}")] * (result.verdict != "assumed")
            continue
        question, outcome = run.tried[step]
        title = "_".join(re.findall(r"[a-z0-9]+", step.part.title.lower())[:4]) if step.part.is_result else ""
        names[name := f"{title}_line_{step.location.line}".lstrip("_")] += 1
        name += f"_{names[name]}" * (names[name] > 1)
        expect = "proved" if outcome.verdict == "conditional" else _EXPECTED.get(result.verdict)
        try:
            claims.append(_claim(result, name, question.goal, _givens(paper, run, step, result), expect))
        except (InputError, KernelError) as error:
            notices.append(
                (step.location, f"it is left out: {error.cause if isinstance(error, InputError) else error}")
            )
    if not claims:
        causes = "".join(f"; {place}: {text}" for place, text in notices[:3])
        raise InputError(f"no step can be written out{causes or ', as all are assumed'}")
    notices += _differences([claim for claim in claims if claim.expect], settings)
    heading = printable(f"# Steps of {paper.file}, as proofcheck read them.")
    return ClaimFile("\n\n".join([heading, *("\n".join(claim.lines()) for claim in claims)]) + "\n", tuple(notices))


def _differences(claims: list[_Claim], settings: Settings) -> Iterator[tuple[Location, str]]:
    problems = {claim.problem(): claim for claim in claims}
    run = answers([*problems], verdict, timeout=settings.timeout, jobs=settings.jobs, cache=settings.cache)
    with closing(run):
        results = dict(run) if problems else {}
    for problem, claim in problems.items():
        if (found := results[problem].verdict) != claim.expect:
            claim.remarks.append(f"As a claim it is {found}.")
            yield claim.step.location, f"as a claim it is {found}, and in the paper {claim.step.verdict}"
