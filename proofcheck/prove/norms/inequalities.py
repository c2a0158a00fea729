"""The triangle and Hölder inequalities and the comparisons of norms, at the vectors present."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import absolute, inner
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.terms import DIMENSION, ONE, ORIGIN, Term, equal, total
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import certainly, conclude, congruence
from ..engine.equations import Definition, definitions, unfold, unfolding
from ..engine.instances import instances
from ..engine.rows import Lemma
from ..engine.search import AtomFacts
from ..engine.shapes import atoms, constant, is_vector_equation, occurrences
from ..sums.polynomials import constant_slope
from ..vectors.norms import combination, squares_in_order, vector_definitions, with_few_others
from .entries import is_about_vectors
from .formulas import formula_facts
from .gauges import Gauge, Size, as_size
from .least import least_values

MAX_VECTORS = (6, 8, 10, 10)  # whose norms of one kind are related, at each effort


def sign_of_size(context: Context, atom: Term) -> Iterator[Theorem]:
    if not (size := as_size(atom)):
        return
    gauge, vector = size
    yield gauge.row("nonnegative", vector)
    if vector is ORIGIN:
        yield gauge.row("scaled", 0, ORIGIN)
    elif known := context.lookup(normal(~equal(vector, ORIGIN))):
        yield conclude(atom > 0, gauge.row("definite", vector), known)
    elif known := context.lookup(normal(equal(atom, 0))) or context.lookup(normal(atom <= 0)):
        yield conclude(equal(vector, ORIGIN), gauge.row("definite", vector), combine(atom <= 0, known))


def unless_a_norm(source: AtomFacts) -> AtomFacts:
    """What holds of any extremum is costly to find, and says less of a norm than its own inequalities do."""
    return lambda context, atom: sign_of_size(context, atom) if as_size(atom) else source(context, atom)


def triangle(gauge: Gauge, coefficients: Sequence[Term], parts: Sequence[Term]) -> Theorem:
    terms = [c * part for c, part in zip(coefficients, parts, strict=True)]
    scaled = [gauge.row("homogeneous", c, part) for c, part in zip(coefficients, parts, strict=True)]
    if len(terms) == 1:
        return scaled[0]
    joined = [gauge.row("triangle", total(*terms[:last]), terms[last]) for last in range(1, len(terms))]
    bound = total(*(absolute(c) * gauge(part) for c, part in zip(coefficients, parts, strict=True)))
    return combine(gauge(total(*terms)) <= bound, *joined, *scaled)


def _level(context: Context, size: Term) -> tuple[Term, Theorem] | None:
    """A bound on the norm that is known, and has no vector in it."""
    for fact in (*context.by_atom.get(size, ()), *instances(context, size)):
        rate = constant_slope(fact.conclusion.args[1], size) if fact.conclusion.op == "le" else 0
        if rate < 0 and not is_about_vectors(level := normal(size - fact.conclusion.args[1] / rate)):
            return level, fact
    return None


def _by_levels(
    context: Context, gauge: Gauge, coefficients: Sequence[Term], parts: Sequence[Term]
) -> Iterator[Theorem]:
    """The square of a step's norm, where those of its parts are bounded. It would take a product of many facts."""
    levels = list(filter(None, (_level(context, gauge(part)) for part in parts)))
    if len(levels) == len(parts) and any(constant(c) is None for c in coefficients):
        size = gauge(total(*(c * part for c, part in zip(coefficients, parts, strict=True))))
        scaled = list(zip(coefficients, levels, strict=True))
        bound = total(*(absolute(c) * level for c, (level, _) in scaled))
        products = ([fact, certainly(context.quick(absolute(c) >= 0))] for c, (_, fact) in scaled)
        small = combine(size <= bound, triangle(gauge, coefficients, parts), *products)
        yield from filter(None, [squares_in_order(context, size, bound, small)])


def _triangles(context: Context, gauge: Gauge, vectors: Sequence[Term]) -> Iterator[Theorem]:
    """For each of the vectors that is a combination of a few others."""
    for target, parts in with_few_others(vectors):
        budget.check(15)
        if coefficients := combination(target, parts):
            yield (fact := triangle(gauge, coefficients, parts))
            yield from _by_levels(context, gauge, coefficients, parts)
            if len(parts) == 1 and constant(coefficients[0]) is None:
                scaled = absolute(coefficients[0]) * gauge(parts[0])
                yield congruence(lambda size: size * size, gauge(target), scaled, fact)


