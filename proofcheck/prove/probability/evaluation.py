"""Means that can be worked out exactly: over a drawn index, a coin, independent factors or uncorrelated terms."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import TRUE, Term, all_of, equal, substitute
from ..engine.context import Context
from ..engine.derive import axiom, conclude, replace
from ..engine.equations import Definition, refold, unfold, unfold_theorem, unfolding
from ..engine.rows import Lemma
from ..engine.shapes import atoms, mentions, occurrences, parts
from ..logic.outcomes import almost_surely, as_function, at_outcome, integrated, is_random, outside, sure, surely
from ..logic.ranges import in_terms_of, series, within, zero_sum
from .coins import mean_over_coin
from .draws import mean_of_draw
from .independence import as_plain_mean, given_some_field, has_independence
from .integrability import factored_exponentials, linearised
from .masks import mean_by_coordinates
from .means import PLAIN, Linear, Mean, mean_in
from .measurability import defining_equations
from .products import mean_of_factors, mean_of_product
from .reading import MEANS, at_w, cells, indicator, is_indicator, is_outside, random_indices
from .uncorrelated import mean_of_squared_sum
from .unfolding import unfoldings


def _with_known_factor(context: Context, field: Term, term: Term) -> Linear | None:
    mean = Mean(field)
    for known, other in (term.args, term.args[::-1]) if term.op == "inner" and all(map(is_random, term.args)) else ():
        if (fixed := mean.known(context, known)) and (same := as_plain_mean(context, other, field)):
            finite = context.quick(mean.finite(other))
            return finite and mean.scaled(known, fixed, Linear(other, PLAIN.of(other), finite, same))
    return None


def _through_a_field(context: Context, term: Term) -> Linear | None:
    """What is independent of all else in the term is averaged over first."""
    if not (random_indices(term) or term.op == "inner") or not (finite := context.quick(PLAIN.finite(term))):
        return None
    values = []

    def averaged(named: Context, field: Term) -> Theorem | None:
        if not (part := mean_of_draw(named, Mean(field), term) or _with_known_factor(named, field, term)):
            return None
        values.append(value := PLAIN.of(part.value))
        given = as_function(Mean(field).of(term))
        rules = axiom("tower", as_function(term), field), axiom("mean_version", given, as_function(part.value))
        middle = PLAIN.of(Mean(field).of(term))
        towered, moved = (conclude(equal(middle, x), *rules, part.equation, finite) for x in (PLAIN.of(term), value))
        claim = PLAIN.finite(part.value) & finite.conclusion & equal(PLAIN.of(term), value)
        return conclude(claim, *rules, part.equation, finite, replace(towered, middle, value, moved))

    if not (proof := given_some_field(context, term, averaged)):
        return None
    context.keep(conclude(PLAIN.finite(mean_in(values[-1])[1]), proof))
    return PLAIN.stated(term, values[-1], proof)


def _of_exponential(context: Context, term: Term) -> Linear | None:
    """Of a sum of independent variables."""
    if term.op != "exp" or len(cells(term)) < 2:
        return None
    known = factored_exponentials(term, lambda part: cells(term)[0] in cells(part))
    part = mean_of_product(context, unfold(term, known)) if known else None
    return part and PLAIN.version(term, almost_surely(context, unfolding(term, known)), part)


def _of_joint_event(context: Context, term: Term) -> Linear | None:
    event = term.args[0] if is_indicator(term) else TRUE
    extrema = [x for x in atoms(event) if x.op in ("min", "max")] if event.op in ("le", "lt") else []
    events = [substitute(event, {x: side}) for x in extrema[:1] for side in x.args] or parts("and", event)
    part = len(events) > 1 and mean_of_factors(context, indicator(events[0]), indicator(all_of(*events[1:])))
    if not part:
        return None
    both = integrated(Lemma("both_indicators").at(events[0], all_of(*events[1:])))
    same = surely(context.extend(both), equal(term, part.term), 0)
    return same and PLAIN.version(term, same, part)


def _of_entry(context: Context, mean: Mean, term: Term) -> Linear | None:
    return worked_out(context, mean, term) or linearised(context, mean, term)


def _as_it_stands(context: Context, mean: Mean, term: Term) -> Linear | None:
    found = mean_of_draw(context, mean, term) or mean_of_squared_sum(context, mean, term)
    found = found or mean_over_coin(context, mean, term) or mean_by_coordinates(context, mean, term, _of_entry)
    if found or mean != PLAIN or not has_independence(context):
        return found
    found = mean_of_product(context, term) or _of_joint_event(context, term)
    return found or _through_a_field(context, term) or _of_exponential(context, term)


def _worked_out(context: Context, mean: Mean, term: Term) -> Linear | None:
    if term.sort not in (INT, REAL, VECTOR):
        return None
    if found := _as_it_stands(context, mean, term):
        return found
    for value, same in unfoldings(context, mean, term):
        if part := _as_it_stands(context, mean, value):
            return mean.version(term, almost_surely(context, same), part)
    return None


def worked_out(context: Context, mean: Mean, term: Term) -> Linear | None:
    return context.remember(("worked out", mean, term), partial(_worked_out, context, mean, term))


def exact_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    for atom in (atom for atom in present if atom.op == "expectation"):
        if part := worked_out(outside(context), PLAIN, mean_in(atom)[1]):
            yield part.equation


def _of_terms(context: Context, whole: Term) -> Iterator[tuple[Term, Theorem]]:
    """For a sum of plain means."""
    t, inside = within(context, *whole.args[1:])
    term = series(whole).at(t)
    for atom in [x for x in atoms(term) if x.op == "expectation"][:1]:
        if part := worked_out(inside, *mean_in(atom)):
            known = [Definition(atom, part.value, part.equation)]
            values = series(whole).of(in_terms_of(unfold(term, known), t))
            gaps = series(whole).of(in_terms_of(term - unfold(term, known), t))
            if same := zero_sum(context, gaps, lambda *_, known=known: unfolding(term, known)):
                yield normal(values.term), same


def _stated_value(context: Context, atom: Term) -> Iterator[tuple[Term, Theorem]]:
    for value, fact in defining_equations(context, atom, 1):
        if not (is_random(value) or mentions(value, "expectation")):
            yield value, almost_surely(context, fact)


def _values(context: Context, formula: Term) -> tuple[list[Definition], list[Theorem]]:
    """The means that can be worked out, inner ones first, and the almost sure equations that say so."""
    known: list[Definition] = []
    sources: list[Theorem] = []
    tried: set[Term] = set()
    while means := [x for x in occurrences(unfold(formula, known), *MEANS, "sum") if x not in tried]:
        tried.add(atom := means[0])
        found: Iterable[tuple[Term, Theorem]] = ()
        if atom.op == "sum":
            found = _of_terms(context, atom) if mentions(atom, "expectation") and not is_random(atom) else ()
        elif part := worked_out(context, *mean_in(atom)):
            found = [(part.value, part.equation)]
        elif atom.op == "expectation" and atom not in occurrences(formula, atom.op):
            found = _stated_value(context, atom)
        for value, equation in islice((x for x in found if atom not in occurrences(x[0], atom.op)), 1):
            known.append(Definition(atom, value, at_outcome(equation)))
            sources.append(equation)
    return known, sources


def _ranges_of_coins(context: Context, known: Sequence[Definition]) -> Iterator[Theorem]:
    """What stands for a probability lies between 0 and 1."""
    for atom, value, equation in (entry for entry in known if entry.atom.op == "expectation"):
        coin = mean_in(atom)[1]
        if atom.sort != VECTOR and value.free and not mentions(value, "sum") and atoms(coin) == [coin]:
            for bound in (atom >= 0, atom <= 1):
                if surely(context, substitute(bound, {atom: coin}), 0) and (fact := context.prove(bound, 1)):
                    yield replace(fact, atom, value, equation)


def by_working_out(context: Context, goal: Term, effort: int) -> Theorem | None:
    formula = at_w(goal)
    if formula.op not in ("le", "lt", "eq") or not is_outside(context, goal):
        return None
    known, sources = _values(context, formula)
    if not known:
        return None
    givens = (fact for fact in context.facts("le", "lt", "eq") if mentions(fact.conclusion, "expectation"))
    restated = [unfold_theorem(fact, _values(context, fact.conclusion)[0]) for fact in givens]
    proof = context.extend(*restated, *_ranges_of_coins(context, known)).prove(sure(unfold(formula, known)), effort)
    return proof and conclude(goal, integrated(refold(formula, known, at_outcome(proof)), proof, *sources))
