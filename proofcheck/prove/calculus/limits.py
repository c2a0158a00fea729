"""Limits of sequences, from those of their parts, from bounds, and from the series that are known to converge."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, ZERO, Term, all_of, bind, equal, implies, make, substitute, times, total
from ..engine.context import Context
from ..engine.derive import at, conclude, under, with_witness
from ..engine.instances import range_ends
from ..engine.monomials import slope
from ..engine.scope import fresh, memoised
from ..engine.shapes import (
    atoms,
    comparison,
    constant,
    is_existential,
    is_universal,
    literals,
    mentions,
    occurrences,
    parts,
)
from ..logic.eventually import for_all_large, late_part
from ..sums.polynomials import tidied
from .asymptotics import cancelling_roots, guessed_limit, is_geometric, is_wave
from .attempts import first, once, proved
from .descent import own_steps, settling, stated_steps, with_descent
from .late_terms import (
    divergent,
    eventually,
    known_divergent,
    known_summable,
    late,
    no_larger,
    started_at,
    starts,
    summable,
)
from .sequences import (
    T,
    bounds_on,
    by_row,
    divided,
    fading,
    gaps,
    is_explicit,
    is_running,
    later,
    size,
    stated_bounds,
    summands,
    those,
)

_MARGIN = fresh("c", REAL)


class Limit(NamedTuple):
    value: Term
    theorem: Theorem


def _limit(value: Term, theorem: Theorem | None) -> Limit | None:
    return Limit(normal(value), theorem) if theorem else None


def tending(term: Term, value: Term = ZERO) -> Term:
    return normal(bind("forall", _MARGIN, implies(_MARGIN > 0, eventually(size(term - value) <= _MARGIN))))


@memoised(1_000)
def vanishing_term(formula: Term) -> Term | None:
    """What a normal formula says tends to 0, perhaps among other things."""
    if not is_universal(formula, REAL) or not mentions(formula, "exists"):
        return None
    claim = late_part(parts("or", normal(formula.args[0](_MARGIN)))[-1], T)
    for gap in () if claim is None else gaps(claim):
        if (weight := slope(gap, _MARGIN)) is not None and (constant(weight) or 0) > 0:
            distance = normal(_MARGIN - gap / weight)
            for atom in atoms(distance)[:1]:
                return normal(substitute(distance, {atom: atom.args[0]})) if atom.op == "abs" else distance
    return None


def _plainly(context: Context, fact: Theorem, term: Term) -> Theorem | None:
    """A given limit, without its remarks on what is defined."""
    if fact.conclusion is (goal := tending(term)):
        return fact
    c = context.variable(goal, REAL, "c")
    proof = for_all_large(context.assume(c > 0), eventually(size(term) <= c), [at(fact, c)], 0)
    return proof and conclude(goal, generalise(under(proof, c > 0), c))


def known_limits(context: Context) -> dict[Term, Theorem]:
    """The sequences that are known to tend to 0."""

    def read() -> dict[Term, Theorem]:
        terms = ((x, fact) for fact in context.facts("forall") if (x := vanishing_term(fact.conclusion)) is not None)
        return {x: found for x, fact in terms if T in x.free and (found := _plainly(context, fact, x))}

    if context.parent and context.facts("forall") == context.parent.facts("forall"):
        return known_limits(context.parent)
    return context.remember("limits", read)


def _scaled(term: Term, known: Limit | None, weight: Term) -> Limit | None:
    if not known or weight is ONE:
        return known
    return _limit(weight * known.value, by_row("limit_scaled", [term, known.value, weight], known.theorem))


def _joined(row: str, op: str, x: Term, one: Limit | None, y: Term, other: Limit | None) -> Limit | None:
    if not (one and other):
        return None
    theorem = by_row(row, [x, one.value, y, other.value], one.theorem, other.theorem)
    return _limit(make(op, one.value, other.value), theorem)


def _plus(context: Context, x: Term, known: Limit | None, rest: Term, effort: int) -> Limit | None:
    if not known or T not in rest.free:
        return known and Limit(normal(known.value + rest), known.theorem)
    return _joined("limit_sum", "add", x, known, rest, limit(context, rest, effort))


def _explicit(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    if any(map(is_geometric, summands(term))):
        yield from _by_summands(context, term, effort)
        yield _limit(ZERO, by_row("terms_vanish", [term, ONE], summable(context, term, effort)))
    if sides := cancelling_roots(term):
        x, y = sides
        small = null(context, normal((x**2 - y**2) / (x + y)), effort)
        yield _limit(ZERO, by_row("limit_by_conjugate", sides, small, small and late(context, x + y > 0, effort)))
    value = guessed_limit(term)
    yield _limit(value, context.prove(tending(term, value), effort))


def _from_known(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    for known, fact in known_limits(context).items():
        for by in (0, 1, -1):
            moved = later(known, by)
            weight, _ = divided(term, moved)
            rest = normal(term - weight * moved)
            if weight is not ZERO and T not in weight.free and summands(rest).keys() - {ONE} < summands(term).keys():
                there = _limit(ZERO, by_row("limit_shifted", [known, ZERO, by], fact) if by else fact)
                yield _plus(context, weight * moved, _scaled(moved, there, weight), rest, effort)


def _by_summands(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    pieces = summands(term)
    part, weight = max(pieces.items(), key=lambda pair: (not is_explicit(pair[0]), is_geometric(pair[0])))
    if len(pieces) > 1 or weight is not ONE:
        own = _scaled(part, limit(context, part, effort), weight)
        yield _plus(context, weight * part, own, normal(term - weight * part), effort)


def factors(term: Term) -> list[Term]:
    """Of a product, apart from its coefficient: each atom as often as it occurs, but the explicit ones as one."""
    [monomial] = expand(term)
    explicit = normal(monomial_term(tuple(x for x in monomial if is_explicit(x[0]))))
    others = [x for x, count in monomial if not is_explicit(x) for _ in range(count)]
    return others if explicit is ONE else [*others, explicit]


def each_with_the_rest(each: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each of several factors, with the product of the others."""
    for position, x in enumerate(each if len(each) > 1 else ()):
        yield x, normal(times(*each[:position], *each[position + 1 :]))


