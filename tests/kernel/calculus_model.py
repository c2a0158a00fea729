"""Sequences that never settle and real functions with jumps, kinks and poles. It shares no code with the kernel.

A series is judged by a late block of its terms, and an integral by the outermost nodes of a tanh-sinh rule.
"""

import math
from itertools import pairwise
from random import Random

from .finite_model import OPERATIONS, Model

LATE = 100
JUNK = 7  # no axiom may say what a missing sum, integral or supremum is
SMALL = 1e-4

SEQUENCES = [
    lambda t: 0.5 ** abs(t),
    lambda t: (-0.5) ** abs(t),
    lambda t: t and 1 / t**4,
    lambda t: t and 1 / t,
    lambda t: t and (-1) ** t / t,  # it converges, though not absolutely
    lambda t: (-1) ** t,
]
FUNCTIONS = [
    lambda s: 0,
    lambda s: s * s - 1,
    lambda s: -s,
    lambda s: abs(s),
    lambda s: 1 - 2 * (s > 0),
    lambda s: s and 1 / s,
    lambda s: s and 1 / s**2,
    lambda s: s and abs(s) ** -0.5,
    lambda s: 1 / (1 + s * s),
    lambda s: math.exp(-s),
    lambda s: -math.exp(-s) * (s > 0),
]


def _nodes(low, high):
    for t in (k / 6 for k in range(-24, 25)):
        ratio, speed = math.exp(math.pi / 2 * math.sinh(t)), math.pi / 12 * math.cosh(t)
        if high == math.inf:
            yield low + ratio, ratio * speed
        else:
            point = (low + high * ratio**2) / (1 + ratio**2)
            yield point, (high - low) * 2 * speed * (ratio / (1 + ratio**2)) ** 2


def _quadrature(phi, x, y):
    """None unless it converges absolutely. Only at 0 is a function irregular."""
    low, high = sorted((x, y))
    cuts = [low, 0, high] if low < 0 < high else [low, high]
    pieces = [[phi(s) * weight for s, weight in _nodes(*piece)] for piece in pairwise(cuts)]
    if any(abs(piece[end]) > SMALL for piece in pieces for end in (0, -1)):
        return None
    return sum(map(sum, pieces)) * (1 if x < y else -1)


def _slope(phi, x):
    left, right = ((phi(x + step) - phi(x)) / step for step in (-1e-6, 1e-6))
    return (left + right) / 2 if abs(left - right) < 0.01 and abs(left) < 1000 else None


def _summable(r, _):
    return sum(abs(r(t)) for t in range(LATE - 10, LATE)) < 0.001


def _near(x, y):
    return abs(x - y) <= SMALL * max(1, abs(x))


CALCULUS = OPERATIONS | {
    "eq": _near,
    "le": lambda x, y: x <= y + 1e-12,
    "lt": lambda x, y: x < y,
    "exp": lambda x: math.exp(min(x, 100)),
    "factorial": lambda n: math.factorial(max(n, 0)),
    "forall_from": lambda p, m: all(map(p, (m, m + 1, max(m, LATE)))),
    "summable": _summable,
    "series": lambda r, m: sum(map(r, range(m, LATE))) if _summable(r, m) else JUNK,
    "has_integral": lambda phi, x, y=math.inf: _quadrature(phi, x, y) is not None,
    "integral": lambda phi, x, y=math.inf: JUNK if (found := _quadrature(phi, x, y)) is None else found,
    "has_derivative": lambda phi, x: _slope(phi, x) is not None,
    "derivative": lambda phi, x: _slope(phi, x) or 0,
}
CALCULUS |= {f"{op}_from": CALCULUS[op] for op in ("has_integral", "integral")}


class CalculusModel(Model):
    """`exists` takes its witnesses apart from `forall`: a radius must hold more of the grid than its centre."""

    def __init__(self, seed):
        super().__init__(Random(seed))
        self.domains = {"int": (-2, 0, 1, 5, LATE * 4), "real": [0.01, *(k / 4 for k in range(-10, 13))]}
        self.witnesses = {"int": (LATE * 4,), "real": (0.3,)}
        self.functions = FUNCTIONS

    def _new(self, sort):
        kinds = {("int", "real"): SEQUENCES, ("real", "real"): self.functions, "real": (-2, -1, 0, 0.5, 1, 2)}
        return self.random.choice(kinds[sort]) if sort in kinds else super()._new(sort)

    def __call__(self, term, bound=()):
        if term.op == "exists":
            return any(map(self(term.args[0], bound), self.witnesses[term.args[0].value[1]]))
        if term.op in ("and", "or"):
            return (all if term.op == "and" else any)(self(arg, bound) for arg in term.args)
        if term.op in CALCULUS:
            return CALCULUS[term.op](*(self(arg, bound) for arg in term.args))
        return super().__call__(term, bound)


def check(formula, models):
    """It is true in all of them, and one meets its premise."""
    applied = 0
    for model in models:
        assert model(formula), model.values
        applied = applied or formula.op != "implies" or model(formula.args[0])
    assert applied
