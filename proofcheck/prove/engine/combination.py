"""Steps that are known to hold: a comparison as a linear combination of given products of others."""

from collections.abc import Sequence

from ...kernel import polynomial as poly
from ...kernel.normal import expand, negate, normal, without_squared_sizes
from ...kernel.polynomial import Polynomial
from ...kernel.rules import Theorem, assume
from ...kernel.terms import ONE, TRUE, Term, times
from .derive import Summand, antisymmetry, by_identity, conclude
from .linear import adding_to_zero, linear
from .shapes import as_relation, comparison, is_index_comparison

# A product of comparisons. A term in it multiplies an equation, or else is squared.
Factors = Theorem | Sequence[Theorem | Term]


def combine(goal: Term, *products: Factors) -> Theorem:
    """A comparison that is known to be a linear consequence of the products, with each monomial as an unknown."""
    goal = normal(goal)
    if goal.op == "eq":
        gap = goal.args[0]
        return antisymmetry(gap, combine(gap >= 0, *products), combine(gap <= 0, *products))
    facts = [product for product in products if isinstance(product, Theorem)]
    if len(facts) == len(products):
        return linear(goal, facts) or conclude(goal, *facts)
    return _from_products(goal, products)


def _without_a_rounded_factor(product: Sequence[Theorem | Term]) -> list[Sequence[Theorem | Term]]:
    """Over the integers, n > 0 has become n - 1 >= 0, so the other factors must count alone too."""
    rounded = [factor for factor in product if isinstance(factor, Theorem) and is_index_comparison(factor.conclusion)]
    if rounded and len(product) > 1 and rounded[0].conclusion.op == "le":
        return [[factor for factor in product if factor is not rounded[0]]]
    return []


def _from_products(goal: Term, products: Sequence[Factors]) -> Theorem:
    listed = [[product] if isinstance(product, Theorem) else product for product in products]
    listed += [shorter for product in listed for shorter in _without_a_rounded_factor(product)]
    positions: dict[Term, int] = {}
    rows: list[tuple[str, Polynomial]] = []
    summands: list[Summand] = []
    for product in [[assume(negate(goal))], *listed]:
        stated = [factor.conclusion for factor in product if isinstance(factor, Theorem)]
        formulas = [formula for formula in stated if formula is not TRUE]
        shapes = [shape for formula in formulas if (shape := comparison(formula)) and shape[0] != "ne"]
        if stated and not 0 < len(shapes) == len(formulas):
            continue
        term = times(*(factor for factor in product if isinstance(factor, Term)))
        kinds = {kind for kind, _ in shapes}
        kind = "eq" if "eq" in kinds else "lt" if kinds == {"lt"} and term is ONE else "le"
        weight, root = (term, ONE) if kind == "eq" else (ONE, term)
        whole = poly.product([expand(weight * root * root), *(p for _, p in shapes)])
        rows.append((kind, without_squared_sizes(whole)))
        summands.append((weight, root, [positions.setdefault(formula, len(positions)) for formula in formulas]))
    premises = [factor for product in listed for factor in product if isinstance(factor, Theorem)]
    if not (found := adding_to_zero(rows)):
        return conclude(goal, *premises)
    multipliers, slack = found
    used = [(factor * summands[i][0], *summands[i][1:]) for i, factor in multipliers.items()]
    return by_identity(goal, [*map(as_relation, positions)], [*used, *slack], premises)
