"""Bounds on the moment generating function of one term, from what is given of it.

Each has the form `mean(exp(rate * term)) <= exp(rate * drift + weight * variance)`, where the weight depends only on
the rate. See Boucheron, Lugosi and Massart, "Concentration inequalities" (2013), chapter 2.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...kernel import polynomial as poly
from ...kernel.axioms import absolute, dot, exp, inner, log, norm
from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import REAL, VECTOR
from ...kernel.terms import ONE, TRUE, ZERO, Term, all_of, substitute, times
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.instances import instances
from ..engine.monomials import grouped
from ..engine.rows import Lemma
from ..engine.shapes import atoms, is_universal, literals, mentions, parts
from ..logic.outcomes import almost_surely, is_random, opened, pointwise, sure, surely
from .citing import by_variant
from .envelopes import root_of_square
from .means import Mean, mean_in
from .reading import MEANS, cells
from .slopes import cancelled, gradient, square_root
from .stated import bound_from, ceiling, gaps, interval, radius, ratio, stated, unknown_part

Proof = Callable[[Context], Theorem | None]


@dataclass(frozen=True)
class Cumulant:
    rate: Term  # a variable, or the only value at which the bound is known
    drift: Term
    weight: Term
    variance: Term
    proof: Proof  # in a context with the guard. It also says that the mean is finite
    guard: Term = TRUE  # on the rate, which is besides not negative
    scale: Term = ZERO  # b, where the weight grows as rate**2 / (1 - b * rate), or else as exp(b * rate)
    is_at_one_rate: bool = False

    @property
    def exponent(self) -> Term:
        return normal(self.rate * self.drift + self.weight * self.variance)

    @property
    def guards(self) -> list[Term]:
        return [guard for guard in (normal(self.rate >= 0), self.guard) if guard is not TRUE]


def general_rate(context: Context) -> Term:
    return context.variable("rate", REAL, "s", is_index=False)


def generating_bound(mean: Mean, part: Term, exponent: Term) -> Term:
    return mean.finite(exp(part)) & sure(normal(mean.of(exp(part)) <= exp(exponent)))


class Increment:
    """One term, under one mean. `present` are the atoms that the goal adds up beside it, which keep their names."""

    def __init__(self, context: Context, mean: Mean, term: Term, rate: Term, present: Collection[Term] = ()) -> None:
        self.context, self.mean, self.term, self.rate, self.present = context, mean, term, rate, present
        self.formulas = stated(context, term)

    def cumulants(self) -> Iterator[Cumulant]:
        yield from self._stated_at_one_rate()
        yield from self._stated_at_all_rates()
        yield from self._by_light_tail()
        for found in self._stated_variances():
            yield from self._by_variance(*found)
        yield from self._by_range()
        yield from self._by_mean()

    def _is_ours(self, atom: Term) -> bool:
        return atom.op in MEANS and mean_in(atom)[0] == self.mean

    def _ratio(self, other: Term) -> Term | None:
        return ratio(self.context, self.mean, self.term, other)

    def _finished(self, raw: Cumulant, part: Term) -> Cumulant:
        """From the bound for a part of rate * term that differs from it by what is known, and with simpler terms."""
        drift, variance = (ceiling(self.context, x, self.present) for x in (raw.drift, raw.variance))
        final, rest = replace(raw, drift=drift, variance=variance), normal(raw.rate * self.term - part)

        def proof(context: Context) -> Theorem | None:
            facts = [raw.proof(context)]
            for factor, room in ((raw.rate, drift - raw.drift), (raw.weight, variance - raw.variance)):
                facts += [_nonnegative_product(context, factor, room)] if expand(room) and all(facts) else []
            if not all(facts):
                return None
            informed = context.extend(*filter(None, facts))
            return by_variant(informed, "generating_moved", self.mean, part, rest, raw.exponent - rest, final.exponent)

        return replace(final, proof=proof)

    def _exponential_bounds(self, formulas: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
        """Each (U, K) such that mean(exp(U)) <= exp(K) is stated."""
        for gap in gaps(formulas):
            for atom in filter(self._is_ours, atoms(gap)):
                if (integrand := mean_in(atom)[1]).op == "exp" and (bound := bound_from(gap, atom)) is not None:
                    yield integrand.args[0], bound.args[0] if bound.op == "exp" else normal(log(bound))

    def _stated_at_one_rate(self) -> Iterator[Cumulant]:
        for part, exponent in self._exponential_bounds(self.formulas):
            rate = ratio(self.context, self.mean, part, self.term)
            if rate is None or is_random(rate) or not self.context.quick(rate >= 0):
                continue
            rest, claim = normal(rate * self.term - part), generating_bound(self.mean, part, exponent)
            if self.mean.known(self.context, rest):
                proof = partial(Context.prove, goal=claim, effort=0)
                raw = Cumulant(rate, ZERO, ONE, normal(exponent + rest), proof, is_at_one_rate=True)
                yield self._finished(raw, part)

    def _stated_at_all_rates(self) -> Iterator[Cumulant]:
        for fact in self._about_all_reals():
            formula = normal(fact.conclusion.args[0](self.rate))
            for part, _ in self._exponential_bounds(_comparisons(formula)):
                factor = self._ratio(normal(substitute(part, {self.rate: ONE})))
                if factor is not None and not is_random(factor) and self.rate in part.free:
                    yield from self._at_rate(fact, factor)

    def _about_all_reals(self) -> list[Theorem]:
        outcome = pointwise(self.context)
        facts = dict.fromkeys((*outcome.facts("forall"), *instances(outcome, self.term)))
        general = (x for x in facts if is_universal(x.conclusion, REAL))
        return [fact for fact in general if mentions(fact.conclusion, "exp")]

    def _at_rate(self, fact: Theorem, factor: Term) -> Iterator[Cumulant]:
        """The fact speaks of the generating function of term / factor."""
        instance = almost_surely(self.context, at(fact, normal(self.rate * factor)))
        formula = next(x for x in parts("and", instance.conclusion)[::-1] if mentions(x, "exp"))
        guard = all_of(*(negate(x) for x in parts("or", formula) if not mentions(x, "exp")))
        for part, exponent in self._exponential_bounds(_comparisons(instance.conclusion)):
            powers = grouped(expand(exponent + self.rate * self.term - part), lambda atom: self.rate in atom.free)
            drift = poly.as_term(powers.pop(((self.rate, 1),), {}))
            rest = normal(exponent + self.rate * (self.term - drift) - part)
            weight, variance = self._factored(rest)
            proof = partial(_by_instance, instance, guard, generating_bound(self.mean, part, exponent))
            if normal(weight * variance) is rest:
                raw = Cumulant(self.rate, drift, weight, variance, proof, normal(guard), self._pole(weight))
                yield self._finished(raw, part)

    def _factored(self, term: Term) -> tuple[Term, Term]:
        """As the product of what depends on the rate and what does not. The sign goes with the former."""
        if not expand(term):
            return ZERO, ZERO
        lead, factors = poly.factors(expand(term))
        powers = [poly.as_term(p) ** count for p, count in factors]
        weight = times(*(power for power in powers if self.rate in power.free))
        return normal(lead * weight), normal(times(*(power for power in powers if self.rate not in power.free)))

    def _pole(self, weight: Term) -> Term:
        """b, if the weight has the denominator 1 - b * rate."""
        for atom in (atom for atom in atoms(weight) if atom.op == "inv" and self.rate in atom.free):
            return cancelled(-gradient(atom.args[0], self.rate) / substitute(atom.args[0], {self.rate: ZERO}))
        return ZERO

    def _shapes(self) -> Iterator[tuple[Term, Term]]:
        """Ways to write what is unknown of the term as a known factor times a variable."""
        whole = unknown_part(self.context, self.mean, self.term)
        groups = self.mean.separate(self.context, whole)
        for factor in dict.fromkeys([next(iter(groups.values()), ONE), ONE]):
            variable = next(iter(groups)) if len(groups) == 1 and factor is not ONE else cancelled(whole / factor)
            if normal(factor * variable) is whole:
                yield factor, variable

    def _direction(self) -> tuple[Term, Term] | None:
        """(g, u), if the term is inner(g, u) and something known, for a known vector u."""
        unknown = [cell for cell in cells(self.term) if not self.mean.known(self.context, cell)]
        if len(unknown) != 1 or unknown[0].sort != VECTOR:
            return None
        direction = gradient(self.term, unknown[0])
        is_linear = self.mean.known(self.context, normal(self.term - inner(unknown[0], direction)))
        return (unknown[0], direction) if is_linear and self.mean.known(self.context, direction) else None

    def _length(self, vector: Term) -> tuple[Term, Term, Term]:
        """(c, u, r): the vector is c * u for a number c, and r bounds the norm of u."""
        for monomial, coefficient in [*expand(vector).items()][:1]:
            factor = poly.monomial_term(tuple(each for each in monomial if each[0].sort != VECTOR), coefficient)
            for c in (factor, -factor, ONE):
                unit = cancelled(vector / c)
                if normal(c * unit) is vector and (bound := radius(self.context, unit)) is not None:
                    return normal(c), unit, bound
        return ONE, vector, normal(norm(vector))

    def _by_range(self) -> Iterator[Cumulant]:
        """Hoeffding's lemma."""
        for factor, variable in self._shapes():
            low, high = interval(self.context, self.mean, variable)
            if low is not None and high is not None:
                yield self._hoeffding(factor, variable, low, high)
                return
        if not (found := self._direction()):
            return
        (factor, unit, length), noises = self._length(found[1]), self._vectors_around(found[0])
        for noise in noises:
            if (size := radius(self.context, noise)) is not None:
                bounded = partial(_inner_within, noise, unit, size, length)
                yield self._hoeffding(factor, normal(inner(noise, unit)), -size * length, size * length, bounded)

    def _vectors_around(self, cell: Term) -> list[Term]:
        """The cell, and its stated distances from known vectors."""
        sizes = (atom.args[0] for formula in self.formulas for atom in atoms(formula) if atom.op == "norm")
        squares = (root_of_square(cell, gap) for gap in gaps(self.formulas))
        found = (normal(side * x) for x in (*sizes, *squares) if x is not None for side in (1, -1))
        return [x for x in dict.fromkeys(found) if unknown_part(self.context, self.mean, x) is cell]

    def _hoeffding(self, factor: Term, variable: Term, low: Term, high: Term, first: Proof | None = None) -> Cumulant:
        rate = self.rate

        def proof(context: Context) -> Theorem | None:
            informed = context.extend(*filter(None, [first and first(context)]))
            return by_variant(informed, "generating_of_bounded", self.mean, variable, low, high, rate * factor)

        raw = Cumulant(
            rate, self._drift(factor, variable), rate**2 / 2, normal((factor * (high - low)) ** 2 / 4), proof
        )
        return self._finished(raw, normal(rate * factor * variable))

    def _stated_variances(self) -> Iterator[tuple[Term, Term, Term]]:
        """Each (w, Z, mean(Z**2)) that is mentioned, where the term is w * Z and something known."""
        bounds = (x for x in self.formulas if not all(atom.op in MEANS for atom in atoms(x)) or len(atoms(x)) == 1)
        mentioned = (*self.present, *(atom for formula in bounds for atom in atoms(formula)))
        for atom in dict.fromkeys(filter(self._is_ours, mentioned)):
            square = mean_in(atom)[1]
            root = square_root(square) if atom.sort != VECTOR else None
            if root and normal(root**2) is square and (factor := self._ratio(root)):
                yield factor, root, atom

    def _by_mean(self) -> Iterator[Cumulant]:
        """Between 0 and b, the second moment is at most b times the mean. This gives Chernoff's relative bounds."""
        for factor, variable in self._shapes():
            low, high = interval(self.context, self.mean, variable)
            if low is ZERO and high is not None:
                yield from self._by_variance(factor, variable, high * self.mean.of(variable))
                return

    def _top(self, factor: Term, variable: Term) -> Term | None:
        """A fixed upper bound, not below zero, on factor * variable."""
        core = unknown_part(self.context, self.mean, variable)
        sign = next(iter(expand(core).values()))
        low, high = interval(self.context, self.mean, unit := normal(core / sign))
        side = next((side for side in (1, -1) if self.context.quick(side * sign * factor >= 0)), None)
        ends = {1: [high], -1: [low], None: [high, low]}[side]
        if None in ends:
            return None
        values = [normal(variable + sign * (end - unit)) for end in ends if end is not None]
        top = normal(factor * values[0] if side else absolute(factor) * values[0])
        if side and low is not None and high is not None and (is_random(top) or mentions(top, "expectation")):
            return normal(side * sign * factor * (high - low))
        return None if is_random(top) else top

    def _drift(self, factor: Term, variable: Term) -> Term:
        """The term's mean, if it is factor * variable and something known."""
        return normal(self.term + factor * (self.mean.of(variable) - variable))

    def _by_variance(self, factor: Term, variable: Term, second: Term) -> Iterator[Cumulant]:
        """The inequalities of Bernstein, of Freedman as it is used at a small rate, and of Bennett."""
        if (b := self._top(factor, variable)) is None:
            return
        s, drift, variance = self.rate, self._drift(factor, variable), normal(factor**2 * second)
        for name, weight, guard, scale in (
            ("bernstein", 3 * s**2 / (2 * (3 - s * b)), (b >= 0) & (s * b < 3), b / 3),
            ("freedman", (exp(ONE) - 2) * s**2, s * b <= 1, b),
            ("bennett", (exp(s * b) - 1 - s * b) / b**2, b > 0, b),
        ):
            proof = partial(self._by_parabola, Lemma(f"parabola_of_{name}"), factor, variable, second, b, weight)
            raw = Cumulant(s, drift, normal(weight), variance, proof, normal(guard), normal(scale))
            yield self._finished(raw, normal(s * factor * variable))

    def _by_parabola(
        self, rule: Lemma, factor: Term, variable: Term, second: Term, top: Term, weight: Term, context: Context
    ) -> Theorem | None:
        if not (below := context.prove(sure(normal(factor * variable <= top)), 0)):
            return None
        informed = context.extend(below)
        if not (parabola := rule(pointwise(informed), normal(factor * variable), top, self.rate)):
            return None
        slope, curvature, moment = self.rate * factor, weight * factor**2, self.mean.of(variable**2)
        informed = informed.extend(almost_surely(informed, parabola))
        proof = by_variant(informed, "generating_by_variance", self.mean, variable, slope, curvature)
        if not proof or normal(second) is moment:
            return proof
        if not (room := _nonnegative_product(context, curvature, second - moment)):
            return None
        old, new = (slope * self.mean.of(variable) + curvature * x for x in (moment, second))
        return by_variant(informed.extend(proof, room), "generating_moved", self.mean, slope * variable, 0, old, new)

    def _by_light_tail(self) -> Iterator[Cumulant]:
        """From mean(exp(Z**2 / sigma**2)) <= exp(1), for a centred number or vector Z."""
        shapes = [(variable, factor) for factor, variable in self._shapes() if atoms(variable) == [variable]]
        for exponent, level in self._exponential_bounds(self.formulas):
            for core, factor in [*shapes, *filter(None, [self._direction()])] if level is ONE else ():
                scale = self.mean.separate(self.context, exponent).get(normal(dot(core, core)))
                if scale is None or (noise := root_of_square(core, cancelled(exponent / scale))) is None:
                    continue
                c, unit, length = self._length(factor) if core.sort == VECTOR else (factor, ONE, ONE)
                part, variance = normal(c * dot(noise, unit)), normal((c * length) ** 2 / scale)
                proof = partial(self._light_tail, noise, c, unit, length, exponent, variance)
                raw = Cumulant(self.rate, normal(self.term - part), 3 * self.rate**2 / 4, variance, proof)
                yield self._finished(raw, normal(self.rate * part))

    def _light_tail(
        self, noise: Term, c: Term, unit: Term, length: Term, exponent: Term, variance: Term, context: Context
    ) -> Theorem | None:
        part = normal(c * dot(noise, unit))
        facts = [_inner_within(noise, unit, norm(noise), length, context)] if noise.sort == VECTOR else []
        informed = context.extend(*filter(None, facts))
        if not (square := _nonnegative_product(informed, self.rate**2, variance * exponent - part**2, 1)):
            return None
        values = self.rate * part, exponent, self.rate**2 * variance
        return by_variant(informed.extend(square), "generating_of_light_tail", self.mean, *values)


