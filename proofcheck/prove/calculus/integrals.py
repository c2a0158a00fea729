"""That an integral exists, and its value in closed form. Each can be needed for the other."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...kernel.axioms import absolute, exp, log
from ...kernel.calculus import derivative
from ...kernel.integration import approach, dominated, fundamental, irregular_parts
from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, PI, ZERO, Term, abstract, all_of, equal, make, substitute
from ..analysis.pieces import renamed
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import literals, occurrences, parts
from ..logic.ranges import Attempt
from ..sums.antidifferences import powers
from ..sums.polynomials import tidied
from .attempts import attempt_at, first, once, proved, proved_equal
from .intervals import beyond, from_known, if_continuous, in_order, joined, known_integrals, reversal, size_of
from .limits import limit
from .primitives import primitive, rate, zero_of
from .sequences import T, bounds_on, divided, is_explicit, summands
from .totals import Total, Value, added, by_summands, itself, negated, version

PIECEWISE = ("min", "max", "abs", "if")


def _branches(atom: Term) -> tuple[list[Term], Sequence[Term]]:
    """The numbers at whose zeros a piecewise atom may switch, and its values."""
    if atom.op == "if":
        return [x.args[1] for x in literals(atom.args[0]) if x.op in ("le", "lt")], atom.args[1:]
    x, y = (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args
    return [normal(x - y)], (x, y)


def _by_pieces(context: Context, whole: Total, atom: Term, effort: int) -> Value | None:
    """Cut the interval where the atom switches. The value may hold the integrals of pieces that have no closed form."""
    s, inside, (low, *high) = whole.name(context), whole.inside(context), whole.ends
    switches, values = _branches(atom)
    for point in (tidied(x) for gap in switches if (x := zero_of(gap, s)) is not None):
        outside = [(point, low), *((end, point) for end in high)]
        if point in whole.ends or any(in_order(context, x, y, effort) for x, y in outside):
            continue
        halves = whole.over(low, point), whole.over(point, *high)
        orders = (proved(context, half.ends[0] <= half.ends[1], effort) for half in halves if not half.is_endless)
        informed = context.extend(*filter(None, orders))
        one = evaluated(informed, halves[0], effort)
        other = one and evaluated(informed, halves[1], effort)
        return one and other and joined(one, other)
    for value in values:
        if plausible(inside, equal(atom, value)) and (equation := proved(inside, equal(atom, value), effort)):
            piece = whole.with_body(s, renamed(whole.at(s), {atom: value}))
            plain = evaluated(context, piece, effort) or existing(context, piece, effort)
            return plain and version(context, plain, whole, partial(_same_given, equation, effort=effort))
    return None


def _same_given(equation: Theorem, context: Context, x: Term, y: Term, effort: int) -> Theorem | None:
    return proved(context.extend(equation), equal(x, y), effort)


def _at_end(context: Context, whole: Total, found: Term, side: int, effort: int) -> tuple[Term, Theorem] | None:
    """The value or the limit of a primitive."""
    s = whole.name(context)
    if side < len(whole.ends):
        end = {s: whole.ends[side]}
        closed = normal(substitute(derivative(found, s).closed, end))
        if proof := context.quick(closed) or (plausible(context, closed) and context.prove(closed, effort)):
            return substitute(found, end), proof
    return limit(context, normal(substitute(found, {s: approach(whole.ends, side, T)})), effort)


def by_primitive(context: Context, whole: Total, found: Term | None, effort: int) -> Value | None:
    """By the fundamental theorem, from a guess at a primitive in the total's own variable."""
    s, around = whole.name(context), whole.inside(context)
    term = whole.at(s)
    if found is None or rate(found, s) is None:
        return None
    is_proper = if_continuous(context, whole, Context.quick)
    if not is_proper and not plausible(around, term >= 0) and plausible(around, term <= 0):
        turned = by_primitive(context, whole.with_body(s, -term), -found, effort)
        return turned and negated(turned)
    slope, smooth, _ = derivative(found, s)

    def is_slope(inner: Context, goal: Term) -> Theorem | None:
        allowed = proved(inner, smooth, effort)
        equation = allowed and proved_equal(inner.extend(allowed), slope, term, effort)
        return allowed and equation and conclude(goal, allowed, equation)

    def is_nonnegative(attempt: Attempt) -> Theorem | None:
        return whole.nonnegative_terms(context, attempt) if plausible(around, term >= 0) else None

    last = _at_end(context, whole, found, 1, effort)
    start = last and _at_end(context, whole, found, 0, effort)
    inside = start and whole.throughout(context, abstract(s, smooth & equal(slope, term)), is_slope)
    if not (last and start and inside):
        return None
    premise = is_proper or is_nonnegative(Context.quick) or _without_value(context, whole, effort)
    if not (premise := premise or is_nonnegative(attempt_at(effort))):
        return None
    law, value = fundamental(found, term, s, whole.ends, [start[0], last[0]]), normal(last[0] - start[0])
    return Value(whole, value, conclude(whole.equals(value), law, start[1], last[1], inside, premise))


