"""Signs of quadratic forms in vectors, by completing squares."""

from collections.abc import Iterator

from ...kernel import polynomial as poly
from ...kernel.axioms import inner, norm
from ...kernel.normal import normal
from ...kernel.polynomial import Polynomial
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, ORIGIN, Term, equal, total
from ..algebra.ring import Ring, common_factor
from ..engine.context import Context
from ..engine.derive import axiom, by_identity, conclude
from ..engine.linear import linear
from ..engine.scope import memoised
from ..engine.shapes import atoms, comparison, opposite, relation

MAX_MONOMIALS = 300


def is_cross_product(atom: Term) -> bool:
    return atom.op == "inner" and atom.args[0] is not atom.args[1]


@memoised()
def nonnegative_square(vector: Term) -> Theorem:
    square = inner(vector, vector)
    return by_identity(square >= 0, [opposite("le", square)], [(ONE, ONE, [0]), (ONE, vector, [])], [])


def positive_square(context: Context, vector: Term) -> Theorem | None:
    """inner(vector, vector) > 0, if the vector or its norm is known not to vanish."""
    square, size = inner(vector, vector), norm(vector)
    if nonzero := context.lookup(normal(~equal(vector, ORIGIN))):
        return conclude(square > 0, axiom("inner_definite", vector), nonzero)
    if known := context.lookup(normal(~equal(size, 0))):
        return by_identity(square > 0, [square <= 0, ~equal(size, 0)], [(ONE, ONE, [0]), (ONE, ONE, [1])], [known])
    if normal(size) in context.by_atom and (known := linear(normal(size > 0), context.by_atom[normal(size)])):
        return by_identity(square > 0, [square <= 0, size > 0], [(ONE, ONE, [0]), (ONE, ONE, [1, 1])], [known])
    return None


def _rows(p: Polynomial) -> dict[Term, dict[Term, Polynomial]] | None:
    """The symmetric matrix of `p` in the vectors of its cross products. None if it cannot be semidefinite."""
    vectors = {vector for atom in poly.atoms(p) if is_cross_product(atom) for vector in atom.args}
    rows: dict[Term, dict[Term, Polynomial]] = {}
    for monomial, coefficient in p.items():
        products = [factor for factor in monomial if factor[0].op == "inner" and factor[0].args[0] in vectors]
        if sum(count for _, count in products) > 1:
            return None
        for atom, _ in products:
            u, v = atom.args
            rest = tuple(factor for factor in monomial if factor[0] is not atom)
            for row, column in ((u, v), (v, u)):
                rows.setdefault(row, {}).setdefault(column, {})[rest] = coefficient if u is v else coefficient / 2
    return rows if all(vector in row for vector, row in rows.items()) else None


def _pivots(p: Polynomial) -> Iterator[tuple[Term, Term, Term]]:
    """Each (scale, weight, root) for which scale * p - weight * |root|**2 has one vector less."""
    rows, ring = _rows(p) or {}, Ring(poly.atoms(p))
    for vector in sorted(rows, key=lambda v: (len(rows[v][v]), max(map(len, rows[v][v])), v.order))[:3]:
        row = {other: ring.of(entry) for other, entry in rows[vector].items()}
        weight = common_factor(row.values())
        if (row[vector] / weight).is_constant():
            weight = row[vector]
        root = total(*(ring.term(entry / weight) * other for other, entry in row.items()))
        scale = row[vector] / weight
        for direction in (1,) if scale.is_constant() else (1, -1):
            yield ring.term(direction * scale), ring.term(direction * weight), root


def by_completing_squares(context: Context, goal: Term) -> Theorem | None:
    shape = comparison(goal)
    if shape is None or not any(map(is_cross_product, atoms(goal))) or len(shape[1]) > MAX_MONOMIALS:
        return None
    kind, term = shape[0], poly.as_term(shape[1])
    for scale, weight, root in _pivots(shape[1]):
        if not (scaled := context.quick(scale > 0)) or not (weighted := context.quick(weight >= 0)):
            continue
        rest = scale * term - weight * inner(root, root)
        relations = [opposite(kind, term), scale > 0]
        if known := context.quick(relation(kind, rest)):
            relations += [weight >= 0, relation(kind, rest)]
            summands = [(ONE, ONE, [0, 1]), (ONE, root, [2]), (ONE, ONE, [3])]
            return by_identity(goal, relations, summands, [scaled, weighted, known])
        if kind == "lt" and (nonzero := positive_square(context, root)):
            strict, known = context.quick(weight > 0), context.quick(rest >= 0)
            if strict and known:
                relations += [weight > 0, inner(root, root) > 0, rest >= 0]
                summands = [(ONE, ONE, [0, 1]), (ONE, ONE, [2, 3]), (ONE, ONE, [4])]
                return by_identity(goal, relations, summands, [scaled, strict, nonzero, known])
        return None
    return None
