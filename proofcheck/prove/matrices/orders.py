"""The matrices that are known to be positive semidefinite around a goal."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations

from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.terms import DIMENSION, ONE, ZERO, Term
from ...kernel.theories.matrices import IDENTITY, pd, psd
from ...kernel.words import letters
from ..engine.context import Context
from ..engine.rows import Lemma
from ..sums.laws import by_row
from .invariants import at_index, invariant, spans
from .laws import by_entries
from .reading import as_diagonal, is_letter, parts_of, scalar_of, weights
from .scene import Scene

MAX_ORDERS = 16
_MONOTONE = ("matrix_inverse", "matrix_root")


def by_structure(context: Context, goal: Term) -> Theorem | None:
    """That a letter, or a diagonal matrix, is `psd` or `pd`, by the row that is named for its operation."""
    [M] = goal.args
    if found := as_diagonal(M):
        return by_row(context, f"{goal.op}_diagonal", found, by_entries)
    if M.op == "apply":
        return invariant(context, M, psd if goal.op == "psd" else pd)
    return by_row(context, f"{goal.op}_{M.op}", M.args, Context.quick)


def _is_above(low: Term, M: Term) -> Term:
    return psd(M - low)


def _own(context: Context, atom: Term) -> Iterator[Theorem | None]:
    if atom.op == "eigenvalue" and atom.args[1] in (ONE, DIMENSION):
        yield Lemma("below_largest" if atom.args[1] is ONE else "above_least")(context, atom.args[0])
    elif atom.op == "spectral_norm":
        for name in ("below", "above", "gram_below", "cogram_below"):
            yield Lemma(f"{name}_spectral_norm")(context, *atom.args)
    elif is_letter(atom) and atom.op not in ("variable", "transpose"):
        for kind in (pd, psd):
            if found := context.lookup(goal := normal(kind(atom))) or by_structure(context, goal):
                yield found
                break
        for first, _ in spans(context, atom) if atom.op == "apply" else ():
            yield invariant(context, atom, partial(_is_above, at_index(atom, first)))


def bounds(M: Term, orders: Sequence[Theorem]) -> tuple[list[Term], list[Term]]:
    """Guesses at numbers that, as multiples of the identity, lie below the matrix, and at some that lie above."""
    lows, highs = [weights(M).get(IDENTITY, ZERO)], list[Term]()
    for order in orders:
        P = order.conclusion.args[0]
        if (components(P).keys() - {IDENTITY}).isdisjoint(components(M)):
            continue
        for side, found in ((-1, lows), (1, highs)):
            rest = normal(M + side * P)
            is_simpler = components(rest).keys() - {IDENTITY} < components(M).keys() - {IDENTITY}
            if is_simpler and (side < 0 or scalar_of(rest)):
                found.append(weights(rest).get(IDENTITY, ZERO))
    return [c for c in dict.fromkeys(lows) if c is not ZERO], list(dict.fromkeys(highs))


def _monotone(context: Context, present: Sequence[Term], orders: Sequence[Theorem]) -> Iterator[Theorem | None]:
    """Inverses reverse the order, and roots keep it."""
    for op in _MONOTONE:
        arguments = [atom.args[0] for atom in present if atom.op == op]
        for low, high in permutations(arguments[:3], 2):
            yield Lemma(f"{op}_order")(context, low, high)
        for M in arguments[:3]:
            for name, numbers in zip(("floor", "ceiling"), bounds(M, orders), strict=True):
                yield from (Lemma(f"{op}_by_{name}")(context, M, c) for c in numbers)


def _products(scene: Scene, orders: Sequence[Theorem]) -> Iterator[Theorem | None]:
    """Of semidefinite matrices that are given to commute."""
    rules = scene.rewrite.rules.values()
    if any(rule.atom.op == "matrix_matrix" and letters(rule.atom) == letters(rule.value)[::-1] for rule in rules):
        for P, Q in combinations([order.conclusion.args[0] for order in orders[:4]], 2):
            yield Lemma("commuting_product")(scene.context, P, Q)


def orders(scene: Scene, is_thorough: bool) -> list[Theorem]:
    """Theorems `psd(P)` or `pd(P)` in the scene's canonical form."""
    found = {fact.conclusion: fact for fact in scene.givens if fact.conclusion.op in ("psd", "pd")}
    context = scene.context

    def note(facts: Iterator[Theorem | None]) -> None:
        for fact in map(scene.rewrite.theorem, filter(None, facts)):
            if fact.conclusion.op in ("psd", "pd") and len(found) < MAX_ORDERS:
                found.setdefault(fact.conclusion, context.keep(fact))

    own = parts_of([scene.reduced.term])
    around = parts_of([scene.reduced.term, *(fact.conclusion for fact in scene.givens)])
    for atom in around:
        if atom in own or atom.op in ("eigenvalue", "spectral_norm") or (is_thorough and atom.op != "apply"):
            note(_own(context, atom))
    note(context.quick(pd(x.args[0])) or context.quick(psd(x.args[0])) for x in own if x.op == "eigenvalue")
    if is_thorough:
        if any(x.op != "trace" or not is_letter(x.args[0]) for x in parts_of(own, "trace", "inner", "eigenvalue")):
            note(Lemma("below_trace")(context, *x.args) for x in own if x.op == "trace" and is_letter(x.args[0]))
        volumes = [x.args[0] for x in parts_of([scene.goal], "det")][:2] if parts_of(own, "inner") else []
        note(Lemma("below_det_ratio")(context, *pair) for pair in permutations(volumes, 2) if not parts_of(own, "log"))
        note(_products(scene, list(found.values())))
        note(_monotone(context, around, list(found.values())))
    return list(found.values())