def _of_average(context: Context, whole: Term, scale: Term, effort: int) -> Iterator[Limit | None]:
    """A running sum times a scale, by Toeplitz's lemma or Kronecker's."""
    terms, low, by = normal(whole.args[0](T)), whole.args[1], normal(whole.args[2] - T)
    below = later(1 / scale, -by)
    weight = normal(below.args[0](T)) if is_running(below) else normal(below - later(below, -1))

    def finish(value: Term, shape: Term, theorem: Theorem | None) -> Limit | None:
        if by is not ZERO:
            theorem, shape = by_row("limit_shifted", [shape, value, by], theorem), later(shape, by)
        return _like(context, whole * scale, shape, _limit(value, theorem), effort) if theorem else None

    if weight is not ZERO and (own := limit(context, averaged := tidied(normal(terms / weight)), effort)):
        heavy = divergent(context, weight, effort)
        signs = heavy and proved(context, bind("forall_from", T, weight >= 0, low), effort)
        shape = bind("sum", T, weight * averaged, low, T) / bind("sum", T, weight, low, T)
        premises = heavy and started_at(heavy, low), signs, own.theorem
        yield finish(own.value, shape, by_row("weighted_average", [weight, averaged, own.value, low], *premises))
    if small := summable(context, normal(terms / below), effort):
        rises = proved(context, bind("forall_from", T, (below > 0) & (below <= later(below)), low), effort)
        unbounded = rises and null(context, normal(1 / below), effort)
        theorem = by_row("kronecker", [terms, below, low], started_at(small, low), rises, unbounded)
        yield finish(ZERO, make("sum", whole.args[0], low, T) / below, theorem)


