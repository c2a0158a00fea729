"""The cheap prover behind side conditions: index ranges, signs and nonzero denominators."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import Monomial, Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem, deduce
from ...kernel.terms import FALSE, ONE, Term, times
from . import budget
from .context import Context
from .derive import by_identity, conclude, trichotomy, under
from .instances import instances
from .linear import linear
from .monomials import total_degree
from .scope import memoised
from .shapes import atoms, comparison, gap_of, is_index_comparison, opposite, relation
from .splitting import both_ways, each_case, each_part

INDEX_RADIUS = 6  # how many facts away from a comparison of integers the search looks
MAX_FACTS = 60
MAX_FACTORED = 80  # monomials


class Sign(NamedTuple):
    """That direction * term is positive (kind "lt"), nonnegative ("le") or nonzero ("ne")."""

    direction: int
    kind: str
    theorem: Theorem


@memoised(20_000)
def _sign_questions(term: Term) -> list[tuple[int, Term, Term]]:
    return [(direction, normal(direction * term >= 0), normal(direction * term > 0)) for direction in (1, -1)]


def _stated(context: Context, goal: Term) -> Theorem | None:
    """The goal as it is given, directly or for all indices."""
    return context.lookup(goal) or next((fact for fact in instances(context, goal) if fact.conclusion is goal), None)


def sign(context: Context, term: Term) -> Sign | None:
    """The most that is evident about the sign of a number."""
    budget.charge(8)
    for direction, nonnegative, positive in _sign_questions(term):
        if strong := context.lookup(positive):
            return Sign(direction, "lt", strong)
        if weak := context.quick(nonnegative):
            strong = context.quick(positive)
            return Sign(direction, "lt", strong) if strong else Sign(direction, "le", weak)
    nonzero = _stated(context, normal(relation("ne", term)))
    return Sign(1, "ne", nonzero) if nonzero else None


def _written_out(base: Term, count: int) -> Term:
    """A power that the normal form multiplies out. A large power of a sum it would keep as one atom."""
    return base**count if count <= 2 or len(expand(base)) == 1 else times(*[base] * count)


def product_sign(context: Context, factors: Sequence[tuple[Term, int]], strict: bool = True) -> Theorem | None:
    """A comparison of a product of powers with zero, from the signs of the bases; a strict one if asked and able."""
    budget.charge(50)
    direction, roots, positive = 1, [], True
    relations: list[Term] = []
    positions: list[int] = []
    premises = []
    for base, count in sorted(factors, key=lambda factor: factor[1] % 2 == 0):
        known = sign(context, base) if count % 2 or strict else None
        if count % 2 == 0 and (known is None or known.kind == "le"):
            roots.append(_written_out(base, count // 2))
            positive = False
        elif known is None or (known.kind == "ne" and count % 2):
            return None
        else:
            relations.append(relation(known.kind, known.direction * base))
            positions += [len(relations)] * (count // 2 if known.kind == "ne" else count)
            premises.append(known.theorem)
            direction *= known.direction**count
            positive &= known.kind != "le"
    kind, signed = "lt" if positive else "le", direction * times(*starmap(_written_out, factors))
    summands = [(ONE, ONE, [0]), (ONE, times(*roots), positions)]
    goal = normal(relation(kind, signed))
    return context.lookup(goal) or context.keep(
        by_identity(goal, [opposite(kind, signed), *relations], summands, premises)
    )


def _is_atom(monomial: Monomial) -> bool:
    return len(monomial) == 1 and monomial[0][1] == 1


def _monomial_sign(context: Context, monomial: Monomial, strict: bool) -> Theorem | None:
    if _is_atom(monomial):
        known = sign(context, monomial[0][0])
        return known.theorem if known else None
    return context.lookup(normal(monomial_term(monomial) > 0)) or product_sign(context, monomial, strict)


def facts_about(context: Context, atom: Term) -> list[Theorem]:
    """What is given about an atom, directly or for all indices, and what its operation implies."""
    context.search.consulted.add(atom)
    triggered = [theorem for theorem in instances(context, atom) if atom in atoms(theorem.conclusion)]
    return [*context.by_atom.get(atom, ()), *triggered, *context.search.atom_facts(context, atom)]


def _supports(fact: Theorem, monomial: Monomial, positive: bool) -> bool:
    """Whether the fact bounds the monomial from below (if `positive`) or from above."""
    kind, p = comparison(fact.conclusion) or ("ne", {})
    return monomial in p and kind != "ne" and (kind == "eq" or (p[monomial] > 0) == positive)


def _bounds_on(context: Context, monomial: Monomial, positive: bool, strict: bool) -> list[Theorem]:
    budget.charge(10)
    near = dict.fromkeys(facts_about(context, monomial[0][0]))
    signs = [] if _is_atom(monomial) else [_monomial_sign(context, monomial, strict)]
    return [fact for fact in (*near, *signs) if fact and _supports(fact, monomial, positive)]


def _needed_next(fact: Theorem, monomial: Monomial, positive: bool) -> list[tuple[Monomial, bool]]:
    """The bounds that are wanted on the other monomials of a fact, once it serves to bound this one."""
    kind, p = comparison(fact.conclusion) or ("le", {})
    is_flipped = kind == "eq" and (p[monomial] > 0) != positive
    return [(other, (c < 0) != is_flipped) for other, c in p.items() if other and other != monomial]


def _growing_facts(context: Context, goal: Term, p: Polynomial) -> Iterator[list[Theorem]]:
    """Ever more facts, each of which bounds a monomial of the goal, or of an earlier fact, on the side that helps."""
    search, indices_only = context.search, is_index_comparison(goal)
    facts: dict[Theorem, None] = {}
    needs = [(monomial, coefficient > 0) for monomial, coefficient in p.items() if monomial]
    seen = set(needs)
    for ring in range(INDEX_RADIUS if indices_only else 1 + search.reach):
        following = []
        for need in needs:
            with search.with_reach(max(search.reach - 1, 0) if ring else search.reach):
                bounds = _bounds_on(context, *need, strict=goal.op == "lt")
            for fact in bounds:
                if fact not in facts and not (indices_only and ring and not is_index_comparison(fact.conclusion)):
                    facts[fact] = None
                    following += _needed_next(fact, *need)
        if ring == 0 and not all(any(_supports(fact, *need) for fact in facts) for need in needs):
            return
        yield list(facts)
        needs = [need for need in dict.fromkeys(following) if need not in seen]
        seen.update(needs)
        if not needs or len(facts) > MAX_FACTS:
            return


def _by_monomials(context: Context, goal: Term, p: Polynomial) -> Theorem | None:
    if len(p) == 1 and monomial_term(next(iter(p))) in atoms(goal):
        return None  # the sign of this atom is the question
    if p.get((), 0) < 0:
        return None
    for strict in (False, True) if goal.op == "lt" and () not in p else (False,):
        signs = []
        for monomial in sorted(filter(None, p), key=lambda monomial: p[monomial] > 0):
            known = _monomial_sign(context, monomial, strict)
            if not known or not _agrees(known, monomial, p[monomial]):
                return None
            signs.append(known)
        if found := linear(goal, signs):
            return found
    return None


def _agrees(known: Theorem, monomial: Monomial, coefficient: fmpq) -> bool:
    """Whether a theorem on the monomial's sign makes its term nonnegative."""
    kind, p = comparison(known.conclusion) or ("le", {})
    return kind != "ne" and p.get(monomial, 0) * coefficient >= 0


