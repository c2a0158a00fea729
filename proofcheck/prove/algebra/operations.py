"""What inverses, roots, abs, min, max, floor and if-then-else mean, as facts about their atoms."""

from collections.abc import Iterator, Sequence

from ...kernel.normal import negate
from ...kernel.rules import Theorem, assume
from ...kernel.terms import ONE, Term, all_of, equal
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, by_cases, by_identity, certainly, conclude, under
from ..engine.instances import conjuncts
from ..engine.rows import Lemma
from ..engine.scope import memoised
from ..engine.shapes import relation, root_degree
from ..engine.signs import sign


def inverse_cancels(x: Term, nonzero: Theorem) -> Theorem:
    """x * (1/x) == 1, from a comparison that keeps x from zero."""
    return conclude(equal(x * (1 / x), 1), axiom("inverse", x), combine(~equal(x, 0), nonzero))


def unit(context: Context, x: Term) -> Theorem:
    """x * (1/x) == 1, where x is evidently not zero."""
    return inverse_cancels(x, certainly(context.quick(~equal(x, 0))))


@memoised()
def _inverse(x: Term, direction: int, known: Theorem, signed: bool) -> tuple[Theorem, ...]:
    cancels = inverse_cancels(x, known)
    if not signed:
        return cancels, known
    return cancels, conclude(direction / x > 0, Lemma("inverse_positive").at(direction * x), known), known


def inverse_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    [x] = atom.args
    if (known := sign(context, x)) and known.kind == "lt":
        yield from _inverse(x, known.direction, known.theorem, True)
    elif nonzero := context.quick(~equal(x, 0)):
        yield from _inverse(x, 1, nonzero, False)


def doubtful_inverses(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """A denominator that is not evidently nonzero is zero, or else cancels. Such cases are too slow for `quick`."""
    for atom in present:
        if atom.op == "inv" and not context.quick(~equal(atom.args[0], 0)):
            yield axiom("inverse", atom.args[0])


@memoised()
def _root(atom: Term, degree: int, known: Theorem, positive: bool) -> tuple[Theorem, ...]:
    x = atom.args[0]
    meaning = axiom("root", x, degree), combine(x >= 0, known)
    power, nonnegative = conclude(equal(atom**degree, x), *meaning), conclude(atom >= 0, *meaning)
    if not positive:
        return power, nonnegative
    relations = [relation("le", -atom), relation("le", atom), relation("lt", x), relation("eq", atom**degree - x)]
    summands = [(ONE, ONE, [0, *[1] * (degree - 1)]), (ONE, ONE, [2]), (ONE, ONE, [3])]
    return power, by_identity(atom > 0, relations, summands, [power, nonnegative, known])


def root_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    degree = root_degree(atom)
    if degree and (known := sign(context, atom.args[0])) and known.direction == 1 and known.kind != "ne":
        yield from _root(atom, degree, known.theorem, known.kind == "lt")


@memoised()
def _pieces(atom: Term) -> tuple[list[Theorem], Theorem, list[tuple[Term, Term]]]:
    """Bounds on a piecewise atom, a theorem that gives its values, and each (case, equation)."""
    match atom.op, atom.args:
        case "if", (test, yes, no):
            return [], axiom("if", test, yes, no), [(test, equal(atom, yes)), (negate(test), equal(atom, no))]
        case "abs", (x,):
            meaning, gap, y = Lemma("abs_cases").at(x), x, -x
        case _, (x, y):
            meaning, gap = Lemma(f"{atom.op}_cases").at(x, y), x - y if atom.op == "max" else y - x
    bounds = [conclude(atom <= side if atom.op == "min" else atom >= side, meaning) for side in (x, y)]
    if atom.op == "abs":
        bounds.append(combine(atom >= 0, *bounds))
    return bounds, meaning, [(gap >= 0, equal(atom, x)), (gap < 0, equal(atom, y))]


@memoised()
def _either_piece(atom: Term) -> Theorem:
    _, meaning, (first, second) = _pieces(atom)
    return conclude(all_of(*first) | all_of(*second), meaning)


@memoised()
def _positive_minimum(atom: Term, *positive: Theorem) -> Theorem:
    _, meaning, pieces = _pieces(atom)
    values = ((case, conclude(equation, meaning, assume(case))) for case, equation in pieces)
    return by_cases(atom > 0, [(case, combine(atom > 0, value, *positive)) for case, value in values])


def piecewise_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    bounds, meaning, pieces = _pieces(atom)
    for case, equation in pieces:
        if known := context.quick(case):
            yield conclude(equation, meaning, known)
            return
    (first_case, first_value), (_, second_value) = pieces
    if atom.op != "if" and (known := context.quick(first_case.args[1] <= 0)):  # both pieces agree where they meet
        tied = assume(first_case)
        at_tie = combine(second_value, known, tied, conclude(first_value, meaning, tied))
        yield conclude(second_value, under(at_tie, first_case), meaning)
        return
    yield from bounds
    if atom.op == "min" and (left := context.quick(atom.args[0] > 0)) and (right := context.quick(atom.args[1] > 0)):
        yield _positive_minimum(atom, left, right)
    yield _either_piece(atom)


def floor_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    [x] = atom.args
    bounds = conjuncts(axiom("floor", x))
    yield from bounds
    for level in (1, 0):
        if known := context.quick(x >= level):
            # Linear arithmetic gives floor(x) > level - 1, which the normal form has rounded up.
            relations = [relation("le", level - 1 - atom), relation("lt", atom + 1 - x), relation("le", x - level)]
            summands = [(ONE, ONE, [position]) for position in range(3)]
            yield by_identity(atom >= level, relations, summands, [*bounds, known])
            return
