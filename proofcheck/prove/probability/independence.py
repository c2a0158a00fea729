"""What independence of a sigma-algebra says of conditional means: that they are the plain ones."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...kernel.axioms import independent
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import FIELD, INT, REAL, VECTOR
from ...kernel.terms import EVENTS, ONE, Term, make, substitute, subterms, total
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, for_all, under, without_witness
from ..engine.scope import fresh, memoised
from ..engine.shapes import mentions, occurrences, parts, whole_subterms
from ..logic.outcomes import W, as_function, is_random, sure
from .components import with_classes_of_sums
from .distributions import with_ranges_of_draws
from .general_facts import at_all_indices
from .means import PLAIN, Mean
from .measurability import measurable, nearby


class Law(NamedTuple):
    """That a variable is independent of a field."""

    variable: Term
    field: Term
    theorem: Theorem


def _leaves(term: Term) -> list[Term]:
    """The random variables and cells that a term is a function of."""
    return [part for part in whole_subterms(term) if part.op == "apply" and part.args[1] is W]


def _integrands(formula: Term, t: Term) -> Iterator[Term]:
    """Those of the formula's means, with every bound integer read as t."""
    for part in whole_subterms(formula):
        if part.op in ("expectation", "conditional"):
            yield normal(part.args[0](W))
        if part.op == "lambda" and part.value[1] in (INT, W.sort):
            yield from _integrands(normal(part(t if part.value[1] == INT else W)), t)


def _functions_of(x: Term, formulas: Sequence[Term], t: Term) -> list[Term]:
    """The variable, its square, and the factors of integrands that depend on it, or on another of its cells, alone."""
    found = [x, normal(make("inner" if x.sort == VECTOR else "mul", x, x))]
    for integrand in dict.fromkeys(term for formula in formulas for term in _integrands(formula, t)):
        for leaf in (leaf for leaf in _leaves(integrand) if _leaves(x) == [x] and _name(leaf) is _name(x)):
            for monomial in expand(integrand):
                own = monomial_term(tuple(factor for factor in monomial if _leaves(factor[0]) == [leaf]))
                found += [normal(substitute(own, {leaf: x}))] if own is not ONE else []
    return list(dict.fromkeys(found))


def _name(leaf: Term) -> Term:
    return _name(leaf.args[0]) if leaf.op == "apply" else leaf


@memoised(2_000)
def _stated(fact: Theorem) -> Law | None:
    """The variable and the field that a fact about all levels, and all directions, says are independent."""
    direction = [fresh("u", VECTOR)] if fact.conclusion.args[0].value[1] == VECTOR else []
    names = [*direction, level := fresh("c", REAL)]
    if (each := at(fact, *direction)).conclusion.op != "forall" or each.conclusion.args[0].value[1] != REAL:
        return None
    each = at(each, level)
    for sure_part in (part for part in parts("and", each.conclusion) if part.op == "almost_surely"):
        for mean in occurrences(normal(sure_part.args[0](W)), "conditional"):
            test = normal(mean.args[0](W))
            gap = expand(test.args[0].args[1]) if test.op == "if" and test.args[0].op == "le" else {}
            if not (weight := gap.get(((level, 1),))):
                continue
            compared = normal(level - as_term(gap) / weight)
            x = _along(compared, direction[0]) if direction else compared
            if x is not None and x.free.isdisjoint(names) and mean.args[1].free.isdisjoint(names):
                law = normal(independent(as_function(x), mean.args[1]))
                if at(assume(law), *names).conclusion is sure_part:
                    return Law(x, mean.args[1], conclude(law, for_all(conclude(sure_part, each), *names)))
    return None


def _along(projection: Term, u: Term) -> Term | None:
    """The vector whose inner product with u this is."""
    vectors = []
    for monomial, coefficient in expand(projection).items():
        products = [atom for atom, _ in monomial if atom.op == "inner" and atom.args.count(u) == 1]
        if len(products) != 1:
            return None
        scale = monomial_term(tuple(factor for factor in monomial if factor[0] is not products[0]), coefficient)
        vectors.append(scale * products[0].args[products[0].args[0] is u])
    return normal(total(*vectors)) if vectors else None


def _plain_mean(context: Context, x: Term, field: Term, law: Theorem, y: Term) -> Theorem | None:
    other = context.variable(("field", x), FIELD, "G")
    premise = measurable(x, other)
    needs = context.quick(measurable(x, EVENTS)), context.quick(PLAIN.finite(y))
    determined = context.assume(premise).quick(measurable(y, other)) if all(needs) else None
    if not determined:
        return None
    rule = axiom("independence", as_function(x), as_function(y), field)
    always = generalise(under(determined, premise), other)
    return conclude(sure(normal(make("eq", Mean(field).of(y), PLAIN.of(y)))), rule, law, always, *filter(None, needs))


def _consequences(context: Context, fact: Theorem, formulas: Sequence[Term], t: Term) -> Iterator[Theorem]:
    if fact.conclusion.op == "forall" and fact.conclusion.args[0].value[1] in (REAL, VECTOR) and (law := _stated(fact)):
        found = (_plain_mean(context, *law, y) for y in _functions_of(law.variable, formulas, t) if is_random(y))
        yield from filter(None, found)


def _may_say_so(formula: Term) -> bool:
    if not (mentions(formula, "conditional") and mentions(formula, "if")):
        return False
    return _is_about_all_levels(formula)


@memoised(5_000)
def _is_about_all_levels(formula: Term) -> bool:
    return any(part.op == "forall" and part.args[0].value[1] == REAL for part in subterms(formula))


def with_independence(context: Context, goal: Term) -> Context:
    """The context, with where drawn indices lie, and the conditional means of interest of what is independent."""
    context = with_classes_of_sums(with_ranges_of_draws(context))
    if not any(map(_may_say_so, context.known)):
        return context
    formulas, t = [goal, *(formula for formula in context.known if not _may_say_so(formula))], fresh("t", INT)

    def plain_means(inside: Context, fact: Theorem, index: Term | None) -> Iterator[Theorem]:
        return _consequences(inside, fact, formulas, t if index is None else index)

    return context.extend(*at_all_indices(context, _may_say_so, plain_means))


def has_independence(context: Context) -> bool:
    facts = context.facts("forall", "exists")
    return context.remember("has independence", lambda: any(_may_say_so(fact.conclusion) for fact in facts))


def laws(context: Context, term: Term) -> list[Law]:
    """That variables in the term are independent of fields."""
    if not has_independence(context):
        return []
    facts = (fact for fact in nearby(context, term, "forall") if _may_say_so(fact.conclusion))
    found = (_stated(fact) for fact in facts if fact.conclusion.args[0].value[1] in (REAL, VECTOR))
    return [law for law in found if law and not set(_leaves(law.variable)).isdisjoint(_leaves(term))]


def independent_fields(context: Context, term: Term) -> list[Term]:
    return list(dict.fromkeys(law.field for law in laws(context, term)))


def as_plain_mean(context: Context, term: Term, field: Term) -> Theorem | None:
    """That the term's mean given the field is its plain one, as it is a function of what is independent of it."""
    found = (_plain_mean(context, *law, term) for law in laws(context, term) if law.field is field)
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
        if _may_say_so(existence) and existence.args[0].value[1] == FIELD and existence not in context.witnesses:
            field = context.variable(existence, FIELD, "G", is_index=False)
            named = context.naming(existence, field)
            if field in independent_fields(named, term) and (proof := then(named, field)):
                return without_witness(fact, field, proof)
    return None