def _gaussian(context: Context, whole: Total, effort: int) -> Value | None:
    s, start = whole.name(context), whole.ends[0]
    if not whole.is_endless or (term := whole.at(s)).op != "exp":
        return None
    c = normal(-summands(term.args[0], s).get(normal(s * s), ZERO))
    if whole.of(lambda x: exp(-c * (x - start) ** 2)) != whole or not (positive := proved(context, c > 0, effort)):
        return None
    value = normal(make("sqrt", PI / c) / 2)
    return Value(whole, value, conclude(whole.equals(value), axiom("gaussian", c, start), positive))


def _moment(context: Context, whole: Total, effort: int) -> Value | None:
    """A power times a decay: by Euler's integral for the factorial, or by parts down to the Gaussian integral."""
    s = whole.name(context)
    _, exponents = powers(whole.at(s), s)
    decays, n = [x for x in exponents if x.op == "exp"], exponents.get(s, ZERO)
    if whole.ends != (ZERO,) or len(decays) != 1 or len(exponents) != 2 or n.sort != INT:
        return None
    [decay], rates = decays, summands(normal(-decays[0].args[0]), s)
    if (speed := rates.get(s, ZERO)) is not ZERO and whole.of(lambda x: x**n * exp(-speed * x)) == whole:
        found = Lemma("gamma")(context, speed, n)
        return found and Value(whole, normal(make("factorial", n) / speed ** (n + 1)), found)
    if (c := rates.get(normal(s * s))) and n.op == "number" and n.value >= 2:
        lower, weight = whole.with_body(s, s ** (n - 2) * decay), normal((n - 1) / (2 * c))
        exact = whole.with_body(s, whole.at(s) - weight * lower.at(s))
        known = evaluated(context, lower, effort)
        rest = known and by_primitive(context, exact, -(s ** (n - 1)) * decay / (2 * c), effort)
        return known and rest and added(weight, known, rest)
    return None


@once
def evaluated(context: Context, whole: Total, effort: int) -> Value | None:
    """The integral in closed form. Raises `NeedsCases`."""
    s, (low, *high) = whole.name(context), whole.ends
    term, is_upwards = whole.at(s), all(context.quick(low <= end) for end in high)
    if not is_upwards and context.quick(high[0] <= low):
        turned = evaluated(context, whole.over(high[0], low), effort)
        return turned and reversal(turned)
    for atom in (x for x in occurrences(term, *PIECEWISE) if s in x.free):
        if is_upwards:
            return _by_pieces(context, whole, atom, effort)
        order = in_order(context, low, high[0], effort)
        return evaluated(context.extend(order), whole, effort) if order else None
    is_scaled = not high and len(pieces := summands(term, s)) == 1 and ONE not in pieces.values()
    found = None if is_scaled else by_primitive(context, whole, primitive(whole.inside(context), term, s), effort)
    found = found or by_summands(context, whole, partial(evaluated, effort=effort))
    return found or _gaussian(context, whole, effort) or _moment(context, whole, effort)


def below(
    context: Context, whole: Total, bound: Total, small: Theorem | None, attempt: Attempt, effort: int
) -> Theorem | None:
    """That an integral exists, as that of a bound on its integrand's size does."""
    s, proofs = whole.name(context), []
    for piece in (whole.with_body(s, part) for part in irregular_parts(whole.at(s), s)):
        if not small or piece == whole or not (measurable := existence(context, piece, effort)):
            return None
        proofs.append(measurable)
    each = small and whole.throughout(context, lambda x: absolute(whole.body(x)) <= bound.body(x), attempt)
    if not (small and each):
        return None
    return conclude(whole.exists, dominated(whole.at(s), bound.at(s), s, whole.ends), small, each, *proofs)


