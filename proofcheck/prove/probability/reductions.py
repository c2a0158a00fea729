"""Goals that come down to one about a single outcome, or to one that is linear in means."""

from ...kernel.normal import negate
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import OUTCOME, VECTOR
from ...kernel.terms import FALSE, Term, implies, substitute
from ..context import Context
from ..derive import by_contradiction, conclude, congruence, lemma
from ..equations import Definition, unfold, unfold_theorem
from ..lemmas import follows
from ..search import QUICK
from ..shapes import atoms, comparison, occurrences
from .integrability import linearised
from .integration import as_one_mean, mean_behind
from .means import PLAIN, mean_in, size
from .outcomes import W, as_function, is_random, outside, pointwise, surely


def _is_constrained_at_outcome(context: Context, goal: Term) -> bool:
    if is_random(goal) or context is not outside(context) or not context.facts("almost_surely"):
        return False
    facts = (fact for atom in atoms(goal) for fact in pointwise(context).by_atom.get(atom, ()))
    return goal is FALSE or any(is_random(fact.conclusion) for fact in facts)


def evidently_at_some_outcome(context: Context, goal: Term) -> Theorem | None:
    """What is not random holds if it does almost surely, as a <= b follows from a <= X <= b."""
    return surely(context, goal, QUICK) if _is_constrained_at_outcome(context, goal) else None


def at_some_outcome(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not _is_constrained_at_outcome(context, goal) or occurrences(goal, "expectation"):
        return None
    return surely(context, goal, effort)


def _linear_stand_ins(context: Context, atom: Term, helps: bool) -> list[Term]:
    """Expressions linear in means, each of which must do in place of the atom; `helps` if a larger atom is better."""
    if atom.op not in ("abs", "norm", "exp") or not any(map(mean_behind, atoms(inside := atom.args[0]))):
        return []
    if atom.op == "exp":
        return [1 + inside] if helps else []
    if helps or atom.op == "abs":
        return [] if helps else [inside, -inside]
    linear = as_one_mean(context, PLAIN, inside)
    return [PLAIN.of(size(linear.term))] if linear else []


def by_linear_stand_in(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Replace the size or the exponential of a mean by a bound that is itself a mean, and prove what is left."""
    kind, p = comparison(goal) or ("", {})
    if kind != "le" or is_random(goal) or not occurrences(goal, "expectation"):
        return None
    for monomial, coefficient in p.items():
        for atom, _ in monomial:
            stand_ins = _linear_stand_ins(context, atom, coefficient > 0)
            proofs = [context.prove(substitute(as_term(p), {atom: value}) >= 0, effort) for value in stand_ins]
            if proofs and all(proofs):
                informed = context.extend(*filter(None, proofs), *_size_of_mean(context, atom))
                return informed.prove(goal, effort)
    return None


def with_means_inside_sums(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Write each mean of a sum as a sum of means, for the techniques on sums."""
    known = []
    for atom in occurrences(goal, "expectation") if comparison(goal) else ():
        term = mean_in(atom)[1]
        linear = linearised(outside(context), PLAIN, term) if any(part.op == "sum" for part in atoms(term)) else None
        if linear and linear.value is not atom:
            known.append(Definition(atom, linear.value, linear.equation))
    proof = context.prove(unfold(goal, known), effort) if known else None
    return proof and by_contradiction(goal, conclude(FALSE, unfold_theorem(assume(negate(goal)), known), proof))


def _size_of_mean(context: Context, atom: Term) -> list[Theorem]:
    if atom.op != "norm" or not (linear := as_one_mean(context, PLAIN, atom.args[0])):
        return []
    same = congruence(size, PLAIN.of(linear.term), linear.value, linear.equation)
    return [
        same,
        conclude(
            size(PLAIN.of(linear.term)) <= PLAIN.of(size(linear.term)), _jensen(as_function(linear.term)), linear.finite
        ),
    ]


@lemma((OUTCOME, VECTOR))
def _jensen(variable: Term) -> Theorem:
    x = variable(W)
    return follows(implies(PLAIN.finite(x), size(PLAIN.of(x)) <= PLAIN.of(size(x))), effort=2)
