"""Which random variables have a finite mean: by linearity, by the tower rule, or below a bound that has one."""

from collections.abc import Callable, Iterator
from functools import reduce

from ...kernel import polynomial as poly
from ...kernel.axioms import dot, size
from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT, MATRIX, VECTOR
from ...kernel.terms import EVENTS, ONE, TRUE, ZERO, Term, abstract, make, number, total
from ..analysis.laws import exp_sum
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, conclude, under
from ..engine.equations import Definition, unfold, unfolding
from ..engine.instances import learn, recall, resolve
from ..engine.monomials import cofactor
from ..engine.rows import Lemma
from ..engine.search import QUICK
from ..engine.shapes import atoms, occurrences
from ..logic.outcomes import almost_surely, as_function, at_outcome, integrated, is_random, outside, pointwise, surely
from .citing import by_row
from .draws import mean_of_draw
from .envelopes import envelopes, exponential_rate, finite_integrands
from .means import PLAIN, Linear, Mean, mean_in
from .measurability import measurable, nearby
from .products import mean_of_product
from .reading import addends, kind_of
from .sizes import Majorant, sum_majorant
from .sums import mean_of_sum

BOUNDED = 0  # in place of a power: the bound on the size must be known, and not merely have a finite mean
MAX_DEPTH = 4  # of envelopes within envelopes


def _given(context: Context, mean: Mean, term: Term) -> Theorem | None:
    """A finite mean that is stated, up to a constant factor."""
    if found := context.lookup(mean.finite(term)) or recall(context, mean.finite(term)):
        return found
    scale, shape = poly.primitive(expand(term))
    for integrand, fact in finite_integrands(context, mean, term):
        other_scale, other_shape = poly.primitive(expand(integrand))
        if shape == other_shape:
            factor = number(scale / other_scale)
            return mean.scaled(factor, mean.known(context, factor) or TRIVIAL, mean.itself(integrand, fact)).finite
    return None


def _by_tower(context: Context, mean: Mean, term: Term) -> Theorem | None:
    variable = as_function(term)
    if mean.field is not None:
        stated = _given(context, PLAIN, term)
        return conclude(mean.finite(term), axiom("tower", variable, mean.field), stated) if stated else None
    if term.op == "conditional" and (inner := context.quick(PLAIN.finite(mean_in(term)[1]))):
        return conclude(mean.finite(term), axiom("tower", *term.args[:2]), inner)
    for fact in nearby(context, term, "conditionally_integrable") if term.sort != VECTOR else ():
        given, integrand = mean_in(fact.conclusion)
        is_factor = term.op == "mul" and integrand in term.args and set(given.separate(context, term)) == {integrand}
        if (integrand is term or is_factor) and (found := _from_conditional_mean(context, given, term, fact)):
            return found
    return None


def _from_conditional_mean(context: Context, given: Mean, term: Term, fact: Theorem) -> Theorem | None:
    """A nonnegative term has a finite mean if its conditional mean has. It is a known multiple of the fact's term."""
    part = given.itself(mean_in(fact.conclusion)[1], fact)
    factor = ONE if term is part.term else given.separate(context, term)[part.term]
    sign = surely(context, term >= 0, 0)
    part_sign = sign and surely(context, part.term >= 0, 0)
    if not (sign and part_sign and (known := given.known(context, factor))):
        return None
    whole = part if factor is ONE else given.scaled(factor, known, part)
    if not (outer := context.extend(given.nonnegative(part.term, part_sign)).quick(PLAIN.finite(whole.value))):
        return None
    if factor is not ONE:
        outer = PLAIN.version(given.of(term), whole.equation, PLAIN.itself(whole.value, outer)).finite
    rule = axiom("tower_nonnegative", as_function(term), given.field or EVENTS)
    return conclude(PLAIN.finite(term), rule, whole.finite, outer, sign)


def _by_exponential(context: Context, mean: Mean, term: Term) -> Theorem | None:
    """A nonnegative variable with an exponential moment."""
    for integrand, fact in finite_integrands(context, mean, term):
        if not (rate := exponential_rate(context, integrand, term)):
            continue
        premises = surely(context, (rate > 0) & (term >= 0), 0), context.quick(measurable(term, EVENTS))
        if premises[0] and premises[1] and (known := mean.known(context, 1 / rate)):
            bound = mean.scaled(1 / rate, known, mean.itself(integrand, fact))
            rule = Lemma("growth_below_exp").at(rate, term)
            below = conclude(size(term) <= bound.term, rule, at_outcome(premises[0]))
            return mean.dominated(term, bound.term, premises[1], bound.finite, integrated(below, premises[0]))
    return None


def factored_exponentials(term: Term, is_apart: Callable[[Term], bool]) -> list[Definition]:
    """Each exponential of a sum as a product, with these parts of its exponent in a factor of their own."""
    found = []
    for atom in occurrences(term, "exp"):
        apart = normal(total(*filter(is_apart, addends(atom.args[0]))))
        if apart not in (ZERO, atom.args[0]):
            rest = normal(atom.args[0] - apart)
            found.append(Definition(atom, normal(make("exp", rest) * make("exp", apart)), exp_sum(rest, apart)))
    return found


