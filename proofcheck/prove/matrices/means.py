"""The mean of a random matrix, through the means of its inner products with fixed matrices."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from ...kernel.axioms import dot
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import MATRIX, REAL, VECTOR
from ...kernel.terms import Term, bind
from ...kernel.words import letters, outer, product, transpose
from ..engine.context import Context
from ..engine.derive import axiom
from ..engine.instances import conjuncts
from ..engine.rows import Lemma
from ..engine.shapes import atoms
from ..logic.outcomes import W, as_function, integrated, is_random, outside
from .reading import applied, between, consequent, has_matrix, parts_of, times_array, word_of
from .rewriting import Rewriter

MAX_PARTNERS = 6


def _finite(context: Context, mean: Term) -> Theorem | None:
    return outside(context).quick(bind("integrable", W, mean.args[0](W)))


def with_canonical_integrand(rewriter: Rewriter, mean: Term) -> Theorem | None:
    body = normal(mean.args[0](W))
    if mean.sort == MATRIX or not has_matrix(body) or not (reduced := rewriter.reduce(body)).steps:
        return None
    same = reduced.equation
    if any(map(is_random, same.hypotheses)) or not (finite := _finite(rewriter.context, mean)):
        return None
    rule = axiom("mean_version", mean.args[0], as_function(reduced.term))
    both = consequent(rule, finite, integrated(same))
    return [rewriter.context.keep(fact) for fact in conjuncts(both)][-1]


def _partners(mean: Term, terms: Sequence[Term]) -> Iterator[Term]:
    """The fixed matrices with which the terms multiply this mean, or might multiply its integrand."""
    for atom in parts_of(terms, "trace"):
        word = letters(atom.args[0])
        for i in (i for i, letter in enumerate(word) if letter in (mean, transpose(mean))):
            rest = product(word[i + 1 :] + word[:i])
            yield transpose(rest) if word[i] is mean else rest
    for atom in parts_of(terms, "inner"):
        for left, right in (atom.args, atom.args[::-1]):
            word, base = word_of(right)
            for i in (i for i, letter in enumerate(word) if letter in (mean, transpose(mean))):
                u, v = applied([*map(transpose, reversed(word[:i]))], left), applied(word[i + 1 :], base)
                yield outer(u, v) if word[i] is mean else outer(v, u)
    for other in parts_of(terms, "expectation"):
        for atom in atoms(other.args[0](W)) if other.sort == REAL else ():
            if atom.op == "inner" and not any(map(is_random, word := between(atom))):
                yield product(word)
        fixed = [u for u in parts_of([normal(other.args[0](W))]) if u.sort == VECTOR and not is_random(u)]
        yield from (outer(u, v) for u, v in combinations_with_replacement(fixed[:2], 2))


def mean_facts(context: Context, means: Sequence[Term], terms: Sequence[Term]) -> Iterator[Theorem]:
    for mean in means:
        if not (finite := _finite(context, mean)):
            continue
        partners = dict.fromkeys(normal(N) for N in _partners(mean, terms) if not is_random(N))
        for N in list(partners)[:MAX_PARTNERS]:
            yield from map(context.keep, conjuncts(consequent(axiom("mean_pull_out", N, mean.args[0]), finite)))


def mean_forms(context: Context, goal: Term, orders: Sequence[Theorem]) -> Iterator[Theorem]:
    """A semidefinite form has a nonnegative mean, at each random vector in the goal's forms and at its deviation."""
    bodies = [normal(mean.args[0](W)) for mean in parts_of([goal], "expectation")]
    for image in (part for part in parts_of(bodies, "matrix_vector") if not is_random(part.args[0])):
        M, u = image.args
        for order in orders if is_random(u) else ():
            [P] = order.conclusion.args
            is_apt = any(M in letters(word) for word in components(P)) and not any(map(is_random, order.hypotheses))
            for v in (u, u - bind("expectation", W, u)) if is_apt else ():
                if sign := Lemma("psd_at")(context, P, v):
                    rule = axiom("mean_nonnegative", as_function(dot(v, times_array(P, v))))
                    yield consequent(rule, integrated(sign))
