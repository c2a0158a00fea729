"""The laws of general norms and of their weights, at the terms of a step: the kernel knows only the Euclidean norm."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations, product

from ..kernel.normal import normal
from ..kernel.sorts import VECTOR
from ..kernel.terms import ORIGIN, Term, bind, equal, fresh, make, times, total
from . import matrices
from .matrices import IDENTITY, TIMES, factors
from .parts import Parts, application, head
from .terms import ANY, DUAL, NORM, PLAIN, SPECTRAL

_CONJUGATE = {frozenset(pair) for pair in ((PLAIN, DUAL), (ANY, DUAL))}


def _operand(norm: Term) -> Term:
    return (application(norm) or (norm, [*norm.args]))[1][-1]


def _same_norm(norm: Term, vector: Term) -> Term:
    return make("norm", vector) if norm.op == "norm" else norm.args[0](vector)


def _bound(norm: Term, vector: Term) -> Term:
    """By the triangle inequality and homogeneity, one level down."""
    match vector.op, vector.args:
        case "add", parts:
            return total(*(_scaled(norm, part) for part in parts))
        case "sum", (body, *ends):
            return bind("sum", index := fresh(*body.value), _scaled(norm, body(index)), *ends)
        case "mul" | "div" | "neg", _:
            return _scaled(norm, vector, is_opened=True)
    return _same_norm(norm, vector)


def _scaled(norm: Term, vector: Term, *, is_opened: bool = False) -> Term:
    if vector.op not in ("mul", "div", "neg"):
        return _bound(norm, vector) if is_opened else _same_norm(norm, vector)
    [inside] = [part for part in vector.args if part.sort == VECTOR]
    sizes = [make("abs", part) for part in vector.args if part is not inside]
    rest = _scaled(norm, inside, is_opened=is_opened)
    return rest / sizes[0] if vector.op == "div" else times(*sizes, rest)


def _of_norms(norms: list[Term]) -> Iterator[Term]:
    for norm in norms:
        vector = _operand(norm)
        yield norm >= 0
        if (scaled := _scaled(norm, vector)) is not norm:
            yield equal(norm, scaled)
        if (bound := _bound(norm, vector)) not in (norm, scaled):
            yield norm <= bound
    for first, second in combinations(norms, 2):
        if first.args[0] is second.args[0] and normal(_operand(first) + _operand(second)) is ORIGIN:
            yield equal(first, second)
    for whole, first, second in permutations(norms, 3) if len(norms) < 8 else ():
        u, v, w = map(_operand, (whole, first, second))
        is_one_norm = whole.args[0] is first.args[0] is second.args[0] and first.order < second.order
        if is_one_norm and any(normal(u + a * v + b * w) is ORIGIN for a in (1, -1) for b in (1, -1)):
            yield whole <= first + second


def _between_norms(norms: list[Term], step: Parts) -> Iterator[Term]:
    """Hölder's inequality, and the order of two norms. The 1-norm of a matrix may be induced, or by entries."""
    euclidean = [part for part in step.written if part.op == "norm"]
    for first, second in combinations(norms, 2):
        if frozenset((head(first), head(second))) in _CONJUGATE:
            inner = make("inner", _operand(first), _operand(second))
            yield from (inner <= first * second, -inner <= first * second)
    for norm in norms:
        length = make("norm", _operand(norm))
        if head(norm) == SPECTRAL and normal(length) in map(normal, euclidean):
            yield norm <= length


def _of_products(norms: list[Term], step: Parts) -> Iterator[Term]:
    operators = [x for x in norms if head(x) in (PLAIN, SPECTRAL)] + [x for x in step.written if x.op == "norm"]
    if all(x.free.isdisjoint((TIMES, IDENTITY)) for x in operators):
        return
    multiplied = cache(lambda left, right: normal(matrices.times(_operand(left), _operand(right))))
    for whole, left, right in product(operators, repeat=3):
        is_alike = whole.op in (left.op, right.op) and (whole.op == "norm" or left.op == right.op)
        is_alike &= head(whole) != PLAIN or PLAIN in (head(left), head(right))  # it may be the Frobenius norm
        if is_alike and whole not in (left, right) and multiplied(left, right) is normal(_operand(whole)):
            yield whole <= left * right


def _symmetry(step: Parts, weights: frozenset[str]) -> Iterator[Term]:
    """A matrix that weighs a norm is symmetric."""
    products = [pair for cell in step.cells if (pair := factors(cell)) and head(pair[0]) in weights]
    for (matrix, u), (same, v) in combinations(products, 2):
        if matrix is same:
            yield equal(make("inner", u, TIMES(matrix, v)), make("inner", v, TIMES(matrix, u)))


def laws(step: Parts, weights: frozenset[str]) -> list[Term]:
    written = (x for x in step.written if x.op == "apply" and head(x).startswith(NORM))
    norms = [*{normal(x): x for x in written if _operand(x).sort == VECTOR}.values()]
    return [*_of_norms(norms), *_between_norms(norms, step), *_of_products(norms, step), *_symmetry(step, weights)]
