"""Steps that change the variables or the hypotheses of a goal."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from ...kernel import polynomial as poly
from ...kernel.axioms import cos, log, sin
from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.terms import ZERO, Term, equal, make, ordered, substitute
from ..derive import by_cases, replace, under
from ..equations import unfolding
from ..instances import conjuncts
from ..operations import floor_facts
from ..shapes import atoms, occurrences, root_degree, whole_subterms
from .canonical import is_transcendental, rewriting
from .exponential import exp_increasing, exp_monotone, exp_positive
from .fractions import cleared, fraction, line
from .laws import combine, specialised, transported, unit
from .pieces import renamed
from .powers import base_monotone
from .region import Attempt, Region, using
from .trigonometry import pythagoras, within_unit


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

    def forget(start: Region, facts: Sequence[Theorem], names: Sequence[Term]) -> tuple[Region, Sequence[Theorem]]:
        for name in names:
            facts = [using(fact, facts) for fact in _without(start, name)]
            start = region.workspace.region(fact.conclusion for fact in facts)
        return start, facts

    unused = ordered(region.names - goal.free)
    for names in [unused, *([name] for name in unused if len(unused) > 1)] if unused else ():
        wider, facts = forget(region, region.facts, names)
        if wider.points(goal) and wider.plausible(goal) and wider.is_defined(goal.args[1]):
            return partial(region.workspace.prove, facts, goal)
    return None


def _generalised(
    region: Region, goal: Term, formulas: Sequence[Term], values: dict[Term, Term], facts: Sequence[Theorem]
) -> Theorem | None:
    """The goal follows from the formulas; with the values for the new variables, from the facts that these become."""
    proof = region.workspace.prove(map(assume, formulas), goal)
    if not proof:
        return None
    instance = specialised(under(proof, *ordered(proof.hypotheses)), values)
    return deduce(substitute(goal, values), [instance, *facts])


def _change(
    region: Region, goal: Term, old: Term, new: Term, forward: Term, back: Term, extra: Sequence[Theorem] = ()
) -> Theorem | None:
    """Call `forward` new, so that `old` becomes `back`. The extra facts are about the atom `forward`."""
    round_trip = normal(substitute(back, {new: forward}))
    simple, steps = rewriting(region.context, round_trip)
    remainder, _, reasons = cleared(region.context, simple - old)
    if remainder:
        return None
    equation = combine(equal(old, round_trip), unfolding(round_trip, steps), *reasons)
    formulas = [substitute(formula, {old: back}) for formula in region.hypotheses]
    formulas += [substitute(fact.conclusion, {forward: new}) for fact in extra]
    facts = [replace(fact, old, round_trip, equation) for fact in region.facts]
    proof = _generalised(region, substitute(goal, {old: back}), formulas, {new: forward}, [*facts, *extra])
    return proof and transported(goal, old, round_trip, equation, proof)


def _variables(region: Region, term: Term) -> frozenset[Term]:
    """Those that the sign of a term seems to depend on."""
    factors = fraction(region.context, rewriting(region.context, term)[0]).powers
    return frozenset().union(*(factor.free for factor in factors if factor.op not in ("variable", "exp")))


def fewer_variables(region: Region, goal: Term) -> Iterator[Attempt]:
    """Name an argument, such as a*x in exp(a*x), if the goal depends on its variables only through it."""
    special = [atom for atom in whole_subterms(goal) if is_transcendental(atom) and len(atom.args[0].free) > 1]
    varying = ({m: c for m, c in expand(atom.args[0]).items() if m} for atom in special)
    new = region.name(goal)
    for argument in dict.fromkeys(as_term(poly.primitive(p)[1]) for p in varying):
        options = [(name, parts) for name in ordered(argument.free) if (parts := line(argument, name))]
        for name, (slope, offset) in sorted(
            options, key=lambda option: not region.context.quick(~equal(option[1][0], 0))
        ):
            back = (new - offset) / slope
            domain = [substitute(formula, {name: back}) for formula in region.hypotheses]
            trial = region.workspace.region(map(normal, [*domain, ~equal(slope, 0)]))
            if len(_variables(trial, substitute(goal.args[1], {name: back}))) < len(_variables(region, goal.args[1])):
                if region.context.quick(~equal(slope, 0)):
                    yield partial(_change, region, goal, name, new, argument, back)
                else:
                    yield partial(region.by_cases, goal, slope > 0 if region.direction(slope) != -1 else slope < 0)
            break


def reciprocals(region: Region, goal: Term) -> Iterator[Attempt]:
    """Bring infinity to zero, where a term can be evaluated."""
    new = region.name(goal)
    for name in ordered(goal.free):
        for side in {1, -1} - {-bound.side for bound in region.bounds(name)}:
            if known := region.context.quick(side / name > 0):
                yield partial(_change, region, goal, name, new, normal(1 / name), 1 / new, [known])
            elif len(goal.free) == 1:
                yield partial(region.by_cases, goal, side * name >= 1)


def without_exp(region: Region, goal: Term) -> Iterator[Attempt]:
    """Name exp(c*x), if x occurs nowhere else."""
    new = region.name(goal)
    for atom in occurrences(goal, "exp"):
        [argument] = atom.args
        if len(argument.free) == 1 and not argument.free & substitute(goal, {atom: new}).free:
            [name] = argument.free
            if (parts := line(argument, name)) and parts[0].op == "number":
                extra = [exp_positive(argument)]
                for bound in region.bounds(name):
                    pair = (substitute(argument, {name: bound.end}), argument)[
                        :: bound.side * (1 if parts[0].value > 0 else -1)
                    ]
                    found = exp_increasing(region.context, *pair) or exp_monotone(region.context, *pair)
                    extra += [found] if found else []
                yield partial(_change, region, goal, name, new, atom, (log(new) - parts[1]) / parts[0], extra)


def without_floor(region: Region, goal: Term) -> Iterator[Attempt]:
    """Keep of a floor only that it is within one of its argument."""
    for atom in [atom for formula in (goal, *region.hypotheses) for atom in occurrences(formula, "floor")][-1:]:
        new, facts = region.name(goal), [*region.facts, *floor_facts(region.context, atom)]
        formulas = [renamed(fact.conclusion, {atom: new}) for fact in facts]
        yield partial(_generalised, region, renamed(goal, {atom: new}), formulas, {new: atom}, facts)


def without_waves(region: Region, goal: Term) -> Iterator[Attempt]:
    """Keep of the sine and the cosine of an unbounded angle only that they lie on the unit circle."""
    for angle in dict.fromkeys(atom.args[0] for atom in occurrences(goal, "sin", "cos")):
        if any(len({bound.side for bound in region.bounds(name)}) < 2 for name in angle.free):
            waves = [atom for atom in (sin(angle), cos(angle)) if atom in whole_subterms(goal)]
            names: dict[Term, Term] = {}
            for atom in waves:
                names[atom] = region.name(goal, *names.values())
            known = [*conjuncts(within_unit.sure(region.context, angle)), pythagoras(angle)]
            facts = [*region.facts, *(fact for fact in known if set(atoms(fact.conclusion)) <= names.keys())]
            formulas = [renamed(fact.conclusion, names) for fact in facts]
            values = {name: atom for atom, name in names.items()}
            yield partial(_generalised, region, renamed(goal, names), formulas, values, facts)
            return


def without_roots(region: Region, goal: Term) -> Iterator[Attempt]:
    """Name a root of something linear, which makes the variable a polynomial."""
    new = region.name(goal)
    for atom in [atom for atom in occurrences(goal, "pow") if root_degree(atom) and len(atom.free) == 1][:1]:
        [name] = atom.free
        positive = region.context.quick(atom > 0)
        if positive and (parts := line(atom.args[0], name)) and parts[0].op == "number":
            extra = [positive]
            for bound in region.bounds(name):
                pair = substitute(atom.args[0], {name: bound.end}), atom.args[0]
                ends = pair if bound.side * parts[0].value > 0 else pair[::-1]
                extra += filter(None, [base_monotone(region.context, *ends, atom.args[1])])
            back = (new ** int(atom.args[1].value.q) - parts[1]) / parts[0]
            yield partial(_change, region, goal, name, new, atom, back, extra)


def _contraposed(region: Region, goal: Term, fact: Theorem) -> Theorem | None:
    others = [other for other in region.facts if other is not fact]
    proof = region.workspace.prove([*others, assume(negate(goal))], negate(fact.conclusion))
    return proof and deduce(goal, [under(proof, negate(goal)), fact])


def contrapositions(region: Region, goal: Term) -> Iterator[Attempt]:
    """Show instead that an intricate hypothesis fails where the goal does."""
    intricate = [
        fact
        for fact in region.facts
        if fact.conclusion.op != "not" and not all(line(fact.conclusion.args[1], name) for name in fact.conclusion.free)
        if fact.conclusion.op in ("le", "lt")
    ]
    intricate += [fact for fact in region.facts if fact.conclusion.op == "eq"]
    for fact in sorted(intricate, key=lambda fact: -len(whole_subterms(fact.conclusion))):
        yield partial(region.workspace.once, "contraposition", partial(_contraposed, region, goal, fact))


def boundary_case(region: Region, goal: Term) -> Term | None:
    """A case that sets aside the points at which the base of a power may vanish, or the exponent of such a power."""
    for atom in occurrences(goal, "pow"):
        if is_transcendental(atom) and not region.context.quick(atom.args[0] > 0):
            for part in reversed(atom.args):
                if part is not ZERO and not region.context.quick(part > 0) and region.context.quick(part >= 0):
                    weak = (bound.theorem.conclusion for name in ordered(part.free) for bound in region.bounds(name))
                    simple = (formula.args[1] for formula in weak if formula.op == "le" and formula.free <= part.free)
                    edges = [edge for edge in simple if not region.context.quick(edge > 0)]
                    return (part if len(part.free) == 1 or not edges else edges[0]) > 0
    return None


def by_choice(region: Region, goal: Term, choice: Theorem) -> Theorem | None:
    """The goal in each case of a disjunction."""
    others, branches = [fact for fact in region.facts if fact.conclusion is not choice.conclusion], []
    for case in choice.conclusion.args:
        if not (proof := region.workspace.prove([*others, assume(case)], goal)):
            return None
        branches.append((case, proof))
    return by_cases(goal, branches, choice)
