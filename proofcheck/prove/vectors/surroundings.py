"""The comparisons around a goal, with vectors replaced by their definitions and norms squared."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from math import inf
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.axioms import inner
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import BOOL, INT, REAL, VECTOR
from ...kernel.terms import ONE, ORIGIN, TRUE, ZERO, Term, abstract, equal, number, subterms, times, total
from ..algebra.operations import unit
from ..analysis.laws import exp_tangent
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, by_identity, conclude, congruence
from ..engine.equations import Definition, definitions, solutions, unfold, unfold_theorem
from ..engine.instances import approach, candidates, conjuncts, instances, instances_of, slots
from ..engine.scope import fresh
from ..engine.shapes import (
    atoms,
    comparison,
    constant,
    is_vector_equation,
    occurrences,
    opposite,
    relation,
    whole_subterms,
)
from ..engine.signs import sign
from .classes import Fact, Grade, as_fact, classes, points_of
from .laws import STEPS, is_image, is_statement, laws, statements

MAX_FACTS = 80
MAX_POINTS = 7
GENERATIONS = 2  # of instances triggered by other instances
SIGN_SECONDS = 0.1  # for the sign of a denominator, or one that lets a goal be squared
VALUES = ("value", "convex_value")
LINEAR = ("inner", *VALUES)  # the unknowns of performance estimation
_OPAQUE = ("sum", "product", "expectation", "conditional", "apply")


def _arguments(term: Term) -> Sequence[Term]:
    """Those of a statement about all vectors are its parts that do not vary."""
    return whole_subterms(term) if term.op == "forall" else term.args


def _is_cell(term: Term) -> bool:
    return term.op == "apply" and not is_image(term)


def cells(term: Term) -> list[Term]:
    return list(filter(_is_cell, whole_subterms(term)))


def ingredients(term: Term) -> list[Term]:
    """The atoms of a term, and those of their arguments in turn."""
    found: list[Term] | None = term.memo.get("ingredients")
    if found is None:
        outer = [term] if term.sort == BOOL and is_statement(term) else atoms(term)
        arguments = (arg for atom in outer if atom.op not in _OPAQUE or is_image(atom) for arg in _arguments(atom))
        inside = (part for arg in arguments if arg.sort in (INT, REAL, VECTOR) for part in ingredients(arg))
        found = term.memo["ingredients"] = list(dict.fromkeys([*atoms(term), *inside]))
    return found


def offsets(term: Term, time: Term) -> list[int]:
    """The k of each cell at time + k."""
    gaps = (constant(index - time) for _, index in slots(term) if index.sort == INT and time in index.free)
    return [int(gap) for gap in gaps if gap is not None]


class Moment(NamedTuple):
    """The time that a goal is about. Facts about cells at unrelated times, such as initial values, are left out."""

    time: Term
    recalls: bool = True  # whether the present state is written in terms of the one before

    def concerns(self, formula: Term) -> bool:
        if self.time not in formula.free:
            return not any(cell.sort == VECTOR for cell in cells(formula))
        gaps = offsets(formula, self.time)
        return self.recalls or not (is_vector_equation(formula) and gaps and min(gaps) < max(gaps) <= 0)


def _prove_sign(context: Context, term: Term) -> None:
    """Try harder than the sign prover would, and leave the result for it to look up."""
    if not ((evident := sign(context, term)) and evident.kind == "lt"):
        attempts = (partial(context.prove, side > 0, 0) for side in (term, -term))
        any(budget.within(SIGN_SECONDS, attempt) for attempt in attempts)


def _with_relatives(
    context: Context, queue: list[tuple[Term, int]], found: dict[Term, Theorem]
) -> Iterator[tuple[Term, int]]:
    """The growing queue. Once it is exhausted, the equations between its sums and powers are found, and it goes on."""
    yield from queue
    count = len(queue)
    related = dict.fromkeys(a for a, _ in queue if a.op in ("sum", "exp") or (a.op == "pow" and a.args[1].free))
    for source in context.search.tools.joint_facts if len(related) > 1 else ():
        for fact in source(context, list(related), 0):
            if fact.conclusion.op == "eq" and fact.conclusion not in found:
                found[fact.conclusion] = fact
                queue += [(part, 0) for part in ingredients(fact.conclusion)]
    while count < len(queue):
        yield queue[count]
        count += 1


def _nearby(context: Context, terms: Sequence[Term], moment: Moment | None) -> list[Theorem]:
    """Givens, instances and what the operations mean, breadth first from the terms."""
    for term in terms:
        approach(context, term)
        for inverse in occurrences(term, "inv"):
            context.remember(("denominator", inverse), partial(_prove_sign, context, inverse.args[0]))
    givens = context.facts("le", "lt", "eq", "not")
    queue = [(atom, 0) for term in terms for atom in ingredients(term)]
    seen: dict[Term, int] = {}
    found: dict[Term, Theorem] = {}
    for atom, generation in _with_relatives(context, queue, found):
        if seen.get(atom, inf) <= min(generation, GENERATIONS) or len(found) > MAX_FACTS:
            continue
        budget.check(75)
        seen[atom] = min(generation, GENERATIONS)
        direct = [fact for fact in givens if atom in ingredients(fact.conclusion)]
        meaning = context.search.atom_facts(context, atom) if atom.op not in ("inner", "value") else []
        meaning += filter(None, [exp_tangent(context, atom.args[0], ZERO)] if atom.op == "exp" else [])
        triggered = instances(context, atom) if generation < GENERATIONS else []
        for facts, age in ((direct, generation + 1), (meaning, generation), (triggered, generation + 1)):
            for fact in (part for whole in facts for part in conjuncts(whole)):
                formula = fact.conclusion
                if formula.op == "or" and (facts is not meaning or atom.op == "pow"):
                    continue
                if formula not in found and (moment is None or moment.concerns(formula)):
                    found[formula] = fact
                    is_definition = facts is direct and formula.op == "eq"
                    queue += [(part, generation if is_definition else age) for part in ingredients(formula)]
    # A statement about all pairs of indices needs to see the cells together.
    near = [atom for atom, generation in queue if atom.op == "apply" and atom.sort == VECTOR and generation <= 1]
    together = total(*(inner(cell, cell) for cell in dict.fromkeys(near)))
    for universal in context.facts("forall"):
        if sum(part.op == "forall" for part in subterms(universal.conclusion)) > 1:
            pairs = instances_of(context, universal, candidates(universal.conclusion, slots(together)), together)
            found |= {fact.conclusion: fact for fact in pairs if comparison(fact.conclusion)}
    return list(found.values())


def _sequences(equation: Theorem) -> list[Term]:
    return [head for cell in components(equation.conclusion.args[0]) if _is_cell(cell) for head in cell.args[:1]]


def _solved(equations: Sequence[Theorem]) -> list[Definition]:
    """Definitions that use up as many equations as possible: first those of vectors that nothing else mentions."""
    found: list[Definition] = []
    rest = list(equations)
    recursive = {head for each in equations for head in _sequences(each) if _sequences(each).count(head) > 1}

    def options(equation: Theorem) -> list[tuple[Term, Term]]:
        """Any variable, but of cells only the latest; and of these rather one without a recurrence of its own."""
        every = sorted(solutions(equation.conclusion), key=lambda option: is_image(option[0]))
        latest = [(atom, x) for atom, x in every if atom.op == "variable" or atom.args[1:] == every[0][0].args[1:]]
        own = _sequences(equation)
        return sorted(latest, key=lambda o: any(h in recursive and own.count(h) == 1 for h in o[0].args[:1]))

    while True:
        last = (
            Definition(atom, value, equation)
            for equation in rest
            for atom, value in options(equation)
            if not any(atom in whole_subterms(other.conclusion) for other in rest if other is not equation)
        )
        if not (definition := next(last, None)):
            return found + definitions(rest)
        found.append(definition)
        rest.remove(definition.theorem)


def _named_steps(equations: Sequence[Theorem]) -> list[Definition]:
    """A projection or a proximal step that equals a plain vector is written as that vector, the outermost first."""
    found: list[Definition] = []
    for equation in sorted(equations, key=lambda fact: -fact.conclusion.depth):
        for atom, name in solutions(equation.conclusion):
            is_name = name.op == "variable" or _is_cell(name)
            if atom.op in STEPS and is_name and all(atom is not other.atom for other in found):
                found.append(Definition(atom, name, equation))
    return found


def _implicit_gradient(context: Context, equation: Theorem) -> Definition | None:
    """An implicit step between plain vectors, as a proximal one is, solved for a gradient by dividing."""
    if cells(side := equation.conclusion.args[0]):
        return None
    for atom, coefficient in components(side).items():
        c = poly.as_term(coefficient)
        value = normal((c * atom - side) / c)
        if (atom.op == "grad" or is_image(atom)) and atom not in whole_subterms(value) and context.quick(~equal(c, 0)):
            divided = congruence(partial(times, 1 / c), side, ORIGIN, equation)
            scaled = congruence(partial(times, atom), c / c, ONE, unit(context, c))
            hole = fresh("z", VECTOR)
            same = axiom("substitution", c / c * atom, atom, abstract(hole, equal(hole, value)))
            return Definition(atom, value, conclude(equal(atom, value), same, scaled, divided))
    return None


def _is_linear(p: poly.Polynomial) -> bool:
    """Whether no monomial multiplies inner products or values of functions with each other."""
    return all(sum(count for atom, count in monomial if atom.op in LINEAR) <= 1 for monomial in p)


def _squared_proof(fact: Fact, kind: str, term: Term, low: Term, signed: Theorem) -> Theorem:
    product = term * (term + 2 * low)
    if kind == "eq":
        summands = [(ONE, ONE, [0]), (-product * (term + 2 * low), ONE, [1])]
        return by_identity(equal(product, 0), [relation("ne", product), relation("eq", term)], summands, [fact.proof()])
    relations = [opposite(kind, product), relation(kind, term), low >= 0]
    summands = [(ONE, ONE, [0]), (ONE, ONE, [1, 1]), (number(2), ONE, [1, 2])]
    return by_identity(relation(kind, product), relations, summands, [fact.proof(), signed])


def squared(context: Context, fact: Fact, is_goal: bool = False) -> Fact | None:
    """low <= high as low**2 <= high**2, if that removes a norm and leaves the inner products linear."""
    shape = comparison(fact.formula)
    sizes = [atom for atom in atoms(fact.formula) if atom.op == "norm"]
    if shape is None or shape[0] == "ne" or any(atom.op in LINEAR for atom in atoms(fact.formula)):
        return None
    kind, p = shape
    term = poly.as_term(p)
    for size in sizes:
        part = poly.as_term({monomial: c for monomial, c in p.items() if (size, 1) in monomial})
        product = normal(relation(kind, term * (term - 2 * part)))
        if not (result := comparison(product)) or not _is_linear(result[1]) or size in atoms(product):
            continue
        lows = (-part, part - term)
        signs = [TRIVIAL] if kind == "eq" else [context.quick(low >= 0) for low in lows]
        if not set(sizes).isdisjoint(atoms(product)):  # other norms remain, so this one must have a side to itself
            if kind == "eq" or not (signs[1] or (signs[0] and context.quick(term - part >= 0))):
                continue
        elif is_goal and not any(signs):
            signs = [None, budget.within(SIGN_SECONDS, partial(context.prove, lows[1] >= 0, 0))]
        for low, signed in zip(lows, signs, strict=False):
            if signed:
                proof = partial(_squared_proof, fact, kind, term, low, signed)
                return Fact(normal(relation(kind, term * (term + 2 * low))), proof)
    return None


@dataclass
class Surroundings:
    context: Context
    definitions: list[Definition]
    givens: list[Fact]
    equations: list[Theorem]  # between vectors, that define none
    choices: list[Theorem]  # the cases of piecewise operations

    def unfolded(self, fact: Fact) -> Fact:
        formula = unfold(normal(fact.formula), self.definitions)
        return Fact(formula, lambda: unfold_theorem(fact.proof(), self.definitions), fact.grade)

    def _class_facts(self, present: Sequence[Term]) -> Iterator[Fact]:
        for function in classes(self.context, present).values():
            points = points_of(function.f, present)[:MAX_POINTS]
            if points or not set(function.lowest_points).isdisjoint(present):
                lowest = {unfold(point, self.definitions): point for point in function.lowest_points}
                others = [point for point in points if point not in lowest]
                yield from map(as_fact, function.constants())
                yield from (fact for point in others for fact in function.above_bottom(point))
                yield from (fact for point in others for fact in function.below_slope(self.context, point))
                for u, v in permutations([*others, *lowest.values()], 2):
                    yield from function.between(u, v)

    def facts(self, terms: Iterable[Term], without: Grade | None = None) -> list[Fact]:
        """The givens, and what the classes of the functions say about the points in them and in the terms."""
        formulas = [*terms, *(fact.formula for fact in self.givens), *(fact.conclusion for fact in self.equations)]
        # An optimality condition such as grad(f, z) + grad(h, z) == 0 may be all that mentions its point.
        formulas += [d.theorem.conclusion for d in self.definitions if d.atom.op == "grad" and d.value is not ORIGIN]
        present = list(dict.fromkeys(atom for formula in formulas for atom in ingredients(formula)))
        found = list(self.givens)
        for fact in self._class_facts(present):
            budget.check(120)
            if without is None or fact.grade is not without:
                found.append(self.unfolded(fact))
        for equation in self.equations:
            side = equation.conclusion.args[0]
            for vector in (atom for atom in present if atom.sort == VECTOR):
                proof = partial(congruence, partial(inner, vector), side, ORIGIN, equation)
                found.append(Fact(normal(equal(inner(vector, side), 0)), proof))
        return list({fact.formula: fact for fact in found if fact.formula is not TRUE}.values())


def surroundings(context: Context, terms: Sequence[Term], moment: Moment | None = None) -> Surroundings:
    functions = classes(context, (atom for term in terms for atom in ingredients(term))).values()
    facts = [fact for function in functions for fact in (*function.curved, *function.smooth)]
    constants = [term for fact in facts for term in fact.conclusion.args[1:]]
    stated = [fact for fact in statements(context) if moment is None or moment.concerns(fact.conclusion)]
    nearby = [*stated, *_nearby(context, [*terms, *constants, *(fact.conclusion for fact in stated)], moment)]
    nearby += laws(context, [*terms, *(fact.conclusion for fact in nearby if fact.conclusion.op != "forall")], nearby)
    equations = [fact for fact in dict.fromkeys(nearby) if is_vector_equation(fact.conclusion)]
    named = _named_steps(equations)
    others = (unfold_theorem(fact, named) for fact in equations if not any(fact is d.theorem for d in named))
    equations = [fact for fact in others if is_vector_equation(fact.conclusion)]
    flat = [fact for function in functions for fact in function.stationary()]
    solved = [*named, *_solved([*equations, *flat])]
    unsolved = []
    for fact in [fact for fact in equations if not any(fact is d.theorem for d in solved)]:
        rest = unfold_theorem(fact, solved)
        if rest.conclusion.op == "eq" and (implicit := _implicit_gradient(context, rest)):
            solved.append(implicit)
            inverses = occurrences(implicit.value, "inv")
            nearby += [meaning for atom in inverses for meaning in context.search.atom_facts(context, atom)]
        else:
            unsolved.append(fact)
    unsolved = [unfold_theorem(fact, solved) for fact in unsolved]
    choices = [fact for fact in nearby if fact.conclusion.op == "or"]
    context = context.extend(*(fact for fact in nearby if fact.conclusion.op in ("le", "lt")))
    result = Surroundings(context, solved, [], [fact for fact in unsolved if fact.conclusion.op == "eq"], choices)
    for theorem in nearby:
        if comparison(theorem.conclusion):
            square = squared(context, as_fact(theorem))
            result.givens += [result.unfolded(fact) for fact in (as_fact(theorem), square) if fact]
    return result