def _substitutions(context: Context, present: Sequence[Term]) -> list[list[Definition]]:
    """None, the given equations between vectors, and those with one step of a recurrence."""
    known = vector_definitions(context)
    steps = dict.fromkeys(fact for atom in present for fact in instances(context, atom))
    recurrences = [definitions([fact]) for fact in steps if is_vector_equation(fact.conclusion)]
    return [[], *([known] if known else []), *([*step, *known] for step in recurrences[:4])]


def _within_one_norm(context: Context, gauge: Gauge, vectors: Sequence[Term], effort: int) -> Iterator[Theorem]:
    for known in _substitutions(context, [gauge(vector) for vector in vectors]):
        changed = [vector for vector in vectors if unfold(vector, known) is not vector]
        if known and not changed:
            continue
        yield from (unfolding(gauge(vector), known) for vector in changed)
        pool = [unfold(vector, known) for vector in vectors]
        for fact in (fact for vector in changed for fact in instances(context, unfold(vector, known))):
            stated = [size.vector for atom in atoms(fact.conclusion) if (size := as_size(atom)) and size.gauge == gauge]
            if stated:
                pool += stated
                yield fact
        pool += [part for vector in pool for part in components(vector) if part.op == "vector"]
        pool = [vector for vector in dict.fromkeys(pool) if vector is not ORIGIN]
        yield from _triangles(context, gauge, pool[: MAX_VECTORS[effort]])


def _hoelder(context: Context, sizes: Sequence[Size], present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    products = [atom for atom in present if atom.op == "inner"]
    if not products:
        return
    for known in _substitutions(context, products):
        crossed = {atom for product in products for atom in atoms(unfold(product, known))}
        for gauge, u in (size for size in sizes if size.gauge.name in ("general", "l1")):
            for g in (size.vector for size in sizes if size.gauge == gauge.dual):
                needed = {atom for atom in atoms(unfold(normal(inner(g, u)), known)) if atom.op == "inner"}
                if needed <= crossed or (effort and needed & crossed):
                    yield gauge.row("hoelder", g, u)
                    yield combine(
                        -inner(g, u) <= gauge.dual(g) * gauge(u),
                        gauge.row("hoelder", g, -u),
                        [gauge.row("homogeneous", -1, u), gauge.dual(g)],
                    )


def _comparisons(sizes: Sequence[Size], present: Sequence[Term]) -> Iterator[Theorem]:
    """Between the norms of order 1, 2 and infinity of one vector."""
    for vector in dict.fromkeys(size.vector for size in sizes if size.gauge.name in ("l1", "loo")):
        names = {size.gauge.name for size in sizes if size.vector is vector}
        if len(names) > 1 or set(atoms(inner(vector, vector))) <= set(present):
            yield Lemma("norms_in_order").at(vector)
            if any(atom.op in ("dimension", "pow", "inv") and occurrences(atom, "dimension") for atom in present):
                yield Lemma("norms_by_dimension").at(vector)
            if normal(DIMENSION ** (ONE / 2)) in present:
                yield Lemma("norms_by_root_of_dimension").at(vector)


def norm_inequalities(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    sizes = list(filter(None, map(as_size, present)))
    least = list(least_values(context, sizes, present)) if sizes else []
    if not least and all(size.gauge.name == "l2" for size in sizes):
        return
    formulas = formula_facts(context, sizes, present)
    context, found = context.extend(*formulas), [*least, *formulas]
    yield from found
    present = list(dict.fromkeys([*present, *(atom for fact in found for atom in atoms(fact.conclusion))]))
    sizes = list(filter(None, map(as_size, present)))
    for gauge in dict.fromkeys(size.gauge for size in sizes if size.gauge.name != "l2"):
        yield from _within_one_norm(context, gauge, [size.vector for size in sizes if size.gauge == gauge], effort)
    yield from _hoelder(context, sizes, present, effort)
    yield from _comparisons(sizes, present)