def _by_decay(context: Context, whole: Total, scale: Callable[[Term], Term], effort: int) -> Theorem | None:
    """An explicit integrand that lies below the scale in the end."""
    s = whole.name(context)
    if not (found := beyond(context, whole, absolute(whole.at(s)) <= scale(s))):
        return None
    informed, head, tail = found.context, whole.over(whole.ends[0], found.point), whole.over(found.point)

    def attempt(inner: Context, goal: Term) -> Theorem | None:
        return inner.extend(found.at(tail.name(informed))).quick(goal)

    end = below(informed, tail, tail.of(scale), existence(informed, tail.of(scale), effort), attempt, effort)
    start = end and existing(informed, head, effort)
    return joined(start, itself(tail, end)).existence if start and end else None


def _majorants(context: Context, whole: Total) -> Iterator[Term]:
    """Guesses: the integrand without its waves and decays, one of the arguments of a minimum, or a stated bound."""
    s = whole.name(context)
    term = whole.at(s)
    for ops in (("sin", "cos", "if"), ("sin", "cos", "if", "exp")) if len(expand(term)) == 1 else ():
        kept = normal(monomial_term(tuple(x for x in next(iter(expand(term))) if x[0].op not in ops)))
        if kept is not term and (s in kept.free or not whole.is_endless):
            yield kept
    yield from term.args if term.op == "min" else ()
    yield from (x for side, x in bounds_on(whole.inside(context), term, s) if side > 0)


def _if_falling(context: Context, whole: Total, effort: int) -> Value | None:
    law = whole.law("monotone", whole.body)
    premises = all_of(*(negate(x) for x in parts("or", law.conclusion) if x is not whole.exists))
    falls = proved(context, premises, effort)
    return itself(whole, conclude(whole.exists, law, falls)) if falls else None


def _like_known(context: Context, whole: Total, known: Value, effort: int) -> Iterator[Theorem | None]:
    s = whole.name(context)
    term, other = whole.at(s), known.total.at(s)
    weight = divided(term, other, s)[0] if s in other.free else ZERO
    if weight is not ZERO and s not in weight.free:
        rest = existing(context, whole.with_body(s, term - weight * other), effort)
        yield added(weight, known, rest).existence if rest else None
    if not is_explicit(term, s):
        bound = whole.with_body(s, absolute(other))
        yield below(context, whole, bound, size_of(known.total, known.theorem), attempt_at(effort), effort)


def _ways_to_exist(context: Context, whole: Total, effort: int) -> Iterator[Theorem | None]:
    s, attempt = whole.name(context), attempt_at(effort)
    yield from from_known(context, whole)
    yield if_continuous(context, whole, attempt)
    if found := by_summands(context, whole, partial(existing, effort=effort)):
        yield found.existence
    for known in known_integrals(context):
        yield from _like_known(context, whole, known, effort) if known.total.ends == whole.ends else ()
    for bound in (whole.with_body(s, x) for x in _majorants(context, whole)):
        yield below(context, whole, bound, existence(context, bound, effort), attempt, effort)
    if whole.is_endless and whole.has_explicit_terms(context):
        yield _by_decay(context, whole, lambda x: 1 / x**2, effort)
        yield _by_decay(context, whole, lambda x: 1 / (x * log(x) ** 2), effort)
    elif not whole.is_endless and not whole.has_explicit_terms(context):
        if found := _if_falling(context, whole, effort):
            yield found.existence
        if found := _if_falling(context, whole.with_body(s, -whole.at(s)), effort):
            yield negated(found).existence


@once
def _without_value(context: Context, whole: Total, effort: int) -> Theorem | None:
    return first(_ways_to_exist(context, whole, effort))


@once
def existence(context: Context, whole: Total, effort: int) -> Theorem | None:
    if found := first(from_known(context, whole)) or if_continuous(context, whole, Context.quick):
        return found
    value = evaluated(context, whole, effort)
    return value.existence if value else _without_value(context, whole, effort)


def existing(context: Context, whole: Total, effort: int) -> Value | None:
    """That an integral or a series exists, with no value but itself."""
    found = context.prove(whole.exists, effort) if whole.is_series else existence(context, whole, effort)
    return itself(whole, found) if found else None
