"""What a potential for a rate may be made of: the numbers in the goal, and inner products of the method's state."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.axioms import exp, grad, inner, value
from ...kernel.normal import components, expand, normal
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, ZERO, Term, make, substitute, times, total
from ..engine.context import Context
from ..engine.equations import unfold
from ..engine.instances import instance, range_ends
from ..engine.monomials import grouped
from .classes import Grade, classes
from .forms import Row, needed, rows_of, space_for
from .laws import STEPS, is_image
from .parameters import Domain
from .surroundings import LINEAR, VALUES, Moment, Surroundings, cells, ingredients, offsets, surroundings

MAX_STATE = 5  # vectors


def at(term: Term, name: Term, index: Term) -> Term:
    return normal(substitute(term, {name: index}))


def _lateness(term: Term, t: Term) -> int | None:
    """The k of the latest cell at t + k."""
    return max(offsets(term, t), default=None)


def _has_cell(term: Term) -> bool:
    return bool(cells(term))


def _is_answer(atom: Term) -> bool:
    """Whether the vector is what a function, an operator or a set gives at a point."""
    return atom.op in ("grad", "least_subgradient", *STEPS) or is_image(atom)


def _rate(atom: Term, name: Term) -> Term | None:
    """The factor by which a power or an exponential, or the inverse of one, grows in one step."""
    if atom.op == "inv" and (rate := _rate(atom.args[0], name)):
        return 1 / rate
    if atom.op in ("pow", "exp") and name in atom.args[-1].free:
        slope = normal(at(atom.args[-1], name, name + 1) - atom.args[-1])
        rate = exp(slope) if atom.op == "exp" else atom.args[0] ** slope
        return None if name in rate.free else rate
    return None


@dataclass(frozen=True)
class Target:
    """A goal as 0 <= decay * initial + current. Without a power of the horizon in it, `initial` is zero."""

    horizon: Term
    current: Term
    initial: Term = ZERO
    decay: Term = ONE
    rate: Term = ONE

    @property
    def whole(self) -> Term:
        return normal(self.decay * self.initial + self.current)


def target_of(p: poly.Polynomial, horizon: Term) -> Target | None:
    groups = grouped(p, lambda atom: _rate(atom, horizon) is not None)
    current = poly.as_term(groups.pop((), {}))
    if not groups:
        return Target(horizon, current)
    [(powers, initial), *others] = groups.items()
    if others or horizon in poly.as_term(initial).free:
        return None
    rate = normal(times(*((_rate(atom, horizon) or ONE) ** count for atom, count in powers)))
    return Target(horizon, current, poly.as_term(initial), poly.monomial_term(powers), rate)


class Feature(NamedTuple):
    """A term in the time t. One that is `fixed` is made of initial values, and takes no part in a step."""

    term: Term
    fixed: bool = False
    timed: bool = True  # whether its coefficient may depend on the time


class Method:
    """The method that the givens describe, from one time on."""

    def __init__(self, context: Context, target: Target, start: Term, recalls: bool) -> None:
        self.context, self.target, self.start, self.recalls = context, target, start, recalls
        self.t = context.variable("time", INT)
        self.stepping = context.assume(self.t >= start, self.t < target.horizon)

    def _now(self, term: Term) -> Term:
        return at(term, self.target.horizon, self.t)

    @cached_property
    def _parameters(self) -> set[Term]:
        return set(space_for([], [self.target.whole]).parameters)

    @property
    def is_timed(self) -> bool:
        """Whether the goal's coefficients depend on the horizon."""
        return any(self.target.horizon in atom.free for atom in self._parameters)

    @cached_property
    def clock(self) -> Term:
        """What the coefficients of a potential are polynomials in: the time, or a sequence that the goal has for it."""
        inside = (atom for atom in ingredients(self.target.current) if atom in self._parameters and atom.sort != INT)
        timed = (atom for atom in inside if atom.op in ("apply", "sum") and self.target.horizon in atom.free)
        return self._now(next(timed, self.target.horizon))

    def _pieces(self, term: Term) -> Iterator[Feature]:
        """The unknown numbers in the term, and its quadratic forms in initial vectors."""
        forms: dict[poly.Monomial, poly.Polynomial] = {}
        for monomial, coefficient in expand(term).items():
            factor = tuple(entry for entry in monomial if entry[0] in self._parameters and entry[0].op != "sum")
            rest = tuple(entry for entry in monomial if entry not in factor)
            unknown = poly.monomial_term(rest)
            moves = self.target.horizon in unknown.free
            if not any(atom.op == "inner" for atom, _ in rest):
                yield Feature(self._now(unknown), unknown.op in VALUES and _has_cell(unknown) and not moves)
            elif moves and all(atom.op == "sum" for atom, _ in rest if self.target.horizon in atom.free):
                yield Feature(self._now(unknown))
            elif not moves and self.target.decay is ONE:
                forms.setdefault(factor, {})[rest] = coefficient
        quadratics = (poly.as_term(poly.primitive(form)[1]) for form in forms.values())
        yield from (Feature(form, True) for form in quadratics if _has_cell(form))

    @cached_property
    def _seeds(self) -> list[Term]:
        """The atoms of the goal that move with the time, or else those of the givens about all times."""
        found = [atom for atom in ingredients(self._now(self.target.current)) if _lateness(atom, self.t) is not None]
        summands = (whole.args[0](whole.args[2]) for whole in found if whole.op == "sum")
        found += [atom for term in list(summands) for atom in ingredients(term) if (_lateness(atom, self.t) or 0) >= 0]
        initial = (
            atom
            for atom in ingredients(self.target.current)
            if atom.op in VALUES and self.target.horizon not in atom.free
        )
        found += [make(x.op, x.args[0], x.args[1].args[0](self.t)) for x in initial if x.args[1] in cells(x)]
        if not found:
            universals = (fact for fact in self.context.facts("forall") if range_ends(fact.conclusion)[0])
            stated = (atom for fact in universals for atom in ingredients(instance(fact, self.t).conclusion))
            found = [atom for atom in stated if _lateness(atom, self.t) == 0]
        return [atom for atom in found if atom.op in (*LINEAR, "sum") or atom.sort == VECTOR]

    @cached_property
    def _step(self) -> tuple[Surroundings, list[Term], list[Term]]:
        """The facts about one step, the combinations of vectors that they are made of, and their numbers that last."""
        t, context = self.t, self.stepping
        ends = [at(seed, t, t + k) for seed in self._seeds if seed.sort != VECTOR for k in (0, 1)]
        ends += [atom for atom in ingredients(self.target.current) if atom.op in VALUES and not _has_cell(atom)]
        around = surroundings(context, ends or self._seeds, Moment(t, self.recalls))
        facts = around.facts([unfold(end, around.definitions) for end in ends], without=Grade.BASIC)
        goals = [unfold(at(self.target.current, self.target.horizon, t + k), around.definitions) for k in (0, 1)]
        space = space_for((fact.formula for fact in facts), goals)
        plain, rows = rows_of(context, space, facts)
        numbers = [space.unknowns[n].term for row in rows for n in row.unknowns if not space.unknowns[n].vectors]
        stated = {atom for fact in facts for atom in ingredients(fact.formula)}
        rows = needed([*rows, *(Row("eq", space.form(expand(goal))) for goal in goals * 2)], space)
        rows = list(map(Domain(context, space, plain, set()).reduced, rows))
        basis = [normal(total(*(c * v for v, c in each.items()))) for each in space.basis(rows, 0).values()]
        basis = [vector for vector in basis if t in vector.free or stated.issuperset(components(vector))]
        fixed = [n for n in numbers if t not in n.free and self.target.horizon not in n.free and not _has_cell(n)]
        heights = (at(n, t, t - (_lateness(n, t) or 0)) for n in numbers if n.op == "convex_value" and t in n.free)
        return around, basis, [*fixed, *(n for n in heights if n.args[1] in cells(n))]

    @property
    def takes_a_step(self) -> bool:
        """Whether the givens say what the first step is."""
        return any(self.t in definition.atom.free for definition in self._step[0].definitions)

    @property
    def looks_back(self) -> bool:
        """Whether the state at the time t is written in terms of the one before."""
        forward = Moment(self.t, recalls=False)
        return not all(forward.concerns(definition.theorem.conclusion) for definition in self._step[0].definitions)

    @cached_property
    def _state(self) -> dict[Term, int]:
        """Vectors at the time t, each with the level from which a potential may use it.

        0: the iterates. 1: the present gradients and inputs. 2: earlier gradients, and fixed vectors.
        """
        (around, basis, _), t = self._step, self.t
        present = {atom for vector in basis for atom in components(vector)}
        in_goal = set(ingredients(self._now(self.target.current)))
        slopes = [grad(*atom.args) for atom in self._seeds if atom.op in ("value", "grad")]

        def is_carried(vector: Term) -> bool:
            ends = (unfold(at(vector, t, t + k), around.definitions) for k in (0, 1))
            return all(present.issuperset(components(end)) for end in ends)

        anchors = [vector for vector in basis if vector.op == "variable"]  # of which sums hide that they are points
        found = {slope: int(slope not in in_goal) for slope in slopes}
        for vector in basis:
            parts = components(vector)
            if (late := _lateness(vector, t)) is None:
                found[vector] = 0 if _has_cell(vector) else 2
            elif any(is_image(atom) and atom in in_goal for atom in parts):
                found[vector] = 0
            elif any(map(_is_answer, parts)):
                if all(not _is_answer(atom) or atom.args[-1] in cells(atom) for atom in parts):
                    is_past = late <= 0 and vector not in slopes
                    found.setdefault(at(vector, t, t - max(late, is_past)), 2)
            elif carried := next(filter(is_carried, (vector, at(vector, t, t - 1))), None):
                found[normal(carried - anchors[0]) if anchors and len(parts) == 1 else carried] = 0
            else:
                found.setdefault(at(vector, t, t - max(late, 0)), 1)
        return found

    def _with_numbers(self, vectors: Iterable[Term], others: Iterable[Feature]) -> tuple[Feature, ...]:
        """The features, with the numbers of the goal and of a step, and the values where these vectors have slopes."""
        target = self.target
        values = [value(*atom.args) for vector in vectors for atom in components(vector) if atom.op == "grad"]
        values += [seed for seed in self._seeds if seed.op in VALUES]
        functions = [known for f, known in classes(self.context).items() if any(v.args[0] is f for v in values)]
        values += [value(known.f, point) for known in functions for point in known.lowest_points]
        found = [] if target.decay is ONE else [Feature(self._now(target.decay) * target.initial, True)]
        found += [*self._pieces(target.current), *others, *map(Feature, (*values, *self._step[2]))]
        return tuple({feature.term: feature for feature in reversed(found)}.values())[::-1]

    def usual_features(self) -> list[tuple[Feature, ...]]:
        """Those of most textbook potentials: the quantity that the goal bounds, and one squared distance."""
        groups: dict[poly.Monomial, poly.Polynomial] = {}
        for monomial, coefficient in expand(self.target.current).items():
            if products := tuple(entry for entry in monomial if entry[0].op == "inner"):
                groups.setdefault(tuple(e for e in monomial if e not in products), {})[products] = coefficient
        forms = (self._now(poly.as_term(poly.primitive(form)[1])) for form in groups.values())
        bounded = [Feature(form) for form in forms if self.t in form.free]
        iterates = [vector for vector, level in self._state.items() if level == 0 and self.t in vector.free]
        return [self._with_numbers([], [*bounded, Feature(normal(inner(v, v)), timed=False)]) for v in iterates]

    def features(self, level: int) -> tuple[Feature, ...]:
        state = sorted((v for v, needs in self._state.items() if needs <= level), key=self._state.__getitem__)
        pairs = combinations_with_replacement(state[:MAX_STATE], 2)
        return self._with_numbers(state[:MAX_STATE], (Feature(normal(inner(u, v))) for u, v in pairs))
