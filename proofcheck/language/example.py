"""Examples: an author's evidence that the givens of some claims can be met."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..kernel.sorts import INT, OUTCOME, is_random
from .errors import InputError, caller
from .nodes import Expression, node, variable_class
from .problem import Exhibit, Problem
from .steps import Instance, listed
from .vocabulary import all_of, almost_surely, exists, forall, measurable


class Example:
    """Values that meet the givens of the claims that take it as their `example`.

    `point` is written like a counterexample. It need not meet a given that is concluded, word for word, by a claim in
    `using` or by an earlier claim with this example. It has to meet the givens of that claim instead.
    """

    def __init__(self, point: Mapping[str, Any] | None = None, *, using: Any = ()) -> None:
        self._location, self._point, self._lemmas = caller(), _values(point), _problems(using)

    def extend(self, point: Mapping[str, Any] | None = None, *, using: Any = ()) -> Example:
        """This example as it stands, with further or other values, and further claims."""
        extended = Example(self._point | _values(point), using=using)
        extended._lemmas[:0] = self._lemmas
        return extended


def exhibit(example: Example | None) -> Exhibit | None:
    """The example as it stands, for the claim that is being made."""
    if example is None:
        return None
    if not isinstance(example, Example):
        raise InputError("`example` takes an Example, such as Example({'x': '1/2'})")
    return Exhibit(example._point, tuple(example._lemmas), example._location)


def share(problem: Problem, example: Example | None) -> None:
    """Let later claims with this example take the claim's conclusion as a given."""
    if example:
        example._lemmas.append(problem)


def has_solution(statements: Any, *names: Expression) -> Expression:
    """Some values of the names meet the statements almost surely, and those that are random are measurable."""
    random = [name for name in names if is_random(getattr(name, "sort", INT))]
    t, events = variable_class(INT)("t"), node("events")
    measured = [measurable(x, events) if x.sort[0] == OUTCOME else forall(measurable(x[t], events), t) for x in random]
    return exists(almost_surely(all_of(*listed(statements), *measured)), *names)


def _values(point: Any) -> dict[str, Any]:
    if point is not None and not (isinstance(point, Mapping) and all(isinstance(name, str) for name in point)):
        raise InputError("an example's point maps names to values, as in {'x': '1/2'}", caller())
    return dict(point or {})


def _problems(using: Any) -> list[Problem]:
    claims = listed(using)
    if any(isinstance(claim, Instance) or not hasattr(claim, "problem") for claim in claims):
        raise InputError("an example's `using` takes claims as they stand, without `at`", caller())
    return [claim.problem for claim in claims]
