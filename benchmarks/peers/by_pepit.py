"""PEPit, which finds the worst case of a claim by a semidefinite program, at given numbers for its parameters.

So it can refute a claim at some parameters, but can establish only one that has none.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from flint import fmpq

from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.point import Point
from proofcheck.kernel.sorts import INT, REAL
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import TRUE, Term, number, substitute

from .encoding import Unsupported, conjuncts
from .performance_estimation import Problem, unrolled

SETTINGS = 8  # of the parameters
_DRAWS = 500
_VALUES = {INT: ("1", "2", "3"), REAL: ("1", "1", "2", "5", "1/2", "1/4", "1/5", "9/10")}
_TOLERANCE = 1e-3


def _settings(statement: Statement, parameters: list[Term]) -> Iterator[dict[Term, Term]]:
    """Numbers that meet the givens which are about nothing else."""
    conditions = Statement(tuple(x for x in conjuncts(statement.given) if x.free <= set(parameters)), TRUE)
    random, seen = Random(0), set()
    for _ in range(_DRAWS):
        values = tuple(fmpq(random.choice(_VALUES[str(name.sort)])) for name in parameters)
        point = Point({(name, ()): value for name, value in zip(parameters, values, strict=True)})
        if values not in seen and check_point(conditions, point).meets_givens:
            yield dict(zip(parameters, map(number, values), strict=True))
        seen.add(values)


def decide(statement: Statement) -> bool | None:
    if all(name.sort in (INT, REAL, (INT, REAL)) for name in statement.variables):
        raise Unsupported("no vectors")
    parameters = [name for name in statement.variables if name.sort in (INT, REAL)]
    for setting in islice(_settings(statement, parameters), SETTINGS):
        given = [*unrolled(substitute(formula, setting) for formula in statement.given)]
        for goal in unrolled([substitute(statement.show, setting)]):
            try:
                if Problem(given).worst_violation(goal) > _TOLERANCE:
                    return False
            except ZeroDivisionError:  # PEPit's smooth and strongly convex functions need mu < L
                if not parameters:
                    raise
    return None if parameters else True
