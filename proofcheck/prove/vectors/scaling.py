"""Set parameters to 1 where a change of units allows it, and restore them in a certificate."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import prod

from flint import fmpq, fmpq_mat, fmpq_mpoly

from ...kernel.terms import ONE, Term
from ..algebra.system import Exponents, terms_of
from .forms import Form, Row, Space, Vector


def _null_space(equations: Sequence[Mapping[Hashable, int]], keys: Sequence[Hashable]) -> list[dict[Hashable, fmpq]]:
    """A basis of the solutions in echelon form, with the leading entries as early among the keys as can be."""
    backwards = keys[::-1]
    echelon, rank = fmpq_mat([[equation.get(key, 0) for key in backwards] for equation in (*equations, {})]).rref()
    pivots = {next(j for j in range(len(keys)) if echelon[i, j]): i for i in range(rank)}
    free = [j for j in reversed(range(len(keys))) if j not in pivots]
    return [{backwards[j]: fmpq(1)} | {backwards[k]: -echelon[i, j] for k, i in pivots.items()} for j in free]


class Scaling:
    """For each parameter that serves as a unit, the dimension in that unit of everything else."""

    def __init__(self, space: Space, rows: Iterable[Row], candidates: Mapping[int, Row]) -> None:
        """The candidates for units come with their signs, the best first."""
        self.space = space
        equations = {}
        for row in rows:
            first, *others = (self._factors(exponents) for exponents, _ in row.terms)
            for other in others:
                gap = {key: other.get(key, 0) - first.get(key, 0) for key in (*first, *other)}
                equations[frozenset(entry for entry in gap.items() if entry[1])] = gap
        keys = dict.fromkeys([*candidates, *(key for gap in equations.values() for key in gap)])
        ranked = sorted(keys, key=lambda key: 0 if isinstance(key, int) else 1 if isinstance(key, tuple) else 2)
        self.dimensions: dict[int, dict[Hashable, fmpq]] = {}
        for solution in _null_space(list(equations.values()), ranked):
            unit = next(iter(solution))
            if isinstance(unit, int) and unit in candidates and all(value.q == 1 for value in solution.values()):
                self.dimensions[unit] = solution
        self.units = {unit: candidates[unit] for unit in self.dimensions}

    def _factors(self, exponents: Exponents) -> dict[Hashable, int]:
        """Parameters by position, vectors as (part, vector), and other unknowns by name."""
        found: dict[Hashable, int] = {i: count for i, count in enumerate(exponents[:-1]) if count}
        unknown = self.space.unknowns[exponents[-1]]
        vectors: list[Hashable] = [(unknown.part, vector) for vector in unknown.vectors]
        for key in vectors or [f"unknown {exponents[-1]}"]:
            found[key] = found.get(key, 0) + 1
        return found

    def without_units(self, form: Form) -> Form:
        return form.subs(dict.fromkeys(self.units, 1)) if self.units else form

    def _dimension(self, factors: Mapping[Hashable, int]) -> list[int]:
        return [sum(int(d.get(key, 0)) * count for key, count in factors.items()) for d in self.dimensions.values()]

    def dimension(self, form: Form) -> list[int]:
        return self._dimension(self._factors(terms_of(form)[0][0]))

    def shortfalls(self, dimensions: Sequence[Sequence[int]]) -> list[dict[int, int]]:
        """The powers of the units that bring things of these dimensions to a common one."""
        tops = [max(column) for column in zip(*dimensions, strict=True)]
        return [{u: top - own for u, top, own in zip(self.units, tops, d, strict=True)} for d in dimensions]

    def power(self, counts: Mapping[int, int]) -> fmpq_mpoly:
        return prod((self.space.ring.gen(i) ** count for i, count in counts.items()), start=self.space.one)

    def restored(self, p: fmpq_mpoly) -> fmpq_mpoly:
        """The homogeneous polynomial that is p where the units are 1."""
        return self.restored_vector({ONE: p})[ONE]

    def restored_vector(self, vector: Vector) -> dict[Term, fmpq_mpoly]:
        terms = [(atom, row, c) for atom, p in vector.items() for row, c in terms_of(p)]
        dimensions = [self._dimension({**dict(enumerate(row[:-1])), (0, atom): 1}) for atom, row, _ in terms]
        result = dict.fromkeys(vector, self.space.zero)
        for (atom, row, c), counts in zip(terms, self.shortfalls(dimensions), strict=True):
            result[atom] += self.space.ring.from_dict({row: c}) * self.power(counts)
        return result
