"""What independence of a sigma-algebra says of conditional means: that they are the plain ones."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...kernel.axioms import independent
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import FIELD, INT, REAL, VECTOR
from ...kernel.terms import EVENTS, ONE, Term, equal, make, substitute, subterms
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, for_all, under, without_witness
from ..engine.scope import fresh, memoised
from ..engine.shapes import bound_sort, is_universal, mentions, occurrences, parts, whole_subterms
from ..logic.outcomes import W, as_function, is_random, sure
from .components import with_classes_of_sums
from .distributions import with_ranges_of_draws
from .general_facts import at_all_indices
from .means import PLAIN, Mean
from .measurability import measurable, nearby
from .reading import MEANS, cells
from .slopes import gradient


class Law(NamedTuple):
    """That a variable is independent of a field."""

    variable: Term
    field: Term
    theorem: Theorem


def _integrands(formula: Term, t: Term) -> Iterator[Term]:
    """Those of the formula's means, with every bound integer read as t."""
    for part in whole_subterms(formula):
        if part.op in MEANS:
            yield normal(part.args[0](W))
        if part.op == "lambda" and part.value[1] in (INT, W.sort):
            yield from _integrands(normal(part(t if part.value[1] == INT else W)), t)


def _functions_of(x: Term, formulas: Sequence[Term], t: Term) -> list[Term]:
    """The variable, its square, and the factors of integrands that depend on it, or on another of its cells, alone."""
    found = [x, normal(make("inner" if x.sort == VECTOR else "mul", x, x))]
    for integrand in dict.fromkeys(term for formula in formulas for term in _integrands(formula, t)):
        for cell in (cell for cell in cells(integrand) if cells(x) == [x] and _name(cell) is _name(x)):
            for monomial in expand(integrand):
                own = monomial_term(tuple(factor for factor in monomial if cells(factor[0]) == [cell]))
                found += [normal(substitute(own, {cell: x}))] if own is not ONE else []
    return list(dict.fromkeys(found))


def _name(cell: Term) -> Term:
    return _name(cell.args[0]) if cell.op == "apply" else cell


@memoised(2_000)
def _stated(fact: Theorem) -> Law | None:
    """The variable and the field that a fact about all levels, and all directions, says are independent."""
    if fact.conclusion.op != "forall" or bound_sort(fact.conclusion) not in (REAL, VECTOR):
        return None
    direction = [fresh("u", VECTOR)] if bound_sort(fact.conclusion) == VECTOR else []
    names = [*direction, level := fresh("c", REAL)]
    if (each := at(fact, *direction)).conclusion.op != "forall" or bound_sort(each.conclusion) != REAL:
        return None
    each = at(each, level)
    for sure_part in (part for part in parts("and", each.conclusion) if part.op == "almost_surely"):
        for mean in occurrences(normal(sure_part.args[0](W)), "conditional"):
            test = normal(mean.args[0](W))
            gap = expand(test.args[0].args[1]) if test.op == "if" and test.args[0].op == "le" else {}
            if not (weight := gap.get(((level, 1),))):
                continue
            compared = normal(level - as_term(gap) / weight)
            x = gradient(compared, direction[0]) if direction else compared
            if is_random(x) and x.free.isdisjoint(names) and mean.args[1].free.isdisjoint(names):
                law = normal(independent(as_function(x), mean.args[1]))
                if at(assume(law), *names).conclusion is sure_part:
                    return Law(x, mean.args[1], conclude(law, for_all(conclude(sure_part, each), *names)))
    return None


def _plain_mean(context: Context, law: Law, y: Term) -> Theorem | None:
    x, field, stated = law
    other = context.variable(("field", x), FIELD, "G")
    premise = measurable(x, other)
    needs = context.quick(measurable(x, EVENTS)), context.quick(PLAIN.finite(y))
    determined = context.assume(premise).quick(measurable(y, other)) if all(needs) else None
    if not determined:
        return None
    rule = axiom("independence", as_function(x), as_function(y), field)
    always = generalise(under(determined, premise), other)
    return conclude(sure(normal(equal(Mean(field).of(y), PLAIN.of(y)))), rule, stated, always, *filter(None, needs))


def _may_state_independence(formula: Term) -> bool:
    return mentions(formula, "conditional") and mentions(formula, "if") and _is_about_all_levels(formula)


@memoised(5_000)
def _is_about_all_levels(formula: Term) -> bool:
    return any(is_universal(part, REAL) for part in subterms(formula))


def with_draws(context: Context, goal: Term) -> Context:
    """The context, with where drawn indices lie, and the conditional means of interest of what is independent."""
    context = with_classes_of_sums(with_ranges_of_draws(context))
    if not any(map(_may_state_independence, context.known)):
        return context
    formulas, t = (
        [goal, *(formula for formula in context.known if not _may_state_independence(formula))],
        fresh("t", INT),
    )

    def plain_means(inside: Context, fact: Theorem, index: Term | None) -> Iterator[Theorem]:
        if law := _stated(fact):
            functions = filter(is_random, _functions_of(law.variable, formulas, index or t))
            yield from filter(None, (_plain_mean(inside, law, y) for y in functions))

    return context.extend(*at_all_indices(context, _may_state_independence, plain_means))


def has_independence(context: Context) -> bool:
    facts = context.facts("forall", "exists")
    return context.remember("has independence", lambda: any(_may_state_independence(fact.conclusion) for fact in facts))


def _laws(context: Context, term: Term) -> list[Law]:
    """That variables in the term are independent of fields."""
    if not has_independence(context):
        return []
    facts = (fact for fact in nearby(context, term, "forall") if _may_state_independence(fact.conclusion))
    return [law for law in map(_stated, facts) if law and not set(cells(law.variable)).isdisjoint(cells(term))]


def independent_fields(context: Context, term: Term) -> list[Term]:
    return list(dict.fromkeys(law.field for law in _laws(context, term)))


def as_plain_mean(context: Context, term: Term, field: Term) -> Theorem | None:
    """That the term's mean given the field is its plain one, as it is a function of what is independent of it."""
    found = (_plain_mean(context, law, term) for law in _laws(context, term) if law.field is field)
    return next(filter(None, found), None)


def given_some_field(context: Context, term: Term, then: Callable[[Context, Term], Theorem | None]) -> Theorem | None:
    """What `then` proves, with a field of which a variable in the term is independent. It must not mention the field.

    That two variables are independent says that such a field exists.
    """
    for field in independent_fields(context, term):
        if proof := then(context, field):
            return proof
    if not has_independence(context):
        return None
    for fact in nearby(context, term, "exists"):
        existence = fact.conclusion
        if _may_state_independence(existence) and bound_sort(existence) == FIELD and existence not in context.witnesses:
            field = context.variable(existence, FIELD, "G", is_index=False)
            named = context.naming(existence, field)
            if field in independent_fields(named, term) and (proof := then(named, field)):
                return without_witness(fact, field, proof)
    return None
