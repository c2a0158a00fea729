"""Refutations by sums of squares (the Positivstellensatz), found by semidefinite programming."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from math import prod

from flint import fmpq

from ...kernel.rules import Theorem
from ..engine import budget
from .bases import Multipliers, Plan, dense_programs, sparse_programs
from .matrices import Cells
from .pool import Pool
from .semidefinite import Block, solve
from .symmetry import Symmetries
from .system import Constraint, Product, Refuter, System

MAX_ENTRIES = (300, 1_500, 6_000, 25_000)  # of all blocks of one program, at each effort
MAX_GENERATORS = (8, 12, 20, 30)
MIN_FOLDED = 150  # entries, below which permutations would only make the certificate longer
MAX_TERMS = 600  # in a constraint
MAX_DEGREE = 40
MAX_LEARNT = 12  # equations from one certificate
_TOTAL = "the weights that may not all vanish"


def _entries(blocks: Iterable[tuple[int, Sequence[int]]]) -> int:
    return sum(len(part) * (len(part) + 1) // 2 for _, part in blocks)


class _Program:
    def __init__(self, pool: Pool, symmetries: Symmetries, multipliers: Multipliers) -> None:
        self.pool = pool
        inequalities = {base: options for base, options in multipliers.items() if pool.bases[base].kind != "eq"}
        self.free = [(base, [m]) for base, options in multipliers.items() if base not in inequalities for m in options]
        self.blocks = [(base, part) for base, options in inequalities.items() for part in symmetries.blocks(options)]
        goal = pool.goals[0] if len(pool.goals) == 1 and pool.goals[0].kind != "eq" else None
        self.goal = pool.singles[goal] if goal else None
        # A strict summand gets a block of its own, so that it shows in the answer.
        sources = [pool.singles[goal]] if goal and goal.kind == "lt" else list(inequalities)
        alone = {(base, part[0]) for base, part in self.blocks if len(part) == 1}
        strict = [(b, m) for b in sources for m in inequalities.get(b, ()) if pool.kind(b, m) == "lt"]
        self.blocks += [(base, [m]) for base, m in strict if (base, m) not in alone]
        self.folding = symmetries if _entries(self.blocks) > MIN_FOLDED and symmetries.group else None
        if self.folding:
            self.free, self.blocks = (list(symmetries.representatives(some)) for some in (self.free, self.blocks))
        self.size = _entries(self.free) + _entries(self.blocks)

    def _cells(self, base: int, multiplier: int) -> Cells:
        cells = self.pool.bases[base].times(multiplier)
        return self.folding.folded(cells) if self.folding else cells

    def _is_strict(self, base: int, part: Sequence[int]) -> bool:
        return len(part) == 1 and self.pool.kind(base, part[0]) == "lt"

    def _block(self, base: int, part: Sequence[int]) -> Block:
        budget.check(17 + 2.5 * len(part) ** 2)
        cells = cache(partial(self._cells, base))
        block: list[list[Cells]] = [[cells((a + b) >> 1) for b in part[: i + 1]] for i, a in enumerate(part)]
        if base == self.goal or (self.goal is None and self._is_strict(base, part)):
            for row in block:
                row[-1] = {**row[-1], _TOTAL: fmpq(1)}
        return block

    def refutation(self, finish: Refuter | None) -> Theorem | None:
        pool = self.pool
        free = [self._cells(base, multiplier) for base, [multiplier] in self.free]
        solution = solve([self._block(*block) for block in self.blocks], free, {_TOTAL: fmpq(1)})
        if solution is None:
            return None
        ideal: dict[int, dict[int, fmpq]] = {}
        for (base, [multiplier]), weight in zip(self.free, solution.multiples, strict=True):
            if weight:
                ideal.setdefault(base, {})[multiplier] = weight
        vanishing = [Product(pool.polynomial(cells), pool.bases[base].factors) for base, cells in ideal.items()]
        squares, strict = [], False
        for (base, part), found in zip(self.blocks, solution.squares, strict=True):
            for weight, root in found:
                if len(root) == 1:
                    [(i, c)] = root.items()
                    squares.append(pool.product(base, part[i], weight * c * c))
                    strict |= pool.kind(base, part[i]) == "lt"
                else:
                    cells = {(part[i] & ~pool.odd) >> 1: c for i, c in root.items()}
                    squares.append(pool.product(base, part[0] & pool.odd, weight, pool.polynomial(cells)))
        if self.folding:
            squares, vanishing = self.folding.unfolded(squares), self.folding.unfolded(vanishing)
        if strict:
            return pool.system.refutation([*squares, *vanishing])
        return finish(_where_all_vanish(pool.system, squares, vanishing)) if finish else None


def _where_all_vanish(system: System, squares: Sequence[Product], vanishing: Sequence[Product]) -> System:
    """Nonnegative summands that add up to zero are each zero: the system with the simplest of these equations."""

    def equation(square: Product) -> Constraint:
        weak = [factor for factor in square.factors if factor.kind == "le"]
        p = prod((factor.polynomial for factor in weak), start=system.ring.constant(1) * square.root)

        def identity(negated: Constraint) -> Iterator[Product]:
            yield Product(square.weight, [negated, *(factor for factor in square.factors if factor.kind != "le")])
            for other in (*squares, *vanishing):
                if other is not square:
                    yield replace(other, factors=[*other.factors, *weak])

        return system.derived("eq", p, identity)

    distinct = {str(constraint.polynomial): constraint for constraint in map(equation, squares)}.values()
    simplest = sorted(distinct, key=lambda c: (c.polynomial.total_degree(), len(c.polynomial)))[:MAX_LEARNT]
    return system.having([*system.constraints, *simplest])


class _Queue:
    """The programs of one source, which lose their place in it when time runs out and then find it again."""

    def __init__(self, source: Callable[[], Iterator[Plan]]) -> None:
        self._source, self._position = source, 0
        self._plans: Iterator[Plan] | None = None

    @cached_property
    def first(self) -> _Program | None:
        plans, self._plans = self._plans or islice(self._source(), self._position, None), None
        plan = next(plans, None)
        self._plans = plans
        return _Program(*plan) if plan else None

    def advance(self) -> None:
        self._position += 1
        del self.first


def _is_tractable(system: System) -> bool:
    polynomials = [c.polynomial for c in system.compound]
    is_small = all(len(p) <= MAX_TERMS and p.total_degree() <= MAX_DEGREE for p in polynomials)
    return is_small and any(c.kind != "ne" for c in system.compound)


class Programs:
    """The semidefinite programs for some forms of one system, tried from the smallest up and each only once."""

    def __init__(self, systems: Sequence[System]) -> None:
        self._generators = min(len(system.used) for system in systems)
        self._queues = [
            _Queue(partial(source, system))
            for system in systems
            if _is_tractable(system)
            for source in (dense_programs, sparse_programs)
        ]

    def refutation(self, effort: int, finish: Refuter | None) -> Theorem | None:
        """A certificate may show only that some polynomials vanish on the solutions; `finish` then takes over."""
        if self._generators > MAX_GENERATORS[effort]:
            return None
        while ready := [(q.first, q) for q in self._queues if q.first and q.first.size <= MAX_ENTRIES[effort]]:
            program, queue = min(ready, key=lambda entry: entry[0].size)
            if found := program.refutation(finish):
                return found
            queue.advance()
        return None
