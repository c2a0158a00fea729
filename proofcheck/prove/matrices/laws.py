"""The axioms and rows that rewrite an atom: determinants, inverses, roots and powers of compound matrices."""

from collections.abc import Sequence

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem, definition
from ...kernel.sorts import MATRIX, VECTOR
from ...kernel.terms import DIMENSION, ONE, ZERO, Term, all_of, equal, make
from ...kernel.theories.matrices import det, inverse, power, psd, symmetric
from ...kernel.words import compose, image, letters, product, transpose
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.instances import conjuncts
from ..engine.rows import Lemma
from ..engine.shapes import constant
from ..logic.ranges import series, split, throughout
from ..sums.laws import by_row
from ..vectors.coordinates import coordinate_of_formula
from .invariants import invariant
from .means import with_canonical_integrand
from .reading import as_diagonal, consequent, rank_one_update, scalar_of, weights, word_of
from .rewriting import Law, Rewriter


def _granted(context: Context, premise: Term, rule: Theorem) -> Theorem | None:
    """What an axiom says, if its premise is evident."""
    met = context.quick(premise)
    return met and consequent(rule, met)


def _own_equations(rewriter: Rewriter, atom: Term) -> None:
    """Of an inverse, a root, a power or an eigenvector. They are about words, so they give no step for the atom."""
    if atom in rewriter.met:
        return
    rewriter.met.add(atom)
    context, M = rewriter.context, atom.args[0]
    if atom.op == "matrix_inverse":
        found = _granted(context, ~equal(det(M), 0), axiom("matrix_inverse", M))
    elif atom.op == "matrix_root":
        found = _granted(context, psd(M), axiom("matrix_root", M))
    elif atom.op == "matrix_power":
        found = Lemma("power_commutes")(context, *atom.args)
    else:
        is_place = all_of(symmetric(M), atom.args[1] >= 1, atom.args[1] <= DIMENSION)
        found = _granted(context, is_place, axiom("eigenvector", *atom.args))
    for fact in conjuncts(found) if found else ():
        if fact.conclusion.op == "eq":
            rewriter.add(fact, normal(make("inner", atom, atom)) if atom.sort == VECTOR else None)
    rewriter.complete()


def _of_one_word(rewriter: Rewriter, atom: Term) -> Theorem | None:
    """By the row that is named for the two operations, such as `det_of_matrix_inverse`."""
    M, *rest = atom.args
    if len(found := weights(M)) != 1:
        return None
    [(word, c)] = found.items()
    if c is not ONE:
        return Lemma(f"{atom.op}_of_multiple")(rewriter.context, c, word, *rest)
    return Lemma(f"{atom.op}_of_{word.op}")(rewriter.context, *word.args, *rest)


def _of_update(rewriter: Rewriter, atom: Term) -> Theorem | None:
    """The determinant lemma and Sherman and Morrison's formula, where they lead to a matrix at hand."""
    match rank_one_update(atom.args[0]):
        case N, u, v if rewriter.is_eager or scalar_of(N) or not rewriter.mentioned.isdisjoint((det(N), inverse(N))):
            return Lemma(f"{atom.op}_of_update")(rewriter.context, N, u, v)
        case _, _, _:
            rewriter.has_passed_over = True
    return None


def _lower_power(rewriter: Rewriter, atom: Term) -> Theorem | None:
    M, k = atom.args
    gaps = (constant(k - other.args[1]) for other in rewriter.mentioned if other.op == atom.op and other.args[0] is M)
    if any(gap and gap > 0 for gap in (*gaps, expand(k).get(()))) and (natural := rewriter.context.quick(k >= 1)):
        return conclude(equal(atom, compose(M, power(M, k - 1))), axiom("matrix_power_step", M, k - 1), natural)
    return None


def _at_eigenvector(rewriter: Rewriter, atom: Term) -> Theorem | None:
    letter, v = atom.args
    is_known = any(word_of(rule)[1] is v for rule in rewriter.rules if rule.sort == VECTOR)
    if letter.op not in ("matrix_inverse", "matrix_root", "matrix_power") or not is_known:
        return None
    moved = rewriter.reduce(image(letter.args[0], v))
    if not weights(moved.term).keys() <= {v}:
        return None
    c = weights(moved.term).get(v, ZERO)
    return Lemma(f"{letter.op}_at_eigenvector")(rewriter.context.extend(moved.equation), *letter.args, c, v)


