"""Polynomial constraints in FLINT's ring. Each carries a recipe for its proof, followed only if it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from ...kernel.normal import expand, normal
from ...kernel.polynomial import UNIT, Polynomial
from ...kernel.rules import Theorem, discharge, generalise, instantiate
from ...kernel.terms import FALSE, Term, number, times, total
from ..engine import budget
from ..engine.derive import TRIVIAL, Summand, by_identity, conclude
from ..engine.shapes import atoms, comparison, opposite, relation
from .saturation import Gathered

Exponents = tuple[int, ...]
SPARE_GENERATORS = 16  # for changes of variable


def terms_of(p: fmpq_mpoly) -> list[tuple[Exponents, fmpq]]:
    budget.charge(len(p) * (10 + p.context().nvars()) / 3)
    return [(tuple(map(int, exponents)), coefficient) for exponents, coefficient in p.terms()]


def coefficients(p: fmpq_mpoly, i: int) -> list[fmpq_mpoly]:
    """Of the powers of generator i, lowest first."""
    found, generator = [], p.context().gen(i)
    while not p.is_zero():
        p, low = divmod(p, generator)
        found.append(low)
    return found


@dataclass(frozen=True, eq=False)
class Constraint:
    """0 <= p ("le"), 0 < p ("lt"), 0 == p ("eq") or 0 != p ("ne")."""

    kind: str
    polynomial: fmpq_mpoly
    generators: Sequence[Term]  # what the ring's indeterminates stand for
    recipe: Callable[[], Theorem]
    is_goal: bool = False  # whether it stems from the negated goal
    solves: int | None = None  # the generator that this equation is meant to determine

    @cached_property
    def terms(self) -> list[tuple[Exponents, fmpq]]:
        return terms_of(self.polynomial)

    @cached_property
    def telling_term(self) -> tuple[Exponents, fmpq]:
        """One that keeps the polynomial from being evidently nonnegative, if there is one."""
        return next((term for term in self.terms if term[1] < 0 and any(term[0])), self.terms[0])

    @cached_property
    def degrees(self) -> dict[int, int]:
        """Of each generator that occurs."""
        return {i: int(degree) for i, degree in enumerate(self.polynomial.degrees()) if degree > 0}

    @cached_property
    def term(self) -> Term:
        return as_term(self.polynomial, self.generators)

    @cached_property
    def theorem(self) -> Theorem:
        return self.recipe()


@dataclass(frozen=True)
class Product:
    """weight * root**2 * the factors. The weight is a positive number, unless a factor is an equation.

    A factor of kind "ne" counts as its square.
    """

    weight: fmpq_mpoly | fmpq
    factors: Sequence[Constraint] = ()
    root: fmpq_mpoly | fmpq = UNIT


def as_term(p: fmpq_mpoly | fmpq, generators: Sequence[Term]) -> Term:
    if not isinstance(p, fmpq_mpoly):
        return number(p)
    budget.check(6 * len(p))
    return total(
        *(
            times(number(c), *(generators[i] if e == 1 else generators[i] ** e for i, e in enumerate(row) if e))
            for row, c in terms_of(p)
        )
    )


class Slack(NamedTuple):
    """A new variable. Proofs assume its equation, and stay small as they never see the value written out."""

    name: Term
    equation: Constraint
    witness: Callable[[], tuple[Term, Theorem]]  # its value, and the equation at that value

    def removed(self, absurdity: Theorem) -> Theorem:
        """The same refutation, without assuming the equation."""
        if not any(self.name in hypothesis.free for hypothesis in absurdity.hypotheses):
            return absurdity
        value, equation = self.witness()
        never = generalise(discharge(absurdity, self.equation.theorem.conclusion), self.name)
        return conclude(FALSE, instantiate(never, value), equation)


@dataclass(frozen=True)
class System:
    ring: fmpq_mpoly_ctx
    generators: tuple[Term, ...]  # fewer than the ring has: the rest are spare
    constraints: tuple[Constraint, ...]
    slacks: tuple[Slack, ...] = ()  # in the order in which they were introduced

    def having(self, constraints: Iterable[Constraint]) -> System:
        return System(self.ring, self.generators, tuple(constraints), self.slacks)

    @cached_property
    def signs(self) -> dict[int, Constraint]:
        """The constraint that a generator is positive, or else nonnegative."""
        found: dict[int, Constraint] = {}
        for constraint in sorted(self.constraints, key=lambda c: (c.kind, c.is_goal)):
            p = constraint.polynomial
            if constraint.kind in ("le", "lt") and len(p) == 1 and p.total_degree() == 1 and p.coefficient(0) == 1:
                found[next(iter(constraint.degrees))] = constraint
        return found

    @cached_property
    def compound(self) -> list[Constraint]:
        """The goal, and the constraints that say more than the sign of a generator."""
        signs = set(self.signs.values())
        return [constraint for constraint in self.constraints if constraint not in signs or constraint.is_goal]

    @cached_property
    def used(self) -> list[int]:
        """The generators that occur."""
        return sorted({i for constraint in self.constraints for i in constraint.degrees})

    def monomial(self, exponents: Exponents, weight: fmpq, *factors: Constraint) -> Product:
        """A monomial whose sign is evident, times the factors, as a product of constraints and a square."""
        signed = [self.signs[i] for i, count in enumerate(exponents) if i in self.signs for _ in range(count)]
        halves = tuple(0 if i in self.signs else count // 2 for i, count in enumerate(exponents))
        return Product(weight, [*factors, *signed], self.ring.from_dict({halves: 1}))

    def _monomial_kind(self, exponents: Sequence[int | fmpz]) -> str | None:
        """Whether the monomial is evidently positive ("lt") or nonnegative ("le")."""
        kind = "lt"
        for i, count in enumerate(exponents):
            if count:
                known = self.signs.get(i)
                if known is None and count % 2:
                    return None
                if known is None or known.kind == "le":
                    kind = "le"
        return kind

    def evident_kind(self, p: fmpq_mpoly) -> str | None:
        """The same for a polynomial, term by term."""
        if any(coefficient < 0 for coefficient in p.coeffs()):
            return None
        if len(p) == 1 and p.is_constant():
            return "lt"
        kinds = {self._monomial_kind(row) for row in p.monoms()}
        return None if None in kinds else "lt" if "lt" in kinds else "le"

    def evident_products(self, p: fmpq_mpoly, *factors: Constraint) -> list[Product]:
        return [self.monomial(row, coefficient, *factors) for row, coefficient in terms_of(p)]

    def evident(self, p: fmpq_mpoly) -> Constraint:
        """That p is nonnegative or positive, which must be evident."""
        if known := next((sign for sign in self.signs.values() if sign.polynomial == p), None):
            return known
        kind = self.evident_kind(p) or "le"
        return self.derived(kind, p, lambda negated: [Product(UNIT, [negated]), *self.evident_products(p)])

    def refutation(self, products: Iterable[Product], negated: Constraint | None = None) -> Theorem:
        """False, from products that add up to zero while one is positive; or the opposite of `negated`."""
        budget.check(20)
        positions: dict[Constraint, int] = {}
        summands: list[Summand] = [
            (
                as_term(product.weight, self.generators),
                as_term(product.root, self.generators),
                [positions.setdefault(factor, len(positions)) for factor in product.factors],
            )
            for product in products
        ]
        relations = [relation(constraint.kind, constraint.term) for constraint in positions]
        premises = [constraint.theorem for constraint in positions if constraint is not negated]
        return by_identity(opposite(negated.kind, negated.term) if negated else FALSE, relations, summands, premises)

    def derived(
        self,
        kind: str,
        p: fmpq_mpoly,
        identity: Callable[[Constraint], Iterable[Product]],
        like: Constraint | None = None,
    ) -> Constraint:
        """A new constraint. Given its negation, `identity` returns the products of a refutation."""
        other, q = {"le": ("lt", -p), "lt": ("le", -p), "eq": ("ne", p), "ne": ("eq", p)}[kind]
        negated = Constraint(other, q, self.generators, lambda: TRIVIAL)
        is_goal, solves = (like.is_goal, like.solves) if like else (False, None)
        return Constraint(
            kind, p, self.generators, lambda: self.refutation(identity(negated), negated), is_goal, solves
        )

    def sum_of(self, kind: str, p: fmpq_mpoly, products: Sequence[Product]) -> Constraint:
        """The inequality whose polynomial the products add up to."""
        return self.derived(kind, p, lambda negated: [Product(UNIT, [negated]), *products])

    def polynomial(self, p: Polynomial) -> fmpq_mpoly:
        """A polynomial in atoms, each of which is a generator or the negative of one."""
        rows = {}
        for monomial, coefficient in p.items():
            row = [0] * self.ring.nvars()
            for atom, count in monomial:
                i, direction = self.positions[atom]
                row[i], coefficient = count, coefficient * direction**count
            rows[tuple(row)] = coefficient
        return self.ring.from_dict(rows)

    @cached_property
    def positions(self) -> Mapping[Term, tuple[int, int]]:
        """Of each atom: its generator, and -1 if that stands for its negative."""
        return {
            (term.args[0] if term.op == "neg" else term): (i, -1 if term.op == "neg" else 1)
            for i, term in enumerate(self.generators)
        }


Refuter = Callable[[System], Theorem | None]


def _already(theorem: Theorem) -> Callable[[], Theorem]:
    return lambda: theorem


def system_of(found: Gathered) -> System:
    """The gathered comparisons as constraints. A generator that is known to be negative is replaced by its negative."""
    present = dict.fromkeys(atom for formula in found.comparisons for atom in atoms(formula))
    sizes = [atom for atom in present if atom.op in ("abs", "norm")]
    present |= dict.fromkeys(inner for atom in sizes for inner in atoms(atom * atom))
    negative = {atom for atom in present if {normal(atom < 0), normal(atom <= 0)} & found.comparisons.keys()}
    generators = tuple(-atom if atom in negative else atom for atom in present)
    system = System(fmpq_mpoly_ctx.get(("x", len(generators) + SPARE_GENERATORS), "degrevlex"), generators, ())
    constraints = []
    for formula, theorem in found.comparisons.items():
        if shape := comparison(formula):
            solved = found.solves.get(formula)
            solves = system.positions[solved][0] if solved in present else None
            p, is_goal = system.polynomial(shape[1]), formula is found.goal
            constraints.append(Constraint(shape[0], p, generators, _already(theorem), is_goal, solves))
    for atom in sizes:  # the normal form knows these equations, and so cannot state them
        square = system.polynomial(expand(atom)) ** 2 - system.polynomial(expand(atom * atom))
        if atom.op == "norm" or not any(formula.op == "eq" and atom in atoms(formula) for formula in found.comparisons):
            constraints.append(Constraint("eq", square, generators, _already(TRIVIAL)))
    return system.having(constraints)
