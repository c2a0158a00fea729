"""Guesses at an expression that is at least as large as a random monomial, and closer to what is known."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from ...kernel.axioms import dot, size
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Monomial, as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import BOOL, EXTREMA, VECTOR
from ...kernel.terms import ONE, ORIGIN, ZERO, Term, make, substitute, total
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import cofactor
from ..engine.rows import Lemma
from ..engine.shapes import atoms, comparison, literals, root_degree, whole_subterms
from ..engine.signs import facts_about
from ..logic.outcomes import is_random, pointwise
from ..logic.ranges import series
from ..vectors.laws import step_input
from .means import PLAIN, Mean, mean_in
from .measurability import nearby
from .reading import value_in
from .sizes import subadditive
from .slopes import cancelled

MAX_BOUNDS = 4  # on each side


class Envelope(NamedTuple):
    """A guess, with a lemma that gives it from evident premises. Without one it is left to the search."""

    bound: Term
    rule: Callable[[], Theorem] | None = None


def finite_integrands(context: Context, mean: Mean, term: Term) -> list[tuple[Term, Theorem]]:
    """What is given to have a finite mean, directly or for an index in `term`."""
    facts = nearby(context, term, mean.finite(term).op)
    return [(mean_in(fact.conclusion)[1], fact) for fact in facts if mean_in(fact.conclusion)[0] == mean]


def bounds(context: Context, monomial: Term) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds on a monomial that are stated at the outcome."""
    [key] = expand(monomial)
    lower: list[Term] = []
    upper: list[Term] = []
    inner = pointwise(context)
    with context.search.with_reach(0):
        facts = dict.fromkeys(fact for atom in atoms(monomial) for fact in facts_about(inner, atom))
        lower += [ZERO] if inner.quick(monomial >= 0) else []
    for fact in facts:
        match comparison(fact.conclusion):
            case kind, p if kind != "ne" and key in p:
                bound = normal(monomial - as_term(p) / p[key])
                if monomial in whole_subterms(bound):
                    continue
                lower += [bound] if kind == "eq" or p[key] > 0 else []
                upper += [bound, without_losses(inner, bound)] if kind == "eq" or p[key] < 0 else []
    return _simplest(lower), _simplest(upper)


def without_losses(context: Context, bound: Term) -> Term:
    """An upper bound without the random terms that evidently lower it, of which nothing else need be known."""
    parts = (monomial_term(*entry) for entry in expand(bound).items() if entry[1] < 0)
    return normal(bound - total(*(part for part in parts if is_random(part) and context.quick(part <= 0))))


def _simplest(terms: list[Term]) -> list[Term]:
    return sorted(dict.fromkeys(terms), key=lambda term: (is_random(term), term.depth))[:MAX_BOUNDS]


def _size_bound(atom: Term) -> Term:
    """For an operation that grows no faster than its arguments."""
    if atom.op in ("sin", "cos"):
        return ONE
    sizes = [size(arg) for arg in atom.args[: 1 if atom.op == "pow" else None] if arg.sort != BOOL]
    return total(*sizes) if len(sizes) > 1 else 1 + sizes[0]


def _by_operation(context: Context, atom: Term) -> Iterator[Envelope]:
    rule = Lemma(f"growth_of_{atom.op}").at
    match atom.op, atom.args:
        case "min" | "max" | "if" | "floor" | "sin" | "cos", args if atom.sort != VECTOR:
            yield Envelope(_size_bound(atom), partial(rule, *args))
        case "pow", (x, exponent) if root_degree(atom):
            yield Envelope(_size_bound(atom), partial(Lemma("growth_of_root").at, x, exponent))
        case "matrix_vector", (M, vector):
            yield Envelope(make("spectral_norm", M) * size(vector), partial(Lemma("stretch").at, M, vector))
        case "coordinate", (vector, index):
            yield Envelope(size(vector), partial(rule, vector, index))
        case "value" | "grad", (f, x):
            for fact in context.facts("smooth"):
                if fact.conclusion.args[0] is f:
                    terms = f, fact.conclusion.args[1], x
                    yield Envelope(_growth(atom.op, *terms), partial(rule, *terms))
        case "project" | "prox" | "prox_on", args if not any(is_random(arg) for arg in args if arg.sort != VECTOR):
            x = step_input(atom)
            resting = make(atom.op, *(ORIGIN if arg is x else arg for arg in args))
            yield Envelope(size(resting) + size(x), partial(rule, *args))
        case "convex_value", (h, x):
            stated = (fact.conclusion.args for fact in context.facts("convex_lipschitz"))
            for G in (constant for function, constant in stated if function is h):
                yield Envelope(size(make(atom.op, h, ORIGIN)) + G * size(x), partial(rule, h, G, x))
        case "inv" | "exp", (x,):
            yield from (Envelope(make(atom.op, limit)) for limit in _limits(context, x, upper=atom.op == "exp"))


