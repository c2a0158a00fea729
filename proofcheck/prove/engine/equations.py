"""Known equations as definitions, and what follows from putting equals for equals inside atoms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...kernel.normal import components, expand, negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, REAL, VECTOR, fits
from ...kernel.terms import FALSE, ORIGIN, Term, abstract, equal, make, substitute
from . import budget
from .derive import TRIVIAL, axiom, by_contradiction, conclude, congruence, replace
from .instances import slots
from .scope import fresh, memoised
from .shapes import whole_subterms


class Definition(NamedTuple):
    atom: Term
    value: Term
    theorem: Theorem


def _lateness(atom: Term) -> int:
    """x[t + 1] is defined from x[t], and not the other way round."""
    return max((int(expand(index).get((), 0)) for _, index in slots(atom) if index.sort == INT), default=0)


@memoised()
def solutions(equation: Term) -> list[tuple[Term, Term]]:
    """Each (atom, value) that a normal equation can be solved for without dividing, the most natural first."""
    side = equation.args[0]
    if side.sort not in (INT, REAL, VECTOR):
        return [(equation.args[0], equation.args[1])]
    found = []
    for monomial, coefficient in expand(side).items():
        if len(monomial) == 1 and monomial[0][1] == 1:
            atom = monomial[0][0]
            value = normal(atom - side / coefficient)
            if atom not in whole_subterms(value) and fits(value.sort, atom.sort) and atom.free:
                found.append((atom, value))
    ranks = {"expectation": 0, "conditional": 0, "variable": 1, "apply": 1}
    return sorted(found, key=lambda pair: (ranks.get(pair[0].op, 2), -_lateness(pair[0]), pair[0].order))


def definitions(equations: Iterable[Theorem]) -> list[Definition]:
    """The equations solved for distinct atoms. No value mentions an atom that is defined before it."""
    found: list[Definition] = []
    for theorem in equations:
        theorem = unfold_theorem(theorem, found)
        if theorem.conclusion.op == "eq" and (options := solutions(theorem.conclusion)):
            found.append(Definition(*options[0], theorem))
    return found


def unfold_theorem(theorem: Theorem, known: Sequence[Definition]) -> Theorem:
    for atom, value, equation in known:
        if atom in whole_subterms(theorem.conclusion):
            theorem = replace(theorem, atom, value, equation)
    return theorem


def unfold(term: Term, known: Sequence[Definition]) -> Term:
    budget.charge(len(known))
    for atom, value, _ in known:
        if atom in whole_subterms(term):
            term = normal(substitute(term, {atom: value}))
            budget.check(term.size / 2)
    return term


def refold(goal: Term, known: Sequence[Definition], proof: Theorem) -> Theorem:
    """The goal, from a proof of it with the definitions put in."""
    return by_contradiction(goal, conclude(FALSE, unfold_theorem(assume(negate(goal)), known), proof))


def unfolding(term: Term, known: Sequence[Definition]) -> Theorem:
    """term == unfold(term, known)."""
    theorem, current = TRIVIAL, term
    for atom, value, equation in known:
        if atom in whole_subterms(current):
            hole = fresh("z", atom.sort)
            context = abstract(hole, equal(term, substitute(current, {atom: hole})))
            theorem = conclude(context(value), axiom("substitution", atom, value, context), equation, theorem)
            current = normal(substitute(current, {atom: value}))
    return theorem


def congruences(present: Sequence[Term], known: Sequence[Definition]) -> Iterator[Theorem]:
    """Equations between atoms that become the same, or become simple, when the definitions are put in."""
    defined = {definition.atom for definition in known}
    groups: dict[Term, list[Term]] = {}
    for atom in present:
        if atom.args and atom.op not in ("inner", "inv"):
            groups.setdefault(unfold(atom, known), []).append(atom)
    for value, members in groups.items():
        for atom in members:
            moved = [index for _, index in slots(atom) if index.sort == INT and unfold(index, known) is not index]
            if value is not atom and atom not in defined and (len(members) > 1 or moved or not value.free):
                yield unfolding(atom, known)


@memoised(20_000)
def _with_inner_products(atom: Term, vector: Term, value: Term, equation: Theorem) -> Theorem:
    return congruence(
        lambda u: make(atom.op, *(u if arg is vector else arg for arg in atom.args)), vector, value, equation
    )


def inner_products(present: Sequence[Term], equations: Sequence[Theorem]) -> Iterator[tuple[Term | None, Theorem]]:
    """What equations between vectors say about numbers, each with the atom that it determines, if any."""
    products = [atom for atom in present if atom.op in ("inner", "coordinate")]
    defined: dict[Term, Definition] = {}
    for equation in equations:
        options = [
            (atom, value)
            for atom, value in solutions(equation.conclusion)
            if atom not in defined and atom not in _reached(value, defined)
        ]
        if options:
            defined[options[0][0]] = Definition(*options[0], equation)
            continue
        side = equation.conclusion.args[0]
        others = [arg for atom in products for arg in atom.args if arg.sort == VECTOR]
        for other in dict.fromkeys([*components(side), *others]):
            yield None, _with_inner_products(make("inner", side, other), side, ORIGIN, equation)
    for atom in products:
        if definition := next((defined[arg] for arg in atom.args if arg in defined), None):
            yield atom, _with_inner_products(atom, *definition)


def _reached(vector: Term, defined: Mapping[Term, Definition]) -> set[Term]:
    """The vector atoms in `vector`, and in their definitions in turn."""
    direct = set(components(vector))
    return direct.union(*(_reached(defined[atom].value, defined) for atom in direct if atom in defined))
