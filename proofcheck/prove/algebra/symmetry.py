"""Changes of variable that leave a system alone. A certificate that shares them is easier to find."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, permutations, product
from math import factorial, prod
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpz_mat

from ...kernel.polynomial import UNIT
from .matrices import combined
from .pool import Pool
from .system import Constraint, Product, System

MAX_CANDIDATES = 600  # permutations to test
MAX_ORDER = 24  # of a group of permutations


class _Permutation(NamedTuple):
    images: Sequence[int]  # of all the ring's generators
    constraints: Mapping[Constraint, tuple[Constraint, int]]  # each one's image, and -1 if an equation is turned round

    def moved(self, p: fmpq_mpoly) -> fmpq_mpoly:
        return p.compose(*map(p.context().gen, self.images))

    def product(self, original: Product) -> Product:
        weight, root = (self.moved(p) if isinstance(p, fmpq_mpoly) else p for p in (original.weight, original.root))
        images = [self.constraints[factor] for factor in original.factors]
        return Product(weight * prod(sign for c, sign in images if c.kind == "eq"), [c for c, _ in images], root)


def _permutations(system: System) -> Iterator[_Permutation]:
    alike: dict[Hashable, list[int]] = {}
    for i in system.used:
        roles = sorted((c.kind, len(c.polynomial.derivative(i)), c.degrees.get(i, 0)) for c in system.constraints)
        alike.setdefault(tuple(roles), []).append(i)
    if prod(factorial(len(members)) for members in alike.values()) > MAX_CANDIDATES:
        return
    known = {(c.kind, str(-c.polynomial)): (c, -1) for c in system.constraints if c.kind in ("eq", "ne")}
    known |= {(c.kind, str(c.polynomial)): (c, 1) for c in system.constraints}
    for choice in product(*map(permutations, alike.values())):
        moves = dict(zip(chain(*alike.values()), chain(*choice), strict=True))
        images: dict[Constraint, tuple[Constraint, int]] = {}
        candidate = _Permutation([moves.get(i, i) for i in range(system.ring.nvars())], images)
        for constraint in system.constraints:
            image = known.get((constraint.kind, str(candidate.moved(constraint.polynomial))))
            if image is None or image[0].is_goal != constraint.is_goal:
                break
            images[constraint] = image
        else:
            yield candidate


class Symmetries:
    """Scalings and changes of sign split the bases. Permutations let one summand stand for all its images."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._parities: list[int] = []  # a basis, modulo 2, of the exponents that occur
        self._grades: dict[int, tuple[int, ...]] = {}
        self._orbits: dict[int, list[int]] = {}
        for constraint, base in pool.singles.items():
            cells = pool.bases[base].cells
            offset = next(iter(cells), 0) if constraint.kind == "eq" else 0
            for monomial in cells:
                if rest := self.parity(monomial ^ offset):
                    self._parities.append(rest)

    @cached_property
    def _weights(self) -> list[list[int]]:
        used = self.pool.used
        steps = [[row[i] - c.terms[0][0][i] for i in used] for c in self.pool.singles for row, _ in c.terms]
        differences = fmpz_mat(steps or [[0] * len(used)])
        kernel, rank = (differences.transpose() * differences).nullspace()
        return [[int(weight) for weight in column] for column in kernel.transpose().tolist()[:rank]]

    def parity(self, monomial: int) -> int:
        bits = monomial & self.pool.odd & self.pool.unsigned
        for known in self._parities:
            bits = min(bits, bits ^ known)
        return bits

    def grade(self, monomial: int) -> tuple[int, ...]:
        if self._weights and monomial not in self._grades:
            row = self.pool.unpack(monomial)
            exponents = [row[i] for i in self.pool.used]
            self._grades[monomial] = tuple(sum(map(mul, weights, exponents)) for weights in self._weights)
        return self._grades.get(monomial, ())

    def blocks(self, squares: Sequence[int]) -> list[list[int]]:
        """The basis, split so that no square needs elements of two parts."""
        parts: dict[Hashable, list[int]] = {}
        for square in sorted(squares, reverse=True):
            parts.setdefault((square & self.pool.odd, self.parity(square >> 1), self.grade(square)), []).append(square)
        return list(parts.values())

    @cached_property
    def group(self) -> list[_Permutation]:
        """Empty unless it is of use."""
        found = list(_permutations(self.pool.system))
        return found if 1 < len(found) <= MAX_ORDER else []

    def _orbit(self, monomial: int) -> list[int]:
        if monomial not in self._orbits:
            powers = [(i, e) for i, e in enumerate(self.pool.unpack(monomial)) if e]
            self._orbits[monomial] = [sum(e * self.pool.units[g.images[i]] for i, e in powers) for g in self.group]
        return self._orbits[monomial]

    def folded(self, cells: Mapping[int, fmpq]) -> dict[int, fmpq]:
        """The cells with the monomials of each orbit counted as one."""
        return combined((value, {min(self._orbit(monomial)): UNIT}) for monomial, value in cells.items())

    def representatives(self, blocks: Iterable[tuple[int, list[int]]]) -> Iterator[tuple[int, list[int]]]:
        """The (base, multipliers) that are not images of earlier ones."""
        seen: set[Hashable] = set()
        for base, part in blocks:
            factors = self.pool.bases[base].factors
            if (frozenset(factors), len(factors), frozenset(part)) not in seen:
                yield base, part
                for g, moved in zip(self.group, zip(*map(self._orbit, part), strict=True), strict=True):
                    images = frozenset(g.constraints[factor][0] for factor in factors)
                    seen.add((images, len(factors), frozenset(moved)))

    def unfolded(self, products: Iterable[Product]) -> list[Product]:
        return [g.product(original) for original in products for g in self.group]
