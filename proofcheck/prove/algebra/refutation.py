"""The forms in which a system of constraints is handed to each way of refuting it."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from ...kernel.rules import Theorem
from ..saturation import Gathered
from .elimination import in_slack_variables, without_denominators, without_equations
from .products import by_products
from .simplify import evident_refutation
from .system import System, system_of


class Forms:
    """One system in equivalent forms, each computed once."""

    def __init__(self, system: System) -> None:
        self.original = system

    @cached_property
    def polynomial(self) -> System:
        return without_denominators(self.original)

    @cached_property
    def solved(self) -> System:
        return without_equations(self.polynomial)

    @cached_property
    def shifted(self) -> System:
        return in_slack_variables(self.solved)

    def distinct(self) -> Iterator[System]:
        """The most simplified first."""
        seen: list[set[object]] = []
        for system in (self.shifted, self.solved, self.polynomial):
            if set(system.constraints) not in seen:
                seen.append(set(system.constraints))
                yield system


_forms: WeakKeyDictionary[Gathered, Forms] = WeakKeyDictionary()


def forms_of(found: Gathered) -> Forms:
    if found not in _forms:
        _forms[found] = Forms(system_of(found))
    return _forms[found]


def by_linear_programming(found: Gathered, effort: int) -> Theorem | None:
    forms = forms_of(found)
    if evident := evident_refutation(forms.polynomial) or evident_refutation(forms.solved):
        return evident
    if any(constraint.is_goal and constraint.kind == "ne" for constraint in forms.solved.constraints):
        return None  # an equation that does not follow by substitution is proved as two inequalities
    if evident := evident_refutation(forms.shifted):
        return evident
    return next(filter(None, (by_products(system, effort) for system in forms.distinct())), None)
