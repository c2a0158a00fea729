"""Goals that come down to one about a single outcome, or to one that is linear in means."""

from ...kernel.axioms import dot, size
from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.terms import FALSE, Term, abstract, equal, make
from ..analysis.pieces import renamed
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, certainly, conclude, congruence
from ..engine.equations import Definition, refold, solutions, unfold
from ..engine.linear import linear
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.search import QUICK
from ..engine.shapes import atoms, comparison, mentions, occurrences, root_degree
from ..logic.outcomes import as_function, is_random, is_single_step, outside, pointwise, surely
from ..sums.polynomials import eliminating
from .citing import by_row
from .integrability import linearised
from .integration import as_one_mean, mean_behind
from .means import PLAIN, mean_in
from .multipliers import by_multipliers
from .plain import PlainClaim
from .reading import is_outside, outer_means
from .slopes import gradient, square_root
from .stated import bound_from


def _is_constrained_at_outcome(context: Context, goal: Term) -> bool:
    if not is_outside(context, goal) or not context.facts("almost_surely"):
        return False
    facts = (fact for atom in atoms(goal) for fact in pointwise(context).by_atom.get(atom, ()))
    return goal is FALSE or any(is_random(fact.conclusion) for fact in facts)


def evidently_at_some_outcome(context: Context, goal: Term) -> Theorem | None:
    """What is not random holds if it does almost surely, as a <= b follows from a <= X <= b."""
    return surely(context, goal, QUICK) if _is_constrained_at_outcome(context, goal) else None


def _with_named_means(context: Context, term: Term) -> tuple[Term, Theorem]:
    """The term with `E(X)` for each variable outside the means that is given to equal it, and that it is the same."""
    current, same = term, TRIVIAL
    for fact in context.facts("eq"):
        for name, value in solutions(fact.conclusion):
            if name.op == "variable" and value.op == "expectation" and name in atoms(current):
                hole = fresh("z", name.sort)
                body = abstract(hole, equal(term, renamed(current, {name: hole})))
                same = conclude(body(value), axiom("substitution", name, value, body), fact, same)
                current = normal(renamed(current, {name: value}))
    return current, same


def _bounds_a_mean(context: Context, term: Term) -> bool:
    """Whether the term mentions a variable that a given's bound on a mean does."""
    givens = (fact.conclusion for fact in context.facts("le") if outer_means(fact.conclusion))
    return any(not term.free.isdisjoint(atoms(given)) for given in givens)


def _power_of_mean_size(context: Context, power: Term) -> list[tuple[Term, list[Theorem]]]:
    """For a power of the size of a mean: that power of the mean size, which is no smaller."""
    base, exponent = power.args
    inside = _with_named_means(context, base.args[0])[0]
    if not any(map(mean_behind, atoms(inside))) or not (whole := as_one_mean(context, PLAIN, inside)):
        return []
    mean_size = PLAIN.of(size(whole.term))
    larger, jensen = normal(mean_size**exponent), context.prove(base <= mean_size, 0)
    order = jensen and PlainClaim(context, power <= larger, jensen).proof(0)
    return [(larger, [order])] if order else []


def _stand_ins(context: Context, atom: Term, helps: bool) -> list[tuple[Term, list[Theorem]]]:
    """Simpler terms, each of which must do in place of the atom, with the reasons; `helps` if larger is better."""
    if atom.op == "pow" and atom.args[0].op in ("abs", "norm") and not helps:
        return _power_of_mean_size(context, atom)
    if atom.op not in (("exp", "min") if helps else ("abs", "norm", "log", "max")):
        return []
    if atom.op in ("min", "max"):
        return [(side, []) for side in atom.args if outer_means(atom)]
    inside, same = _with_named_means(context, atom.args[0])
    if not any(map(mean_behind, atoms(inside))) and not (atom.op == "exp" and _bounds_a_mean(context, inside)):
        return []
    if atom.op != "norm":
        x = atom.args[0]
        return [(value, []) for value in {"exp": [1 + x], "log": [x - 1], "abs": [x, -x]}[atom.op]]
    if not (whole := as_one_mean(context, PLAIN, inside)):
        return []
    mean, mean_size = PLAIN.of(whole.term), PLAIN.of(size(whole.term))
    jensen = conclude(size(mean) <= mean_size, Lemma("norm_of_mean").at(as_function(whole.term)), whole.finite)
    equations = congruence(size, mean, inside, whole.equation), congruence(size, atom.args[0], inside, same)
    return [(mean_size, [combine(atom <= mean_size, jensen, *equations)])]


