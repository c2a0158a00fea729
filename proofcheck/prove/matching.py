"""Find values for a cited lemma's variables under which its formulas become ones that are at hand."""

from collections.abc import Iterator, Mapping, Sequence

from ..kernel.normal import expand, normal
from ..kernel.polynomial import as_term, monomial_term
from ..kernel.sorts import BOOL, INT, REAL, VECTOR, fits
from ..kernel.terms import Term, abstract, ordered, substitute, variable
from . import budget
from .scope import fresh
from .shapes import atoms, gap_of, is_index_comparison, literals, whole_subterms

BEAM_WIDTH = 6
Values = Mapping[Term, Term]

_INDEX = variable("t#", INT)


def _solved(unknown: Term, value: Term, missing: frozenset[Term]) -> Iterator[Values]:
    """A variable, or a sequence at a variable index, that equals the value."""
    if unknown.op == "apply" and unknown.args[1].op == "variable":
        yield from _solved(unknown.args[0], abstract(unknown.args[1], value), missing)
    elif unknown in missing and fits(value.sort, unknown.sort) and _INDEX not in value.free:
        yield {unknown: normal(value)}


def _by_terms(pattern: Term, target: Term, missing: frozenset[Term]) -> Iterator[Values]:
    """Give an unknown the terms of the target that its coefficient divides and that nothing else accounts for."""
    fixed = {m: c for m, c in expand(pattern).items() if missing.isdisjoint(monomial_term(m).free)}
    rest = expand(target - as_term(fixed, pattern.sort))
    unknown_terms = {m: c for m, c in expand(pattern).items() if m not in fixed}
    for monomial, coefficient in sorted(unknown_terms.items(), key=lambda entry: -len(entry[0])):
        unknowns = [factor for factor in monomial if not missing.isdisjoint(factor[0].free)]
        if len(unknowns) != 1 or unknowns[0][1] != 1:
            continue
        known = {base: count for base, count in monomial if base is not unknowns[0][0]}
        quotients = [
            monomial_term(
                tuple((base, n - known.get(base, 0)) for base, n in m if n > known.get(base, 0)), c / coefficient
            )
            for m, c in rest.items()
            if all(dict(m).get(base, 0) >= count for base, count in known.items())
        ]
        if quotients and (len(unknown_terms) == 1 or known):
            yield from _solved(unknowns[0][0], sum(quotients[1:], quotients[0]), missing)
        if len(unknown_terms) > 1:
            for quotient in quotients:
                yield from _solved(unknowns[0][0], quotient, missing)


def _steps(pattern: Term, target: Term, missing: frozenset[Term]) -> Iterator[Values]:
    """Values for one more variable that bring the pattern closer to the target."""
    budget.check(20)
    if missing.isdisjoint(pattern.free):
        return
    if (
        pattern.sort in (INT, REAL, VECTOR)
        and (pattern.sort == VECTOR) == (target.sort == VECTOR)
        and target.sort in (INT, REAL, VECTOR)
    ):
        for mine in atoms(pattern):
            for theirs in atoms(target):
                yield from _by_arguments(mine, theirs, missing)
        yield from _by_terms(pattern, target, missing)
    elif pattern.op == target.op == "lambda" and pattern.value == target.value:
        index = fresh(*pattern.value)
        found = _steps(normal(pattern(index)), normal(target(index)), missing)
        yield from (values for values in found if all(index not in value.free for value in values.values()))
    elif pattern.sort == target.sort:
        yield from _solved(pattern, target, missing)
        yield from _by_arguments(pattern, target, missing)


def _by_arguments(pattern: Term, target: Term, missing: frozenset[Term]) -> Iterator[Values]:
    if pattern.op == target.op and len(pattern.args) == len(target.args):
        pairs = list(zip(pattern.args, target.args, strict=True))
        if all(mine is theirs for mine, theirs in pairs if missing.isdisjoint(mine.free)) or pattern.op == "inner":
            for mine, theirs in pairs:
                yield from _steps(mine, theirs, missing)


def _literals(formula: Term) -> Iterator[Term]:
    """With every quantifier over the integers opened at the same index."""
    for literal in literals(formula):
        if literal.op == "forall" and literal.args[0].value[1] == INT:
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


def best_values(patterns: Sequence[Term], targets: Sequence[Term], missing: frozenset[Term]) -> Values:
    """Values for the missing variables that make the normal patterns agree most with the targets: a beam search."""
    present = _parts(targets)
    places = [literal for target in targets for literal in _literals(target)]

    def under(values: Values) -> list[Term]:
        return [normal(substitute(pattern, values)) for pattern in patterns]

    beam: list[Values] = [{}]
    for _ in missing:
        options: dict[tuple[tuple[Term, Term], ...], Values] = {}
        for values in beam:
            rest = missing - values.keys()
            for literal in (literal for pattern in under(values) for literal in _literals(pattern)):
                for place in places:
                    for step in _steps(_side(literal), _side(place), rest):
                        more = {**values, **step}
                        options[tuple((name, more[name]) for name in ordered(set(more)))] = more
        if not options:
            break
        beam = sorted(options.values(), key=lambda values: -_agreement(under(values), present))[:BEAM_WIDTH]
    return beam[0]
