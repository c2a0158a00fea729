"""Goals about averages over the components of a finite sum, as in the analysis of variance reduction.

What holds of each component is averaged. Each average is then given a name, which leaves a claim about a few vectors
and numbers. It also gets to know that the variance of some combinations of the components is not negative.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations

from ...kernel.axioms import grad, inner, value
from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import DIMENSION, ONE, TRUE, Term, abstract, equal, ordered, substitute, subterms, total
from ..analysis.fractions import identity
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, as_instance, at, axiom, conclude, under
from ..engine.equations import Definition, definitions, refold, unfold, unfold_theorem, unfolding
from ..engine.instances import instances
from ..engine.monomials import cofactor
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.search import Search
from ..engine.shapes import atoms, comparison, gap_of, is_vector_equation, mentions, occurrences, operations, relation
from ..logic.ranges import Series, nonnegative_sum, series, within, zero_sum
from ..vectors.classes import class_facts
from ..vectors.coordinates import has_a_coordinate
from ..vectors.optimality import gradient_facts
from .distributions import has_draws
from .reading import has_mean, random_indices
from .slopes import cancelled
from .spikes import without_spikes

CLASSES = ("convex", "strongly_convex", "smooth", "minimizer")
MAX_CLOSINGS = 60
MAX_VARYING = 5  # vectors whose covariances are related


class _Range:
    """The sums over one range, and what is known at an index of it."""

    def __init__(self, context: Context, low: Term, high: Term) -> None:
        self.context, self.low, self.high, self.length = context, low, high, normal(high - low + 1)
        self.t, self.inside = within(context, low, high)

    def sums(self, *terms: Term) -> list[Term]:
        found = (atom for term in terms for atom in _outer_atoms(term) if atom.op == "sum")
        return list(dict.fromkeys(atom for atom in found if atom.args[1:] == (self.low, self.high)))

    def of(self, term: Term) -> Series:
        return Series("sum", abstract(self.t, term), self.low, self.high)

    def summed(self, fact: Theorem) -> Theorem | None:
        rule = zero_sum if fact.conclusion.op == "eq" else nonnegative_sum
        weak = fact if fact.conclusion.op != "lt" else combine(gap_of(fact.conclusion) >= 0, fact)
        return rule(self.context, self.of(gap_of(fact.conclusion)), lambda *_: weak)

    def _with_simpler_terms(self, atom: Term) -> Theorem | None:
        term = series(atom).at(self.t)
        stated = (fact for fact in instances(self.inside, term) if is_vector_equation(fact.conclusion))
        known = [x for x in definitions(stated) if self.t in x.atom.free and x.atom.op == "apply"]
        known += without_spikes(self.inside, unfold(term, known))
        if unfold(term, known) is not term:
            return self.summed(unfolding(term, known))
        if (plain := cancelled(term)) is term:
            return None
        same = self.inside.prove(equal(term, plain), 0) if term.sort == VECTOR else identity(self.inside, term, plain)
        return same and self.summed(same)

    def _closed(self, atom: Term) -> Theorem | None:
        """An equation that takes the sum into an inner product, or away."""
        term = series(atom).at(self.t)
        if same := self._with_simpler_terms(atom):
            return same
        [key] = expand(term)
        entries = [base for base, count in key for _ in range(count)]
        if len(entries) == 2 and all(x.op == "coordinate" and x.args[1] is self.t for x in entries):
            is_whole = (self.low, self.high) == (ONE, DIMENSION) and all(self.t not in x.args[0].free for x in entries)
            u, v = (x.args[0] for x in entries)
            return conclude(equal(atom, inner(u, v)), axiom("coordinates", u, v)) if is_whole else None
        for base in (x for x in entries if x.op == "inner" and entries.count(x) == 1 and term.sort != VECTOR):
            for own, fixed in (pair for pair in (base.args, base.args[::-1]) if self.t not in pair[1].free):
                return axiom("sum_inner", abstract(self.t, cofactor(key, base) * own), self.low, self.high, fixed)
        return None

    def _closing(self, atom: Term) -> Definition | None:
        is_ours = atom.args[1:] == (self.low, self.high)
        if series(atom).at(self.t) is ONE:
            fact = Lemma("count")(self.context, *atom.args[1:])
        else:
            fact = self._closed(atom) if is_ours else None
        weight = fact and fact.conclusion.op == "eq" and expand(fact.conclusion.args[0]).get(((atom, 1),))
        return Definition(atom, normal(atom - fact.conclusion.args[0] / weight), fact) if fact and weight else None

    def closings(self, formula: Term) -> list[Definition]:
        known: list[Definition] = []
        while len(known) < MAX_CLOSINGS:
            sums = (atom for atom in _outer_atoms(formula) if atom.op == "sum")
            found = (self.context.remember(("closed", self.t, atom), partial(self._closing, atom)) for atom in sums)
            if not (closing := next(filter(None, found), None)):
                break
            known.append(closing)
            formula = unfold(formula, [closing])
        return known

    def facts_of_terms(self, formulas: Sequence[Term]) -> Iterator[Theorem]:
        terms = [series(atom).at(self.t) for atom in self.sums(*formulas)]
        present = list(dict.fromkeys(atom for term in terms for atom in occurrences(term, "value", "grad")))
        present += [grad(*atom.args) for atom in present if atom.op == "value" and self.t in atom.args[0].free]
        functions = {atom.args[0] for atom in present}
        outer = (atom for formula in formulas for atom in occurrences(formula, "value", "grad"))
        present += [x for atom in outer if atom.args[0] in functions for x in (atom, grad(*atom.args))]
        stated = (fact for term in terms for fact in instances(self.inside, term))
        for fact in dict.fromkeys((*class_facts(self.inside, present, 2), *stated)):
            if (shape := comparison(fact.conclusion)) and shape[0] != "ne" and self.t in fact.conclusion.free:
                yield from filter(None, map(self.summed, self._with_square(fact)))
            elif fact.conclusion.op == "le" and (has_terms := self.context.quick(self.low <= self.high)):
                each = generalise(under(fact, self.t >= self.low, self.t <= self.high), self.t)
                yield conclude(fact.conclusion, at(each, self.low), has_terms)

    def _with_square(self, fact: Theorem) -> Iterator[Theorem]:
        """A bound on a norm is of use squared."""
        gap = gap_of(fact.conclusion)
        sizes = [atom for atom in atoms(gap) if atom.op == "norm" and expand(gap).get(((atom, 1),), 0) < 0]
        if fact.conclusion.op != "le" or not sizes:
            yield fact
        elif sign := self.inside.quick(sizes[0] >= 0):
            size = normal(-expand(gap)[((sizes[0], 1),)] * sizes[0])
            yield combine((gap + size) ** 2 >= size**2, [fact, fact], [fact, sign])

    def spreads(self, formulas: Sequence[Term]) -> Iterator[Theorem]:
        terms = (series(atom).at(self.t) for atom in self.sums(*formulas))
        varying = list(dict.fromkeys(x for term in terms if term.op == "inner" for x in term.args))[:MAX_VARYING]
        mixed = [*varying, *(a + side * b for a, b in combinations(varying, 2) for side in (-1, 1))]
        mixed += [a - 2 * b for a, b in permutations(varying, 2) if len(varying) <= 3]
        triples = ((a, b, c) for a, b in combinations(varying, 2) for c in varying if c not in (a, b))
        mixed += [a + b - k * c for a, b, c in triples for k in ((1, 2) if len(varying) <= 3 else (2,))]
        laws = (Lemma("spread_of_terms")(self.context, abstract(self.t, x), self.low, self.high) for x in mixed)
        yield from filter(None, laws)


def _outer_atoms(term: Term) -> list[Term]:
    """Those of the numbers and vectors that a formula compares, and the vectors of their inner products."""
    return [part for atom in atoms(term) for part in (atom.args if atom.op == "inner" else (atom,))]


class _Names:
    """A variable for the average of each sum."""

    def __init__(self, over: _Range) -> None:
        self.over = over
        self.names: dict[Term, Term] = {}

    @property
    def values(self) -> dict[Term, Term]:
        return {name: normal(atom / self.over.length) for atom, name in self.names.items()}

    def _named(self, gap: Term) -> Term:
        for atom in self.over.sums(gap):
            if atom not in self.names:
                self.names[atom] = fresh("mean", VECTOR if atom.sort == VECTOR else REAL)
        scaled = {atom: self.over.length * name for atom, name in self.names.items()}
        outer = {
            atom: inner(*(scaled.get(x, x) for x in atom.args)) if atom.op == "inner" else scaled.get(atom, atom)
            for atom in atoms(gap)
        }
        return total(*(monomial_term(tuple((outer[base], n) for base, n in key), c) for key, c in expand(gap).items()))

    def formula(self, formula: Term) -> tuple[Term, Term, Term]:
        """With the names, and divided by the power of the length that leaves it simplest; that divisor; its gap."""
        n, gap = self.over.length, self._named(gap_of(formula))

        def burden(term: Term) -> int:
            return sum(not n.free.isdisjoint(monomial_term(key).free) for key in expand(term))

        scalings = ((normal(n**-k), cancelled(gap / n**k)) for k in range(3))
        scale, simple = min(scalings, key=lambda pair: burden(pair[1]))
        return normal(equal(simple, 0 * simple) if formula.op == "eq" else relation(formula.op, simple)), scale, simple

    def passage(self, formula: Term, fact: Theorem, is_back: bool = False) -> Theorem | None:
        """From the formula to the named one with the averages put in again, or back."""
        context, (named, scale, simple), gap = self.over.context, self.formula(formula), gap_of(formula)
        other = normal(substitute(simple, self.values))
        wanted = formula if is_back else normal(substitute(named, self.values))
        if fact.conclusion is wanted:
            return fact
        if gap.sort == VECTOR:
            return context.extend(fact).prove(wanted, 0)
        same, sign = identity(context, scale * gap, other), context.quick(scale > 0)
        if not (same and sign):
            return None
        if not is_back:
            return combine(wanted, [fact, scale] if formula.op == "eq" else [fact, sign], same)
        product = combine(relation(formula.op, scale * gap), fact, same)
        return context.extend(product, sign).prove(formula, 0)


def _definitions_used(context: Context, formulas: Sequence[Term]) -> list[Theorem]:
    """The equations that say what a function of the goal is, as a sum, at its points and its minimizers."""
    points = [atom.args for formula in formulas for atom in occurrences(formula, "value", "grad")]
    points += [fact.conclusion.args for fact in context.facts("minimizer")]
    inner_points = [x.args[1] for x in subterms(*formulas) if x.op in ("value", "grad") and not x.args[1].loose]
    found = []
    for f, u in dict.fromkeys([*points, *((f, u) for f, _ in points for u in inner_points)]):
        found += [*gradient_facts(context, normal(grad(f, u))), *instances(context, normal(value(f, u)))]
    return [fact for fact in dict.fromkeys(found) if fact.conclusion.op == "eq" and mentions(fact.conclusion, "sum")]


def _is_about_components(atom: Term) -> bool:
    varying = [part for part in subterms(atom.args[0]) if part.loose]
    return any(part.op in ("value", "grad") and (part.args[0].loose or mentions(part, "if")) for part in varying)


def _range_of(context: Context, goal: Term, defining: Sequence[Theorem]) -> _Range | None:
    """Where the goal has a sum of functions, or both the sum of some vectors and that of their squares."""
    own = [atom for atom in _outer_atoms(goal) if atom.op == "sum"]
    sums = [*own, *(atom for fact in defining for atom in _outer_atoms(fact.conclusion) if atom.op == "sum")]
    chosen = [atom for atom in sums if _is_about_components(atom)]
    chosen += own if own and has_draws(context) else []
    return _Range(context, *chosen[0].args[1:]) if chosen else None


def _plain_proof(over: _Range, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    """A fact is restated only if the proof uses it."""
    names = _Names(over)

    def with_names(formula: Term) -> Term:
        return names.formula(formula)[0] if _is_compared(formula) and over.sums(formula) else formula

    stated = {with_names(fact.conclusion): fact for fact in facts}
    named = names.formula(goal)[0]
    if not (found := Context(Search(over.context.search.tools)).assume(*stated).prove(named, effort)):
        return None
    used = [
        stated[x] if stated[x].conclusion is x else names.passage(stated[x].conclusion, stated[x])
        for x in ordered(found.hypotheses)
    ]
    if not all(used):
        return None
    instance = conclude(substitute(named, names.values), as_instance(found, names.values), *filter(None, used))
    return names.passage(goal, instance, is_back=True)


def _is_compared(formula: Term) -> bool:
    return formula.op in ("le", "lt", "eq") and gap_of(formula).sort in (INT, REAL, VECTOR)


def by_averaged_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not _is_compared(goal) or operations(goal).isdisjoint({"sum", "value", "grad"}):
        return None
    if has_mean(goal) or random_indices(goal) or not any(mentions(x, "sum") for x in (goal, *context.known)):
        return None
    over = _range_of(context, goal, _definitions_used(context, [goal]))
    if not over or not (positive := context.quick(over.length > 0)):
        return None
    known = over.closings(goal)
    simpler = unfold(goal, known)
    if not _is_compared(simpler):
        return refold(goal, known, TRIVIAL) if simpler is TRUE else None
    stated = (*context.facts("le", "lt", "eq"), *instances(context, simpler))
    givens = [x for x in stated if _is_compared(x.conclusion) and not has_mean(x.conclusion)]
    facts = [*givens, *_definitions_used(context, [simpler, *(x.conclusion for x in givens)]), positive]
    for more in (over.facts_of_terms, over.spreads):
        facts = [unfold_theorem(fact, over.closings(fact.conclusion)) for fact in facts]
        facts += more([simpler, *(fact.conclusion for fact in facts)])
    facts += context.facts(*CLASSES)
    if mentions(goal, "dimension"):
        facts.append(has_a_coordinate())
    proof = _plain_proof(over, simpler, facts, max(effort, 1))
    return proof and refold(goal, known, proof)
