"""Candidate summands of a refutation: each is a product of constraints, its base, times a monomial."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ..engine import budget
from .system import Constraint, Exponents, Product, System, terms_of

BITS = 16  # a monomial is packed into one integer, so that multiplying is adding and dividing is subtracting
MAX_DEGREE = 1 << (BITS - 4)
MAX_FACTOR_TERMS = 40

Need = tuple[int, bool]  # a monomial, and whether a positive coefficient on it is wanted


class Base(NamedTuple):
    kind: str
    cells: dict[int, fmpq]
    factors: Sequence[Constraint]
    root: fmpq_mpoly | None = None

    def times(self, multiplier: int) -> dict[int, fmpq]:
        return {monomial + multiplier: coefficient for monomial, coefficient in self.cells.items()}


class Pool:
    def __init__(self, system: System) -> None:
        self.system = system
        self.used = system.used
        self.units = {i: 1 << (BITS * place) for place, i in enumerate(self.used)}  # each generator as a monomial
        self.odd = sum(self.units.values())  # the lowest bit of each exponent
        self.borrow = self.odd << (BITS - 1)  # the highest, which a subtraction clears if it goes below zero
        self.unsigned = self._mask(lambda sign: sign is None)  # the generators that may be negative
        self.weak = self._mask(lambda sign: sign is None or sign.kind == "le")  # those that may be zero
        self.bases: list[Base] = []
        self.columns: dict[tuple[int, int], None] = {}  # (base, multiplier)
        self.monomials: dict[int, None] = {0: None}
        self.needs: dict[Need, None] = {}
        self._cancellers: dict[Need, list[int]] = {}  # the bases that have such a term
        self.one = self.add_base([])
        self.singles = {c: self.add_base([c]) for c in system.compound if c.kind != "ne" or len(c.polynomial) < 6}
        self.goals = [c for c in self.singles if c.is_goal and c.kind != "ne"] or list(self.singles)

    def _mask(self, chosen: Callable[[Constraint | None], bool]) -> int:
        return ((1 << BITS) - 1) * sum(unit for i, unit in self.units.items() if chosen(self.system.signs.get(i)))

    def pack(self, row: Exponents) -> int:
        return sum(row[i] * unit for i, unit in self.units.items())

    def unpack(self, monomial: int) -> Exponents:
        row = [0] * self.system.ring.nvars()
        for place, i in enumerate(self.used):
            row[i] = monomial >> (BITS * place) & ((1 << BITS) - 1)
        return tuple(row)

    def polynomial(self, cells: dict[int, fmpq]) -> fmpq_mpoly:
        return self.system.ring.from_dict({self.unpack(monomial): c for monomial, c in cells.items()})

    def divides(self, factor: int, monomial: int) -> bool:
        return ((monomial | self.borrow) - factor) & self.borrow == self.borrow

    def is_nonnegative(self, monomial: int) -> bool:
        return not monomial & self.unsigned & self.odd

    def kind(self, base: int, multiplier: int) -> str:
        kind = self.bases[base].kind
        return "le" if kind == "lt" and multiplier & self.weak else kind

    def add_base(self, factors: Sequence[Constraint], root: fmpq_mpoly | None = None) -> int:
        p = self.system.ring.constant(1) if root is None else root**2
        for factor in factors:
            p *= factor.polynomial ** (2 if factor.kind == "ne" else 1)
        kinds = {factor.kind for factor in factors}
        kind = "eq" if "eq" in kinds else "le" if "le" in kinds or root is not None else "lt"
        self.bases.append(Base(kind, {self.pack(row): c for row, c in terms_of(p)}, factors, root))
        return len(self.bases) - 1

    def multiples(self, count: int) -> Iterator[Sequence[Constraint]]:
        """Choices of this many inequalities that are worth multiplying."""
        small = [c for c in self.singles if c.kind in ("le", "lt") and len(c.polynomial) <= MAX_FACTOR_TERMS]
        for factors in combinations_with_replacement(small[: 24 // count], count):
            if count == 2 or sum(factor.is_goal for factor in factors) <= 1:
                yield factors

    def offer(self, bases: Iterable[int]) -> None:
        """Let the bases cancel monomials from now on."""
        for base in bases:
            for monomial, coefficient in self.bases[base].cells.items():
                for positive in (True, False) if self.bases[base].kind == "eq" else (coefficient > 0,):
                    self._cancellers.setdefault((monomial, positive), []).append(base)

    def add_column(self, base: int, multiplier: int) -> None:
        kind, cells = self.bases[base][:2]
        if (base, multiplier) in self.columns or (kind != "eq" and not self.is_nonnegative(multiplier)):
            return
        budget.charge(len(cells))
        self.columns[base, multiplier] = None
        for monomial, coefficient in cells.items():
            monomial += multiplier
            self.monomials[monomial] = None
            if kind == "eq" or coefficient > 0:
                self.needs[monomial, False] = None
            if (kind == "eq" or coefficient < 0) and not self.is_nonnegative(monomial):
                self.needs[monomial, True] = None

    def grow(self, limit: int, done: set[Need]) -> None:
        """Add a column for each way to cancel each monomial that still needs it."""
        for need in [need for need in self.needs if need not in done]:
            budget.check(4 + len(self._cancellers) / 13)
            if len(self.columns) > limit:
                return
            done.add(need)
            target = need[0] | self.borrow
            for (monomial, positive), bases in self._cancellers.items():
                if positive == need[1] and (target - monomial) & self.borrow == self.borrow:
                    for base in bases if monomial or not need[0] or len(bases) < 8 else ():
                        self.add_column(base, need[0] - monomial)
                    if len(self.columns) > 2 * limit:
                        return

    def product(self, position: int, multiplier: int, weight: fmpq, root: fmpq_mpoly | None = None) -> Product:
        """A column with this weight, times the square of the root."""
        base = self.bases[position]
        if base.kind == "eq":
            return Product(self.polynomial({multiplier: weight}), base.factors)
        product = self.system.monomial(self.unpack(multiplier), weight, *base.factors)
        root = base.root if root is None else root
        return product if root is None else replace(product, root=product.root * root)