def _of_diagonal(rewriter: Rewriter, atom: Term) -> Theorem | None:
    """A function of a diagonal matrix goes over to its entries, where the provers for coordinates take over."""
    found = as_diagonal(atom.args[0])
    if found and atom.op in ("matrix_vector", "matrix_matrix"):
        other = atom.args[1]
        if other.sort == VECTOR:
            return axiom("diag", found[0], other)
        return Lemma("diag_product")(rewriter.context, found[0], *other.args) if other.op == "diag" else None
    said = found and by_row(rewriter.context, f"{atom.op}_of_diagonal", found, by_entries)
    return conjuncts(said)[-1] if said else None


def _det_of_diagonal(_: Rewriter, atom: Term) -> Theorem | None:
    return axiom("det_diag", *atom.args[0].args) if atom.args[0].op == "diag" else None


def by_entries(context: Context, goal: Term) -> Theorem | None:
    reduced = Rewriter(context, {"coordinate": [_entry]}).reduce(goal)
    proof = context.quick(reduced.term)
    return proof and reduced.backwards(proof)


def _constant_square(rewriter: Rewriter, atom: Term) -> Theorem | None:
    u, v = atom.args
    if u is v and u.op == "vector" and not u.args[0].args[0].loose:
        return Lemma("square_of_constant_vector")(rewriter.context, u.args[0](ONE))
    return None


def _entry(rewriter: Rewriter, atom: Term) -> Theorem | None:
    return coordinate_of_formula(rewriter.context, *atom.args) if atom.args[0].op == "vector" else None


def _transposed(rewriter: Rewriter, atom: Term) -> Theorem | None:
    [M] = atom.args
    if M.op == "expectation":
        return Lemma("symmetric_expectation")(rewriter.context, *M.args)
    return invariant(rewriter.context, M, symmetric) if M.op == "apply" else None


def _of_sum(rewriter: Rewriter, atom: Term) -> Theorem | None:
    """A sum of matrices by a shorter one at hand, or by the sum of its transposed terms."""
    if atom.sort != MATRIX:
        return None
    whole, context = series(atom), rewriter.context
    others = (other for other in rewriter.mentioned if other.op == "sum" and other.args[:2] == atom.args[:2])
    if any((gap := constant(whole.high - other.args[2])) and gap > 0 for other in others):
        return split(context, whole, normal(whole.high - 1))
    if normal(transpose(atom)).size < atom.size:
        each = throughout(context, lambda t: symmetric(whole.body(t)), whole.low, whole.high, Context.quick)
        return each and Lemma("symmetric_sum")(context.extend(each), *atom.args)
    return None


def _into_sum(rewriter: Rewriter, atom: Term) -> Theorem | None:
    """A factor goes inside a sum where the goal has another such sum, with which it can be compared term by term."""
    if not any(other.op == "sum" and other.sort != MATRIX and _is_alike(other, atom) for other in rewriter.mentioned):
        return None
    context = rewriter.context
    if atom.op == "trace":
        word = letters(atom.args[0])
        i = next((i for i, letter in enumerate(word) if letter.op == "sum"), None)
        return None if i is None else Lemma("trace_with_sum")(context, product(word[i + 1 :] + word[:i]), *word[i].args)
    left, right = atom.args
    if atom.op == "inner":
        return next((axiom("sum_inner", *u.args, v) for u, v in ((left, right), (right, left)) if u.op == "sum"), None)
    if left.op == "sum":
        return Lemma("sum_image")(context, *left.args, right)
    return Lemma("image_of_sum")(context, left, *right.args) if right.op == "sum" else None


def _is_alike(whole: Term, atom: Term) -> bool:
    inside = (part for arg in atom.args for part in (arg, *arg.args) if part.op == "sum")
    return any(part is not whole and part.args[1:] == whole.args[1:] for part in inside)


def _as_eigenvalue(_: Rewriter, atom: Term) -> Theorem:
    return definition(atom.op, *atom.args)


LAWS: dict[str, Sequence[Law]] = {
    "det": [_of_one_word, _det_of_diagonal, _of_update],
    "matrix_inverse": [_of_diagonal, _of_one_word, _of_update, _own_equations],
    "matrix_root": [_of_diagonal, _of_one_word, _own_equations],
    "matrix_power": [_of_one_word, _lower_power, _own_equations],
    "eigenvector": [_own_equations],
    "spectral_norm": [_of_one_word],
    "matrix_vector": [_at_eigenvector, _of_diagonal, _into_sum],
    "matrix_matrix": [_of_diagonal],
    "inner": [_constant_square, _into_sum],
    "trace": [_of_diagonal, _into_sum],
    "coordinate": [_entry],
    "transpose": [_transposed],
    "sum": [_of_sum],
    "expectation": [with_canonical_integrand],
    **dict.fromkeys(("lambda_min", "lambda_max"), (_as_eigenvalue,)),
}
