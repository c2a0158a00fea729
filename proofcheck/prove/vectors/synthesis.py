"""The coefficients of a potential, from one semidefinite program in three parts.

The potential is nonnegative at the start, no step lowers it (but for a geometric rate), and it implies the goal.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from math import ceil, prod
from operator import or_

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, Term, total, variable
from ..algebra.ring import common_factor
from ..engine.equations import unfold
from ..engine.shapes import atoms
from .ansatz import Ansatz, Degrees, highest
from .classes import Grade
from .features import Feature, Method, at
from .forms import Form, Row, needed, parameters_in, rows_of, space_for
from .parameters import Domain
from .surroundings import LINEAR, VALUES, Moment, ingredients, surroundings

STEP, BASE, FINAL = range(3)
MAX_DEGREE = 3  # in the time, before any is added
MAX_ADDED = 2
# At the horizon, all that matters of the decayed initial values is that they are a number.
_DECAYED = variable("#decayed")


class Program:
    def __init__(self, method: Method, features: Sequence[Feature], without: Grade) -> None:
        self.method, self.features = method, features
        target, t = method.target, method.t
        contexts = method.stepping, method.context, method.context
        moving = [method.clock, *(feature.term for feature in features if not feature.fixed)]
        numbers = (atom for atom in ingredients(target.initial + target.current) if atom.sort != VECTOR)
        constants = [atom for atom in numbers if atom.op not in LINEAR]
        self.around, facts, terms = [], [], [target.initial, target.current]
        # Of each part: the indices of the potential, further terms, and the time that it is about.
        settings: list[tuple[Sequence[Term], list[Term], Moment | None]] = [
            ((t, t + 1), [target.rate], Moment(t, method.recalls)),
            ((method.start,), [], None),
            ((target.horizon,), constants, Moment(target.horizon, method.recalls)),
        ]
        for context, (indices, more, moment) in zip(contexts, settings, strict=True):
            about = [at(term, t, index) for term in moving for index in indices]
            around = surroundings(context, [*about, *more], moment)
            self.around.append(around)
            about = [unfold(term, around.definitions) for term in about]
            facts.append(around.facts(about, without))
            terms += about
        clocks = [at(method.clock, t, index) for index in (t, t + 1, method.start, target.horizon)]
        factors = [t, target.horizon, target.rate, at(target.decay, target.horizon, method.start), *clocks]
        self.space = space = space_for((fact.formula for each in facts for fact in each), terms, factors)
        self.clocks = [space.form(expand(clock)) for clock in clocks]
        times = {space.positions[t], space.positions[target.horizon]}
        bounds, parts = [], []
        for part, context in enumerate(contexts):
            space.form(poly.constant(1), part)
            plain, rows = rows_of(context, space, facts[part], part)
            bounds += [row for row in plain if not times <= row.parameters]
            parts.append(rows)
        goal = -self._form(target.current if target.decay is ONE else target.current + _DECAYED, FINAL)
        essential = parameters_in(goal).union(*(row.parameters for rows in parts for row in rows))
        self.domain = Domain(method.stepping, space, bounds, essential)
        self.parts = [[self._weakened(row) for row in rows] for rows in parts]
        self.goal = self.domain.simplified(Row("lt", goal))
        self._columns = [self._column(feature) for feature in features]
        self._ansatzes: dict[int, tuple[Ansatz, dict[Row, Term]]] = {}

    def _weakened(self, row: Row) -> Row:
        row = self.domain.simplified(row)
        return replace(row, kind="le") if row.kind == "lt" else row

    def _form(self, term: Term, part: int) -> Form:
        return self.space.form(expand(unfold(normal(term), self.around[part].definitions)), part)

    def _column(self, feature: Feature) -> list[Form]:
        """The feature before a step, after it, at the start and at the horizon."""
        (term, fixed, _), t, target = feature, self.method.t, self.method.target
        last = _DECAYED if fixed and t in term.free else at(term, t, target.horizon)
        step = [self.space.zero if fixed else self._form(x, STEP) for x in (target.rate * term, at(term, t, t + 1))]
        return [*step, self._form(at(term, t, self.method.start), BASE), self._form(last, FINAL)]

    def _is_scheduled(self, row: Row) -> bool:
        """Whether it has a cell of a sequence, such as a step size, which no change of units removes."""
        return any(self.space.parameters[i].op == "apply" for i in row.parameters)

    def _over_one_denominator(self, forms: Sequence[Form], part: int) -> list[Form]:
        """The forms reduced and all scaled alike, also by what the values in the class inequalities are scaled."""
        space, domain = self.space, self.domain
        divisions = [domain.division(form) for form in forms]
        common = reduce(or_, (Counter(scale) for scale, _, _ in divisions))
        coefficients = (entry for row in self.parts[part] for entry in space.coefficients(row.form).items())
        heights = {str(p): p for number, p in coefficients if space.unknowns[number].term.op in VALUES}
        signs = (domain.sign(factor) for p in heights.values() for factor, _ in p.factor()[1])
        kept = (s for s in signs if s and (len(s.form) > 1 or s.kind == "le" or self._is_scheduled(s)))
        height = prod({str(s.form): s.form for s in kept}.values(), start=space.one)
        return [
            domain.division(prod((row.form for row in (common - Counter(scale)).elements()), start=rest * height))[2]
            for scale, _, rest in divisions
        ]

    def _ansatz(self, degree: int) -> tuple[Ansatz, dict[Row, Term]]:
        """With a row for each feature times each power of the clock, whose multiplier is its coefficient."""
        terms, (now, following, first, last) = [], self.clocks
        parts: list[list[Form]] = [[], [], []]
        for (term, fixed, timed), (before, after, start, end) in zip(self.features, self._columns, strict=True):
            for k in range(degree + 1 if timed and not fixed else 1):
                terms.append(self.method.clock**k * term)
                parts[STEP].append(now**k * before - following**k * after)
                parts[BASE].append(-(first**k) * start)
                parts[FINAL].append(last**k * end)
        scaled = (self._over_one_denominator(each, part) for part, each in enumerate(parts))
        forms = [sum(each, self.space.zero) for each in zip(*scaled, strict=True)]
        unknowns = {Row("eq", form): term for form, term in zip(forms, terms, strict=True)}
        rows = [self.goal, *unknowns, *(row for part in self.parts for row in part)]
        return Ansatz(self.domain, needed(rows, self.space), parts=3), unknowns

    def _degrees(self, ansatz: Ansatz, unknowns: dict[Row, Term]) -> dict[Row, Degrees]:
        space, t, horizon = self.space, self.method.t, self.method.target.horizon
        forms: list[list[Form]] = [[space.one] for _ in self.parts]
        for row in (row for row in ansatz.rows if row in unknowns or row is self.goal):
            for number, p in space.coefficients(ansatz.views[row]).items():
                forms[space.unknowns[number].part].append(p)
        tops = [highest(ansatz.degrees(p) for p in part) for part in forms]
        in_step = {i for i, top in tops[STEP].each.items() if top}
        timeless = {i for i in ansatz.free if t not in space.parameters[i].free}
        timeless = {i for i in timeless if i in in_step or horizon not in space.parameters[i].free}
        initial = self.domain.simplified(Row("eq", self._form(self.method.target.initial, BASE)))
        stated = ansatz.views[self.goal], ansatz.view(initial.form)
        own = highest(map(ansatz.degrees, stated)).only(timeless)
        found = dict.fromkeys((row for row in ansatz.rows if row in unknowns), own)
        for row in (row for row in ansatz.rows if row not in unknowns):
            top = tops[space.unknowns[min(row.unknowns)].part]
            allowed = timeless | {i for i, degree in top.each.items() if degree}
            found[row] = top.plus(own).less(ansatz.degrees(ansatz.views[row])).only(allowed)
        return found

    def _degree(self, extra: int) -> int:
        """Of the potential's coefficients in the clock."""
        target = self.method.target
        if target.decay is not ONE:
            return 0
        if any(atom.op == "sum" for atom in atoms(target.current)):
            return min(extra, MAX_ADDED)
        pairs = zip(self.goal.form.degrees(), self.domain.division(self.clocks[-1])[2].degrees(), strict=True)
        in_goal = max((ceil(int(top) / int(own)) for top, own in pairs if own > 0), default=0)
        t = self.space.positions[self.method.t]
        is_timed = any(t in row.parameters for row in self.parts[STEP]) or self.method.is_timed
        return min(in_goal, MAX_DEGREE) + min(extra, MAX_ADDED) if is_timed else 0

    def solve(self, extra: int, limit: int) -> Term | None:
        """A term in the time that is nonnegative throughout and implies the goal."""
        degree = self._degree(extra)
        if degree not in self._ansatzes:
            self._ansatzes[degree] = self._ansatz(degree)
        ansatz, unknowns = self._ansatzes[degree]
        products = ansatz.solve(self._degrees(ansatz, unknowns), extra, limit) if self.goal in ansatz.rows else None
        if not products:
            return None
        weights = {
            unknowns[factors[0]]: prod((unit.form for unit in factors[1:]), start=weight)
            for weight, factors, _ in ansatz.with_units(products)
            if factors and factors[0] in unknowns
        }
        # With a common factor, the potential would say nothing where that vanishes.
        shared = common_factor([self.space.zero, *weights.values()]).factor()[1]
        signed = (known.form**count for p, count in shared if (known := self.domain.sign(p)))
        common = prod(signed, start=self.space.one)
        return normal(total(*(self.space.term(weight / common) * term for term, weight in weights.items())))
