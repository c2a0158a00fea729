"""Statements about all large integers whose terms are explicit, or are squeezed by explicit ones."""

from collections.abc import Iterator

from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT
from ...kernel.terms import Term
from ..engine.context import Context
from ..engine.derive import under
from ..engine.instances import candidates, instance, slots
from ..engine.monomials import grouped
from ..engine.rows import Lemma
from ..engine.shapes import (
    atoms,
    bound_sort,
    comparison,
    gap_of,
    is_index_comparison,
    literals,
    occurrences,
    parts,
)
from ..engine.splitting import each_case
from ..logic.eventually import for_all_large, late_part
from .growth import Growth
from .pieces import PIECEWISE, pieces_of, renamed
from .relaxation import leaves


def is_explicit(term: Term, t: Term) -> bool:
    """Whether it is a formula in t, with no unknown sequence or function at t."""
    return all(leaf is t or t not in leaf.free for leaf in leaves(term))


def _bounds(context: Context, goal: Term, t: Term) -> Iterator[Term]:
    """What is known, at this t, of the cells in a comparison."""
    for fact in context.facts("forall"):
        if bound_sort(fact.conclusion) == INT:
            yield from (instance(fact, value).conclusion for value in candidates(fact.conclusion, slots(goal)))
    yield from (late for fact in context.facts("exists") if (late := late_part(fact.conclusion, t)) is not None)


def _squeezes(context: Context, goal: Term, t: Term) -> Iterator[list[Term]]:
    """Explicit comparisons that give this one: what is left of it after a known bound, and that bound's guards."""
    if goal.op not in ("le", "lt"):
        return
    unknown = grouped(expand(goal.args[1]), lambda atom: not is_explicit(atom, t))
    key = next(filter(None, unknown), ())
    for formula in _bounds(context, goal, t):
        guards = [negate(part) for part in parts("or", formula) if is_index_comparison(part) and is_explicit(part, t)]
        for bound in (literal for literal in literals(formula) if literal.op in ("le", "lt", "eq")):
            gap = gap_of(bound)
            own = grouped(expand(gap), lambda atom: not is_explicit(atom, t))
            if own.keys() - {()} == unknown.keys() - {()} == {key}:
                factor = as_term(unknown[key]) / as_term(own[key])
                if bound.op == "eq" or context.quick(factor > 0):
                    rest = as_term(unknown.get((), {})) - factor * as_term(own.get((), {}))
                    yield [*guards, normal(rest > 0)]


def _needs(context: Context, claim: Term, t: Term) -> list[list[list[Term]]]:
    """For each comparison in the claim, the ways to get it from explicit ones."""
    moving = [literal for literal in literals(claim) if comparison(literal) and t in literal.free]
    needs = []
    while moving:
        literal = moving.pop()
        needs.append([[literal]] if is_explicit(literal, t) else list(_squeezes(context, literal, t)))
        if not needs[-1]:  # a bound on abs(x) may come from one on each side of x
            for atom in [atom for atom in atoms(literal) if atom.op in PIECEWISE][:1]:
                moving += [normal(renamed(literal, {atom: value})) for _, value in pieces_of(atom)]
    return needs


def _late_facts(context: Context, needs: list[list[list[Term]]], t: Term) -> list[Theorem]:
    growth, proofs = Growth(context, t), []
    for ways in needs:
        for wanted in ways:
            found = [proof for formula in wanted if (proof := growth.prove(formula))]
            if len(found) == len(wanted):
                proofs += found
                break
    used = {start: normal(t >= start) for start in growth.thresholds}
    used = {start: late for start, late in used.items() if any(late in proof.hypotheses for proof in proofs)}
    return [*map(Lemma("archimedes").at, used), *(generalise(under(proof, *used.values()), t) for proof in proofs)]


def by_growth(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op != "exists" or (claim := late_part(goal, t := context.variable("growth", INT))) is None:
        return None
    needs = _needs(context, claim, t)
    powers = [atom for ways in needs for way in ways for formula in way for atom in occurrences(formula, "pow")]
    for base in (atom.args[0] for atom in powers if t in atom.args[1].free - atom.args[0].free):
        if not context.quick(base > 0) and not context.quick(base <= 0) and context.quick(base >= 0):
            return each_case(goal, (base > 0, base <= 0), lambda case: by_growth(context.assume(case), goal, effort))
    facts = _late_facts(context, needs, t)
    return for_all_large(context, goal, facts, effort) if facts else None