def _like(context: Context, term: Term, other: Term, known: Limit | None, effort: int) -> Limit | None:
    """The limit of another sequence, from which this one stays no further."""
    if not known or normal(term) is normal(other):
        return known
    x, y = normal(term - known.value), normal(other - known.value)
    return _limit(known.value, by_row("limit_squeezed", [x, y], known.theorem, no_larger(context, x, y, effort)))


def _of_product(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    each = factors(term)
    for known, small in known_summable(context).items() if each[1:] == [T] else ():
        x, n = each[0], context.variable("latest", INT)
        if x is known or (x.op == "minimum" and normal(x.args[0](T)) is known):
            last = substitute(x, {T: n})
            least = bind("forall_from", n, (last >= 0) & bind("forall_in", T, last <= known, ONE, n), ONE)
            yield _limit(ZERO, by_row("faster_than_harmonic", [x, known], small, proved(context, least, effort)))
    for x, y in each_with_the_rest(each):
        if own := limit(context, x, effort):
            yield _joined("limit_product", "mul", x, own, y, limit(context, y, effort))
            if own.value is ZERO and (most := bounded(context, y, effort)):
                yield _limit(ZERO, by_row("limit_times_bounded", [x, y, most.value], own.theorem, most.theorem))
        elif is_running(x):
            yield from _of_average(context, x, y, effort)


def _of_atom(context: Context, atom: Term, effort: int) -> Iterator[Limit | None]:
    inside = atom.args[0] if atom.args else ZERO
    if atom.op == "inv" and is_running(inside):
        terms, low, by = normal(inside.args[0](T)), inside.args[1], normal(inside.args[2] - T)
        if heavy := divergent(context, terms, effort):
            signs = proved(context, bind("forall_from", T, terms >= 0, low), effort)
            found = by_row("inverse_sums_vanish", [terms, low], started_at(heavy, low), signs)
            yield _limit(ZERO, by_row("limit_shifted", [later(atom, -by), ZERO, by], found))
    if atom.op in ("inv", "log", "exp", "abs") and (own := limit(context, inside, effort)):
        domain = {"inv": ~equal(own.value, 0), "log": own.value > 0}.get(atom.op)
        premises = [] if domain is None else [proved(context, domain, effort)]
        yield _limit(make(atom.op, own.value), by_row(f"limit_{atom.op}", [inside, own.value], own.theorem, *premises))
    elif atom.op == "pow" and T not in (p := atom.args[1]).free and (own := limit(context, inside, effort)):
        if own.value is ZERO:
            premises = [proved(context, p > 0, effort), late(context, inside >= 0, effort)]
            yield _limit(ZERO, by_row("limit_null_power", [inside, p], own.theorem, *premises))
        else:
            positive = proved(context, own.value > 0, effort)
            yield _limit(own.value**p, by_row("limit_power", [inside, own.value, p], own.theorem, positive))
    elif atom.op in ("min", "max"):
        x, y = atom.args
        yield _joined(f"limit_{atom.op}", atom.op, x, limit(context, x, effort), y, limit(context, y, effort))
    elif is_running(atom) and (small := summable(context, terms := normal(inside(T)), effort)):
        value, by = make("series", inside, atom.args[1]), normal(atom.args[2] - T)
        found = by_row("series_limit", [terms, atom.args[1]], started_at(small, atom.args[1]))
        yield _limit(value, by_row("limit_shifted", [later(atom, -by), value, by], found))
    elif atom.op == "series" and T not in inside.free and T not in (by := normal(atom.args[1] - T)).free:
        found = by_row("tail_vanishes", [terms := normal(inside(T)), ONE], summable(context, terms, effort))
        yield _limit(ZERO, by_row("limit_shifted", [later(atom, -by), ZERO, by], found))
    elif found_fading := fading(atom):
        b, q, _ = found_fading
        premises = [context.quick(q >= 0), context.quick(q < 1), null(context, b, effort)]
        yield _limit(ZERO, by_row("fading_vanishes", found_fading, *premises))
    for step in own_steps(context, atom):
        if step.rate is not ZERO and (heavy := divergent(context, weight := normal(-step.rate), effort)):
            shrinks = late(context, step.holds(weight * atom >= 0), effort)
            yield _limit(ZERO, by_row("contraction_vanishes", [atom, weight, ONE], heavy, shrinks))
        if (informed := context.extend(*settling(context, step, effort) or [])) is not context:
            yield limit(informed, atom, effort)


def _squeezed(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    bounds = list(dict.fromkeys(bounds_on(context, term)))
    for above in (x for side, x in bounds if side > 0 and T in x.free):
        if own := limit(context, above, effort):
            yield _like(context, term, above, own, effort)
            for below in (x for side, x in bounds if side < 0 and T in x.free):
                width = normal(own.value + size(above - own.value) + size(below - own.value))
                if (other := limit(context, width, effort)) and other.value is own.value:
                    yield _like(context, term, width, other, effort)


def _weights(context: Context, term: Term, effort: int) -> Iterator[tuple[Term, Theorem]]:
    """Sequences that are not summable, but may be so when multiplied by this one."""
    for known in known_summable(context):
        for power in (normal(term * term), term):
            weight, _ = divided(known, power)
            if weight is not ZERO and term not in atoms(weight) and (heavy := divergent(context, weight, effort)):
                yield weight, heavy
    yield from known_divergent(context).items()


def _under_weights(context: Context, term: Term, known: Limit, effort: int) -> Limit:
    """A limit that has no name of its own may be 0."""
    if not mentions(known.value, "series") or mentions(term, "sum"):
        return known
    for weight, heavy in _weights(context, term, effort):
        if small := summable(context, normal(weight * term), effort):
            found = by_row("limit_under_weights", [weight, term, known.value, ONE], heavy, small, known.theorem)
            return _limit(ZERO, found) or known
    return known


def _by_contraction(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    """By Chung's lemma, for a multiple of a stated step's level."""
    for step in stated_steps(context):
        scale, offset = divided(term, step.level)
        if scale is ZERO or T in scale.free | offset.free or step.rate is ZERO:
            continue
        for weight in dict.fromkeys([normal(-step.rate), *known_divergent(context)]):
            if not (heavy := divergent(context, weight, effort)):
                continue
            error = tidied(normal(step.rest / weight))
            if small := null(context, error, effort):
                claim = step._replace(rate=-weight, rest=weight * error).holds(weight >= 0, weight <= 1)
                found = by_row("chung", [step.level, weight, error, ONE], heavy, small, late(context, claim, effort))
                scaled = _scaled(step.level, _limit(ZERO, found), scale)
                yield _plus(context, scale * step.level, scaled, offset, effort)


def _steps_down(context: Context, term: Term) -> Iterator[Term]:
    """Stated bounds on how far the term falls from t to t + 1."""
    fall = normal(term - later(term))
    for gap in dict.fromkeys(stated_bounds(context, later(term))):
        for weight, rest in (divided(gap, x) for x in (size(fall), fall)):
            if (constant(weight) or 0) < 0:
                yield normal(rest / -weight)


def _by_slow_change(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    for step in _steps_down(context, term):
        for weight, heavy in _weights(context, term, effort):
            speed = tidied(normal(step / weight))
            if T in speed.free or not (small := summable(context, normal(weight * make("min", term, 1) ** 2), effort)):
                continue
            claim = all_of(term >= 0, later(term) >= 0, speed * weight >= 0, later(term) >= term - speed * weight)
            slow = late(context, claim, effort)
            yield _limit(ZERO, by_row("slow_change_vanishes", [term, weight, speed, ONE], heavy, small, slow))


def _ways(context: Context, term: Term, effort: int) -> Iterator[Limit | None]:
    if is_explicit(term):
        yield from _explicit(context, term, effort)
        return
    yield from _from_known(context, term, effort)
    if term in known_summable(context):
        yield _limit(ZERO, by_row("terms_vanish", [term, ONE], known_summable(context)[term]))
    yield from _by_summands(context, term, effort)
    if list(summands(term).values()) == [ONE]:
        yield from _of_atom(context, term, effort) if atoms(term) == [term] else _of_product(context, term, effort)
    yield from _squeezed(context, term, effort)
    yield from _by_contraction(context, term, effort)
    if any(term in atoms(x) or not summands(term).keys().isdisjoint(summands(x)) for x in known_summable(context)):
        yield _limit(ZERO, by_row("terms_vanish", [term, ONE], summable(context, term, effort)))
        change = normal(term - later(term))
        if any(later(term) in occurrences(x, term.op) for x in known_summable(context)):
            value = substitute(term, {T: ONE}) - bind("series", T, change, ONE)
            yield _limit(value, by_row("limit_by_increments", [term, ONE], summable(context, change, effort)))
    yield from _by_slow_change(context, term, effort)
    square = normal(term * term)
    small = (x for known in (known_summable, known_limits) for x in known(context))
    if atoms(term) == [term] and (term.op == "norm" or any(square in summands(x) for x in small)):
        yield _limit(ZERO, by_row("limit_from_square", [term], null(context, square, effort)))


@once
def limit(context: Context, term: Term, effort: int) -> Limit | None:
    """Of a normal term in `T`."""
    if T not in term.free:
        return _limit(term, by_row("limit_of_zero", []))
    found = first(_ways(context, term, effort))
    return found and _under_weights(context, term, found, effort)


def null(context: Context, term: Term, effort: int) -> Theorem | None:
    """That the term tends to 0."""
    if not (own := limit(context, term, effort)) or own.value is ZERO:
        return own and own.theorem
    return by_row("limit_renamed", [term, own.value, ZERO], own.theorem, proved(context, equal(own.value, 0), effort))


def _ceilings(context: Context, term: Term) -> Iterator[Term]:
    """Guesses at a bound on a factor's size, from its values where its cell is least and greatest."""
    inside = term.args[0] if term.op == "inv" else term
    for cell in [x for x in atoms(inside) if T in x.free][:1]:
        ends = [x for _, x in bounds_on(context, cell) if T not in x.free]
        sizes = [size(substitute(inside, {cell: x})) for x in dict.fromkeys(ends) if cell.sort == REAL]
        if term.op == "inv":
            yield from (1 / x for x in sizes if x is not ZERO)
        elif sizes:
            yield total(*sizes)
    yield ONE


@once
def bounded(context: Context, term: Term, effort: int) -> Limit | None:
    """A number that the term's size does not exceed in the end."""
    if not any(map(is_wave, atoms(term))) and (own := limit(context, term, effort)):
        return _limit(size(own.value) + 1, by_row("limit_bounded", [term, own.value], own.theorem))
    coefficients = list(expand(term).values())
    if len(coefficients) == 1 and len(each := factors(term)) > 1:
        x, y = each[0], normal(times(*each[1:]) * coefficients[0])
        if (one := bounded(context, x, effort)) and (other := bounded(context, y, effort)):
            found = by_row("bounded_product", [x, y, one.value, other.value], one.theorem, other.theorem)
            return _limit(one.value * other.value, found)
    return first(_limit(x, late(context, size(term) <= x, effort)) for x in dict.fromkeys(_ceilings(context, term)))


def _is_decided_by_growth(formula: Term) -> bool:
    """Explicit comparisons are, unless one keeps a difference of roots within a fixed margin."""
    if not is_explicit(formula):
        return False
    moving = ([part for part in summands(gap) if part is not ONE] for gap in gaps(formula))
    return not any(len(each) == 1 and each[0].op == "abs" and cancelling_roots(each[0].args[0]) for each in moving)


def _is_about_limits(context: Context, claim: Term) -> bool:
    """Claims about explicit terms, or terms with explicit bounds, have a technique of their own."""
    if is_explicit(claim):
        return not _is_decided_by_growth(claim)
    has_facts = known_summable(context) or known_divergent(context) or known_limits(context)
    return bool(has_facts or stated_steps(context) or any(mentions(claim, op) for op in ("sum", "series", "product")))


def _margins(context: Context, claim: Term, effort: int) -> Iterator[Theorem | None]:
    """For each comparison that holds in the limit with room to spare, that it holds in the end."""
    for literal in literals(claim):
        if literal.op not in ("le", "lt") or T not in literal.free or _is_decided_by_growth(literal):
            continue
        gap = literal.args[1]
        distances = [x for x in summands(gap) if x.op in ("abs", "norm")]
        if len(summands(gap)) == 2 and distances and ONE in summands(gap):
            term, room = distances[0], normal(summands(gap)[ONE] / -summands(gap)[distances[0]])
            term = term.args[0] if term.op == "abs" else term
            if literal.op == "le" and (wide := context.quick(room > 0)) and (small := null(context, term, effort)):
                yield by_row("limit_within", [term, room], small, wide)
                continue
        if (own := limit(context, gap, effort)) and not context.quick(own.value <= 0):
            yield by_row("limit_positive", [gap, own.value], own.theorem, proved(context, own.value > 0, effort))


def by_limits(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A claim about all large integers, from the limits of its sides."""
    if (claim := late_part(goal, T)) is None or not _is_about_limits(context, claim):
        return None
    facts = [*filter(None, _margins(with_descent(context, effort), claim, effort))]
    return for_all_large(context, goal, [*facts, *starts(context)], effort) if facts else None


def _bound_exists(context: Context, goal: Term, name: Term, effort: int) -> Theorem | None:
    claim = normal(goal.args[0](name))
    if claim.op != "forall" or not (lows := range_ends(claim)[0]):
        return None
    for term in (normal(name - gap) for gap in gaps(normal(claim.args[0](T)))):
        if name not in term.free and (own := limit(with_descent(context, effort), term, effort)):
            found = by_row("convergent_is_bounded", [term, own.value, lows[0]], own.theorem)
            return found if found and found.conclusion is goal else None
    return None


def by_naming_the_limit(context: Context, goal: Term, effort: int) -> Theorem | None:
    """That a limit exists, or a bound on all terms."""
    if not is_existential(goal, REAL):
        return None
    name = context.variable(goal, REAL)
    if not mentions(goal.args[0], "exists"):
        return _bound_exists(context, goal, name, effort) if known_summable(context) or known_limits(context) else None
    for part in parts("and", normal(goal.args[0](name))):
        term = vanishing_term(part)
        weight = term and slope(term, name)
        if term and weight and (own := limit(with_descent(context, effort), normal(name - term / weight), effort)):
            proof = context.extend(own.theorem).prove(goal.args[0](own.value), effort)
            return proof and with_witness(goal, own.value, proof)
    return None


def by_passing_to_the_limit(context: Context, goal: Term, effort: int) -> Theorem | None:
    """What is given of all late terms holds of their limits."""
    if context.search.depth > 1 or not comparison(goal) or not (known := known_limits(context)):
        return None
    facts = []
    for term in (x for x in known if not goal.free.isdisjoint(summands(x).get(ONE, ZERO).free)):
        moving = those(term, lambda part: part is not ONE)
        if not (own := limit(context, moving, effort)):
            continue
        for weight, heavy in _weights(context, moving, effort):
            small = summable(context, normal(weight * moving), effort)
            zero = by_row("limit_under_weights", [weight, moving, own.value, ONE], heavy, small, own.theorem)
            facts.append(by_row("limit_unique", [moving, own.value, ZERO], own.theorem, zero))
        for gap in dict.fromkeys(stated_bounds(context, term)):
            if (own := limit(context, gap, effort)) and own.value.free:
                signs = late(context, gap >= 0, effort)
                facts.append(by_row("limit_nonnegative", [gap, own.value], own.theorem, signs))
    informed = context.extend(*filter(None, facts))
    return None if informed is context else informed.prove(goal, effort)
