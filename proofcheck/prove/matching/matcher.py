"""Find values for a pattern's general variables under which it becomes a term that is at hand.

This is matching up to the normal form and shifts of a summation index. A general variable may stand for a compound
term, and a general sequence or random variable for any expression in its index or outcome, as in the higher-order
patterns of Miller, "A logic programming language with lambda-abstraction, function variables, and simple
unification" (1991). `_proposals` guesses one value at a time. `solutions_of` keeps the guesses that come out exactly
right, and `closest` those that come nearest.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import Monomial, Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import BOOL, INT, REAL, VECTOR, fits
from ...kernel.terms import ZERO, Term, abstract, make, number, ordered, substitute, subterms, total, variable
from ..engine import budget
from ..engine.derive import axiom
from ..engine.equations import Definition, unfold, unfold_theorem
from ..engine.monomials import cofactor
from ..engine.scope import fresh
from ..engine.shapes import (
    atoms,
    gap_of,
    is_index_comparison,
    is_universal,
    literals,
    occurrences,
    operations,
    root_degree,
    whole_subterms,
)

BEAM_WIDTH = 6
MAX_FACTORED = 30  # monomials

Values = Mapping[Term, Term]
General = frozenset[Term]

_INDEX = variable("t#", INT)
_LINEAR = (INT, REAL, VECTOR)


def _solved(unknown: Term, value: Term, general: General) -> Iterator[Values]:
    """A variable that equals the value, or a sequence that does at a variable index, which may be shifted."""
    if unknown.op == "apply" and general.isdisjoint((index := unknown.args[1]).free):
        if index.op == "variable":
            yield from _solved(unknown.args[0], abstract(index, value), general)
        elif index.sort == INT and len(index.free) == 1 and not (offset := normal(index - next(iter(index.free)))).free:
            [name] = index.free
            yield from _solved(unknown.args[0], abstract(name, substitute(value, {name: name - offset})), general)
    elif unknown in general and fits(value.sort, unknown.sort) and _INDEX not in value.free:
        yield {unknown: normal(value)}


def _divided(p: Polynomial, known: Mapping[Term, int], coefficient: fmpq) -> list[Term]:
    """Those terms of the polynomial that a monomial divides, divided by it."""
    return [
        monomial_term(tuple((base, n - known.get(base, 0)) for base, n in m if n > known.get(base, 0)), c / coefficient)
        for m, c in p.items()
        if all(dict(m).get(base, 0) >= count for base, count in known.items())
    ]


def _as_one_sum(term: Term) -> Term | None:
    """Put together again what the normal form has made of one sum."""
    t, summands, ranges = fresh("t", INT), [], set()
    for monomial, coefficient in expand(term).items():
        sums = [base for base, count in monomial if base.op == "sum" and count == 1]
        if len(sums) != 1:
            return None
        ranges.add(sums[0].args[1:])
        summands.append(cofactor(monomial, sums[0], coefficient) * sums[0].args[0](t))
    return make("sum", normal(abstract(t, total(*summands))), *ranges.pop()) if len(ranges) == 1 else None


def _partners(term: Term, vector: Term) -> list[Term]:
    """Guesses at the vector whose inner product with this vector atom is a part of the number."""
    parts = {}
    for monomial, coefficient in expand(term).items():
        for base in (base for base, count in monomial if base.op == "inner" and count == 1 and vector in base.args):
            parts[monomial] = cofactor(monomial, base, coefficient), base.args[base.args[0] is vector]
    halved = [factor * other / (1 if other is vector else 2) for factor, other in parts.values()]  # as in a square
    ways = [f * v for f, v in parts.values()], [f * v for f, v in parts.values() if v is not vector], halved
    return list(dict.fromkeys(normal(total(*way)) for way in ways if way))


def _square_root(value: fmpq) -> fmpq | None:
    return fmpq(value.p.isqrt(), value.q.isqrt()) if value > 0 and (value.p * value.q).is_square() else None


def _in_product(product: Term, value: Term, general: General) -> Iterator[Values]:
    """A compound vector in an inner product, which the normal form has multiplied out."""
    for mine, other in dict.fromkeys([product.args, product.args[::-1]]):
        present = (vector for atom in atoms(value) if atom.op == "inner" for vector in atom.args)
        for vector in [other] if general.isdisjoint(other.free) else dict.fromkeys(present):
            for partner in _partners(value, vector):
                yield from _solved(mine, partner, general)
                own = poly.constant_value(components(partner).get(vector, {})) if mine is other else None
                if own and (scale := _square_root(1 / own)):
                    yield from _solved(mine, partner * scale, general)


def _by_factors(unknowns: Monomial, value: Term, general: General) -> Iterator[Values]:
    """One of several unknown factors, or the base of a power, is a factor of the value."""
    if value.sort != VECTOR and 0 < len(expand(value)) <= MAX_FACTORED:
        lead, factors = poly.factors(expand(value))
        for unknown, count in unknowns:
            for factor in (as_term(factor) for factor, times in factors if times >= count):
                yield from _solved(unknown, factor, general)
                if count == 2 and lead != 1 and (scale := _square_root(lead)):
                    yield from _solved(unknown, factor * scale, general)


def _by_terms(pattern: Term, target: Term, general: General) -> Iterator[Values]:
    """Give an unknown the terms of the target that its coefficient divides and that nothing else accounts for."""
    fixed = {m: c for m, c in expand(pattern).items() if general.isdisjoint(monomial_term(m).free)}
    rest = expand(target - as_term(fixed, pattern.sort))
    unknown_terms = {m: c for m, c in expand(pattern).items() if m not in fixed}
    is_alone = len(unknown_terms) == 1
    for monomial, coefficient in sorted(unknown_terms.items(), key=lambda entry: -len(entry[0])):
        unknowns = tuple(factor for factor in monomial if not general.isdisjoint(factor[0].free))
        known = {base: count for base, count in monomial if (base, count) not in unknowns}
        quotients = _divided(rest, known, coefficient)
        whole = total(*quotients) if quotients else normal(0 * target)
        if len(unknowns) != 1 or unknowns[0][1] != 1:
            if is_alone:
                yield from _by_factors(unknowns, whole, general)
            continue
        [(unknown, _)] = unknowns
        if (quotients and known) or (is_alone and (quotients or not rest)):
            yield from _solved(unknown, whole, general)
        for quotient in () if is_alone else quotients:
            yield from _solved(unknown, quotient, general)
        if unknown.op == "inner" and atoms(whole) != [normal(whole)]:
            yield from _in_product(unknown, whole, general)
        elif unknown.op == "sum" and is_alone and (joined := _as_one_sum(whole)) and joined is not normal(whole):
            yield from _by_arguments(unknown, joined, general)
        elif unknown.op == "pow" and is_alone and atoms(whole) != [normal(whole)]:
            yield from _by_arguments(unknown, normal(whole), general)
        elif unknown.op == "inv" and is_alone and quotients:
            yield from _solved(unknown.args[0], 1 / whole, general)


def _shifted(whole: Term, by: Term) -> Term:
    """The same sum, with its range moved up."""
    (body, low, high), t = whole.args, fresh("t", INT)
    return make("sum", normal(abstract(t, body(t - by))), normal(low + by), normal(high + by))


def _shifts(pattern: Term, target: Term, general: General) -> list[Term]:
    """How far to move the target's range: to a fixed end of the pattern's, or so that `t + k` becomes `t`."""
    for mine, theirs in zip(pattern.args[1:], target.args[1:], strict=True):
        if general.isdisjoint(mine.free):
            return [normal(mine - theirs)]
    if not general.isdisjoint(pattern.args[0].free):
        return [ZERO]
    t = fresh("t", INT)
    sums = (part for part in whole_subterms(normal(target.args[0](t))) if part.op == "add" and part.sort == INT)
    offsets = (normal(part + side * t) * -side for part in sums for side in (1, -1) if t in part.free)
    return list(dict.fromkeys([ZERO, *(normal(offset) for offset in offsets if t not in offset.free)]))


def _by_arguments(pattern: Term, target: Term, general: General) -> Iterator[Values]:
    if pattern.op != target.op or len(pattern.args) != len(target.args):
        return
    readings = [target.args]
    if pattern.op == "sum":
        readings = [(target if by is ZERO else _shifted(target, by)).args for by in _shifts(pattern, target, general)]
    elif pattern.op in ("inner", "min", "max"):
        readings.append(target.args[::-1])
    elif pattern.op in ("abs", "norm"):
        readings.append((normal(-target.args[0]),))
    elif pattern.op == "pow" and root_degree(root := target.args[0]):  # x**(2/3) has become the square of a root
        readings.append((root.args[0], normal(root.args[1] * target.args[1])))
    for args in readings:
        pairs = list(zip(pattern.args, args, strict=True))
        if all(mine is theirs for mine, theirs in pairs if general.isdisjoint(mine.free)) or pattern.op == "inner":
            for mine, theirs in pairs:
                yield from _proposals(mine, theirs, general)


def _free_of(index: Term, found: Iterable[Values]) -> Iterator[Values]:
    """A bound variable must not escape into a value."""
    return (values for values in found if all(index not in value.free for value in values.values()))


def _proposals(pattern: Term, target: Term, general: General) -> Iterator[Values]:
    """Values for one more variable that bring a normal pattern closer to a normal target."""
    budget.check(20)
    if general.isdisjoint(pattern.free):
        return
    if pattern.sort in _LINEAR and target.sort in _LINEAR and (pattern.sort == VECTOR) == (target.sort == VECTOR):
        for mine in atoms(pattern):
            for theirs in atoms(target):
                yield from _by_arguments(mine, theirs, general)
        yield from _by_terms(pattern, target, general)
    elif pattern.op == target.op == "lambda" and pattern.value == target.value:
        index = fresh(*pattern.value)
        yield from _free_of(index, _proposals(normal(pattern(index)), normal(target(index)), general))
    elif pattern.op == target.op and pattern.op in ("le", "lt", "eq") and gap_of(pattern).sort in _LINEAR:
        p, q = expand(gap_of(pattern)), expand(gap_of(target)) if gap_of(target).sort in _LINEAR else {}
        scales = [fmpq(1), *(p[m] / q[m] for m in p if m in q), fmpq(-1)]
        for scale in dict.fromkeys(scale for scale in scales if q and (scale > 0 or pattern.op == "eq")):
            yield from _proposals(gap_of(pattern), normal(number(scale) * gap_of(target)), general)
    elif pattern.op == target.op and pattern.op in ("and", "or"):
        yield from (v for mine in pattern.args for theirs in target.args for v in _proposals(mine, theirs, general))
    elif pattern.sort == target.sort or (isinstance(target.sort, tuple) and fits(target.sort, pattern.sort)):
        yield from _solved(pattern, target, general)
        yield from _by_arguments(pattern, target, general)


def _as_written(pattern: Term, target: Term, general: General) -> Iterator[Values]:
    """The same for terms as their authors wrote them, in which a compound term is still in one piece."""
    budget.check(5)
    if general.isdisjoint(pattern.free):
        return
    if pattern.op == target.op == "lambda" and pattern.value[1] == target.value[1]:
        index = fresh("t", pattern.value[1])
        yield from _free_of(index, _as_written(pattern(index), target(index), general))
        return
    if pattern.op == target.op and pattern.args and len(pattern.args) == len(target.args):
        for mine, theirs in zip(pattern.args, target.args, strict=True):
            yield from _as_written(mine, theirs, general)
    elif pattern.op == target.op == "add":  # a first or a last term may stand for several
        spare = len(target.args) - len(pattern.args) + 1
        if spare > 1:
            yield from _as_written(pattern.args[0], total(*target.args[:spare]), general)
            yield from _as_written(pattern.args[-1], total(*target.args[-spare:]), general)
    yield from _solved(pattern, target, general)


def realignment(term: Term, target: Term) -> list[Definition]:
    """Each sum of a normal term that the target lacks, moved to a range of the same length that the target has."""
    theirs, found = occurrences(target, "sum"), []
    for mine in (mine for mine in occurrences(term, "sum") if mine not in theirs):
        offsets = ([normal(b - a) for a, b in zip(mine.args[1:], other.args[1:], strict=True)] for other in theirs)
        by = next((low for low, high in offsets if low is high and low is not ZERO), None)
        if by is not None:
            found.append(Definition(mine, normal(_shifted(mine, by)), axiom("sum_shift", *mine.args, by)))
    return found


def realigned(term: Term, target: Term) -> Term:
    return unfold(term, realignment(term, target))


def realigned_theorem(theorem: Theorem, target: Term) -> Theorem:
    return unfold_theorem(theorem, realignment(theorem.conclusion, target))


def _is_same(term: Term, target: Term) -> bool:
    if term.op == target.op and term.op in ("and", "or") and set(term.args) == set(target.args):
        return True
    return term is target or realigned(term, target) is target


def _may_match(pattern: Term, target: Term, general: General) -> bool:
    """Short of an accident, no value removes from a pattern an operation, or a fixed sum or value of a function."""
    fixed = (atom for atom in atoms(pattern) if general.isdisjoint(atom.free) and atom.op in ("value", "log", "sum"))
    moved = (part for atom in fixed for part in atoms(realigned(atom, target)) if part.args)
    needed = operations(pattern) & {part.op for part in subterms(pattern) if not general.isdisjoint(part.free)}
    return needed <= operations(target) and all(part in whole_subterms(target) for part in moved)


def solutions_of(pattern: Term, target: Term, general: General, values: Values) -> Iterator[Values]:
    """Each way to extend the values so that the pattern has the target's normal form, up to shifts of its sums."""
    goal, seen = normal(target), set[frozenset[tuple[Term, Term]]]()

    def extended(values: Values) -> Iterator[Values]:
        written = substitute(pattern, values)
        current = normal(written)
        budget.check(30 + current.size)
        if not (rest := (general - values.keys()) & current.free):
            if _is_same(current, goal):
                yield values
        elif _may_match(current, goal, rest):
            for more in chain(_as_written(written, target, rest), _proposals(current, goal, rest)):
                if (key := frozenset({**values, **more}.items())) not in seen:
                    seen.add(key)
                    yield from extended({**values, **more})

    return extended(values)


