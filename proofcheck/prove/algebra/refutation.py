"""The forms in which a system of constraints is handed to each way of refuting it, and in which order."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial

from ...kernel.rules import Theorem
from .. import budget
from ..saturation import Gathered
from .elimination import in_slack_variables, without_denominators, without_equations
from .products import by_products
from .radicals import by_raising
from .simplify import evident_refutation
from .squares import by_squares
from .subdivision import by_subdivision
from .system import System, system_of

ROUNDS = (6, 16, 30, 30)  # of sampling, at each effort
MAX_REMEMBERED = 200  # systems


class Forms:
    """One system in equivalent forms, each computed once, with a memory of what was tried on them."""

    def __init__(self, system: System) -> None:
        self.original = system
        self._refutation: Theorem | None = None
        self._has_solution = False
        self._tried: set[Hashable] = set()

    @cached_property
    def polynomial(self) -> System:
        return without_denominators(self.original)

    @cached_property
    def solved(self) -> System:
        return without_equations(self.polynomial)

    @cached_property
    def shifted(self) -> System:
        return in_slack_variables(self.solved)

    @cached_property
    def distinct(self) -> list[System]:
        """The most simplified first."""
        systems = (self.shifted, self.solved, self.polynomial)
        return list({frozenset(system.constraints): system for system in systems}.values())

    def _once(self, key: Hashable, attempt: Callable[[], Theorem | None], share: float = 1.0) -> None:
        """Make an attempt with a share of the time, unless the system is settled or the attempt ran to its end."""

        def run() -> None:
            self._refutation = attempt()
            self._tried.add(key)

        if not self._refutation and not self._has_solution and key not in self._tried:
            budget.within(share * budget.remaining(), run)

    def _evident(self) -> Theorem | None:
        if found := evident_refutation(self.polynomial) or evident_refutation(self.solved):
            return found
        # An equation that does not follow by substitution is proved as two inequalities.
        self._has_solution = any(c.is_goal and c.kind == "ne" for c in self.solved.constraints)
        return None if self._has_solution else evident_refutation(self.shifted)

    def _sample(self, effort: int) -> None:
        from .sampling import has_solution  # numpy is slow to load

        self._has_solution = has_solution(self.shifted, ROUNDS[effort])

    def by_cheap_means(self, effort: int) -> Theorem | None:
        self._once("evident", self._evident)
        self._once(("sample", ROUNDS[effort]), partial(self._sample, effort))
        self._once(("cones", 0), lambda: by_subdivision(self.shifted, 0), 0.5)
        level = (0, 0, 1, 2)[effort]
        for k in range(3):
            self._once(("products", k, level), partial(self._products, k, level))
        return self._refutation

    def _products(self, k: int, level: int) -> Theorem | None:
        return by_products(self.distinct[k], level) if k < len(self.distinct) else None

    def by_all_means(self, effort: int, depth: int = 2) -> Theorem | None:
        def finish(system: System) -> Theorem | None:
            return Forms(system).by_all_means(effort, depth - 1)

        self.by_cheap_means(0)
        self._once(("sample", ROUNDS[effort]), partial(self._sample, effort))
        for level in range(effort + 1):
            self._once(("squares", level), lambda: by_squares(self.distinct, level, finish if depth else None), 0.5)
            self._once(("cones", level), lambda: by_subdivision(self.shifted, level), 0.4)
            if depth == 2:
                self._once(
                    ("raising", level),
                    lambda: by_raising(self.polynomial, lambda s: Forms(s).by_all_means(level, 1)),
                    0.6,
                )
            if level == 1:
                self.by_cheap_means(2)
        return self._refutation


_remembered: dict[Hashable, Forms] = {}


def forms_of(found: Gathered) -> Forms:
    """The same facts are often gathered again, at a higher effort or by another technique."""
    key = found.goal, *((formula, theorem.hypotheses) for formula, theorem in found.comparisons.items())
    if key not in _remembered:
        if len(_remembered) == MAX_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        _remembered[key] = Forms(system_of(found))
    return _remembered[key]


def by_linear_programming(found: Gathered, effort: int) -> Theorem | None:
    return forms_of(found).by_cheap_means(effort)


def by_semidefinite_programming(found: Gathered, effort: int) -> Theorem | None:
    return forms_of(found).by_all_means(effort)
