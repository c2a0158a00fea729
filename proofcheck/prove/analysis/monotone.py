"""Prove an inequality at one value of a variable, and that it only gets better from there."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import floor, log2

from flint import arb, fmpq

from ...kernel.balls import rational, sign
from ...kernel.calculus import derivative, increasing
from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem, deduce, generalise
from ...kernel.terms import ZERO, Term, make, number, substitute
from ..engine import signs
from ..engine.combination import combine
from ..engine.derive import under
from ..engine.shapes import occurrences, whole_subterms
from ..engine.splitting import each_case
from .anchors import landmarks, roots
from .canonical import is_transcendental
from .enclosing import ball
from .forms import Form
from .region import Attempt, Region

DIFFERENTIABLE = frozenset({"variable", "add", "mul", "inv", "pow", "exp", "log", "sin", "cos"})
MANY_VARIABLES = 4  # with more, only a variable's bounds are tried as anchors
MAX_HARDER = 2  # nested derivatives that look harder than their function, at the lowest effort
MAX_MONOMIALS = 150  # in a derivative

Move = tuple[float, Attempt]  # how hard it seems, and the attempt


def _difficulty(region: Region, term: Term) -> float:
    """A guess at how hard it is to find the term's sign."""
    total = 0.0
    for factor, count in region.factors(term).items():
        if factor.free and count % 2 and not signs.sign(region.context, factor):
            special = [atom for atom in whole_subterms(factor) if atom.free and is_transcendental(atom)]
            weight = sum(1 + len(m) / 4 for m in expand(factor) if any(atom in special for atom, _ in m))
            total += 6 * len(special) + 2 * weight + len(expand(factor)) / 2 + 2 * len(factor.free)
    return total


def _between(low: arb, high: arb) -> Term:
    """A short number in the middle half of an interval."""
    step = fmpq(2) ** (floor(log2(float(high - low))) - 2)
    return number(step * (rational((low + high) / 2) / step).floor())