def _growth(op: str, f: Term, L: Term, x: Term) -> Term:
    slope = size(make("grad", f, ORIGIN)) + L * size(x)
    return slope if op == "grad" else size(make("value", f, ORIGIN)) + slope * size(x)


def _limits(context: Context, term: Term, upper: bool) -> Iterator[Term]:
    """Guesses at a bound on the term that is not random: each random atom at one of its own bounds."""
    choices = {}
    for atom in filter(is_random, atoms(term)):
        lower, higher = bounds(context, atom)
        stated = [bound for bound in (higher + lower if upper else lower + higher) if not is_random(bound)]
        if root_degree(atom):
            stated = [limit ** atom.args[1] for limit in _limits(context, atom.args[0], upper)] + stated
        choices[atom] = stated[:2]
    for values in islice(product(*choices.values()), MAX_BOUNDS):
        yield normal(substitute(term, dict(zip(choices, values, strict=True))))


def envelopes(context: Context, mean: Mean, monomial: Term) -> Iterator[Envelope]:
    inner = pointwise(context)
    [key] = expand(monomial)
    is_atom = atoms(monomial) == [monomial]
    if is_atom:
        yield from _by_operation(context, monomial)
    if len(key) == 1 and key[0][0].op in EXTREMA:
        [(extremum, power)] = key
        whole = series(extremum)
        sizes = whole.of(lambda t: size(whole.body(t) ** power))
        row = Lemma(f"{'size' if power == 1 else 'square'}_of_{whole.op}")
        yield Envelope(sizes.term, partial(row.at, *extremum.args) if power <= 2 else None)
    if monomial.sort != VECTOR:
        lower, upper = bounds(context, monomial)
        for high, low in product(upper, lower):
            yield Envelope(size(low) + size(high), partial(Lemma("abs_between").at, low, monomial, high))
    stated = [fact.conclusion for fact in (*inner.facts("le", "lt", "eq", "or"), *instances(inner, monomial))]
    for formula in dict.fromkeys(formula for formula in stated if is_atom and monomial in whole_subterms(formula)):
        cases = [value_in(case, monomial) for case in literals(formula)]
        if (formula.op == "or" or monomial.sort == VECTOR) and None not in cases:
            yield Envelope(total(*(size(value) for value in cases if value is not None)))
        for atom in atoms(formula):
            if atom.op in ("abs", "norm"):
                yield from _around(monomial, atom.args[0])
        if formula.op in ("le", "lt"):
            yield from _around(monomial, root_of_square(monomial, formula.args[1]))
    for integrand, _ in finite_integrands(context, mean, monomial):
        if sum(_degree(other) >= _degree(key) for other in expand(integrand)) <= 2:  # else the rest is no simpler
            yield from _around(monomial, integrand)
        if is_atom:
            yield from _around(monomial, root_of_square(monomial, integrand))
        if len(key) == 1 and len(higher := expand(integrand)) == 1:
            [other] = higher
            if len(other) == 1 and other[0][0] is key[0][0] and other[0][1] > key[0][1]:
                yield Envelope(1 + size(integrand))


def _degree(monomial: Monomial) -> int:
    """In what is random."""
    return sum(
        count * (sum(map(is_random, base.args)) if base.op == "inner" else is_random(base)) for base, count in monomial
    )


def _around(monomial: Term, whole: Term | None) -> Iterator[Envelope]:
    """The triangle inequality, if the monomial is a term of the whole."""
    [key] = expand(monomial)
    if whole is not None and (whole.sort == VECTOR) == (monomial.sort == VECTOR) and (c := expand(whole).get(key)):
        parts = whole / c, monomial - whole / c
        yield Envelope(size(parts[0]) + size(parts[1]), partial(subadditive, *parts))


def root_of_square(atom: Term, expression: Term) -> Term | None:
    """atom + rest, if the expression depends on the atom as a number times the square of that does."""
    key, *others = expand(dot(atom, atom))
    p = expand(expression)
    if others or expression.sort == VECTOR or key not in p:
        return None
    rest = []
    for monomial, coefficient in p.items():
        for base, count in monomial if monomial != key else ():
            if count == 1 and (base is atom or (base.op == "inner" and atom in base.args)):
                partner = ONE if base is atom else base.args[base.args[0] is atom]
                rest.append(cofactor(monomial, base, coefficient / p[key] / 2) * partner)
    rest = [part for part in rest if (part.sort == VECTOR) == (atom.sort == VECTOR)]
    return normal(total(atom, *rest))


def exponential_rate(context: Context, integrand: Term, term: Term) -> Term | None:
    """The fixed number c for which the integrand is exp(c * term), if there is one."""
    if integrand.op != "exp" or term.sort == VECTOR:
        return None
    whole, part = (PLAIN.separate(context, side) for side in (integrand.args[0], term))
    rates = (cancelled(whole[monomial] / part[monomial]) for monomial in part if monomial in whole)
    return next((rate for rate in rates if normal(rate * term) is integrand.args[0]), None)