def with_known_factors(context: Context, mean: Mean, term: Term) -> list[Definition]:
    """Each exponential as the product of one that is known and one that is not."""
    return factored_exponentials(term, lambda part: not mean.known(context, part))


def _by_known_factor(context: Context, mean: Mean, term: Term) -> Theorem | None:
    """The exponential of a sum, of which one part is known when the other's has a finite conditional mean."""
    for fact in nearby(context, term, "conditionally_integrable") if term.op == "exp" else ():
        known = with_known_factors(context, mean_in(fact.conclusion)[0], term)
        if known and (finite := context.quick(mean.finite(product := unfold(term, known)))):
            same = almost_surely(context, unfolding(term, known))
            return mean.version(term, same, mean.itself(product, finite)).finite
    return None


def _by_squares_of_terms(context: Context, mean: Mean, term: Term) -> Theorem | None:
    whole = term.args[0] if term.op in ("inner", "pow") else term
    if mean != PLAIN or whole.op != "sum" or normal(dot(whole, whole)) is not term:
        return None
    t, row = context.variable(whole, INT), f"finite_square_of_sum_of_{kind_of(whole)}"
    return by_row(context, row, whole.args[0](t), *whole.args[1:], EVENTS, index=t, effort=QUICK)


def _directly(context: Context, mean: Mean, term: Term) -> Theorem | None:
    for method in (_given, _by_tower, _by_exponential, _by_known_factor, _by_squares_of_terms):
        if found := method(context, mean, term):
            return context.keep(found)
    whole = mean_of_sum(context, mean, term) if term.op == "sum" else None
    whole = whole or mean_of_draw(context, mean, term) or (mean_of_product(context, term) if mean == PLAIN else None)
    return context.keep(whole.finite) if whole else None


class _Majorants:
    """A search for bounds on sizes. A bound is made of known terms and of sizes that have a finite mean."""

    def __init__(self, context: Context, mean: Mean) -> None:
        self.context, self.mean, self.depth = context, mean, 0
        self.found: dict[tuple[Term, int], Majorant] = context.remember(("majorants", mean), dict)
        self.tried: dict[tuple[Term, int], int] = {}  # the least depth at which each was tried

    def of(self, term: Term, power: int) -> Majorant | None:
        term = normal(term)
        if (term, power) not in self.found and self.depth < self.tried.get((term, power), MAX_DEPTH + 1):
            budget.check(250)
            self.tried[term, power] = self.depth
            if majorant := next(filter(None, self._attempts(term, power)), None):
                self.found[term, power] = Majorant(term, majorant.power, normal(majorant.bound), majorant.theorem)
        return self.found.get((term, power))

    def _attempts(self, term: Term, power: int) -> Iterator[Majorant | None]:
        context, mean = self.context, self.mean
        groups = mean.separate(context, term)
        if set(groups) <= {ONE}:
            yield Majorant(term, power or 1, size(term) ** (power or 1))
        if power and (finite := _directly(context, mean, moment := normal(term if power == 1 else dot(term, term)))):
            context.keep(conclude(mean.finite(size(moment)), mean.finite_size(moment, finite)))
            if above := pointwise(context).quick(size(term) ** power <= size(moment)):
                yield Majorant(term, power, size(moment), above)
        if len(groups) > 1:
            yield self._of_parts(groups, power)
        elif groups.get(term) is not ONE:
            [(monomial, coefficient)] = groups.items()
            yield self._of_product(coefficient, BOUNDED, monomial, power)
        else:
            yield from self._of_monomial(term, power)
        if len(groups) > 1 and power:  # the size of the whole may be bounded though that of no part is
            yield from self._by_envelopes(atoms(size(term))[0], power, term)

    def _of_parts(self, groups: dict[Term, Term], power: int) -> Majorant | None:
        parts = []
        for monomial, coefficient in groups.items():
            if not (part := self.of(coefficient * monomial, power)):
                return None
            parts.append(part)
        return reduce(Majorant.plus, parts)

    def _of_product(self, left: Term, left_power: int, right: Term, right_power: int) -> Majorant | None:
        first = self.of(left, left_power)
        second = first and self.of(right, right_power)
        return first.times(second) if first and second else None

    def _of_monomial(self, term: Term, power: int) -> Iterator[Majorant | None]:
        if term.op in ("abs", "norm") and (inside := self.of(term.args[0], power)):
            yield inside.of_size()
        for left, right in _splits(term):
            yield self._of_product(left, BOUNDED, right, power)
            yield self._of_product(left, 2, right, 2) if power == 1 else None
        if term.op == "sum" and power == BOUNDED:
            yield self._of_sum(term)
        if term.op == "exp" and power == BOUNDED and (exponent := self.of(term.args[0], BOUNDED)):
            rule = Lemma("growth_of_exp").at(exponent.term, exponent.bound)
            yield Majorant(term, 1, make("exp", exponent.bound), rule, exponent.theorem)
        if power and self.of(term, BOUNDED):
            yield self._of_product(term, BOUNDED, ONE, power)
        yield from self._by_envelopes(term, power, term)
        if power == 1:
            yield self._of_product(ONE, 2, term, 2)
        elif power == 2 and atoms(term) == [term] and term.op != "inner":
            yield self._by_square(term)

    def _by_square(self, atom: Term) -> Majorant | None:
        square = self.of(dot(atom, atom), 1)
        above = square and pointwise(self.context).quick(size(atom) ** 2 <= size(square.term))
        if not square or not above:
            return None
        return Majorant(atom, 2, square.bound, combine(size(atom) ** 2 <= square.bound, above, square.theorem))

    def _by_envelopes(self, monomial: Term, power: int, term: Term) -> Iterator[Majorant | None]:
        """The monomial is the term, or else its size."""
        inner = pointwise(self.context)
        guesses = self.context.remember(
            ("envelopes", self.mean, monomial), lambda: list(envelopes(self.context, self.mean, monomial))
        )
        for envelope, rule in sorted(guesses, key=lambda guess: self._novelty(guess.bound, term)):
            self.depth += 1
            try:
                majorant = self.of(envelope, power)
            finally:
                self.depth -= 1
            if not majorant:
                continue
            goal = normal(size(term) <= envelope)
            above = TRIVIAL if goal is TRUE else resolve(inner, rule()) if rule else inner.prove(goal, 0)
            if above and above.conclusion is goal:
                yield majorant.above(term, above)

    @staticmethod
    def _novelty(envelope: Term, term: Term) -> int:
        """How many further random cells an envelope brings in."""
        return len({*filter(is_random, occurrences(normal(envelope), "apply"))} - {*occurrences(term, "apply")})

    def _of_sum(self, term: Term) -> Majorant | None:
        cell, low, high = term.args
        index = self.context.variable(term, INT)
        guards = index >= low, index <= high
        if is_random(low) or is_random(high):
            return None
        each = _Majorants(self.context.assume(*guards), self.mean).of(cell(index), BOUNDED)
        return each and sum_majorant(term, abstract(index, each.bound), generalise(under(each.theorem, *guards), index))


