"""Steps that use up, forget or turn around the hypotheses of a goal."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.terms import ZERO, Term, equal, make, ordered, substitute
from ..algebra.operations import unit
from ..engine.combination import combine
from ..engine.derive import replace, transported, under
from ..engine.monomials import line
from ..engine.shapes import occurrences, whole_subterms
from ..engine.splitting import each_case
from .canonical import is_transcendental
from .region import Attempt, Region, using


def _eliminate(region: Region, goal: Term, name: Term, value: Term, equation: Theorem) -> Theorem | None:
    facts = [replace(fact, name, value, equation) if name in fact.conclusion.free else fact for fact in region.facts]
    proof = region.workspace.prove(facts, substitute(goal, {name: value}))
    return proof and transported(goal, name, value, equation, proof)


def eliminations(region: Region, goal: Term) -> Iterator[Attempt]:
    """Solve an equation for a variable, and put that in everywhere."""
    options = []
    for fact in region.context.facts("eq"):
        gap = fact.conclusion.args[0]
        for name in ordered(gap.free):
            if (parts := line(gap, name)) and region.context.quick(~equal(parts[0], 0)):
                options.append((len(whole_subterms(parts[0])), name, parts, fact))
    for _, name, (slope, offset), fact in sorted(options, key=lambda option: option[0]):
        value = normal(-offset / slope)
        equation = combine(equal(name, value), [fact, 1 / slope], [unit(region.context, slope), name])
        rest = region.workspace.region(formula for formula in region.hypotheses if formula is not fact.conclusion)
        yield partial(_eliminate, rest, goal, name, value, equation)


def _without(region: Region, name: Term) -> list[Theorem]:
    """What the hypotheses say about the other variables, as far as they are linear in this one."""
    facts = [fact for fact in region.facts if name not in fact.conclusion.free]
    lows, highs = ([bound for bound in region.bounds(name) if bound.side == side] for side in (1, -1))
    for low, high in product(lows, highs):
        op = "lt" if "lt" in (low.theorem.conclusion.op, high.theorem.conclusion.op) else "le"
        if low.end.free or high.end.free:
            facts.append(combine(make(op, low.end, high.end), low.theorem, high.theorem))
    return facts


def narrowed(region: Region, goal: Term) -> Attempt | None:
    """Forget the variables that the goal does not mention and seems not to need."""
    unused = ordered(region.names - goal.free)
    for names in [unused, *([name] for name in unused if len(unused) > 1)] if unused else ():
        wider, facts = region, region.facts
        for name in names:
            facts = [using(fact, facts) for fact in _without(wider, name)]
            wider = region.workspace.region(fact.conclusion for fact in facts)
        if wider.points(goal) and wider.plausible(goal) and wider.is_defined(goal.args[1]):
            return partial(region.workspace.prove, facts, goal)
    return None


def _contraposed(region: Region, goal: Term, fact: Theorem) -> Theorem | None:
    others = [other for other in region.facts if other is not fact]
    proof = region.workspace.prove([*others, assume(negate(goal))], negate(fact.conclusion))
    return proof and deduce(goal, [under(proof, negate(goal)), fact])


def contrapositions(region: Region, goal: Term) -> Iterator[Attempt]:
    """Show instead that an intricate hypothesis fails where the goal does."""
    intricate = [
        fact
        for fact in region.facts
        if fact.conclusion.op in ("le", "lt")
        and not all(line(fact.conclusion.args[1], name) for name in ordered(fact.conclusion.free))
    ]
    intricate += [fact for fact in region.facts if fact.conclusion.op == "eq"]
    for fact in sorted(intricate, key=lambda fact: -len(whole_subterms(fact.conclusion))):
        yield partial(region.workspace.once, "contraposition", partial(_contraposed, region, goal, fact))


def _off_the_edge(region: Region, term: Term) -> Term:
    """A case in which a nonnegative term is positive. With several variables, it makes one of their bounds strict."""
    stated = (bound.theorem.conclusion for name in ordered(term.free) for bound in region.bounds(name))
    weak = (formula.args[1] for formula in stated if formula.op == "le" and formula.free <= term.free)
    edges = [edge for edge in weak if not region.context.quick(edge > 0)]
    return (term if len(term.free) == 1 or not edges else edges[0]) > 0


def boundary_case(region: Region, goal: Term) -> Term | None:
    """A case that sets aside the points at which the base of a power may vanish, or the exponent of such a power."""
    for atom in occurrences(goal, "pow"):
        if is_transcendental(atom) and not region.context.quick(atom.args[0] > 0):
            for part in reversed(atom.args):
                if part is not ZERO and not region.context.quick(part > 0) and region.context.quick(part >= 0):
                    return _off_the_edge(region, part)
    return None


def by_disjunction(region: Region, goal: Term, choice: Theorem) -> Theorem | None:
    """The goal in each case of a disjunction."""
    others = [fact for fact in region.facts if fact.conclusion is not choice.conclusion]
    cases = choice.conclusion.args
    return each_case(goal, cases, lambda case: region.workspace.prove([*others, assume(case)], goal), choice)
