"""Every path of the process that a statement's recurrences define, each with its exact probability.

A draw uniform[t] is an interval. A test `uniform[t] < p` that the interval does not decide splits the path in two.
"""

import math
from dataclasses import dataclass
from functools import cache

import mpmath
import sympy
from mpmath import mpf
from reference_values import SOME_REALS, compare, holds, value

from proofcheck import forall


def kind(expression):
    return type(expression).__name__


def conjuncts(statement, ranges=()):
    """Each part that the statement asserts of its witnesses, with the integer ranges that it is asserted over."""
    args = statement.args
    if kind(statement) in ("and", "almost_surely"):
        for part in args:
            yield from conjuncts(part, ranges)
    elif kind(statement) == "exists":
        yield from conjuncts(args[1][0], ranges)
    elif kind(statement) == "forall" and len(args) == 4:
        yield from conjuncts(args[1][0], ((args[0][0], *args[2:]), *ranges))
    else:
        yield statement, ranges


@cache
def names_in(expression):
    return sorted(symbol.name for symbol in expression.free_symbols)


class Undecided(Exception):
    """Its arguments are t and p."""


@dataclass(frozen=True)
class Draw:
    t: int
    low: mpf = mpmath.mp.zero
    high: mpf = mpmath.mp.one

    def __lt__(self, p):
        if self.low < p < self.high:
            raise Undecided(self.t, p)
        return self.high <= p


@dataclass(frozen=True)
class Equation:
    """name[index + shift] = right, or the same for each coordinate. A starting value has no index."""

    name: str
    index: str | None
    shift: int
    first: int
    coordinate: str | None
    right: sympy.Expr


def equations(parts):
    for part, ranges in parts:
        if isinstance(part, sympy.Eq) and kind(part.lhs) == "index":
            (base, at), coordinate = part.lhs.args, None
            if kind(base) == "index":
                (base, at), coordinate = base.args, at.name
            shift, index = at.doit().as_coeff_Add()
            first = shift + next((low for name, low, _ in ranges if name == index), 0)
            yield Equation(base.name, index.name if index else None, int(shift), int(first), coordinate, part.rhs)


class Cells(dict):
    """A sequence on one path. A cell is computed when it is first read, by the first equation that covers it."""

    def __init__(self, rules, point):
        self.rules, self.point = rules, point

    def __missing__(self, at):
        rule = next(rule for rule in self.rules if at == rule.first or (rule.index and at > rule.first))
        point = self.point | {rule.index: at - rule.shift}
        if rule.coordinate:
            coordinates = range(1, point["dimension"] + 1)
            self[at] = mpmath.matrix([value(rule.right, point | {rule.coordinate: i}) for i in coordinates])
        else:
            self[at] = value(rule.right, point)
        return self[at]


class Space:
    """The paths of the first `rounds` draws. The statements' equations define the sequences that `point` lacks."""

    def __init__(self, statements, point, rounds):
        self.parts = [part for statement in statements for part in conjuncts(statement)]
        self.point, self.rounds = point | {"oo": rounds, "space": self}, rounds
        self.rules = [rule for rule in equations(self.parts) if rule.name not in point]
        self.sequences = {rule.name for rule in self.rules}
        self.paths = list(self._paths({t: Draw(t) for t in range(1, rounds + 1)}))
        self._means, self._atoms = {}, {}
        for path in self.paths:
            for known in range(rounds + 1):
                self._atoms.setdefault(path["draws"][:known], []).append(path)

    def _paths(self, draws):
        path = {"uniform": draws, "draws": tuple(draws.values())}
        point = self.point | path
        for name in self.sequences:
            point[name] = path[name] = Cells([rule for rule in self.rules if rule.name == name], point)
        try:
            for t in draws:  # in order, so that paths with the same past have the same draws so far
                for name in sorted(self.sequences):
                    path[name][t]
        except Undecided as test:
            t, p = test.args
            yield from self._paths(draws | {t: Draw(t, draws[t].low, p)})
            yield from self._paths(draws | {t: Draw(t, p, draws[t].high)})
        else:
            yield path | {"probability": math.prod(draw.high - draw.low for draw in draws.values())}

    def _past(self, point, field):
        return () if field is None else point["draws"][: value(field, point)]

    def _mean(self, point, quantity, field, label=None, transform=lambda found: found):
        past = self._past(point, field)
        numbers = [point[name] for name in names_in(quantity) if isinstance(point.get(name), int | mpf)]
        key = (quantity, label, past, *numbers)
        if key not in self._means:
            atom = self._atoms[past]
            first, *rest = (transform(value(quantity, point | path)) * path["probability"] for path in atom)
            self._means[key] = sum(rest, first) / sum(path["probability"] for path in atom)
        return self._means[key]

    def E(self, point, quantity, field=None):
        return self._mean(point, quantity, field)

    P = E

    def measurable(self, point, quantity, field):
        first = self._atoms[self._past(point, field)][0]
        return compare(value(quantity, point), "==", value(quantity, point | first))

    def independent(self, point, quantity, field):
        def chance(c, given):
            return self._mean(point, quantity, given, c, lambda found: found <= c)

        return all(compare(chance(c, field), "==", chance(c, None)) for c in SOME_REALS)

    def value(self, expression, **more):
        """The value of something that is not random."""
        return value(expression, self.point | more)

    def holds(self, statement, **more):
        """On every path."""
        paths = self.paths if self.sequences & set(names_in(statement)) else self.paths[:1]
        return all(holds(statement, self.point | path | more) for path in paths)

    def finite_parts(self):
        """All that the statements assert, except their limits."""
        for part, ranges in self.parts:
            if not any(kind(inner) in ("tends_to", "eventually") for inner in sympy.preorder_traversal(part)):
                yield forall(part, *ranges) if ranges else part
