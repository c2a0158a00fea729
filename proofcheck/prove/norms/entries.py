"""Work out the coordinates of vectors that are given by a formula, and say of one coordinate what a fact says."""

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms import absolute, coordinate
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ORIGIN, TRUE, Term, any_of, equal, make
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, certainly, conclude, congruence, under
from ..engine.equations import Definition, unfold, unfold_theorem, unfolding
from ..engine.instances import conjuncts, resolve, slots
from ..engine.rows import Lemma
from ..engine.scope import fresh, memoised
from ..engine.shapes import (
    comparison,
    gap_of,
    is_index_comparison,
    is_universal,
    is_vector_equation,
    whole_subterms,
)
from ..logic.ranges import Series, for_each_index, in_terms_of, series, within
from ..vectors.coordinates import coordinate_of_formula
from .gauges import as_size

_FORMULAS = ("vector", "sum", "if")  # the vectors whose coordinates can be worked out
_EQUAL = {"sum": "equal_sums", "maximum": "equal_maximum", "minimum": "equal_minimum"}
_BELOW = {"l1": "coordinate_below_l1", "l2": "growth_of_coordinate", "loo": "coordinate_below_loo"}


@memoised(50_000)
def _has_formula(term: Term) -> bool:
    """Whether a coordinate in the term can be worked out, other than inside a vector."""
    if term.op == "coordinate" and term.args[0].op in _FORMULAS:
        return True
    return term.sort != VECTOR and any(map(_has_formula, term.args))


def _of_formula(context: Context, entry: Term) -> Definition | None:
    vector, i = entry.args
    if vector.op == "sum":
        value = series(vector).of(lambda t: coordinate(vector.args[0](t), i)).term
        return Definition(entry, normal(value), Lemma("coordinate_of_sum").at(*vector.args, i))
    if vector.op == "if":
        test, yes, no = vector.args
        value = make("if", test, coordinate(yes, i), coordinate(no, i))
        return Definition(entry, normal(value), Lemma("coordinate_of_choice").at(test, yes, no, i))
    same = coordinate_of_formula(context, vector, i)
    return same and Definition(entry, normal(vector.args[0](i)), same)


def with_equal_terms(context: Context, whole: Series, t: Term, term: Term, same: Theorem) -> Definition | None:
    """The sum or extremum of other terms, from a proof that its own at `t` equals `term` within its range."""
    other = whole._replace(body=whole.of(in_terms_of(term, t)).body)
    each = for_each_index(t, whole.low, whole.high, equal(whole.body(t), term), same)
    proper = context.quick(TRUE if whole.op == "sum" else whole.low <= whole.high)
    law = Lemma(_EQUAL[whole.op]).at(whole.body, other.body, whole.low, whole.high)
    proof = proper and conclude(equal(whole.term, other.term), law, each, proper)
    return proof and Definition(whole.term, normal(other.term), proof)


def _of_range(context: Context, whole: Series) -> Definition | None:
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    steps = worked_out(inside, term)
    return with_equal_terms(context, whole, t, unfold(term, steps), unfolding(term, steps)) if steps else None


def _step(context: Context, atom: Term) -> Definition | None:
    if atom.op == "coordinate" and atom.args[0].op in _FORMULAS:
        return _of_formula(context, atom)
    return _of_range(context, series(atom)) if atom.op in _EQUAL and _has_formula(atom) else None


def worked_out(context: Context, term: Term) -> list[Definition]:
    """Equations that, applied in turn, leave no coordinate of a formula in the term."""
    steps: list[Definition] = []
    while _has_formula(term):
        budget.check(100 + term.size)
        holders = filter(_has_formula, whole_subterms(term))
        found = (context.remember(("worked out", part), partial(_step, context, part)) for part in holders)
        if not (step := next(filter(None, found), None)):
            break
        steps.append(step)
        term = unfold(term, [step])
    return steps


def below_size(context: Context, atom: Term, i: Term) -> Theorem | None:
    """That a norm, or the square of the Euclidean one, is at least that of coordinate i alone."""
    if atom.op == "inner" and atom.args[0] is atom.args[1]:
        return Lemma("coordinate_square")(context, atom.args[0], i)
    size = as_size(atom)
    return Lemma(_BELOW[size.gauge.name])(context, size.vector, i) if size and size.gauge.name in _BELOW else None


def _entry_for_size(context: Context, fact: Theorem, i: Term) -> Theorem | None:
    """A bound on a norm, as one on the coordinate."""
    kind, p = comparison(fact.conclusion) or ("ne", {})
    for monomial, coefficient in p.items() if kind != "ne" else ():
        if len(monomial) != 1 or monomial[0][1] > 2 or (coefficient > 0 and kind != "eq"):
            continue
        [(atom, count)] = monomial
        if bound := below_size(context, atom, i):
            size = as_size(atom)
            entry = absolute(coordinate(size.vector, i)) if size else coordinate(atom.args[0], i) ** 2
            gap = gap_of(fact.conclusion) / -coefficient + atom**count - entry**count
            signed = certainly(context.quick(entry >= 0))
            squares = [[bound, bound], [bound, signed]] if count == 2 else []
            return combine(gap > 0 if kind == "lt" else gap >= 0, fact, bound, *squares)
    return None


def at_coordinate(context: Context, fact: Theorem, i: Term) -> Iterator[Theorem]:
    """What the fact says about numbers, with coordinate i for its vectors."""
    formula = fact.conclusion
    budget.check(50 + formula.size)
    if formula.op == "and":
        yield from (found for part in conjuncts(fact) for found in at_coordinate(context, part, i))
    elif is_universal(formula, INT):
        body = at(fact, t := fresh("t", INT))
        if ("coordinate", t) not in slots(body.conclusion):
            yield from (generalise(found, t) for found in at_coordinate(context, body, i))
        elif here := resolve(context, at(fact, i)):
            yield from at_coordinate(context, here, i)
    elif formula.op == "or" and is_about_vectors(formula):
        *others, main = sorted(formula.args, key=lambda part: (not is_index_comparison(part), is_about_vectors(part)))
        for found in at_coordinate(context, assume(main), i):
            yield conclude(any_of(*others, found.conclusion), fact, under(found, main))
    elif is_vector_equation(formula):
        entry = congruence(lambda u: coordinate(u, i), formula.args[0], ORIGIN, fact)
        yield unfold_theorem(entry, worked_out(context, entry.conclusion))
    elif formula.op in ("le", "lt", "eq", "not", "or"):
        for found in filter(None, (fact, _entry_for_size(context, fact, i))):
            yield unfold_theorem(found, worked_out(context, found.conclusion))


@memoised(50_000)
def is_about_vectors(term: Term) -> bool:
    return term.sort == VECTOR or any(map(is_about_vectors, term.args))
