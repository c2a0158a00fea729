"""Sums of vectors: Jensen's inequality for convex functions, norms and their squares."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from ...kernel import polynomial as poly
from ...kernel.axioms import Sum, convex, every_in, grad, inner, norm, value
from ...kernel.normal import components, expand, normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import FUNCTION, INT, REAL, VECTOR
from ...kernel.terms import ONE, Term, abstract, equal, fresh, function
from ..context import Context
from ..derive import TRIVIAL, at, axiom, by_identity, conclude, lemma, under
from ..equations import unfold, unfolding
from ..operations import linearly
from ..shapes import atoms, opposite, relation
from ..sums.ranges import throughout
from .classes import classes, points_of, tangent_plane
from .norms import cauchy_schwarz, discriminant, nonnegative_norm, vector_definitions
from .potentials import with_potential
from .squares import nonnegative_square

WEIGHTS, VECTORS = (INT, REAL), (INT, VECTOR)
MAX_SUMS = 4


def _nonnegative(w: Term, m: Term, n: Term) -> Term:
    return every_in(lambda t: w(t) >= 0, m, n)


def _summed(w: Term, m: Term, n: Term, each: Callable[[Term], tuple[Term, Theorem]]) -> Theorem:
    """The sum of w(t) * term is nonnegative, if the weights are, given each term with a proof that it is."""
    t = fresh("t", INT)
    term, signed = each(t)
    relations, summands = [opposite("le", w(t) * term), w(t) >= 0, term >= 0], [(ONE, ONE, [0]), (ONE, ONE, [1, 2])]
    weighted = (t < m) | (t > n) | (w(t) * term >= 0)
    always = generalise(by_identity(weighted, relations, summands, [at(assume(_nonnegative(w, m, n)), t), signed]), t)
    body = abstract(t, w(t) * term)
    return conclude(Sum(body, m, n) >= 0, axiom("sum_nonnegative", body, m, n), always)


def _along(w: Term, x: Term, m: Term, n: Term, direction: Term) -> Theorem:
    return axiom("sum_inner", function(INT, lambda t: w(t) * x(t)), m, n, direction)


def _jensen_formula(f: Term, w: Term, x: Term, m: Term, n: Term, p: Term) -> Term:
    offset = Sum(lambda t: w(t) * x(t), m, n) - Sum(w, m, n) * p
    return Sum(w, m, n) * value(f, p) + inner(grad(f, p), offset) <= Sum(lambda t: w(t) * value(f, x(t)), m, n)


@lemma(FUNCTION, WEIGHTS, VECTORS, INT, INT, VECTOR)
def _jensen(f: Term, w: Term, x: Term, m: Term, n: Term, p: Term) -> Theorem:
    """The tangent at p lies below the values; at their weighted mean its slope drops out."""

    def each(t: Term) -> tuple[Term, Theorem]:
        return value(f, x(t)) - value(f, p) - inner(grad(f, p), x(t) - p), tangent_plane(assume(convex(f)), p, x(t))

    proof = linearly(_jensen_formula(f, w, x, m, n, p), _summed(w, m, n, each), _along(w, x, m, n, grad(f, p)))
    return under(proof, convex(f), _nonnegative(w, m, n))


def _mean_square_formula(w: Term, x: Term, m: Term, n: Term) -> Term:
    whole = Sum(lambda t: w(t) * x(t), m, n)
    return inner(whole, whole) <= Sum(w, m, n) * Sum(lambda t: w(t) * inner(x(t), x(t)), m, n)


@lemma(WEIGHTS, VECTORS, INT, INT)
def _mean_square(w: Term, x: Term, m: Term, n: Term) -> Theorem:
    whole, squares = Sum(lambda t: w(t) * x(t), m, n), Sum(lambda t: w(t) * inner(x(t), x(t)), m, n)

    def at_step(step: Term) -> list[Theorem]:
        spread = _summed(w, m, n, lambda t: (inner(v := x(t) - step * whole, v), nonnegative_square(v)))
        return [spread, _along(w, x, m, n, step * whole)]

    best = discriminant(squares, Sum(w, m, n), inner(whole, whole), at_step)
    proof = conclude(
        _mean_square_formula(w, x, m, n), best, axiom("sum_nonnegative", w, m, n), assume(_nonnegative(w, m, n))
    )
    return under(proof, _nonnegative(w, m, n))


def _mean_norm_formula(w: Term, x: Term, m: Term, n: Term) -> Term:
    return norm(Sum(lambda t: w(t) * x(t), m, n)) <= Sum(lambda t: w(t) * norm(x(t)), m, n)


@lemma(WEIGHTS, VECTORS, INT, INT)
def _mean_norm(w: Term, x: Term, m: Term, n: Term) -> Theorem:
    whole, bound = Sum(lambda t: w(t) * x(t), m, n), Sum(lambda t: w(t) * norm(x(t)), m, n)
    size = norm(whole)
    each = _summed(w, m, n, lambda t: (size * norm(x(t)) - inner(x(t), whole), cauchy_schwarz(x(t), whole)))
    product = linearly(size * size <= size * bound, each, _along(w, x, m, n, whole))
    signed = _summed(w, m, n, lambda t: (norm(x(t)), nonnegative_norm(x(t))))
    summands = [(ONE, ONE, [0, 0]), (ONE, ONE, [0, 1]), (ONE, ONE, [2])]
    proof = by_identity(
        size <= bound, [size > bound, bound >= 0, size * size <= size * bound], summands, [signed, product]
    )
    return under(proof, _nonnegative(w, m, n))


Average = tuple[Term, Term, Term, Term]  # weights, vectors, and the ends of the range


def _weighted(whole: Term, vector_of: Callable[[Term], Term | None]) -> Iterator[Average]:
    """The sum as weights times one atom, for each atom from which `vector_of` reads a vector."""
    t, (body, low, high) = fresh("t", INT), whole.args
    for monomial in expand(body(t)):
        for atom, count in monomial:
            if count == 1 and (vector := vector_of(atom)):
                weight = poly.monomial_term(tuple(factor for factor in monomial if factor[0] is not atom))
                yield normal(abstract(t, weight)), normal(abstract(t, vector)), low, high


def _vector_sums(term: Term) -> list[Term]:
    return [atom for atom in components(term) if atom.op == "sum"]


def _averages(vector: Term) -> Iterator[Average]:
    for whole in _vector_sums(vector):
        yield from _weighted(whole, lambda atom: atom if atom.sort == VECTOR else None)


def _with_weights(context: Context, average: Average, formula: Term, *facts: Theorem) -> list[Theorem]:
    w, _, low, high = average

    def signs() -> Theorem | None:
        return throughout(context, lambda t: w(t) >= 0, low, high, lambda inside, goal: inside.quick(goal))

    signed = context.remember(("weights", w, low, high), signs)
    return [conclude(formula, signed, *facts)] if signed else []


def _point_of(f: Term, atom: Term) -> Term | None:
    return atom.args[1] if atom.op == "value" and atom.args[0] is f else None


def _jensen_facts(context: Context, present: Sequence[Term], sums: Sequence[Term]) -> Iterator[Theorem]:
    known = vector_definitions(context)
    for f, function_class in classes(context).items():
        means = [point for point in points_of(f, present) if _vector_sums(unfold(point, known))]
        if means and (is_convex := function_class.convexity(context)):
            for point in means:
                mean = unfold(point, known)
                yield unfolding(value(f, point), known)
                named = (average for whole in sums for average in _weighted(whole, partial(_point_of, f)))
                for average in list(dict.fromkeys([*named, *_averages(mean)]))[:MAX_SUMS]:
                    terms = (f, *average, mean)
                    yield from _with_weights(context, average, _jensen_formula(*terms), _jensen(*terms), is_convex)


def _at_mean(context: Context, atom: Term, effort: int) -> tuple[Term, Theorem] | None:
    """The mean of the values, and that it bounds this value at the mean of the points."""
    (f, point), known = atom.args, vector_definitions(context)
    mean, function_class = unfold(point, known), classes(context).get(f)
    is_convex = function_class.convexity(context) if function_class and len(components(mean)) == 1 else None
    for w, x, low, high in _averages(mean) if is_convex else ():
        [(whole, coefficient)] = components(mean).items()
        share, weight, terms = poly.as_term(coefficient), Sum(w, low, high), (f, w, x, low, high, mean)
        tangent = _with_weights(
            context, (w, x, low, high), _jensen_formula(*terms), _jensen(*terms), is_convex or TRIVIAL
        )
        if (
            tangent
            and (unit := context.prove(equal(share * weight, 1), effort))
            and (signed := context.prove(share >= 0, effort))
        ):
            bound = share * Sum(lambda t: w(t) * value(f, x(t)), low, high)  # noqa: B023
            excess = value(f, mean) - inner(grad(f, mean), share * whole)
            relations = [value(f, mean) > bound, _jensen_formula(*terms), share >= 0, equal(1, share * weight)]
            summands = [(ONE, ONE, [0]), (ONE, ONE, [1, 2]), (excess, ONE, [3])]
            proof = by_identity(value(f, mean) <= bound, relations, summands, [*tangent, signed, unit])
            return bound, linearly(atom <= bound, proof, unfolding(atom, known))
    return None


def by_jensen(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Bound a convex function at a mean of points by the mean of its values, and prove what is left."""
    for atom in atoms(goal) if goal.op in ("le", "lt") else ():
        if atom.op == "value" and _vector_sums(unfold(atom.args[1], vector_definitions(context))):
            p = goal.args[1]
            weight = poly.as_term(
                {tuple(f for f in m if f[0] is not atom): -c for m, c in expand(p).items() if (atom, 1) in m}
            )
            if (signed := context.quick(weight >= 0)) and (found := _at_mean(context, atom, effort)):
                bound, jensen = found
                rest = relation(goal.op, p - weight * (bound - atom))
                if atom not in atoms(rest) and (
                    proof := context.prove(rest, effort) or with_potential(context, normal(rest), effort)
                ):
                    relations = [opposite(goal.op, p), rest, weight >= 0, atom <= bound]
                    summands = [(ONE, ONE, [0]), (ONE, ONE, [1]), (ONE, ONE, [2, 3])]
                    return by_identity(goal, relations, summands, [proof, signed, jensen])
    return None


