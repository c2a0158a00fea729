"""A small model of the kernel's logic, in floats. It shares no code with the kernel.

A vector of the line or the plane is a complex number. Some outcomes are null, and the events may be too coarse to
tell the others apart, so there are variables that are not measurable and have no mean. Sequences are constant outside
a window and functions are quadratics, so finitely many cases decide a quantifier.
"""

import math
from functools import cache
from typing import NamedTuple

TOLERANCE = 1e-9
WINDOW = 2
REALS = (-2, -1, -0.5, 0, 0, 0, 0.5, 1, 1, 3)


def equal(x, y):
    if callable(x):
        return all(equal(x(t), y(t)) for t in range(-WINDOW, WINDOW + 1))
    return abs(x - y) <= TOLERANCE * max(1, abs(x))


def power(x, y):
    if x == 0:
        return int(y == 0)
    return x**y if x > 0 else x ** round(y) if equal(y, round(y)) else 0


def inner(u, v):
    return (u.conjugate() * v).real


class Quadratic(NamedTuple):
    curvatures: tuple
    centre: complex

    def grad(self, u):
        gap = u - self.centre
        return complex(gap.real * self.curvatures[0], gap.imag * self.curvatures[-1])

    def value(self, u):
        return inner(self.grad(u), u - self.centre) / 2


OPERATIONS = {
    **{"exp": math.exp, "sin": math.sin, "cos": math.cos, "floor": math.floor, "abs": abs, "min": min, "max": max},
    **{"pow": power, "eq": equal, "inner": inner, "norm": abs},
    **{"true": lambda: True, "false": lambda: False, "origin": lambda: 0j, "pi": lambda: math.pi},
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: math.prod(parts),
    "sqrt": lambda x: power(x, 0.5),
    "neg": lambda x: -x,
    "inv": lambda x: x and 1 / x,
    "div": lambda x, y: y and x / y,
    "log": lambda x: math.log(x) if x > 0 else 0,
    "le": lambda x, y: x < y or equal(x, y),
    "lt": lambda x, y: x < y and not equal(x, y),
    "not": lambda p: not p,
    "and": lambda *ps: all(ps),
    "or": lambda *ps: any(ps),
    "implies": lambda p, q: not p or q,
    "if": lambda p, yes, no: yes if p else no,
    "apply": lambda function, x: function(x),
    "sum": lambda a, m, n: sum(map(a, range(m, n + 1))),
    "product": lambda a, m, n: math.prod(map(a, range(m, n + 1))),
    "minimum": lambda a, m, n: min(map(a, range(m, n + 1)), default=0),
    "maximum": lambda a, m, n: max(map(a, range(m, n + 1)), default=0),
    "forall_in": lambda p, m, n: all(map(p, range(m, n + 1))),
    "forall_from": lambda p, m: all(map(p, range(m, max(m, WINDOW) + 1))),
    "coordinate": lambda u, i: {1: u.real, 2: u.imag}.get(i, 0),
    "value": lambda f, u: f.value(u),
    "grad": lambda f, u: f.grad(u),
    "lipschitz": lambda f, c: c >= 0 and not any(f.curvatures),
    "convex": lambda f: min(f.curvatures) >= 0,
    "strongly_convex": lambda f, c: min(f.curvatures) >= c,
    "smooth": lambda f, c: max(map(abs, f.curvatures)) <= c,
    "minimizer": lambda f, u: min(f.curvatures) >= 0 and f.grad(u) == 0,
}


class Model:
    """Variables get random values when they are first read. A field is a tuple with each outcome's block."""

    def __init__(self, random):
        self.random, self.values, self.drawn = random, {}, {}
        self.size = random.randint(1, 2)
        self.weights = [1, *(random.choice([0, 1, 2, 3]) for _ in range(random.randint(1, 3)))]
        self.possible = [w for w, weight in enumerate(self.weights) if weight]
        self.finest = tuple(w if random.random() < 0.8 else 0 for w in range(len(self.weights)))
        heights = (-1, 0, 1) if self.size == 2 else (0,)
        self.vectors = [complex(x, y) for x in (-1, 0, 1) for y in heights]
        self.domains = {
            "int": range(-2 * WINDOW - 1, 2 * WINDOW + 2),
            "real": (-1, 0, 0.001),
            "vector": [*self.vectors, *(5 * u for u in (1, -1, 1j, -1j)[: 2 * self.size])],
            "outcome": range(len(self.weights)),
        }

    def draw(self, sort):
        """Values repeat often, so that premises such as X == Y are met."""
        earlier = self.drawn.setdefault(sort, [])
        earlier.append(self.random.choice(earlier) if earlier and self.random.random() < 0.35 else self._new(sort))
        return earlier[-1]

    def _new(self, sort):
        choice = self.random.choice
        match sort:
            case "field":
                merged = [choice([0, w]) for w in self.domains["outcome"]]
                return tuple(merged[block] for block in self.finest)
            case "function":
                return Quadratic(tuple(choice([-1, 0, 1, 2]) for _ in range(self.size)), choice(self.vectors))
            case ("outcome", image):
                blocks = choice([self.draw("field"), self.finest, self.domains["outcome"]])
                cells = {block: self.draw(image) for block in blocks}
                return [cells[blocks[w]] if x else self.draw(image) for w, x in enumerate(self.weights)].__getitem__
            case ("int", image):
                cell = cache(lambda _: self.draw(image))
                return lambda t: cell(max(-WINDOW, min(t, WINDOW)))
            case (("int", _), image):
                cell = cache(lambda _: self.draw(image))
                return lambda sequence: cell(sequence(0))
            case (_, image):
                return cache(lambda _: self.draw(image))
        return choice({"bool": (True, True, False), "int": range(-3, 4), "real": REALS, "vector": self.vectors}[sort])

    def __call__(self, term, bound=()):
        match term.op:
            case "number":
                return int(term.value.p) if term.value.q == 1 else float(term.value)
            case "variable":
                return self.values[term] if term in self.values else self.values.setdefault(term, self.draw(term.sort))
            case "bound":
                return bound[term.value[0]]
            case "lambda":
                return lambda x: self(term.args[0], (x, *bound))
            case "forall" | "exists":
                cases = map(self(term.args[0], bound), self.domains[term.args[0].value[1]])
                return all(cases) if term.op == "forall" else any(cases)
        return (OPERATIONS.get(term.op) or getattr(self, term.op))(*(self(arg, bound) for arg in term.args))

    def dimension(self):
        return self.size

    def events(self):
        return self.finest

    def iterate(self, state, step, count):
        for k in range(count):
            state = step(k)(state)
        return state

    def almost_surely(self, event):
        return all(map(event, self.possible))

    def measurable(self, variable, field):
        return all(equal(variable(v), variable(w)) for v in self.possible for w in self._block(field, v))

    def subfield(self, coarse, fine):
        return self.measurable(coarse.__getitem__, fine)

    def integrable(self, variable):
        return self.measurable(variable, self.finest)

    def conditionally_integrable(self, variable, _):
        return self.integrable(variable)

    def expectation(self, variable):
        return self._mean(variable, self.possible)

    def probability(self, event):
        return self.expectation(event)

    def conditional(self, variable, field, outcome):
        return self._mean(variable, self._block(field, outcome)) if outcome in self.possible else 0

    def _block(self, field, outcome):
        return [w for w in self.possible if field[w] == field[outcome]]

    def _mean(self, variable, outcomes):
        if not self.integrable(variable):
            return 0
        return sum(self.weights[w] * variable(w) for w in outcomes) / sum(self.weights[w] for w in outcomes)
