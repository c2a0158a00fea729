"""A function that is given as a weighted sum of others is as convex and as smooth as they are on average."""

from collections.abc import Iterator
from itertools import chain

from ...kernel.axioms import grad
from ...kernel.normal import normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, ZERO, Term, bind, equal, make, substitute
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.equations import solutions
from ..engine.instances import instances
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.shapes import atoms, bound_sort, mentions, parts
from ..logic.ranges import within
from ..vectors.optimality import gradient_facts
from .citing import by_row
from .general_facts import over_range
from .slopes import cancelled


def _classes(context: Context, fact: Theorem) -> Iterator[Theorem]:
    v = context.variable(("point", fact.conclusion), VECTOR, "v")
    equations = (part for part in parts("and", at(fact, v).conclusion) if part.op == "eq")  # beside, say, n != 0
    for atom, whole in chain.from_iterable(map(solutions, equations)):
        sums = [x for x in atoms(whole) if x.op == "sum"]
        if atom.op == "value" and atom.args[1] is v and len(sums) == 1 and (scale := slope(whole, sums[0])) is not None:
            yield from _of_sum(context, atom.args[0], v, scale, sums[0])


def _of_sum(context: Context, f: Term, v: Term, scale: Term, whole: Term) -> Iterator[Theorem]:
    body, low, high = whole.args
    t, inside = within(context, low, high)
    values = [atom for atom in atoms(normal(body(t))) if atom.op == "value" and atom.args[1] is v]
    if len(values) != 1 or (weight := slope(normal(scale * body(t)), values[0])) is None:
        return
    part = values[0].args[0]
    slopes = normal(equal(grad(f, v), bind("sum", t, weight * grad(part, v), low, high)))
    if not (found := context.extend(*gradient_facts(context, normal(grad(f, v)))).prove(slopes, 0)):
        return
    informed = context.extend(generalise(found, v))
    for known in instances(inside, part):
        op, args = known.conclusion.op, known.conclusion.args
        if op not in ("convex", "strongly_convex", "smooth") or args[0] is not part:
            continue
        if op == "convex":
            known = conclude(make("strongly_convex", part, ZERO), Lemma("convex_curvature").at(part), known)
        constant, each = known.conclusion.args[1], over_range(t, low, high, known)
        mean = normal(bind("sum", t, weight * constant, low, high))
        mean = cancelled(substitute(mean, {normal(bind("sum", t, ONE, low, high)): high - low + 1}))
        row = f"sum_is_{known.conclusion.op}"
        if proof := by_row(informed.extend(each), row, f, part, weight, constant, mean, low, high, index=t):
            yield Lemma("convexity").sure(context.extend(proof), f, ZERO) if op == "convex" else proof


def with_classes_of_sums(context: Context) -> Context:
    facts = (x for x in context.facts("forall") if bound_sort(x.conclusion) == VECTOR)
    sums = [fact for fact in facts if mentions(fact.conclusion, "sum") and mentions(fact.conclusion, "value")]
    return context.extend(*(law for fact in sums for law in _classes(context, fact)))
