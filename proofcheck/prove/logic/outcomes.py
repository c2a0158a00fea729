"""Reasoning at one outcome, at which all that holds almost surely is assumed to hold."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import FOLDS, INT, OUTCOME
from ...kernel.terms import Term, abstract, all_of, bind, implies, make, ordered, subterms, variable
from ..engine.context import Context
from ..engine.derive import axiom, conclude, under
from ..engine.scope import fresh, memoised
from ..engine.shapes import is_universal, occurrences
from ..engine.spelled_out import is_about_all
from .connectives import unpacked

W = variable("w#", OUTCOME)  # random terms are handled at this outcome


def is_random(term: Term) -> bool:
    return W in term.free


def as_function(term: Term) -> Term:
    return abstract(W, term)


@memoised(20_000)
def sure(formula: Term) -> Term:
    """That a formula about `W` holds almost surely."""
    return normal(bind("almost_surely", W, formula))


@memoised(20_000)
def opened(formula: Term) -> Term | None:
    """The formula about `W` that holds almost surely just when this one holds, if there is one."""
    if formula.op == "almost_surely":
        return normal(formula.args[0](W))
    if is_universal(formula, INT):
        index = fresh("t", INT)
        body = opened(normal(formula.args[0](index)))
        return None if body is None else normal(bind("forall", index, body))
    if formula.op in ("and", "or"):
        each = [opened(part) for part in formula.args]
        random = sum(part is not None for part in each)
        if random == 1 or (random and formula.op == "and"):
            parts = (old if new is None else new for old, new in zip(formula.args, each, strict=True))
            return normal(make(formula.op, *parts))
    return None


def _mentions_outcome(theorem: Theorem) -> bool:
    return any(map(is_random, (theorem.conclusion, *theorem.hypotheses)))


def outside(context: Context) -> Context:
    """The context without anything that was assumed of the outcome, which must never be integrated."""

    def compute() -> Context:
        if context.parent is None or not any(map(is_random, context.hypotheses)):
            return context
        return outside(context.parent).extend(*(fact for fact in context.added if not _mentions_outcome(fact)))

    return context.remember("outside", compute)


def pointwise(context: Context) -> Context:
    """The context at the outcome `W`. Pass what is proved there to `almost_surely`."""
    outer = outside(context)

    def compute() -> Context:
        # It grows in step with the outer context, so that what is remembered of an ancestor is found again.
        before = pointwise(outer.parent) if outer.parent else None
        facts = outer.facts("almost_surely", "forall", "or")
        formulas = {fact.conclusion: formula for fact in facts if (formula := opened(fact.conclusion)) is not None}
        if not formulas and before is outer.parent:
            return outer
        new = [assume(formula) for formula in formulas.values() if not before or formula not in before.known]
        inner = Context(outer.search, before, [*outer.added, *new])
        inner.hide([fact for fact in inner.facts("forall", "or") if opened(fact.conclusion) is not None])
        inner.remember("outside", lambda: outer)
        return inner

    return outer.remember("pointwise", compute)


def at_outcome(theorem: Theorem) -> Theorem:
    """What the theorem says almost surely, as an assumption about `W` for `integrated` to remove."""
    formula = opened(theorem.conclusion)
    return theorem if formula is None else assume(formula)


def integrated(theorem: Theorem, *sources: Theorem) -> Theorem:
    """That a conclusion holds almost surely, as the sources say this of all that the theorem assumes about `W`."""
    assumed = [hypothesis for hypothesis in ordered(theorem.hypotheses) if is_random(hypothesis)]
    if not assumed and not is_random(theorem.conclusion):
        return theorem
    premise, conclusion = all_of(*assumed), theorem.conclusion
    everywhere = generalise(conclude(implies(premise, conclusion), under(theorem, *assumed)), W)
    rule = axiom("sure_consequence", as_function(premise), as_function(conclusion))
    return conclude(sure(conclusion), rule, everywhere, *sources)


def almost_surely(context: Context, theorem: Theorem) -> Theorem:
    """That the conclusion of a theorem from `pointwise(context)` holds almost surely."""
    known = outside(context).known
    return integrated(theorem, *(known[sure(formula)] for formula in ordered(theorem.hypotheses) if is_random(formula)))


def surely(context: Context, formula: Term, effort: int) -> Theorem | None:
    """Prove that a formula about `W` holds almost surely, outcome by outcome. A negative effort asks `quick`."""
    if known := context.lookup(sure(normal(formula))):
        return known
    inner = pointwise(context)
    proof = inner.quick(formula) if effort < 0 else unpacked(inner, lambda named: named.prove(formula, effort))
    return almost_surely(context, proof) if proof else None


def is_single_step(context: Context, goal: Term) -> bool:
    """Whether the goal is about plain means of a few variables, and not about a process."""
    is_indexed = not all(is_about_all(fact.conclusion) for fact in context.facts("forall"))
    if W in goal.free or is_indexed or not occurrences(goal, "expectation"):
        return False
    formulas = (goal, *(fact.conclusion for fact in context.facts("almost_surely")))
    return not any(part.op in ("conditional", "uniform", *FOLDS) for part in subterms(*formulas))