@memoised(20_000)
def _factors(term: Term) -> list[tuple[Term, int]]:
    return [(as_term(factor), count) for factor, count in poly.factors(expand(term))[1]]


def _by_factors(context: Context, goal: Term, p: Polynomial) -> Theorem | None:
    if not 1 < len(p) <= MAX_FACTORED or all(total_degree(monomial) < 2 for monomial in p):
        return None
    budget.charge(20 * len(p))
    factors = _factors(gap_of(goal))
    if len(factors) == 1 and factors[0][1] == 1:
        return None
    known = product_sign(context, factors, strict=goal.op == "lt")
    return linear(goal, [known]) if known else None


def _by_one_choice(context: Context, goal: Term) -> Theorem | None:
    """Distinguish the cases of one disjunction about the goal's atom, such as the branches of an `if`."""
    [atom] = atoms(goal)
    for fact in (*context.facts("or"), *facts_about(context, atom)):
        cases = fact.conclusion.args
        if fact.conclusion.op == "or" and len(cases) <= 3 and all(atom in atoms(case) for case in cases):
            with context.search.with_reach(context.search.reach - 1):
                if proof := each_case(goal, cases, lambda case: context.assume(case).quick(goal), fact):
                    return proof
    return None


def _givens_around(context: Context, goal: Term) -> list[Theorem]:
    """The given comparisons that mention an atom of the goal; at full reach, also those linked by compound atoms."""
    facts: dict[Theorem, None] = {}
    seen = list(atoms(goal))
    for atom in seen:
        for fact in context.by_atom.get(atom, ()):
            if fact not in facts and context.search.has_full_reach and len(facts) < MAX_FACTS:
                seen += [other for other in atoms(fact.conclusion) if other.args and other not in seen]
            facts[fact] = None
    context.search.consulted.update(seen)
    return list(facts)