def by_linear_stand_in(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Replace a size, an exponential or a logarithm of means by a bound that is linear in means."""
    kind, p = comparison(goal) or ("", {})
    if kind != "le" or is_random(goal) or not occurrences(goal, "expectation"):
        return None
    for monomial, coefficient in p.items():
        for atom, _ in monomial:
            facts = []
            is_bold = atom.op in ("exp", "log") and is_single_step(context, goal)  # and often leaves a false goal
            prove = by_multipliers if is_bold else Context.prove
            for value, reasons in _stand_ins(context, atom, coefficient > 0):
                if not (proof := prove(context, normal(renamed(goal, {atom: value})), effort)):
                    break
                facts += [proof, *reasons]
            else:
                if facts and (proof := linear(goal, facts) or context.extend(*facts).prove(goal, effort)):
                    return proof
    return None


def by_square_roots(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A bound on a squared bias, `norm(E(X) - m)**2 <= c**2`, from the one on the bias."""
    if goal.op != "le" or is_random(goal):
        return None
    if not is_single_step(context, goal):
        return _by_second_moment(context, goal, effort)
    gap = goal.args[1]
    for mean in outer_means(gap):
        if not (weight := expand(gap).get(next(iter(expand(dot(mean, mean)))))) or weight > 0:
            continue
        bias = normal(gradient(gap, mean) / (2 * weight))
        root = square_root(dot(bias, bias) - gap / weight)
        if root is not None and (proof := context.prove(size(bias) <= root, effort)):
            return combine(goal, [proof, proof], [proof, certainly(context.quick(size(bias) >= 0))])
    return None


def _by_second_moment(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The mean size of a sum."""
    for mean in outer_means(goal):
        term, bound = mean_in(mean)[1], bound_from(goal.args[1], mean)
        if term.op in ("abs", "norm") and mentions(term, "sum") and bound is not None:
            proof = by_row(context, "mean_below_root", term, bound, effort=effort)
            return proof and combine(goal, proof)
    return None


def with_means_inside_sums(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Write each mean of a sum as a sum of means, for the techniques on sums."""
    known = []
    for atom in occurrences(goal, "expectation") if comparison(goal) else ():
        term = mean_in(atom)[1]
        whole = linearised(outside(context), PLAIN, term) if any(part.op == "sum" for part in atoms(term)) else None
        if whole and whole.value is not atom:
            known.append(Definition(atom, whole.value, whole.equation))
    proof = context.prove(unfold(goal, known), effort) if known else None
    return proof and refold(goal, known, proof)


def by_concavity(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Bound the mean of a root or a logarithm of a sum by that of the sum of means, and go on from there."""
    for mean in outer_means(goal) if goal.op in ("le", "lt") and not is_random(goal) else ():
        term = mean_in(mean)[1]
        is_concave = (term.op == "log" or root_degree(term)) and occurrences(term, "sum")
        if is_concave and (inside := linearised(outside(context), PLAIN, term.args[0])):
            jensen = normal(mean <= make(term.op, inside.value, *term.args[1:]))
            reduction = eliminating(context, goal, jensen, mean) if jensen is not goal else None
            rest = reduction and context.prove(reduction.goal, effort)
            if reduction and rest and (known := context.prove(jensen, max(effort, 1))):
                return reduction.back(rest, known)
    return None
