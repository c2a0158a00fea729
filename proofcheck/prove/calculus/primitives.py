"""Guesses at a primitive or at an antidifference, which the kernel then checks.

They come from a short table, by substitution, by parts and by partial fractions, as in the first two stages of Moses,
"Symbolic integration: the stormy decade" (1971).
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from ...kernel.axioms import exp, log
from ...kernel.calculus import derivative
from ...kernel.errors import KernelError
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.terms import ONE, ZERO, Term, equal, is_natural, make, substitute, times, total
from ..analysis.fractions import fraction
from ..engine import budget
from ..engine.context import Context
from ..engine.monomials import coefficients, line, slope
from ..engine.scope import fresh
from ..engine.shapes import atoms, constant
from ..sums.antidifferences import exact, powers
from ..sums.polynomials import tidied
from .attempts import first
from .sequences import T, later, summands

MAX_PARTS = 8  # nested integrations by parts
MAX_SHIFT = 6  # between terms that cancel in a series


class NeedsCases(Exception):
    """The answer has one form where this formula holds, and another where it does not."""

    def __init__(self, case: Term) -> None:
        self.case = normal(case)


def rate(term: Term, s: Term) -> Term | None:
    with suppress(KernelError):
        return derivative(term, s).slope
    return None


def zero_of(gap: Term, s: Term) -> Term | None:
    """Where a number is 0, if the variable occurs in it once."""
    pieces = summands(gap, s)
    fixed = pieces.pop(ONE, ZERO)
    if len(pieces) != 1:
        return None
    [(part, weight)] = pieces.items()
    [monomial] = expand(part)
    if len(monomial) != 1:
        return None
    [(atom, count)] = monomial
    value = normal((-fixed / weight) ** (ONE / count))
    match atom.op, atom.args:
        case "variable", _:
            return value
        case "exp" | "log" | "inv", (x,):
            inverse = -log(1 / value) if atom.op == "exp" else exp(value) if atom.op == "log" else 1 / value
            return zero_of(normal(x - inverse), s)
        case "pow", (x, y):
            return zero_of(normal(y - log(value) / log(x) if s in y.free else x - value ** (1 / y)), s)
    return None


def _partial_fractions(term: Term, s: Term) -> Term:
    """No summand keeps two lines in its denominator, or one with the variable above it."""
    budget.check(100)
    done = []
    for part, coefficient in summands(term, s).items():
        lines = {atom: found for atom in atoms(part) if atom.op == "inv" and (found := line(atom.args[0], s))}
        rests = [
            (_without(part, x * y) * (a * x - c * y) / (a * d - b * c))
            for (x, (a, b)), (y, (c, d)) in combinations(lines.items(), 2)
        ] or [_without(part, x * s) * (1 - b * x) / a for x, (a, b) in lines.items() if s in atoms(part)]
        done.append(coefficient * (_partial_fractions(rests[0], s) if rests else part))
    return normal(total(*done))


def _without(product: Term, factor: Term) -> Term:
    """A monomial without some of its factors."""
    [whole], [own] = expand(product), expand(factor)
    return times(*(atom ** (count - dict(own).get(atom, 0)) for atom, count in whole))


class _Table:
    def __init__(self, context: Context, s: Term) -> None:
        self.context, self.s = context, s

    def simplified(self, term: Term) -> Term:
        plain = tidied(normal(term))
        if self.s not in plain.free:
            return plain
        return min(plain, normal(fraction(self.context, plain).term), key=lambda x: (self.s in x.free, x.size))

    def primitive(self, term: Term, depth: int = 0) -> Term | None:
        budget.check(400)
        term = normal(term)
        if self.s not in term.free or depth > MAX_PARTS:
            return None if self.s in term.free else term * self.s
        if (found := self._of_composite(term, depth) or first(self._of_product(term, depth))) is not None:
            return found
        parts = summands(split := _partial_fractions(term, self.s), self.s)
        if len(parts) == 1 and split is term:
            return None
        each = []
        for part, coefficient in parts.items():
            if (found := self.primitive(part, depth + 1)) is None:
                return self._of_product_rule(parts)
            each.append(coefficient * found)
        return total(*each)

    def _of_product_rule(self, parts: dict[Term, Term]) -> Term | None:
        """Two summands that are the derivative of a power times an exponential, though neither has a primitive."""
        part = max(parts, key=lambda x: x.size)
        speeds = [rate(x.args[0], self.s) for x in atoms(part) if x.op == "exp" and len(parts) == 2]
        return next((self.simplified(parts[part] / x) * part for x in speeds if x and self.s not in x.free), None)

    def _of_composite(self, term: Term, depth: int) -> Term | None:
        """The chain rule backwards, for a function that is not explicit."""
        for atom in atoms(term):
            for outer in (arg for arg in (atom, *atom.args) if arg.op in ("grad", "derivative") and self.s in arg.free):
                whole = make("value", *outer.args) if outer.op == "grad" else outer.args[0](outer.args[1])
                change = rate(whole, self.s)
                if change and (own := slope(change, atom)) and (there := slope(term, atom)):
                    weight = self.simplified(there / own)
                    rest = tidied(normal(term - weight * change))
                    if self.s not in weight.free and atom not in atoms(rest):
                        found = self.primitive(rest, depth + 1)
                        return found and weight * whole + found
        return None

    def _power(self, base: Term, exponent: Term) -> Term:
        """The primitive of base**exponent with respect to the base."""
        context, raised = self.context, normal(exponent + 1)
        if raised is ZERO or (raised.free and context.quick(equal(raised, 0))):
            return make("log", -base if context.quick(base < 0) else base)
        if self.s not in raised.free and not context.quick(~equal(raised, 0)):
            raise NeedsCases(equal(raised, 0))
        return base**raised / raised

    def _by_parts(self, known: Term, other: Term, depth: int) -> Term | None:
        """Of `other` times the derivative of `known`."""
        change = rate(other, self.s)
        rest = change and self.primitive(self.simplified(known * change), depth + 1)
        return rest and known * other - rest

    def _of_product(self, term: Term, depth: int) -> Iterator[Term | None]:
        s = self.s
        fixed, exponents = powers(term, s)

        def without(*bases: Term) -> Term:
            return fixed * times(*(base**n for base, n in exponents.items() if base not in bases))

        growing = [x for x in exponents if x.op == "exp" or (x.op == "pow" and s not in x.args[0].free)]
        if growing:
            logs = (
                exponents[x] * (x.args[0] if x.op == "exp" else x.args[1] * make("log", x.args[0])) for x in growing
            )
            yield self._of_exponential(times(*(x ** exponents[x] for x in growing)), total(*logs), without(*growing))
        for base, exponent in exponents.items():
            change = ZERO if base in growing else rate(base, s) or ZERO
            if change is not ZERO and s not in (weight := self.simplified(without(base) / change)).free:
                yield weight * self._power(base, exponent)
        for base, exponent in () if growing else exponents.items():
            if base.op == "log" and is_natural(exponent):
                known = self.primitive(without(base), depth + 1)
                yield known and self._by_parts(known, base**exponent, depth)
            elif base.op in ("sin", "cos") and (speed := rate(base.args[0], s)) and s not in speed.free:
                known = (make("sin", *base.args) if base.op == "cos" else -make("cos", *base.args)) / speed
                if exponent is ONE and _is_polynomial(without(base), s):
                    yield self._by_parts(known, without(base), depth)
                elif constant(exponent) == 2 and len(exponents) == 1:
                    yield fixed * (known * base + s) / 2
            elif not is_natural(exponent) and (parts := line(base, s)) and _is_polynomial(without(base), s):
                z = fresh("z", s.sort)
                each = coefficients(expand(substitute(without(base), {s: (z - parts[1]) / parts[0]})), z)
                yield total(*(as_term(c) * self._power(base, exponent + k) / parts[0] for k, c in each.items()))

    def _of_exponential(self, factor: Term, exponent: Term, rest: Term) -> Term | None:
        """By parts, until nothing is left or a wave comes round again."""
        if (speed := rate(exponent, self.s)) is None:
            return None
        if self.s not in speed.free and not self.context.prove(~equal(speed, 0), 0):
            raise NeedsCases(equal(speed, 0))
        found = [self.simplified(rest / speed)]
        while len(found) <= MAX_PARTS and (change := rate(found[-1], self.s)):
            if (following := self.simplified(-change / speed)) is ZERO:
                return factor * total(*found)
            if len(found) == 2 and self.s not in (again := self.simplified(following / found[0])).free:
                return factor * total(*found) / (1 - again)
            if following.size > 4 * found[0].size + 20:
                break
            found.append(following)
        return None


def _is_polynomial(term: Term, s: Term) -> bool:
    return all(atom is s or s not in atom.free for atom in atoms(term))


def primitive(context: Context, term: Term, s: Term) -> Term | None:
    """The context knows in which interval the variable lies. Raises `NeedsCases`."""
    return _Table(context, s).primitive(term)


def remainder(term: Term) -> Term | None:
    """A term in t that falls by this one from t to t + 1."""
    parts, found = summands(_partial_fractions(term, T)), []
    while parts:
        budget.check(200)
        part = next(iter(parts))
        shifts = ((k, summands(later(part, -k))) for k in range(1, MAX_SHIFT + 1))
        if moved := first((k, at) for k, at in shifts if len(at) == 1 and part not in at and at.keys() <= parts.keys()):
            weight, [(earlier, scale)] = parts.pop(part), moved[1].items()
            found += [-weight * later(part, -k) for k in range(1, moved[0] + 1)]
            if (left := tidied(normal(parts.pop(earlier) + weight * scale))) is not ZERO:
                parts[earlier] = left
        elif any(later(part, k) in parts for k in range(1, MAX_SHIFT + 1) if later(part, k) is not part):
            parts[part] = parts.pop(part)  # a later one goes first
        elif (gain := exact(part, T)) is not None:
            found.append(-parts.pop(part) * later(gain, -1))
        else:
            return None
    return normal(total(*found))
