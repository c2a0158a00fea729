"""Other terms whose sign gives the sign of a goal's: its factors, a quotient, a difference of logarithms."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.axioms import log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import Term, make, total
from ..engine.combination import combine
from ..engine.equations import unfolding
from ..engine.monomials import coefficients, grouped
from ..engine.rows import Lemma
from ..engine.shapes import atoms, occurrences, root_degree
from ..engine.signs import sign
from .canonical import is_transcendental, rewriting
from .fractions import MAX_FACTORED, cleared, fraction, from_signs
from .laws import below_by_logs
from .region import Attempt, Region, is_linear

_UNSQUARE = {"le": Lemma("unsquare"), "lt": Lemma("unsquare_strictly")}


class Form(NamedTuple):
    """A term, and how a proof that it is nonnegative (or positive) gives the goal."""

    term: Term
    finish: Callable[[Theorem], Theorem | None]
    case: Term | None = None  # to distinguish first, as the term is undefined on an edge of the region


@dataclass
class Factored:
    """The goal's term in canonical form, over one denominator, as a product."""

    region: Region
    goal: Term

    def __post_init__(self) -> None:
        context = self.region.context
        self.canonical, self._steps = rewriting(context, self.goal.args[1])
        numerator, denominators, _ = cleared(context, self.canonical)
        factors = poly.factors(numerator)[1] if len(numerator) <= MAX_FACTORED else [(numerator, 1)]
        self._above = [(as_term(factor), count) for factor, count in factors]
        self._numerator, self._below = as_term(numerator), denominators

    @cached_property
    def open(self) -> list[tuple[Term, str]]:
        """The factors whose sign is not evident, simplest first, and whether each must be nonzero ("lt")."""
        wanted = [(base, "lt") for base in self._below if expand(self._numerator)]
        wanted += [(base, self.goal.op) for base, count in self._above if count % 2 or self.goal.op == "lt"]
        found = []
        for base, op in wanted:
            known = sign(self.region.context, base)
            if not known or known.kind not in (op, "lt"):
                found.append((base, op))
        return sorted(found, key=lambda pair: (len(expand(pair[0])), pair[0].depth))

    def _assemble(self, *signs: Theorem) -> Theorem | None:
        proof = from_signs(self.region.context.extend(*signs), self.goal.op, self.canonical, self._above)
        return proof and combine(self.goal, proof, unfolding(self.goal.args[1], self._steps))

    def by_factors(self, *known: Theorem) -> Theorem | None:
        """The goal, from the sign of each factor."""
        signs = list(known)
        for base, op in self.open[: len(self.open) - len(known)]:
            direction = self.region.direction(base)
            if direction is None:
                return self.region.by_cases(self.goal, base >= 0)
            if not (proof := self.region.prove(make(op, 0, direction * base))):
                return None
            signs.append(proof)
        return self._assemble(*signs)

    @cached_property
    def core(self) -> Form | None:
        """The one factor that is left to decide, if there is just one."""
        if len(self.open) != 1 or self.open[0][1] != self.goal.op:
            return None
        direction = self.region.direction(self.open[0][0])
        return Form(normal(direction * self.open[0][0]), self.by_factors) if direction else None


def quotients(region: Region, form: Form, op: str, name: Term) -> Iterator[Form]:
    """The term over the coefficient of one of its transcendental parts, which differentiation then simplifies."""

    def finish(divisor: Term, quotient: Term, proof: Theorem) -> Theorem | None:
        if not (positive := region.prove(divisor > 0)):
            return None
        remainder, _, reasons = cleared(region.context.extend(positive), quotient * divisor - form.term)
        return None if remainder else form.finish(combine(make(op, 0, form.term), [proof, positive], *reasons))

    groups = grouped(expand(form.term), lambda atom: name in atom.free and is_transcendental(atom))
    divisors = []
    for key, coefficient in groups.items():
        exps = monomial_term(tuple(factor for factor in key if factor[0].op == "exp"))
        if any(atom.op == "log" for atom, _ in key) or any(atom.op == "exp" for other in groups for atom, _ in other):
            divisors += [normal(exps * as_term(poly.primitive(coefficient)[1])), exps]
    for divisor in dict.fromkeys(divisors):
        if name in divisor.free and (direction := region.direction(divisor)):
            parts = (monomial_term(key) * as_term(part) / divisor for key, part in groups.items())
            quotient = normal(direction * total(*(fraction(region.context, part).term for part in parts)))
            yield Form(quotient, partial(finish, direction * divisor, quotient), region.edge(divisor))


def squares(region: Region, op: str, form: Form) -> Iterator[Attempt]:
    """Get rid of a square root by squaring both sides."""

    def attempt(large: Term, small: Term) -> Theorem | None:
        size = region.prove(large >= 0)
        difference = cleared(region.context, large * large - small * small, always_lower=True)
        plain = size and region.prove(make(op, 0, difference.term))
        if not (size and plain):
            return None
        order = combine(make(op, small * small, large * large), plain, *difference.reasons)
        return form.finish(_UNSQUARE[op].sure(region.context.extend(size, order), small, large))

    for root in (atom for atom in atoms(form.term) if atom.free and root_degree(atom) == 2):
        parts = coefficients(expand(form.term), root)
        if parts.keys() == {0, 1} and not occurrences(root.args[0], "inv"):
            free, rooted = as_term(parts[0]), normal(root * as_term(parts[1]))
            for large, small in ((free, -rooted), (rooted, -free)):
                if region.plausible((large >= small) & (large >= -small)) and not region.plausible(small <= 0):
                    yield partial(attempt, large, small)
            return


def logarithms(region: Region, goal: Term, form: Form, promising: bool) -> Iterator[Attempt]:
    """Compare the logarithms of two sides, of which one is a product with an exponential in it.

    That is promising if both sides are positive, and no other function than exp will then lie under a logarithm.
    """
    op = goal.op

    def attempt(large: Term, small: Term) -> Theorem | None:
        for side in (small, large):
            if not (positive := region.prove(side > 0)):
                return None
            region.learn(positive)
        if not (proof := region.prove(make(op, log(small), log(large)))):
            return None
        return form.finish(below_by_logs(region.context, small, large, proof, op))

    groups = grouped(expand(form.term), lambda atom: atom.op == "exp" and bool(atom.free))
    steep = [key for key in groups if any(not is_linear(normal(atom.args[0] > 0)) for atom, _ in key)]
    if len(groups) == 2 or (len(steep) == 1 < len(groups)):
        key = (steep or list(groups))[0]
        first = normal(monomial_term(key) * as_term(groups[key]))
        plain = not any(atom.op in ("log", "sin", "cos", "pow") and atom.free for atom in atoms(form.term))
        nested = any(occurrences(atom, "exp") for atom in atoms(form.term) if atom.op != "exp" and atom.free)
        for large, small in ((first, first - form.term), (form.term - first, -first)):
            if region.plausible(small >= 0):
                if promising == (plain or (bool(steep) and not nested)):
                    case, whole = region.edge(small), partial(attempt, normal(large), normal(small))
                    yield whole if case is None else partial(region.by_cases, goal, case)
            elif not promising and len(groups) == 2 and region.direction(small) is None and region.plausible(large > 0):
                yield partial(region.by_cases, goal, small > 0)
