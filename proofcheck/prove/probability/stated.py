"""Guesses, read from the givens, at what bounds a random term. No proof rests on them."""

from collections.abc import Collection, Iterator, Sequence

from ...kernel.axioms import dot
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import ONE, ZERO, Term, make, substitute, subterms, total
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import grouped
from ..engine.shapes import atoms, gap_of, mentions, occurrences
from ..logic.outcomes import is_random, pointwise
from .integrability import linearised
from .means import Mean, mean_in
from .measurability import defining_equations
from .ranges import two_values
from .reading import MEANS, is_indicator
from .slopes import cancelled


def stated(context: Context, term: Term) -> list[Term]:
    """The formulas that hold almost surely, as given outright or for an index in the term."""
    inner = pointwise(context)
    facts = (*inner.facts("le", "lt", "eq", "forall"), *instances(inner, term))
    return list(dict.fromkeys(fact.conclusion for fact in facts))


def gaps(formulas: Sequence[Term]) -> Iterator[Term]:
    """The numbers that these formulas say are nonnegative."""
    for formula in formulas:
        if formula.op in ("le", "lt", "eq") and gap_of(formula).sort in (INT, REAL):
            yield gap_of(formula)
            if formula.op == "eq":
                yield normal(-gap_of(formula))


def unknown_part(context: Context, mean: Mean, term: Term) -> Term:
    groups = mean.separate(context, term)
    return normal(term - groups[ONE]) if ONE in groups else normal(term)


def ratio(context: Context, mean: Mean, term: Term, other: Term) -> Term | None:
    """The known c for which term - c * other is known."""
    ours, theirs = mean.separate(context, term), mean.separate(context, other)
    for monomial in (monomial for monomial in ours if monomial is not ONE and monomial in theirs):
        factor = cancelled(ours[monomial] / theirs[monomial])
        return factor if set(mean.separate(context, cancelled(term - factor * other))) <= {ONE} else None
    return None


def interval(context: Context, mean: Mean, term: Term) -> tuple[Term | None, Term | None]:
    """A known bound from below and one from above, for a term without a known part."""
    if is_indicator(term):
        return ZERO, ONE
    if values := two_values(context, term):
        return (values[0], values[1]) if context.quick(values[0] <= values[1]) else (values[1], values[0])
    ends: dict[bool, Term] = {}
    for gap in gaps(stated(context, term)):
        sizes = [atom for atom in atoms(gap) if atom.op == "abs" and expand(gap).get(((atom, 1),), 0) < 0]
        sides = (normal(substitute(gap, {size: side * size.args[0]})) for size in sizes for side in (1, -1))
        for side in (gap, *sides):
            if (factor := ratio(context, mean, side, term)) and factor.op == "number":
                ends.setdefault(factor.value > 0, normal(term - side / factor))
    is_signed = True not in ends and pointwise(context).quick(term >= 0)
    return ZERO if is_signed else ends.get(True), ends.get(False)


def radius(context: Context, vector: Term) -> Term | None:
    """A bound on the norm, or the root of one on its square."""
    for size, exponent in ((make("norm", vector), ONE), (dot(vector, vector), ONE / 2)):
        for gap in gaps(stated(context, vector)):
            if (bound := bound_from(gap, normal(size))) is not None and not is_random(bound):
                return normal(bound**exponent)
    return None


def bound_from(gap: Term, term: Term) -> Term | None:
    """The upper bound on the term that a nonnegative gap gives, if it has the term's monomials in proportion."""
    own, p = expand(term), expand(gap)
    weights = {p.get(monomial, 0) / coefficient for monomial, coefficient in own.items() if monomial}
    return normal(term - gap / weight) if len(weights) == 1 and (weight := weights.pop()) < 0 else None


def _is_unsettled(atom: Term) -> bool:
    return is_random(atom) or mentions(atom, "expectation")


def evaluated(context: Context, term: Term, kept: Collection[Term] = ()) -> Term:
    """The term with the stated value of each mean in it."""

    def put_in(current: Term) -> Term:
        means = (atom for atom in occurrences(current, *MEANS) if atom not in kept)
        values = {atom: value for atom in means for value, _ in [*defining_equations(context, atom, 1)][:1]}
        return normal(substitute(current, values))

    term = put_in(term)
    means = (atom for atom in atoms(term) if atom.op in MEANS and atom not in kept)
    bounded = {atom for formula in stated(context, term) for atom in atoms(formula)}
    split = {x: part.value for x in means if x not in bounded and (part := linearised(context, *mean_in(x)))}
    return put_in(normal(substitute(term, split)))


def ceiling(context: Context, term: Term, kept: Collection[Term] = ()) -> Term:
    """The term with a stated bound in place of what is random or a mean, where there is one that is neither."""
    term = evaluated(context, term, kept)
    groups = grouped(expand(term), lambda atom: _is_unsettled(atom) and atom not in kept)
    parts = [as_term(groups.pop((), {}))]
    pieces = [(monomial_term(monomial), as_term(coefficient)) for monomial, coefficient in groups.items()]
    if len(pieces) > 1:
        scale = pieces[0][1]
        whole = cancelled(total(*(c * monomial for monomial, c in pieces)) / scale)
        pieces = [(whole, scale)] if _settled(context, whole, scale, kept) is not None else pieces
    for piece, coefficient in pieces:
        bound = _settled(context, piece, coefficient, kept)
        parts.append(coefficient * piece if bound is None else bound)
    return normal(total(*parts))


def _settled(context: Context, term: Term, coefficient: Term, kept: Collection[Term]) -> Term | None:
    """An upper bound on the coefficient times the term."""
    if term.sort == VECTOR:
        return None
    side = -1 if context.quick(coefficient <= 0) else 1
    signed, formulas = normal(side * term), stated(context, term)
    found = [bound for gap in gaps(formulas) if (bound := bound_from(gap, signed)) is not None]
    sizes = (atom for formula in formulas for atom in atoms(formula) if atom.op in ("abs", "norm"))
    for size in (size for size in sizes if normal(size**2) is signed or normal(size.args[0]) in (term, normal(-term))):
        power = 2 if normal(size**2) is signed else 1
        found += [normal(bound**power) for gap in gaps(formulas) if (bound := bound_from(gap, size)) is not None]
    found += [ZERO] if pointwise(context).quick(signed <= 0) else []
    settled = (x for x in found if all(atom in kept or not _is_unsettled(atom) for atom in atoms(x)))
    return next((normal(side * coefficient * bound) for bound in settled), None)


def conditioning_fields(context: Context, term: Term) -> list[Term]:
    """Those given which something is stated of a mean of the term's variables."""
    formulas = [formula for formula in stated(context, term) if mentions(formula, "conditional")]
    names = {name for name in term.free if name.sort != INT}
    means = (part for formula in formulas for part in subterms(formula) if part.op == "conditional")
    return list(dict.fromkeys(x.args[1] for x in means if not x.args[1].loose and not names.isdisjoint(x.args[0].free)))
