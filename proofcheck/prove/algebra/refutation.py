"""The forms in which a system of constraints is handed to each way of refuting it, and in which order."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial

from ...kernel.rules import Theorem
from ..engine import budget, scope
from ..engine.shapes import mentions
from .elimination import in_slack_variables, without_denominators, without_equations
from .products import by_products
from .relevance import around_goal, essential
from .saturation import Gathered
from .simplify import evident_refutation
from .squares import Programs
from .system import Slack, System, system_of

ROUNDS = (6, 16, 30, 30)  # of sampling, at each effort
MAX_DEPTH = 2  # of systems that certificates leave to be finished
MAX_REMEMBERED = 200  # systems


class Forms:
    """One system in equivalent forms, each computed once, with a memory of what was tried on them."""

    def __init__(self, system: System, depth: int = 0, is_essential: bool = False) -> None:
        self.original, self.depth, self.is_essential = system, depth, is_essential
        self._refutation: Theorem | None = None
        self._has_solution = False
        self._tried: set[Hashable] = set()
        self._slacks: Sequence[Slack] = ()  # that `shifted` has introduced
        self._children: dict[Hashable, Forms] = {}

    @cached_property
    def _cleared(self) -> System:
        return without_denominators(self.original)

    @cached_property
    def polynomial(self) -> System:
        return around_goal(self._cleared)

    @cached_property
    def _without_equations(self) -> System:
        return without_equations(self._cleared)

    @cached_property
    def solved(self) -> System:
        return around_goal(self._without_equations)

    @cached_property
    def shifted(self) -> System:
        system = in_slack_variables(self.solved)
        self._slacks = system.slacks[len(self.original.slacks) :]
        return system

    @cached_property
    def _distinct(self) -> list[System]:
        """The most simplified first."""
        systems = (self.shifted, self.solved, self.polynomial)
        return list({frozenset(system.constraints): system for system in systems}.values())

    @cached_property
    def _programs(self) -> Programs:
        return Programs(self._distinct)

    @cached_property
    def _essential(self) -> Forms | None:
        if self.is_essential:
            return None
        smaller = essential(self.polynomial, ROUNDS[0]) or essential(self.solved, ROUNDS[0])
        return Forms(smaller, self.depth, is_essential=True) if smaller else None

    def _child(self, system: System) -> Forms:
        """The forms of a system that this one leads to."""
        key = system.generators, *((c.kind, str(c.polynomial)) for c in system.constraints)
        return self._children.setdefault(key, Forms(system, self.depth + 1))

    @property
    def _is_open(self) -> bool:
        return not self._refutation and not self._has_solution

    def _once(self, key: Hashable, attempt: Callable[[], Theorem | None], share: float = 1.0) -> None:
        """Make an attempt with a share of the budget, unless the system is settled or the attempt ran to its end."""

        def run() -> None:
            if found := attempt():
                for slack in reversed(self._slacks):
                    found = slack.removed(found)
                self._refutation = found
            self._tried.add(key)

        if self._is_open and key not in self._tried:
            budget.within(share * budget.remaining(), run)

    def _evident(self) -> Theorem | None:
        if found := evident_refutation(self._cleared) or evident_refutation(self._without_equations):
            return found
        # An equation that does not follow by substitution is proved as two inequalities.
        self._has_solution = any(c.is_goal and c.kind == "ne" for c in self.solved.constraints)
        return None if self._has_solution else evident_refutation(self.shifted)

    def _sample(self, effort: int) -> None:
        from .sampling import has_solution  # numpy is slow to load

        self._has_solution = has_solution(self.shifted, ROUNDS[effort])

    def _by_means(self, level: int) -> None:
        """Every method at one level, in the order of what they return for their time."""

        def nested(system: System) -> Theorem | None:
            return self._child(system).refutation(level)

        self._once("evident", self._evident)
        self._once(("sample", ROUNDS[level]), partial(self._sample, level))
        if self._is_open and (smaller := self._essential):
            self._once(("essential", level), lambda: smaller.refutation(level), 0.8)
            # The whole system stays a level behind, unless strictness may rest on what sampling cannot see.
            if not smaller._has_solution and any(c.is_goal and c.kind == "lt" for c in self.solved.constraints):
                level -= 1
        if level < 0 or not self._is_open:
            return
        first, *others = (partial(by_products, system, max(level - 1, 0)) for system in self._distinct)
        if not level:
            self._once(("products", 0, 0), first, 0.5)
        finish = nested if self.depth < MAX_DEPTH else None
        # About the cells of sequences, a first program seldom succeeds, and takes long to fail.
        is_brief = not level and any(mentions(term, "apply") for term in self.original.generators)
        self._once(("squares", level), lambda: self._programs.refutation(level, finish), 0.15 if is_brief else 0.7)
        for position, attempt in enumerate((first, *others)):
            self._once(("products", position, max(level - 1, 0)), attempt, 0.6)

    def _apart_from_goal(self) -> Theorem | None:
        """The constraints that are cut off from the goal may clash."""
        whole = self._without_equations
        aside = whole.having(c for c in whole.constraints if c not in self.solved.constraints)
        return self._child(aside).refutation(0) if aside.compound else None

    def refutation(self, effort: int) -> Theorem | None:
        for level in range(effort + 1):
            self._by_means(level)
        if self._has_solution and effort and "apart" not in self._tried:
            self._refutation = self._apart_from_goal()
            self._tried.add("apart")
        return self._refutation


def _forms_of(found: Gathered) -> Forms:
    """The same facts are often gathered again, at a higher effort or by another technique."""
    key = found.goal, *((formula, theorem.hypotheses) for formula, theorem in found.comparisons.items())
    remembered: dict[Hashable, Forms] = scope.current().memory.setdefault(Forms, {})
    if key not in remembered:
        if len(remembered) == MAX_REMEMBERED:
            del remembered[next(iter(remembered))]
        remembered[key] = Forms(system_of(found))
    return remembered[key]


def by_cheap_means(found: Gathered, effort: int) -> Theorem | None:
    """More effort gathers more facts and distinguishes more cases, and these methods should see them first."""
    return _forms_of(found).refutation(0)


def by_all_means(found: Gathered, effort: int) -> Theorem | None:
    return _forms_of(found).refutation(effort)