def _literals(formula: Term) -> Iterator[Term]:
    """With every quantifier over the integers opened at the same index."""
    for literal in literals(formula):
        if is_universal(literal, INT):
            yield from _literals(normal(literal.args[0](_INDEX)))
        elif not is_index_comparison(literal):
            yield literal


def _side(literal: Term) -> Term:
    """What a comparison compares with zero, so that strict and weak ones match."""
    return gap_of(literal) if literal.op in ("le", "lt", "eq") else literal


def _parts(formulas: Sequence[Term]) -> set[Term]:
    return {
        part for formula in formulas for literal in _literals(formula) for part in whole_subterms(literal) if part.args
    }


def _agreement(patterns: Sequence[Term], present: set[Term]) -> int:
    """How many of the patterns' formulas and compound atoms are present."""
    parts = _parts(patterns)
    return sum(1 + 4 * (part.sort == BOOL) for part in parts & present if part.op not in ("add", "mul"))


def closest(patterns: Sequence[Term], targets: Sequence[Term], general: General) -> Values:
    """Values that make the normal patterns agree most with the normal targets: a beam search."""
    present = _parts(targets)
    places = [literal for target in targets for literal in _literals(target)]

    def under(values: Values) -> list[Term]:
        return [normal(substitute(pattern, values)) for pattern in patterns]

    beam: list[Values] = [{}]
    for _ in general:
        options: dict[tuple[tuple[Term, Term], ...], Values] = {}
        for values in beam:
            rest = general - values.keys()
            for literal in (literal for pattern in under(values) for literal in _literals(pattern)):
                for place in places:
                    for step in _proposals(_side(literal), _side(place), rest):
                        more = {**values, **step}
                        options[tuple((name, more[name]) for name in ordered(set(more)))] = more
        if not options:
            break
        beam = sorted(options.values(), key=lambda values: -_agreement(under(values), present))[:BEAM_WIDTH]
    return beam[0]


def apart_from(general: Iterable[Term], *terms: Term) -> tuple[dict[Term, Term], list[Term]]:
    """New names for the general variables, which a target may use too, and the terms with them."""
    names = {name: variable(f"{name.value[0]}#general", name.sort) for name in general}
    return names, [substitute(term, names) for term in terms]
