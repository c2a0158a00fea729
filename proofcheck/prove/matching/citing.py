"""Use a cited lemma: choose values for its variables, and prove its hypotheses at them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT
from ...kernel.statement import Statement
from ...kernel.terms import OMEGA, TRUE, Term, ordered, substitute, variable
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import at, conclude, for_all, under
from ..engine.instances import resolve
from ..engine.rows import Row
from ..engine.scope import fresh, memoised
from ..engine.shapes import atoms, bound_sort, comparison, operations, parts
from ..logic.connectives import name_witnesses
from ..logic.outcomes import W, almost_surely, is_random, pointwise
from .hints import Citation
from .matcher import apart_from, closest, realignment, solutions_of

MATCHING_SECONDS = 1.0
EXACT_SECONDS = 0.01


def at_outcome(term: Term) -> Term:
    """A term of a claim, at the outcome that the search uses."""
    return substitute(term, {OMEGA: W})


def _conjuncts(formulas: Iterable[Term]) -> list[Term]:
    return [part for formula in formulas for part in parts("and", normal(formula)) if part is not TRUE]


@memoised(1_000)
def _row(statement: Statement) -> Row:
    """A claim as a row. Its triggers are the largest atoms of its conclusion, as many as determine its variables."""
    show, missing, triggers = normal(at_outcome(statement.show)), set(statement.variables), []
    for atom in sorted((atom for atom in atoms(show) if operations(atom)), key=lambda atom: -atom.size):
        if missing & atom.free:
            triggers.append(atom)
            missing -= atom.free
    fields = tuple(statement.variables), tuple(_conjuncts(statement.hypotheses)), normal(statement.goal)
    return Row(*fields, () if missing else tuple(triggers), assume(statement.closure))


def as_rows(citations: Iterable[Citation]) -> list[Row]:
    """The claims that are cited without values, which may then serve at several places of a goal."""
    return [_row(citation.statement) for citation in citations if not citation.values]


def _found_values(
    context: Context, statement: Statement, values: Mapping[Term, Term], own: set[Term], show: Term
) -> Mapping[Term, Term]:
    """Values for the variables that the citing claim does not share, by matching. Indices are matched later."""
    missing = frozenset(
        name for name in statement.variables if name not in own and name not in values and name.sort != INT
    )
    if not missing:
        return {}
    patterns = [normal(substitute(at_outcome(formula), values)) for formula in (statement.show, *statement.given)]
    targets = [normal(at_outcome(show)), *reversed(pointwise(context).known)]
    return budget.within(MATCHING_SECONDS, lambda: closest(patterns, targets, missing)) or {}


def witness_names(show: Term, own: set[Term]) -> tuple[list[Term], Term]:
    """The author's names for what a statement says exists, as far as they are free to use, and what is said of them."""
    names = []
    while show.op == "exists" and (name := variable(*show.args[0].value)) not in own:
        names.append(name)
        show = show.args[0](name)
    return names, show


def _without_guards(context: Context, theorem: Theorem) -> Theorem | None:
    """Strike out the guards that are evident, also under quantifiers."""
    if theorem.conclusion.op != "forall":
        return resolve(context, theorem)
    name = fresh("t", bound_sort(theorem.conclusion))
    body = _without_guards(context, at(theorem, name))
    return for_all(body, name) if body else None


def _as_the_goal(citation: Citation, show: Term) -> Citation | None:
    """The citation with the values at which its conclusion is the goal, whatever the names that the two share."""
    if (show.op == "exists") != (citation.statement.show.op == "exists"):  # as in a theorem that cites many lemmas
        return None
    given = {name: at_outcome(value) for name, value in citation.values}
    names, [pattern] = apart_from(set(citation.statement.variables) - given.keys(), citation.statement.show)
    found = solutions_of(substitute(at_outcome(pattern), given), at_outcome(show), frozenset(names.values()), {})
    values = budget.within(EXACT_SECONDS, partial(next, found, None)) or {}
    others = [(name, values[names[name]]) for name in ordered(set(names)) if names[name] in values]
    return replace(citation, values=(*citation.values, *others)) if any(a is not b for a, b in others) else None


def cite(context: Context, citation: Citation, own: set[Term], show: Term, effort: int) -> list[Theorem]:
    """The lemma's conclusion, or nothing if a hypothesis is not proved. `own` are the citing claim's variables."""
    exact = context.remember(("as the goal", citation, show), lambda: _as_the_goal(citation, show))
    found = (exact and _cite(context, exact, own, show, effort)) or _cite(context, citation, own, show, effort)
    goal = normal(at_outcome(show))
    return [*found, *(moved.theorem for fact in found for moved in realignment(fact.conclusion, goal))]


def _is_general(name: Term, statement: Statement, own: set[Term]) -> bool:
    """A variable that both claims share stands for itself. An index stays universal, with its range as a guard."""
    if name not in own:
        return True
    conditions = (hypothesis for hypothesis in _conjuncts(statement.hypotheses) if name in hypothesis.free)
    return name.sort == INT and name in statement.show.free and all(map(comparison, conditions))


def _cite(context: Context, citation: Citation, own: set[Term], show: Term, effort: int) -> list[Theorem]:
    statement = citation.statement
    values = {name: at_outcome(value) for name, value in citation.values}
    values |= _found_values(context, statement, values, own, show)
    unset = (name for name in statement.variables if name not in values)
    general = {name: fresh(*name.value) for name in unset if _is_general(name, statement, own)}
    loose = ordered({name for value in values.values() for name in value.free if name not in own} - {W})
    names, values = [*general.values(), *loose], {**values, **general}
    random = any(map(is_random, values.values()))
    hypotheses = _conjuncts(substitute(hypothesis, values) for hypothesis in _conjuncts(statement.hypotheses))
    guards = [hypothesis for hypothesis in hypotheses if not hypothesis.free.isdisjoint(names)]
    inner = pointwise(context) if random else context
    proofs = []
    for hypothesis in hypotheses:
        if not (proof := assume(hypothesis) if hypothesis in guards else inner.prove(hypothesis, effort)):
            return []
        proofs.append(proof)
    instance = _row(statement).at([values.get(name, name) for name in statement.variables])
    conclusion = conclude(substitute(statement.goal, values), instance, *proofs)
    open_ended = under(conclusion, *guards)
    shared = {new: name for name, new in general.items() if name in own and new in open_ended.conclusion.free}
    others = for_all(open_ended, *(name for name in names if name not in shared))
    theorems = [for_all(others, *shared)]
    if shared:
        theorems += filter(None, [_without_guards(inner, at(theorems[0], *shared.values()))])
    name_witnesses(context, theorems[-1].conclusion, witness_names(statement.show, own)[0])
    return [almost_surely(context, theorem) for theorem in theorems] if random else theorems