def _square_averages(squared: Sequence[Term]) -> Iterator[Average]:
    """Ways to read these sums of vectors, and their sums and differences, as weighted."""
    ones = normal(function(INT, lambda _: 1))
    for whole in squared:
        yield from _averages(whole)
        yield ones, whole.args[0], whole.args[1], whole.args[2]
    for one, other in combinations(squared, 2):
        for w, x, low, high in _averages(one):
            for same, y, *ends in _averages(other):
                if (same, *ends) == (w, low, high):
                    yield from ((w, function(INT, lambda t: x(t) + side * y(t)), low, high) for side in (1, -1))  # noqa: B023


def average_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    if not any(atom.op == "sum" and atom.sort == VECTOR for atom in present):
        return
    sums, known = [atom for atom in present if atom.op == "sum"], vector_definitions(context)
    yield from _jensen_facts(context, present, sums)
    sizes = [atom for atom in present if atom.op == "norm" and _vector_sums(unfold(atom.args[0], known))]
    if sizes:
        named = [a for s in sums for a in _weighted(s, lambda atom: atom.args[0] if atom.op == "norm" else None)]
        for average in (named or [a for size in sizes for a in _averages(unfold(size.args[0], known))])[:MAX_SUMS]:
            yield from _with_weights(context, average, _mean_norm_formula(*average), _mean_norm(*average))
    squares = [atom.args[0] for atom in present if atom.op == "inner" and atom.args[0] is atom.args[1]]
    squared = dict.fromkeys(whole for vector in squares for whole in _vector_sums(unfold(vector, known)))
    for average in dict.fromkeys(_square_averages(list(squared)[:MAX_SUMS])):
        yield from _with_weights(context, average, _mean_square_formula(*average), _mean_square(*average))
