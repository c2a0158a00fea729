"""Sequences as terms in the index `T`: their parts, their stated bounds, and the rows about them."""

from collections.abc import Callable, Iterable, Iterator

from ...kernel.axioms import absolute
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ZERO, Operand, Term, abstract, substitute, total
from ..analysis import limits
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import as_terms
from ..engine.instances import candidates, instance, slots
from ..engine.monomials import grouped, slope
from ..engine.rows import LIBRARY
from ..engine.scope import fresh
from ..engine.shapes import atoms, bound_sort, constant, is_index_comparison, literals, occurrences
from ..logic.eventually import late_part
from ..sums.polynomials import tidied

T = fresh("t", INT)  # no theorem mentions it


def by_row(name: str, values: Iterable[Operand], *premises: Theorem | None) -> Theorem | None:
    """A row's conclusion, if there is a proof of each premise. A value that mentions `T` is a sequence."""
    if not all(premises):
        return None
    budget.charge(200)
    row = LIBRARY.row(name)
    pairs = zip(row.variables, as_terms(values), strict=True)
    terms = [abstract(T, x) if own.sort == (INT, REAL) else x for own, x in pairs]
    return row.applied(terms, [*filter(None, premises)])


def later(term: Term, by: Operand = 1, name: Term = T) -> Term:
    return normal(substitute(term, {name: name + by}))


def is_fixed_but_for_its_end(atom: Term) -> bool:
    """Of a sum, a product or an extremum: whether `T` occurs neither in its terms nor in its start."""
    return T not in atom.args[0].free | atom.args[1].free


def is_running(atom: Term) -> bool:
    """Whether this is a sum in which `T` moves the end of the range, and nothing else."""
    return atom.op == "sum" and is_fixed_but_for_its_end(atom) and constant(atom.args[2] - T) is not None


def increment(term: Term) -> Term:
    """What the term gains from t - 1 to t, once its running sums have begun."""
    earlier = {later(x, -1): x - x.args[0](x.args[2]) for x in occurrences(term, "sum") if is_running(x)}
    return normal(term - substitute(later(term, -1), earlier))


def fading(atom: Term) -> tuple[Term, Term, Term] | None:
    """(b, q, m), if the atom is the sum of q**(t - j)*b[j] for j from m to t. The first is in terms of `T`."""
    if atom.op != "sum" or atom.args[2] is not T or T not in atom.args[0].free:
        return None
    j = fresh("j", INT)
    term = normal(atom.args[0](j))
    for power in (x for x in atoms(term) if x.op == "pow" and x.args[1] is normal(T - j)):
        rest = slope(term, power)
        if rest is not None and T not in rest.free and normal(rest * power) is term:
            return normal(substitute(rest, {j: T})), power.args[0], atom.args[1]
    return None


def is_explicit(term: Term, name: Term = T) -> bool:
    return limits.is_explicit(term, name)


def summands(term: Term, name: Term = T) -> dict[Term, Term]:
    """The coefficient of each product of the atoms that mention the variable."""
    parts = grouped(expand(term), lambda atom: name in atom.free)
    return {normal(monomial_term(key)): normal(as_term(part)) for key, part in parts.items()}


def those(term: Term, is_wanted: Callable[[Term], object]) -> Term:
    """The part of a number that its wanted summands make up."""
    return normal(total(*(c * part for part, c in summands(term).items() if is_wanted(part))))


def size(term: Term) -> Term:
    return normal(absolute(term))


def stated_bounds(context: Context, term: Term, name: Term = T) -> Iterator[Term]:
    """What the givens about all values of the variable may say is nonnegative, at the cells of the term."""
    for fact in context.facts("forall"):
        if bound_sort(fact.conclusion) == name.sort:
            for value in candidates(fact.conclusion, slots(term)):
                yield from gaps(instance(fact, value).conclusion)
    for fact in context.facts("exists") if name is T else ():
        if (claim := late_part(fact.conclusion, T)) is not None:
            yield from gaps(claim)


def gaps(formula: Term) -> Iterator[Term]:
    """The numbers that a normal formula may say are nonnegative."""
    for literal in literals(formula):
        if literal.op in ("le", "lt") and not is_index_comparison(literal):
            yield literal.args[1]
        elif literal.op == "eq" and literal.args[0].sort in (INT, REAL):
            yield from (literal.args[0], normal(-literal.args[0]))


def divided(term: Term, divisor: Term, name: Term = T) -> tuple[Term, Term]:
    """A quotient and a remainder that lacks the divisor's most intricate summand."""
    part, weight = max(summands(divisor, name).items(), key=lambda pair: (not is_explicit(pair[0], name), pair[0].size))
    [lead], found = expand(part), []
    for monomial, coefficient in expand(term).items():
        counts = dict(monomial)
        if all(counts.get(atom, 0) >= count for atom, count in lead):
            counts.update((atom, counts[atom] - count) for atom, count in lead)
            found.append(monomial_term(tuple(factor for factor in counts.items() if factor[1]), coefficient))
    quotient = tidied(normal(total(*found) / weight))
    return quotient, tidied(normal(term - quotient * divisor))


def bounds_on(context: Context, term: Term, name: Term = T) -> Iterator[tuple[int, Term]]:
    """Guesses from the givens: (1, x) if the term is at most x, and (-1, x) if it is at least x."""
    cells = {place for place, index in slots(term) if name in index.free}
    for gap in dict.fromkeys(stated_bounds(context, term, name)):
        if any(later(x, 1, name) in atoms(gap) for x in atoms(gap) if not is_explicit(x, name)):
            continue  # a recurrence
        for bounded in dict.fromkeys([term, size(term)]):
            weight, rest = divided(gap, bounded, name)
            is_solved = cells.isdisjoint(place for place, index in slots(rest) if name in index.free)
            if weight is not ZERO and is_explicit(weight, name) and is_solved:
                is_above = all(c < 0 for c in expand(weight).values()) or context.quick(weight < 0)
                if bounded is term or is_above:
                    yield 1 if is_above else -1, tidied(normal(-rest / weight))
