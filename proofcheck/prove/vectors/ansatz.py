"""Multipliers and squares that are polynomial in the parameters, as one semidefinite program.

A multiplier of an inequality is a sum of products of the parameters' bounds. What is left of the inner products is
a sum of such products times squared norms, of vectors whose coefficients are polynomials too.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ...kernel.terms import Term
from .. import budget
from ..algebra import semidefinite
from ..algebra.system import Exponents, terms_of
from .forms import Form, Row, parameters_in
from .parameters import Domain, Product, independent
from .scaling import Scaling

MAX_PARAMETERS = 4
MAX_BLOCK = 48
MAX_COLUMNS = 9_000
_STRICT = "total weight of the strict rows"


class Multiplier(NamedTuple):
    """What the multiplier of a row may depend on, and its degree in each parameter before any is added."""

    row: Row
    degrees: Mapping[int, int]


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
    def bounds(self) -> dict[Row, fmpq_mpoly]:
        view = self.scaling.without_units
        return {bound: view(bound.form) for bound in independent(self._all_bounds, view)}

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
        """The forms without units, in the leading vectors of the basis."""
        space = self.domain.space

        def is_kept(number: int) -> bool:
            unknown = space.unknowns[number]
            return all(vector in self._bases[unknown.part] for vector in unknown.vectors)

        kept = {row: space.ring.from_dict({e: c for e, c in row.terms if is_kept(e[-1])}) for row in self.rows}
        return {row: self.scaling.without_units(form) for row, form in kept.items()}

    def degrees(self, row: Row) -> dict[int, int]:
        return {i: max(int(self.views[row].degrees()[i]), 0) for i in self.free}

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

    def _excess(self, degrees: Sequence[int], base: Mapping[int, int]) -> int:
        return sum(max(0, int(degrees[i]) - base.get(i, 0)) for i in self.free if i not in self._algebraic)

    def _bound_products(self, base: Mapping[int, int], extra: int) -> list[tuple[Row, ...]]:
        """Products of bounds within the degree, but for those that are sums of two longer ones."""
        usable = [bound for bound, p in self.bounds.items() if parameters_in(p) <= base.keys()]
        found: list[tuple[tuple[Row, ...], fmpq_mpoly]] = [((), self.domain.space.one)]
        for bound in usable:
            is_algebraic = not parameters_in(self.bounds[bound]).isdisjoint(self._algebraic)
            for factors, p in found:
                longer = p * self.bounds[bound]
                if not (is_algebraic and bound in factors) and self._fits(longer, base, extra):
                    found.append(((*factors, bound), longer))
        ends = [self.bounds[low] for low, high in self._intervals if low in usable and high in usable]
        return [factors for factors, p in found if not any(self._fits(p * end, base, extra) for end in ends)]

    def _fits(self, p: fmpq_mpoly, base: Mapping[int, int], extra: int) -> bool:
        return all(self._excess(row, base) <= extra for row in p.monoms())

    def _value(self, factors: Sequence[Row]) -> fmpq_mpoly:
        return prod((self.bounds.get(factor) or self.views[factor] for factor in factors), start=self.domain.space.one)

    def _multiplier_blocks(self, multiplier: Multiplier, extra: int) -> Iterator[_Block]:
        row, base = multiplier
        bounded = {i for p in self.bounds.values() for i in parameters_in(p)} - self._algebraic.keys()
        halves = list(self._exponents({i: (top + extra) // 2 for i, top in base.items() if i not in bounded}))
        for factors in self._bound_products(base, extra):
            p = self._value(factors)
            roots = [m for m in map(self._monomial, halves) if self._fits(p * m * m, base, extra)]
            yield _Block([row, *factors], [(None, root) for root in roots])

    def _square_blocks(self, part: int, reached: set[Exponents]) -> Iterator[_Block]:
        """For each product of distinct bounds, the roots whose squares stay within the degrees that are reached."""
        space = self.domain.space
        tops = {}
        for vector in self._bases[part]:
            number = space.product_number(part, vector, vector)
            if rows := [row for row in reached if row[-1] == number]:
                highest = {i: max(row[i] for row in rows) for i in self.free}
                tops[vector] = highest, max(self._excess(row, {}) for row in rows)
        present = {i for highest, _ in tops.values() for i, top in highest.items() if top} | self._algebraic.keys()
        usable = [bound for bound, p in self.bounds.items() if parameters_in(p) <= present]
        intervals = [pair for pair in self._intervals if set(pair) <= set(usable)]
        others = [bound for bound in usable if not any(bound in pair for pair in intervals)]
        for count in range(min(len(others), 3) + 1):
            for factors in combinations(others, count):
                p = self._value(factors)
                used, spent = p.degrees(), max(self._excess(row, {}) for row in p.monoms())
                basis: list[tuple[Term | None, fmpq_mpoly]] = []
                for vector, (highest, total) in tops.items():
                    room = {i: (top - int(used[i])) // 2 for i, top in highest.items() if i in present}
                    rows = [row for row in self._exponents(room) if 2 * self._excess(row, {}) + spent <= total]
                    basis += [(vector, self._monomial(row)) for row in rows]
                yield from (_Block([*factors, *ends], basis, part) for ends in product(*intervals) if basis)

    def _entries(self, block: _Block) -> semidefinite.Block:
        space, p = self.domain.space, self._value(block.factors)
        is_strict = any(factor.kind == "lt" and factor in self.views for factor in block.factors)
        entries = []
        for place, (u, m) in enumerate(block.basis):
            budget.check()
            numbers = [space.product_number(block.part, u, v) if u and v else 0 for v, _ in block.basis]
            line = [
                self._cells(p * m * n * space.marker(k))
                for (_, n), k in zip(block.basis[: place + 1], numbers, strict=False)
            ]
            line[-1] |= {_STRICT: fmpq(1)} if is_strict else {}
            entries.append(line)
        return entries

    def solve(self, multipliers: Sequence[Multiplier], extra: int) -> list[Product] | None:
        """Products without units that add up to zero, with multipliers of up to `extra` more degrees."""
        if any(len(multiplier.degrees) > MAX_PARAMETERS for multiplier in multipliers):
            raise TooLarge
        blocks = [b for m in multipliers if m.row.kind != "eq" for b in self._multiplier_blocks(m, extra)]
        multiples = [
            (row, self._monomial(exponents))
            for row, base in multipliers
            if row.kind == "eq"
            for exponents in self._exponents({i: top + extra for i, top in base.items()})
            if self._excess(exponents, base) <= extra
        ]
        if len(blocks) + len(multiples) > MAX_COLUMNS // 4:
            raise TooLarge
        entries = [self._entries(block) for block in blocks]
        free = [self._cells(self.views[row] * monomial) for row, monomial in multiples]
        columns = [*free, *(cells for block in entries for line in block for cells in line)]
        reached = {key for cells in columns for key in cells if key is not _STRICT}
        squares = [block for part in range(self.parts) for block in self._square_blocks(part, reached)]
        sizes = [len(block.basis) for block in squares]
        if max(sizes, default=0) > MAX_BLOCK or sum(size**2 for size in sizes) // 2 > MAX_COLUMNS:
            raise TooLarge
        solution = semidefinite.solve([*entries, *map(self._entries, squares)], free, {_STRICT: fmpq(1)})
        if solution is None:
            return None
        space = self.domain.space
        weights: dict[Row, fmpq_mpoly] = {}
        for (row, monomial), weight in zip(multiples, solution.multiples, strict=True):
            weights[row] = weights.get(row, space.zero) + weight * monomial
        products = [Product(weight, [row]) for row, weight in weights.items() if not weight.is_zero()]
        for block, roots in zip([*blocks, *squares], solution.squares, strict=True):
            products += [Product(space.one * weight, block.factors, self._root(block, root)) for weight, root in roots]
        return products

    def _root(self, block: _Block, combination: semidefinite.Combination) -> fmpq_mpoly | dict[Term, fmpq_mpoly]:
        zero = self.domain.space.zero
        if block.basis[0][0] is None:
            return sum((c * block.basis[i][1] for i, c in combination.items()), zero)
        root: dict[Term, fmpq_mpoly] = {}
        for i, c in combination.items():
            leader, monomial = block.basis[i]
            for vector, share in self._bases[block.part][leader].items() if leader else ():
                root[vector] = root.get(vector, zero) + c * share * monomial
        return {vector: p for vector, p in root.items() if not p.is_zero()}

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


class TooLarge(Exception):
    """The program would take too long."""
