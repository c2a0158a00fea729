"""What the comments to proofcheck say: the kinds of symbols, hypotheses that stand in words, and dismissed alarms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ..language.document.outline import Inline, Item, Outline, Word
from ..language.document.pieces import Comment
from ..language.errors import Errors, InputError, Location, excerpt, suggestion
from ..language.syntax import TRUE, Syntax, form
from ..report.paper import PaperStep, Use
from .argument import Part, Step
from .formulas import Formulas
from .hypotheses import Hypothesis, add_hypothesis
from .kinds import MATRIX, NUMBER, VECTOR, Key, key, occurrences, symbols
from .parts import is_restated
from .passages import Paper
from .places import Places
from .questions import Questions
from .sentences import Sentence
from .walk import read_argument

if TYPE_CHECKING:
    from .run import Run  # which loads the searches

ALARMS = ("suspect", "conditional")

_KINDS = {
    word: kind
    for kind, words in {
        NUMBER: "number numbers scalar scalars",
        "integer": "integer integers",
        VECTOR: "vector vectors",
        MATRIX: "matrix matrices",
        "function": "function functions",
    }.items()
    for word in words.split()
}
_CHANCES = {"random": True} | dict.fromkeys(("not random", "non - random", "deterministic", "fixed"), False)
_DECLARATION = re.compile(
    rf"\$\d+(?: (?:,|and|, and) \$\d+)* (?:is|are)(?: an?)?(?: (?P<chance>{'|'.join(_CHANCES)}))?"
    rf"(?: (?:variables?|(?P<kind>{'|'.join(_KINDS)})))?(?: \.)?"
)
_FORMS = "`assume $a > 0$`, `dismiss REASON`, `$A$ is a matrix` or `$g_t$ is not random`"


@dataclass(frozen=True)
class _Declaration:
    comment: Comment
    subject: Inline
    kind: str | None
    is_random: bool | None
    is_applied: bool  # as it is written: H(x), and not H


def _declarations(comment: Comment, items: Sequence[Item], formulas: Formulas) -> Iterator[_Declaration]:
    sentence = Sentence(list(items))
    if not items or not isinstance(items[0], Inline):
        first = items[0].text if items and isinstance(items[0], Word) else ""
        fix = suggestion(first, ("assume", "dismiss")) or f"; write {_FORMS}"
        raise InputError(f"this comment is not understood{fix}")
    if not (found := _DECLARATION.fullmatch(sentence.text)) or not (found["chance"] or found["kind"]):
        words = (
            x.text for x in items if isinstance(x, Word) and len(x.text) > 3 and x.text not in (*_KINDS, *_CHANCES)
        )
        fix = next(filter(None, (suggestion(word, (*_KINDS, *_CHANCES)) for word in words)), "")
        fix = fix or "; anything else is a hypothesis, and starts with `assume`"
        raise InputError(f"a symbol is a number, an integer, a vector, a matrix, a function, random or not random{fix}")
    for subject in sentence.inlines(sentence.text):
        tree = None if subject.fault else formulas.tree(subject.latex)
        pieces = tree.pieces("term") if tree else []
        if not pieces or pieces[0].kind not in ("NAME", "WORD") or not all(x.is_a("group", "(") for x in pieces[1:]):
            raise InputError(f"`${excerpt(subject.latex)}$` is not one symbol")
        head, *brackets = pieces
        kind = _KINDS.get(found["kind"])
        if brackets or kind in ("function", NUMBER, "integer", MATRIX):
            formulas.lexicon.declare(head, is_applied=bool(brackets) or kind == "function")
        alone = replace(subject, latex=re.sub(r"(?:\\left)?\((?:[^{}]|\{[^{}]*\})*$", "", subject.latex))
        yield _Declaration(comment, alone if brackets else subject, kind, _CHANCES.get(found["chance"]), bool(brackets))


def _is_hypothesis(items: Sequence[Item]) -> bool:
    return bool(items) and isinstance(items[0], Word) and items[0].text.lower() == "assume"


class Corrections:
    """A paper as it is read under its comments. Raises `InputError` with all that are mistyped."""

    def __init__(self, outline: Outline) -> None:
        errors, formulas = Errors(), Formulas(outline.items)
        declarations: list[_Declaration] = []
        for comment, items in outline.comments.items():
            with errors.noting(comment):
                is_declaration = not comment.is_dismissal and not _is_hypothesis(items)
                declarations += _declarations(comment, items, formulas) if is_declaration else ()
        self.paper: Paper = read_argument(outline, formulas)
        self._places = Places(outline, self.paper.argument.steps)
        self.hypotheses: dict[Location, Hypothesis] = {}
        self.declared: dict[tuple[Key, Part | None, str], Use] = {}  # by symbol, scope and what is said of it
        self._dismissals: dict[Use, list[Step]] = {}
        for comment, items in outline.comments.items():
            with errors.noting(comment):
                if comment.is_dismissal:
                    self._dismiss(comment)
                elif _is_hypothesis(items):
                    self._assume(comment, items[1:])
        for declaration in declarations:
            with errors.noting(declaration.comment):
                self._declare(declaration)
        errors.raise_all()

    @cached_property
    def _symbols(self) -> dict[Key | None, Syntax]:
        """Each with one of its occurrences."""
        formulas = (formula for part in self.paper.argument.parts for formula in part.formulas)
        return {key(node): node for formula in formulas for node in occurrences(formula)}

    def _no_symbol(self, latex: str, name: str) -> InputError:
        others = sorted({spelled(symbol) for symbol in self._symbols if symbol and symbol[0].isidentifier()})
        close = next((f"; it has `{x}`" for x in others if x.startswith((f"{name}[", f"{name}("))), "")
        return InputError(f"the paper has no symbol {latex}{close or suggestion(name, others)}")

    def _assume(self, comment: Comment, items: Sequence[Item]) -> None:
        known = self._symbols  # before the comment adds its own
        self.hypotheses[comment] = found = add_hypothesis(self.paper, self._places, comment, items)
        for fact in found.facts:
            is_index = self.paper.formulas.lexicon.index_letters.__contains__
            own = sorted(symbol for symbol in fact.symbols if symbol[1] or not is_index(symbol[0]))
            if own and known.keys().isdisjoint(own):
                raise self._no_symbol(f"`{spelled(own[0])}`", own[0][0])

    def _dismiss(self, comment: Comment) -> None:
        if not (reason := comment.text[len("dismiss") :].strip(" :,-")):
            raise InputError("give the reason, as in `dismiss the cross term has mean zero`")
        if comment.about is None:
            raise InputError("say which step, as in `main.tex:30: dismiss REASON`")
        self._dismissals[Use(comment, reason)] = self._places.row(comment, comment.about)

    def _declare(self, said: _Declaration) -> None:
        names = self.paper.formulas.names(said.subject)
        if len(names) != 1:
            raise InputError(f"`${excerpt(said.subject.latex)}$` is not one symbol")
        alike = [x for x in self._symbols if x and x[0] == names[0].text and (x[2] or not said.is_applied)]
        if not (meant := [x for x in alike if x[1] == len(names[0].args)] or alike):
            raise self._no_symbol(f"`${excerpt(said.subject.latex)}$`", names[0].text)
        about, argument = said.comment.about, self.paper.argument
        block = self._places.block(about, ("result", "proof")) if about else None
        local = [*dict.fromkeys(step.part for step in self._places.steps_in(block))] if block else []
        local += [part for part in argument.parts if block and part.location == block.location and part not in local]
        for symbol in meant:
            if said.is_random is not None:
                argument.is_random[symbol] = said.is_random
                words = f"{spelled(symbol)} is {'' if said.is_random else 'not '}random"
                self.declared[symbol, None, "chance"] = Use(said.comment, words)
            if said.kind:
                words = f"{spelled(symbol)} is {'an' if said.kind == 'integer' else 'a'} {said.kind}"
                places: Sequence[Part | None] = local or (None,)
                self.declared |= {(symbol, part, "kind"): Use(said.comment, words) for part in places}
            for part in local or argument.parts if said.kind not in (None, "function") else ():
                if local or (symbol, part, "kind") not in self.declared:
                    part.kinds[symbol] = NUMBER if said.kind == "integer" else str(said.kind)
                    if said.kind == "integer":
                        part.formulas.append(form("member", self._symbols[symbol], TRUE, text="int"))

    def said_of(self, symbol: Key, part: Part) -> list[Use]:
        kind = self.declared.get((symbol, part, "kind")) or self.declared.get((symbol, None, "kind"))
        return [use for use in (kind, self.declared.get((symbol, None, "chance"))) if use]

    def amended(self, step: Step, run: Run) -> PaperStep:
        """Its result, with what the comments have to do with it."""
        result = replace(run.results[step], latex=step.latex)
        if result.verdict in ("proved", "conditional") and step.link.syntax and (self.hypotheses or self.declared):
            question, outcome = run.tried[step]
            for use, term in zip(result.uses, outcome.terms, strict=False):
                if use.is_comment and is_restated(question.goal, term):
                    reason = f"the comment at {use.location} assumes this very step"
                    return PaperStep(
                        step.location, "assumed", result.show, result.within, reason, uses=(use,), latex=step.latex
                    )
            present = symbols(step.link.syntax).union(*(offer.fact.symbols for offer in run.used[step]))
            said = dict.fromkeys(use for symbol in sorted(present) for use in self.said_of(symbol, step.part))
            result = replace(result, uses=(*result.uses, *said))
        dismissal = next((use for use, steps in self._dismissals.items() if step in steps), None)
        is_dismissed = dismissal and result.verdict in ALARMS
        return replace(result, verdict="dismissed", dismissal=dismissal) if is_dismissed else result

    def notices(self, questions: Questions, results: dict[Step, PaperStep]) -> Iterator[tuple[Location, str]]:
        """On the comments that do nothing."""
        for comment, hypothesis in self.hypotheses.items():
            firsts = {step.part: step for step in reversed(hypothesis.steps)}.values()
            if not firsts:
                yield comment, f"this comment has no effect, as no step is in {hypothesis.scope}"
            elif not all(any(questions.as_premise(step, fact) for step in firsts) for fact in hypothesis.facts):
                yield comment, "this hypothesis is not used, as it does not suit the kinds of its symbols or the norm"
        for use, steps in self._dismissals.items():
            if all(step in results and results[step].verdict != "dismissed" for step in steps):
                yield use.location, f"this comment dismisses nothing, as its line has no {'alarm' if steps else 'step'}"


def spelled(symbol: Key) -> str:
    """As x[.] or f(.)."""
    name, indices, is_applied = symbol
    return name + f"[{', '.join('.' * indices)}]" * bool(indices) + "(.)" * is_applied
