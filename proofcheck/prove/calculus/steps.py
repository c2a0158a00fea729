"""What the techniques of this package share: applying a row, and claims about all large integers."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, wraps
from typing import Any, TypeVar, cast

from ...kernel.axioms import absolute
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, ZERO, Operand, Term, abstract, bind, equal, make, substitute, total
from ..algebra.arithmetic import by_refutation
from ..algebra.refutation import by_cheap_means
from ..analysis.canonical import rewriting
from ..analysis.fractions import identity
from ..analysis.relaxation import leaves
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import as_terms, conclude
from ..engine.equations import unfolding
from ..engine.instances import candidates, instance, range_ends, slots
from ..engine.monomials import grouped, slope
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import fresh
from ..engine.search import SECONDS
from ..engine.shapes import atoms, constant, is_index_comparison, literals, occurrences
from ..logic.connectives import settled
from ..logic.eventually import for_all_large, late_part
from ..logic.ranges import Attempt
from ..sums.polynomials import tidied

F = TypeVar("F", bound=Callable[..., Any])
V = TypeVar("V")

LATE_SHARE = 0.6  # of a technique's seconds, for each way to prove a claim about late terms, as most are guesses

T = fresh("t", INT)  # the index in terms of which sequences are written; no theorem mentions it
arithmetic = by_refutation(by_cheap_means)  # which takes a series or an integral as it stands


def once(compute: F) -> F:
    """Remember the answer in the context, which comes first. A call that needs its own answer gets None."""

    @wraps(compute)
    def remembered(context: Context, *arguments: Any, **named: Any) -> Any:
        arguments = (*arguments, *named.values())  # which are always the last, and in order
        cell = context.remember((compute, arguments), list[Any])
        if not cell:
            budget.check(100)
            cell.append(None)
            try:
                cell[0] = compute(context, *arguments)
            except BaseException:
                cell.clear()
                raise
        return cell[0]

    return cast(F, remembered)


def first(attempts: Iterable[V | None]) -> V | None:
    return next(filter(None, attempts), None)


def by_row(name: str, values: Iterable[Operand], *premises: Theorem | None) -> Theorem | None:
    """A row's conclusion, if there is a proof of each premise. A value that mentions `T` is a sequence."""
    if not all(premises):
        return None
    budget.charge(200)
    row = LIBRARY.row(name)
    pairs = zip(row.variables, as_terms(values), strict=True)
    terms = [abstract(T, x) if own.sort == (INT, REAL) else x for own, x in pairs]
    return row.applied(terms, [*filter(None, premises)])


def proved(context: Context, goal: Term, effort: int) -> Theorem | None:
    return context.quick(goal) or settled(context).prove(goal, effort)


def attempt_at(effort: int) -> Attempt:
    return partial(proved, effort=effort)


def same(context: Context, left: Term, right: Term, effort: int) -> Theorem | None:
    """left == right, first by the laws of fractions, powers and logarithms."""
    if found := identity(context, left, right):
        return found
    canonical, steps = rewriting(context, left - right)
    if steps and (zero := identity(context, canonical, ZERO)):
        return combine(equal(left, right), zero, unfolding(normal(left - right), steps))
    return proved(context, equal(left, right), effort)


def later(term: Term, by: Operand = 1, name: Term = T) -> Term:
    return normal(substitute(term, {name: name + by}))


def is_running(atom: Term, op: str = "sum") -> bool:
    """Whether `T` moves the end of the range, and nothing else."""
    return atom.op == op and T not in atom.args[0].free | atom.args[1].free and constant(atom.args[2] - T) is not None


def increment(term: Term) -> Term:
    """What the term gains from t - 1 to t, once its running sums have begun."""
    earlier = {later(x, -1): x - x.args[0](x.args[2]) for x in occurrences(term, "sum") if is_running(x)}
    return normal(term - substitute(later(term, -1), earlier))


def fading(atom: Term) -> tuple[Term, Term, Term] | None:
    """(b, q, m), if the atom is the sum of q**(t - j)*b[j] for j from m to t. The first is in terms of `T`."""
    if atom.op != "sum" or atom.args[2] is not T or T not in atom.args[0].free:
        return None
    j = fresh("j", INT)
    for power in (x for x in atoms(normal(atom.args[0](j))) if x.op == "pow" and x.args[1] is normal(T - j)):
        rest = slope(normal(atom.args[0](j)), power)
        if rest is not None and T not in rest.free and normal(rest * power) is normal(atom.args[0](j)):
            return normal(substitute(rest, {j: T})), power.args[0], atom.args[1]
    return None


