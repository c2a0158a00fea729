"""Reduce a goal about vectors to one coordinate, where the provers for numbers, sums and recurrences take over."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.axioms import coordinate
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA
from ...kernel.terms import DIMENSION, ONE, Term, equal
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.equations import refold, unfold
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, comparison, is_vector_equation, mentions, occurrences, root_degree, whole_subterms
from ..engine.splitting import both_ways
from ..logic.ranges import INDEX, Attempt, in_terms_of, series, throughout
from ..sums.extrema import direction, from_each_term
from ..sums.polynomials import trend
from ..vectors.coordinates import has_a_coordinate, is_coordinate
from ..vectors.norms import unsquare
from .elimination import without_values
from .entries import at_coordinate, below_size, is_about_vectors, worked_out
from .gauges import as_size, is_over_coordinates
from .scalars import as_numbers
from .summands import by_cauchy_schwarz, by_roots_of_summands, by_summands

MAX_INDICES = 3  # of coordinates, in one goal


def _givens(context: Context, i: Term) -> list[Theorem]:
    """The context at coordinate i. What an ancestor knows is worked out once, if i is a coordinate there too."""

    def compute() -> list[Theorem]:
        parent = context.parent if context.parent and is_coordinate(context.parent, i) else None
        facts = context.facts("le", "lt", "eq", "not", "or", "forall")
        new = [fact for fact in facts if not (parent and fact.conclusion in parent.known)]
        inherited = _givens(parent, i) if parent else []
        return [*inherited, *(found for fact in new for found in at_coordinate(context, fact, i))]

    return context.remember(("at coordinate", i), compute)


def _about_sizes(context: Context, formulas: Sequence[Term], indices: Sequence[Term]) -> Iterator[Theorem]:
    """What a number that stands for a norm, or for a sum over the coordinates, must not forget."""
    entries = {part for formula in formulas for part in occurrences(formula, "coordinate")}
    for atom in dict.fromkeys(part for formula in formulas for part in whole_subterms(formula)):
        if not (as_size(atom) or atom.op == "inner" or is_over_coordinates(atom)):
            continue
        for i in indices:
            bound = below_size(context, atom, i)
            if bound is None and atom.op == "sum":
                signed_term = in_terms_of(series(atom).at(INDEX) >= 0, INDEX)
                each = throughout(context, signed_term, ONE, DIMENSION, Context.quick)
                bound = each and Lemma("term_below_sum")(context.extend(each), atom.args[0], i, ONE, DIMENSION)
            for fact in at_coordinate(context, bound, i) if bound else ():
                if not entries.isdisjoint(occurrences(fact.conclusion, "coordinate")):
                    yield fact
        if atom.op != "inner" and (signed := context.quick(atom > 0) or context.quick(atom >= 0)):
            yield signed


def indices_in(context: Context, goal: Term) -> list[Term]:
    indices = dict.fromkeys(entry.args[1] for entry in _entries(goal))
    return [i for i in indices if is_coordinate(context, i)][:MAX_INDICES]


def _entries(term: Term) -> Iterator[Term]:
    """The coordinates whose index is not bound."""
    if term.op == "coordinate" and not term.args[1].loose:
        yield term
    elif mentions(term, "coordinate"):
        yield from (entry for arg in term.args for entry in _entries(arg))


def _at_its_coordinates(effort: int, context: Context, goal: Term) -> Theorem | None:
    steps = worked_out(context, goal := normal(goal))
    plain = unfold(goal, steps)
    if not (proof := context.quick(plain)):
        indices = indices_in(context, goal)
        facts = [fact for i in indices for fact in _givens(context, i)]
        facts += _about_sizes(context, [plain, *(fact.conclusion for fact in facts)], indices)
        proof = as_numbers(context, plain, facts, indices[0], effort) if indices else context.prove(plain, effort)
    return proof and (refold(goal, steps, proof) if steps else proof)


def _equal_vectors(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    gap = goal.args[0]
    each = throughout(context, lambda i: equal(coordinate(gap, i), 0), ONE, DIMENSION, attempt)
    return each and conclude(goal, Lemma("zero_coordinates").at(gap), each)


def at_the_largest(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """An extremum over the coordinates that works against the goal is one of its terms."""
    extrema = filter(is_over_coordinates, occurrences(goal, *EXTREMA))
    atom = next((x for x in extrema if trend(context, goal.args[1], x) == -direction(series(x))), None)
    return atom and from_each_term(context, series(atom), in_terms_of(goal, atom), attempt)


def _squared(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """A Euclidean norm is a sum over the coordinates only when it is squared."""
    small = {m: -c for m, c in expand(goal.args[1]).items() if c < 0}
    small = {m: c for m, c in small.items() if any(atom.op == "norm" for atom, _ in m)} or small
    roots = [atom for atom in atoms(goal) if root_degree(atom) == 2 and is_about_vectors(atom)]
    if len(small) != 1 or goal.op != "le" or not (roots or any(atom.op == "norm" for atom in atoms(goal))):
        return None
    low = as_term(small)
    high = normal(goal.args[1] + low)
    signed = context.quick(high >= 0) or context.prove(high >= 0, 0)
    if signed and len(roots) == 1 and normal(high) is roots[0]:
        below = attempt(context, normal(low * low <= roots[0].args[0]))
        return below and conclude(goal, Lemma("below_root").at(low, roots[0].args[0]), below)
    squares = signed and attempt(context, normal(low * low <= high * high))
    return signed and squares and conclude(goal, unsquare(low, high), signed, squares)


def _inequality(effort: int, context: Context, goal: Term) -> Theorem | None:
    goal = normal(goal)
    if goal.op not in ("le", "lt"):
        return context.quick(goal)
    if not plausible(context, goal):
        return None
    attempt = partial(_at_its_coordinates, effort)
    if indices_in(context, goal) or not is_about_vectors(goal):
        return attempt(context, goal)
    return (
        at_the_largest(context, goal, attempt)
        or _squared(context, goal, partial(_inequality, effort))
        or by_cauchy_schwarz(context, goal, attempt)
        or by_summands(context, goal, attempt)
        or by_roots_of_summands(context, goal, effort)
    )


def at_coordinates(context: Context, goal: Term, effort: int) -> Theorem | None:
    context = context.extend(has_a_coordinate())
    if is_vector_equation(goal):
        return _equal_vectors(context, goal, partial(_at_its_coordinates, effort))
    if not (shape := comparison(goal)):
        return None
    if indices_in(context, goal):
        return _at_its_coordinates(effort, context, goal)
    attempt = partial(without_values, attempt=partial(_inequality, effort))
    if shape[0] == "eq":
        return both_ways(as_term(shape[1]), lambda side: attempt(context, normal(side)))
    return attempt(context, goal) if shape[0] != "ne" else None
