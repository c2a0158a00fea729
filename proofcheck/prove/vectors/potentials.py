"""Rates over a horizon: find a potential that one step preserves, and prove the goal by induction on it.

The potential is a combination of features of the state, with coefficients polynomial in time and the parameters.
That it starts right, is preserved by a step and implies the goal are the three parts of one semidefinite program.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations_with_replacement
from math import prod
from operator import or_
from typing import NamedTuple

from flint import fmpq_mpoly

from ...kernel import polynomial as poly
from ...kernel.axioms import inner
from ...kernel.normal import components, expand, negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, ZERO, Term, equal, substitute, times, total, variable
from ..context import Context
from ..derive import TRIVIAL, by_identity
from ..equations import unfold
from ..instances import slots
from ..logic import settled
from ..search import MAX_EFFORT
from ..shapes import atoms, comparison, constant, occurrences, opposite, relation
from ..sums.induction import from_some_start, up_to
from .ansatz import Ansatz, Multiplier, TooLarge
from .estimation import by_estimation, is_about_vectors, needed, rows_of, space_for
from .forms import Form, Row
from .parameters import Domain, Undecided
from .surroundings import Surroundings, ingredients, known, squared, surroundings

STEP, BASE, FINAL = range(3)
# Each attempt, as (how much of the state the potential may use, added degree), under the effort that it is worth.
ATTEMPTS = {0: [], 1: [(0, 0), (1, 0), (0, 1), (1, 1)], 2: [(2, 0), (0, 2), (2, 1), (1, 2)], 3: [(2, 2), (1, 3)]}
MAX_STATE = 5  # vectors


def _at(term: Term, name: Term, index: Term) -> Term:
    return normal(substitute(term, {name: index}))


def _lateness(term: Term, t: Term) -> int | None:
    """The k of the latest cell at t + k."""
    offsets = [constant(index - t) for _, index in slots(term) if index.sort == INT and t in index.free]
    return max((int(offset) for offset in offsets if offset is not None), default=None)


def _rate(atom: Term, name: Term) -> Term | None:
    """The factor by which a power, or the inverse of one, grows in one step."""
    if atom.op == "inv" and (rate := _rate(atom.args[0], name)):
        return 1 / rate
    if atom.op == "pow" and name in atom.args[1].free - atom.args[0].free:
        slope = normal(_at(atom.args[1], name, name + 1) - atom.args[1])
        return None if name in slope.free else atom.args[0] ** slope
    return None


@dataclass(frozen=True)
class Target:
    """The goal as 0 <= decay * initial + current. Without a power of the horizon in it, `initial` is zero."""

    horizon: Term
    current: Term
    initial: Term = ZERO
    decay: Term = ONE
    rate: Term = ONE

    @property
    def whole(self) -> Term:
        return normal(self.decay * self.initial + self.current)


def _target(p: poly.Polynomial, horizon: Term) -> Target | None:
    groups: dict[poly.Monomial, poly.Polynomial] = {}
    for monomial, coefficient in p.items():
        powers = tuple(factor for factor in monomial if _rate(factor[0], horizon))
        groups.setdefault(powers, {})[tuple(factor for factor in monomial if factor not in powers)] = coefficient
    current = poly.as_term(groups.pop((), {}))
    if not groups:
        return Target(horizon, current)
    [(powers, initial), *others] = groups.items()
    if others or horizon in poly.as_term(initial).free:
        return None
    rate = normal(times(*((_rate(atom, horizon) or ONE) ** count for atom, count in powers)))
    return Target(horizon, current, poly.as_term(initial), poly.monomial_term(powers), rate)


class Feature(NamedTuple):
    """A term in the horizon variable. One that is `fixed` is made of initial values, and needs no step."""

    term: Term
    fixed: bool = False


class Search:
    def __init__(self, context: Context, target: Target, start: Term) -> None:
        self.target, self.start = target, start
        self.t = t = context.variable(("potential", start), INT)
        self.contexts = context.assume(t >= start, t < target.horizon), context, context
        self.tried: set[tuple[int, int]] = set()
        self._programs: dict[tuple[Feature, ...], _Program] = {}

    def at(self, term: Term, index: Term) -> Term:
        return _at(term, self.target.horizon, index)

    def _pieces(self, term: Term) -> Iterator[tuple[Term, bool]]:
        """The monomials in unknown numbers, and the quadratic forms in fixed vectors, each with whether it is one."""
        space, forms = space_for([], ONE > 0, [self.target.whole]), {}  # type: ignore[var-annotated]
        for monomial, coefficient in expand(term).items():
            factor = tuple(entry for entry in monomial if entry[0] in space.positions)
            unknown = tuple(entry for entry in monomial if entry not in factor)
            if not any(atom.op == "inner" for atom, _ in unknown):
                yield poly.monomial_term(unknown), False
            elif self.target.horizon not in poly.monomial_term(unknown).free:
                forms.setdefault(factor, {})[unknown] = coefficient
        yield from ((poly.as_term(poly.primitive(form)[1]), True) for form in forms.values())

    @cached_property
    def moving(self) -> Term:
        """The part of the goal that is about the state."""
        horizon, p = self.target.horizon, expand(self.target.current)
        return poly.as_term({m: c for m, c in p.items() if any(_lateness(a, horizon) is not None for a, _ in m)})

    @cached_property
    def _numbers(self) -> list[Feature]:
        target = self.target
        found = [] if target.decay is ONE else [Feature(target.decay * target.initial, True)]
        for piece, is_form in self._pieces(target.current):
            is_initial = is_form or (target.horizon not in piece.free and bool(slots(piece)) and _has_cell(piece))
            if not is_form or (target.decay is ONE and _has_cell(piece)):
                found.append(Feature(piece, is_initial))
        return list(dict.fromkeys(found))

    @cached_property
    def _state(self) -> list[tuple[int, Term]]:
        """The vectors that one step is made of, moved to the horizon, each with how far-fetched a feature it is."""
        t, context = self.t, self.contexts[STEP]
        ends = [self.at(self.moving, t), self.at(self.moving, t + 1)]
        around = surroundings(context, ends)
        ends = [unfold(self.at(self.target.current, index), around.definitions) for index in (t, t + 1)]
        facts = around.facts([unfold(self.at(self.moving, t + k), around.definitions) for k in (0, 1)], basic=False)
        space = space_for((fact.formula for fact in facts), ONE > 0, ends)
        rows = rows_of(context, space, facts)[1] + [Row("eq", space.form(expand(end)), lambda: TRIVIAL) for end in ends]
        basis = space.basis(needed(rows[:-2], space) + rows[-2:], 0).values()
        present = {vector for combination in basis for vector in combination}
        valued = {atom.args[1] for atom in ingredients(self.moving) if atom.op in ("value", "grad")}
        found: dict[Term, int] = {}
        for combination in basis:
            vector = normal(total(*(share * atom for atom, share in combination.items())))
            if (late := _lateness(vector, t)) is None:
                if all(any(atom in ingredients(fact.formula) for fact in facts) for atom in combination):
                    found[vector] = 0 if _has_cell(vector) else 2
                continue
            vector = _at(vector, t, t - max(late, 0))
            following = components(unfold(_at(vector, t, t + 1), around.definitions))
            moved = _at(vector, t, self.target.horizon)
            slopes = [atom for atom in atoms(moved) if atom.op == "grad"]
            if slopes and not all(atom in ingredients(self.moving) for atom in slopes):
                found.setdefault(moved, 1 if all(atom.args[1] in valued for atom in slopes) else 2)
            else:
                found.setdefault(moved, 0 if present.issuperset(following) else 1)
        named = (atom for atom in ingredients(self.moving) if atom.op == "grad")
        covered = {atom for vector in found for atom in atoms(vector)}
        found |= {atom: 0 for atom in named if atom not in covered}
        found |= {
            g: 1
            for atom in ingredients(self.moving)
            if atom.op == "value" and (g := _slope(atom)) not in covered and self.target.horizon in atom.free
        }
        return [(level, vector) for vector, level in found.items() if not any(_is_unfolded(a) for a in atoms(vector))]

    def features(self, level: int) -> tuple[Feature, ...]:
        state = [vector for needs, vector in sorted(self._state, key=lambda s: s[0]) if needs <= level][:MAX_STATE]
        products = [Feature(normal(inner(u, v))) for u, v in combinations_with_replacement(state, 2)]
        slopes = [atom for vector in state for atom in atoms(vector) if atom.op == "grad"]
        values = [Feature(Term("value", slope.args)) for slope in slopes]
        return tuple(dict.fromkeys([*self._numbers, *products, *values]))

    def potentials(self, effort: int) -> Iterator[Term]:
        """Terms in the horizon that should be nonnegative throughout."""
        for level, extra in (attempt for each in range(effort + 1) for attempt in ATTEMPTS[each]):
            if (level, extra) not in self.tried:
                features = self.features(level)
                try:
                    if features not in self._programs:
                        self._programs[features] = _Program(self, features)
                    if potential := self._programs[features].solve(extra):
                        yield potential
                except (TooLarge, Undecided):
                    pass
                self.tried.add((level, extra))


def _has_cell(term: Term) -> bool:
    return bool(occurrences(term, "apply"))


def _slope(value: Term) -> Term:
    return Term("grad", value.args)


def _is_unfolded(atom: Term) -> bool:
    """Whether this is the gradient at a point that is written out, and so belongs to a later state."""
    return atom.op == "grad" and atom.args[1].op == "add" and len(occurrences(atom, "grad")) > 1


class _Program:
    def __init__(self, search: Search, features: Sequence[Feature]) -> None:
        self.search, self.features, self.failed = search, features, set()  # type: ignore[var-annotated]
        target, t = search.target, search.t
        moving = [feature.term for feature in features if not feature.fixed]
        indices = ((t, t + 1), (search.start,), (target.horizon,))
        about = [[search.at(term, index) for term in moving for index in each] for each in indices]
        scalars = [
            atom for atom in ingredients(target.initial + target.current) if atom.sort != VECTOR and not _has_cell(atom)
        ]
        self.around: list[Surroundings] = []
        facts = []
        for context, terms, more in zip(search.contexts, about, ([target.rate, t], [], scalars), strict=True):
            self.around.append(around := surroundings(context, [*terms, *more]))
            facts.append(around.facts([unfold(term, around.definitions) for term in terms], basic=False))
        terms = [
            unfold(term, around.definitions) for each, around in zip(about, self.around, strict=True) for term in each
        ]
        factors = [t, target.horizon, target.rate, search.at(target.decay, search.start)]
        formulas = (fact.formula for each in facts for fact in each)
        self.space = space = space_for(formulas, ONE > 0, [*terms, target.initial, target.current], factors)
        plain, self.parts = [], []
        for part, context in enumerate(search.contexts):
            space.form(poly.constant(1), part)
            bounds, rows = rows_of(context, space, facts[part], part)
            times_ = {space.positions[t], space.positions[target.horizon]}
            plain += [row for row in bounds if not times_ <= row.parameters]
            self.parts.append(rows)
        self.domain = Domain(search.contexts[STEP], space, plain, set())
        self.parts = [[self._weakened(row) for row in rows] for rows in self.parts]
        self.goal = self.domain.simplified(Row("lt", -self._form(self._final(target.whole), FINAL), lambda: TRIVIAL))

    def _weakened(self, row: Row) -> Row:
        row = self.domain.simplified(row)
        return replace(row, kind="le") if row.kind == "lt" else row

    def _form(self, term: Term, part: int) -> Form:
        return self.space.form(expand(unfold(normal(term), self.around[part].definitions)), part)

    def _final(self, term: Term) -> Term:
        """At the horizon, all that matters of the decayed initial values is that they are some number."""
        target = self.search.target
        if target.decay is ONE or atoms(target.decay)[0] not in atoms(term):
            return term
        return term - target.decay * target.initial + variable("#decayed")

    def _plain(self, term: Term) -> fmpq_mpoly:
        return self.space.form(expand(term))

    def _over_one_denominator(self, forms: Sequence[Form], part: int) -> list[Form]:
        """The forms reduced and all scaled alike, also by what the values in the class inequalities are scaled."""
        space, domain = self.space, self.domain
        divisions = [domain.division(form) for form in forms]
        common = reduce(or_, (Counter(scale) for scale, _, _ in divisions))
        scaled = [
            domain.division(prod((row.form for row in (common - Counter(scale)).elements()), start=rest))[2]
            for scale, _, rest in divisions
        ]
        coefficients = (entry for row in self.parts[part] for entry in space.coefficients(row.form).items())
        heights = {str(p): p for number, p in coefficients if space.unknowns[number].term.op == "value"}
        signs = (domain.sign(factor) for p in heights.values() for factor, _ in p.factor()[1])
        weak = {str(known.form): known.form for known in signs if known and len(known.form) > 1}
        return [prod(weak.values(), start=form) for form in scaled]

    @cached_property
    def _columns(self) -> list[tuple[Form, Form, Form, Form]]:
        """For each feature: itself before a step, after it, at the start and at the horizon."""
        search, zero = self.search, self.space.zero
        rate, t = search.target.rate, search.t
        steps = [
            zero if fixed else self._form(factor * search.at(term, index), STEP)
            for term, fixed in self.features
            for factor, index in ((rate, t), (ONE, t + 1))
        ]
        steps = self._over_one_denominator(steps, STEP)
        first = self._over_one_denominator(
            [self._form(search.at(f.term, search.start), BASE) for f in self.features], BASE
        )
        last = self._over_one_denominator(
            [self._form(self._final(feature.term), FINAL) for feature in self.features], FINAL
        )
        return list(zip(steps[::2], steps[1::2], first, last, strict=True))

    def solve(self, extra: int) -> Term | None:
        search, space = self.search, self.space
        horizon = search.target.horizon
        if extra in self.failed:
            return None
        t, end, start = (self._plain(term) for term in (search.t, horizon, search.start))
        top = max(int(self.goal.form.degrees()[space.positions[horizon]]), 0)
        top = 0 if search.target.decay is not ONE else top + min(extra, 2)
        unknowns: dict[Row, Term] = {}
        for (term, fixed), (before, after, first, last) in zip(self.features, self._columns, strict=True):
            for k in range(1 if fixed else top + 1):
                form = self.domain.division(t**k * before - (t + 1) ** k * after - start**k * first + end**k * last)[2]
                if not form.is_zero():
                    unknowns[Row("eq", form, lambda: TRIVIAL)] = horizon**k * term
        rows = [self.goal, *unknowns, *(row for part in self.parts for row in part)]
        ansatz = Ansatz(self.domain, needed(rows, space), parts=3)
        products = ansatz.solve(self._multipliers(ansatz, unknowns), extra) if self.goal in ansatz.rows else None
        if not products:
            self.failed.add(extra)
            return None
        weighted = [p for p in ansatz.with_units(products) if p.factors and p.factors[0] in unknowns]
        weights = [prod((unit.form for unit in p.factors[1:]), start=p.weight) for p in weighted]
        return normal(total(*(space.term(w) * unknowns[p.factors[0]] for w, p in zip(weights, weighted, strict=True))))

    def _multipliers(self, ansatz: Ansatz, unknowns: dict[Row, Term]) -> list[Multiplier]:
        search, space = self.search, self.space
        tops = [dict.fromkeys(ansatz.free, 0) for _ in self.parts]
        for row in (row for row in ansatz.rows if row in unknowns or row is self.goal):
            for number, p in space.coefficients(ansatz.views[row]).items():
                top = tops[space.unknowns[number].part]
                top |= {i: max(top[i], int(p.degrees()[i])) for i in top}
        times_ = {search.t, search.target.horizon}
        timeless = {i for i in ansatz.free if times_.isdisjoint(space.parameters[i].free)}
        own = {i: degree for i, degree in ansatz.degrees(self.goal).items() if i in timeless}
        found = []
        for row in ansatz.rows:
            if row in unknowns:
                found.append(Multiplier(row, own))
                continue
            part, degrees = space.unknowns[min(row.unknowns)].part, ansatz.degrees(row)
            allowed = timeless | {i for i, top in tops[part].items() if top}
            found.append(Multiplier(row, {i: max(0, tops[part][i] + own.get(i, 0) - degrees[i]) for i in allowed}))
        return found


def _estimated(context: Context, goal: Term, effort: int) -> Theorem | None:
    context, goal = settled(context), normal(goal)
    if not is_about_vectors(context, goal):
        return context.prove(goal, effort)
    return context.lookup(goal) or by_estimation(context, goal, min(effort + 1, MAX_EFFORT))


def _preserved(context: Context, target: Target, potential: Term, n: Term, effort: int) -> Theorem | None:
    """The potential is nonnegative at n + 1, in a context that knows it to be at n."""
    now, following = (_at(potential, target.horizon, index) for index in (n, n + 1))
    decay, decayed = (_at(target.decay, target.horizon, index) for index in (n, n + 1))
    split = _target(expand(potential), target.horizon)
    initial = split.initial if split else ZERO
    slip = decayed - target.rate * decay
    gain = following - target.rate * now - initial * slip
    before = context.parent or context  # the hypothesis would only distract
    signed = before.prove(target.rate >= 0, min(effort, 1))
    grows = signed and before.prove(equal(slip, 0), min(effort, 1))
    step = grows and _estimated(before, gain >= 0, effort)
    if not (signed and grows and step):
        return None
    relations = [opposite("le", following), gain >= 0, target.rate >= 0, now >= 0, relation("eq", slip)]
    summands = [(ONE, ONE, [0]), (ONE, ONE, [1]), (ONE, ONE, [2, 3]), (initial, ONE, [4])]
    return by_identity(following >= 0, relations, summands, [step, signed, assume(now >= 0), grows])


def _by_invariant(
    context: Context, goal: Term, target: Target, potential: Term, start: Term, effort: int
) -> Theorem | None:
    reached = up_to(
        context,
        lambda n: _at(potential, target.horizon, n) >= 0,
        start,
        target.horizon,
        lambda inside, claim: _estimated(inside, claim, effort),
        lambda inside, n: _preserved(inside, target, potential, n, effort),
    )
    return reached and _estimated(context.extend(reached), goal, effort)


def _horizons(goal: Term) -> list[Term]:
    indices = (index for _, index in slots(goal) if index.sort == INT)
    return list({name: None for index in indices for name in index.free if name.sort == INT})


def by_potential(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op != "le" or not context.facts("forall") or not is_about_vectors(context, goal):
        return None
    if occurrences(goal, "sum", "product", "expectation", "conditional") or len(names := _horizons(goal)) != 1:
        return None
    [horizon] = names
    givens = context.facts("le", "lt", "eq")
    if "#" in horizon.value[0] and any(_lateness(fact.conclusion, horizon) is not None for fact in givens):
        return None  # this is a step of an induction already
    square = squared(context, known(assume(negate(goal))))
    shape = comparison(negate(square.formula) if square else goal)
    if not shape or not (target := _target(shape[1], horizon)):
        return None

    def onward(inside: Context, start: Term) -> Theorem | None:
        if target.decay is not ONE and (proof := _by_invariant(inside, goal, target, target.whole, start, effort)):
            return proof
        search = inside.remember(("potential", goal, start), lambda: Search(inside, target, start))
        proofs = (_by_invariant(inside, goal, target, found, start, effort) for found in search.potentials(effort))
        return next(filter(None, proofs), None)

    return from_some_start(context, goal, horizon, effort, onward)
