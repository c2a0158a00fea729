"""Facts about determinants, traces, eigenvalues and norms: rows at the matrices that a goal mentions."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import MATRIX
from ...kernel.terms import ONE, Term
from ...kernel.theories.matrices import IDENTITY, trace
from ...kernel.words import letters, product
from ..engine.context import Context
from ..engine.derive import congruence
from ..engine.rows import Lemma
from ..engine.shapes import mentions
from ..logic.ranges import Attempt
from ..sums.laws import by_row
from .orders import bounds
from .reading import parts_of, rank_one_update, scalar_of
from .scene import Scene

MAX_MATRICES = 4  # that are related to each other


def _arguments(terms: Sequence[Term], op: str) -> list[Term]:
    return list(dict.fromkeys(atom.args[0] for atom in parts_of(terms, op)))[:MAX_MATRICES]


def signs(scene: Scene, formulas: Sequence[Term]) -> Iterator[Theorem | None]:
    context = scene.context
    for M in _arguments(formulas, "det"):
        yield Lemma("det_positive")(context, M) or Lemma("det_nonnegative")(context, M)
    eigenvalues = parts_of(formulas, "eigenvalue")
    for atom in eigenvalues:
        if any(other is not atom and other.args[0] is atom.args[0] for other in eigenvalues):
            yield Lemma("eigenvalue_between")(context, *atom.args)
    for equation in scene.rewrite.unsolved if parts_of(formulas, "trace", "det") else ():
        gap, zero = equation.conclusion.args
        yield congruence(trace, gap, zero, equation) if gap.sort == MATRIX else None


def _volumes(
    context: Context, M: Term, scales: Sequence[Term], goal: Term, attempt: Attempt
) -> Iterator[Theorem | None]:
    """A determinant is at most a power of the mean eigenvalue, which the goal's logarithms and powers suggest."""
    logs = [x for x in _arguments([goal], "log") if not mentions(x, "det")]
    for y in logs:
        found = (by_row(context, "log_det_by_trace", (M, s, y), attempt) for s in (*scales, ONE))
        yield next(filter(None, found), None)
    for y in (atom.args[0] for atom in parts_of([goal], "pow") if atom.args[1].op == "dimension"):
        yield by_row(context, "det_by_trace", (M, y), attempt)
    if logs and mentions(goal, "trace"):
        yield from (Lemma("log_det_below")(context, M, y) for y in logs)
    elif mentions(goal, "trace") and mentions(goal, "log"):
        yield Lemma("log_det_below")(context, M, ONE)


def _determinants(scene: Scene, stated: Term, orders: Sequence[Theorem], attempt: Attempt) -> Iterator[Theorem | None]:
    context, matrices, has_log = scene.context, _arguments([stated], "det"), mentions(stated, "log")
    prefix = "log_" if has_log else ""
    for A, B in permutations(matrices, 2):
        update = rank_one_update(scene.rewrite(B))
        if has_log and update and update[0] is scene.rewrite(A):
            yield Lemma("log_det_of_update")(context, *update)
        yield Lemma("log_det_tangent")(context, A, B) if has_log else None
        yield Lemma(f"{prefix}det_monotone")(context, A, B)
    for M in (M for M in matrices if scalar_of(M) is None):
        yield Lemma("log_det_tangent")(context, M, IDENTITY) if has_log and mentions(stated, "matrix_inverse") else None
        lows, highs = bounds(M, orders)
        scales = [*filter(None, map(scalar_of, matrices)), *lows]
        yield from _volumes(context, M, list(dict.fromkeys(scales)), stated, attempt)
        for name, numbers in (("floor", lows), ("ceiling", highs)):
            yield from (Lemma(f"{prefix}det_by_{name}")(context, M, c) for c in numbers)


def _traces_of_roots(context: Context, stated: Term) -> Iterator[Theorem | None]:
    roots = [R.args[0] for R in _arguments([stated], "trace") if R.op == "matrix_root"]
    for A, B in permutations(roots, 2) if mentions(stated, "matrix_inverse") else ():
        yield Lemma("root_trace_tangent")(context, A, B)
    for A, B in combinations(roots, 2):
        yield Lemma("root_trace_subadditive")(context, A, B) if normal(A + B) in roots else None


def _sizes(context: Context, formulas: Sequence[Term]) -> Iterator[Theorem | None]:
    spectral, euclidean = _arguments(formulas, "spectral_norm"), _arguments(formulas, "frobenius")
    for op, matrices in (("spectral_norm", spectral), ("frobenius", euclidean)):
        for A, B in combinations(matrices, 2):
            for other in (B, -B):
                if {normal(A + other), normal(-A - other)} & {*matrices}:
                    pairs = (A, other), (A + other, -A), (A + other, -other)
                    yield from (Lemma(f"{op}_triangle")(context, *pair) for pair in pairs)
    inverted = [M.args[0] for M in spectral if M.op == "matrix_inverse"]
    yield from (Lemma("inverse_nearby")(context, A, normal(M - A)) for A, M in permutations(inverted, 2))
    for M in spectral:
        word = letters(M) if len(components(M)) == 1 else []
        for i in range(1, len(word)):
            yield Lemma("spectral_norm_product")(context, product(word[:i]), product(word[i:]))
        yield Lemma("spectral_norm_power")(context, *M.args) if M.op == "matrix_power" else None
        yield Lemma("spectral_below_frobenius")(context, M) if M in euclidean else None
    for A, B in combinations(euclidean, 2) if mentions(formulas[0], "trace") else ():
        yield from (Lemma("frobenius_inner")(context, A, other) for other in (B, -B))


def inequalities(
    scene: Scene, formulas: Sequence[Term], orders: Sequence[Theorem], attempt: Attempt
) -> Iterator[Theorem | None]:
    """The goal's matrices are taken as it states them, before any law has taken them apart."""
    stated = scene.rewrite.plainly(scene.goal)
    yield from _determinants(scene, stated, orders, attempt)
    yield from _traces_of_roots(scene.context, stated)
    yield from _sizes(scene.context, formulas)
