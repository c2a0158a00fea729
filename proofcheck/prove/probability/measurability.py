"""Which random variables are determined by which information."""

from collections.abc import Iterator

from ...kernel.axioms import BOREL
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import BOOL, EXTREMA, FOLDS, INT, MATRIX, REAL, VECTOR
from ...kernel.terms import DIMENSION, EVENTS, Term, abstract, bind, make, substitute
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.equations import solutions
from ..engine.instances import instances
from ..engine.rows import Lemma
from ..engine.scope import fresh, function
from ..engine.search import QUICK
from ..engine.shapes import bound_sort, occurrences
from ..logic.connectives import evidently_all
from ..logic.outcomes import W, almost_surely, as_function, is_random, outside, pointwise, surely
from .reading import kind_of, random_indices


def measurable(term: Term, field: Term) -> Term:
    return normal(bind("measurable", W, term, field))


def subfield(small: Term, large: Term) -> Term:
    return normal(make("subfield", small, large))


def nearby(context: Context, term: Term, op: str) -> list[Theorem]:
    """The facts of one kind that are given, directly or for an index in `term`."""
    return [*context.facts(op), *(fact for fact in instances(context, term) if fact.conclusion.op == op)]


def stated_conditionals(context: Context, term: Term) -> list[Term]:
    """The conditional means in what is given almost surely, directly or for an index in `term`."""
    inner = pointwise(context)
    facts = (*inner.facts("le", "lt", "eq"), *instances(inner, term))
    return [atom for fact in facts for atom in occurrences(fact.conclusion, "conditional")]


def _increasing(fields: Term) -> Term:
    return make("forall", function(INT, lambda t: make("subfield", fields(t - 1), fields(t))))


def is_subfield(context: Context, goal: Term) -> Theorem | None:
    small, large = goal.args
    if large in (small, EVENTS):
        return conclude(goal, axiom("subfield", small, small, small))
    if small.op == large.op == "history" and (order := context.quick(small.args[0] <= large.args[0])):
        return conclude(goal, axiom("history", small.args[0], large.args[0]), order)
    if small.op == large.op == "apply" and small.args[0] is large.args[0]:
        fields, start, end = *small.args, large.args[1]
        if (given := context.lookup(normal(_increasing(fields)))) and (order := context.quick(start <= end)):
            return conclude(goal, Lemma("filtration").at(fields, start, end), given, order)
    for fact in nearby(context, small, "subfield"):
        if fact.conclusion.args[0] is small and (rest := context.quick(subfield(fact.conclusion.args[1], large))):
            return conclude(goal, axiom("subfield", small, large, fact.conclusion.args[1]), fact, rest)
    return None


def _own_fields(context: Context, term: Term) -> Iterator[tuple[Term, Theorem]]:
    """Fields for which the term is known to be measurable."""
    variable = normal(as_function(term))
    if term.op == "conditional":
        yield term.args[1], axiom("conditional_measurable", *term.args[:2])
    if term.op == "uniform":
        yield make("history", term.args[0]), axiom("history", term.args[0], term.args[0])
    for fact in nearby(context, term, "integrable"):
        if fact.conclusion.args[0] is variable:
            yield EVENTS, conclude(measurable(term, EVENTS), axiom("mean_size", variable), fact)
    for fact in nearby(context, term, "conditionally_integrable"):
        if fact.conclusion.args[0] is variable:
            yield EVENTS, conclude(measurable(term, EVENTS), axiom("conditional_size", *fact.conclusion.args), fact)
    for fact in nearby(context, term, "measurable"):
        if fact.conclusion.args[0] is variable:
            yield fact.conclusion.args[1], fact


