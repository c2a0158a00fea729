"""Derived rules: short, fixed combinations of the kernel's."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ...kernel import rules
from ...kernel.errors import KernelError
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, deduce, discharge, generalise, instantiate
from ...kernel.sorts import fits
from ...kernel.terms import FALSE, ONE, TRUE, Operand, Term, abstract, equal, number, ordered, substitute
from . import budget
from .scope import fresh, memoised
from .shapes import relation

TRIVIAL = deduce(TRUE, [])


def certainly(theorem: Theorem | None) -> Theorem:
    """A step that is known to succeed."""
    if theorem is None:
        raise KernelError("a step in a derived rule was not found")
    return theorem


def as_terms(operands: Iterable[Operand]) -> list[Term]:
    return [operand if isinstance(operand, Term) else number(operand) for operand in operands]


def axiom(name: str, *operands: Operand) -> Theorem:
    budget.charge(70)
    return rules.axiom(name, *as_terms(operands))


def conclude(formula: Term, *premises: Theorem) -> Theorem:
    """`formula`, by propositional logic."""
    budget.charge(13)
    formula = normal(formula)
    return next((premise for premise in premises if premise.conclusion is formula), None) or deduce(formula, premises)


def by_contradiction(goal: Term, absurdity: Theorem) -> Theorem:
    """`goal`, from a proof of False (or of the goal) that assumes its negation."""
    return deduce(goal, [discharge(absurdity, negate(normal(goal)))])


def by_cases(goal: Term, branches: Iterable[tuple[Term, Theorem]], *exhaustive: Theorem) -> Theorem:
    """`goal`, from a proof of it (or of False) in each case. The cases are exhaustive by logic or by the theorems."""
    return deduce(goal, [*(discharge(theorem, case) for case, theorem in branches), *exhaustive])


def under(theorem: Theorem, *assumptions: Term) -> Theorem:
    """Discharge the assumptions, which become premises of the conclusion."""
    for assumption in reversed(assumptions):
        theorem = discharge(theorem, assumption)
    return theorem


def at(theorem: Theorem, *values: Operand) -> Theorem:
    return instantiate(theorem, *as_terms(values))


def for_all(theorem: Theorem, *names: Term) -> Theorem:
    for name in reversed(names):
        theorem = generalise(theorem, name)
    return theorem


def _around(formula: Term, atom: Term) -> Term:
    """The formula as a function of what stands in the places of the atom."""
    hole = fresh("z", atom.sort)
    return abstract(hole, substitute(formula, {atom: hole}))


def replace(theorem: Theorem, old: Term, new: Term, equation: Theorem) -> Theorem:
    """Put `new` for every occurrence of the atom `old`, under binders too. `equation` says that they are equal."""
    context = _around(theorem.conclusion, old)
    return deduce(context(new), [axiom("substitution", old, new, context), equation, theorem])


def transported(goal: Term, atom: Term, value: Term, equation: Theorem, proof: Theorem) -> Theorem:
    """The goal, from a proof of it with `value` for `atom`, which are equal."""
    return deduce(goal, [axiom("substitution", value, atom, _around(normal(goal), atom)), equation, proof])


def congruence(context: Callable[[Term], Term], old: Term, new: Term, equation: Theorem) -> Theorem:
    """context(old) == context(new), from old == new."""
    hole = fresh("z", old.sort if fits(new.sort, old.sort) else new.sort)
    same = abstract(hole, equal(context(old), context(hole)))
    return deduce(same(new), [axiom("substitution", old, new, same), equation])


def with_witness(goal: Term, witness: Term, proof: Theorem) -> Theorem:
    """An existential goal, from a proof of its body at the witness."""
    none = instantiate(assume(negate(goal)), witness)
    return by_contradiction(goal, deduce(FALSE, [none, proof]))


def without_witness(existence: Theorem, name: Term, proof: Theorem) -> Theorem:
    """Remove from `proof` the assumption that the new variable `name` is a witness for `existence`."""
    goal, witnessed = proof.conclusion, normal(existence.conclusion.args[0](name))
    if witnessed not in proof.hypotheses:
        return proof
    none = generalise(deduce(negate(witnessed), [discharge(proof, witnessed), assume(negate(goal))]), name)
    return by_contradiction(goal, deduce(FALSE, [none, existence]))


Summand = tuple[Term, Term, Sequence[int]]  # weight, root of a square, positions of relations


def by_identity(
    goal: Term, relations: Sequence[Term], summands: Sequence[Summand], premises: Sequence[Theorem]
) -> Theorem:
    """`goal`, as the relations are incompatible and each is a premise or the goal's negation."""
    budget.charge(140 + 1.8 * min(sum(part.size for part in relations), 400) + 10 * len(summands))
    return deduce(goal, [rules.incompatible(relations, summands), *premises])


@memoised()
def trichotomy(term: Term) -> Theorem:
    relations = [relation("ne", term), relation("le", term), relation("le", -term)]
    return rules.incompatible(relations, [(ONE, ONE, [0]), (ONE, ONE, [1, 2])])


def antisymmetry(term: Term, nonnegative: Theorem, nonpositive: Theorem) -> Theorem:
    """term == 0, from term >= 0 and term <= 0."""
    return deduce(equal(term, 0), [trichotomy(term), nonnegative, nonpositive])


def as_instance(proof: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """That the proof's hypotheses imply its conclusion, with values for its variables. No value mentions one."""
    theorem = under(proof, *ordered(proof.hypotheses))
    for name, value in values.items():
        if name in theorem.conclusion.free:
            theorem = instantiate(generalise(theorem, name), value)
    return theorem