def is_sum_of_squares(goal: Term) -> bool:
    """Whether it needs no facts at all, as is common under a root."""
    return goal.op == "le" and all(c > 0 and not any(n % 2 for _, n in m) for m, c in expand(goal.args[1]).items())


def _inequality(context: Context, goal: Term, kind: str, p: Polynomial) -> Theorem | None:
    if is_sum_of_squares(goal) and (found := _by_monomials(context, goal, p)):
        return found
    direct = _givens_around(context, goal)
    if found := (direct and linear(goal, direct)) or _stated(context, goal) or _by_monomials(context, goal, p):
        return found
    term = as_term(p)
    nonzero = _stated(context, normal(relation("ne", term))) if kind == "lt" else None
    if nonzero and (weak := context.quick(term >= 0)):
        return conclude(goal, trichotomy(term), nonzero, weak)
    for facts in _growing_facts(context, goal, p):
        if found := linear(goal, facts):
            return found
    if found := _by_factors(context, goal, p):
        return found
    return _by_one_choice(context, goal) if len(atoms(goal)) == 1 and context.search.reach else None


def _nonzero(context: Context, goal: Term, p: Polynomial) -> Theorem | None:
    term = as_term(p)
    if stated := _stated(context, goal):
        return stated
    if strict := context.quick(term > 0) or context.quick(term < 0):
        return linear(goal, [strict])
    factors = _factors(term) if len(p) <= MAX_FACTORED else []
    if [base for base, _ in factors] in ([], [term]):
        return None
    if not all(context.quick(relation("ne", base)) for base, _ in factors):
        return None
    if not (squared := product_sign(context, [(base, 2 * count) for base, count in factors])):
        return None
    summands = [(ONE, ONE, [0]), (-term, ONE, [1])]
    return by_identity(goal, [relation("lt", term * term), relation("eq", term)], summands, [squared])


def _disjunction(context: Context, goal: Term) -> Theorem | None:
    for part in goal.args:
        if found := context.quick(part):
            return deduce(goal, [found])
    *others, last = goal.args
    excluded = [negate(part) for part in others]
    found = context.assume(*excluded).quick(last)
    return conclude(goal, under(found, *excluded)) if found else None


def evident(context: Context, goal: Term) -> Theorem | None:
    """One attempt at a normal formula. `Context.quick` calls this, and remembers the answer."""
    budget.check(90 + min(goal.size, 300))
    if goal.op == "and":
        return each_part(goal, context.quick)
    if goal.op == "or":
        return _disjunction(context, goal)
    if goal is FALSE:
        return linear(goal, context.facts("le", "lt", "eq"))
    match comparison(goal):
        case "eq", p:
            return _stated(context, goal) or both_ways(as_term(p), context.quick)
        case "ne", p:
            return _nonzero(context, goal, p) or context.search.side_condition(context, goal)
        case kind, p:
            return _inequality(context, goal, kind, p) or context.search.side_condition(context, goal)
    return _stated(context, goal) or context.search.side_condition(context, goal)