@dataclass
class Slice:
    """One form of a goal, as a function of one variable."""

    region: Region
    goal: Term
    form: Form
    name: Term

    @property
    def term(self) -> Term:
        return self.form.term

    @cached_property
    def slope(self) -> Term:
        return derivative(self.term, self.name).slope

    @cached_property
    def _rises(self) -> list[int | None]:
        return list(map(sign, self.region.values(self.slope, self.term)))

    @cached_property
    def _is_univariate(self) -> bool:
        return self.region.names | self.term.free == {self.name}

    def _at(self, anchor: Term) -> Term:
        """Not normalised, which would hide a division by zero."""
        return substitute(self.term, {self.name: anchor})

    def _keeps_sign(self, term: Term) -> bool:
        return any(self.region.plausible(side * term > 0) for side in (1, -1))

    def _touches(self, anchor: Term) -> bool:
        return self.region.vanishes(self._at(anchor))

    @cached_property
    def _anchors(self) -> list[Term]:
        if len(self.term.free) > MANY_VARIABLES:
            return [bound.end for bound in self.region.bounds(self.name)] or [ZERO]
        found = landmarks(self.region, self.term, self.name)
        if {1, -1} <= set(self._rises):
            found += roots(self.region, self.slope, self.name)
        return [anchor for anchor in dict.fromkeys(found) if self.name not in anchor.free]

    def _sides(self, anchor: Term) -> set[int] | None:
        """On which sides of the anchor the samples lie, if the term seems to be nonnegative there and to rise away."""
        found, start = set(), self._at(anchor)
        halfway = substitute(self.slope, {self.name: (self.name + anchor) / 2})
        points = self.region.points(self.term)
        for point, rise in zip(points, self._rises, strict=True):
            side, value = sign(ball(self.name - anchor, point)) or 0, ball(start, point)
            if side * (rise or 0) < 0 or not value.is_finite() or value < 0 or value > ball(self.term, point):
                return None
            found.add(side)
        if any(ball(halfway, point) * ball(self.name - anchor, point) < 0 for point in points[::3]):
            return None
        return found - {0}

    def _from_anchor(self, anchor: Term, side: int) -> Theorem | None:
        region, start = self.region, self._at(anchor)
        op = "lt" if self.goal.op == "lt" and self._touches(anchor) else "le"
        low, high = (anchor, self.name)[::side]
        z = region.name(self.term)
        rising = normal(side * substitute(self.term, {self.name: z}))
        slope, smooth, closed = derivative(rising, z)
        premises = []
        for premise in (make(op, low, high), *(substitute(closed, {z: end}) for end in (low, high))):
            if not (proof := region.prove(premise)):
                return None
            premises.append(proof)
        base = region.prove(make(self.goal.op if op == "le" else "le", 0, start))
        inside = base and region.assuming([low < z, z < high], smooth & make(op, 0, slope))
        if not base or not inside:
            return None
        premises += [generalise(under(inside, low < z, z < high), z), increasing(rising, z, low, high, op)]
        rises = deduce(make(op, start, self.term), premises)
        return self.form.finish(combine(make(self.goal.op, 0, self.term), base, rises))

    def _from_both_sides(self, anchor: Term) -> Theorem | None:
        case = normal(self.name >= anchor)
        if self.goal.op == "lt" and self._touches(anchor):
            return self.region.by_cases(self.goal, case)

        def on_one_side(formula: Term) -> Theorem | None:
            half = self.region.workspace.region([*self.region.hypotheses, formula])
            return replace(self, region=half)._from_anchor(anchor, 1 if formula is case else -1)

        return each_case(self.goal, (case, ~case), on_one_side)

    def _cut(self, end: int) -> Term | None:
        """Where to cut off the lower (1) or the upper (-1) end of the interval, so that the term is monotone on it."""
        points = self.region.points(self.term)
        path = [(point[self.name], rise) for point, rise in zip(points, self._rises, strict=True) if rise][::end]
        turn = next((i for i, (_, rise) in enumerate(path) if rise != path[0][1]), None)
        bounds = [bound.end for bound in self.region.bounds(self.name) if bound.side == end]
        values = [ball(self._at(bound), {}) for bound in bounds]
        if turn is None or turn < 2 or (values and all(value > 0 for value in values)):
            return None
        if path[0][1] == end and not any(value.is_finite() for value in values):
            return None  # it rises from a limit, which gives no value to start from
        position = max(1, turn - 1 - turn // 4)
        return _between(*(x for x, _ in path[position - 1 : position + 1][::end]))

    def _move_from(self, anchor: Term) -> Move | None:
        region, name = self.region, self.name
        sides, touches = self._sides(anchor), self._touches(anchor)
        if not sides:
            is_inside = touches and region.direction(name - anchor) is None
            return (15, partial(region.by_cases, self.goal, name >= anchor)) if is_inside else None
        cost = 0 if touches else 3 + _difficulty(region, self._at(anchor))
        if not all(self._keeps_sign(atom.args[0]) for atom in occurrences(anchor, "inv")):
            return None
        if len(sides) == 2:
            return cost + 2, partial(self._from_both_sides, anchor)
        [side] = sides
        if not region.context.quick(side * (name - anchor) >= 0):
            cost += 4 + _difficulty(region, name - anchor)
        return cost, partial(self._from_anchor, anchor, side)

    def _splits(self) -> list[Move]:
        """Cases in which the term may be monotone, where no anchor serves for the whole region."""
        by_cases = partial(self.region.by_cases, self.goal)
        if self._is_univariate:
            return [(8, partial(by_cases, self.name >= cut)) for cut in filter(None, map(self._cut, (1, -1)))]
        return [(20, partial(by_cases, self.slope >= 0))] if self._is_concave_between_bounds() else []

    def best_move(self) -> Move | None:
        region, name = self.region, self.name
        if any(name in part.free and part.op not in DIFFERENTIABLE for part in whole_subterms(self.term)):
            return None
        if len(expand(self.slope)) > MAX_MONOMIALS:
            return None
        if not (options := [*filter(None, map(self._move_from, self._anchors))] or self._splits()):
            return None
        cost, attempt = min(options, key=lambda option: option[0])
        if self.form.case is not None:
            attempt = partial(region.by_cases, self.goal, self.form.case)
        ahead = _difficulty(region, self.slope)
        # Derivatives can grow for ever, except on an interval with two ends, where bisection soon takes over.
        if not (self._is_univariate and region.is_bounded(name)) and ahead > _difficulty(region, self.term):
            attempt = partial(region.workspace.once, "harder", attempt, MAX_HARDER + region.workspace.effort)
        return cost + ahead, attempt

    def _is_concave_between_bounds(self) -> bool:
        """Whether the term seems to rise from a lower bound, where it is nonnegative, and then to fall to an upper."""
        points, ends = self.region.points(self.term), self.region.bounds(self.name)
        fine = {1: False, -1: False}
        for side, end, _ in ends:
            near = [substitute(self.slope, {self.name: end + (self.name - end) * fmpq(k, 8)}) for k in (1, 4)]
            chosen = [point for point, rise in zip(points, self._rises, strict=True) if rise == side]
            values = [ball(self._at(end), point) for point in chosen]
            values += [side * ball(slope, point) for slope in near for point in chosen]
            fine[side] |= bool(values) and all(value.is_finite() and not value < 0 for value in values)
        return all(fine.values())
