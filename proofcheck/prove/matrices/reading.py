"""Reading normal terms that mention matrices."""

from collections.abc import Iterable, Sequence

from ...kernel.normal import components, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import MATRIX, VECTOR
from ...kernel.terms import ZERO, ZERO_MATRIX, Term, total
from ...kernel.theories.matrices import IDENTITY
from ...kernel.words import compose, image, letters, outer, product, transpose
from ..engine.derive import conclude
from ..engine.scope import memoised
from ..engine.shapes import parts, whole_subterms
from ..sums.polynomials import quotient

ARRAYS = (VECTOR, MATRIX)


@memoised(50_000)
def has_matrix(term: Term) -> bool:
    return term.sort == MATRIX or any(map(has_matrix, term.args))


def parts_of(terms: Iterable[Term], *ops: str) -> list[Term]:
    """The whole subterms, or those with these operations."""
    found = (part for term in terms for part in whole_subterms(term) if not ops or part.op in ops)
    return list(dict.fromkeys(found))


def is_letter(term: Term) -> bool:
    return term.sort == MATRIX and term.op not in ("add", "mul", "matrix_matrix", "outer", "identity", "zero_matrix")


def word_of(atom: Term) -> tuple[list[Term], Term]:
    """An array atom as letters and what they are applied to: a vector, or the identity."""
    if atom.sort == MATRIX:
        return letters(atom), IDENTITY
    found = []
    while atom.op == "matrix_vector":
        found.append(atom.args[0])
        atom = atom.args[1]
    return found, atom


def between(atom: Term) -> list[Term]:
    """The word between the two vectors of an inner product."""
    (left, _), (right, _) = map(word_of, atom.args)
    return [*map(transpose, reversed(left)), *right]


def times_array(M: Term, array: Term) -> Term:
    return image(M, array) if array.sort == VECTOR else compose(M, array)


def applied(word: Sequence[Term], array: Term) -> Term:
    return normal(times_array(product(word), array))


def weights(array: Term) -> dict[Term, Term]:
    return {base: as_term(coefficient) for base, coefficient in components(array).items()}


def scalar_of(M: Term) -> Term | None:
    """c, if the matrix is c times the identity."""
    found = weights(M)
    return found.get(IDENTITY, ZERO) if found.keys() <= {IDENTITY} else None


def as_diagonal(M: Term) -> tuple[Term, Term] | None:
    """(u, c), if the matrix is diag(u) + c*identity() and not just the latter."""
    found = weights(M)
    c = found.pop(IDENTITY, ZERO)
    if found and all(base.op == "diag" for base in found):
        return normal(total(*(weight * base.args[0] for base, weight in found.items()))), c
    return None


def consequent(rule: Theorem, *premises: Theorem) -> Theorem:
    """What an axiom concludes from these premises."""
    return conclude(parts("or", rule.conclusion)[-1], rule, *premises)


def rank_one_update(M: Term) -> tuple[Term, Term, Term] | None:
    """(N, u, v), where the matrix is N + outer(u, v) and N has no outer product."""
    products = {base: c for base, c in weights(M).items() if base.op == "outer"}
    if not products:
        return None
    first, pivot = next(iter(products.items()))
    column = [c * base.args[0] for base, c in products.items() if base.args[1] is first.args[1]]
    row = [(quotient(c, pivot), base.args[1]) for base, c in products.items() if base.args[0] is first.args[0]]
    u, v = normal(total(*column)), normal(total(*(c * base for c, base in row if c)))
    rest = normal(M - outer(u, v))
    return (rest, u, v) if rest is not ZERO_MATRIX and all(base.op != "outer" for base in components(rest)) else None