def _by_parts(context: Context, goal: Term, term: Term, field: Term) -> Theorem | None:
    """Measurable operations, finite ranges and countable quantifiers of measurable things."""
    if term.op in (*FOLDS, "forall", "exists") and bound_sort(term) == INT:
        body, *ends = term.args
        if any(map(is_random, ends)):
            return None
        if term.op == "exists":
            opposite = context.quick(measurable(negate(term), field))
            rule = axiom("measurable_borel", as_function(~negate(term)), field)
            return conclude(goal, rule, opposite) if opposite else None
        each = function(INT, lambda t: bind("measurable", W, body(t), field))
        family = function(INT, lambda t: as_function(body(t)))
        premise = evidently_all(context, normal(make("forall_in", each, *ends) if ends else make("forall", each)))
        if term.op in EXTREMA:
            proper = premise and context.quick(ends[0] <= ends[1])
            law = Lemma(f"measurable_{term.op}").at
            return conclude(goal, law(family, *ends, field), premise, proper) if premise and proper else None
        name = "measurable_countable" if term.op == "forall" else f"measurable_{term.op}"
        return conclude(goal, axiom(name, family, *ends, field), premise) if premise else None
    random = [arg for arg in term.args if is_random(arg)]
    if random and term.op not in BOREL and not (term.op == "apply" and [arg.sort for arg in random] == [INT]):
        return None
    if any(arg.sort not in (BOOL, INT, REAL, VECTOR, MATRIX) for arg in random):
        return None
    premises = []
    for arg in random:
        if not (premise := context.quick(measurable(arg, field))):
            return None
        premises.append(premise)
    return conclude(goal, axiom("measurable_borel", as_function(term), field), *premises)


def _at_random_index(context: Context, goal: Term, term: Term, field: Term) -> Theorem | None:
    """A term is measurable if an integer in it is, and the term is at each value of that."""
    for index in (cell for cell in random_indices(term) if cell is not term and term.sort in (INT, REAL, VECTOR)):
        if not (known := context.quick(measurable(index, field))):
            return None
        value = substitute(term, {index: (t := fresh("t", INT))})
        if not is_random(value):
            rule = Lemma(f"measurable_cell_of_{kind_of(term)}").at(abstract(t, value), as_function(index), field)
            return conclude(goal, rule, known)
        ends = stated_ends(context, index)
        inside = ends and surely(context, (ends[0] <= index) & (index <= ends[1]), QUICK)
        each = bind("measurable", W, value, field)
        if ends and inside and (premise := evidently_all(context, normal(bind("forall_in", t, each, *ends)))):
            family = abstract(t, as_function(value))
            rule = Lemma(f"measurable_draw_of_{kind_of(term)}").at(family, as_function(index), *ends, field)
            return conclude(goal, rule, known, inside, premise)
    return None


def stated_ends(context: Context, index: Term) -> tuple[Term, Term] | None:
    """Fixed integers between which a random one is stated to lie."""
    gaps = [fact.conclusion.args[1] for fact in nearby(pointwise(context), index, "le")]
    lows, highs = ([x for gap in gaps if not is_random(x := normal(index + side * gap))] for side in (-1, 1))
    return (lows[0], highs[0]) if lows and highs and lows[0].sort == INT == highs[0].sort else None


def defining_equations(context: Context, atom: Term, ranks: int | None = None) -> Iterator[tuple[Term, Theorem]]:
    """Values that the atom has almost surely, each with its theorem at `W`, the defining ones first."""
    found = []
    for fact in nearby(pointwise(context), atom, "eq"):
        for rank, (solved, value) in enumerate(solutions(fact.conclusion)):
            if solved is atom and (ranks is None or rank < ranks or (atom.op == "apply" and not is_random(value))):
                found.append((rank, value, fact))
    for _, value, fact in sorted(found, key=lambda entry: entry[0]):
        yield value, fact


def is_measurable(context: Context, goal: Term) -> Theorem | None:
    if context is not outside(context):
        return outside(context).quick(goal)
    variable, field = goal.args
    term = normal(variable(W))
    for own, fact in _own_fields(context, term) if is_random(term) else ():
        if inclusion := context.quick(subfield(own, field)):
            return conclude(goal, axiom("measurable_subfield", variable, own, field), fact, inclusion)
    if found := _by_parts(context, goal, variable(W), field):  # not normalised, which could regroup it
        return found
    if found := _at_random_index(context, goal, term, field):
        return found
    if term.op not in ("apply", "coordinate") or term.sort not in (INT, REAL, VECTOR):
        return None
    for value, equation in defining_equations(context, term):
        if version := context.quick(measurable(value, field)):
            rule = axiom("measurable_version", as_function(value), variable, field)
            return conclude(goal, rule, version, almost_surely(context, equation))
    if term.sort == VECTOR and any(occurrences(fact, "dimension") for fact in context.known):
        each = function(INT, lambda i: bind("measurable", W, make("coordinate", term, i), field))
        if premise := evidently_all(context, normal(make("forall_in", each, 1, DIMENSION))):
            return conclude(goal, axiom("measurable_coordinates", variable, field), premise)
    return None
