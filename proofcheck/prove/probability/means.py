"""Expectation and conditional expectation as one linear, monotone operator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...kernel.axioms import dot, size
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import EVENTS, Term, abstract, bind, equal, total
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, conclude
from ..engine.monomials import grouped
from ..engine.scope import fresh
from ..logic.outcomes import W, as_function, at_outcome, integrated, is_random, sure
from .measurability import measurable


@dataclass(frozen=True)
class Linear:
    """That `term` has a finite mean, and that this mean is `value`: almost surely, if it is a conditional one."""

    term: Term
    value: Term
    finite: Theorem
    equation: Theorem


@dataclass(frozen=True)
class Mean:
    """The expectation given a field, or the plain one for None."""

    field: Term | None = None

    def of(self, term: Term) -> Term:
        if self.field is None:
            return normal(bind("expectation", W, term))
        return normal(bind("conditional", W, term, self.field, W))

    def finite(self, term: Term) -> Term:
        if self.field is None:
            return normal(bind("integrable", W, term))
        return normal(bind("conditionally_integrable", W, term, self.field))

    def known(self, context: Context, term: Term) -> Theorem | None:
        """That the term counts as a constant for this mean."""
        if self.field is None:
            return None if is_random(term) else TRIVIAL
        return context.quick(measurable(term, self.field))

    def itself(self, term: Term, finite: Theorem) -> Linear:
        return Linear(term, self.of(term), finite, TRIVIAL)

    def stated(self, term: Term, value: Term, theorem: Theorem) -> Linear:
        """From a theorem that says both."""
        equation = conclude(sure(normal(equal(self.of(term), value))), theorem)
        return Linear(term, normal(value), conclude(self.finite(term), theorem), equation)

    def constant(self, term: Term, known: Theorem) -> Linear:
        if self.field is None:
            return self._linear(term, lambda: term, [axiom("mean_constant", term), known])
        return self._linear(term, lambda: term, [axiom("conditional_known", as_function(term), self.field), known])

    def scaled(self, factor: Term, known: Theorem, part: Linear) -> Linear:
        """A known number or vector times the part, as an inner product if both are vectors."""
        if self.field is None:
            rule = axiom("mean_pull_out", factor, as_function(part.term))
        else:
            rule = axiom("conditional_pull_out", as_function(factor), as_function(part.term), self.field)
        return self._linear(dot(factor, part.term), partial(dot, factor), [rule, known, part.finite], part)

    def added(self, left: Linear, right: Linear) -> Linear:
        rule = self._axiom("sum", left.term, right.term)
        return self._linear(left.term + right.term, total, [rule, left.finite, right.finite], left, right)

    def total(self, parts: Sequence[Linear]) -> Linear:
        if len(parts) == 1:
            return parts[0]
        return self.added(self.total(parts[: len(parts) // 2]), self.total(parts[len(parts) // 2 :]))

    def version(self, term: Term, same: Theorem, part: Linear) -> Linear:
        """A term that is almost surely the same as the part."""
        rule = self._axiom("version", part.term, term)
        return self._linear(term, lambda mean: mean, [rule, same, part.finite], part)

    def _axiom(self, name: str, *terms: Term) -> Theorem:
        variables = [as_function(term) for term in terms]
        if self.field is None:
            return axiom(f"mean_{name}", *variables)
        return axiom(f"conditional_{name}", *variables, self.field)

    def _linear(self, term: Term, value: Callable[..., Term], premises: list[Theorem], *parts: Linear) -> Linear:
        """From premises that give the mean as a function of the parts' means, whose values are then put in."""
        term, whole = normal(term), self.of(term)
        known = [self.of(part.term) for part in parts]
        equation = conclude(sure(normal(equal(whole, value(*known)))), *premises)
        current, sources = at_outcome(equation), [equation]
        for position, part in enumerate(parts):
            if (mean := known[position]) is not part.value:
                known[position] = z = fresh("z", mean.sort)
                hole = abstract(z, equal(whole, value(*known)))
                known[position], rule = part.value, axiom("substitution", mean, part.value, hole)
                current = conclude(hole(part.value), rule, at_outcome(part.equation), current)
                sources.append(part.equation)
        equation = integrated(current, *sources)
        return Linear(term, normal(value(*known)), conclude(self.finite(term), *premises), equation)

    def nonnegative(self, term: Term, pointwise_sign: Theorem) -> Theorem:
        """That the mean is nonnegative, as the term is almost surely."""
        return conclude(sure(normal(self.of(term) >= 0)), self._axiom("nonnegative", term), pointwise_sign)

    def dominated(self, term: Term, bound: Term, *premises: Theorem) -> Theorem:
        """That the term has a finite mean. The premises: it is measurable, and in size at most a bound that has one."""
        return conclude(self.finite(term), self._axiom("dominated", term, bound), *premises)

    def finite_size(self, term: Term, finite: Theorem) -> Theorem:
        """That the term is measurable, and that its size has a finite mean too."""
        return conclude(measurable(term, EVENTS) & self.finite(size(term)), self._axiom("size", term), finite)

    def separate(self, context: Context, term: Term) -> dict[Term, Term]:
        """The term as a sum of known coefficients times monomials in what is not known: monomial -> coefficient."""
        groups = grouped(expand(term), lambda atom: is_random(atom) and not self.known(context, atom))
        return {monomial_term(monomial): as_term(coefficient) for monomial, coefficient in groups.items()}


PLAIN = Mean()


def mean_in(formula: Term) -> tuple[Mean, Term]:
    """The mean and the integrand of an expectation, or of a statement that one is finite."""
    return Mean(formula.args[1] if len(formula.args) > 1 else None), normal(formula.args[0](W))
