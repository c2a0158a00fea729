"""A certificate as numbered lines that a reader can follow. Side conditions and bookkeeping are left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..kernel.certificate import Json, inferences, premises, replay_proof
from ..kernel.encoding import read_statement
from ..kernel.normal import expand, normal
from ..kernel.polynomial import as_term, atoms, constant_value, primitive
from ..kernel.printing import Printer
from ..kernel.rules import Theorem
from ..kernel.sorts import INT, REAL, VECTOR
from ..kernel.statement import holds
from ..kernel.terms import FALSE, ONE, TRUE, Term, all_of, make, times, total
from .readable import readable

_ROUTINE_AXIOMS = re.compile(
    r"substitution|inverse|if|induction|sure_.*|subfield|measurable.*|(mean|conditional)_(sum|pull_out|constant|version)"
)
_SIDE_CONDITIONS = frozenset({"measurable", "subfield", "integrable", "conditionally_integrable", "true"})


def _is_mean_of_difference(atom: Term) -> bool:
    return atom.op in ("expectation", "conditional") and len(expand(atom.args[0].args[0])) > 1


def _compared(formula: Term) -> set[Term]:
    """What the comparisons in a formula compare with zero, up to a factor."""
    if formula.op in ("and", "or", "not"):
        return set().union(*map(_compared, formula.args))
    if formula.op in ("le", "lt", "eq") and formula.args[0].sort in (INT, REAL):
        return {as_term(primitive(expand(formula.args[1] - formula.args[0]))[1])}
    return {formula}


def _is_side_condition(formula: Term) -> bool:
    """The sign of one monomial, the range of an index, or that something is measurable or has a mean."""
    if formula.op == "not":
        [denied] = formula.args
        return denied.op in _SIDE_CONDITIONS or (denied.op == "eq" and len(expand(denied.args[0])) == 1)
    if formula.op in ("and", "or"):
        return all(map(_is_side_condition, formula.args))
    if formula.op in ("forall", "almost_surely"):
        return _is_side_condition(formula.args[0].args[0])
    if formula.op in ("le", "lt", "eq"):
        p = expand(formula.args[formula.op != "eq"])
        is_index = all(base.sort == "int" and count == 1 for monomial in p for base, count in monomial)
        is_cancellation = formula.op == "eq" and any(base.op == "inv" for m in p for base, _ in m) and () in p
        is_sign = formula.op != "eq" and (len(p) == 1 or (len(p) <= 3 and all(c > 0 for c in p.values())))
        return is_index or is_cancellation or (is_sign and not any(map(_is_mean_of_difference, atoms(p))))
    return formula.op in _SIDE_CONDITIONS


def _main_part(formula: Term) -> Term:
    """What a cited claim concludes, without saying that it is defined."""
    parts = [part for part in formula.args if not _is_side_condition(part)] if formula.op == "and" else []
    return all_of(*parts) if parts else formula


@dataclass(eq=False)
class _Line:
    formula: Term
    reason: str
    sources: Sequence["_Line"] = ()
    identity: Term | None = None  # a sum of squares and of products of the sources that is identically zero
    is_rewriting: bool = False
    is_citation: bool = False  # a cited claim with its givens, which is written only once they are met


@dataclass
class _Reader:
    known: dict[Term, str]  # what the proof may assume, and what to call it
    cited: dict[Term, str]  # likewise, of other claims
    goal: Term
    denials: set[Term] = field(default_factory=set)
    lines: dict[Theorem, Sequence[_Line]] = field(default_factory=dict)  # that stand for each theorem

    def read(self, theorem: Theorem) -> list[_Line]:
        """The last line states the goal."""
        steps = inferences(theorem)
        discharged = (step.arguments for step in steps if step.rule == "discharge")
        self.denials = {hypothesis for proof, hypothesis in discharged if proof.conclusion is FALSE}
        for step in steps:
            self.lines[step] = self._lines(step, is_last=step is theorem)
        needed: dict[_Line, None] = {}

        def visit(line: _Line) -> None:
            if line not in needed:
                for source in line.sources:
                    visit(source)
                needed[line] = None

        ends = self.lines[theorem]
        if len(ends) == 1 and ends[0].formula is self.goal:
            visit(ends[0])
        else:
            visit(_Line(self.goal, "as was to be shown" if ends else "by expanding, or by signs", ends))
        return list(needed)

    def _lines(self, step: Theorem, is_last: bool) -> Sequence[_Line]:
        formula, used = step.conclusion, premises(step)
        is_kept = is_last or formula is self.goal or step.rule == "discharge"
        if formula is TRUE or (not is_kept and _is_side_condition(formula)):
            return ()
        sources = list(dict.fromkeys(line for premise in used for line in self.lines[premise]))
        match step.rule, step.arguments:
            case "assume", _ if formula in self.cited:
                return [_Line(formula, self.cited[formula], is_citation=True)]
            case "instantiate", _ if len(sources) == 1 and sources[0].is_citation:
                return [replace(sources[0], formula=formula)]
            case "assume", _:
                purpose = "suppose, for a contradiction" if formula in self.denials else "suppose"
                return [_Line(formula, self.known.get(formula, purpose))]
            case "axiom", (name, *_):
                silent = _ROUTINE_AXIOMS.fullmatch(name)
                return () if silent else [_Line(formula, f"axiom: {name.replace('_', ' ')}")]
            case "definition", (name, *_):
                return [_Line(formula, f"definition of {name}")]
            case "instantiate", (general, *_) if not general.hypotheses and not general.conclusion.free:
                is_trivial = formula.op == "or" and len(_compared(formula)) == 1
                return () if is_trivial else [_Line(formula, "standard fact")]
            case "enclosure" | "increasing" | "solver", _:
                reasons = {"enclosure": "ball arithmetic", "increasing": "sign of the derivative"}
                return [_Line(formula, reasons.get(step.rule, "on the solver's word"))]
            case "deduce", _:
                return self._deduction(formula, used, sources)
        return sources

    def _deduction(self, formula: Term, used: list[Theorem], sources: list[_Line]) -> Sequence[_Line]:
        if any(premise.rule == "axiom" and premise.arguments[0] == "induction" for premise in used):
            return [_Line(formula, "by induction", sources)]
        identity = next((premise for premise in used if premise.rule == "incompatible"), None)
        if not identity and (citations := dict.fromkeys(line.reason for line in sources if line.is_citation)):
            others = [line for line in sources if not line.is_citation]
            return [_Line(formula if formula is self.goal else _main_part(formula), " and ".join(citations), others)]
        if len(sources) == 1 and sources[0].formula.op != "or" and _compared(sources[0].formula) == _compared(formula):
            return sources
        if identity:
            return [_arithmetic(formula, identity, sources)]
        cases = [premise for premise in used if premise.rule == "discharge" and self.lines[premise]]
        if len(cases) > 1:
            return [_Line(formula, "by cases", sources)]
        if cases and cases[0].arguments[0].conclusion is FALSE:
            return [_Line(formula, "by contradiction", sources)]
        if len(sources) == 1 and not sources[0].sources and sources[0].formula.op in ("and", "or", "forall"):
            return [_Line(formula, sources[0].reason)]  # only the part that is used
        return sources


def _arithmetic(formula: Term, identity: Theorem, sources: Sequence[_Line]) -> _Line:
    relations, summands = identity.arguments
    sides = [relation.args[0] if relation.op == "not" else relation for relation in relations]
    gaps = [normal(side.args[1] - side.args[0]) for side in sides]

    def is_product(root: Term, positions: Sequence[int]) -> bool:
        inequalities = [i for i in positions if relations[i].op != "eq" and len(expand(gaps[i])) > 1]
        return constant_value(expand(root)) is None or len(inequalities) > 1

    bounds = {
        i for _, _, positions in summands for i in positions if relations[i].op != "eq" and len(expand(gaps[i])) > 1
    }
    if not any(is_product(root, positions) for _, root, positions in summands) and (
        len(bounds) <= 2 and formula is not FALSE
    ):
        earlier = (deeper for line in sources for deeper in (line.sources if line.is_rewriting else [line]))
        return _Line(formula, "rearranging", list(dict.fromkeys(earlier)), is_rewriting=True)

    def summand(weight: Term, root: Term, positions: Sequence[int]) -> Term:
        root = readable(normal(root))
        square = ONE if root is ONE else make("norm", root) ** 2 if root.sort == VECTOR else root**2
        counts = Counter(i for i in positions for _ in range(1 + (relations[i].op == "not")))
        factors = (readable(gaps[i]) ** count if count > 1 else readable(gaps[i]) for i, count in counts.items())
        return times(readable(normal(weight)), square, *factors)

    is_linear = all(
        sum(gaps[i].op != "number" for i in positions) <= 1 and constant_value(expand(root)) is not None
        for _, root, positions in summands
    )
    if is_linear:
        return _Line(formula, "adding up", sources)
    return _Line(formula, "by the identity below", sources, total(*(summand(*parts) for parts in summands)))


def _written(lines: Sequence[_Line], own: dict[Term, Term]) -> Iterator[str]:
    """`own` has the author's way of writing the givens, the steps and the goal."""
    formulas = {line: own[line.formula] if line.formula in own else readable(line.formula) for line in lines}
    show = Printer([*formulas.values(), *(line.identity for line in lines if line.identity is not None)])
    numbers: dict[_Line, int] = {}
    stated: dict[Term, int] = {}  # a formula that is derived twice is written once
    for line in lines:
        is_kept = line.formula is FALSE or line.reason.startswith("suppose") or line is lines[-1]
        if line.formula in stated and not is_kept:
            numbers[line] = stated[line.formula]
            continue
        numbers[line] = stated[line.formula] = number = 1 + max(numbers.values(), default=0)
        cited = sorted({numbers[source] for source in line.sources})
        reason = line.reason + (f", from {', '.join(f'({n})' for n in cited)}" if cited else "")
        yield f"({number}) {'a contradiction' if line.formula is FALSE else show(formulas[line])}    [{reason}]"
        if line.identity is not None:
            yield f"      {show(line.identity)} == 0, yet no term is negative and one is positive"


def explanation(certificate: Json) -> list[str]:
    """The proof of the certificate's last claim, step by step if it has steps."""
    *earlier, claim = certificate["claims"]
    statement = read_statement(claim["statement"])
    known = dict.fromkeys(map(normal, statement.hypotheses), "given")
    lemmas = (earlier[position] for position in claim["cites"])
    cited = {normal(read_statement(lemma["statement"]).closure): f"by {lemma['name']}" for lemma in lemmas}
    own = {normal(holds(given)): given for given in statement.given}
    steps = [(read_statement(step["statement"]).show, step["proof"]) for step in claim["steps"]]
    written = []
    for number, (show, proof) in enumerate([*steps, (statement.show, claim["proof"])], start=1):
        goal = normal(holds(show))
        if steps:
            written.append(f"{f'step {number}' if number <= len(steps) else 'the conclusion'}: {show}")
        own[goal] = show
        lines = _Reader(known, cited, goal).read(replay_proof(proof)[0])
        written += (f"  {line}" for line in _written(lines, own))
        known[goal] = f"step {number}"
    return written