def is_explicit(term: Term, name: Term = T) -> bool:
    return all(leaf is name or name not in leaf.free for leaf in leaves(term))


def summands(term: Term, name: Term = T) -> dict[Term, Term]:
    """The coefficient of each product of the atoms that mention the variable."""
    parts = grouped(expand(term), lambda atom: name in atom.free)
    return {normal(monomial_term(key)): normal(as_term(part)) for key, part in parts.items()}


def those(term: Term, is_wanted: Callable[[Term], object], name: Term = T) -> Term:
    """The part of a number that its wanted summands make up."""
    return normal(total(*(c * part for part, c in summands(term, name).items() if is_wanted(part))))


def size(term: Term) -> Term:
    return normal(absolute(term))


def stated_bounds(context: Context, term: Term, name: Term = T) -> Iterator[Term]:
    """What the givens about all values of the variable may say is nonnegative, at the cells of the term."""
    for fact in context.facts("forall"):
        if fact.conclusion.args[0].value[1] == name.sort:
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


def summability(term: Term) -> Term:
    """From 1, since the start makes no difference."""
    return normal(bind("summable", T, term, ONE))


def summable(context: Context, term: Term, effort: int) -> Theorem | None:
    return context.prove(summability(term), effort)


def divergent(context: Context, term: Term, effort: int) -> Theorem | None:
    known = known_series(context, "not")
    return known.get(term) or (
        None if term in known_series(context) else _by_itself(context, ~summability(term), effort)
    )


def _by_itself(context: Context, goal: Term, effort: int) -> Theorem | None:
    return budget.within(LATE_SHARE * SECONDS[effort], partial(context.prove, goal, effort))


def started_at(fact: Theorem, start: Term) -> Theorem:
    """That a sequence is summable, or that it is not, from another start."""
    is_denied = fact.conclusion.op == "not"
    body, old = (fact.conclusion.args[0] if is_denied else fact.conclusion).args
    moved, law = make("summable", body, start), Lemma("summable_from_elsewhere")
    if old is start:
        return fact
    return (
        conclude(~moved, fact, law.at(body, old, start))
        if is_denied
        else conclude(moved, fact, law.at(body, start, old))
    )


def known_series(context: Context, op: str = "summable") -> dict[Term, Theorem]:
    """The sequences that are known to be summable, or with the op "not" known not to be."""
    stated = {fact.conclusion.args[0] if op == "not" else fact.conclusion: fact for fact in context.facts(op)}
    return {normal(x.args[0](T)): started_at(fact, ONE) for x, fact in stated.items() if x.op == "summable"}


def eventually(claim: Term) -> Term:
    start = fresh("n", INT)
    return normal(bind("exists", start, bind("forall_from", T, claim, start)))


def _starts(context: Context) -> list[Term]:
    ends = (range_ends(fact.conclusion) for fact in context.facts("forall"))
    return [*{low: None for lows, highs in ends for low in lows if not highs and low not in (ZERO, ONE)}]


def starts(context: Context) -> list[Theorem]:
    """That large integers lie past the start of each given about all later ones."""
    return [Lemma("archimedes").at(low + 1) for low in (ONE, *_starts(context))]


@once
def late(context: Context, claim: Term, effort: int) -> Theorem | None:
    """The claim, at all large values of `T`."""
    goal = eventually(claim)
    if is_explicit(normal(claim)) or context.lookup(goal):
        return context.prove(goal, effort)
    direct = partial(for_all_large, context, goal, starts(context), effort)
    return budget.within(LATE_SHARE * SECONDS[effort], direct) or _by_itself(context, goal, effort)


def far_out(context: Context) -> tuple[Term, Context]:
    """A new index, past the starts of the givens. What is evident there is a good guess at what holds in the end."""
    t = context.variable("far out", INT)
    return t, context.assume(t >= 3, *(t > low for low in _starts(context)))


def no_larger(context: Context, term: Term, other: Term, effort: int) -> Theorem | None:
    """That one sequence is in the end no larger in size than another. Known signs spare the cases of `abs`."""
    t, inside = far_out(context)
    for side in (1, -1):
        if inside.quick(side * substitute(term, {T: t}) >= 0):
            other = -other if inside.quick(substitute(other, {T: t}) < 0) else other
            x = side * term
            return by_row("below_in_size", [x, other], late(context, (x >= 0) & (x <= other), effort))
    return late(context, size(term) <= size(other), effort)
