"""Changes of variable, and atoms replaced by variables of which less is known."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel import polynomial as poly
from ...kernel.axioms import cos, sin
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.terms import Term, equal, is_natural, ordered, substitute
from ..algebra.operations import floor_facts
from ..engine.combination import combine
from ..engine.derive import as_instance, replace, transported
from ..engine.equations import unfolding
from ..engine.instances import conjuncts
from ..engine.monomials import line
from ..engine.shapes import atoms, occurrences, whole_subterms
from .canonical import is_transcendental, rewriting
from .fractions import cleared
from .pieces import renamed
from .region import Attempt, Region
from .trigonometry import pythagoras, within_unit


def _unexpanded_powers(formula: Term) -> list[Term]:
    """Powers of sums that are too large for the normal form to write out."""
    return [atom for atom in occurrences(formula, "pow") if is_natural(atom.args[1]) and atom.args[0].op == "add"]


def _generalised(
    region: Region, goal: Term, formulas: Sequence[Term], values: dict[Term, Term], facts: Sequence[Theorem]
) -> Theorem | None:
    """The goal follows from the formulas; with the values for the new variables, from the facts that these become."""
    proof = region.workspace.prove(map(assume, formulas), goal)
    return proof and deduce(substitute(goal, values), [as_instance(proof, values), *facts])


def _change(
    region: Region, goal: Term, old: Term, new: Term, forward: Term, back: Term, extra: Sequence[Theorem] = ()
) -> Theorem | None:
    """Call `forward` new, so that `old` becomes `back`. The extra facts are about the atom `forward`."""
    if any(old in atom.free for formula in (goal, *region.hypotheses) for atom in _unexpanded_powers(formula)):
        return None  # with a shorter base it would be written out, and not return to being an atom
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
    return frozenset().union(*(factor.free for factor in region.factors(term) if factor.op not in ("variable", "exp")))


def fewer_variables(region: Region, goal: Term) -> Iterator[Attempt]:
    """Name an argument, such as a*x in exp(a*x), if the goal depends on its variables only through it."""
    special = [atom for atom in whole_subterms(goal) if is_transcendental(atom) and len(atom.args[0].free) > 1]
    varying = ({m: c for m, c in expand(atom.args[0]).items() if m} for atom in special)
    new = region.name(goal)
    for argument in dict.fromkeys(as_term(poly.primitive(p)[1]) for p in varying):
        options = [(name, *parts) for name in ordered(argument.free) if (parts := line(argument, name))]
        if not options:
            continue
        name, slope, offset = min(options, key=lambda option: not region.context.quick(~equal(option[1], 0)))
        back = (new - offset) / slope
        domain = [substitute(formula, {name: back}) for formula in region.hypotheses]
        trial = region.workspace.region(map(normal, [*domain, ~equal(slope, 0)]))
        if len(_variables(trial, substitute(goal.args[1], {name: back}))) < len(_variables(region, goal.args[1])):
            if region.context.quick(~equal(slope, 0)):
                yield partial(_change, region, goal, name, new, argument, back)
            else:
                yield partial(region.by_cases, goal, slope > 0 if region.direction(slope) != -1 else slope < 0)


def reciprocals(region: Region, goal: Term) -> Iterator[Attempt]:
    """Bring infinity to zero, where a term can be evaluated."""
    new = region.name(goal)
    for name in ordered(goal.free):
        for side in {1, -1} - {-bound.side for bound in region.bounds(name)}:
            if known := region.context.quick(side / name > 0):
                yield partial(_change, region, goal, name, new, normal(1 / name), 1 / new, [known])
            elif len(goal.free) == 1:
                yield partial(region.by_cases, goal, side * name >= 1)


def without_floor(region: Region, goal: Term) -> Iterator[Attempt]:
    """Keep of a floor only that it is within one of its argument."""
    for atom in [atom for formula in (goal, *region.hypotheses) for atom in occurrences(formula, "floor")][-1:]:
        new, facts = region.name(goal), [*region.facts, *floor_facts(region.context, atom)]
        formulas = [renamed(fact.conclusion, {atom: new}) for fact in facts]
        yield partial(_generalised, region, renamed(goal, {atom: new}), formulas, {new: atom}, facts)


def without_waves(region: Region, goal: Term) -> Iterator[Attempt]:
    """Keep of the sine and the cosine of an unbounded angle only that they lie on the unit circle."""
    for angle in dict.fromkeys(atom.args[0] for atom in occurrences(goal, "sin", "cos")):
        if not all(map(region.is_bounded, ordered(angle.free))):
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
