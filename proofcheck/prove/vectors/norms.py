"""What norms and inner products satisfy: signs, Cauchy-Schwarz, the triangle inequality, and definiteness."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, permutations

from ...kernel import polynomial as poly
from ...kernel.axioms import absolute, inner, norm
from ...kernel.normal import components, expand, negate, normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import REAL, VECTOR
from ...kernel.terms import ONE, ORIGIN, ZERO, Term, bind, equal, number, total
from ..combination import combine
from ..context import Context
from ..derive import antisymmetry, at, axiom, by_cases, by_identity, conclude, lemma, under
from ..equations import Definition, definitions, unfold, unfolding
from ..instances import instances
from ..lemmas import follows
from ..operations import inverse_cancels
from ..scope import fresh
from ..shapes import atoms, constant, is_vector_equation, opposite, relation
from .squares import is_cross_product, nonnegative_square, positive_square

MAX_NORMS = (4, 6, 8, 8)  # that are related to each other, at each effort
MAX_PARTS = 3  # of a vector, in one triangle inequality


def nonnegative_norm(vector: Term) -> Theorem:
    return conclude(norm(vector) >= 0, axiom("norm", vector))


def _above_parabola(top: Term, curvature: Term, gain: Term, step: Term) -> Term:
    return top >= (2 * step - curvature * step**2) * gain


@lemma(REAL, REAL, REAL)
def _discriminant(top: Term, curvature: Term, gain: Term) -> Theorem:
    name = fresh("s", REAL)
    always = assume(bind("forall", name, _above_parabola(top, curvature, gain, name)))
    gap, steps = curvature * top - gain, (1 / curvature, (top + 1) / (2 * gain))
    near, far = (_above_parabola(top, curvature, gain, step) for step in steps)
    unit, curved = curvature / curvature - 1, assume(curvature > 0)
    inverse = inverse_cancels(curvature, curved)
    relations = [opposite("le", gap), curvature > 0, near, relation("eq", unit)]
    summands = [(ONE, ONE, [0]), (ONE, ONE, [1, 2]), (-unit * gain, ONE, [3])]
    when_curved = by_identity(gap >= 0, relations, summands, [curved, at(always, steps[0]), inverse])
    flat = antisymmetry(curvature, assume(curvature >= 0), assume(curvature <= 0))
    relations = [opposite("le", gap), relation("eq", curvature), relation("eq", gain)]
    no_gain = by_identity(
        (gap >= 0) | ~equal(gain, 0), relations, [(ONE, ONE, [0]), (top, ONE, [1]), (-ONE, ONE, [2])], [flat]
    )
    relations = [far, relation("eq", curvature), relation("eq", gain / gain - 1)]
    summands = [(ONE, ONE, [0]), (-(steps[1] ** 2) * gain, ONE, [1]), (top + 1, ONE, [2]), (ONE, ONE, [])]
    when_flat = by_identity(
        gap >= 0, relations, summands, [at(always, steps[1]), flat, no_gain, axiom("inverse", gain)]
    )
    both = by_cases(gap >= 0, [(curvature > 0, when_curved), (curvature <= 0, when_flat)])
    return under(both, curvature >= 0, always.conclusion)


def discriminant(top: Term, curvature: Term, gain: Term, facts: Callable[[Term], Iterable[Theorem]]) -> Theorem:
    """gain <= curvature * top or curvature < 0, if top >= (2*s - curvature*s**2) * gain is linear in facts(s)."""
    step = fresh("s", REAL)
    always = generalise(combine(_above_parabola(top, curvature, gain, step), *facts(step)), step)
    return conclude((curvature < 0) | (gain <= curvature * top), _discriminant(top, curvature, gain), always)


@lemma(REAL, REAL)
def unsquare(low: Term, high: Term) -> Theorem:
    squares = low * low <= high * high
    summands = [(ONE, ONE, [0, 0]), (number(2), ONE, [0, 1]), (ONE, ONE, [2])]
    return by_identity((high < 0) | ~squares | (low <= high), [high < low, high >= 0, squares], summands, [])


@lemma(VECTOR, VECTOR)
def squared_cauchy_schwarz(u: Term, v: Term) -> Theorem:
    top, curvature, gain = inner(u, u), inner(v, v), inner(u, v) ** 2
    best = discriminant(top, curvature, gain, lambda step: [nonnegative_square(u - step * inner(u, v) * v)])
    return conclude(gain <= curvature * top, best, nonnegative_square(v))


@lemma(VECTOR, VECTOR)
def cauchy_schwarz(u: Term, v: Term) -> Theorem:
    bound = norm(u) * norm(v)
    relations, summands = [bound < 0, norm(u) >= 0, norm(v) >= 0], [(ONE, ONE, [0]), (ONE, ONE, [1, 2])]
    signed = by_identity(bound >= 0, relations, summands, [nonnegative_norm(u), nonnegative_norm(v)])
    return conclude(inner(u, v) <= bound, unsquare(inner(u, v), bound), signed, squared_cauchy_schwarz(u, v))


@lemma(VECTOR, VECTOR)
def triangle(u: Term, v: Term) -> Theorem:
    bound = norm(u) + norm(v)
    signed = combine(bound >= 0, nonnegative_norm(u), nonnegative_norm(v))
    return conclude(norm(u + v) <= bound, unsquare(norm(u + v), bound), signed, cauchy_schwarz(u, v))


@lemma(REAL, VECTOR)
def scaled_norm(c: Term, v: Term) -> Theorem:
    size, scaled = absolute(c), norm(c * v)
    bound, unsigned = size * norm(v), follows(size >= 0, effort=0)
    relations, summands = [bound < 0, size >= 0, norm(v) >= 0], [(ONE, ONE, [0]), (ONE, ONE, [1, 2])]
    signed = by_identity(bound >= 0, relations, summands, [unsigned, nonnegative_norm(v)])
    below = conclude(scaled <= bound, unsquare(scaled, bound), signed)
    above = conclude(bound <= scaled, unsquare(bound, scaled), nonnegative_norm(c * v))
    return antisymmetry(bound - scaled, below, above)


def norm_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    [vector] = atom.args
    yield nonnegative_norm(vector)
    square = inner(vector, vector)
    if known := context.lookup(normal(equal(atom, 0))):
        summands = [(ONE, ONE, [0]), (-atom, ONE, [1])]
        flat = by_identity(square <= 0, [square > 0, equal(0, atom)], summands, [known])
        yield conclude(equal(vector, ORIGIN), axiom("inner_definite", vector), flat)
    elif known := context.lookup(normal(square > 0)) or positive_square(context, vector):
        summands = [(ONE, ONE, [0, 1]), (ONE, ONE, [2])]
        yield by_identity(atom > 0, [atom <= 0, atom >= 0, square > 0], summands, [nonnegative_norm(vector), known])


def inner_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    if not is_cross_product(atom):
        yield positive_square(context, atom.args[0]) or nonnegative_square(atom.args[0])


def vector_definitions(context: Context) -> list[Definition]:
    equations = (fact for fact in context.facts("eq") if is_vector_equation(fact.conclusion))
    return context.remember("vector definitions", lambda: definitions(equations))


def _coefficients(target: Term, parts: Sequence[Term]) -> list[Term] | None:
    """Nonzero coefficients that combine the parts into the target, found without dividing."""
    found: dict[Term, Term] = {}
    while rest := [part for part in parts if part not in found]:
        own = (
            (part, base, value)
            for part in rest
            for base, entry in components(part).items()
            if (value := poly.constant_value(entry)) and not any(base in components(p) for p in rest if p is not part)
        )
        if not (pivot := next(own, None)) or pivot[1] not in components(target):
            return None
        part, base, share = pivot
        found[part] = normal(poly.as_term(components(target)[base]) / share)
        target = normal(target - found[part] * part)
    return [found[part] for part in parts] if target is ORIGIN else None


def _triangles(vectors: Sequence[Term]) -> Iterator[Theorem]:
    """The triangle inequality for each of the vectors that is a combination of a few others."""
    for target in vectors:
        others = [vector for vector in vectors if vector is not target]
        for parts in (parts for count in range(1, MAX_PARTS + 1) for parts in combinations(others, count)):
            if coefficients := _coefficients(target, parts):
                terms = [c * part for c, part in zip(coefficients, parts, strict=True)]
                for last in range(1, len(terms)):
                    yield triangle(total(*terms[:last]), terms[last])
                for c, part in zip(coefficients, parts, strict=True):
                    if constant(c) is None:
                        yield scaled_norm(c, part)


def squares_in_order(context: Context, low: Term, high: Term, order: Theorem) -> Theorem | None:
    """low**2 <= high**2, from a theorem that low <= high, if low is evidently nonnegative."""
    signed = context.quick(low >= 0)
    relations = [low * low > high * high, low <= high, low >= 0]
    summands = [(ONE, ONE, [0]), (ONE, ONE, [1, 1]), (number(2), ONE, [1, 2])]
    return signed and by_identity(~relations[0], relations, summands, [combine(low <= high, order), signed])


def _squared_bounds(context: Context, size: Term) -> Iterator[Theorem | None]:
    """Each given comparison of a norm with something nonnegative, as one of their squares."""
    for fact in context.by_atom.get(size, ()):
        formula = fact.conclusion
        if formula.op in ("le", "lt") and (slope := expand(formula.args[1]).get(((size, 1),))):
            bound = normal(size - formula.args[1] / slope)
            if size not in atoms(bound):
                yield squares_in_order(context, *((bound, size) if slope > 0 else (size, bound)), fact)


def size_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """The triangle and Cauchy-Schwarz inequalities between the norms and inner products present."""
    sizes = [atom for atom in present if atom.op == "norm"][: MAX_NORMS[effort]]
    crossed = [atom for atom in present if is_cross_product(atom)]
    for size in sizes:
        if len(parts := atoms(size * size)) > 1 and set(parts) <= set(present):
            yield from filter(None, _squared_bounds(context, size))
    if len(sizes) > 1:
        steps = (fact for size in sizes[:2] for fact in instances(context, size))
        recurrences = [definitions([fact]) for fact in dict.fromkeys(steps) if is_vector_equation(fact.conclusion)]
        for known in (vector_definitions(context), *recurrences):
            yield from (unfolding(size, known) for size in sizes if unfold(size, known) is not size)
            unfolded = (unfold(size.args[0], known) for size in sizes)
            yield from _triangles([vector for vector in dict.fromkeys(unfolded) if vector is not ORIGIN])
    for u, v in combinations([size.args[0] for size in sizes], 2):
        products = [atom for atom in atoms(inner(u, v)) if is_cross_product(atom)]
        if products and (effort or set(products) <= set(crossed)):
            yield from (cauchy_schwarz(u, v), cauchy_schwarz(u, -v))
    if len(crossed) <= 1 + 2 * effort:
        yield from (squared_cauchy_schwarz(*atom.args) for atom in crossed)
    if effort and len(crossed) == 3:
        for shared, u, v in permutations(dict.fromkeys(vector for atom in crossed for vector in atom.args), 3):
            if u.order < v.order and all(normal(inner(shared, other)) in crossed for other in (u, v)):
                yield squared_cauchy_schwarz(shared, u - v)


def vector_equation(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Two vectors are equal when their distance vanishes, and differ when it does not."""
    if is_vector_equation(goal):
        gap = goal.args[0]
        known = vector_definitions(context)
        if unfold(gap, known) is ORIGIN:
            return conclude(goal, unfolding(gap, known))
        small = context.prove(inner(gap, gap) <= 0, effort)
        return conclude(goal, axiom("inner_definite", gap), small) if small else None
    if goal.op == "not" and is_vector_equation(goal.args[0]):
        absurdity = context.assume(negate(goal)).prove(ZERO > 0, effort)
        return conclude(goal, under(absurdity, negate(goal))) if absurdity else None
    return None
