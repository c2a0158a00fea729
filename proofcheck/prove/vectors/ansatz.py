"""Multipliers and squares that are polynomial in the parameters, as one semidefinite program.

A multiplier of an inequality is a sum of products of the parameters' bounds. What is left of the inner products is
a sum of such products times squared norms, of vectors whose coefficients are polynomials too.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ...kernel.terms import Term
from ..algebra import semidefinite
from ..algebra.matrices import Combination
from ..algebra.system import Exponents, terms_of
from ..engine import budget
from .forms import Form, Row, parameters_in
from .parameters import Domain, Product, independent
from .scaling import Scaling

MAX_PARAMETERS = 4
MAX_MULTIPLIERS = 2_000
WORK = (2_000, 4_500, 9_000, 16_000)  # the entries of all blocks that are worth it, at each effort
_STRICT = "total weight of the strict rows"


class TooLarge(Exception):
    """The program would take too long."""


class Degrees(NamedTuple):
    """In each parameter that may occur, and in all together."""

    each: Mapping[int, int]
    total: int

    def plus(self, other: "Degrees") -> "Degrees":
        return Degrees({i: own + other.each.get(i, 0) for i, own in self.each.items()}, self.total + other.total)

    def less(self, other: "Degrees") -> "Degrees":
        each = {i: max(0, own - other.each[i]) for i, own in self.each.items()}
        return Degrees(each, max(self.total - other.total, *each.values(), 0))

    def only(self, parameters: set[int]) -> "Degrees":
        each = {i: own for i, own in self.each.items() if i in parameters}
        return Degrees(each, min(self.total, sum(each.values())))


def highest(degrees: Iterable[Degrees]) -> Degrees:
    every = list(degrees)
    return Degrees({i: max(d.each[i] for d in every) for i in every[0].each}, max(d.total for d in every))


class _Block(NamedTuple):
    factors: Sequence[Row]
    basis: Sequence[tuple[Term | None, fmpq_mpoly]]  # monomials, alone or times a vector
    part: int = 0


@dataclass
class Ansatz:
    domain: Domain
    rows: Sequence[Row]
    parts: int = 1

    @cached_property
    def parameters(self) -> set[int]:
        return self.domain.linked(i for row in self.rows for i in row.parameters)

    @cached_property
    def _algebraic(self) -> dict[int, Row]:
        rules = self.domain.rules
        return {rule.parameter: rule.equation for rule in rules if rule.parameter in self.parameters}

    @cached_property
    def _all_bounds(self) -> list[Row]:
        return self.domain.bounds_on(self.parameters)

    @cached_property
    def scaling(self) -> Scaling:
        space = self.domain.space
        signs = {i: self.domain.sign(space.ring.gen(i)) for i in self.parameters - self._algebraic.keys()}
        positive = {i: known for i, known in signs.items() if known and known.form == space.ring.gen(i)}
        ranked = sorted(
            positive, key=lambda i: (positive[i].kind != "lt", -max(r.form.degrees()[i] for r in self.rows))
        )
        return Scaling(
            space, [*self.rows, *self._all_bounds, *self._algebraic.values()], {i: positive[i] for i in ranked}
        )

    @cached_property
    def free(self) -> set[int]:
        """The parameters that remain."""
        return self.parameters - self.scaling.units.keys()

    @cached_property
    def _independent(self) -> list[Row]:
        return independent(self._all_bounds, self.scaling.without_units)

    @cached_property
    def _origins(self) -> dict[int, fmpq]:
        """Lower bounds to measure parameters from, so that what vanishes there lacks monomials and rounds exactly."""
        tied = {i for equation in self._algebraic.values() for i in equation.parameters}
        views = (self.scaling.without_units(bound.form) for bound in self._independent)
        lines = (p for p in views if len(p) == 2 and p.total_degree() == 1 and p.coefficient(0) > 0)
        ends = ((parameters_in(p), -p.coefficient(1) / p.coefficient(0)) for p in lines)
        return {min(used): end for used, end in ends if len(used) == 1 and tied.isdisjoint(used)}

    def _moved(self, form: Form, direction: int) -> Form:
        if not self._origins:
            return form
        return form.compose(*(x + direction * self._origins.get(i, 0) for i, x in enumerate(form.context().gens())))

    def view(self, form: Form) -> Form:
        """The form in the parameters of the program: without units, and measured from their origins."""
        return self._moved(self.scaling.without_units(form), 1)

    @cached_property
    def bounds(self) -> dict[Row, fmpq_mpoly]:
        return {bound: self.view(bound.form) for bound in self._independent}

    @cached_property
    def _intervals(self) -> list[tuple[Row, Row]]:
        """Pairs of bounds with a constant sum."""
        monic = {bound: p / abs(p.coefficient(0)) for bound, p in self.bounds.items()}
        return [
            (a, b)
            for a, b in combinations(monic, 2)
            if (monic[a] + monic[b]).is_constant() and a.parameters.isdisjoint(self._algebraic)
        ]

    @cached_property
    def _bases(self) -> list[dict[Term, dict[Term, fmpq]]]:
        return [self.domain.space.basis(self.rows, part) for part in range(self.parts)]

    @cached_property
    def views(self) -> dict[Row, Form]:
        """The rows as they are viewed, in the leading vectors of the basis."""
        space = self.domain.space

        def is_kept(number: int) -> bool:
            unknown = space.unknowns[number]
            return all(vector in self._bases[unknown.part] for vector in unknown.vectors)

        kept = {row: space.ring.from_dict({e: c for e, c in row.terms if is_kept(e[-1])}) for row in self.rows}
        return {row: self.view(form) for row, form in kept.items()}

    def degrees(self, view: Form) -> Degrees:
        each = {i: max(int(view.degrees()[i]), 0) for i in self.free}
        return Degrees(each, max(map(self._total, view.monoms()), default=0))

    def _reduced(self, form: Form) -> Form:
        return self.scaling.without_units(self.domain.division(form)[2]) if self._algebraic else form

    def _cells(self, form: Form) -> dict[Hashable, fmpq]:
        return dict(terms_of(self._reduced(form)))

    def _exponents(self, tops: Mapping[int, int]) -> Iterator[Exponents]:
        """Those up to the tops. An algebraic parameter takes all its reduced powers."""
        ranges = [range(tops.get(i, 0) + 1) for i in range(self.domain.space.ring.nvars())]
        for i in self._algebraic.keys() & tops.keys():
            ranges[i] = range(int(self._algebraic[i].form.degrees()[i]))
        return product(*ranges)

    def _monomial(self, exponents: Exponents) -> fmpq_mpoly:
        return self.domain.space.ring.from_dict({exponents: 1})

    @cached_property
    def _counted(self) -> list[int]:
        """The parameters whose degrees count: all but algebraic numbers."""
        return [i for i in self.free if i not in self._algebraic or len(self._algebraic[i].parameters) > 1]

    def _total(self, exponents: Sequence[int]) -> int:
        return sum(int(exponents[i]) for i in self._counted)

    def _bound_products(self, base: Degrees, extra: int) -> list[tuple[Row, ...]]:
        """Products of bounds within the degree."""
        usable = [bound for bound, p in self.bounds.items() if parameters_in(p) <= base.each.keys()]
        found: list[tuple[tuple[Row, ...], fmpq_mpoly]] = [((), self.domain.space.one)]
        for bound in usable:
            is_algebraic = not parameters_in(self.bounds[bound]).isdisjoint(self._algebraic)
            for factors, p in found:
                longer = p * self.bounds[bound]
                if not (is_algebraic and bound in factors) and self._fits(longer, base, extra):
                    found.append(((*factors, bound), longer))
        return [factors for factors, _ in found]

    def _fits(self, p: fmpq_mpoly, base: Degrees, extra: int) -> bool:
        budget.charge(8)
        return all(
            sum(max(0, int(exponents[i]) - base.each.get(i, 0)) for i in self._counted) <= extra
            and self._total(exponents) <= base.total + extra
            for exponents in p.monoms()
        )

    def _value(self, factors: Sequence[Row]) -> fmpq_mpoly:
        return prod((self.bounds.get(factor) or self.views[factor] for factor in factors), start=self.domain.space.one)

    def _multiplier_blocks(self, row: Row, base: Degrees, extra: int) -> Iterator[_Block]:
        bounded = {i for p in self.bounds.values() for i in parameters_in(p)} - self._algebraic.keys()
        tops = {i: (top + extra) // 2 for i, top in base.each.items() if i not in bounded}
        halves = list(map(self._monomial, self._exponents(tops)))
        ends = [self.bounds[low] for low, _ in self._intervals if parameters_in(self.bounds[low]) <= base.each.keys()]
        for factors in self._bound_products(base, extra):
            p = self._value(factors)
            roots = [m for m in halves if self._fits(p * m * m, base, extra)]
            # A product that either end of an interval could lengthen is the sum of the two longer ones.
            if not any(all(self._fits(p * end * m * m, base, extra) for m in roots) for end in ends):
                yield _Block([row, *factors], [(None, root) for root in roots])

    def _square_blocks(self, part: int, reached: set[Exponents]) -> Iterator[_Block]:
        """For each product of distinct bounds, the roots whose squares stay within the degrees that are reached."""
        space = self.domain.space
        tops = {}
        for vector in self._bases[part]:
            number = space.product_number(part, vector, vector)
            if powers := [exponents for exponents in reached if exponents[-1] == number]:
                each = {i: max(exponents[i] for exponents in powers) for i in self.free}
                tops[vector] = Degrees(each, max(map(self._total, powers)))
        present = {i for each, _ in tops.values() for i, top in each.items() if top} | self._algebraic.keys()
        usable = [bound for bound, p in self.bounds.items() if parameters_in(p) <= present]
        intervals = [pair for pair in self._intervals if set(pair) <= set(usable)]
        others = [bound for bound in usable if not any(bound in pair for pair in intervals)]
        for count in range(min(len(others), 3) + 1):
            for factors in combinations(others, count):
                p = self._value(factors)
                used, spent = p.degrees(), max(map(self._total, p.monoms()))
                basis: list[tuple[Term | None, fmpq_mpoly]] = []
                for vector, (own, total) in tops.items():
                    room = {i: (top - int(used[i])) // 2 for i, top in own.items() if i in present}
                    fitting = (e for e in self._exponents(room) if 2 * self._total(e) + spent <= total)
                    basis += [(vector, self._monomial(exponents)) for exponents in fitting]
                yield from (_Block([*factors, *ends], basis, part) for ends in product(*intervals) if basis)

    def _entries(self, block: _Block) -> semidefinite.Block:
        space, p = self.domain.space, self._value(block.factors)
        is_strict = any(factor.kind == "lt" and factor in self.views for factor in block.factors)
        entries = []
        for place, (u, m) in enumerate(block.basis):
            budget.check(9 * (place + 1))
            row = [(n, space.product_number(block.part, u, v) if u and v else 0) for v, n in block.basis]
            line = [self._cells(p * m * n * space.marker(unknown)) for n, unknown in row[: place + 1]]
            if is_strict:
                line[-1][_STRICT] = fmpq(1)
            entries.append(line)
        return entries

    def solve(self, degrees: Mapping[Row, Degrees], extra: int, limit: int) -> list[Product] | None:
        """Products without units that add up to zero, with multipliers of these degrees and `extra` more."""
        if any(len(base.each) > MAX_PARAMETERS for base in degrees.values()):
            raise TooLarge
        blocks: list[_Block] = []
        multiples = []
        for row, base in degrees.items():
            budget.check(160)
            if row.kind == "eq":
                monomials = map(self._monomial, self._exponents({i: top + extra for i, top in base.each.items()}))
                multiples += [(row, monomial) for monomial in monomials if self._fits(monomial, base, extra)]
            else:
                blocks += self._multiplier_blocks(row, base, extra)
            if len(blocks) + len(multiples) > min(limit // 3, MAX_MULTIPLIERS):
                raise TooLarge
        entries = [self._entries(block) for block in blocks]
        free = [self._cells(self.views[row] * monomial) for row, monomial in multiples]
        columns = [*free, *(cells for block in entries for line in block for cells in line)]
        reached = {key for cells in columns for key in cells if key is not _STRICT}
        squares = [block for part in range(self.parts) for block in self._square_blocks(part, reached)]
        if sum(len(block.basis) ** 2 for block in squares) > limit:
            raise TooLarge
        solution = semidefinite.solve([*entries, *map(self._entries, squares)], free, {_STRICT: fmpq(1)})
        if solution is None:
            return None
        space = self.domain.space
        weights: dict[Row, fmpq_mpoly] = {}
        for (row, monomial), weight in zip(multiples, solution.multiples, strict=True):
            weights[row] = weights.get(row, space.zero) + weight * monomial
        products = [Product(self._moved(weight, -1), [row]) for row, weight in weights.items() if not weight.is_zero()]
        for block, roots in zip([*blocks, *squares], solution.squares, strict=True):
            products += [Product(space.one * weight, block.factors, self._root(block, root)) for weight, root in roots]
        return products

    def _root(self, block: _Block, combination: Combination) -> fmpq_mpoly | dict[Term, fmpq_mpoly]:
        zero = self.domain.space.zero
        if block.basis[0][0] is None:
            return self._moved(sum((c * block.basis[i][1] for i, c in combination.items()), zero), -1)
        root: dict[Term, fmpq_mpoly] = {}
        for i, c in combination.items():
            leader, monomial = block.basis[i]
            for vector, share in self._bases[block.part][leader].items() if leader else ():
                root[vector] = root.get(vector, zero) + c * share * monomial
        return {vector: self._moved(p, -1) for vector, p in root.items() if not p.is_zero()}

    def with_units(self, products: Sequence[Product]) -> list[Product]:
        scaling, restored = self.scaling, []
        for weight, factors, root in products:
            if root is not None:
                root = scaling.restored(root) if isinstance(root, fmpq_mpoly) else scaling.restored_vector(root)
            restored.append(Product(scaling.restored(weight), factors, root))
        if not scaling.units:
            return restored
        shortfalls = scaling.shortfalls([scaling.dimension(self.domain.value(each)) for each in restored])
        return [
            each._replace(factors=[*each.factors, *(scaling.units[i] for i, n in counts.items() for _ in range(n))])
            for each, counts in zip(restored, shortfalls, strict=True)
        ]
