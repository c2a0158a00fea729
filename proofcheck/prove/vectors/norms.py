"""What norms and inner products satisfy: signs, Cauchy-Schwarz, the triangle inequality, and definiteness."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from ...kernel import polynomial as poly
from ...kernel.axioms import inner, norm
from ...kernel.normal import components, expand, negate, normal
from ...kernel.rules import Theorem
from ...kernel.terms import FALSE, ONE, ORIGIN, Term, equal, number, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, by_identity, conclude, under
from ..engine.equations import Definition, definitions, unfold, unfolding
from ..engine.instances import instances
from ..engine.rows import Lemma
from ..engine.shapes import atoms, constant, is_vector_equation, occurrences
from .optimality import gradient_facts
from .squares import is_cross_product, nonnegative_square, positive_square

unsquare = Lemma("unsquare").at
squared_cauchy_schwarz = Lemma("squared_cauchy_schwarz").at
cauchy_schwarz = Lemma("inner_below_norms").at
triangle = Lemma("triangle").at
scaled_norm = Lemma("scaled_norm").at

MAX_NORMS = (4, 6, 8, 8)  # that are related to each other, at each effort
MAX_PARTS = 3  # of a vector, in one triangle inequality


def nonnegative_norm(vector: Term) -> Theorem:
    return conclude(norm(vector) >= 0, axiom("norm", vector))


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


def combination(target: Term, parts: Sequence[Term]) -> list[Term] | None:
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


def with_few_others(vectors: Sequence[Term]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each vector, with each choice of others that a triangle inequality may take it apart into."""
    for target in vectors:
        others = [vector for vector in vectors if vector is not target]
        yield from ((target, parts) for count in range(1, MAX_PARTS + 1) for parts in combinations(others, count))


def _triangles(vectors: Sequence[Term]) -> Iterator[Theorem]:
    for target, parts in with_few_others(vectors):
        if coefficients := combination(target, parts):
            pairs = list(zip(coefficients, parts, strict=True))
            terms = [c * part for c, part in pairs]
            yield from (triangle(total(*terms[:last]), terms[last]) for last in range(1, len(terms)))
            yield from (scaled_norm(c, part) for c, part in pairs if constant(c) is None)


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
        slopes = [fact for atom in occurrences(gap, "grad") for fact in gradient_facts(context, atom)]
        stated = (fact for fact in (*instances(context, gap), *context.facts("eq")) if fact.conclusion.op == "eq")
        for known in (vector_definitions(context.extend(*slopes)), definitions(stated)):
            if unfold(gap, known) is ORIGIN:
                return conclude(goal, unfolding(gap, known))
        small = context.prove(inner(gap, gap) <= 0, effort)
        return conclude(goal, axiom("inner_definite", gap), small) if small else None
    if goal.op == "not" and is_vector_equation(goal.args[0]):
        absurdity = context.assume(negate(goal)).prove(FALSE, effort)
        return conclude(goal, under(absurdity, negate(goal))) if absurdity else None
    return None
