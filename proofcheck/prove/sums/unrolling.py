"""Write the ranges and powers at n + 1 in terms of those at n."""

from itertools import product

from ...kernel.axioms import absolute
from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA, FOLDS, INT, VECTOR
from ...kernel.terms import Term, equal, substitute
from ..analysis.laws import power_step
from ..engine import budget
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, conclude, congruence
from ..engine.equations import Definition, unfold, unfolding
from ..engine.instances import instances
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.shapes import constant, occurrences
from ..logic.ranges import Series, series, split, within, zero_sum
from .attempts import directly
from .extrema import split_extremum
from .recurrences import solved_equations

MAX_STRIDE = 4  # by which the end of a range, or an exponent, may move


def _stride(term: Term, n: Term) -> int | None:
    gain = constant(term - substitute(term, {n: n - 1}))
    return int(gain) if gain is not None and gain.q == 1 and abs(gain) <= MAX_STRIDE else None


def _power(context: Context, atom: Term, n: Term) -> Definition | None:
    base, exponent = atom.args
    stride = _stride(exponent, n)
    if not stride or stride < 0 or n in base.free or exponent.sort != INT:
        return None
    steps = [power_step(context, base, normal(exponent - k)) for k in range(1, stride + 1)]
    value = normal(base**stride * base ** (exponent - stride))
    products: list[Factors] = [[step, base**k] for k, step in enumerate(steps) if step]
    return Definition(atom, value, combine(equal(atom, value), *products)) if all(steps) else None


def _with_earlier_terms(context: Context, whole: Series, n: Term) -> tuple[Term, Theorem]:
    """A sum whose terms mention n + 1, from sums whose terms mention n."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    known = unrolled(inside, term, n) if whole.op == "sum" and n in whole.body.free else []
    if not known or term.sort == VECTOR:
        return normal(whole.term), TRIVIAL
    value = unfold(term, known)
    earlier = whole.of(lambda s: substitute(value, {t: s}))
    difference = whole.of(lambda s: whole.body(s) - earlier.body(s))
    same = zero_sum(context, difference, lambda _, goal: conclude(goal, unfolding(term, known)))
    return (normal(earlier.term), same) if same else (normal(whole.term), TRIVIAL)


def _range(context: Context, atom: Term, n: Term) -> Definition | None:
    whole = series(atom)
    stride, advance = _stride(whole.high, n), _stride(whole.low, n)
    if stride is None or advance is None or min(stride, advance) < 0:
        return None
    kept = whole.over(whole.low, whole.high - stride)
    facts = [split(context, whole, kept.high) if stride else TRIVIAL]
    tail = whole.over(kept.high + 1, whole.high).term
    if advance and whole.op == "sum":
        longer = kept.over(kept.low - advance, kept.high)
        facts.append(split(context, longer, kept.low - 1))
        kept, tail = longer, tail - longer.over(longer.low, whole.low - 1).term
    earlier, same = _with_earlier_terms(context, kept, n)
    value = normal(whole.join(earlier, tail))
    if not all(facts) or value is atom:
        return None
    proofs = [fact for fact in (*facts, same) if fact]
    if atom.sort == VECTOR:
        return None if advance else Definition(atom, value, conclude(equal(atom, value), *proofs))
    return Definition(atom, value, combine(equal(atom, value), *proofs))


def _extremum(context: Context, atom: Term, n: Term) -> Definition | None:
    whole = series(atom)
    stride = _stride(whole.high, n)
    if not stride or n in whole.body.free | whole.low.free:
        return None
    last = whole.high - stride
    value = normal(whole.join(whole.over(whole.low, last).term, whole.over(last + 1, whole.high).term))
    parts = split_extremum(context, whole, last)
    return Definition(atom, value, parts) if parts else None


_STEPS = {"pow": _power, "sum": _range, "product": _range, **dict.fromkeys(EXTREMA, _extremum)}


def unrolled(context: Context, term: Term, n: Term) -> list[Definition]:
    """Definitions, to be put in one after another, for the parts of a term that was got by putting n + 1 for n."""
    found: list[Definition] = []
    pending, seen = occurrences(term, *_STEPS), set()
    while pending:
        budget.check(20)
        atom = max(pending, key=lambda part: part.depth)
        pending.remove(atom)
        if n not in atom.free or atom in seen or len(expand(atom)) != 1:
            continue
        seen.add(atom)
        if definition := _STEPS[atom.op](context, atom, n):
            found.append(definition)
            if atom.op != "pow":
                last = series(atom).at(atom.args[2])
                pending += [part for part in occurrences(last, *FOLDS) if _ends_later(part, n)]
    return found


def _ends_later(atom: Term, n: Term) -> bool:
    """Whether a range inside the newest term reaches past n."""
    beyond = constant(atom.args[2] - n)
    return beyond is not None and beyond > 0


def stepped_sizes(context: Context, goal: Term, hypothesis: Term) -> list[Definition]:
    """The absolute value of a cell that a recurrence gives as a nonnegative multiple of one in the hypothesis."""
    found = []
    for size, earlier in product(occurrences(goal, "abs"), occurrences(hypothesis, "abs")):
        [cell], [x] = size.args, earlier.args
        if not cell.op == x.op == "apply" or size is earlier:
            continue
        for atom, value, fact in solved_equations(instances(context, cell)):
            c = slope(value, x) if atom is cell else None
            if c and normal(c * x) is value and (signed := directly(0)(context, c >= 0)):
                same = congruence(absolute, cell, value, fact)
                scaled = conclude(equal(absolute(value), c * earlier), Lemma("abs_scaled").at(c, x), signed)
                found.append(Definition(size, normal(c * earlier), combine(equal(size, c * earlier), same, scaled)))
    return found
