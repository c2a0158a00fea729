"""A matrix stretches a vector, or another matrix, by at most its spectral norm."""

from collections.abc import Iterator, Sequence

from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, make
from ...kernel.words import image, transpose
from ..engine.rows import Lemma
from ..engine.shapes import atoms
from .forms import SIZES, Forms
from .orders import bounds
from .reading import has_matrix, parts_of, times_array

MAX_FACTORS = 3  # in one product
MAX_MATRICES = 5

# For a factor on the left, and for one on the right.
_ROWS = {
    "norm": ["stretch"],
    "frobenius": ["frobenius_left", "frobenius_right"],
    "spectral_norm": ["spectral_norm_product", "spectral_norm_product"],
}

Use = tuple[str, Term, Term]  # a row and its values


def _factors(forms: Forms) -> dict[Term, list[Theorem]]:
    """The matrices of whose spectral norm something is known, each with the facts that are yet to be told."""
    context, found = forms.context, dict[Term, list[Theorem]]()
    for atom in parts_of(forms.formulas, "spectral_norm"):
        [M] = atom.args
        found[M] = []
        found.setdefault(forms.rewrite(transpose(M)), [Lemma("spectral_norm_of_transpose").at(M)])
    stated = [fact for fact in forms.scene.givens if fact.conclusion.op in ("psd", "pd")]
    for inverse in parts_of(forms.formulas[:1], "matrix_inverse"):
        floors = (Lemma("inverse_by_floor")(context, *inverse.args, c) for c in bounds(inverse.args[0], stated)[0])
        if facts := [*filter(None, floors)]:
            found[inverse] = facts
    return dict([*found.items()][:MAX_MATRICES])


def _products(forms: Forms, size: Term, factors: Sequence[Term], count: int) -> Iterator[tuple[Term, list[Use]]]:
    """The size of each product of the array with so many factors, and the rows that bound it."""
    [x] = size.args
    for M in factors if count else ():
        for row, values in zip(_ROWS[size.op], ((M, x), (x, M)), strict=False):
            moved = normal(times_array(*values))
            grown = forms.rewrite(make(size.op, moved))
            for atom in (atom for atom in atoms(grown) if atom.op == size.op):
                yield atom, [(row, *values)]
                yield from ((y, [(row, *values), *uses]) for y, uses in _products(forms, atom, factors, count - 1))


def _towards_goal(forms: Forms, factors: Sequence[Term]) -> Iterator[Use]:
    """For each size in the goal, the first way to make its array from that of another."""
    wanted = {size for size in parts_of(forms.formulas[:1], *SIZES) if has_matrix(size)}
    for count in range(1, MAX_FACTORS):
        for size in parts_of(forms.formulas, *SIZES) if wanted else ():
            for found, uses in _products(forms, size, factors, count):
                if found in wanted and found is not size and len(uses) == count:
                    yield from uses
                    if found.args[0] not in factors:
                        wanted.remove(found)


def _at_vectors(forms: Forms, factors: Sequence[Term]) -> Iterator[Use]:
    arrays = [*forms.arrays(), *(size.args[0] for size in forms.sizes)]
    for M in factors:
        for u in (u for u in arrays if u.sort == VECTOR):
            moved = [base for base in components(forms.rewrite(image(M, u))) if has_matrix(base)]
            if moved and all(base in arrays for base in moved):
                yield "stretch", M, u


def stretches(forms: Forms, is_aimed: bool = False) -> list[Theorem]:
    """If aimed, only those that lead from one size to another. Otherwise those at all the goal's vectors."""
    if not forms.is_nonlinear:
        return []
    factors = _factors(forms)
    uses = dict.fromkeys((_towards_goal if is_aimed else _at_vectors)(forms, [*factors]))
    told = (fact for M, facts in factors.items() if any(M in use for use in uses) for fact in facts)
    return forms.scene.canonical([*(Lemma(row)(forms.context, *values) for row, *values in uses), *told])
