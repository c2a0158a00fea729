"""A goal that is linear in inner products and traces, as a sum over the eigenvectors of one symmetric matrix."""

from collections.abc import Iterator

from ...kernel import polynomial as poly
from ...kernel.axioms import inner, norm
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.terms import DIMENSION, ONE, ZERO, Term, subterms, times, total
from ...kernel.theories.matrices import IDENTITY, eigenvector, symmetric
from ...kernel.words import image
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.monomials import grouped
from ..engine.rows import Lemma
from ..engine.shapes import atoms, gap_of, whole_subterms
from ..logic.ranges import Attempt, nonnegative_sum, summation, zero_sum
from ..sums.polynomials import constant_slope, quotient
from ..vectors.coordinates import is_sum_over_coordinates
from .reading import is_letter, parts_of, word_of

MAX_FACTORED = 200  # monomials
_FUNCTIONS = ("matrix_inverse", "matrix_root", "matrix_power")


def _letters(atom: Term) -> list[Term]:
    return [letter for side in atom.args for letter in word_of(side)[0]] if atom.op in ("inner", "trace") else []


def _bases(context: Context, goal: Term) -> Iterator[Term]:
    """Symmetric matrices whose eigenvectors would say more than their forms do."""
    for atom in filter(is_sum_over_coordinates, atoms(goal)):
        yield from (part.args[0] for part in subterms(atom) if part.op == "eigenvalue" and not part.args[0].loose)
    words = [_letters(atom) for atom in atoms(goal)]
    used = dict.fromkeys(letter for word in words for letter in word)
    innermost = []
    for letter in used:
        while letter.op in _FUNCTIONS:
            inside = [part for part in whole_subterms(letter.args[0]) if is_letter(part)]
            letter = inside[-1] if len(inside) == 1 or (inside and inside[-1].op in _FUNCTIONS) else letter.args[0]
        innermost.append(letter)
    has_trace = any(atom.op == "trace" for atom in atoms(goal))
    is_plain = all(len(word) <= 1 for word in words) and all(letter.op not in _FUNCTIONS for letter in used)
    if not is_plain and (has_trace or len(set(innermost)) == 1):
        yield from (M for M in list(dict.fromkeys(innermost))[:2] if context.quick(symmetric(M)))


def _summand(atom: Term, q: Term) -> Term:
    if atom.op == "sum":
        return atom.args[0](q.args[1])
    if atom.op == "inner":
        return times(*(inner(side, q) for side in atom.args))
    return inner(q, image(atom.args[0], q)) if atom.args else inner(q, q)


def _termwise(context: Context, goal: Term, M: Term, attempt: Attempt) -> Theorem | None:
    shares = {key[0][0]: as_term(c) for key, c in _split(gap_of(goal)).items()}
    whole = summation(lambda i: total(*(c * _summand(x, eigenvector(M, i)) for x, c in shares.items())), ONE, DIMENSION)
    summed = (zero_sum if goal.op == "eq" else nonnegative_sum)(context, whole, attempt)
    if not summed:
        return None
    expansions: list[Factors] = []
    for atom, c in ((atom, c) for atom, c in shares.items() if atom.op != "sum"):
        row = Lemma("parseval" if atom.op == "inner" else "trace_in_eigenbasis")
        expansions.append([row.sure(context, M, *(atom.args or [IDENTITY])), c])
    return combine(goal, summed, *expansions)


def _split(gap: Term) -> dict[poly.Monomial, poly.Polynomial]:
    """The dimension is the trace of the identity, where nothing else is summed."""
    found = grouped(expand(gap), lambda atom: atom.op in ("inner", "trace") or is_sum_over_coordinates(atom))
    rest = grouped(found.pop((), {}), lambda atom: atom is DIMENSION)
    return found | rest


def _homogeneous(context: Context, goal: Term) -> Iterator[Term]:
    """The goal, or one in which a square stands for a bound that is given for it."""
    split = _split(gap_of(goal))
    rest = as_term(split.pop((), {}))
    if not split or any(len(key) > 1 or key[0][1] > 1 for key in split):
        return
    if rest is ZERO:
        yield goal
        return
    bases = dict.fromkeys(word_of(side)[1] for atom in atoms(goal) if atom.op == "inner" for side in atom.args)
    for u in bases if len(bases) == 1 and goal.op == "le" else ():
        for size, degree in ((normal(inner(u, u)), 1), (normal(norm(u)), 2)):
            for fact in context.by_atom.get(size, ()):
                if fact.conclusion.op != "not" and (c := constant_slope(gap_of(fact.conclusion), size)):
                    bound = normal((size - gap_of(fact.conclusion) / c) ** degree)
                    if bound is not ZERO and (share := quotient(rest, bound)):
                        yield normal(gap_of(goal) - rest + share * inner(u, u) >= 0)


def over_eigenvectors(context: Context, goal: Term, attempt: Attempt) -> Iterator[Theorem]:
    """Proofs of the goal, or of a homogeneous form of it. `attempt` proves it at one eigenvector."""
    for M in dict.fromkeys(_bases(context, goal)) if goal.op in ("le", "eq") else ():
        yield from filter(None, (_termwise(context, plain, M, attempt) for plain in _homogeneous(context, goal)))


def without_square(goal: Term) -> tuple[Term, Term] | None:
    """(rest, root), if the goal says that rest*root**2 is nonnegative, for a combination of inner products."""
    if goal.op != "le" or not 0 < len(expand(gap_of(goal))) <= MAX_FACTORED:
        return None
    _, factors = poly.factors(expand(gap_of(goal)))
    squares = [(as_term(p), n) for p, n in factors if n % 2 == 0 and parts_of([as_term(p)], "inner")]
    root = times(*(base ** (n // 2) for base, n in squares))
    rest = quotient(gap_of(goal), root * root) if squares else None
    return (rest, root) if rest else None
