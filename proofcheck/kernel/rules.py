"""The rules of inference. A `Theorem` records the rule that made it, so that it can be written out and replayed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from flint import fmpq

from . import polynomial as poly
from .axioms import instance
from .definitions import defining_formula
from .errors import KernelError
from .normal import difference, expand, negate, normal, without_squared_sizes
from .propositional import satisfiable
from .sorts import BOOL, INT, REAL, VECTOR
from .terms import ONE, Term, any_of, bind, make, specialise

# Definitions that a certificate of format 1 may cite by the rule `axiom`.
CITED_AS_AXIOMS = frozenset({"convex", "strongly_convex", "smooth", "minimizer"})


@dataclass(frozen=True, eq=False, slots=True)
class Theorem:
    """`conclusion` holds wherever all `hypotheses` do. Both are in normal form.

    A verdict never rests on such an object alone, which anyone can construct, but on replaying its rules.
    """

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Any, ...]  # theorems, terms, names, positions, and sequences of these

    if TYPE_CHECKING:  # so that `proof and x` has the type of x, or is None

        def __bool__(self) -> Literal[True]: ...


_once = lru_cache(maxsize=50_000)  # the proofs of one paper share about half of their inferences


def _formula(term: Term) -> Term:
    if term.sort != BOOL or term.loose:
        raise KernelError("expected a whole formula")
    return normal(term)


@_once
def assume(formula: Term) -> Theorem:
    formula = _formula(formula)
    return Theorem(frozenset([formula]), formula, "assume", (formula,))


@_once
def discharge(theorem: Theorem, hypothesis: Term) -> Theorem:
    """Move a hypothesis into the conclusion, as the premise of an implication."""
    hypothesis = hypothesis if hypothesis in theorem.hypotheses else _formula(hypothesis)
    conclusion = _formula(any_of(negate(hypothesis), theorem.conclusion))
    return Theorem(theorem.hypotheses - {hypothesis}, conclusion, "discharge", (theorem, hypothesis))


def deduce(conclusion: Term, premises: Sequence[Theorem]) -> Theorem:
    """Whatever follows from the premises by the meaning of `and`, `or` and `not` alone."""
    return _deduce(_formula(conclusion), tuple(premises))


@_once
def _deduce(conclusion: Term, premises: tuple[Theorem, ...]) -> Theorem:
    if satisfiable([negate(conclusion), *[premise.conclusion for premise in premises]]):
        raise KernelError("the conclusion does not follow from the premises by propositional logic")
    hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
    return Theorem(hypotheses, conclusion, "deduce", (conclusion, premises))


@_once
def generalise(theorem: Theorem, name: Term) -> Theorem:
    """What holds of a variable on which nothing is assumed holds for all its values."""
    if any(name in hypothesis.free for hypothesis in theorem.hypotheses):
        raise KernelError("cannot generalise a variable that occurs in a hypothesis")
    conclusion = _formula(bind("forall", name, theorem.conclusion))
    return Theorem(theorem.hypotheses, conclusion, "generalise", (theorem, name))


@_once
def instantiate(theorem: Theorem, *values: Term) -> Theorem:
    """Put values for the outermost universal quantifiers."""
    conclusion = _formula(specialise(theorem.conclusion, values))
    return Theorem(theorem.hypotheses, conclusion, "instantiate", (theorem, *values))


@_once
def definition(name: str, *terms: Term) -> Theorem:
    """A defined operation, at these terms, is what it means."""
    return Theorem(frozenset(), _formula(defining_formula(name, terms)), "definition", (name, *terms))


@_once
def axiom(name: str, *terms: Term) -> Theorem:
    """An instance of a row of the table of axioms."""
    formula = defining_formula(name, terms) if name in CITED_AS_AXIOMS else instance(name, terms)
    return Theorem(frozenset(), _formula(formula), "axiom", (name, *terms))


def incompatible(relations: Sequence[Term], summands: Sequence[tuple[Term, Term, Sequence[int]]]) -> Theorem:
    """The relations cannot all hold, by a Positivstellensatz identity.

    A relation `x <= y`, `x < y`, `x == y` or `x != y` stands for the polynomial y - x. A summand (weight, root,
    positions) is the weight, times the square of the root (a number or a vector), times the relations at those
    positions. Each is shown to be nonnegative and one to be positive, yet they add up to zero.
    """
    return _incompatible(tuple(relations), tuple([(weight, root, tuple(at)) for weight, root, at in summands]))


@_once
def _incompatible(relations: tuple[Term, ...], summands: tuple[tuple[Term, Term, tuple[int, ...]], ...]) -> Theorem:
    differences, kinds = [], []
    for relation in relations:
        unequal = relation.op == "not" and relation.args[0].op == "eq"
        comparison = relation.args[0] if unequal else relation
        if comparison.op not in ("le", "lt", "eq") or comparison.args[0].sort not in (INT, REAL):
            raise KernelError("expected a comparison of numbers")
        gap = difference(comparison.args[1], comparison.args[0])
        differences.append(poly.multiply(gap, gap) if unequal else gap)
        kinds.append("lt" if unequal else comparison.op)
    products, positive = [], False
    for weight, root, positions in summands:
        if weight.sort not in (INT, REAL) or not all(0 <= position < len(kinds) for position in positions):
            raise KernelError("malformed summand")
        used = {kinds[position] for position in positions}
        if "eq" not in used:  # a multiple of an equation vanishes, whatever its weight
            if not (poly.constant_value(expand(weight)) or fmpq(0)) > 0:
                raise KernelError("the weight of an inequality must be a positive number")
            positive = positive or ("le" not in used and bool(poly.constant_value(expand(root))))
        square = [] if root is ONE else [expand(make("inner" if root.sort == VECTOR else "mul", root, root))]
        products.append([expand(weight), *square, *[differences[position] for position in positions]])
    if without_squared_sizes(poly.sum_of_products(products)) or not positive:
        raise KernelError("the summands do not give a contradiction")
    conclusion = _formula(any_of(*[negate(_formula(relation)) for relation in relations]))
    return Theorem(frozenset(), conclusion, "incompatible", (relations, summands))


def solver(formula: Term, name: str) -> Theorem:
    """A formula taken on a solver's word. Whatever rests on it has `trust = solver`."""
    return Theorem(frozenset(), _formula(formula), "solver", (formula, name))


RULES: dict[str, Callable[..., Theorem]] = {
    rule.__name__: rule
    for rule in (assume, discharge, deduce, generalise, instantiate, definition, axiom, incompatible, solver)
}
