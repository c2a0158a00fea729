"""Boxes, discs, convex functions with kinks, and affine maps, on the line and the plane. Each has its own formulas.

A quantifier over vectors also visits points close to those of the model, where a first-order condition fails first.
"""

import cmath
from random import Random
from typing import NamedTuple

from proofcheck.kernel import axioms
from proofcheck.kernel.definitions import DEFINITIONS
from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import subterms, variable
from proofcheck.language.notation import parse

from .finite_model import TOLERANCE, Model, equal, inner

LET = {"K": "set", "h": "convex_function", "A": "operator", "f": "function", **dict.fromkeys("uvg", "vector")}
NEAR = 0.02


def by_coordinate(formula, *vectors):
    return complex(formula(0, *(u.real for u in vectors)), formula(1, *(u.imag for u in vectors)))


class Box(NamedTuple):
    low: complex
    high: complex

    def nearest(self, u):
        return by_coordinate(lambda _, x, low, high: min(max(x, low), high), u, self.low, self.high)

    def least(self, step):
        """Of a separable function, from its least point with a pull of some weight to some centre."""
        return self.nearest(step(0, 0j))


class Disc(NamedTuple):
    centre: complex
    radius: float

    def nearest(self, u):
        distance = abs(u - self.centre)
        return u if distance <= self.radius else self.centre + (u - self.centre) * self.radius / distance

    def least(self, step):
        low, high = 0, 1e4  # Lagrange's multiplier
        for _ in range(70):
            middle = (low + high) / 2
            is_outside = abs(step(middle, self.centre) - self.centre) > self.radius
            low, high = (middle, high) if is_outside else (low, middle)
        return step(high, self.centre)


class Kinked(NamedTuple):
    """The sum over the coordinates x of u - corner of bend*x**2/2 + kink*abs(x), plus a linear function."""

    bend: float
    kinks: tuple
    corner: complex
    tilt: complex

    def value(self, u):
        x = u - self.corner
        kinked = self.kinks[0] * abs(x.real) + self.kinks[1] * abs(x.imag)
        return self.bend * abs(x) ** 2 / 2 + kinked + inner(self.tilt, u)

    def slope(self, u, g):
        """The subgradient that is nearest to g."""

        def entry(i, x, tilt, wanted):
            kink, smooth = self.kinks[i], self.bend * x + tilt
            return smooth + (min(max(wanted - smooth, -kink), kink) if equal(x, 0) else kink if x > 0 else -kink)

        return by_coordinate(entry, u - self.corner, self.tilt, g)

    def prox(self, c, u):
        def entry(i, x):
            return (max(x - c * self.kinks[i], 0) + min(x + c * self.kinks[i], 0)) / (1 + c * self.bend)

        return self.corner + by_coordinate(entry, u - self.corner - c * self.tilt)


class Spiral(NamedTuple):
    """A turn and a stretch, then a shift."""

    factor: complex
    shift: complex

    def __call__(self, u):
        return self.factor * u + self.shift


class ConvexModel(Model):
    def __init__(self, seed):
        super().__init__(Random(seed))
        turns = [cmath.exp(2j * cmath.pi * k / 12) for k in range(12)] if self.size == 2 else [1, -1]
        self.steps = [NEAR * turn for turn in turns]
        self.domains["real"] = (-1, 0, 0.5, 1, 2)

    def _new(self, sort):
        choice, vectors = self.random.choice, self.vectors
        if sort == "set":
            low = choice(vectors)
            sides = complex(choice([0, 1, 9]), choice([0, 1, 9]) * (self.size - 1))
            return choice([Box(low, low + sides), Disc(low, 1)])
        if sort == "convex_function":
            kinks = choice([0, 1, 2]), choice([0, 1]) * (self.size - 1)
            return Kinked(choice([0, 0, 1, 2]), kinks, choice(vectors), choice([0j, choice(vectors)]))
        if sort == ("vector", "vector"):
            return Spiral(choice(vectors) * choice([0.5, 1, 2]), choice(vectors))
        return super()._new(sort)

    def holds(self, formula):
        """Quantifiers visit the surroundings of the formula's vectors too, and what of those is in its sets."""
        if sum(part.op == "forall" for part in subterms(formula)) == 1:
            points = {self(part) for part in subterms(formula) if part.sort == "vector" and not part.loose}
            near = [point + step for point in points for step in self.steps]
            sets = [self(name) for name in formula.free if name.sort == "set"]
            self.domains["vector"] = [*self.vectors, *near, *(K.nearest(u) for K in sets for u in near)]
        else:
            self.domains["vector"] = [*self.vectors, *(40 * u for u in self.vectors), *(41 * u for u in self.vectors)]
        return self(formula)

    def member(self, u, K):
        return equal(K.nearest(u), u)

    def project(self, K, u):
        return K.nearest(u)

    def normal_cone(self, K, u, g):
        return equal(K.nearest(u + g), u)

    def convex_value(self, h, u):
        return h.value(u)

    def least_subgradient(self, h, u):
        return h.slope(u, 0j)

    def prox(self, h, c, u):
        return h.prox(c, u) if c > 0 else u + 1

    def prox_on(self, h, c, u, K):
        def pulled(weight, centre):
            return h.prox(c / (1 + weight), (u + weight * centre) / (1 + weight))

        return K.least(pulled) if c > 0 else u + 1

    def subgradient(self, h, u, g):
        return equal(h.slope(u, g), g)

    def subgradient_on(self, h, u, g, K):
        return equal(self.prox_on(h, 1, u + g, K), u)

    def convex_minimizer(self, h, u):
        return self.subgradient(h, u, 0j)

    def convex_minimizer_on(self, h, u, K):
        return self.subgradient_on(h, u, 0j, K)

    def convex_lipschitz(self, h, G):
        steepest = by_coordinate(lambda i, tilt: h.kinks[i] + abs(tilt), h.tilt)
        return not h.bend and abs(steepest) <= G

    def convex_strongly(self, h, mu):
        return mu <= h.bend

    def monotone(self, A):
        return A.factor.real >= 0

    def strongly_monotone(self, A, mu):
        return A.factor.real >= mu

    def cocoercive(self, A, c):
        return A.factor.real >= c * abs(A.factor) ** 2 - TOLERANCE

    def operator_lipschitz(self, A, L):
        return abs(A.factor) <= L


def models(count):
    return map(ConvexModel, range(count))


def check_axiom(name, count=40):
    """It is true as stated and in normal form, and some model meets its premise."""
    terms = tuple(variable(parameter, axioms.PARAMETER_SORTS[parameter][0]) for parameter in axioms.PARAMETERS[name])
    formula = axioms.instance(name, terms)
    assert all(model.holds(formula) and model.holds(normal(formula)) for model in models(count))
    assert formula.op != "implies" or any(model(formula.args[0]) for model in models(40))


def is_broken(formula):
    """Whether the models would notice this, if it were an axiom."""
    return not all(model.holds(parse(formula, LET)) for model in models(2_000))


def check_definition(text, count=40):
    """The predicate's meaning agrees with the model's own formula for it, which is sometimes true and sometimes not."""
    term, answers = parse(text, LET), set()
    for model in models(count):
        answers.add(answer := model(term))
        assert model.holds(DEFINITIONS[term.op].meaning(*term.args)) == answer, model.values
    assert answers == {False, True}
