"""Lemmas with side conditions, and the small steps that their proofs are made of."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from inspect import signature

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, deduce, generalise, instantiate
from ...kernel.sorts import INT, REAL
from ...kernel.terms import FALSE, ZERO, Operand, Term, equal, make, ordered, substitute
from .. import budget, operations
from ..combination import combine
from ..context import Context
from ..derive import (
    as_terms,
    axiom,
    by_cases,
    by_contradiction,
    certainly,
    conclude,
    transported,
    under,
)
from ..operations import inverse_cancels
from ..scope import apart, fresh, memoised
from ..search import Search, Toolbox

_generalised = memoised()(generalise)


def specialised(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """The theorem with values for variables on which it assumes nothing. No value mentions one of them."""
    for name, value in values.items():
        if name in theorem.conclusion.free:
            theorem = instantiate(_generalised(theorem, name), value)
    return theorem


def as_instance(proof: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """That the proof's hypotheses imply its conclusion, with values for its variables."""
    return specialised(under(proof, *ordered(proof.hypotheses)), values)


def by_sign(context: Context, goal: Term, term: Term, prove: Callable[[Context, bool], Theorem]) -> Theorem:
    """The goal, which `prove` gives both when the term is positive (True) and when it is not."""
    cases = [(normal(term > 0), True), (normal(term <= 0), False)]
    return by_cases(goal, [(case, prove(context.assume(case), positive)) for case, positive in cases])


def at_zero(context: Context, goal: Term, name: Term, prove: Callable[[Term], Theorem]) -> Theorem:
    """The goal, where `name` is evidently zero and `prove` gives the goal with zero put in."""
    proof = prove(normal(substitute(goal, {name: ZERO})))
    return transported(goal, name, ZERO, certainly(context.quick(equal(name, 0))), proof)


def _exp_positive(_: Context, atom: Term) -> list[Theorem]:
    return [conclude(atom > 0, axiom("exp_sum", atom.args[0], 0))]


_BASICS = Toolbox(atom_facts={"inv": [operations.inverse_facts], "exp": [_exp_positive]})


class Law:
    """A lemma about numbers, proved when first used. Its parameters m and n are integers, and the others real."""

    def __init__(self, premises: Callable[..., list[Term]], proof: Callable[..., Theorem]) -> None:
        self._names = [fresh(name, INT if name in ("m", "n") else REAL) for name in signature(premises).parameters]
        self._state, self._proof = premises, proof

    @cached_property
    def _premises(self) -> list[Term]:
        return [normal(premise) for premise in self._state(*self._names)]

    @cached_property
    def _proved(self) -> tuple[Term, Theorem]:
        """The conclusion, and the theorem that the premises imply it."""
        theorem = apart(lambda: self._proof(Context(Search(_BASICS)).assume(*self._premises), *self._names), "law")
        return theorem.conclusion, under(theorem, *self._premises)

    def _put(self, formula: Term, values: Sequence[Operand]) -> Term:
        return normal(substitute(formula, dict(zip(self._names, as_terms(values), strict=True))))

    def _instantiated_premises(self, *values: Operand) -> list[Term]:
        return [self._put(premise, values) for premise in self._premises]

    def _apply(self, values: tuple[Operand, ...], premises: tuple[Theorem, ...]) -> Theorem:
        conclusion, implication = self._proved
        instance = specialised(implication, dict(zip(self._names, as_terms(values), strict=True)))
        return deduce(self._put(conclusion, values), [instance, *premises])

    # All laws share one memory, as they live as long as their modules.
    _premises_at = memoised(20_000)(_instantiated_premises)
    _applied = memoised(20_000)(_apply)

    def __call__(self, context: Context, *values: Operand) -> Theorem | None:
        """The conclusion at these values, if the premises are evident."""
        budget.charge(5)
        proofs = []
        for premise in self._premises_at(*values):
            if not (proof := context.quick(premise)):
                return None
            proofs.append(proof)
        return self._applied(values, tuple(proofs))

    def sure(self, context: Context, *values: Operand) -> Theorem:
        return certainly(self(context, *values))


def law(premises: Callable[..., list[Term]]) -> Callable[[Callable[..., Theorem]], Law]:
    """The decorated function takes a context that holds the premises, then the variables, and proves the law."""
    return lambda proof: Law(premises, proof)


def evidently(context: Context, goal: Term) -> Theorem:
    return certainly(context.quick(goal))


def unit(context: Context, x: Term) -> Theorem:
    """x * (1/x) == 1, where x is evidently not zero."""
    return inverse_cancels(x, evidently(context, ~equal(x, 0)))


def _root_order(known: Context, x: Term, y: Term, op: str) -> Theorem:
    goal = normal(make(op, y, x))
    denial, size, squares = assume(negate(goal)), evidently(known, x >= 0), evidently(known, make(op, y * y, x * x))
    return by_contradiction(goal, combine(FALSE, [denial, denial], [denial, size], squares))


below_by_squares = {
    "le": Law(lambda x, y: [x >= 0, y * y <= x * x], partial(_root_order, op="le")),
    "lt": Law(lambda x, y: [x >= 0, y * y < x * x], partial(_root_order, op="lt")),
}


@law(lambda a, x: [a > 0, a * x >= 0])
def cancel(known: Context, a: Term, x: Term) -> Theorem:
    return combine(x >= 0, [evidently(known, a * x >= 0), evidently(known, 1 / a > 0)], [unit(known, a), x])


@law(lambda a, x: [a > 0, a * x > 0])
def cancel_strictly(known: Context, a: Term, x: Term) -> Theorem:
    return combine(x > 0, [evidently(known, a * x > 0), evidently(known, 1 / a > 0)], [unit(known, a), x])