def _splits(monomial: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write a monomial as a product of two."""
    [key] = expand(monomial)
    if monomial.op == "inner":
        u, v = monomial.args
        yield from dict.fromkeys([(u, v), (v, u)])
    for base, count in key if sum(count for _, count in key) > 1 else ():
        for taken in {1, max(count // 2, 1)}:
            rest = tuple((other, n - taken * (other is base)) for other, n in key if other is not base or n > taken)
            yield base**taken if taken > 1 else base, poly.monomial_term(rest)


def linearised(context: Context, mean: Mean, term: Term, inside: bool = True) -> Linear | None:
    """The mean of a term by linearity, if each random monomial evidently has a finite one.

    With `inside`, the mean also moves into sums, and into inner products with a known vector.
    """
    parts = []
    for monomial, coefficient in mean.separate(context, term).items():
        if not (known := mean.known(context, coefficient)):
            return None
        if monomial is ONE:
            parts.append(mean.constant(coefficient, known))
            continue
        part = _within(context, mean, monomial) if inside else None
        if not part and (finite := context.quick(mean.finite(monomial))):
            part = mean.itself(monomial, finite)
        if not part:
            return None
        parts.append(part if coefficient is ONE else mean.scaled(coefficient, known, part))
    return mean.total(parts) if parts else mean.constant(term, mean.known(context, term) or TRIVIAL)


def _within(context: Context, mean: Mean, monomial: Term) -> Linear | None:
    if monomial.op == "sum":
        return mean_of_sum(context, mean, monomial)
    for fixed, random in (monomial.args, monomial.args[::-1]) if monomial.op == "matrix_vector" else ():
        if (known := mean.known(context, fixed)) and (part := linearised(context, mean, random)):
            return mean.scaled(fixed, known, part)
    [key] = expand(monomial)
    for base, count in key if monomial.sort != VECTOR else ():
        for fixed, random in (base.args, base.args[::-1]) if base.op == "inner" and count == 1 else ():
            known = mean.known(context, fixed)
            if known and (part := linearised(context, mean, normal(cofactor(key, base) * random))):
                return mean.scaled(fixed, known, part)
    return None


def has_finite_mean(context: Context, goal: Term) -> Theorem | None:
    if context is not outside(context):
        return outside(context).quick(goal)
    mean, term = mean_in(goal)
    if found := _directly(context, mean, term):
        return found
    if mean.separate(context, term) != {term: ONE} and (linear := linearised(context, mean, term, inside=False)):
        return linear.finite
    if term.op == "matrix_vector" and (linear := _within(context, mean, term)):
        return linear.finite
    if term.sort == MATRIX or not (variable := context.quick(measurable(term, EVENTS))):
        return None
    majorant = _Majorants(context, mean).of(term, 1)
    if majorant and (bound := linearised(context, mean, majorant.bound, inside=False)):
        below = almost_surely(context, majorant.theorem)
        return learn(context, mean.dominated(term, majorant.bound, variable, bound.finite, below))
    if mean.field is not None and (plain := context.quick(PLAIN.finite(term))):
        return conclude(goal, axiom("tower", goal.args[0], mean.field), plain)
    return None