def _by_instance(instance: Theorem, guard: Term, claim: Term, context: Context) -> Theorem | None:
    met = context.prove(guard, 0)
    return met and context.extend(met, instance).prove(claim, 0)


def _comparisons(formula: Term) -> list[Term]:
    """What a formula with guards says at the outcome."""
    said = [part for part in literals(formula) if mentions(part, "exp")]
    return [part if (inside := opened(part)) is None else inside for part in said]


def _nonnegative_product(context: Context, factor: Term, room: Term, effort: int = 0) -> Theorem | None:
    signs = context.prove(sure(normal(room >= 0)), effort)
    if not (signs and (positive := surely(context, factor >= 0, 1))):
        return None
    informed = context.extend(signs, positive)
    product = Lemma("nonnegative_factors")(pointwise(informed), normal(factor), normal(room))
    return product and conclude(sure(normal(factor * room >= 0)), almost_surely(informed, product))


def _inner_within(u: Term, v: Term, first: Term, second: Term, context: Context) -> Theorem | None:
    """That inner(u, v) is in size at most the product of these bounds on their norms."""
    if not (sizes := surely(context, (norm(u) <= first) & (norm(v) <= second), 0)):
        return None
    informed = context.extend(sizes)
    proof = Lemma("inner_within")(pointwise(informed), u, v, normal(first), normal(second))
    return proof and almost_surely(informed, proof)
